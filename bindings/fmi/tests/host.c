/* The station in a closed loop, as a C host flies it. fmpy_runs.py does the same through an FMU.
 *
 *   host SCENARIO TRACE fixed|landing
 */
#include "check.h"

enum { DISH = 1, BATTERY = 1 };

static double watts_of(const cuesim_engine *engine) {
  int32_t tasks[8];
  int64_t count;
  double sum = 0;
  CHECK_OK(cuesim_engine_running(engine, tasks, 8, &count));
  for (int64_t i = 0; i < count; i++) {
    double watts;
    CHECK_OK(cuesim_task_attribute_number(engine, tasks[i], "watts", &watts));
    sum += watts;
  }
  return sum;
}

int main(int argc, char **argv) {
  CHECK_INT(argc, 4);
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_engine *engine;
  CHECK_OK(cuesim_scenario_load(argv[1], &scenario));
  CHECK_OK(cuesim_plan_create(scenario, NULL, &plan));
  CHECK_OK(cuesim_engine_create(plan, 0, &engine));

  double charge = 50, t = 100;
  int is_out = 0;
  CHECK_OK(cuesim_store_set_level(engine, BATTERY, charge, NULL));
  CHECK_OK(cuesim_engine_advance_to(engine, t, NULL));
  while (t < 1100) {
    const double watts = watts_of(engine);
    double end = t + 10;
    if (strcmp(argv[3], "landing") == 0) CHECK_OK(cuesim_engine_limit_step(engine, 10, end, &end));
    CHECK_OK(cuesim_engine_advance_to(engine, end, NULL));
    charge -= 1.5 * watts * (end - t) / 3600;
    t = end;
    if (t >= 1100) break;

    const int is_stormy = 250 <= t && t < 340;
    if (is_stormy && !is_out)
      CHECK_OK(cuesim_resource_outage(engine, DISH, t, CUESIM_FOREVER, NULL));
    if (is_out && !is_stormy) CHECK_OK(cuesim_resource_end_outage(engine, DISH, NULL));
    is_out = is_stormy;
    CHECK_OK(cuesim_store_set_level(engine, BATTERY, charge, NULL));
    CHECK_OK(cuesim_engine_advance_to(engine, t, NULL));
  }
  CHECK_OK(cuesim_trace_export(engine, argv[2]));
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_scenario_free(scenario));
}
