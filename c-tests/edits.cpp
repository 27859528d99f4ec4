// Operators' edits from C++: dates, mending, the change cost and the freeze time.
#include "check.hpp"

using cuesim::Plan;
using cuesim::Planner;

/// To place b, which is worth 5, the greedy plan's a has to move.
static cuesim::Scenario rivals() {
  return cuesim::Scenario::parse(
      "epoch 100 2027-03-01T06:00\nresource dish capacity 1\n"
      "task a duration 6\nrequire a dish 1\n"
      "task b duration 5\ntask_window b 0 5\nrequire b dish 1");
}

static void a_mended_plan_keeps_its_pin_in_a_file_with_dates() {
  write_file("edited.csv", "task,status,start,end,pin\na,placed,0,6\nb,placed,0,5,yes\n");
  const auto plan = Plan::mend(rivals(), "edited.csv");
  CHECK(plan.placement(1).start == 5 && plan.summary().tasks_changed == 1);
  plan.save_with_dates("dated.csv");
  CHECK(Plan::load(rivals(), "dated.csv").placement(2).pinned);
  write_file("edited.csv", "task,status,start,end,pin\nb,placed,1,6,yes\n");
  CHECK_THROWS(Plan::mend(rivals(), "edited.csv", Planner()), CUESIM_ERROR_INVALID_PLAN, "windows");
}

static int placed_after_a_replan(const Planner& planner) {
  cuesim::Engine engine{Plan(rivals(), Planner().set_effort(0))};
  engine.replan(planner);
  return engine.plan().summary().tasks_placed;
}

static void a_replan_heeds_the_change_cost_and_the_freeze_time() {
  CHECK_INT(placed_after_a_replan(Planner().set_change_cost(2)), 2);
  CHECK_INT(placed_after_a_replan(Planner().set_change_cost(3)), 1);
  CHECK_INT(placed_after_a_replan(Planner().set_freeze(1)), 1);
}

int main() {
  RUN(a_mended_plan_keeps_its_pin_in_a_file_with_dates);
  RUN(a_replan_heeds_the_change_cost_and_the_freeze_time);
}
