// Dates, a time step, a horizon and pins, from C++.
#include "check.hpp"

static void a_task_is_pinned_at_a_date() {
  auto scenario = cuesim::Scenario::parse("task a duration 2min");
  scenario.set_epoch_date("2027-03-01T00:00Z");
  scenario.set_time_step(60);
  scenario.set_horizon(86400);
  scenario.set_pin(1, scenario.to_clock("2027-03-01T06:00"));
  CHECK(scenario.time_step() == 60 && scenario.horizon() == 86400);
  CHECK_STRING(scenario.to_date(90), "2027-03-01T00:01:30Z");
  cuesim::Engine engine{cuesim::Plan(scenario)};
  CHECK_STRING(engine.to_date(engine.run().time), "2027-03-01T06:02:00Z");
  CHECK_DOUBLE(engine.to_clock("2027-03-01T00:00:01"), 1);
  CHECK_THROWS(engine.to_clock("03/01/2027 06:00"), CUESIM_ERROR_ARGUMENT, "ambiguous");
}

static void what_needs_a_window_or_an_option_and_has_none_stays_out() {
  auto scenario = cuesim::Scenario::parse(
      "resource r capacity 1\ntask a duration 1\ntask b duration 1\n"
      "task c duration 1\nrequire c r 1\ntask d duration 1");
  scenario.set_task_needs_option(1);
  scenario.set_task_needs_window(2);
  scenario.set_resource_needs_window(1);
  CHECK_INT(cuesim::Plan(scenario).summary().tasks_infeasible, 3);
}

int main() {
  RUN(a_task_is_pinned_at_a_date);
  RUN(what_needs_a_window_or_an_option_and_has_none_stays_out);
}
