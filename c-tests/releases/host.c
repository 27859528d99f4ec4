/* Writes a release's plan, checkpoint and trace, or goes on from the checkpoint that it wrote.
 *
 *   host write           in a folder that holds only scenario.scn, once, at the release
 *   host resume TRACE    in that folder, with every later version
 *
 * All that the library puts into words comes before the checkpoint, so the wording may change. */
#include "../check.h"

static int32_t measure(cuesim_engine *engine, const cuesim_event *event, void *user) {
  double noise, level;
  CHECK_OK(cuesim_random_normal(engine, CUESIM_DEFAULT_STREAM, 0, 1, 1, &noise));
  CHECK_OK(cuesim_store_level(engine, 1, &level));
  return cuesim_trace_observe(engine, "level, with noise", level + noise);
}

/* What release 0.2.0 added to a checkpoint. */
static void add_physics_and_facilities(cuesim_engine *engine) {
  int32_t battery, crew, fuel, bell;
  CHECK_OK(cuesim_store_find(engine, "battery", &battery));
  CHECK_OK(cuesim_store_set_level(engine, battery, 41.5, "telemetry"));
  CHECK_OK(cuesim_engine_amend(engine, "store_flow battery -0.001 2000 2500", "a leak"));
  CHECK_OK(cuesim_pool_add(engine, "crew", 3, &crew));
  CHECK_OK(cuesim_pool_set_capacity(engine, crew, 2, 0));
  CHECK_OK(cuesim_pool_track_waits(engine, crew) || cuesim_pool_trace(engine, crew));
  CHECK_OK(cuesim_container_add(engine, "fuel", 1, 0.3, &fuel));
  CHECK_OK(cuesim_signal_add(engine, "bell", &bell) || cuesim_signal_set(engine, bell, 5));
  CHECK_OK(cuesim_trace_track(engine, "level, with noise"));
}

static void observe_facilities(cuesim_engine *engine) {
  int32_t fuel, is_set;
  double level, median;
  cuesim_utilisation crew;
  if (cuesim_container_find(engine, "fuel", &fuel) == CUESIM_ERROR_NOT_FOUND) return;
  CHECK_OK(cuesim_container_level(engine, fuel, &level) || cuesim_signal_is_set(engine, 1, &is_set));
  CHECK_OK(cuesim_pool_utilisation(engine, 1, &crew));
  CHECK_OK(cuesim_trace_quantile(engine, "level, with noise", 0.5, CUESIM_WEIGHT_COUNT, &median));
  const double values[] = {level, is_set, (double)crew.capacity, median};
  CHECK_OK(cuesim_trace_observe_array(engine, "facilities", values, 4));
}

static void write_first_half(void) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_engine *engine;
  int32_t gauge;
  CHECK_OK(cuesim_scenario_load("scenario.scn", &scenario));
  CHECK_OK(cuesim_plan_create(scenario, NULL, &plan));
  CHECK_OK(cuesim_plan_save(plan, "plan.csv"));
  CHECK_OK(cuesim_engine_create(plan, 7, &engine));
  CHECK_OK(cuesim_component_add(engine, "gauge", measure, NULL, &gauge));
  CHECK_OK(cuesim_alarm_add(engine, gauge, 0, 0, 600, NULL));
  CHECK_OK(cuesim_engine_advance_to(engine, 1300, NULL));
  CHECK_OK(cuesim_task_extend(engine, 1, 30, "clouds"));
  CHECK_OK(cuesim_task_add(engine, "task retry duration 60\nrequire retry dish 1", NULL));
  add_physics_and_facilities(engine);
  CHECK_OK(cuesim_checkpoint_set_data(engine, "the host's", sizeof "the host's"));
  CHECK_OK(cuesim_checkpoint_save(engine, "checkpoint.cue"));
  CHECK_OK(cuesim_engine_free(engine) || cuesim_plan_free(plan) || cuesim_scenario_free(scenario));
}

static void resume(const char *trace) {
  cuesim_engine *engine;
  int32_t gauge;
  int64_t size;
  char data[16];
  CHECK_OK(cuesim_checkpoint_load("checkpoint.cue", &engine));
  CHECK_OK(cuesim_checkpoint_data(engine, data, sizeof data, &size));
  CHECK_TEXT(data, "the host's");
  CHECK_OK(cuesim_component_find(engine, "gauge", &gauge));
  CHECK_OK(cuesim_component_set_handler(engine, gauge, measure, NULL, CUESIM_CANCEL_NONE));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  observe_facilities(engine);
  CHECK_OK(cuesim_trace_export(engine, trace));
  CHECK_OK(cuesim_engine_free(engine));
}

int main(int count, char **words) {
  if (count == 2 && strcmp(words[1], "write") == 0) {
    write_first_half();
    resume("trace.csv");
  } else if (count == 3 && strcmp(words[1], "resume") == 0) {
    resume(words[2]);
  } else {
    FAIL("usage: host write | host resume TRACE");
  }
}
