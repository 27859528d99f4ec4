/* Gives what must not depend on how the library is linked: it prints the bits of random values, and
 * writes the plan and the trace of the scenario that it is given. */
#include <stdio.h>

#include "../../examples/check.h"

enum { COUNT = 200 };

static void show(cuesim_status status, const double *values) {
  check(status);
  for (int i = 0; i < COUNT; ++i) printf("%a\n", values[i]);
}

int main(int argc, char **argv) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_engine *engine;
  if (argc != 2) return EXIT_FAILURE;
  check(cuesim_scenario_load(argv[1], &scenario));
  check(cuesim_plan_create(scenario, NULL, &plan));
  check(cuesim_plan_save(plan, "plan.csv"));
  check(cuesim_engine_create(plan, 7, &engine));
  check(cuesim_engine_run(engine, NULL));

  const int32_t stream = CUESIM_DEFAULT_STREAM;
  double x[COUNT];
  int64_t k[COUNT];
  show(cuesim_random_uniform(engine, stream, -1, 3, COUNT, x), x);
  show(cuesim_random_exponential(engine, stream, 2.5, COUNT, x), x);
  show(cuesim_random_normal(engine, stream, 1, 0.3, COUNT, x), x);
  show(cuesim_random_log_normal(engine, stream, 1, 0.3, COUNT, x), x);
  show(cuesim_random_gamma(engine, stream, 0.7, 2, COUNT, x), x);
  show(cuesim_random_weibull(engine, stream, 1.5, 2, COUNT, x), x);
  show(cuesim_random_triangular(engine, stream, 0, 1, 5, COUNT, x), x);
  check(cuesim_random_poisson(engine, stream, 40, COUNT, k));
  for (int i = 0; i < COUNT; ++i) check(cuesim_trace_observe(engine, "x", x[i] * (double)k[i]));
  check(cuesim_trace_export(engine, "trace.csv"));

  check(cuesim_engine_free(engine));
  check(cuesim_plan_free(plan));
  check(cuesim_scenario_free(scenario));
}
