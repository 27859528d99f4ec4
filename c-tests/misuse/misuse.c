/* Runs the cases that cases.py makes from the header. Each must give its status. One that is
 * refused must also name its function and a cause, write no output, and change nothing. */
#include "check.h"
#include "world.h"

Handles live, freed;
Packed packed_engine, packed_study;
cuesim_engine *snapshot;
cuesim_study *unrun_study;
int64_t pending_event;

int32_t idle_handler(cuesim_engine *e, const cuesim_event *event, void *user) { return 0; }
int32_t idle_predicate(const cuesim_event *event, void *user) { return 0; }
int32_t idle_test(cuesim_engine *e, int32_t place, const cuesim_event *item, void *user) { return 1; }
int32_t idle_process_fn(cuesim_engine *e, void *user) { return 0; }
int32_t idle_model(cuesim_study *s, int64_t number, cuesim_engine *e, void *user) { return 0; }
int32_t idle_progress_fn(const cuesim_progress *progress, void *user) { return 0; }
int32_t idle_study_progress_fn(int64_t finished, int64_t total, void *user) { return 0; }
void idle_logger(int32_t level, const char *line, void *user) {}

/* The first task is running at time 1, and the second is waiting. */
static const char scenario[] =
    "scenario x\n epoch 2027-03-01T00:00\n resource x capacity 9\n store x capacity 9\n"
    "task x duration 10\n attribute x x 1\n option x x\n require x x 1\n"
    "motion x speed 1\n position x x 1\n"
    "task y duration 1\n task_window y 50 500\n";

enum { OUTPUTS = 10, WATCHED = 128, UNTOUCHED = 0x5a };
static double outputs[OUTPUTS][ROOM];
static const Case *next = cases;
static int faults;

void *output(int place) { return outputs[place]; }

static int is_untouched(int place) {
  const unsigned char *bytes = output(place);
  return bytes[0] == UNTOUCHED && memcmp(bytes, bytes + 1, WATCHED - 1) == 0;
}

/* All that can be seen of the world. A query that is refused in this place leaves its part zero. */
typedef struct {
  int64_t digest, records;
  double now;
  cuesim_counts counts;
  cuesim_event pending[16], received;
  cuesim_usage pool, queue;
  cuesim_study_totals study;
  char scenario[512], processes[512];
} View;

static void look(View *view) {
  int64_t length;
  memset(view, 0, sizeof *view);
  cuesim_engine_digest(live.engine, &view->digest);
  cuesim_trace_count(live.engine, &view->records);
  cuesim_engine_now(live.engine, &view->now);
  cuesim_engine_counts(live.engine, &view->counts);
  cuesim_engine_pending(live.engine, view->pending, 16, &length);
  cuesim_wait_received(live.engine, 1, &view->received);
  cuesim_pool_usage(live.engine, 1, &view->pool);
  cuesim_queue_usage(live.engine, 1, &view->queue);
  cuesim_process_report(live.engine, view->processes, sizeof view->processes, NULL);
  CHECK_OK(cuesim_study_counts(live.study, &view->study));
  CHECK_OK(cuesim_scenario_text(live.scenario, view->scenario, sizeof view->scenario, NULL));
}

/* What is wrong with a refusal, or NULL. */
static const char *fault_of_refusal(const Case *tried, const char *message, const View *before) {
  const size_t name = strcspn(tried->text, "(");
  if (strncmp(message, tried->text, name) != 0 || message[name] != ':' || !message[name + 2]) {
    return "does not name the call and a cause";
  }
  for (int place = 0; place < OUTPUTS; ++place) {
    const int may_write = place == LENGTH && tried->expected == CUESIM_ERROR_BUFFER;
    if (is_untouched(place) == may_write) return may_write ? "gave no length" : "wrote an output";
  }
  View after;
  look(&after);
  return memcmp(before, &after, sizeof after) ? "changed something" : NULL;
}

/* Runs cases here until one changes the world, or the next needs another. */
static void run_cases(void) {
  const Case *const first = next;
  View before;
  look(&before);
  while (next->text && next->place == first->place && next->troubled == first->troubled) {
    const Case *const tried = next++;
    for (int place = 0; place < OUTPUTS; ++place) memset(output(place), UNTOUCHED, WATCHED);
    const cuesim_status status = tried->call();
    char message[512];
    snprintf(message, sizeof message, "%s", status == CUESIM_OK ? "" : cuesim_last_error());
    const char *fault = status != tried->expected ? "gave the wrong status"
                        : status != CUESIM_OK     ? fault_of_refusal(tried, message, &before)
                                                  : NULL;
    if (fault) {
      ++faults;
      fprintf(stderr, "in place %d, %s %s: expected %d, got %d %s\n", tried->place, tried->text,
              fault, tried->expected, status, message);
    }
    if (fault || status == CUESIM_OK) return;
  }
}

static int32_t in_handler(cuesim_engine *engine, const cuesim_event *event, void *user) {
  if (event->type == 1) run_cases();
  return 0;
}

static int32_t in_process(cuesim_engine *engine, void *user) {
  /* It has lost one grant, and holds another. */
  CHECK_OK(cuesim_pool_acquire(engine, 1, 1, 0, 0, 0));
  CHECK_OK(cuesim_pool_set_capacity(engine, 1, 0, 1));
  CHECK_STATUS(cuesim_pool_release(engine, 1, 1), CUESIM_PREEMPTED);
  CHECK_OK(cuesim_pool_set_capacity(engine, 1, 9, 0));
  CHECK_OK(cuesim_pool_acquire(engine, 1, 1, 0, 0, 0));
  CHECK_OK(cuesim_queue_take(engine, 1, 0, 0, NULL));
  run_cases();
  /* A case may have made it fail, which a cancelled process cannot. */
  int64_t self;
  CHECK_OK(cuesim_process_current(engine, &self));
  return cuesim_process_cancel(engine, self);
}

static void in_release(void *data) { run_cases(); }

/* Replication 1 succeeds, and 2 fails in a troubled world. */
static int32_t model(cuesim_study *study, int64_t number, cuesim_engine *engine, void *user) {
  if (number == RUNNING_REPLICATION) run_cases();
  if (number == 1) CHECK_OK(cuesim_study_record(study, number, "x", 1));
  return number == 2 && next->troubled;
}

static int32_t sleeper(cuesim_engine *engine, void *user) {
  cuesim_sleep(engine, 2);
  return 0;
}

static int32_t answerer(cuesim_engine *engine, void *user) {
  return cuesim_process_set_result(engine, 42);
}

static void build_engine(cuesim_engine *engine) {
  int32_t id;
  CHECK_OK(cuesim_component_add(engine, "x", in_handler, NULL, &id));
  CHECK_OK(cuesim_type_set_name(engine, 7, "x"));
  CHECK_OK(cuesim_pool_add(engine, "x", 9, &id));
  CHECK_OK(cuesim_queue_add(engine, "x", 9, &id));
  CHECK_OK(cuesim_pool_track_waits(engine, 1));
  CHECK_OK(cuesim_queue_track_waits(engine, 1));
  for (int i = 0; i < 2; ++i) CHECK_OK(cuesim_queue_put(engine, 1, MESSAGE(.key = i), 0, 0));
  CHECK_OK(cuesim_container_add(engine, "x", 9, 5, &id));
  CHECK_OK(cuesim_container_track_waits(engine, 1));
  CHECK_OK(cuesim_container_get(engine, 1, 1, 0, 0));
  CHECK_OK(cuesim_signal_add(engine, "x", &id));
  CHECK_OK(cuesim_signal_set(engine, id, 1));
  CHECK_OK(cuesim_alarm_add(engine, 1, 0, 100, 100, NULL));
  CHECK_OK(cuesim_engine_set_event_limit(engine, 50));
  CHECK_OK(cuesim_emit(engine, MESSAGE(.source = 1), 2, &pending_event));
  CHECK_OK(cuesim_checkpoint_set_data(engine, "x", 1));
  CHECK_OK(cuesim_trace_observe(engine, "x", 0));
  CHECK_OK(cuesim_engine_advance_to(engine, 1, NULL));
  CHECK_OK(cuesim_trace_observe(engine, "x", 1));
  /* A successor loses its place, so the list of dropped tasks is too long for no room. */
  CHECK_OK(cuesim_task_add(engine, "task p duration 1\n task q duration 1\n precedence p q", &id));
  CHECK_OK(cuesim_task_drop(engine, id, NULL));
}

static Handles build(void) {
  Handles made;
  CHECK_OK(cuesim_scenario_parse(scenario, &made.scenario));
  CHECK_OK(cuesim_planner_create(&made.planner));
  CHECK_OK(cuesim_planner_set_effort(made.planner, 0));
  CHECK_OK(cuesim_plan_create(made.scenario, made.planner, &made.plan));
  CHECK_OK(cuesim_engine_create(made.plan, 0, &made.engine));
  CHECK_OK(cuesim_study_create(made.plan, 0, 4, &made.study));
  CHECK_STATUS(cuesim_study_run_range(made.study, 1, 2, 1, model, NULL, NULL),
               next->troubled ? CUESIM_ERROR_HANDLER : CUESIM_OK);
  build_engine(made.engine);
  return made;
}

/* A case may have freed any of them already. */
static void destroy(const Handles *made) {
  cuesim_study_free(made->study);
  cuesim_engine_free(made->engine);
  cuesim_plan_free(made->plan);
  cuesim_planner_free(made->planner);
  cuesim_scenario_free(made->scenario);
}

static void visit(Place place) {
  static char payload;
  int64_t id;
  if (place == OUTSIDE) run_cases();
  if (place == IN_HANDLER) CHECK_OK(cuesim_emit(live.engine, MESSAGE(.type = 1), 0, NULL));
  if (place == IN_PROCESS) CHECK_OK(cuesim_process_spawn(live.engine, 1, in_process, NULL, NULL));
  if (place == IN_HANDLER || place == IN_PROCESS) {
    CHECK_OK(cuesim_engine_advance_to(live.engine, 20, NULL));
  }
  if (place == IN_RELEASE) {
    CHECK_OK(cuesim_emit(live.engine, MESSAGE(.data = &payload, .release = in_release), 1, &id));
    CHECK_OK(cuesim_cancel(live.engine, id));
  }
  if (place == IN_MODEL) cuesim_study_run(live.study, 1, model, NULL, NULL);
}

int main(void) {
  freed = build();
  CHECK_OK(cuesim_scenario_save(freed.scenario, "world.scn"));
  CHECK_OK(cuesim_plan_save(freed.plan, "plan.csv"));
  CHECK_OK(cuesim_checkpoint_save(freed.engine, "world.checkpoint"));
  CHECK_OK(cuesim_checkpoint_pack(freed.engine, packed_engine.bytes, ROOM, &packed_engine.size));
  CHECK_OK(cuesim_study_pack(freed.study, packed_study.bytes, ROOM, &packed_study.size));
  CHECK_OK(cuesim_engine_clone(freed.engine, &snapshot));
  destroy(&freed);

  while (next->text) {
    const Case *const first = next;
    live = build();
    CHECK_OK(cuesim_study_create(NULL, 0, 1, &unrun_study));
    if (first->troubled) {
      CHECK_OK(cuesim_process_spawn(live.engine, 1, sleeper, NULL, NULL));
      CHECK_OK(cuesim_process_spawn(live.engine, 1, answerer, NULL, NULL));
      CHECK_OK(cuesim_engine_advance_by(live.engine, 0, NULL));
    }
    visit(first->place);
    CHECK(next > first);
    destroy(&live);
    CHECK_OK(cuesim_study_free(unrun_study));
  }
  printf("%d of %d cases fail\n", faults, (int)(next - cases));
  return faults > 0;
}
