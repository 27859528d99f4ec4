/* Checkpoints, clones and digests. */
#include "again.h"
#include "check.h"
#include "stage.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static const char SCENARIO[] =
    "epoch 100\n time_limit 140\n resource r capacity 1\n store s capacity 9\n"
    "task a duration 10\n require a r 1 teardown 0.5\n change a s 0.1 at end\n"
    "task b duration 10\n require b r 1\n task c duration 10\n require c r 1\n precedence b c\n";
enum { TICKER = 1 };

/* Draws, records, emits and cancels. Its one piece of state is kept in the engine. */
static int32_t tick(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)user;
  double draw[5] = {0};
  int64_t timer = 0, size;
  CHECK_OK(cuesim_checkpoint_data(engine, &timer, sizeof timer, &size));
  CHECK_OK(cuesim_random_uniform(engine, CUESIM_DEFAULT_STREAM, 1, 9, 1, &draw[4]));
  CHECK_OK(cuesim_trace_observe(engine, "draw", draw[4]));
  CHECK_OK(cuesim_trace_observe(engine, "id", (double)event->id));
  if (event->size) CHECK_OK(cuesim_trace_observe(engine, "sent", ((const double *)event->data)[4]));
  if (event->type != CUESIM_ALARM) return 0;
  CHECK_OK(cuesim_trace_observe(engine, "cancelled", cuesim_cancel(engine, timer)));
  const cuesim_message message = {.target = TICKER, .data = draw, .size = sizeof draw};
  CHECK_OK(cuesim_emit(engine, &message, draw[4], &timer));
  return cuesim_checkpoint_set_data(engine, &timer, sizeof timer);
}

static int32_t disturb(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)user;
  if (event->task == 1) CHECK_OK(cuesim_task_extend(engine, 1, 1 / 3.0, NULL));
  if (event->task == 2) {
    CHECK_OK(cuesim_resource_outage(engine, 1, event->time + 2, event->time + 4, NULL));
    CHECK_OK(cuesim_task_add(engine, "task d duration 3\n require d r 1", NULL));
  }
  return 0;
}

static cuesim_engine *bound(cuesim_engine *engine) {
  int32_t ticker;
  CHECK_OK(cuesim_component_find(engine, "ticker", &ticker));
  CHECK_OK(cuesim_component_set_handler(engine, ticker, tick, NULL, CUESIM_CANCEL_NONE));
  CHECK_OK(cuesim_engine_on_task_start(engine, disturb, NULL));
  return engine;
}

static cuesim_engine *model(void) {
  cuesim_engine *engine = engine_of(SCENARIO);
  int32_t ticker;
  CHECK_OK(cuesim_component_add(engine, "ticker", NULL, NULL, &ticker));
  CHECK_OK(cuesim_alarm_add(engine, ticker, 0, 0, 4.1, NULL));
  return bound(engine);
}

static int64_t digest_of(const cuesim_engine *engine) {
  int64_t digest;
  CHECK_OK(cuesim_engine_digest(engine, &digest));
  return digest;
}

/* Runs to the end, and checks the trace against that of an unbroken run. */
static void finish(cuesim_engine *engine) {
  char *unbroken = read_file("unbroken.csv");
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_TEXT(trace_of(engine), unbroken);
  CHECK_OK(cuesim_engine_free(engine));
  free(unbroken);
}

static cuesim_engine *loaded(const char *path) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_checkpoint_load(path, &engine));
  return bound(engine);
}

static char *program;

static void new_program_goes_on_alike_from_every_event(void) {
  cuesim_engine *engine = model();
  cuesim_outcome outcome;
  int events = 0;
  do {
    CHECK_OK(cuesim_checkpoint_save(engine, "state.cue"));
    CHECK_INT(run_again(program, "state.cue", NULL, NULL), 0);
    CHECK_OK(cuesim_engine_step(engine, NULL, &outcome));
    ++events;
  } while (outcome.executed);
  CHECK(events > 16);
  finish(engine);
}

static void clone_and_buffer_have_futures_of_their_own(void) {
  cuesim_engine *engine = model(), *clone, *unpacked;
  CHECK_OK(cuesim_engine_advance_to(engine, 105, NULL));
  int64_t size;
  CHECK_OK(cuesim_checkpoint_pack(engine, NULL, 0, &size));
  char *bytes = malloc((size_t)size);
  CHECK_STATUS(cuesim_checkpoint_pack(engine, bytes, size - 1, &size), CUESIM_ERROR_BUFFER);
  CHECK_OK(cuesim_checkpoint_pack(engine, bytes, size, &size));
  CHECK_OK(cuesim_checkpoint_unpack(bytes, size, &unpacked));
  free(bytes);
  CHECK_OK(cuesim_engine_clone(engine, &clone));
  CHECK(digest_of(clone) == digest_of(engine) && digest_of(unpacked) == digest_of(engine));
  CHECK_OK(cuesim_task_drop(engine, 3, NULL));
  CHECK(digest_of(clone) != digest_of(engine));
  CHECK_OK(cuesim_engine_free(engine));
  finish(bound(clone));
  finish(bound(unpacked));
}

static void digest_does_not_depend_on_steps_or_streaming(void) {
  cuesim_engine *stepped = model(), *streamed = model();
  CHECK_OK(cuesim_trace_stream(streamed, "digested.csv"));
  CHECK_OK(cuesim_engine_advance_to(streamed, 120, NULL));
  CHECK_OK(cuesim_trace_flush(streamed));
  for (double end; now_of(stepped) < 120;) {
    CHECK_OK(cuesim_engine_limit_step(stepped, 0.7, 120, &end));
    CHECK_OK(cuesim_engine_advance_to(stepped, end, NULL));
  }
  CHECK(digest_of(stepped) == digest_of(streamed));
  double draw;
  CHECK_OK(cuesim_random_uniform(stepped, CUESIM_DEFAULT_STREAM, 0, 1, 1, &draw));
  CHECK(digest_of(stepped) != digest_of(streamed));
  CHECK_OK(cuesim_engine_free(stepped));
  CHECK_OK(cuesim_engine_free(streamed));
}

static int64_t schedule_of(const cuesim_engine *engine) {
  int64_t digest;
  CHECK_OK(cuesim_engine_schedule_digest(engine, &digest));
  return digest;
}

static void schedule_digest_sees_the_schedule_alone(void) {
  cuesim_engine *observer = engine_of(SCENARIO), *silent = engine_of(SCENARIO);
  double draw;
  int32_t component;
  CHECK_OK(cuesim_random_uniform(observer, CUESIM_DEFAULT_STREAM, 0, 1, 1, &draw));
  CHECK_OK(cuesim_trace_observe(observer, "draw", draw));
  CHECK_OK(cuesim_component_add(observer, "output", NULL, NULL, &component));
  CHECK_OK(cuesim_alarm_add(observer, component, 0, 0, 1, NULL));
  CHECK_OK(cuesim_engine_advance_to(observer, 105, NULL));
  CHECK(schedule_of(observer) != schedule_of(silent));
  CHECK_OK(cuesim_engine_advance_to(silent, 105, NULL));
  CHECK(schedule_of(observer) == schedule_of(silent));
  CHECK_OK(cuesim_task_drop(observer, 3, "a cause"));
  CHECK(schedule_of(observer) != schedule_of(silent));
  CHECK_OK(cuesim_task_drop(silent, 3, NULL));
  CHECK(schedule_of(observer) == schedule_of(silent));
  CHECK_OK(cuesim_task_extend(observer, 1, 1e-9, NULL));
  CHECK(schedule_of(observer) != schedule_of(silent));
  CHECK_OK(cuesim_engine_free(observer) || cuesim_engine_free(silent));
}

static void check_stream_is_unbroken(void) {
  char *streamed = read_file("streamed.csv"), *unbroken = read_file("unbroken.csv");
  CHECK_TEXT(streamed, unbroken);
  free(streamed);
  free(unbroken);
}

/* A streaming model at 113, with some of its records still in memory. */
static cuesim_engine *streaming(void) {
  cuesim_engine *engine = model();
  CHECK_OK(cuesim_engine_advance_to(engine, 107, NULL));
  CHECK_OK(cuesim_trace_stream(engine, "streamed.csv"));
  CHECK_OK(cuesim_engine_advance_to(engine, 113, NULL));
  return engine;
}

static void streamed_trace_neither_loses_nor_repeats_a_record(void) {
  cuesim_engine *engine = streaming();
  CHECK_OK(cuesim_checkpoint_save(engine, "state.cue"));
  CHECK_OK(cuesim_engine_advance_to(engine, 130, NULL));
  CHECK_OK(cuesim_engine_free(engine));
  finish(loaded("state.cue"));
  check_stream_is_unbroken();
}

static void rewound_engine_redoes_its_step(void) {
  cuesim_engine *engine = streaming(), *snapshot;
  CHECK_OK(cuesim_engine_clone(engine, &snapshot));
  for (int attempt = 0; attempt < 2; ++attempt) {
    int32_t extra;
    CHECK_OK(cuesim_component_add(engine, "extra", tick, NULL, &extra));
    CHECK_OK(cuesim_task_drop(engine, 4, NULL));
    CHECK_OK(cuesim_engine_advance_to(engine, 130, NULL));
    CHECK_OK(cuesim_trace_flush(engine));
    CHECK_OK(cuesim_engine_rewind(engine, snapshot));
  }
  CHECK_STATUS(cuesim_engine_rewind(engine, engine), CUESIM_ERROR_ARGUMENT);
  CHECK_OK(cuesim_engine_free(snapshot));
  CHECK_STATUS(cuesim_engine_rewind(engine, snapshot), CUESIM_ERROR_HANDLE);
  finish(engine);
  check_stream_is_unbroken();
}

static void bad_file_is_refused_by_its_cause(void) {
  cuesim_engine *engine = model(), *none = NULL;
  static char bytes[4096];
  int64_t size;
  CHECK_OK(cuesim_checkpoint_pack(engine, bytes, sizeof bytes, &size));
  CHECK_FAILS(cuesim_checkpoint_unpack(bytes, size - 1, &none), CUESIM_ERROR_FORMAT, "cut short");
  CHECK_FAILS(cuesim_checkpoint_unpack(bytes, size + 1, &none), CUESIM_ERROR_FORMAT, "damaged");
  bytes[size / 2] ^= 1;
  CHECK_FAILS(cuesim_checkpoint_unpack(bytes, size, &none), CUESIM_ERROR_FORMAT, "checksum");
  bytes[8] = 3;
  CHECK_FAILS(cuesim_checkpoint_unpack(bytes, size, &none), CUESIM_ERROR_FORMAT, "version 3");
  CHECK_FAILS(cuesim_checkpoint_load("unbroken.csv", &none), CUESIM_ERROR_FORMAT,
              "unbroken.csv: this is not a cuesim checkpoint");
  CHECK_FAILS(cuesim_checkpoint_load("missing.cue", &none), CUESIM_ERROR_IO, "missing.cue");
  CHECK(none == NULL);
  CHECK_OK(cuesim_engine_free(engine));
}

static void full_disk_leaves_the_last_good_checkpoint(void) {
  cuesim_engine *engine = model();
  CHECK_OK(cuesim_checkpoint_save(engine, "state.cue"));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  struct rlimit usual;
  CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}) == 0);
  const cuesim_status status = cuesim_checkpoint_save(engine, "state.cue");
  CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
  CHECK_FAILS(status, CUESIM_ERROR_IO, "state.cue");
  CHECK_OK(cuesim_engine_free(engine));
  finish(loaded("state.cue"));
}

static int32_t nap(cuesim_engine *engine, void *user) {
  (void)user;
  CHECK_STATUS(cuesim_checkpoint_save(engine, "never.cue"), CUESIM_ERROR_BUSY);
  return cuesim_sleep(engine, 1);
}

static void what_cannot_be_saved_is_named(void) {
  cuesim_engine *engine = model(), *clone;
  int64_t id;
  CHECK_OK(cuesim_process_spawn(engine, TICKER, nap, NULL, &id));
  CHECK_FAILS(cuesim_checkpoint_save(engine, "never.cue"), CUESIM_ERROR_STATE, "ticker");
  CHECK_OK(cuesim_engine_advance_to(engine, 102, NULL));
  const cuesim_message gift = {.target = TICKER, .data = malloc(8), .size = 8, .release = free};
  CHECK_OK(cuesim_emit(engine, &gift, 5, &id));
  CHECK_FAILS(cuesim_engine_clone(engine, &clone), CUESIM_ERROR_STATE, "\"ticker\" at 107");
  CHECK(access("never.cue", F_OK) != 0);
  CHECK_OK(cuesim_cancel(engine, id));
  CHECK_OK(cuesim_checkpoint_save(engine, "state.cue"));
  CHECK_OK(cuesim_engine_free(engine));
}

int main(int count, char **arguments) {
  if (count > 1) {
    finish(loaded(arguments[1]));
    return 0;
  }
  program = arguments[0];
  cuesim_engine *unbroken = model();
  CHECK_OK(cuesim_engine_run(unbroken, NULL));
  CHECK_OK(cuesim_trace_export(unbroken, "unbroken.csv"));
  CHECK_OK(cuesim_engine_free(unbroken));

  RUN(new_program_goes_on_alike_from_every_event);
  RUN(clone_and_buffer_have_futures_of_their_own);
  RUN(digest_does_not_depend_on_steps_or_streaming);
  RUN(schedule_digest_sees_the_schedule_alone);
  RUN(streamed_trace_neither_loses_nor_repeats_a_record);
  RUN(rewound_engine_redoes_its_step);
  RUN(bad_file_is_refused_by_its_cause);
  RUN(full_disk_leaves_the_last_good_checkpoint);
  RUN(what_cannot_be_saved_is_named);
  return 0;
}
