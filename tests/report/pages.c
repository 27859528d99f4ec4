/* Writes the pages that reader.py looks at, into the current folder. */
#include "stage.h"

#include <float.h>
#include <math.h>

static void finish(cuesim_engine *engine, const char *page) {
  CHECK_OK(cuesim_report_write(engine, page));
  CHECK_OK(cuesim_engine_free(engine));
}

static int32_t task_named(const cuesim_engine *engine, const char *name) {
  int32_t task;
  CHECK_OK(cuesim_task_find(engine, name, &task));
  return task;
}

/* A task meets each fate: the survey overruns and delays the relay, the burn fails and takes the
 * trim with it, and the run stops during the drift. */
static void disturbed(void) {
  cuesim_engine *engine = engine_of(
      "scenario night pass\n epoch 1500000000\n"
      "resource dish capacity 1\n window dish 600 9000\n outage dish 4200 4800\n"
      "resource power capacity 100\n store recorder capacity 64 initial 4\n"
      "task lock duration 900\n require lock dish 1 setup 300 teardown 120\n"
      "task survey duration 1200\n require survey power 40\n change survey recorder 30 at start\n"
      "attribute survey target Europa\n"
      "task relay duration 600\n require relay dish 1\n precedence survey relay lag 900\n"
      "change relay recorder -30 at end\n"
      "task burn duration 1500\n task_window burn 3000 6000\n require burn power 70\n"
      "task trim duration 600\n require trim power 20\n precedence burn trim\n"
      "task drift duration 1800\n task_window drift 5400 9000\n require drift power 10\n"
      "task stow duration 600\n require stow dish 1\n precedence drift stow\n"
      "task marathon duration 20000\n require marathon dish 1\n");
  const double epoch = now_of(engine);
  for (int time = 0; time <= 6000; time += 60) {
    CHECK_OK(cuesim_engine_advance_to(engine, epoch + time, NULL));
    CHECK_OK(cuesim_trace_observe(engine, "kelvin", 280 + 10 * sin(time / 700.0)));
    if (time == 600) CHECK_OK(cuesim_task_extend(engine, task_named(engine, "survey"), 480, NULL));
    if (time == 3600) CHECK_OK(cuesim_task_fail(engine, task_named(engine, "burn"), "valve stuck"));
    if (time == 5100) CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_WARNING, "too cold", 271));
    if (time % 2400 == 0)
      CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_STATE, "mode", time / 2400));
  }
  finish(engine, "disturbed.html");
}

static void awkward_names(void) {
  cuesim_engine *engine = engine_of(
      "scenario </title><img src=x onerror=alert(1)>\n"
      "resource <!--<script> capacity 1\n"
      "task =1+1 duration 10\n require =1+1 <!--<script> 1\n"
      "task \"a,\\\"b\\\"\" duration 10\n require \"a,\\\"b\\\"\" <!--<script> 1\n"
      "task </script> duration 10\n require </script> <!--<script> 1\n"
      "task <b>&amp;é</b> duration 10\n require <b>&amp;é</b> <!--<script> 2\n");
  CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_WARNING, "<script>alert(1)</script>", 0));
  CHECK_OK(cuesim_trace_observe(engine, "</script>", -DBL_MAX));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_OK(cuesim_trace_observe(engine, "</script>", DBL_MAX));
  finish(engine, "names.html");
}

/* 10^4 tasks on 50 resources, and 10^6 observations of which two stand out. */
static void large(void) {
  enum { TASKS = 10000, RESOURCES = 50, OBSERVATIONS = 1000000 };
  static char text[TASKS * 80];
  char *end = text;
  for (int i = 0; i < RESOURCES; i++) end += sprintf(end, "resource r%d capacity 1\n", i);
  for (int i = 0; i < TASKS; i++)
    end += sprintf(end, "task t%d duration %d\n require t%d r%d 1\n", i, 200 + i * 37 % 601, i,
                   i % RESOURCES);
  cuesim_engine *engine = engine_of(text);
  for (int i = 0; i < OBSERVATIONS; i++) {
    const double value = i == 123457 ? 99 : i == 876543 ? -77 : 10 * sin(i / 2e4) + i * 7 % 11;
    CHECK_OK(cuesim_trace_record_at(engine, CUESIM_RECORD_OBSERVATION, "volts", value, i / 10.0));
  }
  CHECK_OK(cuesim_engine_run(engine, NULL));
  finish(engine, "large.html");
}

/* A dated week, from half past ten in a leap year: 42 antennas with a task each, and 220 rivals that
 * find no room, which is more than a table shows at once. Then one of each way to have no time. */
static void week(void) {
  enum { ANTENNAS = 42, RIVALS_LEFT_OUT = 220 };
  static char text[1 << 16];
  char *end = text + sprintf(text, "scenario a week\n epoch 1000 2028-02-26T10:30:00Z\n horizon 7d\n");
  for (int i = 1; i <= ANTENNAS; i++)
    end += sprintf(end,
                   "resource antenna_%02d capacity 1\n task track_%02d duration 20h\n"
                   "task_window track_%02d %dh %dh\n require track_%02d antenna_%02d 1\n",
                   i, i, i, 3 * i, 3 * i + 20, i, i);
  for (int i = 1; i <= RIVALS_LEFT_OUT; i++)
    end += sprintf(end,
                   "task rival_%03d duration 1h\n task_window rival_%03d 4h 6h\n"
                   "require rival_%03d antenna_01 1\n",
                   i, i, i);
  strcpy(end,
         "resource spare capacity 1\n resource_needs spare window\n"
         "task homeless duration 1h\n task_needs homeless window\n require homeless antenna_02 1\n"
         "task late duration 1h\n task_window late 30d 31d\n require late antenna_40 1\n"
         "task held duration 1h\n require held antenna_03 1\n precedence late held\n"
         "task burn duration 6h\n require burn antenna_02 1\n pin burn 2028-02-29T06:00:00.25\n"
         "task clash duration 1h\n option clash x\n"
         "option_require clash x antenna_02 1\n pin clash 2028-02-29T07:00:00\n");
  cuesim_engine *engine = engine_of(text);
  CHECK_OK(cuesim_engine_advance_to(engine, 1000 + 10 * 3600, NULL));
  CHECK_OK(cuesim_task_extend(engine, task_named(engine, "track_03"), 90.5, "wind"));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  finish(engine, "week.html");
}

/* Values that rounding, or reading the nearest one, would get wrong. */
static void exact(void) {
  cuesim_engine *engine = engine_of(
      "epoch 1500000000\n resource grid capacity 3000000\n"
      "task day duration 86399\n require day grid 2234568\n"
      "task blink duration 0.2\n task_window blink 40000.1 50000\n require blink grid 1\n");
  const double epoch = now_of(engine), pascals[] = {101324.99, 101325.01, 101325.004};
  for (int i = 0; i < 3; i++)
    CHECK_OK(cuesim_trace_record_at(engine, CUESIM_RECORD_OBSERVATION, "pascals", pascals[i],
                                    epoch + 20000 * i + 0.1));
  CHECK_OK(cuesim_trace_record_at(engine, CUESIM_RECORD_STATE, "valve", 0, epoch + 2000));
  CHECK_OK(cuesim_trace_record_at(engine, CUESIM_RECORD_STATE, "valve", 1, epoch + 8000));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  finish(engine, "exact.html");
}

/* Every kind of change, and states of the host's that could be taken for some. The trace is
 * streamed, and the page written after a restart. */
static void replanned(void) {
  cuesim_engine *engine = engine_of(
      RIVALS "resource s capacity 1\n store tank capacity 5\n"
      "task C duration 50\n task_window C 20 70\n require C s 1\n change C tank 5 at end\n"
      "task D duration 50\n require D s 1\n precedence C D\n"
      "task E duration 50\n require E s 1\n precedence D E\n task F duration 1\n precedence E F\n");
  cuesim_planner *planner;
  int32_t added, s;
  CHECK_OK(cuesim_planner_create(&planner));
  CHECK_OK(cuesim_trace_stream(engine, "replanned.csv"));
  for (int i = 0; i < 8; i++) CHECK_OK(cuesim_engine_replan(engine, planner));
  CHECK_OK(cuesim_planner_free(planner));
  CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_STATE, "A heater", task_named(engine, "A")));
  CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_STATE, "replanned", 8));
  CHECK_OK(cuesim_engine_advance_to(engine, 1, NULL));
  CHECK_OK(cuesim_task_end_now(engine, task_named(engine, "B"), NULL));
  CHECK_OK(cuesim_task_drop(engine, task_named(engine, "F"), NULL));
  CHECK_OK(cuesim_task_add(engine, "task G duration 1", &added));
  CHECK_OK(cuesim_engine_advance_to(engine, 30, NULL));
  CHECK_OK(cuesim_task_extend(engine, task_named(engine, "C"), 5, NULL));
  CHECK_OK(cuesim_engine_advance_to(engine, 80, NULL));
  CHECK_OK(cuesim_resource_find(engine, "s", &s));
  CHECK_OK(cuesim_resource_outage(engine, s, 90, 100, NULL));
  CHECK_OK(cuesim_resource_outage(engine, s, 200, INFINITY, NULL));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_OK(cuesim_checkpoint_save(engine, "replanned.cue"));
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_OK(cuesim_checkpoint_load("replanned.cue", &engine));
  finish(engine, "replanned.html");
}

/* One name of 200 characters, and two that differ only in the last of 60. */
static void long_names(void) {
  char name[201] = "", text[2000];
  memset(name, 'x', 200);
  sprintf(text,
          "resource %.59s1 capacity 1\n resource %.59s2 capacity 1\n"
          "task %s duration 10\n require %s %.59s1 2\n task brief duration 10\n",
          name, name, name, name, name);
  cuesim_engine *engine = engine_of(text);
  CHECK_OK(cuesim_engine_run(engine, NULL));
  finish(engine, "long.html");
}

/* Every task has one place. The battery is measured low at 1000 s, too low for `last`, and then
 * below its floor. An amendment recharges it. */
static void physics(void) {
  cuesim_engine *engine = engine_of(
      "epoch 500\n horizon 3000\n objective tasks\n"
      "resource arm capacity 1 initial <i>cold\n transition arm * * 100\n"
      "motion arm speed 0.1 settle 20\n"
      "resource crew capacity 4\n resource_capacity crew 2 1000 2000\n"
      "store battery capacity 100 initial 90 floor 40 clamp top\n store_flow battery -36/h 0 inf\n"
      "task first duration 400\n task_window first 200 600\n require first arm 1 in hot\n"
      "position first arm 0 0 at 200\n position first arm 3 4 at 600\n"
      "flow first battery -1.5/min\n"
      "task_due first 500 late 0.1/h\n task_priority first 9\n"
      "task second duration 200\n task_window second 1200 1400\n option second far priority 0.5\n"
      "option_require second far arm 1 in warm\n option_position second far arm 15 20\n"
      "option_change second far battery -1 at end\n require second crew 1\n"
      "task_priority second 8\n spacing first second lag 60 max_lag 900\n"
      "spacing second first from start to start lag -inf max_lag -30\n"
      "task last duration 100\n task_window last 1500 1600\n flow last battery -0.08\n");
  CHECK_OK(cuesim_engine_advance_to(engine, 500 + 1000, NULL));
  CHECK_OK(cuesim_store_set_level(engine, 1, 65, "gauge"));
  CHECK_OK(cuesim_engine_advance_to(engine, 500 + 2000, NULL));
  CHECK_OK(cuesim_store_set_level(engine, 1, 30, NULL));
  CHECK_OK(cuesim_engine_amend(engine, "store_flow battery 0.05 2000 3000", "charger"));
  CHECK_OK(cuesim_engine_advance_to(engine, 500 + 3000, NULL));
  finish(engine, "physics.html");
}

static void empty(void) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
  finish(engine, "empty.html");
}

#define MARKUP "</td><script>alert(1)</script><img src=x>"

/* The second point is 2 quicker than the first, and the third is like it but sometimes fails. */
static int32_t shop(cuesim_study *study, int64_t number, cuesim_engine *engine, void *user) {
  (void)user;
  int32_t point;
  double common, own[3];
  CHECK_OK(cuesim_study_point_of(study, number, &point));
  CHECK_OK(cuesim_random_gamma(engine, 0, 4, 5, 1, &common));
  CHECK_OK(cuesim_random_normal(engine, 0, 0, 1, 3, own));
  if (number % 60 == 0) {
    cuesim_set_last_error("the lathe broke " MARKUP);
    return 1;
  }
  const double flow_time = common + own[point - 1] - 2 * (point == 2);
  CHECK_OK(cuesim_study_record(study, number, "flow time", flow_time));
  CHECK_OK(cuesim_study_record(study, number, "late jobs", number % 12 < 3));
  if (number > 2) return 0;
  return cuesim_study_record(study, number, "rare " MARKUP, number == 1 ? DBL_MAX : -DBL_MAX);
}

static void studies(void) {
  cuesim_study *study;
  CHECK_OK(cuesim_study_create(NULL, 1, 200, &study));
  CHECK_OK(cuesim_study_write_report(study, "unrun.html", 0.95));
  CHECK_OK(cuesim_study_run_range(study, 1, 50, 1, shop, NULL, NULL));
  CHECK_OK(cuesim_study_write_report(study, "one_point.html", 0.95));
  CHECK_OK(cuesim_study_free(study));
  CHECK_OK(cuesim_study_create(NULL, 1, 200, &study));
  CHECK_OK(cuesim_study_add_point(study, "first come", NULL, NULL));
  CHECK_OK(cuesim_study_add_point(study, "shortest first", NULL, NULL));
  CHECK_OK(cuesim_study_add_point(study, MARKUP, NULL, NULL));
  CHECK_STATUS(cuesim_study_run(study, 1, shop, NULL, NULL), CUESIM_ERROR_HANDLER);
  CHECK_OK(cuesim_study_write_report(study, "study.html", 0.99));
  CHECK_OK(cuesim_study_free(study));
}

int main(void) {
  RUN(disturbed);
  RUN(awkward_names);
  RUN(large);
  RUN(week);
  RUN(exact);
  RUN(replanned);
  RUN(long_names);
  RUN(physics);
  RUN(empty);
  RUN(studies);
  return 0;
}
