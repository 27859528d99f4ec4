/* Planning from C, and the timeline that an engine makes of a plan. */
#include "check.h"
#include "stage.h"

static const char PASS[] =
    "epoch 1000\n"
    "resource antenna capacity 1\n"
    "resource spare capacity 1\n"
    "window spare 0 1\n"
    "resource power capacity 0.3\n"
    "store recorder capacity 64 initial 1\n"
    "task image duration 60\n"
    "task_window image 100 1000\n"
    "require image power 0.1\n"
    "require image power 0.2\n"
    "change image recorder 12 at start\n"
    "attribute image heat_watts 35\n"
    "attribute image band \"X band\"\n"
    "task downlink duration 300\n"
    "change downlink recorder -12 at end\n"
    "option downlink backup\n"
    "option_require downlink backup spare 1\n"
    "option downlink main\n"
    "option_require downlink main antenna 1 setup 30 teardown 10\n"
    "precedence image downlink lag 40\n"
    "task huge duration 1\n"
    "require huge power 5\n"
    "task_mandatory image true\n"
    "task_mandatory huge true\n";
enum { IMAGE = 1, DOWNLINK, HUGE_TASK };
enum { ANTENNA = 1, SPARE, POWER };

static void plan_says_what_became_of_each_task(void) {
  cuesim_plan *plan = plan_of(PASS);
  cuesim_placement placement;
  CHECK_OK(cuesim_plan_placement(plan, DOWNLINK, &placement));
  CHECK(placement.status == CUESIM_PLACED && placement.option == 2);
  CHECK(placement.start == 200 && placement.end == 500);
  CHECK_FAILS(cuesim_plan_placement(plan, 4, &placement), CUESIM_ERROR_ARGUMENT, "no task 4");

  char text[1024];
  CHECK_OK(cuesim_plan_reason(plan, HUGE_TASK, text, sizeof text, NULL));
  CHECK_CONTAINS(text, "power");
  CHECK_OK(cuesim_plan_reason(plan, IMAGE, text, sizeof text, NULL));
  CHECK_TEXT(text, "");
  CHECK_OK(cuesim_plan_summary_text(plan, text, sizeof text, NULL));
  CHECK_CONTAINS(text, "antenna");

  int32_t statuses[3] = {0};
  double ends[3];
  int64_t length = 0;
  CHECK_STATUS(cuesim_plan_placements(plan, statuses, NULL, NULL, ends, 2, &length),
               CUESIM_ERROR_BUFFER);
  CHECK(length == 3 && statuses[0] == 0);
  CHECK_OK(cuesim_plan_placements(plan, statuses, NULL, NULL, ends, 3, &length));
  CHECK(statuses[2] == CUESIM_INFEASIBLE && ends[0] == 160 && ends[1] == 500);

  cuesim_figures figures;
  CHECK_OK(cuesim_plan_summary(plan, &figures));
  CHECK(figures.tasks_placed == 2 && figures.tasks_total == 3 && figures.tasks_infeasible == 1);
  CHECK(figures.value == 360 && figures.makespan == 500 && figures.effort == 0);
  CHECK(figures.mandatory_placed == 1 && figures.mandatory_bound == 1);
  double held;
  CHECK_OK(cuesim_plan_resource_use(plan, ANTENNA, &held, NULL));
  CHECK_DOUBLE(held, 340);
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_FAILS(cuesim_plan_summary(plan, &figures), CUESIM_ERROR_HANDLE, "freed");
}

static void edited_plan_loads_only_if_it_checks(void) {
  cuesim_plan *plan = plan_of(PASS), *loaded = NULL;
  cuesim_scenario *scenario;
  CHECK_OK(cuesim_plan_scenario(plan, &scenario));
  CHECK_OK(cuesim_plan_save(plan, "plan.csv"));
  CHECK_STATUS(cuesim_plan_save(plan, "nowhere/plan.csv"), CUESIM_ERROR_IO);
  write_file("early.csv", "task,status,start,end\nimage,placed,0,60\n");
  CHECK_FAILS(cuesim_plan_load(scenario, "early.csv", &loaded), CUESIM_ERROR_INVALID_PLAN, "image");
  write_file("other.csv", "a,b\n");
  CHECK_STATUS(cuesim_plan_load(scenario, "other.csv", &loaded), CUESIM_ERROR_FORMAT);
  CHECK_STATUS(cuesim_plan_load(scenario, "missing.csv", &loaded), CUESIM_ERROR_IO);
  CHECK(loaded == NULL);
  CHECK_OK(cuesim_plan_load(scenario, "plan.csv", &loaded));
  cuesim_placement placement;
  CHECK_OK(cuesim_plan_placement(loaded, DOWNLINK, &placement));
  CHECK(placement.start == 200 && placement.option == 2);
  CHECK_OK(cuesim_plan_free(loaded));
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_scenario_free(scenario));
}

static int32_t give_up(const cuesim_progress *progress, void *seen) {
  *(cuesim_progress *)seen = *progress;
  return 1;
}

static void planner_starts_from_a_plan_and_stops_when_told(void) {
  cuesim_scenario *scenario;
  cuesim_planner *planner;
  cuesim_plan *start, *plan;
  CHECK_OK(cuesim_scenario_parse(RIVALS, &scenario));
  write_file("both.csv", "task,status,start,end\nA,placed,6,12\nB,placed,0,5\n");
  CHECK_OK(cuesim_plan_load(scenario, "both.csv", &start));
  CHECK_OK(cuesim_planner_create(&planner));
  CHECK_FAILS(cuesim_planner_set_effort(planner, -1), CUESIM_ERROR_ARGUMENT, "negative");
  CHECK_FAILS(cuesim_planner_set_threads(planner, 0), CUESIM_ERROR_ARGUMENT, "at least 1");
  CHECK_FAILS(cuesim_planner_set_seconds(planner, -1), CUESIM_ERROR_ARGUMENT, "seconds");
  CHECK_OK(cuesim_planner_set_threads(planner, 2));
  CHECK_OK(cuesim_planner_set_seed(planner, -7));
  CHECK_OK(cuesim_planner_set_seconds(planner, 3600));
  cuesim_progress seen;
  CHECK_OK(cuesim_planner_on_progress(planner, give_up, &seen));
  CHECK_OK(cuesim_plan_create(scenario, planner, &plan));
  CHECK(seen.effort == 0 && seen.tasks_placed == 1 && seen.value == 6);
  CHECK_OK(cuesim_plan_free(plan));

  CHECK_OK(cuesim_planner_set_start(planner, start));
  CHECK_OK(cuesim_plan_free(start));
  CHECK_OK(cuesim_plan_create(scenario, planner, &plan));
  CHECK_INT(seen.tasks_placed, 2);
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_planner_free(planner));
  CHECK_OK(cuesim_scenario_free(scenario));
}

static void instant_has_ends_then_empty_tasks_then_starts(void) {
  cuesim_engine *engine = engine_of(
      "task late duration 1\n task_window late 0.3 9\n"
      "task second duration 0\n task first duration 0\n task third duration 0\n"
      "task_window third 0.3 9\n"
      "task early duration 0.2\n task_window early 0.1 9\n"
      "precedence early first\n precedence first second\n");
  CHECK_TEXT(play(engine),
             "+early@0.1 -early@0.3 +first@0.3 -first@0.3 +second@0.3 -second@0.3 "
             "+third@0.3 -third@0.3 +late@0.3 -late@1.3");
  CHECK_OK(cuesim_engine_free(engine));
}

static void epoch_is_added_exactly_and_rounded_once(void) {
  cuesim_engine *engine = engine_of("epoch 0.1\n task a duration 0.2\n");
  CHECK_DOUBLE(now_of(engine), 0.1);
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_DOUBLE(now_of(engine), 0.3);
  CHECK_OK(cuesim_engine_free(engine));
}

static void times_that_round_together_keep_their_exact_order(void) {
  cuesim_engine *engine = engine_of(
      "epoch 1e12\n task a duration 0.000001\n task b duration 0.000001\n precedence b a\n");
  CHECK_TEXT(play(engine), "+b@1e+12 -b@1e+12 +a@1e+12 -a@1e+12");
  CHECK_OK(cuesim_engine_free(engine));
}

static void engine_takes_the_limits_of_its_scenario(void) {
  cuesim_outcome outcome;
  cuesim_engine *engine = engine_of("epoch 10\n time_limit 14\n event_limit 1\n task a duration 5");
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK(outcome.reason == CUESIM_STOP_TIME_LIMIT && outcome.time == 10);
  CHECK_OK(cuesim_engine_set_time_limit(engine, 15));
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK(outcome.reason == CUESIM_STOP_EVENT_LIMIT && outcome.pending == 1);
  CHECK_OK(cuesim_engine_free(engine));
}

static void plan_beyond_the_end_of_time_makes_no_engine(void) {
  cuesim_plan *plan = plan_of("epoch 1e300\n task a duration 1e300\n");
  cuesim_engine *engine;
  CHECK_FAILS(cuesim_engine_create(plan, 1, &engine), CUESIM_ERROR_ARGUMENT, "above 1e300");
  CHECK_OK(cuesim_plan_free(plan));
}

static int32_t look_at_downlink(cuesim_engine *engine, const cuesim_event *event, void *calls) {
  if (event->task != DOWNLINK) return 0;
  ++*(int *)calls;
  CHECK_CONTAINS(trace_of(engine), "1200,start,downlink,2\n");
  cuesim_standing standing = standing_of(engine, event->task);
  CHECK(standing.phase == CUESIM_PHASE_RUNNING && standing.option == 2);
  CHECK(standing.start == event->time && standing.end == 1500);
  char text[32];
  CHECK_OK(cuesim_task_option_name(engine, event->task, text, sizeof text, NULL));
  CHECK_TEXT(text, "main");
  int32_t ids[2];
  double demands[2];
  int64_t length;
  CHECK_OK(cuesim_task_requirements(engine, event->task, ids, demands, 2, &length));
  CHECK(length == 1 && demands[0] == 1);
  CHECK_OK(cuesim_resource_name(engine, ids[0], text, sizeof text, NULL));
  CHECK_TEXT(text, "antenna");
  CHECK_OK(cuesim_engine_running(engine, ids, 2, &length));
  CHECK(length == 1 && ids[0] == DOWNLINK);
  return 0;
}

static void handler_learns_of_its_task_from_the_engine_alone(void) {
  cuesim_engine *engine = engine_of(PASS);
  int calls = 0;
  CHECK_OK(cuesim_engine_on_task_start(engine, look_at_downlink, &calls));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_INT(calls, 1);
  CHECK_INT(standing_of(engine, IMAGE).phase, CUESIM_PHASE_FINISHED);
  CHECK_INT(standing_of(engine, HUGE_TASK).phase, CUESIM_PHASE_UNPLACED);

  int32_t task;
  double watts = 0;
  char text[32];
  CHECK_OK(cuesim_task_find(engine, "image", &task));
  CHECK_OK(cuesim_task_attribute_number(engine, task, "heat_watts", &watts));
  CHECK_FAILS(cuesim_task_attribute_number(engine, DOWNLINK, "heat_watts", &watts),
              CUESIM_ERROR_NOT_FOUND, "task \"downlink\"");
  CHECK_DOUBLE(watts, 35);
  CHECK_OK(cuesim_task_attribute_text(engine, task, "band", text, sizeof text, NULL));
  CHECK_TEXT(text, "X band");

  cuesim_scenario *scenario;
  CHECK_OK(cuesim_engine_scenario(engine, &scenario));
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_OK(cuesim_scenario_task_count(scenario, &task));
  CHECK_INT(task, 3);
  CHECK_OK(cuesim_scenario_free(scenario));
}

static void loads_count_margins_and_levels_follow_the_edges(void) {
  static const struct {
    double time, power, antenna, level;
  } rows[] = {{1000, 0, 0, 1},  {1100, 0.3, 0, 13}, {1160, 0, 0, 13}, {1170, 0, 1, 13},
              {1200, 0, 1, 13}, {1500, 0, 1, 1},    {1510, 0, 0, 1}};
  cuesim_engine *engine = engine_of(PASS);
  int32_t power, recorder;
  CHECK_OK(cuesim_resource_find(engine, "power", &power));
  CHECK_OK(cuesim_store_find(engine, "recorder", &recorder));
  for (size_t row = 0; row < sizeof rows / sizeof *rows; ++row) {
    double value;
    CHECK_OK(cuesim_engine_advance_to(engine, rows[row].time, NULL));
    CHECK_OK(cuesim_resource_load(engine, power, &value));
    CHECK_DOUBLE(value, rows[row].power);
    CHECK_OK(cuesim_resource_load(engine, ANTENNA, &value));
    CHECK_DOUBLE(value, rows[row].antenna);
    CHECK_OK(cuesim_store_level(engine, recorder, &value));
    CHECK_DOUBLE(value, rows[row].level);
  }
  CHECK_OK(cuesim_engine_free(engine));
}

static void a_plan_says_where_its_stores_are_out_of_range(void) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_excursion spans[2];
  int64_t length;
  CHECK_OK(cuesim_scenario_parse("store well capacity 9\n store tank capacity 9 initial 5 floor 2\n"
                                 "store_flow tank -1 0 5\n store_flow tank 2 5 10",
                                 &scenario));
  CHECK_OK(cuesim_plan_create(scenario, NULL, &plan));
  CHECK_STATUS(cuesim_plan_out_of_range(plan, spans, 1, &length), CUESIM_ERROR_BUFFER);
  CHECK_OK(cuesim_plan_out_of_range(plan, spans, length, &length));
  CHECK(length == 2 && spans[0].store == 2 && spans[1].store == 2);
  CHECK(spans[0].start == 3 && spans[0].end == 6 && spans[0].worst == 0);
  CHECK(spans[1].start == 9.5 && spans[1].end == 10 && spans[1].worst == 10);
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_scenario_free(scenario));
}

int main(void) {
  RUN(a_plan_says_where_its_stores_are_out_of_range);
  RUN(plan_says_what_became_of_each_task);
  RUN(edited_plan_loads_only_if_it_checks);
  RUN(planner_starts_from_a_plan_and_stops_when_told);
  RUN(instant_has_ends_then_empty_tasks_then_starts);
  RUN(epoch_is_added_exactly_and_rounded_once);
  RUN(times_that_round_together_keep_their_exact_order);
  RUN(engine_takes_the_limits_of_its_scenario);
  RUN(plan_beyond_the_end_of_time_makes_no_engine);
  RUN(handler_learns_of_its_task_from_the_engine_alone);
  RUN(loads_count_margins_and_levels_follow_the_edges);
  return 0;
}
