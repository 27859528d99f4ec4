/* How processes end, or fail to: names, results, failures and deadlocks. */
#include "model.h"

static int32_t a, b;

static int64_t spawn_named(const char *name, cuesim_process_fn body, const void *user) {
  const int64_t id = spawn(body, user);
  CHECK_OK(cuesim_process_set_name(engine, id, name));
  return id;
}

/* Sleeps for as many seconds as its id, and ends with ten times that, or with the failure given. */
PROCESS(child) {
  int64_t id;
  CHECK_OK(cuesim_process_current(e, &id));
  cuesim_sleep(e, (double)id);
  if (user) CHECK_OK(cuesim_process_fail(e, user));
  CHECK_OK(cuesim_process_set_result(e, 10.0 * (double)id));
}

PROCESS(parent) {
  const cuesim_condition both[] = {{.kind = CUESIM_FOR_PROCESS, .id = 3},
                                   {.kind = CUESIM_FOR_PROCESS, .id = 2}};
  double result;
  cuesim_wakeup wakeup;
  CHECK_FAILS(cuesim_process_result(e, 1, &result), CUESIM_ERROR_STATE,
              "yet to end (at time 0, in process 4 \"boss\" of component \"home\")");
  note("%s", word(cuesim_wait_all(e, both, 2, CUESIM_FOREVER)));
  CHECK_OK(cuesim_wait_result(e, &wakeup));
  CHECK_FAILS(cuesim_process_result(e, wakeup.code, &result), CUESIM_PROCESS_FAILED,
              "process 2 \"lathe\" failed: jammed");
  for (int64_t id = 3; id >= 1; id--) {
    const cuesim_status status = cuesim_process_join(e, id, CUESIM_FOREVER);
    if (status == CUESIM_OK) CHECK_OK(cuesim_process_result(e, id, &result));
    note("%s:%g", word(status), status ? 0 : result);
  }
}

static void join_gives_a_result_or_a_failure(void) {
  begin();
  spawn(child, NULL);
  spawn_named("lathe", child, "jammed");
  spawn(child, NULL);
  spawn_named("boss", parent, NULL);
  advance_to(9);
  cuesim_engine *copy;
  char text[16];
  CHECK_OK(cuesim_engine_clone(engine, &copy));
  CHECK_OK(cuesim_process_failure(copy, 2, text, sizeof text, NULL));
  CHECK_TEXT(text, "jammed");
  CHECK_OK(cuesim_process_name(copy, 2, text, sizeof text, NULL));
  CHECK_TEXT(text, "lathe");
  CHECK_OK(cuesim_trace_export(copy, "failed.csv"));
  CHECK_OK(cuesim_engine_free(copy));
  char *trace = read_file("failed.csv");
  CHECK_CONTAINS(trace, "2,warning,\"process \"\"lathe\"\" failed: jammed\",2");
  free(trace);
  EXPECT("failed@2 ok:30@3 failed:0@3 ok:10@3 ");
}

static int32_t quitter(cuesim_engine *e, void *user) {
  (void)user;
  return cuesim_sleep(e, 5) + 7;
}

static void failure_that_nobody_waits_for_stops_the_run(void) {
  begin();
  spawn_named("lathe", child, "jammed");
  const int64_t doomed = spawn(child, "too late");
  spawn_named("mill", quitter, NULL);
  CHECK_FAILS(cuesim_engine_run(engine, NULL), CUESIM_ERROR_HANDLER,
              "process 1 \"lathe\" of component \"home\" failed with nobody waiting for it: jammed "
              "(at time 1)");
  CHECK_OK(cuesim_process_cancel(engine, doomed));
  CHECK_FAILS(cuesim_engine_run(engine, NULL), CUESIM_ERROR_HANDLER,
              "process 3 \"mill\" of component \"home\" returned 7 (at time 5)");
  EXPECT("");
}

static void only_the_latest_results_are_kept(void) {
  begin();
  CHECK_OK(cuesim_engine_set_results_kept(engine, 2));
  for (int i = 0; i < 3; i++) spawn(child, NULL);
  advance_to(9);
  double result;
  CHECK_FAILS(cuesim_process_result(engine, 1, &result), CUESIM_ERROR_NOT_FOUND, "no longer kept");
  CHECK_OK(cuesim_process_result(engine, 2, &result));
  CHECK_DOUBLE(result, 20);
  EXPECT("");
}

/* Takes one pool, and a second later the other. */
typedef struct {
  const int32_t *first, *second;
  double timeout;
} Order;

PROCESS(taker) {
  const Order *order = user;
  if (cuesim_pool_acquire(e, *order->first, 1, 0, 0, CUESIM_FOREVER) || cuesim_sleep(e, 1)) return;
  cuesim_pool_acquire(e, *order->second, 1, 0, 0, order->timeout);
}

static const Order forward = {&a, &b, CUESIM_FOREVER}, backward = {&b, &a, CUESIM_FOREVER};

PROCESS(source) {
  while (cuesim_sleep(e, 2) == CUESIM_OK) spawn(taker, &forward);
}

static void begin_crossing(int64_t capacity, const Order *bobs) {
  begin();
  CHECK_OK(cuesim_pool_add(engine, "a", capacity, &a));
  CHECK_OK(cuesim_pool_add(engine, "b", 1, &b));
  spawn_named("Ann", taker, &forward);
  spawn_named("Bob", taker, bobs);
}

static const char *deadlock(void) {
  static char text[512];
  CHECK_OK(cuesim_engine_deadlock_report(engine, text, sizeof text, NULL));
  return text;
}

#define CROSSING                                                                              \
  "deadlock since 1: process 1 \"Ann\" waits for 1 of pool \"b\", held by process 2 \"Bob\"; " \
  "process 2 \"Bob\" waits for 1 of pool \"a\", held by process 1 \"Ann\""

static void log_line(int32_t level, const char *line, void *user) {
  (void)level;
  strcat(user, line);
}

static void deadlock_is_named_beside_a_live_source(void) {
  char log[512] = "";
  begin_crossing(1, &backward);
  spawn(source, NULL);
  CHECK_OK(cuesim_engine_set_logger(engine, CUESIM_LOG_WARNING, log_line, log));
  advance_to(0.5);
  CHECK_TEXT(deadlock(), "");
  advance_to(5);
  advance_to(11);
  CHECK_TEXT(deadlock(), CROSSING "\nprocesses that can never go on: 7");
  CHECK_TEXT(log, "[5 warning] " CROSSING);
  CHECK_OK(cuesim_engine_free(engine));
}

static cuesim_status go_on(int way) {
  double end;
  if (way == 0) return cuesim_engine_run(engine, NULL);
  if (way == 1) return cuesim_engine_advance_by(engine, 7, NULL);
  if (way == 2) return cuesim_engine_step(engine, NULL, NULL);
  const cuesim_status status = cuesim_engine_limit_step(engine, 0.25, 9, &end);
  return status ? status : cuesim_engine_advance_to(engine, end, NULL);
}

static void deadlock_fails_every_way_of_running_once(void) {
  for (int way = 0; way < 4; way++) {
    begin_crossing(1, &backward);
    spawn(source, NULL);
    CHECK_OK(cuesim_engine_set_time_limit(engine, 9));
    CHECK_OK(cuesim_engine_set_fail_on_deadlock(engine, 1));
    cuesim_status status = CUESIM_OK;
    for (int call = 0; call < 9 && !status; call++) status = go_on(way);
    CHECK_FAILS(status, CUESIM_ERROR_DEADLOCK, CROSSING " (at time 1)");
    EXPECT("");
  }
}

PROCESS(visitor) {
  CHECK_OK(cuesim_pool_acquire(e, a, 1, 0, 0, 0));
  cuesim_sleep(e, 5);
}

static void waits_that_will_end_are_no_deadlock(void) {
  const Order impatient = {&b, &a, 50};
  for (int64_t capacity = 1; capacity <= 2; capacity++) {
    begin_crossing(capacity, capacity == 1 ? &impatient : &backward);
    if (capacity == 2) spawn(visitor, NULL);
    CHECK_OK(cuesim_engine_set_fail_on_deadlock(engine, 1));
    advance_to(3);
    cuesim_backlog backlog;
    CHECK_OK(cuesim_pool_backlog(engine, a, &backlog));
    CHECK_INT(backlog.count, 1);
    EXPECT("");
  }
}

PROCESS(hoarder) {
  CHECK_OK(cuesim_pool_acquire(e, a, 1, 0, 0, 0));
  CHECK_OK(cuesim_sleep(e, 1));
  if (user) cuesim_process_join(e, 2, CUESIM_FOREVER);
  else cuesim_pool_acquire(e, a, 1, 0, 0, CUESIM_FOREVER);
}

PROCESS(glutton) { cuesim_pool_acquire(e, a, 2, 0, 0, CUESIM_FOREVER); }

static void cycles_pass_through_joins_and_wait_queues(void) {
  const char *links[] = {"process 1 waits for 1 of pool \"a\", behind process 2; ",
                         "process 1 waits for the end of process 2; "};
  for (int joins = 0; joins < 2; joins++) {
    begin();
    CHECK_OK(cuesim_pool_add(engine, "a", 2, &a));
    spawn(hoarder, joins ? "joins" : NULL);
    spawn(glutton, NULL);
    advance_to(3);
    CHECK_CONTAINS(deadlock(), links[joins]);
    CHECK_CONTAINS(deadlock(), "process 2 waits for 2 of pool \"a\", held by process 1\n");
    EXPECT("");
  }
}

int main(void) {
  RUN(join_gives_a_result_or_a_failure);
  RUN(failure_that_nobody_waits_for_stops_the_run);
  RUN(only_the_latest_results_are_kept);
  RUN(deadlock_is_named_beside_a_live_source);
  RUN(deadlock_fails_every_way_of_running_once);
  RUN(waits_that_will_end_are_no_deadlock);
  RUN(cycles_pass_through_joins_and_wait_queues);
  return 0;
}
