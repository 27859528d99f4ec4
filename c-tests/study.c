/* Studies: threads, failures, progress, the table, and merging. */
#include "check.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>

static cuesim_study *new_study(int64_t seed, int64_t size) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_study *study;
  CHECK_OK(cuesim_scenario_parse("task a duration 5", &scenario));
  CHECK_OK(cuesim_plan_create(scenario, NULL, &plan));
  CHECK_OK(cuesim_study_create(plan, seed, size, &study));
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_scenario_free(scenario));
  return study;
}

static cuesim_study_totals totals_of(const cuesim_study *study) {
  cuesim_study_totals totals;
  CHECK_OK(cuesim_study_counts(study, &totals));
  return totals;
}

static void check_same_table(cuesim_study *one, cuesim_study *other) {
  CHECK_OK(cuesim_study_export(one, "one.csv"));
  CHECK_OK(cuesim_study_export(other, "other.csv"));
  char *ours = read_file("one.csv"), *theirs = read_file("other.csv");
  CHECK_TEXT(theirs, ours);
  free(ours);
  free(theirs);
}

/* Every tenth fails: in turn by a refused call, and by a code of its own. Odd ones free their
 * engine themselves. The division shows which way the thread rounds. */
static int32_t noisy(cuesim_study *study, int64_t replication, cuesim_engine *engine, void *user) {
  (void)user;
  cuesim_outcome outcome;
  double noise;
  CHECK_OK(cuesim_engine_run(engine, &outcome));
  CHECK_OK(cuesim_random_normal(engine, CUESIM_DEFAULT_STREAM, 0, 1, 1, &noise));
  if (replication % 2) CHECK_OK(cuesim_engine_free(engine));
  if (replication % 20 == 10) return cuesim_study_record(study, replication, "end", NAN);
  if (replication % 20 == 0) return 77;
  return cuesim_study_record(study, replication, "end", outcome.time + noise / 3);
}

static int32_t counting(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                        void *last_engine) {
  if (last_engine) *(cuesim_engine **)last_engine = engine;
  return cuesim_study_record(study, replication, "number", (double)replication);
}

static void threads_change_nothing_even_under_the_hosts_rounding(void) {
  cuesim_study *one = new_study(3, 2000), *many = new_study(3, 2000);
  fesetround(FE_UPWARD);
  CHECK_STATUS(cuesim_study_run(one, 1, noisy, NULL, NULL), CUESIM_ERROR_HANDLER);
  CHECK_STATUS(cuesim_study_run(many, 4, noisy, NULL, NULL), CUESIM_ERROR_HANDLER);
  fesetround(FE_TONEAREST);
  check_same_table(one, many);
  CHECK_OK(cuesim_study_free(one));
  CHECK_OK(cuesim_study_free(many));
}

static void failures_are_named_and_the_rest_are_kept(void) {
  cuesim_study *study = new_study(3, 25);
  CHECK_FAILS(cuesim_study_run(study, 2, noisy, NULL, NULL), CUESIM_ERROR_HANDLER,
              "2 of 25 replications failed, the first being number 10: the model returned 1 after "
              "cuesim_study_record: the result \"end\" of replication 10 is NaN");
  int64_t numbers[25], length;
  char text[200];
  CHECK_OK(cuesim_study_failures(study, numbers, 25, &length));
  CHECK(length == 2 && numbers[0] == 10 && numbers[1] == 20);
  CHECK_OK(cuesim_study_failure(study, 20, text, sizeof text, NULL));
  CHECK_TEXT(text, "the model returned 77");
  CHECK_OK(cuesim_study_failure(study, 21, text, sizeof text, NULL));
  CHECK_TEXT(text, "");
  CHECK_OK(cuesim_study_column(study, "end", numbers, NULL, 25, &length));
  CHECK(length == 23 && numbers[8] == 9 && numbers[9] == 11);
  CHECK(totals_of(study).succeeded == 23 && totals_of(study).failed == 2);
  CHECK_OK(cuesim_study_free(study));
}

static void estimate_is_students(void) {
  cuesim_study *study = new_study(1, 5);
  cuesim_estimate estimate;
  cuesim_engine *engine;
  CHECK_OK(cuesim_study_run_range(study, 2, 2, 1, counting, NULL, &engine));
  CHECK_FAILS(cuesim_engine_free(engine), CUESIM_ERROR_HANDLE, "has been freed");
  CHECK_OK(cuesim_study_estimate(study, "number", 0.95, &estimate));
  CHECK(estimate.count == 1 && estimate.mean == 2 && isinf(estimate.low) && isinf(estimate.high));

  CHECK_OK(cuesim_study_run(study, 2, counting, NULL, NULL));
  CHECK_OK(cuesim_study_estimate(study, "number", 0.95, &estimate));
  CHECK(estimate.count == 5 && estimate.minimum == 1 && estimate.maximum == 5);
  CHECK_DOUBLE(estimate.mean, 3);
  CHECK_DOUBLE(estimate.deviation, sqrt(2.5));
  CHECK(fabs(estimate.high - (3 + 2.7764451052 * sqrt(0.5))) < 1e-9);
  CHECK(fabs(estimate.low + estimate.high - 6) < 1e-12);

  double values[5];
  int64_t length;
  char name[8];
  CHECK_OK(cuesim_study_column(study, "number", NULL, NULL, 0, &length));
  CHECK_INT(length, 5);
  CHECK_STATUS(cuesim_study_column(study, "number", NULL, values, 4, &length), CUESIM_ERROR_BUFFER);
  CHECK_OK(cuesim_study_column(study, "number", NULL, values, 5, &length));
  CHECK_DOUBLE(values[4], 5);
  CHECK_OK(cuesim_study_result_name(study, totals_of(study).results, name, sizeof name, NULL));
  CHECK_TEXT(name, "number");
  CHECK_OK(cuesim_study_free(study));
}

static pthread_t caller;

static int32_t cancel_at_three(int64_t finished, int64_t total, void *user) {
  CHECK(pthread_equal(pthread_self(), caller) && total == 100 && !user);
  return finished >= 3;
}

static int32_t quitting(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                        void *user) {
  (void)engine;
  ++*(int *)user;
  return replication == 4 ? cuesim_study_free(study) : 0;
}

static void progress_cancel_and_free_each_stop_a_run(void) {
  cuesim_study *study = new_study(1, 100);
  caller = pthread_self();
  CHECK_OK(cuesim_study_run(study, 1, counting, cancel_at_three, NULL));
  CHECK(totals_of(study).succeeded == 3 && totals_of(study).cancelled == 1);
  CHECK_OK(cuesim_study_free(study));

  int runs = 0;
  study = new_study(1, 100);
  CHECK_OK(cuesim_study_cancel(study));
  CHECK_OK(cuesim_study_run(study, 1, quitting, NULL, &runs));
  CHECK_OK(cuesim_study_free(study));
  CHECK_OK(cuesim_study_run(new_study(1, 100), 1, quitting, NULL, &runs));
  CHECK_INT(runs, 4);
}

static void packed_results_merge_only_into_their_own_study(void) {
  cuesim_study *whole = new_study(3, 9), *half = new_study(3, 9), *rest = new_study(3, 9);
  cuesim_study *other = new_study(4, 9);
  char bytes[400];
  int64_t size;
  CHECK_OK(cuesim_study_run(whole, 1, noisy, NULL, NULL));
  CHECK_OK(cuesim_study_run_range(half, 1, 4, 1, noisy, NULL, NULL));
  CHECK_OK(cuesim_study_run_range(rest, 5, 9, 1, noisy, NULL, NULL));
  CHECK_OK(cuesim_study_pack(half, bytes, sizeof bytes, &size));
  CHECK_FAILS(cuesim_study_merge(other, bytes, size), CUESIM_ERROR_FORMAT, "another seed");
  CHECK_FAILS(cuesim_study_merge(rest, bytes, size - 1), CUESIM_ERROR_FORMAT, "damaged");
  CHECK_OK(cuesim_study_merge(rest, bytes, size));
  check_same_table(whole, rest);
  cuesim_study *all[] = {whole, half, rest, other};
  for (int i = 0; i < 4; i++) CHECK_OK(cuesim_study_free(all[i]));
}

static int32_t failing_at_first(cuesim_study *study, int64_t number, cuesim_engine *engine,
                                void *runs) {
  (void)engine;
  if (++*(int *)runs > 1) return cuesim_study_record(study, number, number == 2 ? "rare" : "x", 1);
  CHECK_OK(cuesim_set_last_error("the mesh is tangled"));
  return 1;
}

static void discarded_replication_leaves_no_mark_and_runs_again(void) {
  cuesim_study *study;
  cuesim_study_totals totals;
  int runs = 0;
  CHECK_OK(cuesim_study_create(NULL, 1, 3, &study));
  CHECK_FAILS(cuesim_study_run(study, 1, failing_at_first, NULL, &runs), CUESIM_ERROR_HANDLER,
              "after the mesh is tangled");
  CHECK_OK(cuesim_study_discard(study, 1) || cuesim_study_discard(study, 2));
  CHECK_OK(cuesim_study_discard(study, 2) || cuesim_study_counts(study, &totals));
  CHECK(totals.succeeded == 1 && totals.failed == 0 && totals.results == 1);
  CHECK_OK(cuesim_study_run(study, 1, failing_at_first, NULL, &runs));
  CHECK_INT(runs, 5);
  CHECK_OK(cuesim_study_free(study));
}

static void bad_arguments_are_refused_by_name(void) {
  const cuesim_status bad = CUESIM_ERROR_ARGUMENT;
  cuesim_study *study;
  cuesim_estimate estimate;
  CHECK_FAILS(cuesim_study_create(NULL, 1, 0, &study), bad, "from 1 to 10000000 replications");
  CHECK_FAILS(cuesim_study_create(NULL, 1, INT64_MAX, &study), bad, "from 1 to 10000000");
  CHECK_OK(cuesim_study_create(NULL, 1, 2, &study));
  CHECK_FAILS(cuesim_study_run(study, 0, counting, NULL, NULL), bad, "`threads` is 0");
  CHECK_FAILS(cuesim_study_run(study, 1, NULL, NULL, NULL), bad, "`model` is null");
  CHECK_FAILS(cuesim_study_run_range(study, 1, 3, 1, counting, NULL, NULL), bad, "replication 3");
  CHECK_FAILS(cuesim_study_record(study, 1, "status", 1), bad, "cannot be named \"status\"");
  CHECK_FAILS(cuesim_study_record(study, 1, "x", 1), CUESIM_ERROR_STATE, "1 is not running");
  CHECK_OK(cuesim_study_run(study, INT32_MAX, counting, NULL, NULL));
  CHECK_FAILS(cuesim_study_estimate(study, "x", 0.9, &estimate), CUESIM_ERROR_NOT_FOUND, "\"x\"");
  CHECK_FAILS(cuesim_study_estimate(study, "number", 95, &estimate), bad, "such as 0.95, not 95");
  CHECK_FAILS(cuesim_study_estimate(study, "number", NAN, &estimate), bad, "not NaN");
  CHECK_FAILS(cuesim_study_export(study, "table.txt"), bad, "must end in .csv");
  CHECK_FAILS(cuesim_study_export(study, "missing/table.csv"), CUESIM_ERROR_IO, "missing/table");
  CHECK_OK(cuesim_study_free(study));
  CHECK_FAILS(cuesim_study_cancel(study), CUESIM_ERROR_HANDLE, "a study has been freed");
  CHECK_OK(cuesim_study_free(NULL));
}

/* Records the time at which it began, plus its design point, plus a draw. */
static int32_t shifted(cuesim_study *study, int64_t number, cuesim_engine *engine, void *user) {
  (void)user;
  int32_t point;
  int64_t draw;
  double now;
  CHECK_OK(cuesim_study_point_of(study, number, &point));
  CHECK_OK(cuesim_engine_now(engine, &now));
  CHECK_OK(cuesim_random_integer(engine, CUESIM_DEFAULT_STREAM, 0, 99, 1, &draw));
  CHECK_FAILS(cuesim_study_record(study, number, "block", 1), CUESIM_ERROR_ARGUMENT, "heading");
  return cuesim_study_record(study, number, "y", now + point + (double)draw);
}

static void branches_differ_between_blocks_and_not_within_them(void) {
  cuesim_study *study = new_study(1, 10);
  cuesim_engine *warm;
  cuesim_estimate y;
  int64_t ran;
  CHECK_OK(cuesim_engine_create(NULL, 1, &warm));
  CHECK_OK(cuesim_engine_advance_to(warm, 1000, NULL));
  CHECK_OK(cuesim_study_add_point(study, "low", NULL, NULL));
  CHECK_OK(cuesim_study_add_point(study, "high", NULL, NULL));
  CHECK_OK(cuesim_study_branch_from(study, warm));
  for (int64_t expected = 20; expected >= 0; expected -= 20) {
    CHECK_OK(cuesim_study_run(study, 3, shifted, NULL, NULL));
    CHECK_OK(cuesim_study_last_run_count(study, &ran));
    CHECK_INT(ran, expected);
  }
  CHECK_OK(cuesim_study_estimate_at(study, "y", 1, 0.95, &y));
  CHECK(y.count == 10 && y.minimum > 1000 && y.deviation > 10);
  CHECK_OK(cuesim_study_difference(study, "y", 2, 1, 0.95, &y));
  CHECK(y.count == 10 && y.low == 1 && y.high == 1);
  CHECK_FAILS(cuesim_study_estimate(study, "y", 0.95, &y), CUESIM_ERROR_STATE, "2 design points");
  CHECK_FAILS(cuesim_study_branch_from(study, warm), CUESIM_ERROR_STATE, "has begun");
  CHECK_OK(cuesim_engine_free(warm));
  CHECK_OK(cuesim_study_free(study));
}

int main(void) {
  RUN(branches_differ_between_blocks_and_not_within_them);
  RUN(threads_change_nothing_even_under_the_hosts_rounding);
  RUN(failures_are_named_and_the_rest_are_kept);
  RUN(estimate_is_students);
  RUN(progress_cancel_and_free_each_stop_a_run);
  RUN(packed_results_merge_only_into_their_own_study);
  RUN(discarded_replication_leaves_no_mark_and_runs_again);
  RUN(bad_arguments_are_refused_by_name);
  return 0;
}
