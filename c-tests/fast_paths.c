/* The fast paths have exactly the effect of the general ones, on ids, counts and statistics too.
 * Each random model runs twice: as it is, and with a logger and a rounding mode that rule them out. */
#include <fenv.h>

#include "check.h"

enum { MODELS = 150, TURNS = 60 };

static uint64_t generator, story;
static int32_t home, line, crew;
static int64_t population;

static int below(int bound) {
  generator = generator * 6364136223846793005u + 1442695040888963407u;
  return (int)((generator >> 33) % (uint64_t)bound);
}

/* Eighths add up exactly under any rounding, and often tie. */
static double delay(void) { return below(40) / 8.0; }

static void absorb(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) story = (story ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}
#define ABSORB(value) absorb(&(value), sizeof(value))

static void absorb_event(cuesim_event event) {
  if (event.data) absorb(event.data, (size_t)event.size);
  event.data = NULL;
  ABSORB(event);
}

static cuesim_message message(void) {
  static const char bytes[100] = "a payload that is long enough to need a buffer";
  const int key = below(1000), size = below(4) ? 0 : below(100);
  return (cuesim_message){.target = home, .key = key, .data = bytes, .size = size};
}

static void emit(cuesim_engine *engine) {
  const cuesim_message sent = message();
  int64_t id;
  CHECK_OK(cuesim_emit(engine, &sent, delay(), &id));
  ABSORB(id);
  if (!below(4)) CHECK_OK(cuesim_cancel(engine, id));
}

static int32_t handle(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)user;
  absorb_event(*event);
  if (below(2)) emit(engine);
  return 0;
}

static cuesim_status take_turn(cuesim_engine *engine) {
  const cuesim_message item = message();
  const int priority = below(8) == 0;
  const double timeout = below(2) ? delay() : 20;
  cuesim_event event = {0};
  cuesim_status status = CUESIM_OK;
  switch (below(9)) {
    case 0:
    case 1: return cuesim_queue_put(engine, line, &item, priority, timeout);
    case 2:
    case 3:
      status = cuesim_queue_take(engine, line, priority, timeout, &event);
      absorb_event(event);
      return status;
    case 4:
      status = cuesim_pool_acquire(engine, crew, 1, priority, priority, timeout);
      if (status != CUESIM_OK) return status;
      status = cuesim_sleep(engine, delay());
      return status + cuesim_pool_release(engine, crew, 1);
    case 5:
      emit(engine);
      return below(4) ? status : cuesim_process_interrupt(engine, 1 + below((int)population), 7);
    default: return cuesim_sleep(engine, delay());
  }
}

static int32_t live(cuesim_engine *engine, void *user) {
  (void)user;
  for (int turn = 0; turn < TURNS; turn++) {
    const cuesim_status status = take_turn(engine);
    cuesim_event last = {0};
    const cuesim_status received = cuesim_wait_received(engine, 1, &last);
    double now;
    CHECK_OK(cuesim_engine_now(engine, &now));
    ABSORB(status), ABSORB(received), ABSORB(now), absorb_event(last);
  }
  return 0;
}

static void ignore(int32_t level, const char *text, void *user) { (void)level, (void)text, (void)user; }

static uint64_t story_of(int seed, int is_general) {
  cuesim_engine *engine;
  generator = (uint64_t)seed, story = 0;
  population = seed % 50 ? 1 + below(seed % 2 ? 3 : 40) : 300;
  CHECK_OK(cuesim_engine_create(NULL, 0, &engine));
  CHECK_OK(cuesim_component_add(engine, "home", handle, NULL, &home));
  CHECK_OK(cuesim_queue_add(engine, "line", below(2) ? CUESIM_UNBOUNDED : below(3), &line));
  CHECK_OK(cuesim_pool_add(engine, "crew", 1 + below(3), &crew));
  CHECK_OK(cuesim_engine_set_event_limit(engine, below(4) ? 5000 : below(100)));
  for (int i = 0; i < population; i++) CHECK_OK(cuesim_process_spawn(engine, home, live, NULL, NULL));
  if (is_general) {
    CHECK_OK(cuesim_engine_set_logger(engine, CUESIM_LOG_DELIVERY, ignore, NULL));
    CHECK(fesetround(FE_UPWARD) == 0);
  }
  cuesim_outcome outcome = {0};
  for (int step = 0; step < 100; step++) {
    cuesim_event next;
    CHECK_OK(cuesim_engine_peek(engine, &next));
    if (!below(20)) CHECK_OK(cuesim_engine_stop(engine));
    CHECK_OK(cuesim_engine_advance_to(engine, outcome.time + delay() / 2, &outcome));
    absorb_event(next), ABSORB(outcome);
    if (below(2)) emit(engine);
  }
  cuesim_usage usages[2];
  CHECK_OK(cuesim_queue_usage(engine, line, &usages[0]));
  CHECK_OK(cuesim_pool_usage(engine, crew, &usages[1]));
  ABSORB(usages);
  CHECK_OK(cuesim_engine_free(engine));
  CHECK(fesetround(FE_TONEAREST) == 0);
  return story;
}

static void fast_paths_tell_the_same_story(void) {
  for (int seed = 0; seed < MODELS; seed++) {
    const uint64_t fast = story_of(seed, 0);
    CHECK(fast == story_of(seed, 1));
  }
}

int main(void) { RUN(fast_paths_tell_the_same_story); }
