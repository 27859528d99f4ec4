/* What the benchmarks of traces, random numbers and studies share. */
#ifndef MEASURE_H
#define MEASURE_H

#include <cuesim.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void must(cuesim_status status) {
  if (status == CUESIM_OK) return;
  fprintf(stderr, "%s\n", cuesim_last_error());
  exit(2);
}

static inline cuesim_plan *greedy_plan_of(const cuesim_scenario *scenario) {
  cuesim_planner *planner;
  cuesim_plan *plan;
  must(cuesim_planner_create(&planner));
  must(cuesim_planner_set_effort(planner, 0));
  must(cuesim_plan_create(scenario, planner, &plan));
  must(cuesim_planner_free(planner));
  return plan;
}

static inline cuesim_plan *greedy_plan(const char *text) {
  cuesim_scenario *scenario;
  must(cuesim_scenario_parse(text, &scenario));
  cuesim_plan *plan = greedy_plan_of(scenario);
  must(cuesim_scenario_free(scenario));
  return plan;
}

static inline double nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static inline double cpu_nanoseconds(void) { return nanoseconds(CLOCK_PROCESS_CPUTIME_ID); }

static inline double lesser(double a, double b) { return a < b ? a : b; }

#endif
