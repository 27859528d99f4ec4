/* Couples a time loop to a plan. Each task that runs warms a panel, which radiates to space.
 *
 *   heater [SCENARIO [TRACE]]
 */
#include <cuesim.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  double kelvin, watts;
  double task_seconds;
  int tasks;
} Panel;

static void check(cuesim_status status) {
  if (status == CUESIM_OK) return;
  fprintf(stderr, "%s\n", cuesim_last_error());
  exit(EXIT_FAILURE);
}

/* The physics, which knows nothing of cuesim. */
static void integrate(Panel *panel, double t, double t_next) {
  const double sunlight = 30, radiance = 6e-9, joules_per_kelvin = 2000;
  const double squared = panel->kelvin * panel->kelvin;
  const double net = (sunlight + panel->watts) - radiance * (squared * squared);
  panel->kelvin += (net / joules_per_kelvin) * (t_next - t);
}

/* Announces a task's start or end, and gives its heat. */
static double announce(cuesim_engine *engine, const cuesim_event *event, const char *verb) {
  char name[256];
  check(cuesim_task_name(engine, event->task, name, sizeof name, NULL));
  printf("%8.1f s  %s %s\n", event->time, name, verb);
  double watts = 0;
  const cuesim_status status = cuesim_task_attribute_number(engine, event->task, "watts", &watts);
  if (status != CUESIM_ERROR_NOT_FOUND) check(status);
  return watts;
}

static int32_t switch_on(cuesim_engine *engine, const cuesim_event *event, void *user) {
  Panel *panel = user;
  panel->watts += announce(engine, event, "starts");
  return 0;
}

static int32_t switch_off(cuesim_engine *engine, const cuesim_event *event, void *user) {
  Panel *panel = user;
  panel->watts -= announce(engine, event, "ends");
  cuesim_standing standing;
  check(cuesim_task_standing(engine, event->task, &standing));
  panel->task_seconds += standing.end - standing.start;
  panel->tasks += 1;
  return 0;
}

int main(int argc, char **argv) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_engine *engine;
  Panel panel = {.kelvin = 265};
  check(cuesim_scenario_load(argc > 1 ? argv[1] : "orbit.scn", &scenario));
  check(cuesim_plan_create(scenario, NULL, &plan));
  check(cuesim_engine_create(plan, 0, &engine));
  check(cuesim_engine_on_task_start(engine, switch_on, &panel));
  check(cuesim_engine_on_task_end(engine, switch_off, &panel));

  cuesim_figures figures;
  double t, t_next;
  check(cuesim_plan_summary(plan, &figures));
  check(cuesim_engine_now(engine, &t));
  const double dt = 10, t_final = t + (figures.makespan + 600);
  for (;; t = t_next) {
    check(cuesim_engine_limit_step(engine, dt, t_final, &t_next));
    if (t_next == t) break;
    integrate(&panel, t, t_next);
    check(cuesim_engine_advance_to(engine, t_next, NULL));
    check(cuesim_trace_observe(engine, "panel_kelvin", panel.kelvin));
  }

  check(cuesim_trace_export(engine, argc > 2 ? argv[2] : "orbit.json"));
  printf("%d of %d tasks ran for %.1f hours, and left the panel at %.2f K\n", panel.tasks,
         (int)figures.tasks_total, panel.task_seconds / 3600, panel.kelvin);
  check(cuesim_engine_free(engine));
  check(cuesim_plan_free(plan));
  check(cuesim_scenario_free(scenario));
}
