/* What a host pays for each step, for a repair and for a checkpoint. Times are CPU times, and each
 * is the least of several tries. */
#include <math.h>
#include <string.h>

#include "measure.h"

enum { TRIES = 7, WEEK = 604800 };

static int missed;

static const char *verdict(int met) {
  missed |= !met;
  return met ? "met" : "MISSED";
}

/* More requests than a dozen antennas can serve in a week, each with a choice of three. */
static cuesim_scenario *generated_week(void) {
  enum { ANTENNAS = 12, REQUESTS = 300, DAY = 86400 };
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  srand48(1);
  for (int antenna = 0; antenna < ANTENNAS; ++antenna)
    fprintf(out, "resource a%d capacity 1\n", antenna);
  for (int task = 0; task < REQUESTS; ++task) {
    const long length = 7200 + lrand48() % 21600, rise = lrand48() % (WEEK - 3 * DAY);
    fprintf(out, "task t%d duration %ld min %ld\n", task, length, length * 3 / 4);
    for (int option = 0; option < 3; ++option) {
      fprintf(out, "option t%d o%d\noption_require t%d o%d a%ld 1 setup 3600 teardown 900\n", task,
              option, task, option, lrand48() % ANTENNAS);
      for (long from = rise; from < rise + 3 * DAY; from += DAY)
        fprintf(out, "option_window t%d o%d %ld %ld\n", task, option, from, from + 36000);
    }
  }
  fclose(out);
  cuesim_scenario *scenario;
  must(cuesim_scenario_parse(text, &scenario));
  free(text);
  return scenario;
}

static void stepping(const cuesim_scenario *week) {
  const double host_step = 10000;
  cuesim_plan *plan = greedy_plan_of(week);
  double best = INFINITY;
  for (int try = 0; try < TRIES; ++try) {
    cuesim_engine *engine;
    must(cuesim_engine_create(plan, 0, &engine));
    long steps = 0;
    const double began = cpu_nanoseconds();
    for (double end = 0; end < WEEK; ++steps) {
      must(cuesim_engine_limit_step(engine, 0.7, WEEK, &end));
      must(cuesim_engine_advance_to(engine, end, NULL));
    }
    best = lesser(best, (cpu_nanoseconds() - began) / (double)steps);
    must(cuesim_engine_free(engine));
  }
  must(cuesim_plan_free(plan));
  puts("| Stepping through a week | ns a step | Of a 10 µs step | Under 1% |\n|---|---|---|---|");
  printf("| `limit_step` and `advance_to` | %.0f | %.2f%% | %s |\n\n", best, 100 * best / host_step,
         verdict(best < host_step / 100));
}

/* Each resource in turn is out for the second day, as the first begins. The slowest counts. */
static void repairing(const char *name, const cuesim_scenario *scenario) {
  double planning = INFINITY, slowest = 0, epoch;
  cuesim_plan *plan = NULL;
  for (int try = 0; try < TRIES; ++try) {
    must(cuesim_plan_free(plan));
    const double began = cpu_nanoseconds();
    plan = greedy_plan_of(scenario);
    planning = lesser(planning, cpu_nanoseconds() - began);
  }
  int32_t resources;
  must(cuesim_scenario_resource_count(scenario, &resources));
  must(cuesim_scenario_epoch(scenario, &epoch));
  for (int32_t resource = 1; resource <= resources; ++resource) {
    double best = INFINITY;
    for (int try = 0; try < TRIES; ++try) {
      cuesim_engine *engine;
      must(cuesim_engine_create(plan, 0, &engine));
      const double began = cpu_nanoseconds();
      must(cuesim_resource_outage(engine, resource, epoch + 86400, epoch + 172800, NULL));
      best = lesser(best, cpu_nanoseconds() - began);
      must(cuesim_engine_free(engine));
    }
    if (best > slowest) slowest = best;
  }
  must(cuesim_plan_free(plan));
  printf("| %s | %.2f | %.2f | %.2f | %s |\n", name, planning / 1e6, slowest / 1e6,
         slowest / planning, verdict(slowest < planning));
}

/* Gives the nanoseconds an event of saving and loading. */
static double checkpointing(int events) {
  cuesim_engine *engine, *copy;
  int32_t sink;
  must(cuesim_engine_create(NULL, 0, &engine));
  must(cuesim_component_add(engine, "sink", NULL, NULL, &sink));
  for (int event = 0; event < events; ++event) {
    const double delay = drand48();
    const cuesim_message message = {.target = sink, .data = &delay, .size = sizeof delay};
    must(cuesim_emit(engine, &message, delay, NULL));
  }
  double saving = INFINITY, loading = INFINITY, cloning = INFINITY;
  for (int try = 0; try < TRIES; ++try) {
    double began = cpu_nanoseconds();
    must(cuesim_checkpoint_save(engine, "timeline.cue"));
    saving = lesser(saving, (cpu_nanoseconds() - began) / events);
    began = cpu_nanoseconds();
    must(cuesim_checkpoint_load("timeline.cue", &copy));
    loading = lesser(loading, (cpu_nanoseconds() - began) / events);
    must(cuesim_engine_free(copy));
    began = cpu_nanoseconds();
    must(cuesim_engine_clone(engine, &copy));
    cloning = lesser(cloning, (cpu_nanoseconds() - began) / events);
    must(cuesim_engine_free(copy));
  }
  int64_t bytes;
  must(cuesim_checkpoint_pack(engine, NULL, 0, &bytes));
  must(cuesim_engine_free(engine));
  remove("timeline.cue");
  printf("| %d | %.0f | %.0f | %.0f | %.0f |\n", events, saving, loading, cloning,
         (double)bytes / events);
  return saving + loading;
}

int main(int count, char **paths) {
  cuesim_scenario *week = generated_week();
  stepping(week);

  puts("| Scenario | Greedy plan, ms | Repair after an outage, ms | Ratio | Under 1 |");
  puts("|---|---|---|---|---|");
  if (count == 1) repairing("a generated week", week);
  for (int path = 1; path < count; ++path) {
    cuesim_scenario *scenario;
    must(cuesim_scenario_load(paths[path], &scenario));
    repairing(strrchr(paths[path], '/') + 1, scenario);
    must(cuesim_scenario_free(scenario));
  }
  must(cuesim_scenario_free(week));

  puts("\n| Pending events | Save, ns an event | Load | Clone | Bytes an event |");
  puts("|---|---|---|---|---|");
  checkpointing(10000);
  const double fewer = checkpointing(100000), growth = checkpointing(1000000) / fewer;
  /* Quadratic work would give 10. Outgrowing the caches costs a little. */
  printf("\nTen times the events take %.2f times as long for each; under 2.5: %s\n", growth,
         verdict(growth < 2.5));
  return missed;
}
