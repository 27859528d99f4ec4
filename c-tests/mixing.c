/* Random models of processes, pools, queues and handlers. However each is run, and whichever short
 * cuts the engine then takes, the same things happen at the same times under the same ids. */
#include "check.h"

enum { MODELS = 40, TURNS = 40, MOST_WORKERS = 5, UNITS = 3 };
enum way { AT_ONCE, LOGGED, STEPPED, MIXED };

static int32_t home, pool, queue;
static int64_t workers, items, stops;
static uint64_t story;

static int64_t below(cuesim_engine *engine, int64_t bound) {
  int64_t value;
  CHECK_OK(cuesim_random_integer(engine, 0, 0, bound - 1, 1, &value));
  return value;
}

/* Folds a number into the story, with the time and the counts. */
static void tell(cuesim_engine *engine, int64_t what) {
  double now;
  cuesim_counts counts;
  CHECK_OK(cuesim_engine_now(engine, &now));
  CHECK_OK(cuesim_engine_counts(engine, &counts));
  const int64_t parts[] = {what, (int64_t)(2 * now), counts.executed, counts.pending};
  for (size_t part = 0; part < sizeof parts / sizeof *parts; ++part)
    story = (story ^ (uint64_t)parts[part]) * 1099511628211u;
}

static cuesim_status meddle(cuesim_engine *engine) {
  const int64_t other = 1 + below(engine, workers), choice = below(engine, 24);
  int32_t alive;
  int64_t id;
  CHECK_OK(cuesim_process_alive(engine, other, &alive));
  if (choice == 0) return cuesim_process_cancel(engine, other);
  if (choice < 8 && alive) return cuesim_process_interrupt(engine, other, choice);
  if (choice < 12) return ++stops, cuesim_engine_stop(engine);
  const cuesim_message message = {.target = home};
  CHECK_OK(cuesim_emit(engine, &message, (double)below(engine, 3), &id));
  tell(engine, id);
  return choice < 16 ? cuesim_cancel(engine, id) : CUESIM_OK;
}

static cuesim_status gather(cuesim_engine *engine, double span) {
  const cuesim_condition conditions[] = {
      {.kind = CUESIM_FOR_ITEM, .id = queue},
      {.kind = CUESIM_FOR_UNITS, .id = pool, .units = 1},
      {.kind = CUESIM_FOR_DELAY, .delay = 1},
  };
  const cuesim_status status = cuesim_wait_all(engine, conditions, 3, span);
  if (status != CUESIM_OK) return status;
  --items;
  return cuesim_pool_release(engine, pool, 1);
}

static cuesim_status hold(cuesim_engine *engine, double span) {
  const int64_t units = 1 + below(engine, UNITS);
  const int32_t priority = (int32_t)below(engine, 3);
  cuesim_status status = cuesim_pool_acquire(engine, pool, units, priority, priority > 0, span);
  if (status != CUESIM_OK) return status;
  status = cuesim_sleep(engine, span);
  return status == CUESIM_PREEMPTED ? status : cuesim_pool_release(engine, pool, units);
}

static cuesim_status act(cuesim_engine *engine) {
  const double span = (double)below(engine, 5) / 2;
  const cuesim_message item = {0};
  cuesim_status status;
  switch (below(engine, 14)) {
    case 0: return cuesim_yield(engine);
    case 1: return cuesim_receive(engine, CUESIM_ANY_TYPE, 0, span, NULL);
    case 2: return gather(engine, span);
    case 3:
    case 4: return hold(engine, span);
    case 5:
      status = cuesim_queue_put(engine, queue, &item, 0, span);
      items += status == CUESIM_OK;
      return status;
    case 6:
      status = cuesim_queue_take(engine, queue, 0, span, NULL);
      items -= status == CUESIM_OK;
      return status;
    case 7:
    case 8: return meddle(engine);
    default: return cuesim_sleep(engine, span);
  }
}

static int32_t work(cuesim_engine *engine, void *user) {
  (void)user;
  cuesim_status status = CUESIM_OK;
  for (int turn = 0; turn < TURNS && status != CUESIM_CANCELLED; ++turn) {
    int64_t self;
    status = act(engine);
    if (status != CUESIM_OK && status < CUESIM_TIMED_OUT) FAIL("%s", cuesim_last_error());
    CHECK_OK(cuesim_process_current(engine, &self));
    tell(engine, 100 * self + status);
  }
  return 0;
}

static int32_t handle(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)user;
  tell(engine, event->id);
  return meddle(engine);
}

static void ignore(int32_t level, const char *line, void *user) {
  (void)level, (void)line, (void)user;
}

/* Makes one running call, and checks that it kept within its bounds. */
static cuesim_outcome go_on(cuesim_engine *engine, enum way way, int call) {
  cuesim_outcome outcome;
  cuesim_counts counts;
  double now;
  CHECK_OK(cuesim_engine_now(engine, &now));
  CHECK_OK(cuesim_engine_counts(engine, &counts));
  switch (way == MIXED ? call % 5 : way == STEPPED ? 0 : -1) {
    case 0:
      CHECK_OK(cuesim_engine_step(engine, NULL, &outcome));
      CHECK(outcome.executed <= 1);
      break;
    case 1:
      CHECK_OK(cuesim_engine_run_events(engine, 3, &outcome));
      CHECK(outcome.executed <= 3);
      break;
    case 2:
      CHECK_OK(cuesim_engine_advance_by(engine, 1, &outcome));
      CHECK(outcome.time <= now + 1);
      break;
    case 3:
      CHECK_OK(cuesim_engine_set_time_limit(engine, now + 1));
      CHECK_OK(cuesim_engine_run(engine, &outcome));
      CHECK(outcome.time <= now + 1);
      CHECK_OK(cuesim_engine_set_time_limit(engine, CUESIM_FOREVER));
      break;
    case 4:
      CHECK_OK(cuesim_engine_set_event_limit(engine, counts.executed + 4));
      CHECK_OK(cuesim_engine_run(engine, &outcome));
      CHECK(outcome.executed <= 4);
      CHECK_OK(cuesim_engine_set_event_limit(engine, INT64_MAX));
      break;
    default: CHECK_OK(cuesim_engine_run(engine, &outcome));
  }
  CHECK_INT(outcome.reason == CUESIM_STOP_REQUESTED, stops > 0);
  CHECK(outcome.reason != CUESIM_STOP_STALLED);
  stops = 0;
  return outcome;
}

static uint64_t story_of(int seed, enum way way) {
  cuesim_engine *engine;
  cuesim_usage usage;
  story = 0, items = 0, workers = 1 + seed % MOST_WORKERS;
  CHECK_OK(cuesim_engine_create(NULL, seed, &engine));
  CHECK_OK(cuesim_component_add(engine, "home", handle, NULL, &home));
  CHECK_OK(cuesim_pool_add(engine, "pool", UNITS, &pool));
  CHECK_OK(cuesim_queue_add(engine, "queue", seed % 3, &queue));
  if (way == LOGGED) CHECK_OK(cuesim_engine_set_logger(engine, CUESIM_LOG_DELIVERY, ignore, NULL));
  for (int worker = 0; worker < workers; ++worker)
    CHECK_OK(cuesim_process_spawn(engine, home, work, NULL, NULL));
  for (int call = 0; go_on(engine, way, call).reason != CUESIM_STOP_EMPTY;) ++call;
  CHECK_OK(cuesim_pool_usage(engine, pool, &usage));
  CHECK(usage.level == 0 && usage.waiting == 0 && usage.max_level <= UNITS);
  CHECK_OK(cuesim_queue_usage(engine, queue, &usage));
  CHECK(usage.level == items && usage.waiting == 0);
  CHECK_OK(cuesim_engine_free(engine));
  return story;
}

static void every_way_of_running_tells_the_same_story(void) {
  for (int seed = 0; seed < MODELS; ++seed) {
    const uint64_t first = story_of(seed, AT_ONCE);
    for (enum way way = LOGGED; way <= MIXED; ++way)
      if (story_of(seed, way) != first) FAIL("seed %d differs in way %d", seed, (int)way);
  }
}

int main(void) {
  RUN(every_way_of_running_tells_the_same_story);
  return 0;
}
