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

static void physics_is_built_as_it_is_read_and_can_be_followed() {
  Scenario s;
  const auto crane = s.add_resource("crane", 1);
  s.add_resource_capacity(crane, 2, 10, 20);
  s.set_initial_state(crane, "empty");
  s.set_transition(crane, "*", "laden", 8);
  s.set_motion(crane, 30, CUESIM_PER_MINUTE);
  const auto fuel = s.add_store_with_floor("fuel", 50, 40, 5);
  s.set_clamp(fuel, CUESIM_CLAMP_TOP);
  s.add_store_flow(fuel, 0.1, CUESIM_PER_HOUR, 0, 900);
  const auto lift = s.add_task("lift", 60), rest = s.add_task("rest", 5);
  s.add_requirement_in(lift, crane, 1, "laden");
  s.add_flow(lift, fuel, -12, CUESIM_PER_HOUR);
  s.add_position(lift, crane, {0, 2}, 0);
  s.add_position(lift, crane, {8, 4}, 100);
  s.set_due(lift, 300, 2, CUESIM_PER_MINUTE);
  const auto fast = s.add_option(lift, "fast");
  s.set_option_priority(lift, fast, 0.5);
  s.add_flow(lift, fuel, -1, CUESIM_PER_MINUTE, fast);
  s.add_option_change(lift, fast, fuel, -2, CUESIM_AT_START);
  s.add_precedence_between(lift, CUESIM_AT_START, rest, CUESIM_AT_START);
  s.add_spacing(rest, CUESIM_AT_END, lift, CUESIM_AT_END, -CUESIM_FOREVER, 9);

  const auto read = Scenario::parse(R"(resource crane capacity 1 initial empty
    resource_capacity crane 2 10 20
    transition crane * laden 8
    motion crane speed 30/min
    store fuel capacity 50 initial 40 floor 5 clamp top
    store_flow fuel 0.1/h 0 900
    task lift duration 60
    task rest duration 5
    require lift crane 1 in laden
    flow lift fuel -12/h
    position lift crane 0 2 at 0
    position lift crane 8 4 at 100
    task_due lift 300 late 2/min
    option lift fast priority 0.5
    option_flow lift fast fuel -1/min
    option_change lift fast fuel -2 at start
    precedence lift rest from start to start
    spacing rest lift from end to end lag -inf max_lag 9)");
  CHECK_STRING(s.text(), read.text());
  CHECK(s.store_floor(fuel) == 5 && s.task_flow(lift, fuel, CUESIM_PER_HOUR, fast) == -72);
  CHECK_STRING(s.task_state(lift, crane), "laden");
  CHECK(s.task_position(lift, crane, 50) == std::vector<double>({4, 3, 0}));
  CHECK(s.task_position(rest, crane, 50).empty());
}

static void doubts_about_files_reach_the_host() {
  write_file("jobs.csv", "name;seconds\na;1.100\n");
  write_file("jobs.scn", "each j in jobs.csv\n task {j.name} duration {j.seconds}\nend\n");
  write_file("plan.csv", "task;status;option;start;end\na;placed;;0;1.100\n");
  const auto s = Scenario::load("jobs.scn");
  CHECK(contains(s.warnings(), "jobs.csv:2: "));
  CHECK(contains(cuesim::Plan::load(s, "plan.csv").warnings(), "plan.csv:2: "));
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
  RUN(physics_is_built_as_it_is_read_and_can_be_followed);
  RUN(doubts_about_files_reach_the_host);
  RUN(errors_are_exceptions);
  RUN(a_scenario_moves_and_does_not_copy);
}
