/* Periodic events. */
#include "check.h"

#include <math.h>

typedef struct {
  double anchor, period;
  /* The number of the next ring, and of the one that removes the alarm. */
  int64_t ring, last;
  int32_t id;
} Bell;

static int32_t hear(cuesim_engine *engine, const cuesim_event *event, void *user) {
  Bell *bell = user;
  /* Rounded apart from the sum, where a compiler would fuse the two. */
  volatile double since = (double)bell->ring * bell->period;
  CHECK_DOUBLE(event->time, bell->anchor + since);
  CHECK(event->type == CUESIM_ALARM && event->key == 42);
  if (bell->ring++ == bell->last) CHECK_OK(cuesim_alarm_remove(engine, bell->id));
  return 0;
}

/* Sets the alarm at `start`, and gives the time of its last ring. */
static double ring_from(double start, Bell bell) {
  cuesim_engine *engine;
  cuesim_outcome outcome;
  int32_t clock;
  const int64_t rings = bell.last - bell.ring + 1;
  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
  CHECK_OK(cuesim_engine_advance_to(engine, start, NULL));
  CHECK_OK(cuesim_component_add(engine, "clock", hear, &bell, &clock));
  CHECK_OK(cuesim_alarm_add(engine, clock, 42, bell.anchor, bell.period, &bell.id));
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK(outcome.reason == CUESIM_STOP_EMPTY && outcome.executed == rings);
  CHECK_FAILS(cuesim_alarm_remove(engine, bell.id), CUESIM_ERROR_ARGUMENT, "no alarm");
  CHECK_OK(cuesim_engine_free(engine));
  return outcome.time;
}

static void first_ring_is_the_first_that_is_not_past(void) {
  CHECK_DOUBLE(ring_from(75600, (Bell){.period = 3600, .ring = 21, .last = 23}), 82800);
  CHECK_DOUBLE(ring_from(75601, (Bell){.period = 3600, .ring = 22, .last = 22}), 79200);
  CHECK_DOUBLE(ring_from(5, (Bell){.anchor = 100, .period = 7, .last = 1}), 107);
  ring_from(3 * 0.1, (Bell){.period = 0.1, .ring = 3, .last = 4});
}

static void million_rings_do_not_drift(void) {
  CHECK_DOUBLE(ring_from(0, (Bell){.period = 0.1, .last = 1000000}), 100000);
}

static void alarm_needs_a_period_that_moves_the_clock_and_ends_with_time(void) {
  cuesim_engine *engine;
  cuesim_event ring;
  cuesim_outcome outcome;
  int32_t clock;
  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
  CHECK_OK(cuesim_component_add(engine, "clock", NULL, NULL, &clock));
  CHECK_FAILS(cuesim_alarm_add(engine, clock, 0, 0, 0, NULL), CUESIM_ERROR_ARGUMENT, "too small");
  CHECK_FAILS(cuesim_alarm_add(engine, clock, 0, 1e9, 1e-9, NULL), CUESIM_ERROR_ARGUMENT, "small");
  CHECK_FAILS(cuesim_alarm_add(engine, clock, 0, NAN, 1, NULL), CUESIM_ERROR_ARGUMENT, "anchor");
  CHECK_FAILS(cuesim_alarm_add(engine, 7, 0, 0, 1, NULL), CUESIM_ERROR_ARGUMENT, "component");
  CHECK_OK(cuesim_alarm_add(engine, clock, 0, 0, 4e299, NULL));
  CHECK_OK(cuesim_engine_peek(engine, &ring));
  CHECK_FAILS(cuesim_cancel(engine, ring.id), CUESIM_ERROR_ARGUMENT, "alarm");
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK(outcome.reason == CUESIM_STOP_EMPTY && outcome.executed == 3);
  CHECK_OK(cuesim_engine_free(engine));
}

int main(void) {
  RUN(first_ring_is_the_first_that_is_not_past);
  RUN(million_rings_do_not_drift);
  RUN(alarm_needs_a_period_that_moves_the_clock_and_ends_with_time);
  return 0;
}
