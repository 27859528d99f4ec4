// Scenarios from C++: text, files, the builder, the queries, and ownership.
#include "check.hpp"

using cuesim::Scenario;

static const char pass[] = R"(scenario pass
epoch 100
time_limit 9000
event_limit 50
objective tasks
resource antenna capacity 2
window antenna 10 inf
outage antenna 20 30
store disk capacity 64 initial 4
task image duration 60
task_window image 0 500
task_priority image 5
task_mandatory image true
attribute image watts 35.5
attribute image band x-ray
change image disk 12 at end
task link duration 300 min 120
require link antenna 0.5
option link main
option_window link main 5 700
option_require link main antenna 1 setup 3 teardown 2
precedence image link lag 10
)";

static void builder_gives_what_the_text_gives() {
  Scenario built;
  built.set_name("pass");
  built.set_epoch(100);
  built.set_time_limit(9000);
  built.set_event_limit(50);
  built.set_objective(CUESIM_OBJECTIVE_TASKS);
  const auto antenna = built.add_resource("antenna", 2);
  built.add_resource_window(antenna, 10, CUESIM_FOREVER);
  built.add_outage(antenna, 20, 30);
  const auto disk = built.add_store("disk", 64, 4);
  const auto image = built.add_task(std::string("image"), 60);
  built.add_task_window(image, 0, 500);
  built.set_priority(image, 5);
  built.set_mandatory(image);
  built.set_attribute(image, "watts", 0);
  built.set_attribute(image, "watts", 35.5);
  built.set_attribute(image, "band", "x-ray");
  built.add_change(image, disk, 12, CUESIM_AT_END);
  const auto link = built.add_task("link", 300, 120);
  built.add_requirement(link, antenna, 0.5);
  const auto main = built.add_option(link, "main");
  built.add_task_window(link, 5, 700, main);
  built.add_requirement(link, antenna, 1, 3, 2, main);
  built.add_precedence(image, link, 10);

  CHECK_STRING(built.text(), Scenario::parse(pass).text());
  built.save("pass.scn");
  CHECK_STRING(Scenario::load("pass.scn").text(), file_text("pass.scn"));
}

static void queries_give_what_was_said() {
  const auto s = Scenario::parse(pass);
  CHECK_STRING(s.name(), "pass");
  CHECK_DOUBLE(s.epoch(), 100);
  CHECK(s.task_count() == 2 && s.resource_count() == 1 && s.store_count() == 1);
  CHECK(s.option_count(1) == 0 && s.option_count(2) == 1);
  CHECK(s.find_task("link") == 2 && s.find_resource("antenna") == 1 && s.find_store("disk") == 1);
  CHECK(s.find_option(2, "main") == 1 && !s.find_task("none"));
  CHECK_STRING(s.task_name(2) + s.resource_name(1) + s.store_name(1) + s.option_name(2, 1),
               "linkantennadiskmain");
  CHECK(s.resource_capacity(1) == 2 && s.store_capacity(1) == 64 && s.task_priority(1) == 5);
  CHECK(s.task_mandatory(1) && !s.task_mandatory(2));
  CHECK(s.task_duration(2).shortest == 120 && s.task_duration(2).longest == 300);
  const auto holds = s.requirements(2, 1);
  CHECK(holds.size() == 2 && holds[0].demand == 0.5 && holds[1].resource == 1);
  CHECK(s.requirements(1).empty());
  CHECK(s.attribute(1, "watts") == 35.5 && !s.attribute(2, "watts"));
  CHECK_STRING(s.attribute_text(1, "band"), "x-ray");
}

static void errors_are_exceptions() {
  CHECK_THROWS(Scenario::load("missing.scn"), CUESIM_ERROR_IO, "missing.scn");
  CHECK_THROWS(Scenario::parse("tsak a duration 1"), CUESIM_ERROR_FORMAT, "tsak");
  CHECK_THROWS(Scenario().add_task(std::string("a\0b", 3), 1), CUESIM_ERROR_ARGUMENT, "NUL");
}

static void a_scenario_moves_and_does_not_copy() {
  static_assert(!std::is_copy_constructible_v<Scenario>);
  auto first = Scenario::parse(pass);
  cuesim_scenario* const handle = first.get();
  Scenario second = std::move(first);
  CHECK(second.get() == handle);
  CHECK_THROWS(first.name(), CUESIM_ERROR_HANDLE, "null");
  second = Scenario();
  CHECK_STATUS(cuesim_scenario_free(handle), CUESIM_ERROR_HANDLE);
}

int main() {
  CHECK(cuesim::is_compatible());
  RUN(builder_gives_what_the_text_gives);
  RUN(queries_give_what_was_said);
  RUN(errors_are_exceptions);
  RUN(a_scenario_moves_and_does_not_copy);
}
