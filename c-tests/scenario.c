/* Loading, building, saving and querying scenarios. */
#include <float.h>
#include <math.h>

#include "check.h"

static const char TEXT[] =
    "scenario night shift\n"
    "epoch 1500000000.25\n"
    "time_limit 1500086400\n"
    "event_limit 5000\n"
    "objective tasks\n"
    "\n"
    "resource dish capacity 1\n"
    "window dish 0 500\n"
    "window dish 900 inf\n"
    "outage dish 100 130.5\n"
    "resource \"main bus\" capacity 0.3\n"
    "store disk capacity 32 initial 4\n"
    "\n"
    "task survey duration 90 min 45\n"
    "task_window survey 10 inf\n"
    "task_priority survey 2.5\n"
    "task_mandatory survey true\n"
    "change survey disk 8 at start\n"
    "attribute survey watts 0.1\n"
    "attribute survey target \"M 31\"\n"
    "\n"
    "task send duration 60\n"
    "require send \"main bus\" 0.2 setup 5\n"
    "change send disk -8 at end\n"
    "option send slow\n"
    "option send fast duration 20\n"
    "option_require send fast dish 1 setup 3 teardown 2\n"
    "option_window send fast 900 1000\n"
    "\n"
    "precedence survey send lag 0.5\n";

enum { SURVEY = 1, SEND = 2, DISH = 1, BUS = 2, DISK = 1, FAST = 2 };

static cuesim_scenario *parsed(void) {
  cuesim_scenario *scenario;
  CHECK_OK(cuesim_scenario_parse(TEXT, &scenario));
  return scenario;
}

static void check_text_and_free(cuesim_scenario *scenario) {
  char text[sizeof TEXT];
  CHECK_OK(cuesim_scenario_text(scenario, text, sizeof text, NULL));
  CHECK_TEXT(text, TEXT);
  CHECK_OK(cuesim_scenario_free(scenario));
}

static void the_builder_makes_what_the_reader_does(void) {
  cuesim_scenario *s;
  int32_t dish, bus, disk, survey, send, fast;
  CHECK_OK(cuesim_scenario_create(&s));
  CHECK_OK(cuesim_scenario_set_name(s, "night shift"));
  CHECK_OK(cuesim_scenario_set_epoch(s, 1500000000.25));
  CHECK_OK(cuesim_scenario_set_time_limit(s, 1500086400));
  CHECK_OK(cuesim_scenario_set_event_limit(s, 5000));
  CHECK_OK(cuesim_scenario_set_objective(s, CUESIM_OBJECTIVE_TASKS));
  CHECK_OK(cuesim_scenario_add_resource(s, "dish", 1, &dish));
  CHECK_OK(cuesim_scenario_add_resource(s, "main bus", 0.3, &bus));
  CHECK_OK(cuesim_scenario_add_resource_window(s, dish, 900, INFINITY));
  CHECK_OK(cuesim_scenario_add_resource_window(s, dish, 200, 500));
  CHECK_OK(cuesim_scenario_add_resource_window(s, dish, -0.0, 200));
  CHECK_OK(cuesim_scenario_add_outage(s, dish, 100, 130.5));
  CHECK_OK(cuesim_scenario_add_store(s, "disk", 32, 4, &disk));
  CHECK_OK(cuesim_scenario_add_task(s, "survey", 90, 45, &survey));
  CHECK_OK(cuesim_scenario_add_task(s, "send", 60, 0, &send));
  CHECK_OK(cuesim_scenario_add_task_window(s, survey, 0, 10, DBL_MAX));
  CHECK_OK(cuesim_scenario_set_priority(s, survey, 2.5));
  CHECK_OK(cuesim_scenario_set_mandatory(s, survey, 1));
  CHECK_OK(cuesim_scenario_add_change(s, survey, disk, 8, CUESIM_AT_START));
  CHECK_OK(cuesim_scenario_set_attribute_text(s, survey, "watts", "replaced next"));
  CHECK_OK(cuesim_scenario_set_attribute_number(s, survey, "watts", 0.1));
  CHECK_OK(cuesim_scenario_set_attribute_text(s, survey, "target", "M 31"));
  CHECK_OK(cuesim_scenario_add_requirement(s, send, 0, bus, 0.2, 5, 0));
  CHECK_OK(cuesim_scenario_add_change(s, send, disk, -8, CUESIM_AT_END));
  CHECK_OK(cuesim_scenario_add_option(s, send, "slow", CUESIM_SAME_DURATION, NULL));
  CHECK_OK(cuesim_scenario_add_option(s, send, "fast", 20, &fast));
  CHECK_OK(cuesim_scenario_add_requirement(s, send, fast, dish, 1, 3, 2));
  CHECK_OK(cuesim_scenario_add_task_window(s, send, fast, 900, 1000));
  CHECK_OK(cuesim_scenario_add_precedence(s, survey, send, 0.5, CUESIM_FOREVER));
  CHECK(dish == DISH && bus == BUS && disk == DISK && send == SEND && fast == FAST);
  check_text_and_free(s);
}

#define REFUSED(call, part) CHECK_FAILS(call, CUESIM_ERROR_ARGUMENT, part)

static void a_refused_call_names_its_cause_and_changes_nothing(void) {
  cuesim_scenario *s = parsed();
  int32_t id = -7;
  REFUSED(cuesim_scenario_set_name(s, "caf\xe9"), "not UTF-8");
  REFUSED(cuesim_scenario_set_epoch(s, NAN), "`epoch` is not a finite number");
  REFUSED(cuesim_scenario_set_time_limit(s, -INFINITY), "not a finite number");
  REFUSED(cuesim_scenario_set_event_limit(s, -1), "negative");
  REFUSED(cuesim_scenario_set_objective(s, 2), "CUESIM_OBJECTIVE_*");
  REFUSED(cuesim_scenario_add_resource(s, "dish", 1, &id), "defined twice");
  REFUSED(cuesim_scenario_add_resource(s, NULL, 1, &id), "`name` is null");
  REFUSED(cuesim_scenario_add_store(s, "tank", 1, 2, &id), "above capacity 1 (store \"tank\")");
  REFUSED(cuesim_scenario_add_task(s, "long", 1e301, 0, &id), "out of range");
  REFUSED(cuesim_scenario_add_outage(s, DISH, 2, 1), "(resource \"dish\")");
  REFUSED(cuesim_scenario_set_priority(s, 0, 1), "no task 0: they are numbered from 1 to 2");
  REFUSED(cuesim_scenario_set_option_priority(s, SEND, FAST, -1), "not -1 (task \"send\")");
  REFUSED(cuesim_scenario_add_option(s, SURVEY, "short", 5, &id), "elastic");
  REFUSED(cuesim_scenario_add_option(s, SEND, "short", -2, &id), "zero or more");
  REFUSED(cuesim_scenario_add_task_window(s, SURVEY, 1, 0, 1), "no option 1");
  REFUSED(cuesim_scenario_add_requirement(s, SEND, 0, INT32_MIN, 1, 0, 0), "no resource");
  REFUSED(cuesim_scenario_add_change(s, SEND, DISK, 1, 2), "CUESIM_AT_*");
  REFUSED(cuesim_scenario_add_precedence(s, SEND, SURVEY, 0, 9), "survey -> send -> survey");
  CHECK_INT(id, -7);
  check_text_and_free(s);
}

/* Each call gives its answer in `id`, `number` or `text`. */
#define GIVES_ID(call, expected) \
  do { \
    CHECK_OK(call); \
    CHECK_INT(id, expected); \
  } while (0)
#define GIVES_NUMBER(call, expected) \
  do { \
    CHECK_OK(call); \
    CHECK_DOUBLE(number, expected); \
  } while (0)
#define GIVES_TEXT(call, expected) \
  do { \
    CHECK_OK(call); \
    CHECK_TEXT(text, expected); \
  } while (0)

static void queries_give_what_the_text_says(void) {
  cuesim_scenario *s = parsed();
  int32_t id;
  double number;
  char text[16];
  GIVES_TEXT(cuesim_scenario_name(s, text, sizeof text, NULL), "night shift");
  GIVES_NUMBER(cuesim_scenario_epoch(s, &number), 1500000000.25);
  GIVES_ID(cuesim_scenario_task_count(s, &id), 2);
  GIVES_ID(cuesim_scenario_store_count(s, &id), 1);
  GIVES_ID(cuesim_scenario_resource_count(s, &id), 2);
  GIVES_ID(cuesim_scenario_option_count(s, SURVEY, &id), 0);
  GIVES_ID(cuesim_scenario_option_count(s, SEND, &id), 2);
  GIVES_ID(cuesim_scenario_find_task(s, "survey", &id), SURVEY);
  GIVES_ID(cuesim_scenario_find_resource(s, "main bus", &id), BUS);
  GIVES_ID(cuesim_scenario_find_store(s, "disk", &id), DISK);
  GIVES_ID(cuesim_scenario_find_option(s, SEND, "fast", &id), FAST);
  GIVES_TEXT(cuesim_scenario_task_name(s, SEND, text, sizeof text, NULL), "send");
  GIVES_TEXT(cuesim_scenario_resource_name(s, DISH, text, sizeof text, NULL), "dish");
  GIVES_TEXT(cuesim_scenario_store_name(s, DISK, text, sizeof text, NULL), "disk");
  GIVES_TEXT(cuesim_scenario_option_name(s, SEND, FAST, text, sizeof text, NULL), "fast");
  GIVES_TEXT(cuesim_scenario_option_name(s, SURVEY, 0, text, sizeof text, NULL), "");
  GIVES_NUMBER(cuesim_scenario_resource_capacity(s, BUS, &number), 0.3);
  GIVES_NUMBER(cuesim_scenario_store_capacity(s, DISK, &number), 32);
  GIVES_NUMBER(cuesim_scenario_task_duration(s, SURVEY, 0, &number, NULL), 45);
  GIVES_NUMBER(cuesim_scenario_task_duration(s, SURVEY, 0, NULL, &number), 90);
  GIVES_NUMBER(cuesim_scenario_task_duration(s, SEND, FAST, &number, NULL), 20);
  GIVES_NUMBER(cuesim_scenario_task_priority(s, SURVEY, &number), 2.5);
  GIVES_ID(cuesim_scenario_task_mandatory(s, SURVEY, &id), 1);
  GIVES_ID(cuesim_scenario_task_mandatory(s, SEND, &id), 0);
  GIVES_TEXT(cuesim_scenario_attribute_text(s, SURVEY, "target", text, sizeof text, NULL), "M 31");
  GIVES_TEXT(cuesim_scenario_attribute_text(s, SURVEY, "watts", text, sizeof text, NULL), "0.1");
  GIVES_NUMBER(cuesim_scenario_attribute_number(s, SURVEY, "watts", &number), 0.1);

  REFUSED(cuesim_scenario_attribute_number(s, SURVEY, "target", &number), "not a number");
  CHECK_FAILS(cuesim_scenario_attribute_number(s, SEND, "watts", &number), CUESIM_ERROR_NOT_FOUND,
              "no attribute is named \"watts\" (task \"send\")");
  CHECK_DOUBLE(number, 0.1);
  CHECK_FAILS(cuesim_scenario_find_task(s, "dish", &id), CUESIM_ERROR_NOT_FOUND, "dish");
  CHECK_OK(cuesim_scenario_free(s));
}

static void requirements_are_the_tasks_and_then_the_options(void) {
  cuesim_scenario *s = parsed();
  int32_t resources[2] = {0, 0};
  double demands[2] = {0, 0};
  int64_t length;
  CHECK_OK(cuesim_scenario_requirements(s, SEND, 0, NULL, NULL, 0, &length));
  CHECK_INT(length, 1);
  CHECK_STATUS(cuesim_scenario_requirements(s, SEND, FAST, resources, demands, 1, &length),
               CUESIM_ERROR_BUFFER);
  REFUSED(cuesim_scenario_requirements(s, SEND, FAST, resources, NULL, 2, &length), "null");
  CHECK(length == 2 && resources[0] == 0);
  CHECK_OK(cuesim_scenario_requirements(s, SEND, FAST, resources, demands, 2, &length));
  CHECK(resources[0] == BUS && demands[0] == 0.2 && resources[1] == DISH && demands[1] == 1);
  CHECK_OK(cuesim_scenario_free(s));
}

static const char PHYSICS[] =
    "horizon 1d\n"
    "resource arm capacity 2 initial cold\n resource_capacity arm 0.5 100 inf\n"
    "transition arm cold * 30\n motion arm speed 90/min acceleration 0.1 settle 2 by angle\n"
    "store cell capacity 80 initial 60 floor 20 clamp top\n store_flow cell 0.1/d 0 inf\n"
    "store bin capacity 9 clamp bottom\n"
    "task look duration 60\n task_priority look -2\n task_due look 500 late 3/h early 1/h\n"
    "require look arm 1 setup 4 teardown 5 in hot\n flow look cell -420/h\n"
    "position look arm 1 0 0 at 100\n position look arm 0 1 4 at 200\n"
    "task dump duration 9\n option dump far priority 0.5\n option_require dump far arm 1 in cold\n"
    "option_flow dump far bin -1\n option_change dump far cell -3 at start\n"
    "option_position dump far arm 0 0 1\n"
    "precedence look dump lag -5\n precedence look dump from start to end lag -inf max_lag 70\n"
    "spacing dump look from end to end lag -90 max_lag -1\n";

enum { ARM = 1, CELL = 1, BIN = 2, LOOK = 1, DUMP = 2, FAR = 1 };

static void check_equals_physics_and_free(cuesim_scenario *scenario) {
  cuesim_scenario *read;
  char text[1024], expected[1024];
  CHECK_OK(cuesim_scenario_parse(PHYSICS, &read));
  CHECK_OK(cuesim_scenario_text(read, expected, sizeof expected, NULL));
  CHECK_OK(cuesim_scenario_text(scenario, text, sizeof text, NULL));
  CHECK_TEXT(text, expected);
  CHECK_OK(cuesim_scenario_free(read));
  CHECK_OK(cuesim_scenario_free(scenario));
}

static void flows_states_and_motion_are_built_as_they_are_read(void) {
  cuesim_scenario *s;
  CHECK_OK(cuesim_scenario_create(&s));
  CHECK_OK(cuesim_scenario_set_horizon(s, 86400));
  CHECK_OK(cuesim_scenario_add_resource(s, "arm", 2, NULL));
  CHECK_OK(cuesim_scenario_set_initial_state(s, ARM, "cold"));
  CHECK_OK(cuesim_scenario_add_resource_capacity(s, ARM, 0.5, 100, CUESIM_FOREVER));
  CHECK_OK(cuesim_scenario_set_transition(s, ARM, "cold", "*", 30));
  CHECK_OK(cuesim_scenario_set_motion(s, ARM, 90, CUESIM_PER_MINUTE, 0.1, 2, CUESIM_BY_ANGLE));
  CHECK_OK(cuesim_scenario_add_store_with_floor(s, "cell", 80, 60, 20, NULL));
  CHECK_OK(cuesim_scenario_set_clamp(s, CELL, CUESIM_CLAMP_TOP));
  CHECK_OK(cuesim_scenario_add_store_flow(s, CELL, 0.1, CUESIM_PER_DAY, 0, INFINITY));
  CHECK_OK(cuesim_scenario_add_store(s, "bin", 9, 0, NULL));
  CHECK_OK(cuesim_scenario_set_clamp(s, BIN, CUESIM_CLAMP_BOTTOM));
  CHECK_OK(cuesim_scenario_add_task(s, "look", 60, 0, NULL));
  CHECK_OK(cuesim_scenario_set_priority(s, LOOK, -2));
  CHECK_OK(cuesim_scenario_set_due(s, LOOK, 500, 3, 1, CUESIM_PER_HOUR));
  CHECK_OK(cuesim_scenario_add_requirement_in(s, LOOK, 0, ARM, 1, 4, 5, "hot"));
  CHECK_OK(cuesim_scenario_add_flow(s, LOOK, 0, CELL, -420, CUESIM_PER_HOUR));
  CHECK_OK(cuesim_scenario_add_position(s, LOOK, 0, ARM, (double[]){0, 1, 4}, 3, 200));
  CHECK_OK(cuesim_scenario_add_position(s, LOOK, 0, ARM, (double[]){1, 0, 0}, 3, 100));
  CHECK_OK(cuesim_scenario_add_task(s, "dump", 9, 0, NULL));
  CHECK_OK(cuesim_scenario_add_option(s, DUMP, "far", CUESIM_SAME_DURATION, NULL));
  CHECK_OK(cuesim_scenario_set_option_priority(s, DUMP, FAR, 0.5));
  CHECK_OK(cuesim_scenario_add_requirement_in(s, DUMP, FAR, ARM, 1, 0, 0, "cold"));
  CHECK_OK(cuesim_scenario_add_flow(s, DUMP, FAR, BIN, -1, CUESIM_PER_SECOND));
  CHECK_OK(cuesim_scenario_add_option_change(s, DUMP, FAR, CELL, -3, CUESIM_AT_START));
  CHECK_OK(cuesim_scenario_add_position(s, DUMP, FAR, ARM, (double[]){0, 0, 1}, 3, CUESIM_FOREVER));
  CHECK_OK(cuesim_scenario_add_precedence(s, LOOK, DUMP, -5, CUESIM_FOREVER));
  CHECK_OK(cuesim_scenario_add_precedence_between(s, LOOK, CUESIM_AT_START, DUMP, CUESIM_AT_END,
                                                  -CUESIM_FOREVER, 70));
  CHECK_OK(cuesim_scenario_add_spacing(s, DUMP, CUESIM_AT_END, LOOK, CUESIM_AT_END, -90, -1));
  check_equals_physics_and_free(s);
}

static void refused_physics_names_its_cause_and_changes_nothing(void) {
  cuesim_scenario *s;
  const double up[] = {0, 0, 1};
  CHECK_OK(cuesim_scenario_parse(PHYSICS, &s));
  REFUSED(cuesim_scenario_add_store_with_floor(s, "low", 9, 1, 2, NULL), "below floor 2");
  REFUSED(cuesim_scenario_set_clamp(s, BIN, 3), "CUESIM_CLAMP_* (store \"bin\")");
  REFUSED(cuesim_scenario_add_flow(s, LOOK, 0, CELL, 1, 30), "30 is not one of CUESIM_PER_*");
  REFUSED(cuesim_scenario_set_horizon(s, CUESIM_FOREVER), "never ends");
  REFUSED(cuesim_scenario_add_option_change(s, DUMP, 0, CELL, 1, CUESIM_AT_END), "no option 0");
  REFUSED(cuesim_scenario_add_requirement_in(s, LOOK, 0, ARM, 1, 0, 0, "*"), "any state");
  REFUSED(cuesim_scenario_set_motion(s, ARM, 1, 1, 1, 0, CUESIM_BY_DISTANCE), "has positions");
  REFUSED(cuesim_scenario_add_position(s, LOOK, 0, ARM, up, 2, 300), "three coordinates");
  REFUSED(cuesim_scenario_add_position(s, LOOK, 0, ARM, up, 3, 200), "two positions at one time");
  REFUSED(cuesim_scenario_add_spacing(s, LOOK, 0, LOOK, 1, 0, 9), "from itself");
  REFUSED(cuesim_scenario_add_spacing(s, LOOK, 0, DUMP, 1, NAN, 9), "`lag` is not a finite");
  REFUSED(cuesim_scenario_set_due(s, LOOK, 5, -1, 0, CUESIM_PER_DAY), "late must be zero or more");
  check_equals_physics_and_free(s);
}

static void a_host_can_follow_a_tasks_flow_state_and_position(void) {
  cuesim_scenario *s;
  double number, at[3];
  int64_t length;
  char text[8];
  CHECK_OK(cuesim_scenario_parse(PHYSICS, &s));
  GIVES_NUMBER(cuesim_scenario_store_floor(s, CELL, &number), 20);
  GIVES_NUMBER(cuesim_scenario_task_flow(s, LOOK, 0, CELL, CUESIM_PER_MINUTE, &number), -7);
  GIVES_NUMBER(cuesim_scenario_task_flow(s, DUMP, FAR, BIN, CUESIM_PER_HOUR, &number), -3600);
  GIVES_NUMBER(cuesim_scenario_task_flow(s, DUMP, 0, BIN, CUESIM_PER_HOUR, &number), 0);
  GIVES_TEXT(cuesim_scenario_task_state(s, DUMP, FAR, ARM, text, sizeof text, NULL), "cold");
  GIVES_TEXT(cuesim_scenario_task_state(s, DUMP, 0, ARM, text, sizeof text, NULL), "");
  const double times[] = {-1, 125, 200, 900};
  const double expected[][3] = {{1}, {0.75, 0.25, 1}, {0, 1, 4}, {0, 1, 4}};
  for (int i = 0; i < 4; i++) {
    CHECK_OK(cuesim_scenario_task_position(s, LOOK, 0, ARM, times[i], at, 3, &length));
    CHECK(length == 3 && memcmp(at, expected[i], sizeof at) == 0);
  }
  CHECK_OK(cuesim_scenario_task_position(s, DUMP, 0, ARM, 0, at, 3, &length));
  CHECK_INT(length, 0);
  CHECK_OK(cuesim_scenario_free(s));
}

/* Among semicolons, 1.100 may be a spreadsheet's way to write 1100. */
static void doubts_about_tables_and_plan_files_reach_the_host(void) {
  cuesim_scenario *s;
  cuesim_plan *plan;
  char text[512];
  write_file("jobs.csv", "name;seconds\na;1.100\n");
  write_file("jobs.scn", "each j in jobs.csv\n task {j.name} duration {j.seconds}\nend\n");
  CHECK_OK(cuesim_scenario_load("jobs.scn", &s));
  CHECK_OK(cuesim_scenario_warnings(s, text, sizeof text, NULL));
  CHECK_CONTAINS(text, "jobs.csv:2: ");

  CHECK_OK(cuesim_plan_create(s, NULL, &plan));
  GIVES_TEXT(cuesim_plan_warnings(plan, text, sizeof text, NULL), "");
  CHECK_OK(cuesim_plan_free(plan));
  write_file("plan.csv", "task;status;option;start;end\na;placed;;0;1.100\n");
  CHECK_OK(cuesim_plan_load(s, "plan.csv", &plan));
  CHECK_OK(cuesim_plan_warnings(plan, text, sizeof text, NULL));
  CHECK_CONTAINS(text, "plan.csv:2: ");
  CHECK_OK(cuesim_plan_free(plan));

  write_file("plan.csv", "task;status;option;start;end\na;placed;;0;2.100\n");
  CHECK_FAILS(cuesim_plan_load(s, "plan.csv", &plan), CUESIM_ERROR_INVALID_PLAN,
              "warning: plan.csv:2");
  write_file("plan.csv", "task,status,option,start,end\na,placed,,0,2\ngone,placed,,0,1\n");
  CHECK_OK(cuesim_plan_mend(s, "plan.csv", NULL, &plan));
  CHECK_OK(cuesim_plan_warnings(plan, text, sizeof text, NULL));
  CHECK_CONTAINS(text, "gone");
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_scenario_free(s));
}

static void a_saved_scenario_loads_again(void) {
  cuesim_scenario *s = parsed();
  CHECK_FAILS(cuesim_scenario_save(s, "absent/a.scn"), CUESIM_ERROR_IO, "absent/a.scn");
  CHECK_OK(cuesim_scenario_save(s, "a.scn"));
  CHECK_OK(cuesim_scenario_free(s));
  CHECK_FAILS(cuesim_scenario_free(s), CUESIM_ERROR_HANDLE, "freed");
  CHECK_OK(cuesim_scenario_load("a.scn", &s));
  check_text_and_free(s);
}

static void a_bad_file_gives_every_error_and_no_scenario(void) {
  cuesim_scenario *s = NULL;
  CHECK_FAILS(cuesim_scenario_load("absent.scn", &s), CUESIM_ERROR_IO, "absent.scn");
  write_file("bad.scn", "task a duration 1,5\nrequire a dish 1\n");
  CHECK_FAILS(cuesim_scenario_load("bad.scn", &s), CUESIM_ERROR_FORMAT, "bad.scn:1:17: ");
  CHECK_CONTAINS(cuesim_last_error(), "\nbad.scn:2:11: unknown resource `dish`");
  CHECK(s == NULL);
}

int main(void) {
  RUN(the_builder_makes_what_the_reader_does);
  RUN(a_refused_call_names_its_cause_and_changes_nothing);
  RUN(queries_give_what_the_text_says);
  RUN(requirements_are_the_tasks_and_then_the_options);
  RUN(flows_states_and_motion_are_built_as_they_are_read);
  RUN(refused_physics_names_its_cause_and_changes_nothing);
  RUN(a_host_can_follow_a_tasks_flow_state_and_position);
  RUN(doubts_about_tables_and_plan_files_reach_the_host);
  RUN(a_saved_scenario_loads_again);
  RUN(a_bad_file_gives_every_error_and_no_scenario);
  return 0;
}
