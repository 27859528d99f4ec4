/* Each promise of the header about how long something lasts. Valgrind is the judge: every test
 * reads the thing at the last moment that it is promised for, and frees what it lent at the first. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>

#include "stage.h"
/* Its global `engine` comes after the parameters of that name. */
#include "model.h"

/* Payloads that are handed over, so that their release is a `free` which valgrind sees. */
static int released;

static void release(void *data) {
  released++;
  free(data);
}

static cuesim_message gift(const char *text) {
  const int64_t size = (int64_t)strlen(text) + 1;
  return (cuesim_message){.target = home, .data = strdup(text), .size = size, .release = release};
}

static void send(const char *text, double delay) {
  const cuesim_message message = gift(text);
  CHECK_OK(cuesim_emit(engine, &message, delay, NULL));
}

static int32_t queue;

static void begin_with_items(void) {
  begin();
  released = 0;
  CHECK_OK(cuesim_queue_add(engine, "queue", CUESIM_UNBOUNDED, &queue));
  const char *texts[] = {"first", "second", "third"};
  for (int i = 0; i < 3; i++) {
    const cuesim_message item = gift(texts[i]);
    CHECK_OK(cuesim_queue_put(engine, queue, &item, 0, 0));
  }
}

static const char *take(void) {
  cuesim_event item;
  CHECK_OK(cuesim_queue_take(engine, queue, 0, 0, &item));
  return item.data;
}

static void handle_with(cuesim_handler handler) {
  CHECK_OK(cuesim_component_set_handler(engine, home, handler, NULL, CUESIM_CANCEL_NONE));
}

static void *fail_elsewhere(void *unused) {
  CHECK(cuesim_engine_stop(NULL) != CUESIM_OK);
  return unused;
}

static int32_t polling_model(cuesim_study *study, int64_t number, cuesim_engine *e, void *user) {
  (void)study, (void)number, (void)user;
  int32_t empty;
  CHECK_OK(cuesim_queue_add(e, "empty", 1, &empty));
  return cuesim_queue_take(e, empty, 0, 0, NULL) != CUESIM_TIMED_OUT;
}

PROCESS(ending_waits_in_every_way) {
  CHECK_STATUS(cuesim_receive(e, 9, 0, 1, NULL), CUESIM_TIMED_OUT);
  CHECK_OK(cuesim_process_interrupt(e, 1, 0));
  CHECK_STATUS(cuesim_sleep(e, 1), CUESIM_INTERRUPTED);
  CHECK_STATUS(cuesim_receive(e, 9, 0, CUESIM_FOREVER, NULL), CUESIM_CANCELLED);
}

/* "It is never NULL, and lasts until this thread's next failure." */
static void last_error_lasts_until_the_threads_next_failure(void) {
  cuesim_study *study;
  pthread_t other;
  CHECK_TEXT(cuesim_last_error(), "");
  begin();
  CHECK_OK(cuesim_queue_add(engine, "empty", 1, &queue));
  CHECK_STATUS(cuesim_cancel(engine, 77), CUESIM_ERROR_NOT_PENDING);
  const char *error = cuesim_last_error();
  CHECK_STATUS(cuesim_queue_take(engine, queue, 0, 0, NULL), CUESIM_TIMED_OUT);
  spawn(ending_waits_in_every_way, NULL);
  EXPECT("");
  CHECK_OK(cuesim_study_create(NULL, 1, 2, &study));
  CHECK_OK(cuesim_study_run(study, 1, polling_model, NULL, NULL) || cuesim_study_free(study));
  CHECK(pthread_create(&other, NULL, fail_elsewhere, NULL) == 0);
  CHECK(pthread_join(other, NULL) == 0);
  CHECK_CONTAINS(error, "cuesim_cancel");
}

/* "Text goes in as NUL-terminated UTF-8, and is copied." "With NULL, `data` is copied." "Copies a
 * block of the host's own." */
static void text_and_bytes_are_copied(void) {
  char *lent = strdup("task lent duration 1"), found[32];
  int64_t size;
  cuesim_event event;
  engine = engine_of(lent);
  CHECK_OK(cuesim_component_add(engine, lent, NULL, NULL, &home));
  CHECK_OK(cuesim_trace_observe(engine, lent, 1));
  CHECK_OK(cuesim_checkpoint_set_data(engine, lent, 21));
  CHECK_OK(cuesim_emit(engine, &(cuesim_message){.target = home, .data = lent, .size = 21}, 0, NULL));
  free(lent);
  CHECK_OK(cuesim_component_name(engine, home, found, sizeof found, NULL));
  CHECK_TEXT(found, "task lent duration 1");
  CHECK_OK(cuesim_checkpoint_data(engine, found, sizeof found, &size));
  CHECK_TEXT(found, "task lent duration 1");
  CHECK_OK(cuesim_engine_step(engine, NULL, NULL) || cuesim_engine_step(engine, &event, NULL));
  CHECK_TEXT(event.data, "task lent duration 1");
  CHECK((uintptr_t)event.data % _Alignof(double) == 0);
  CHECK_CONTAINS(trace_of(engine), "observation,task lent duration 1");
  CHECK_OK(cuesim_engine_free(engine));
}

/* "Each is freed by its own function, in any order." "The engine does not need the plan
 * afterwards." "A new handle, which the caller frees." */
static void no_object_needs_the_one_that_it_was_made_from(void) {
  cuesim_plan *plan = plan_of(RIVALS), *current;
  cuesim_scenario *scenario;
  cuesim_planner *planner;
  cuesim_study *study;
  cuesim_engine *clone;
  CHECK_OK(cuesim_planner_create(&planner) || cuesim_planner_set_start(planner, plan));
  CHECK_OK(cuesim_study_create(plan, 1, 1, &study) || cuesim_engine_create(plan, 1, &engine));
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_engine_scenario(engine, &scenario) || cuesim_engine_plan(engine, &current));
  CHECK_OK(cuesim_engine_clone(engine, &clone) || cuesim_engine_free(engine));
  CHECK_TEXT(play(clone), "+A@0 -A@6");
  CHECK_OK(cuesim_engine_free(clone));
  CHECK_OK(cuesim_plan_create(scenario, planner, &plan));
  CHECK_OK(cuesim_scenario_free(scenario) || cuesim_planner_free(planner));
  CHECK_OK(cuesim_plan_save(plan, "plan.csv") || cuesim_plan_save(current, "current.csv"));
  CHECK_OK(cuesim_study_run(study, 1, polling_model, NULL, NULL));
  CHECK_OK(cuesim_plan_free(plan) || cuesim_plan_free(current) || cuesim_study_free(study));
}

/* Makes the queue of events grow and shrink, and reuse its buffers. */
static void churn(void) {
  const char filler[100] = "filler";
  const cuesim_message message = {.target = home, .type = 5, .data = filler, .size = sizeof filler};
  int64_t ids[600];
  for (int i = 0; i < 600; i++) CHECK_OK(cuesim_emit(engine, &message, i, &ids[i]));
  for (int i = 0; i < 600; i++) CHECK_OK(cuesim_cancel(engine, ids[i]));
}

static int32_t reading_last(cuesim_engine *e, const cuesim_event *event, void *user) {
  (void)e, (void)user;
  churn();
  const char *item = take();
  handle_with(NULL);
  churn();
  note("%s,%s", (const char *)event->data, item);
  return 0;
}

/* "The event and its payload last until the handler returns." */
static void event_and_payload_last_until_the_handler_returns(void) {
  begin_with_items();
  handle_with(reading_last);
  send("event", 1);
  EXPECT("event,first@1 ");
  CHECK_INT(released, 4);
}

/* "The payload lasts until the next call that runs or frees the engine." */
static void stepped_payload_lasts_until_the_next_running_call(void) {
  cuesim_engine *snapshot;
  cuesim_event event;
  begin();
  released = 0;
  CHECK_OK(cuesim_engine_clone(engine, &snapshot));
  send("stepped", 1);
  CHECK_OK(cuesim_engine_step(engine, &event, NULL));
  churn();
  CHECK_OK(cuesim_engine_rewind(engine, snapshot) || cuesim_engine_free(snapshot));
  CHECK_TEXT(event.data, "stepped");
  CHECK_INT(released, 0);
  advance_to(5);
  CHECK_INT(released, 1);
  EXPECT("");
}

PROCESS(taking_and_reading_last) {
  const char *item = take();
  churn();
  note("%s", item);
}

/* "Its payload lasts until the taker's next wait or take, or its return." */
static void each_takers_item_outlasts_the_takes_of_others(void) {
  begin_with_items();
  const char *hosts = take();
  handle_with(reading_last);
  send("event", 0);
  spawn(taking_and_reading_last, NULL);
  advance_to(1);
  CHECK_TEXT(hosts, "first");
  EXPECT("event,second@0 third@0 ");
  CHECK_INT(released, 4);
}

static void hosts_item_outlasts_a_rewind(void) {
  cuesim_engine *snapshot;
  begin_with_items();
  take(), take();
  const char *hosts = take();
  CHECK_OK(cuesim_engine_clone(engine, &snapshot));
  CHECK_OK(cuesim_engine_rewind(engine, snapshot) || cuesim_engine_free(snapshot));
  CHECK_TEXT(hosts, "third");
  EXPECT("");
  CHECK_INT(released, 3);
}

PROCESS(receiving_and_reading_last) {
  cuesim_event event, item;
  CHECK_OK(cuesim_receive(e, 0, 0, CUESIM_FOREVER, &event));
  churn();
  CHECK_OK(cuesim_process_interrupt(e, 1, 0));
  note("%s", (const char *)event.data);
  CHECK_STATUS(cuesim_sleep(e, 1), CUESIM_INTERRUPTED);

  const cuesim_condition both[] = {{.kind = CUESIM_FOR_EVENT},
                                   {.kind = CUESIM_FOR_ITEM, .id = queue}};
  CHECK_OK(cuesim_wait_all(e, both, 2, CUESIM_FOREVER));
  CHECK_OK(cuesim_wait_received(e, 1, &event) || cuesim_wait_received(e, 2, &item));
  CHECK_OK(cuesim_process_cancel(e, 1));
  churn();
  note("%s,%s", (const char *)event.data, (const char *)item.data);
}

/* "The payload lasts until the process's next wait or its return." */
static void received_payloads_last_until_the_next_wait(void) {
  begin_with_items();
  spawn(receiving_and_reading_last, NULL);
  send("one", 1);
  send("two", 2);
  EXPECT("one@1 two,first@2 ");
  CHECK_INT(released, 5);
}

static int32_t begins_with_s(const cuesim_event *event, void *user) {
  (void)user;
  return ((const char *)event->data)[0] == 's';
}

PROCESS(putting_in_vain) {
  cuesim_message item = gift("kept");
  CHECK(cuesim_queue_put(e, 1, &item, 0, *(const double *)user) != CUESIM_OK);
  note("%s", (const char *)item.data);
  free((void *)item.data);
}

/* "Called on it exactly once: after delivery, on cancellation, or when the engine is freed." "A
 * call that fails hands nothing over." "Only with CUESIM_OK is a payload handed over." */
static void payload_is_released_once_and_only_if_it_was_handed_over(void) {
  static const double timeouts[] = {1, CUESIM_FOREVER};
  int64_t id;
  begin();
  released = 0;
  const cuesim_message cancelled = gift("cancelled");
  CHECK_STATUS(cuesim_emit(engine, &cancelled, -1, &id), CUESIM_ERROR_ARGUMENT);
  CHECK_OK(cuesim_emit(engine, &cancelled, 1, &id));
  CHECK_INT(released, 0);
  CHECK_OK(cuesim_cancel(engine, id));
  send("selected", 1);
  CHECK_OK(cuesim_cancel_if(engine, begins_with_s, NULL, NULL));
  CHECK_INT(released, 2);
  CHECK_OK(cuesim_queue_add(engine, "full", 0, &queue));
  for (int i = 0; i < 2; i++) spawn(putting_in_vain, &timeouts[i]);
  send("delivered", 1);
  send("pending", 9);
  advance_to(2);
  CHECK_INT(released, 3);
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_INT(released, 4);
  CHECK_TEXT(diary, "kept@1 kept@2 ");
}

static int32_t sleeping_once(cuesim_engine *e, void *text) {
  cuesim_wakeup wakeup;
  note("%s", (const char *)text);
  if (cuesim_wait_result(e, &wakeup) != CUESIM_OK) cuesim_sleep(e, 1);
  return 0;
}

/* "`release` is then called on `user`, even if the body never ran." */
static void stackless_state_lasts_as_long_as_its_process(void) {
  begin();
  released = 0;
  CHECK_OK(cuesim_process_spawn_stackless(engine, home, sleeping_once, strdup("ran"), release, NULL));
  advance_to(2);
  CHECK_INT(released, 1);
  CHECK_OK(cuesim_process_spawn_stackless(engine, home, sleeping_once, strdup("no"), release, NULL));
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_INT(released, 2);
  CHECK_TEXT(diary, "ran@0 ran@1 ");
}

static cuesim_outcome shared_outcome;

static int32_t writing_the_outcome(cuesim_engine *e, const cuesim_event *event, void *message) {
  (void)e, (void)event;
  shared_outcome.executed = -1;
  free(message);
  return 0;
}

/* An output is the host's own memory until the call writes it, and an input is read at the call. */
static void callbacks_may_use_the_memory_of_arguments(void) {
  cuesim_message *message = calloc(1, sizeof *message);
  begin();
  CHECK_OK(cuesim_component_set_handler(engine, home, writing_the_outcome, message, 0));
  message->target = home;
  CHECK_OK(cuesim_emit(engine, message, 0, &message->key));
  CHECK_OK(cuesim_engine_run(engine, &shared_outcome));
  CHECK_INT(shared_outcome.executed, 1);
  EXPECT("");
}

static int32_t freeing_the_study(cuesim_study *study, int64_t number, cuesim_engine *e, void *kept) {
  (void)number;
  *(cuesim_engine **)kept = e;
  return cuesim_study_free(study);
}

/* "The engine is freed when the model returns." "Frees a study, and cancels any run of it." */
static void run_outlasts_its_study_and_frees_its_engines(void) {
  cuesim_study *study;
  cuesim_engine *kept = NULL;
  CHECK_OK(cuesim_study_create(NULL, 1, 5, &study));
  CHECK_OK(cuesim_study_run(study, 1, freeing_the_study, NULL, &kept));
  CHECK_FAILS(cuesim_engine_stop(kept), CUESIM_ERROR_HANDLE, "has been freed");
}

int main(void) {
  RUN(last_error_lasts_until_the_threads_next_failure);
  RUN(text_and_bytes_are_copied);
  RUN(no_object_needs_the_one_that_it_was_made_from);
  RUN(event_and_payload_last_until_the_handler_returns);
  RUN(stepped_payload_lasts_until_the_next_running_call);
  RUN(each_takers_item_outlasts_the_takes_of_others);
  RUN(hosts_item_outlasts_a_rewind);
  RUN(received_payloads_last_until_the_next_wait);
  RUN(payload_is_released_once_and_only_if_it_was_handed_over);
  RUN(stackless_state_lasts_as_long_as_its_process);
  RUN(callbacks_may_use_the_memory_of_arguments);
  RUN(run_outlasts_its_study_and_frees_its_engines);
  return 0;
}
