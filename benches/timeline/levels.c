/* What it costs to report a battery's level at every step, on a day and on a week. Times are CPU
 * times, less those of the same run without reporting, and each is the least of several tries. */
#include <math.h>

#include "measure.h"

enum { TRIES = 7, DAY = 86400, ORBIT = 5400, SUNLIT = 3600, SPACING = 120, MOST_NANOSECONDS = 1000 };

/* A task every two minutes, which the sun just pays for. */
static cuesim_plan *plan_of(int days) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  fputs("store battery capacity 1000 initial 1000 floor 300 clamp top\n", out);
  for (int time = 0; time < days * DAY; time += ORBIT)
    fprintf(out, "store_flow battery 0.5 %d %d\n", time, time + SUNLIT);
  for (int time = 0; time < days * DAY; time += SPACING)
    fprintf(out, "task t%d duration 40 min 5\ntask_window t%d %d %d\nflow t%d battery -1\n", time,
            time, time, time + SPACING, time);
  fclose(out);
  cuesim_plan *plan = greedy_plan(text);
  free(text);
  return plan;
}

typedef enum { SILENT, READING, REPORTING, LEAKING } host;

/* Steps by seconds. A reading host fills `levels`, and a reporting one gives them back. A leaking one
 * loses a little more than the plan says at each step. */
static double cost(const cuesim_plan *plan, int steps, host kind, double *levels) {
  double best = INFINITY;
  for (int try = 0; try < (kind == LEAKING ? 1 : TRIES); ++try) {
    cuesim_engine *engine;
    must(cuesim_engine_create(plan, 0, &engine));
    const double began = cpu_nanoseconds();
    for (int step = 0; step < steps; ++step) {
      must(cuesim_engine_advance_to(engine, step, NULL));
      if (kind == READING || kind == LEAKING) must(cuesim_store_level(engine, 1, &levels[step]));
      if (kind == REPORTING) must(cuesim_store_set_level(engine, 1, levels[step], NULL));
      if (kind == LEAKING) must(cuesim_store_set_level(engine, 1, levels[step] - 0.005, NULL));
    }
    best = lesser(best, cpu_nanoseconds() - began);
    must(cuesim_engine_free(engine));
  }
  return best / steps;
}

int main(void) {
  int missed = 0;
  printf("| Days | Tasks | `store_level`, ns | `set_level`, ns | At most %d | Both, with repairs, ns |\n"
         "|--:|--:|--:|--:|---|--:|\n", MOST_NANOSECONDS);
  for (int days = 1; days <= 7; days += 6) {
    const int steps = days * DAY;
    cuesim_plan *plan = plan_of(days);
    double *levels = malloc((size_t)steps * sizeof *levels);
    const double silent = cost(plan, steps, SILENT, levels);
    const double reading = cost(plan, steps, READING, levels) - silent;
    const double reporting = cost(plan, steps, REPORTING, levels) - silent;
    const double leaking = cost(plan, steps, LEAKING, levels) - silent;
    printf("| %d | %d | %.0f | %.0f | %s | %.0f |\n", days, steps / SPACING, reading, reporting,
           reporting <= MOST_NANOSECONDS ? "met" : "MISSED", leaking);
    missed |= reporting > MOST_NANOSECONDS;
    free(levels);
    must(cuesim_plan_free(plan));
  }
  return missed;
}
