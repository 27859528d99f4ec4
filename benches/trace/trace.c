/* What recording costs, in CPU time and in memory, through the shared library.
 *
 * An observation is measured against an event of the same run, and streaming against fprintf.
 * The exit status is 1 if a target is missed. It writes, and then removes, a file of 300 MB in the
 * current folder. */
#include <sys/resource.h>

#include "measure.h"

enum { MILLION = 1000000, ROUNDS = 5, PENDING = 10000, DELAYS = 1 << 16, LABEL_COUNT = 8, CELLS = 64 };

static const char *const LABELS[LABEL_COUNT] = {
    "panel_kelvin", "radiator_kelvin", "battery_kelvin", "battery_joules",
    "bus_volts",    "bus_amperes",     "wheel_rpm",      "recorder_bytes"};
static const char FILE_NAME[] = "trace-benchmark.csv";
static double delays[DELAYS];

static double peak_bytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * (double)usage.ru_maxrss;
}

static cuesim_engine *new_engine(void) {
  cuesim_engine *engine;
  must(cuesim_engine_create(NULL, 1, &engine));
  return engine;
}

/* Observes every label at each step of the clock, and gives the nanoseconds for each record. */
static double observe(cuesim_engine *engine, int count) {
  double now;
  must(cuesim_engine_now(engine, &now));
  const double began = cpu_nanoseconds();
  for (int i = 0; i < count; i++) {
    if (i % LABEL_COUNT == 0) must(cuesim_engine_advance_to(engine, now += 0.25, NULL));
    must(cuesim_trace_observe(engine, LABELS[i % LABEL_COUNT], delays[i % DELAYS]));
  }
  return (cpu_nanoseconds() - began) / count;
}

static double observe_arrays(int count) {
  cuesim_engine *engine = new_engine();
  const double began = cpu_nanoseconds();
  for (int i = 0; i < count; i += CELLS) {
    must(cuesim_engine_advance_by(engine, 0.25, NULL));
    must(cuesim_trace_observe_array(engine, "kelvin", &delays[i % DELAYS], CELLS));
  }
  const double each = (cpu_nanoseconds() - began) / count;
  must(cuesim_engine_free(engine));
  return each;
}

static double print(int count) {
  FILE *file = fopen(FILE_NAME, "w");
  if (!file) exit(2);
  const double began = cpu_nanoseconds();
  for (int i = 0; i < count; i++)
    fprintf(file, "%.17g,observation,%s,%.17g\n", 0.25 * (i / LABEL_COUNT), LABELS[i % LABEL_COUNT],
            delays[i % DELAYS]);
  fclose(file);
  return (cpu_nanoseconds() - began) / count;
}

static int32_t hold(cuesim_engine *engine, const cuesim_event *event, void *emitted) {
  const cuesim_message message = {.target = event->target};
  return cuesim_emit(engine, &message, delays[(*(int *)emitted)++ % DELAYS], NULL);
}

/* The nanoseconds for each event, when each schedules one more. */
static double run_events(int count) {
  cuesim_engine *engine = new_engine();
  cuesim_event first = {0};
  int emitted = 0;
  must(cuesim_component_add(engine, "hold", hold, &emitted, &first.target));
  while (emitted < PENDING) must(hold(engine, &first, &emitted));
  must(cuesim_engine_set_event_limit(engine, count));
  const double began = cpu_nanoseconds();
  must(cuesim_engine_run(engine, NULL));
  const double each = (cpu_nanoseconds() - began) / count;
  must(cuesim_engine_free(engine));
  return each;
}

static int missed(const char *what, double ours, const char *unit, const char *peer,
                  double theirs, double target) {
  printf("| %s | %.1f %s | %s | %.1f %s | %.2f | %g%s |\n", what, ours, unit, peer, theirs, unit,
         ours / theirs, target, ours > target * theirs ? ", missed" : "");
  return ours > target * theirs;
}

int main(void) {
  cuesim_engine *engine = new_engine();
  must(cuesim_random_exponential(engine, CUESIM_DEFAULT_STREAM, 1, DELAYS, delays));

  /* Streaming comes first, since the peak of memory only ever rises. */
  must(cuesim_trace_stream(engine, FILE_NAME));
  observe(engine, MILLION);
  const double after_million = peak_bytes();
  const double streamed = observe(engine, 9 * MILLION);
  must(cuesim_trace_flush(engine));
  const double after_ten_million = peak_bytes();
  must(cuesim_engine_free(engine));
  const double printed = print(MILLION);
  remove(FILE_NAME);

  double observation = 1e9, element = 1e9, event = 1e9;
  for (int round = 0; round < ROUNDS; round++) {
    engine = new_engine();
    observation = lesser(observation, observe(engine, 4 * MILLION));
    must(cuesim_engine_free(engine));
    element = lesser(element, observe_arrays(4 * MILLION));
    event = lesser(event, run_events(4 * MILLION));
  }
  const double bytes = (peak_bytes() - after_ten_million) / (4 * MILLION);

  puts("| Recording | Cost | Beside | Its cost | Ratio | Target |\n|---|--:|---|--:|--:|---|");
  int misses = missed("An observation in memory", observation, "ns", "an event, 10⁴ pending",
                      event, 0.7);
  misses += missed("The same, from an array of 64", element, "ns", "the same", event, 0.7);
  misses += missed("A record in memory", bytes, "bytes", "the target", 32, 1);
  misses += missed("A streamed observation", streamed, "ns", "`fprintf` of its row", printed, 1);
  misses += missed("Peak memory streaming 10⁷ records", after_ten_million / 1024, "KiB",
                   "streaming 10⁶", after_million / 1024, 1);
  return misses > 0;
}
