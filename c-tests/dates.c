/* Dates, a time step, a horizon, pins and tables, from C. */
#include "check.h"
#include "stage.h"

static void builder_says_what_the_text_says(void) {
  cuesim_scenario *scenario;
  double number;
  char text[512];
  CHECK_OK(cuesim_scenario_parse("resource r capacity 1\n task a duration 2min\n option a o", &scenario));
  CHECK_OK(cuesim_scenario_time_step(scenario, &number));
  CHECK_DOUBLE(number, 0);
  CHECK_OK(cuesim_scenario_horizon(scenario, &number));
  CHECK_DOUBLE(number, CUESIM_FOREVER);
  CHECK_FAILS(cuesim_scenario_to_date(scenario, 0, text, sizeof text, NULL), CUESIM_ERROR_STATE,
              "needs an epoch with a date");
  CHECK_FAILS(cuesim_scenario_set_time_step(scenario, 50), CUESIM_ERROR_ARGUMENT, "task `a`");
  CHECK_OK(cuesim_scenario_set_epoch_date(scenario, "1 Mar 2027 00:00:00"));
  CHECK_OK(cuesim_scenario_set_time_step(scenario, 60));
  CHECK_OK(cuesim_scenario_set_horizon(scenario, 3600));
  CHECK_FAILS(cuesim_scenario_set_pin(scenario, 1, 90, CUESIM_FOREVER, 0), CUESIM_ERROR_ARGUMENT,
              "not a multiple of the time step");
  CHECK_OK(cuesim_scenario_set_pin(scenario, 1, 60, 180, 1));
  CHECK_OK(cuesim_scenario_set_task_needs_option(scenario, 1));
  CHECK_OK(cuesim_scenario_set_task_needs_window(scenario, 1));
  CHECK_OK(cuesim_scenario_set_resource_needs_window(scenario, 1));
  CHECK_OK(cuesim_scenario_text(scenario, text, sizeof text, NULL));
  CHECK_TEXT(text,
             "epoch 2027-03-01T00:00:00Z\ntime_step 60\nhorizon 3600\n\n"
             "resource r capacity 1\nresource_needs r window\n\n"
             "task a duration 120\ntask_needs a window\ntask_needs a option\noption a o\n"
             "pin a 60 end 180 option o\n");
  CHECK_OK(cuesim_scenario_free(scenario));
}

static void clock_and_dates_convert_both_ways(void) {
  cuesim_engine *engine = engine_of("epoch 1000 2027-03-01T00:00");
  char date[31];
  double time;
  CHECK_OK(cuesim_engine_to_clock(engine, "2027-060T01:00:00.123456789", &time));
  CHECK_DOUBLE(time, 4600.123456789);
  CHECK_OK(cuesim_engine_to_date(engine, time, date, sizeof date, NULL));
  CHECK_TEXT(date, "2027-03-01T01:00:00.123456789Z");
  CHECK_FAILS(cuesim_engine_to_clock(engine, "2027-06-30T23:59:60", &time), CUESIM_ERROR_ARGUMENT,
              "leap second");
  CHECK_OK(cuesim_engine_free(engine));
}

static void repair_keeps_to_the_step_and_warns_of_the_horizon(void) {
  cuesim_engine *engine = engine_of(
      "time_step 10\n horizon 40\n resource r capacity 1\n"
      "each i every 1 from 0 to 3\n task t{i} duration 10\n require t{i} r 1\n end");
  CHECK_OK(cuesim_engine_advance_to(engine, 4, NULL));
  CHECK_OK(cuesim_task_extend(engine, 1, 0.5, NULL));
  CHECK_DOUBLE(standing_of(engine, 2).start, 20);
  CHECK_OK(cuesim_task_extend(engine, 1, 30, NULL));
  CHECK_CONTAINS(trace_of(engine), "t1 overruns the horizon");
  CHECK_TEXT(play(engine), "-t1@40.5");
  CHECK_OK(cuesim_engine_free(engine));
}

static void only_a_file_may_name_a_table(void) {
  const char *text = "each row in jobs.csv\n task {row.Job} duration {row.Time}\n end";
  cuesim_scenario *scenario;
  int32_t task;
  write_file("jobs.csv", "Job;Time\nbake;1,5h\ncool;00:20:00\n");
  write_file("jobs.scn", text);
  CHECK_FAILS(cuesim_scenario_parse(text, &scenario), CUESIM_ERROR_FORMAT, "loaded from a file");
  CHECK_OK(cuesim_scenario_load("jobs.scn", &scenario));
  CHECK_OK(cuesim_scenario_find_task(scenario, "cool", &task));
  CHECK_INT(task, 2);
  CHECK_OK(cuesim_scenario_free(scenario));
}

int main(void) {
  RUN(builder_says_what_the_text_says);
  RUN(clock_and_dates_convert_both_ways);
  RUN(repair_keeps_to_the_step_and_warns_of_the_horizon);
  RUN(only_a_file_may_name_a_table);
  return 0;
}
