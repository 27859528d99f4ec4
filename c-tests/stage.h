/* Sets up and plays timelines for the C tests. */
#ifndef STAGE_H
#define STAGE_H

#include "check.h"

/* The greedy plan places only A; there is room for B and then A. */
#define RIVALS                                              \
  "resource r capacity 1\n"                                 \
  "task A duration 6\n task_window A 0 12\n require A r 1\n" \
  "task B duration 5\n task_window B 0 5\n require B r 1\n"

/* The greedy plan, which outlives its scenario. */
static inline cuesim_plan *plan_of(const char *text) {
  cuesim_scenario *scenario;
  cuesim_planner *planner;
  cuesim_plan *plan;
  CHECK_OK(cuesim_scenario_parse(text, &scenario));
  CHECK_OK(cuesim_planner_create(&planner));
  CHECK_OK(cuesim_planner_set_effort(planner, 0));
  CHECK_OK(cuesim_plan_create(scenario, planner, &plan));
  CHECK_OK(cuesim_planner_free(planner));
  CHECK_OK(cuesim_scenario_free(scenario));
  return plan;
}

/* An engine, which outlives its plan. */
static inline cuesim_engine *engine_of(const char *text) {
  cuesim_plan *plan = plan_of(text);
  cuesim_engine *engine;
  CHECK_OK(cuesim_engine_create(plan, 1, &engine));
  CHECK_OK(cuesim_plan_free(plan));
  return engine;
}

static inline double now_of(const cuesim_engine *engine) {
  double now;
  CHECK_OK(cuesim_engine_now(engine, &now));
  return now;
}

static inline cuesim_standing standing_of(const cuesim_engine *engine, int32_t task) {
  cuesim_standing standing;
  CHECK_OK(cuesim_task_standing(engine, task, &standing));
  return standing;
}

/* The trace as CSV, until the next call. */
static inline const char *trace_of(const cuesim_engine *engine) {
  static char *text;
  free(text);
  CHECK_OK(cuesim_trace_export(engine, "trace_of.csv"));
  return text = read_file("trace_of.csv");
}

/* Runs to the end, and tells the tasks' events until the next call: "+a@0" is a start, "-a@5" a
 * finish, "<a@5" an early end and "!a@5" a failure. */
static inline const char *play(cuesim_engine *engine) {
  static char story[4096];
  size_t length = 0;
  story[1] = '\0';
  for (;;) {
    cuesim_event event;
    cuesim_outcome outcome;
    char name[64];
    CHECK_OK(cuesim_engine_step(engine, &event, &outcome));
    if (outcome.executed == 0) return story + 1;
    if (event.task == 0) continue;
    CHECK_OK(cuesim_task_name(engine, event.task, name, sizeof name, NULL));
    const char sign =
        event.type == CUESIM_TASK_START ? '+' : "-<!"[event.key - CUESIM_PHASE_FINISHED];
    length += (size_t)snprintf(story + length, sizeof story - length, " %c%s@%g", sign, name,
                               event.time);
    CHECK(length < sizeof story);
  }
}

#endif
