// Plans from C++: the planner's settings, what a plan says, and what its handlers can ask.
#include "check.hpp"

using cuesim::Plan;
using cuesim::Planner;

/// Greedy placement puts a first, and then b has no room.
static cuesim::Scenario rivals() {
  return cuesim::Scenario::parse(
      "epoch 100\nresource dish capacity 2\nstore disk capacity 9\ntask a duration 5\n"
      "task_priority a 2\ntask_window a 0 10\noption a wide\noption_require a wide dish 2\n"
      "attribute a watts 3.5\nchange a disk 4 at start\n"
      "task b duration 5\ntask_window b 0 5\nrequire b dish 1");
}

static int placed(const Planner& planner) { return Plan(rivals(), planner).summary().tasks_placed; }

static void a_plan_says_what_it_achieves() {
  const Plan plan(rivals());
  CHECK(plan.placement(1).status == CUESIM_PLACED && plan.placement(1).start == 5);
  const auto all = plan.placements();
  CHECK(all.statuses[1] == CUESIM_PLACED && all.options[0] == 1);
  CHECK(all.starts[0] == 5 && all.ends[0] == 10);
  CHECK(plan.resource_use(1).held == 15 && plan.resource_use(1).share == 0.75);
  CHECK(contains(plan.summary_text(), "dish"));
  CHECK_STRING(plan.scenario().text(), rivals().text());
}

static void settings_steer_the_search() {
  Planner planner;
  CHECK(contains(Plan(rivals(), planner.set_effort(0)).reason(2), "dish"));
  CHECK_INT(placed(planner.set_start(Plan(rivals()))), 2);
  planner.set_start(nullptr).set_effort(50).set_seed(3).set_threads(1).set_seconds(1000);
  CHECK_INT(placed(planner.on_progress([](const cuesim::Progress&) { return false; })), 1);
  CHECK_INT(placed(planner.on_progress(nullptr)), 2);
}

static void a_progress_callbacks_exception_comes_out_as_itself() {
  Planner planner;
  try {
    placed(planner.on_progress([](const cuesim::Progress& progress) -> bool { throw progress; }));
    FAIL("nothing was thrown");
  } catch (const cuesim::Progress& progress) {
    CHECK_INT(progress.tasks_placed, 1);
  }
  CHECK_INT(placed(Planner()), 2);
}

static void a_saved_plan_is_checked_on_loading() {
  auto scenario = rivals();
  Plan(scenario).save("plan.csv");
  CHECK_DOUBLE(Plan::load(scenario, "plan.csv").summary().makespan, 10);
  scenario.add_outage(1, 0, 1);
  CHECK_THROWS(Plan::load(scenario, "plan.csv"), CUESIM_ERROR_INVALID_PLAN, "dish");
}

static void a_plan_that_was_moved_from_is_not_taken_for_none() {
  Plan plan(rivals());
  const Plan other = std::move(plan);
  CHECK_THROWS(cuesim::Engine{plan}, CUESIM_ERROR_HANDLE, "moved");
}

static void an_engine_knows_its_tasks() {
  cuesim::Engine engine{Plan(rivals())};
  std::string seen;
  engine.on_task_start([&](const auto& event) { seen += "+" + engine.task_name(event.task); });
  engine.on_task_end([&](auto& e, const auto& event) { seen += "-" + e.task_name(event.task); });
  engine.advance_to(107);
  CHECK_STRING(seen, "+b-b+a");
  CHECK(engine.running() == std::vector{*engine.find_task("a")});
  CHECK(engine.task_standing(1).phase == CUESIM_PHASE_RUNNING);
  CHECK_STRING(engine.task_option_name(1) + engine.resource_name(1), "widedish");
  CHECK(engine.attribute(1, "watts") == 3.5 && !engine.attribute(2, "watts"));
  CHECK_STRING(engine.attribute_text(1, "watts"), "3.5");
  CHECK_DOUBLE(engine.requirements(1).at(0).demand, 2);
  CHECK_DOUBLE(engine.resource_load(*engine.find_resource("dish")), 2);
  CHECK_DOUBLE(engine.store_level(*engine.find_store("disk")), 4);
  CHECK(engine.scenario().epoch() == 100 && engine.plan().placement(2).end == 5);
}

static void setups_and_teardowns_reach_their_handlers() {
  cuesim::Engine engine{cuesim::Plan(cuesim::Scenario::parse(
      "resource r capacity 1\n"
      "task a duration 10\ntask_window a 30 40\nrequire a r 1 setup 25 teardown 5\n"
      "task b duration 10\ntask_window b 90 100\nrequire b r 1 setup 25 teardown 5"))};
  std::string seen;
  const auto note = [&](const char* what, const cuesim::Event& event) {
    seen += what + engine.task_name(event.task) + std::to_string(static_cast<int>(event.time));
  };
  engine.on_task_setup([&](const auto& event) { note(" +", event); });
  engine.on_task_teardown([&](const auto& event) {
    note(event.type == CUESIM_SETUP_CANCELLED ? " x" : " -", event);
  });
  engine.advance_to(70);
  engine.drop_task(2);
  engine.run();
  CHECK_STRING(seen, " +a5 -a45 +b65 xb70");
}

static void a_plan_says_where_its_stores_are_out_of_range() {
  const auto tank =
      cuesim::Scenario::parse("store tank capacity 9 initial 3\n store_flow tank -1 0 5");
  const std::vector<cuesim::Excursion> spans = cuesim::Plan(tank).out_of_range();
  CHECK(spans.size() == 1 && spans[0].store == 1 && spans[0].start == 3 && spans[0].worst == -2);
}

int main() {
  RUN(a_plan_says_where_its_stores_are_out_of_range);
  RUN(a_plan_says_what_it_achieves);
  RUN(settings_steer_the_search);
  RUN(a_progress_callbacks_exception_comes_out_as_itself);
  RUN(a_saved_plan_is_checked_on_loading);
  RUN(a_plan_that_was_moved_from_is_not_taken_for_none);
  RUN(an_engine_knows_its_tasks);
  RUN(setups_and_teardowns_reach_their_handlers);
}
