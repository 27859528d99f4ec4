/* A run's tables from C. Their columns are tested to the letter in src/tables. */
#include "check.h"

/* At time 101, a has been extended, and has pushed b. */
static cuesim_engine *disturbed(void) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_engine *engine;
  CHECK_OK(cuesim_scenario_parse("epoch 100 2027-03-01T06:00\nresource r capacity 1\n"
                                 "store s capacity 9\ntask a duration 6\nrequire a r 1\n"
                                 "task b duration 5\nrequire b r 1\nchange b s 2 at end",
                                 &scenario));
  CHECK_OK(cuesim_plan_create(scenario, NULL, &plan));
  CHECK_OK(cuesim_engine_create(plan, 0, &engine));
  CHECK_OK(cuesim_plan_free(plan) || cuesim_scenario_free(scenario));
  CHECK_OK(cuesim_trace_stream(engine, "trace.csv"));
  CHECK_OK(cuesim_engine_advance_to(engine, 101, NULL));
  CHECK_OK(cuesim_task_extend(engine, 1, 2, "slow"));
  return engine;
}

static void check_table(cuesim_engine *engine, int32_t table, const char *part) {
  CHECK_OK(cuesim_table_export(engine, table, "table.CSV"));
  char *text = read_file("table.CSV");
  CHECK_CONTAINS(text, part);
  free(text);
}

static void each_table_has_the_clock_and_the_date(void) {
  cuesim_engine *engine = disturbed();
  check_table(engine, CUESIM_TABLE_TASKS, "\nb,waiting,,,106,111,108,113,r,,2027-03-01 06:00:06,");
  check_table(engine, CUESIM_TABLE_CHANGES, "\n1,101,b,moved,extend,a,slow,,,106,111,108,113,,2027");
  check_table(engine, CUESIM_TABLE_LOADS, "\n113,r,0,1,2027-03-01 06:00:13\n");
  check_table(engine, CUESIM_TABLE_LEVELS, "\n113,s,2,9,0,0,,2027-03-01 06:00:13\n");
  CHECK_OK(cuesim_engine_free(engine));
}

static void rewinding_forgets_the_changes_since(void) {
  cuesim_engine *engine = disturbed(), *snapshot;
  CHECK_OK(cuesim_engine_clone(engine, &snapshot));
  CHECK_OK(cuesim_task_fail(engine, 1, NULL));
  check_table(engine, CUESIM_TABLE_CHANGES, "\n2,101,a,failed,fail,a,");
  CHECK_OK(cuesim_engine_rewind(engine, snapshot));
  CHECK_OK(cuesim_task_drop(engine, 2, NULL));
  check_table(engine, CUESIM_TABLE_CHANGES, "\n2,101,b,dropped,drop,b,,,,108,113,,,");
  CHECK_OK(cuesim_engine_free(engine) || cuesim_engine_free(snapshot));
}

static void a_table_replaces_no_stream_and_no_other_kind_of_file(void) {
  cuesim_engine *engine = disturbed();
  CHECK_FAILS(cuesim_table_export(engine, CUESIM_TABLE_TASKS, "trace.csv"), CUESIM_ERROR_IO,
              "streamed");
  CHECK_FAILS(cuesim_table_export(engine, CUESIM_TABLE_TASKS, "orbit.scn"), CUESIM_ERROR_ARGUMENT,
              "must end in .csv");
  CHECK_FAILS(cuesim_table_export(engine, 0, "a.csv"), CUESIM_ERROR_ARGUMENT, "0 is not a table");
  CHECK_OK(cuesim_engine_free(engine));
}

int main(void) {
  RUN(each_table_has_the_clock_and_the_date);
  RUN(rewinding_forgets_the_changes_since);
  RUN(a_table_replaces_no_stream_and_no_other_kind_of_file);
  return 0;
}
