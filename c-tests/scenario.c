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
  REFUSED(cuesim_scenario_set_priority(s, SEND, -1), "not -1 (task \"send\")");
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
  RUN(a_saved_scenario_loads_again);
  RUN(a_bad_file_gives_every_error_and_no_scenario);
  return 0;
}
