/* Order, time, limits, components and payloads, through the built library. */
#include <math.h>
#include <pthread.h>

#include "check.h"

static cuesim_engine *engine;
static cuesim_outcome outcome;
static int32_t sink;
static int64_t keys[64];
static int seen, released;

static int32_t note(cuesim_engine *e, const cuesim_event *event, void *user) {
  (void)e, (void)user;
  keys[seen++] = event->key;
  return 0;
}

static void begin(cuesim_handler handler) {
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
  CHECK_OK(cuesim_component_add(engine, "sink", handler, NULL, &sink));
  seen = released = 0;
}

static int64_t send(int64_t key, double time) {
  int64_t id;
  CHECK_OK(cuesim_emit_at(engine, &(cuesim_message){.target = sink, .key = key}, time, &id));
  return id;
}

static double now(void) {
  double time;
  CHECK_OK(cuesim_engine_now(engine, &time));
  return time;
}

/* The keys delivered so far, as the digits of one number. */
static int64_t order(void) {
  int64_t digits = 0;
  for (int i = 0; i < seen; i++) digits = digits * 10 + keys[i];
  return digits;
}

static int32_t echo_one(cuesim_engine *e, const cuesim_event *event, void *user) {
  if (event->key == 1) send(9, event->time);
  return note(e, event, user);
}

static void events_at_the_time_limit_run_in_order_of_scheduling(void) {
  begin(echo_one);
  send(4, 5.5), send(1, 5), send(2, 5), send(3, 5);
  CHECK_OK(cuesim_engine_set_time_limit(engine, 5));
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK_INT(order(), 1239);
  CHECK_INT(outcome.reason, CUESIM_STOP_TIME_LIMIT);
  CHECK_INT(outcome.pending, 1);
  CHECK_OK(cuesim_engine_set_time_limit(engine, 5.25));
  CHECK_OK(cuesim_engine_advance_to(engine, 6, &outcome));
  CHECK_INT(outcome.reason, CUESIM_STOP_TIME_LIMIT);
  CHECK_DOUBLE(now(), 5);
  CHECK_OK(cuesim_engine_set_time_limit(engine, INFINITY));
  CHECK_OK(cuesim_engine_advance_by(engine, 2, &outcome));
  CHECK_INT(order(), 12394);
  CHECK_DOUBLE(outcome.time, 7);
}

static void event_limit_holds_every_way_of_running(void) {
  double end;
  begin(note);
  send(1, 1), send(2, 2), send(3, 3);
  CHECK_OK(cuesim_engine_set_event_limit(engine, 1));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_OK(cuesim_engine_step(engine, NULL, &outcome));
  CHECK_INT(outcome.reason, CUESIM_STOP_EVENT_LIMIT);
  CHECK_OK(cuesim_engine_advance_to(engine, 9, NULL));
  CHECK_OK(cuesim_engine_limit_step(engine, 0.5, 9, &end));
  CHECK_DOUBLE(end, 1);
  CHECK_INT(order(), 1);
  CHECK_OK(cuesim_engine_set_event_limit(engine, INT64_MAX));
  CHECK_OK(cuesim_engine_run_events(engine, 1, &outcome));
  CHECK_INT(outcome.reason, CUESIM_STOP_REACHED);
  CHECK_INT(order(), 12);
}

static int steps_toward(double dt, double until) {
  for (int steps = 0;; steps++) {
    double end, again;
    CHECK_OK(cuesim_engine_limit_step(engine, dt, until, &end));
    if (end == now()) return steps;
    CHECK_OK(cuesim_engine_limit_step(engine, dt, until, &again));
    CHECK_DOUBLE(again, end);
    CHECK_OK(cuesim_engine_advance_to(engine, end, NULL));
  }
}

static int32_t stop_at_three(cuesim_engine *e, const cuesim_event *event, void *user) {
  if (event->key == 3) CHECK_OK(cuesim_engine_stop(e));
  return note(e, event, user);
}

static void steps_land_exactly_on_an_event_under_any_epoch(void) {
  for (double epoch = 0; epoch < 2e9; epoch += 1.5e9) {
    double end;
    begin(stop_at_three);
    CHECK_OK(cuesim_engine_advance_to(engine, epoch, NULL));
    send(3, epoch + 5);
    CHECK_INT(steps_toward(0.01, INFINITY), 500);
    CHECK_DOUBLE(now(), epoch + 5);
    CHECK_INT(steps_toward(0.3, epoch + 6), 4);
    CHECK_FAILS(cuesim_engine_limit_step(engine, 1e-20, INFINITY, &end), CUESIM_ERROR_ARGUMENT,
                "too small");
  }
}

static void stop_leaves_the_clock_at_its_event_and_loses_nothing(void) {
  begin(stop_at_three);
  send(3, 3), send(4, 3), send(5, 7);
  CHECK_OK(cuesim_engine_advance_to(engine, 10, &outcome));
  CHECK_INT(outcome.reason, CUESIM_STOP_REQUESTED);
  CHECK_DOUBLE(now(), 3);
  CHECK_INT(order(), 3);
  CHECK_OK(cuesim_engine_advance_to(engine, 10, &outcome));
  CHECK_DOUBLE(now(), 10);
  CHECK_INT(order(), 345);
}

static int64_t rival;

static int32_t cancel_rival(cuesim_engine *e, const cuesim_event *event, void *user) {
  if (event->key == 1) CHECK_OK(cuesim_cancel(e, rival));
  return note(e, event, user);
}

static void event_can_be_cancelled_within_its_instant_and_only_once(void) {
  begin(cancel_rival);
  int64_t first = send(1, 5);
  rival = send(2, 5);
  CHECK_OK(cuesim_engine_run(engine, NULL));
  send(3, 6), send(4, 6);
  CHECK_STATUS(cuesim_cancel(engine, first), CUESIM_ERROR_NOT_PENDING);
  CHECK_STATUS(cuesim_cancel(engine, rival), CUESIM_ERROR_NOT_PENDING);
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_INT(order(), 134);
}

static void cancelled_event_does_not_move_the_clock(void) {
  cuesim_event next;
  begin(note);
  CHECK_OK(cuesim_cancel(engine, send(1, 5)));
  CHECK_OK(cuesim_engine_peek(engine, &next));
  CHECK_INT(next.id, 0);
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK_INT(outcome.reason, CUESIM_STOP_EMPTY);
  CHECK_INT(outcome.executed, 0);
  CHECK_DOUBLE(now(), 0);
}

static int32_t is_even(const cuesim_event *event, void *user) {
  (void)user;
  return event->key % 2 == 0;
}

static void pending_events_are_listed_in_order_and_can_be_picked(void) {
  cuesim_event list[3];
  int64_t length;
  begin(note);
  send(3, 2), send(1, 1), send(4, 2), send(2, 1), send(5, 3);
  CHECK_STATUS(cuesim_engine_pending(engine, list, 3, &length), CUESIM_ERROR_BUFFER);
  CHECK_INT(length, 5);
  CHECK_OK(cuesim_cancel_if(engine, is_even, NULL, &length));
  CHECK_INT(length, 2);
  CHECK_OK(cuesim_engine_pending(engine, list, 3, &length));
  CHECK_INT(list[0].key * 100 + list[1].key * 10 + list[2].key, 135);
}

static void *enter_from_another_thread(void *unused) {
  double time;
  CHECK_FAILS(cuesim_engine_now(engine, &time), CUESIM_ERROR_BUSY, "another thread");
  CHECK_STATUS(cuesim_engine_free(engine), CUESIM_ERROR_BUSY);
  return unused;
}

static int32_t meddle(cuesim_engine *e, const cuesim_event *event, void *user) {
  int32_t added;
  pthread_t thread;
  CHECK_OK(cuesim_component_add(e, "added", note, user, &added));
  CHECK_OK(cuesim_component_set_handler(e, event->target, note, user, CUESIM_CANCEL_NONE));
  CHECK_FAILS(cuesim_engine_step(e, NULL, NULL), CUESIM_ERROR_BUSY, "in component \"sink\"");
  CHECK_STATUS(cuesim_engine_free(e), CUESIM_ERROR_BUSY);
  CHECK(!pthread_create(&thread, NULL, enter_from_another_thread, NULL));
  CHECK(!pthread_join(thread, NULL));
  CHECK_OK(cuesim_emit(e, &(cuesim_message){.target = added, .key = 7}, 0, NULL));
  return 42;
}

static void handler_may_change_its_engine_but_not_run_or_free_it(void) {
  cuesim_event event;
  begin(meddle);
  send(1, 1), send(2, 1);
  CHECK_FAILS(cuesim_engine_run(engine, &outcome), CUESIM_ERROR_HANDLER, "returned 42");
  CHECK_INT(outcome.code, 42);
  CHECK_INT(outcome.executed, 1);
  CHECK_OK(cuesim_engine_step(engine, &event, NULL));
  CHECK_INT(event.source, 0);
  CHECK_OK(cuesim_engine_step(engine, &event, NULL));
  CHECK_INT(event.source, sink);
  CHECK_INT(order(), 27);
}

static void replacing_a_handler_can_cancel_either_direction(void) {
  for (int32_t cancel = CUESIM_CANCEL_NONE; cancel <= CUESIM_CANCEL_BOTH; cancel++) {
    int32_t other;
    begin(note);
    CHECK_OK(cuesim_component_add(engine, "other", note, NULL, &other));
    send(1, 1);
    CHECK_OK(cuesim_emit(engine, &(cuesim_message){.target = other, .source = sink, .key = 2}, 1, NULL));
    CHECK_OK(cuesim_component_set_handler(engine, sink, note, NULL, cancel));
    CHECK_OK(cuesim_engine_run(engine, NULL));
    CHECK_INT(order(), ((int[]){12, 2, 1, 0})[cancel]);
  }
}

static void release(void *data) {
  double time;
  CHECK(cuesim_engine_now(engine, &time) != CUESIM_OK);
  released++;
  free(data);
}

static void handed_over_payload_is_released_exactly_once(void) {
  int64_t id[3];
  cuesim_event event;
  begin(note);
  for (int i = 0; i < 3; i++) {
    cuesim_message message = {.target = sink, .data = calloc(1, 8), .size = 8, .release = release};
    CHECK_STATUS(cuesim_emit(engine, &message, -1, &id[i]), CUESIM_ERROR_ARGUMENT);
    CHECK_OK(cuesim_emit(engine, &message, i, &id[i]));
  }
  CHECK_OK(cuesim_engine_step(engine, &event, NULL));
  CHECK_INT(released, 0);
  CHECK_OK(cuesim_cancel(engine, id[1]));
  CHECK_INT(released, 1);
  CHECK_OK(cuesim_engine_advance_to(engine, 1, NULL));
  CHECK_INT(released, 2);
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_INT(released, 3);
  engine = NULL;
}

static void payload_of_any_size_is_copied_and_aligned(void) {
  static unsigned char bytes[100000];
  begin(NULL);
  CHECK_OK(cuesim_component_set_polled(engine, sink, 1));
  for (int64_t size = 1; size <= 100000; size += size / 8 + 1) {
    cuesim_event event;
    memset(bytes, (int)size, (size_t)size);
    CHECK_OK(cuesim_emit(engine, &(cuesim_message){.target = sink, .data = bytes, .size = size}, 0, NULL));
    bytes[0]++;
    CHECK_OK(cuesim_engine_step(engine, &event, NULL));
    bytes[0]--;
    CHECK_INT(event.size, size);
    CHECK((uintptr_t)event.data % sizeof(double) == 0 && !memcmp(event.data, bytes, (size_t)size));
  }
}

static void event_that_nothing_takes_is_counted_unless_polled(void) {
  cuesim_counts counts;
  begin(NULL);
  send(1, 1), send(2, 2);
  CHECK_OK(cuesim_engine_step(engine, NULL, NULL));
  CHECK_OK(cuesim_component_set_polled(engine, sink, 1));
  CHECK_OK(cuesim_engine_step(engine, NULL, NULL));
  CHECK_OK(cuesim_engine_counts(engine, &counts));
  CHECK_INT(counts.unhandled, 1);
  CHECK_INT(counts.executed, 2);
}

static void bad_times_names_and_handles_are_refused(void) {
  cuesim_message message = {.target = 1};
  char name[5];
  int32_t id;
  begin(note);
  CHECK_OK(cuesim_emit(engine, &message, -0.0, NULL));
  CHECK_OK(cuesim_engine_advance_to(engine, 2, NULL));
  CHECK_FAILS(cuesim_emit(engine, &message, NAN, NULL), CUESIM_ERROR_ARGUMENT, "not a number");
  CHECK_FAILS(cuesim_emit(engine, &message, 2e300, NULL), CUESIM_ERROR_ARGUMENT, "above 1e300");
  CHECK_FAILS(cuesim_emit_at(engine, &message, 1, NULL), CUESIM_ERROR_ARGUMENT, "in the past");
  CHECK_FAILS(cuesim_component_add(engine, "sink", NULL, NULL, &id), CUESIM_ERROR_ARGUMENT, "already");
  CHECK_STATUS(cuesim_component_find(engine, "source", &id), CUESIM_ERROR_NOT_FOUND);
  CHECK_STATUS(cuesim_component_name(engine, sink, name, 4, NULL), CUESIM_ERROR_BUFFER);
  CHECK_OK(cuesim_component_name(engine, sink, name, 5, NULL));
  CHECK_TEXT(name, "sink");
  cuesim_engine *stale = engine;
  begin(note);
  CHECK_FAILS(cuesim_engine_run(stale, NULL), CUESIM_ERROR_HANDLE, "freed");
  CHECK_STATUS(cuesim_engine_free(stale), CUESIM_ERROR_HANDLE);
  CHECK_FAILS(cuesim_engine_run(NULL, NULL), CUESIM_ERROR_HANDLE, "null");
  CHECK_STATUS(cuesim_engine_run((cuesim_engine *)&outcome, NULL), CUESIM_ERROR_HANDLE);
}

int main(void) {
  RUN(events_at_the_time_limit_run_in_order_of_scheduling);
  RUN(event_limit_holds_every_way_of_running);
  RUN(steps_land_exactly_on_an_event_under_any_epoch);
  RUN(stop_leaves_the_clock_at_its_event_and_loses_nothing);
  RUN(event_can_be_cancelled_within_its_instant_and_only_once);
  RUN(cancelled_event_does_not_move_the_clock);
  RUN(pending_events_are_listed_in_order_and_can_be_picked);
  RUN(handler_may_change_its_engine_but_not_run_or_free_it);
  RUN(replacing_a_handler_can_cancel_either_direction);
  RUN(handed_over_payload_is_released_exactly_once);
  RUN(payload_of_any_size_is_copied_and_aligned);
  RUN(event_that_nothing_takes_is_counted_unless_polled);
  RUN(bad_times_names_and_handles_are_refused);
  CHECK_OK(cuesim_engine_free(engine));
  return 0;
}
