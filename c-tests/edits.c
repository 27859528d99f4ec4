/* Operators' edits from C: dates, mending, the change cost and the freeze time. */
#include "check.h"
#include "stage.h"

static const char DATED[] = "epoch 100 2027-03-01T06:00\n" RIVALS;
enum { A = 1, B };

static cuesim_placement placement_of(const cuesim_plan *plan, int32_t task) {
  cuesim_placement placement;
  CHECK_OK(cuesim_plan_placement(plan, task, &placement));
  return placement;
}

static int32_t count_reports(const cuesim_progress *progress, void *reports) {
  CHECK_INT(progress->tasks_placed, 2);
  ++*(int *)reports;
  return 0;
}

static void mending_keeps_a_pin_and_moves_what_is_in_its_way(void) {
  cuesim_scenario *scenario;
  cuesim_planner *planner;
  cuesim_plan *plan;
  cuesim_figures figures;
  int reports = 0;
  CHECK_OK(cuesim_scenario_parse(DATED, &scenario));
  CHECK_OK(cuesim_planner_create(&planner));
  CHECK_OK(cuesim_planner_on_progress(planner, count_reports, &reports));
  write_file("edited.csv", "task,status,start,end,pin\nA,placed,0,6\nB,placed,0,5,x\n");
  CHECK_OK(cuesim_plan_mend(scenario, "edited.csv", planner, &plan));
  CHECK(reports > 0 && placement_of(plan, A).start == 5);
  CHECK(!placement_of(plan, A).pinned && placement_of(plan, B).pinned);
  CHECK_OK(cuesim_plan_summary(plan, &figures));
  CHECK_INT(figures.tasks_changed, 1);

  CHECK_OK(cuesim_plan_save_with_dates(plan, "dated.csv"));
  char *text = read_file("dated.csv");
  CHECK_CONTAINS(text, "B,placed,,2027-03-01T06:00:00Z,2027-03-01T06:00:05Z,,yes\n");
  free(text);
  CHECK_OK(cuesim_plan_free(plan));

  write_file("edited.csv", "task,status,start,end,pin\nA,placed,0,6,x\nB,placed,0,5,x\n");
  CHECK_FAILS(cuesim_plan_mend(scenario, "edited.csv", NULL, &plan), CUESIM_ERROR_INVALID_PLAN,
              "line 3: task B takes the load on r to 2");
  CHECK_OK(cuesim_planner_free(planner));
  CHECK_OK(cuesim_scenario_free(scenario));
}

static void dates_need_an_epoch_that_has_one(void) {
  cuesim_plan *plan = plan_of(RIVALS);
  CHECK_FAILS(cuesim_plan_save_with_dates(plan, "undated.csv"), CUESIM_ERROR_STATE, "epoch");
  CHECK_OK(cuesim_plan_free(plan));
}

/* To place B, which is worth 5, takes two changes. */
static int replan_places_b(double cost, double freeze) {
  cuesim_engine *engine = engine_of(DATED);
  cuesim_planner *planner;
  CHECK_OK(cuesim_planner_create(&planner));
  CHECK_OK(cuesim_planner_set_change_cost(planner, cost));
  CHECK_OK(cuesim_planner_set_freeze(planner, freeze));
  CHECK_OK(cuesim_engine_replan(engine, planner));
  const int is_placed = standing_of(engine, B).phase == CUESIM_PHASE_WAITING;
  CHECK_OK(cuesim_planner_free(planner));
  CHECK_OK(cuesim_engine_free(engine));
  return is_placed;
}

static void a_replan_heeds_the_change_cost_and_the_freeze_time(void) {
  CHECK(replan_places_b(2, 0));
  CHECK(!replan_places_b(2.5, 0));
  CHECK(!replan_places_b(2, 1));
}

int main(void) {
  RUN(mending_keeps_a_pin_and_moves_what_is_in_its_way);
  RUN(dates_need_an_epoch_that_has_one);
  RUN(a_replan_heeds_the_change_cost_and_the_freeze_time);
  return 0;
}
