/* Replications that each run on a group of ranks. The groups are pairs, and one rank alone if their
 * number is odd. Within a pair the ranks are reversed, so that rank 0 is not a group's rank 0. */
#include "ranks.h"

static MPI_Comm group;
static int member, members;

/* Fails unless the whole group is in the same replication, and has drawn the same. */
static double draw_together(int64_t replication, cuesim_engine *engine) {
  double own[2] = {(double)replication}, first[2];
  CHECK_OK(cuesim_random_exponential(engine, CUESIM_DEFAULT_STREAM, 1, 1, &own[1]));
  memcpy(first, own, sizeof own);
  MPI_Bcast(first, 2, MPI_DOUBLE, 0, group);
  CHECK(own[0] == first[0] && own[1] == first[1]);
  runs_here += member == 0;
  return own[1];
}

static int32_t alone(cuesim_study *study, int64_t replication, cuesim_engine *engine, void *user) {
  (void)user;
  double draw;
  CHECK_OK(cuesim_random_exponential(engine, CUESIM_DEFAULT_STREAM, 1, 1, &draw));
  return replication == 7 ? 9 : cuesim_study_record(study, replication, "draw", draw);
}

static int32_t alike(cuesim_study *study, int64_t replication, cuesim_engine *engine, void *user) {
  (void)user;
  const double draw = draw_together(replication, engine);
  return replication == 7 ? 9 : cuesim_study_record(study, replication, "draw", draw);
}

static int32_t unlike(cuesim_study *study, int64_t replication, cuesim_engine *engine, void *user) {
  if (member == 0) return alike(study, replication, engine, user);
  const double draw = draw_together(replication, engine);
  return cuesim_study_record(study, replication, "draw", -draw) ||
         cuesim_study_record(study, replication, "scratch", 1);
}

/* Frees the study. */
static void check_table_is_a_single_threads(cuesim_study *study) {
  cuesim_study *single = new_study(1, SIZE);
  CHECK_STATUS(cuesim_study_run(single, 1, alone, NULL, NULL), CUESIM_ERROR_HANDLER);
  char *expected = table_of(single), *found = table_of(study);
  CHECK_TEXT(found, expected);
  free(expected);
  free(found);
}

static void groups_that_record_alike_give_every_rank_the_table_of_a_single_thread(void) {
  cuesim_study *study = new_study(1, SIZE);
  CHECK_FAILS(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, alike, NULL, NULL),
              CUESIM_ERROR_HANDLER, "1 of 60 replications failed, the first being number 7");
  CHECK(member > 0 || runs_here > 0);
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), SIZE);
  check_table_is_a_single_threads(study);
}

static void results_and_failures_of_a_groups_rank_0_are_those_that_count(void) {
  cuesim_study *study = new_study(1, SIZE);
  CHECK_FAILS(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, unlike, NULL, NULL),
              CUESIM_ERROR_HANDLER, "the first being number 7");
  check_table_is_a_single_threads(study);
}

/* Rank 0 is not its group's first, and fails alone. */
static int32_t failing_on_rank_0(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                                 void *user) {
  (void)user;
  const double draw = draw_together(replication, engine);
  if (rank == 0 && replication == 1) return 5;
  return cuesim_study_record(study, replication, "draw", draw);
}

static int32_t failing_first(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                             void *user) {
  return replication == 1 ? 5 : alone(study, replication, engine, user);
}

static void failure_on_any_rank_of_a_group_fails_the_replication_on_all(void) {
  cuesim_study *single = new_study(1, 6), *study = new_study(1, 6);
  CHECK_STATUS(cuesim_study_run(single, 1, failing_first, NULL, NULL), CUESIM_ERROR_HANDLER);
  CHECK_FAILS(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, failing_on_rank_0, NULL, NULL),
              CUESIM_ERROR_HANDLER,
              "1 of 6 replications failed, the first being number 1: the model returned 5");
  char *expected = table_of(single), *found = table_of(study);
  CHECK_TEXT(found, expected);
  free(expected);
  free(found);
}

static int32_t succeeding(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                          void *user) {
  (void)study, (void)user;
  draw_together(replication, engine);
  return 0;
}

static int32_t cancelling_on_rank_0(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                                    void *user) {
  if (rank == 0) CHECK_OK(cuesim_study_cancel(study));
  return succeeding(study, replication, engine, user);
}

static int32_t stop(int64_t finished, int64_t total, void *user) {
  (void)finished, (void)total, (void)user;
  return 1;
}

static void check_cancelled_by(cuesim_model model, cuesim_study_progress_fn progress) {
  cuesim_study *study = new_study(1, 1000000);
  cuesim_study_totals totals;
  CHECK_OK(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, model, progress, NULL));
  CHECK_OK(cuesim_study_counts(study, &totals));
  CHECK_INT(totals.succeeded, runs_in_all(MPI_COMM_WORLD));
  CHECK(totals.cancelled && totals.succeeded < 250000);
  CHECK_OK(cuesim_study_free(study));
}

static void any_rank_of_a_group_cancels_for_all(void) {
  check_cancelled_by(cancelling_on_rank_0, NULL);
  check_cancelled_by(succeeding, rank == 0 ? stop : NULL);
}

/* Stands for another thread, which cancels a study just after a given reduction or broadcast. */
static cuesim_study *to_cancel;
static int calls_left;

static int then_cancel(int code) {
  if (to_cancel && --calls_left == 0) CHECK_OK(cuesim_study_cancel(to_cancel));
  return code;
}

int MPI_Allreduce(const void *own, void *result, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm communicator) {
  return then_cancel(PMPI_Allreduce(own, result, count, type, operation, communicator));
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm communicator) {
  return then_cancel(PMPI_Bcast(buffer, count, type, root, communicator));
}

/* Makes no collective call, so that a group that is out of step is found and does not hang. */
static int32_t counting(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                        void *runs) {
  (void)study, (void)replication, (void)engine;
  ++*(int *)runs;
  runs_here += member == 0;
  return 0;
}

static void whole_group_runs_a_replication_or_none_of_it_whenever_cancelled(void) {
  for (int canceller = 0; canceller < 2; canceller++) {
    for (int calls = 1, was_reached = 1; was_reached; calls++) {
      cuesim_study *study = new_study(1, ranks + 1);
      cuesim_study_totals totals;
      int runs = 0;
      to_cancel = rank == canceller ? study : NULL;
      calls_left = calls;
      CHECK_OK(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, counting, NULL, &runs));
      to_cancel = NULL;
      int runs_on_first = runs;
      MPI_Bcast(&runs_on_first, 1, MPI_INT, 0, group);
      CHECK_INT(runs, runs_on_first);
      CHECK_OK(cuesim_study_counts(study, &totals));
      CHECK_INT(totals.succeeded, runs_in_all(MPI_COMM_WORLD));
      CHECK(totals.failed == 0 && (totals.cancelled || totals.succeeded == ranks + 1));
      CHECK_OK(cuesim_study_free(study));
      was_reached = calls_left <= 0;
      MPI_Bcast(&was_reached, 1, MPI_INT, canceller, MPI_COMM_WORLD);
    }
  }
}

static void groups_resume_from_what_a_groups_rank_0_has(void) {
  cuesim_study *study = new_study(1, SIZE);
  if (rank == 1) CHECK_OK(cuesim_study_run_range(study, 10, 29, 1, alone, NULL, NULL));
  CHECK_STATUS(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, alike, NULL, NULL),
               CUESIM_ERROR_HANDLER);
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), SIZE - 20);
  check_table_is_a_single_threads(study);
}

static int32_t scribbling(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                          void *user) {
  (void)engine, (void)user;
  return replication % 2 ? 3 : cuesim_study_record(study, replication, "scratch", 1);
}

static void earlier_rows_of_other_ranks_give_way(void) {
  cuesim_study *study = new_study(1, SIZE);
  cuesim_study_run_range(study, 1, 20, 1, member == 0 ? alone : scribbling, NULL, NULL);
  CHECK_FAILS(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, unlike, NULL, NULL),
              CUESIM_ERROR_HANDLER, "1 of 60 replications failed, the first being number 7");
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), SIZE - 20);
  check_table_is_a_single_threads(study);
}

static void group_that_is_out_of_step_is_refused(void) {
  cuesim_study *study = new_study(1, SIZE);
  if (rank == 0) CHECK_OK(cuesim_study_run_range(study, 1, 1, 1, alone, NULL, NULL));
  CHECK_FAILS(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, alike, NULL, NULL),
              CUESIM_ERROR_STATE, "finished replications that no group's rank 0 has");
  CHECK_OK(cuesim_study_free(study));
  study = new_study(rank == 0, SIZE);
  CHECK_FAILS(cuesim_mpi_run_groups(study, MPI_COMM_WORLD, group, alike, NULL, NULL),
              CUESIM_ERROR_FORMAT, "another seed");
  CHECK_OK(cuesim_study_free(study));
}

static void groups_must_divide_the_communicator(void) {
  cuesim_study *study = new_study(1, SIZE);
  cuesim_mpi_share *share;
  CHECK_FAILS(cuesim_mpi_begin_groups(study, MPI_COMM_WORLD, rank ? group : MPI_COMM_NULL, &share),
              CUESIM_ERROR_ARGUMENT, "the group is MPI_COMM_NULL");
  CHECK_FAILS(cuesim_mpi_begin_groups(study, MPI_COMM_WORLD, rank ? group : MPI_COMM_SELF, &share),
              CUESIM_ERROR_ARGUMENT, "the groups do not divide the communicator");
  CHECK_FAILS(cuesim_mpi_begin_groups(study, MPI_COMM_SELF, MPI_COMM_WORLD, &share),
              CUESIM_ERROR_ARGUMENT, "the groups do not divide the communicator");
  CHECK_OK(cuesim_study_free(study));
}

static int32_t sum_over_the_group(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                                  void *communicator) {
  (void)engine;
  double count = 1;
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_DOUBLE, MPI_SUM, *(MPI_Comm *)communicator);
  return cuesim_study_record(study, replication, "ranks", count);
}

static void groups_may_differ_in_size(void) {
  cuesim_study *study = new_study(1, SIZE);
  cuesim_estimate sizes;
  cuesim_status status;
  MPI_Comm pair;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &pair);
  status = cuesim_mpi_run_groups(study, MPI_COMM_WORLD, pair, sum_over_the_group, NULL, &pair);
  CHECK_OK(status);
  CHECK_OK(cuesim_study_estimate(study, "ranks", 0.95, &sizes));
  CHECK(sizes.count == SIZE && sizes.maximum == 2 && sizes.minimum == 2 - ranks % 2);
  MPI_Comm_free(&pair);
  CHECK_OK(cuesim_study_free(study));
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, -rank, &group);
  MPI_Comm_rank(group, &member);
  MPI_Comm_size(group, &members);
  CHECK(rank > 1 || members == 2);
  RUN(groups_that_record_alike_give_every_rank_the_table_of_a_single_thread);
  RUN(results_and_failures_of_a_groups_rank_0_are_those_that_count);
  RUN(failure_on_any_rank_of_a_group_fails_the_replication_on_all);
  RUN(any_rank_of_a_group_cancels_for_all);
  RUN(whole_group_runs_a_replication_or_none_of_it_whenever_cancelled);
  RUN(groups_resume_from_what_a_groups_rank_0_has);
  RUN(earlier_rows_of_other_ranks_give_way);
  RUN(group_that_is_out_of_step_is_refused);
  RUN(groups_may_differ_in_size);
  RUN(groups_must_divide_the_communicator);
  MPI_Comm_free(&group);
  return MPI_Finalize();
}
