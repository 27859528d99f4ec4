/* Setups and teardowns, as a host's steps and handlers meet them. */
#include "check.h"
#include "stage.h"

#define HEATER                      \
  "resource power capacity 100\n"   \
  "task heat duration 10\n"         \
  "task_window heat 700 5000\n"     \
  "require heat power 100 setup 250 teardown 50\n"

static double joules_at(double dt) {
  cuesim_engine *engine = engine_of(HEATER);
  double joules = 0, watts, end;
  for (double now = 0; now < 3000; now = end) {
    CHECK_OK(cuesim_engine_limit_step(engine, dt, 3000, &end));
    CHECK_OK(cuesim_resource_load(engine, 1, &watts));
    joules += watts * (end - now);
    CHECK_OK(cuesim_engine_advance_to(engine, end, NULL));
  }
  cuesim_counts counts;
  CHECK_OK(cuesim_engine_counts(engine, &counts));
  CHECK_INT(counts.executed, 2);
  CHECK_TEXT(trace_of(engine), "time,kind,label,value\n700,start,heat,1\n710,end,heat,1\n");
  CHECK_OK(cuesim_engine_free(engine));
  return joules;
}

static void load_integrates_to_the_same_energy_at_any_step(void) {
  const double steps[] = {1000, 60, 7, 0.5, 3000};
  for (int i = 0; i < 5; i++) CHECK_DOUBLE(joules_at(steps[i]), 31000);
}

static char story[1024];

/* Adds such as "setup 1 1 @450=100": the task, the key, the time and the first resource's load. */
static int32_t tell(cuesim_engine *engine, const cuesim_event *event, void *user) {
  const char *words[] = {[-CUESIM_TASK_START] = "start", [-CUESIM_TASK_END] = "end",
                         [-CUESIM_SETUP_START] = "setup", [-CUESIM_TEARDOWN_END] = "teardown",
                         [-CUESIM_SETUP_CANCELLED] = "cancelled"};
  double load;
  CHECK(user == story && event->target == 0);
  CHECK_OK(cuesim_resource_load(engine, 1, &load));
  sprintf(story + strlen(story), "%s %d %d @%g=%g, ", words[-event->type], event->task,
          (int)event->key, event->time, load);
  return 0;
}

static cuesim_engine *listening(cuesim_engine *engine) {
  CHECK_OK(cuesim_engine_on_task_start(engine, tell, story));
  CHECK_OK(cuesim_engine_on_task_end(engine, tell, story));
  CHECK_OK(cuesim_engine_on_task_setup(engine, tell, story));
  CHECK_OK(cuesim_engine_on_task_teardown(engine, tell, story));
  return engine;
}

static void finish(cuesim_engine *engine, const char *expected) {
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_TEXT(story, expected);
  story[0] = '\0';
}

static void teardown_ends_before_the_setup_that_touches_it(void) {
  finish(listening(engine_of("resource r capacity 1\n"
                             "task a duration 5\n require a r 1 setup 1 teardown 2\n"
                             "task b duration 5\n require b r 1 setup 3\n precedence a b\n")),
         "setup 1 1 @0=1, start 1 0 @1=1, end 1 4 @6=1, teardown 1 1 @8=1, "
         "setup 2 1 @8=1, start 2 0 @11=1, end 2 4 @16=0, ");
}

static void setup_under_way_is_cancelled_with_its_task(void) {
  cuesim_engine *engine = listening(engine_of(HEATER));
  CHECK_OK(cuesim_engine_advance_to(engine, 500, NULL));
  CHECK_OK(cuesim_resource_outage(engine, 1, 600, 800, NULL));
  CHECK_OK(cuesim_engine_advance_to(engine, 900, NULL));
  CHECK_OK(cuesim_task_drop(engine, 1, NULL));
  finish(engine, "setup 1 1 @450=100, cancelled 1 1 @500=0, "
                 "setup 1 1 @800=100, cancelled 1 1 @900=0, ");
}

static void teardown_follows_the_end_that_the_host_gives(void) {
  cuesim_engine *engine = engine_of(HEATER);
  CHECK_OK(cuesim_engine_advance_to(engine, 705, NULL));
  CHECK_OK(cuesim_task_extend(listening(engine), 1, 20, NULL));
  CHECK_OK(cuesim_engine_advance_to(engine, 720, NULL));
  CHECK_OK(cuesim_task_fail(engine, 1, NULL));
  finish(engine, "end 1 6 @720=100, teardown 1 1 @770=0, ");
}

static void without_handlers_nothing_stays_queued(void) {
  cuesim_engine *engine = listening(engine_of(HEATER));
  cuesim_counts counts;
  CHECK_OK(cuesim_engine_on_task_setup(engine, NULL, NULL));
  CHECK_OK(cuesim_engine_counts(engine, &counts));
  CHECK_INT(counts.pending, 4);
  CHECK_OK(cuesim_engine_on_task_teardown(engine, NULL, NULL));
  CHECK_OK(cuesim_engine_counts(engine, &counts));
  CHECK_INT(counts.pending, 2);
  finish(engine, "start 1 0 @700=100, end 1 4 @710=100, ");
}

static void rewinding_to_before_the_handlers_keeps_them_fed(void) {
  cuesim_engine *engine = engine_of(HEATER), *snapshot;
  CHECK_OK(cuesim_engine_clone(engine, &snapshot));
  CHECK_OK(cuesim_engine_rewind(listening(engine), snapshot));
  CHECK_OK(cuesim_engine_free(snapshot));
  finish(engine, "setup 1 1 @450=100, start 1 0 @700=100, end 1 4 @710=100, teardown 1 1 @760=0, ");
}

int main(void) {
  RUN(load_integrates_to_the_same_energy_at_any_step);
  RUN(teardown_ends_before_the_setup_that_touches_it);
  RUN(setup_under_way_is_cancelled_with_its_task);
  RUN(teardown_follows_the_end_that_the_host_gives);
  RUN(without_handlers_nothing_stays_queued);
  RUN(rewinding_to_before_the_handlers_keeps_them_fed);
  return 0;
}
