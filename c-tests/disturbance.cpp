// Disturbances and alarms from C++.
#include "check.hpp"

using cuesim::Engine;
using cuesim::Event;

/// At time 1, a is running and b waits for the same resource.
static Engine under_way() {
  Engine engine{cuesim::Plan(cuesim::Scenario::parse(
      "resource r capacity 1\ntask a duration 6\nrequire a r 1\n"
      "task b duration 5\nrequire b r 1"))};
  engine.advance_to(1);
  return engine;
}

static void a_task_is_extended_ended_failed_or_dropped() {
  Engine engine = under_way();
  engine.extend_task(1, 2, "slow");
  CHECK_DOUBLE(engine.task_standing(2).start, 8);
  engine.end_task_now(1);
  CHECK_INT(engine.step()->key, CUESIM_PHASE_ENDED_EARLY);
  engine.drop_task(2, "needless");
  CHECK_THROWS(engine.fail_task(2), CUESIM_ERROR_STATE, "b");
  engine.export_trace("trace.csv");
  CHECK(contains(file_text("trace.csv"), "slow") && contains(file_text("trace.csv"), "needless"));
}

static void replanning_uses_the_room_that_a_failure_leaves() {
  Engine engine = under_way();
  engine.fail_task(1, "too hot");
  engine.replan();
  CHECK_DOUBLE(engine.task_standing(2).start, 1);
  engine.add_outage(1, 2, 20);
  CHECK_INT(engine.add_tasks("task c duration 1"), 3);
  engine.replan(cuesim::Planner().set_effort(0));
  CHECK_DOUBLE(engine.run().time, 25);
}

static void the_engine_lists_what_a_disturbance_dropped() {
  Engine engine = under_way();
  CHECK(engine.dropped().empty());
  engine.add_outage(1, 8, CUESIM_FOREVER);
  CHECK(engine.dropped() == std::vector<std::int32_t>{2});
}

static void dropped_tasks_come_back_when_an_outage_ends() {
  Engine engine = under_way();
  engine.add_outage(1, 1, CUESIM_FOREVER);
  engine.advance_to(9);
  engine.end_outage(1, "mended");
  CHECK_DOUBLE(engine.task_standing(2).start, 9);
}

static void an_amendment_and_a_measurement_are_repaired_for() {
  Engine engine{cuesim::Plan(cuesim::Scenario::parse(
      "store tank capacity 9 initial 9\ntask a duration 4\ntask_window a 2 50\nflow a tank -1"))};
  engine.amend("store_flow tank 0.5 10 18\nstore_flow tank -1 0 4", "forecast");
  CHECK_THROWS(engine.amend("time_step 1"), CUESIM_ERROR_ARGUMENT, "time_step");
  engine.set_store_level(1, 4);
  CHECK_DOUBLE(engine.task_standing(1).start, 14);
}

static void an_alarm_rings_until_it_is_removed() {
  Engine engine;
  std::int32_t alarm = 0;
  const auto output = engine.add_component("output", [&](const Event& event) {
    CHECK(event.type == CUESIM_ALARM && event.key == 7);
    if (event.time > 20) engine.remove_alarm(alarm);
  });
  alarm = engine.add_alarm(output, 1, 10, 7);
  CHECK_DOUBLE(engine.run().time, 21);
}

int main() {
  RUN(a_task_is_extended_ended_failed_or_dropped);
  RUN(replanning_uses_the_room_that_a_failure_leaves);
  RUN(the_engine_lists_what_a_disturbance_dropped);
  RUN(dropped_tasks_come_back_when_an_outage_ends);
  RUN(an_amendment_and_a_measurement_are_repaired_for);
  RUN(an_alarm_rings_until_it_is_removed);
}
