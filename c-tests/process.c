/* Processes: their order, their waits for time, events and each other, and their ends. */
#include <math.h>
#include <pthread.h>

#include "model.h"

enum { PING = 1, PONG };

static void send(int32_t type, int32_t source, int64_t key, double delay) {
  const cuesim_message message = {
      .target = home, .source = source, .type = type, .key = key, .data = &key, .size = sizeof key};
  CHECK_OK(cuesim_emit(engine, &message, delay, NULL));
}

static int32_t note_event(cuesim_engine *e, const cuesim_event *event, void *user) {
  (void)e, (void)user;
  note("handler:%d", (int)event->key);
  return 0;
}

static void handle_events(void) {
  CHECK_OK(cuesim_component_set_handler(engine, home, note_event, NULL, CUESIM_CANCEL_NONE));
}

static cuesim_status sleep_deep(int depth) {
  volatile char frame[1000] = {(char)depth};
  const cuesim_status status = depth ? sleep_deep(depth - 1) : cuesim_sleep(engine, 5);
  CHECK_INT(frame[0], (char)depth);
  return status;
}

PROCESS(sleeper) { note("%s:%s", (char *)user, word(sleep_deep(100))); }

static void wake_up_is_an_event_like_any_other(void) {
  begin();
  handle_events();
  send(PING, 0, 1, 5);
  spawn(sleeper, "a");
  spawn(sleeper, "b");
  advance_to(1);
  send(PING, 0, 2, 4);
  cuesim_event event;
  cuesim_outcome outcome;
  CHECK_OK(cuesim_engine_step(engine, &event, &outcome));
  CHECK_OK(cuesim_engine_peek(engine, &event));
  CHECK(event.type == CUESIM_PROCESS_WAKE && event.key == 1 && event.target == home);
  CHECK_STATUS(cuesim_cancel(engine, event.id), CUESIM_ERROR_ARGUMENT);
  CHECK_OK(cuesim_engine_step(engine, &event, &outcome));
  CHECK(event.type == CUESIM_PROCESS_WAKE && event.key == 1);
  CHECK_OK(cuesim_engine_set_event_limit(engine, 4));
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK_INT(outcome.reason, CUESIM_STOP_EVENT_LIMIT);
  CHECK_OK(cuesim_engine_set_event_limit(engine, 6));
  EXPECT("handler:1@5 a:ok@5 b:ok@5 handler:2@5 ");
}

PROCESS(yielder) { note("yield:%s", word(cuesim_yield(e))); }

PROCESS(chatterer) {
  for (int i = 0; i < 3; i++) CHECK_OK(cuesim_sleep(e, 0));
  note("chatter");
}

static void yield_waits_for_the_end_of_the_instant(void) {
  begin();
  spawn(sleeper, "later");
  spawn(yielder, NULL);
  spawn(chatterer, NULL);
  advance_to(0);
  CHECK_TEXT(diary, "chatter@0 yield:ok@0 ");
  EXPECT("chatter@0 yield:ok@0 later:ok@5 ");
}

PROCESS(receiver) {
  const cuesim_condition *wanted = user;
  cuesim_event event;
  const cuesim_status status =
      wanted->key ? cuesim_receive_keyed(e, wanted->type, wanted->source, wanted->key, 10, &event)
                  : cuesim_receive(e, wanted->type, wanted->source, 10, &event);
  int64_t id;
  CHECK_OK(cuesim_process_current(e, &id));
  if (status) note("%d:%s", (int)id, word(status));
  else note("%d:%d", (int)id, (int)*(const int64_t *)event.data);
}

static void event_goes_to_the_longest_matching_wait_and_else_to_the_handler(void) {
  begin();
  handle_events();
  int32_t other;
  CHECK_OK(cuesim_component_add(engine, "other", NULL, NULL, &other));
  const cuesim_condition wanted[] = {{.type = PING, .key = 7},  {.type = PING, .source = other},
                                     {.type = CUESIM_ANY_TYPE}, {.type = PING},
                                     {.type = PONG}};
  for (int i = 0; i < 5; i++) spawn(receiver, &wanted[i]);
  send(PING, 0, 1, 1);
  send(PING, other, 7, 2);
  send(PING, 0, 3, 3);
  send(PING, 0, 4, 4);
  send(PING, other, 5, 5);
  send(PONG, 0, 6, 11);
  EXPECT("3:1@1 1:7@2 4:3@3 handler:4@4 2:5@5 5:timeout@10 handler:6@11 ");
}

PROCESS(selector) {
  const cuesim_condition any[] = {{.kind = CUESIM_FOR_DELAY, .delay = 8},
                                  {.kind = CUESIM_FOR_EVENT, .type = PING},
                                  {.kind = CUESIM_FOR_KEYED_EVENT, .type = PONG, .key = 2}};
  int32_t which = 0;
  cuesim_event event;
  CHECK_OK(cuesim_wait_any(e, any, 3, INFINITY, &which));
  CHECK_OK(cuesim_wait_received(e, which, &event));
  CHECK_STATUS(cuesim_wait_received(e, 2, &event), CUESIM_ERROR_NOT_FOUND);
  note("any:%d:%d", which, (int)event.key);
  const cuesim_condition all[] = {{.kind = CUESIM_FOR_PROCESS, .id = 1},
                                  {.kind = CUESIM_FOR_KEYED_EVENT, .type = PONG, .key = 4},
                                  {.kind = CUESIM_FOR_DELAY, .delay = 2}};
  CHECK_OK(cuesim_wait_all(e, all, 3, CUESIM_FOREVER));
  CHECK_OK(cuesim_wait_received(e, 2, &event));
  note("all:%d", (int)*(const int64_t *)event.data);
  note("ended:%s", word(cuesim_process_join(e, 1, 0)));
}

static void wait_for_any_withdraws_the_losers_and_wait_for_all_gathers(void) {
  begin();
  handle_events();
  spawn(sleeper, "a");
  const int64_t id = spawn(selector, NULL);
  send(PONG, 0, 2, 2);
  send(PING, 0, 3, 3);
  send(PONG, 0, 4, 4);
  send(PING, 0, 5, 6);
  cuesim_outcome outcome;
  CHECK_OK(cuesim_engine_run_process(engine, id, &outcome));
  CHECK(outcome.reason == CUESIM_STOP_REACHED && outcome.time == 5 && outcome.pending == 1);
  CHECK_OK(cuesim_engine_run_process(engine, id, &outcome));
  CHECK_INT(outcome.executed, 0);
  EXPECT("any:3:2@2 handler:3@3 a:ok@5 all:4@5 ended:ok@5 handler:5@6 ");
}

PROCESS(watcher) {
  const cuesim_condition start = {.kind = CUESIM_FOR_TASK_START, .id = 1};
  const cuesim_condition end = {.kind = CUESIM_FOR_TASK_END, .id = 1};
  const cuesim_condition unknown = {.kind = CUESIM_FOR_TASK_END, .id = 2};
  note("start:%s", word(cuesim_wait_all(e, &start, 1, 100)));
  note("end:%s", word(cuesim_wait_all(e, &end, 1, 100)));
  note("again:%s", word(cuesim_wait_all(e, &start, 1, 100)));
  CHECK_FAILS(cuesim_wait_all(e, &unknown, 1, 100), CUESIM_ERROR_ARGUMENT, "no task has the id 2");
}

static void process_waits_for_a_task(void) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  CHECK_OK(cuesim_scenario_parse("task burn duration 4\ntask_window burn 3 20", &scenario));
  CHECK_OK(cuesim_plan_create(scenario, NULL, &plan));
  begin_with(plan);
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_scenario_free(scenario));
  spawn(watcher, NULL);
  EXPECT("start:ok@3 end:ok@7 again:ok@7 ");
}

PROCESS(light_sleeper) {
  for (int i = 0; i < 3; i++) {
    cuesim_wakeup wakeup;
    const cuesim_status status = cuesim_sleep(e, 10);
    CHECK_OK(cuesim_wait_result(e, &wakeup));
    CHECK_INT(wakeup.status, status);
    note("%s:%d", word(status), (int)wakeup.code);
  }
}

static void each_interrupt_ends_one_wait(void) {
  begin();
  const int64_t id = spawn(light_sleeper, NULL);
  advance_to(2);
  CHECK_OK(cuesim_process_interrupt(engine, id, 7));
  CHECK_OK(cuesim_process_interrupt(engine, id, 8));
  advance_to(20);
  int32_t alive;
  CHECK_OK(cuesim_process_alive(engine, id, &alive));
  CHECK_INT(alive, 0);
  CHECK_FAILS(cuesim_process_interrupt(engine, id, 9), CUESIM_ERROR_STATE, "has ended");
  EXPECT("interrupt:7@2 interrupt:8@2 ok:0@12 ");
}

static int waits;
PROCESS(stubborn) {
  for (;; waits++) cuesim_sleep(e, 100);
}

static void ended_process_cleans_up_or_is_abandoned(void) {
  begin();
  const int64_t ids[] = {spawn(sleeper, "a"), spawn(stubborn, NULL), 3};
  advance_to(1);
  spawn(sleeper, "never");
  for (int i = 0; i < 3; i++) CHECK_OK(cuesim_process_cancel(engine, ids[i]));
  EXPECT("a:cancel@1 ");
  CHECK_INT(waits, 101);
}

static void keep_line(int32_t level, const char *line, void *user) {
  CHECK_INT(level, CUESIM_LOG_WARNING);
  strcpy(user, line);
}

PROCESS(hopeful) { note("%s", word(cuesim_receive_keyed(e, PING, home, 42, CUESIM_FOREVER, NULL))); }

static void stalled_run_names_the_process_and_its_wait(void) {
  begin();
  char report[200], logged[200];
  CHECK_OK(cuesim_type_set_name(engine, PING, "ping"));
  CHECK_OK(cuesim_engine_set_logger(engine, CUESIM_LOG_WARNING, keep_line, logged));
  spawn(hopeful, NULL);
  cuesim_outcome outcome;
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK_INT(outcome.reason, CUESIM_STOP_STALLED);
  CHECK_OK(cuesim_process_report(engine, report, sizeof report, NULL));
  CHECK_TEXT(report, "process 1 of component \"home\" has waited since 0 for an event of type ping "
                     "from \"home\" with key 42");
  CHECK_CONTAINS(logged, report);
  EXPECT("cancel@0 ");
}

static int32_t failing(cuesim_engine *e, void *user) {
  (void)user;
  cuesim_sleep(e, 2);
  return 17;
}

static void failing_process_stops_the_run(void) {
  begin();
  spawn(failing, NULL);
  spawn(sleeper, "a");
  cuesim_outcome outcome;
  CHECK_FAILS(cuesim_engine_run(engine, &outcome), CUESIM_ERROR_HANDLER,
              "process 1 of component \"home\" returned 17 (at time 2)");
  CHECK(outcome.code == 17 && outcome.reason == CUESIM_STOP_FAILED);
  EXPECT("a:ok@5 ");
}

static int32_t sleep_in_handler(cuesim_engine *e, const cuesim_event *event, void *cause) {
  (void)e, (void)event;
  CHECK_FAILS(cuesim_sleep(engine, 1), CUESIM_ERROR_STATE, cause);
  note("refused");
  return 0;
}

PROCESS(nester) {
  CHECK_STATUS(cuesim_engine_run(e, NULL), CUESIM_ERROR_BUSY);
  CHECK_STATUS(cuesim_engine_free(e), CUESIM_ERROR_BUSY);
  CHECK_FAILS(cuesim_sleep(e, NAN), CUESIM_ERROR_ARGUMENT, "not a number");
  CHECK_FAILS(cuesim_receive(e, PING, 0, -1, NULL), CUESIM_ERROR_ARGUMENT, "timeout -1.0 is negative");
  CHECK_FAILS(cuesim_process_join(e, 1, 1), CUESIM_ERROR_ARGUMENT, "itself");
  cuesim_engine *inner;
  cuesim_message message = {0};
  CHECK_OK(cuesim_engine_create(NULL, 1, &inner));
  CHECK_OK(cuesim_component_add(inner, "inner", sleep_in_handler, "another callback", &message.target));
  CHECK_OK(cuesim_emit(inner, &message, 1, NULL));
  CHECK_OK(cuesim_engine_run(inner, NULL));
  CHECK_OK(cuesim_engine_free(inner));
  note("%s", word(cuesim_sleep(e, 2)));
}

static void wait_is_legal_only_in_the_innermost_process(void) {
  begin();
  CHECK_FAILS(cuesim_sleep(engine, 1), CUESIM_ERROR_STATE, "only a process");
  CHECK_OK(cuesim_component_set_handler(engine, home, sleep_in_handler, "only a process", 0));
  spawn(nester, NULL);
  send(PING, 0, 0, 1);
  EXPECT("refused@0 refused@1 ok@2 ");
}

static void *ask_the_time(void *expected) {
  double time;
  CHECK_STATUS(cuesim_engine_now(engine, &time), *(cuesim_status *)expected);
  if (*(cuesim_status *)expected) CHECK_FAILS(cuesim_engine_free(engine), CUESIM_ERROR_BUSY, "thread");
  return NULL;
}

static void from_another_thread(cuesim_status expected) {
  pthread_t thread;
  CHECK(!pthread_create(&thread, NULL, ask_the_time, &expected) && !pthread_join(thread, NULL));
}

static void suspended_stack_keeps_its_engine_on_one_thread(void) {
  begin();
  spawn(sleeper, "a");
  from_another_thread(CUESIM_OK);
  advance_to(1);
  from_another_thread(CUESIM_ERROR_BUSY);
  advance_to(5);
  from_another_thread(CUESIM_OK);
  EXPECT("a:ok@5 ");
}

PROCESS(spendthrift) { note("%s", word(sleep_deep(1500))); }

static void stack_size_can_be_raised(void) {
  begin();
  CHECK_STATUS(cuesim_engine_set_stack_size(engine, 0), CUESIM_ERROR_ARGUMENT);
  spawn(chatterer, NULL);
  advance_to(0);
  CHECK_OK(cuesim_engine_set_stack_size(engine, 2000000));
  spawn(spendthrift, NULL);
  EXPECT("chatter@0 ok@5 ");
}

static int32_t state_machine(cuesim_engine *e, void *user) {
  int *calls = user;
  cuesim_wakeup wakeup;
  if (++*calls > 1) {
    CHECK_OK(cuesim_wait_result(e, &wakeup));
    note("%s", word(wakeup.status));
    if (wakeup.status == CUESIM_CANCELLED) return 0;
  }
  CHECK_STATUS(*calls == 1 ? cuesim_sleep(e, 1) : cuesim_receive(e, PING, 0, 2, NULL), CUESIM_SUSPENDED);
  CHECK_FAILS(cuesim_sleep(e, 1), CUESIM_ERROR_STATE, "already waiting");
  return 0;
}

static void note_release(void *calls) { note("released:%d", *(int *)calls); }

static void stackless_process_is_called_after_each_wait_and_released_once(void) {
  begin();
  int calls = 0, never = 0;
  CHECK_OK(cuesim_process_spawn_stackless(engine, home, state_machine, &calls, note_release, NULL));
  send(PING, 0, 0, 4);
  advance_to(5);
  from_another_thread(CUESIM_OK);
  CHECK_OK(cuesim_process_spawn_stackless(engine, home, state_machine, &never, note_release, NULL));
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_TEXT(diary, "ok@1 timeout@3 ok@4 cancel@5 released:5@5 released:0@5 ");
}

static void add_line(int32_t level, const char *line, void *user) {
  (void)level, (void)user;
  double time;
  CHECK_STATUS(cuesim_engine_now(engine, &time), CUESIM_ERROR_BUSY);
  strcat(strcat(diary, line), "\n");
}

PROCESS(logging) {
  CHECK_OK(cuesim_receive(e, PING, 0, 9, NULL));
  CHECK_OK(cuesim_log(e, CUESIM_LOG_INFO, "got it"));
}

static void log_lines_carry_time_component_and_type_name(void) {
  begin();
  int32_t type;
  CHECK_OK(cuesim_type_set_name(engine, PING, "ping"));
  CHECK_STATUS(cuesim_type_set_name(engine, PONG, "ping"), CUESIM_ERROR_ARGUMENT);
  CHECK_OK(cuesim_type_find(engine, "ping", &type));
  CHECK_OK(cuesim_engine_set_logger(engine, CUESIM_LOG_INFO, add_line, NULL));
  CHECK_OK(cuesim_log(engine, CUESIM_LOG_DEBUG, "hidden"));
  CHECK_OK(cuesim_log(engine, CUESIM_LOG_ERROR, "shown"));
  CHECK_OK(cuesim_engine_set_logger(engine, CUESIM_LOG_DELIVERY, add_line, NULL));
  spawn(logging, NULL);
  send(type, home, 3, 1.5);
  send(PONG, 0, 4, 2);
  EXPECT("[0 error] shown\n"
         "[0 delivery home] process 1 wakes\n"
         "[1.5 delivery home] type ping from home, key 3, 8 bytes\n"
         "[1.5 info home] got it\n"
         "[2 delivery home] type 2 from the host, key 4, 8 bytes\n"
         "[2 warning home] no handler for component \"home\"\n");
}

int main(void) {
  RUN(wake_up_is_an_event_like_any_other);
  RUN(yield_waits_for_the_end_of_the_instant);
  RUN(event_goes_to_the_longest_matching_wait_and_else_to_the_handler);
  RUN(wait_for_any_withdraws_the_losers_and_wait_for_all_gathers);
  RUN(process_waits_for_a_task);
  RUN(each_interrupt_ends_one_wait);
  RUN(ended_process_cleans_up_or_is_abandoned);
  RUN(stalled_run_names_the_process_and_its_wait);
  RUN(failing_process_stops_the_run);
  RUN(wait_is_legal_only_in_the_innermost_process);
  RUN(suspended_stack_keeps_its_engine_on_one_thread);
  RUN(stack_size_can_be_raised);
  RUN(stackless_process_is_called_after_each_wait_and_released_once);
  RUN(log_lines_carry_time_component_and_type_name);
  return 0;
}
