/* A study on however many ranks this is started with. The argument names their layout. */
#include "ranks.h"

#include <threads.h>

static int32_t uneven(cuesim_study *study, int64_t replication, cuesim_engine *engine, void *user) {
  (void)user;
  double draw;
  runs_here++;
  CHECK_OK(cuesim_random_exponential(engine, CUESIM_DEFAULT_STREAM, 1, 1, &draw));
  if (replication % 25 == 0) return 9;
  return cuesim_study_record(study, replication, draw > 1 ? "long" : "short", draw);
}

static int32_t watch(int64_t finished, int64_t total, void *last) {
  CHECK(finished > *(int64_t *)last && total == SIZE);
  *(int64_t *)last = finished;
  return 0;
}

/* Frees both studies. */
static void check_same_tables(cuesim_study *shared, cuesim_study *alone) {
  char *expected = table_of(alone), *found = table_of(shared);
  CHECK_TEXT(found, expected);
  free(expected);
  free(found);
}

static void check_table_is_a_single_threads(MPI_Comm communicator, int64_t seed) {
  cuesim_study *alone = new_study(seed, SIZE);
  CHECK_STATUS(cuesim_study_run(alone, 1, uneven, NULL, NULL), CUESIM_ERROR_HANDLER);
  cuesim_study *shared = new_study(seed, SIZE);
  int64_t reported = 0;
  CHECK_FAILS(cuesim_mpi_run(shared, communicator, uneven, watch, &reported), CUESIM_ERROR_HANDLER,
              "2 of 60 replications failed, the first being number 25");
  CHECK(runs_here > 0 && reported == SIZE);
  CHECK_INT(runs_in_all(communicator), SIZE);
  check_same_tables(shared, alone);
}

static void every_rank_works_and_gets_the_table_of_a_single_thread(void) {
  check_table_is_a_single_threads(MPI_COMM_WORLD, 1);
}

static void communicators_run_studies_of_their_own(void) {
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  check_table_is_a_single_threads(half, rank % 2);
  MPI_Comm_free(&half);
}

/* Rank 0's first replication lasts until some rank has begun the last. */
static int32_t holding_up_rank_0(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                                 void *user) {
  (void)study, (void)engine, (void)user;
  runs_here++;
  if (replication == SIZE) write_file("released", "");
  FILE *released = NULL;
  while (replication == 1 && !(released = fopen("released", "r"))) thrd_yield();
  return released ? fclose(released) : 0;
}

static void free_ranks_take_the_work_of_a_busy_one(void) {
  cuesim_study *study = new_study(1, SIZE);
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, holding_up_rank_0, NULL, NULL));
  CHECK(rank > 0 || runs_here == 1);
  CHECK_OK(cuesim_study_free(study));
}

static void sleep_microseconds(long count) {
  thrd_sleep(&(struct timespec){.tv_nsec = 1000 * count}, NULL);
}

/* The ranks count in the length of a file, since a call to MPI would let it make progress. */
static long add_to_tally(const char *path, const char *marks) {
  FILE *file = fopen(path, "a");
  CHECK(file && fputs(marks, file) >= 0 && fseek(file, 0, SEEK_END) == 0);
  const long count = ftell(file);
  CHECK(fclose(file) == 0);
  return count;
}

/* One rank's first replication lasts until the others have run as many as they would in turn. */
static int32_t outlasting_the_others(cuesim_study *study, int64_t replication,
                                     cuesim_engine *engine, void *busy) {
  (void)study, (void)replication, (void)engine;
  char tally[32];
  snprintf(tally, sizeof tally, "beside-%d", *(int *)busy);
  if (rank != *(int *)busy) add_to_tally(tally, "x");
  while (rank == *(int *)busy && add_to_tally(tally, "") < SIZE * (ranks - 1))
    sleep_microseconds(1000);
  runs_here++;
  return 0;
}

static void no_rank_waits_for_one_that_computes(void) {
  for (int busy = 0; busy < ranks; busy++) {
    cuesim_study *study = new_study(1, SIZE * ranks);
    CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, outlasting_the_others, NULL, &busy));
    CHECK_INT(runs_in_all(MPI_COMM_WORLD), SIZE * ranks);
    CHECK_OK(cuesim_study_free(study));
  }
}

enum { LONG_SHARE = 2000 };

/* Rank 0 is slow until the others have run more than they would in turn. */
static int32_t slow_on_rank_0(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                              void *user) {
  (void)study, (void)replication, (void)engine, (void)user;
  runs_here++;
  if (rank > 0)
    add_to_tally("by-the-others", "x");
  else if (add_to_tally("by-the-others", "") <= LONG_SHARE * (ranks - 1))
    sleep_microseconds(20000);
  return 0;
}

static void free_ranks_relieve_a_slow_one(void) {
  cuesim_study *study = new_study(1, LONG_SHARE * ranks);
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, slow_on_rank_0, NULL, NULL));
  CHECK(add_to_tally("by-the-others", "") > LONG_SHARE * (ranks - 1));
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), LONG_SHARE * ranks);
  CHECK_OK(cuesim_study_free(study));
}

/* Most take no time, and a few take milliseconds, so that work changes hands often. */
static int32_t heavy_tailed(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                            void *user) {
  (void)study, (void)replication, (void)user;
  double draw;
  runs_here++;
  CHECK_OK(cuesim_random_exponential(engine, CUESIM_DEFAULT_STREAM, 1, 1, &draw));
  if (draw > 1) sleep_microseconds((long)(1500 * draw));
  return 0;
}

static int32_t rising(int64_t finished, int64_t total, void *last) {
  CHECK(*(int64_t *)last < finished && finished <= total);
  *(int64_t *)last = finished;
  return 0;
}

static void each_replication_runs_once_however_uneven(void) {
  for (int64_t size = 2; size < 200; size += size / 2) {
    cuesim_study *study = new_study(size, size);
    cuesim_study_totals totals;
    int64_t reported = 0;
    CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, heavy_tailed, rising, &reported));
    CHECK_INT(reported, size);
    CHECK_OK(cuesim_study_counts(study, &totals));
    CHECK(totals.succeeded == size && !totals.cancelled);
    CHECK_INT(runs_in_all(MPI_COMM_WORLD), size);
    CHECK_OK(cuesim_study_free(study));
  }
}

static void fewer_replications_than_ranks_each_run_once(void) {
  cuesim_study *study = new_study(1, 1);
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, uneven, NULL, NULL));
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, uneven, NULL, NULL));
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), 1);
  CHECK_OK(cuesim_study_free(study));
}

static int32_t cancelling(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                          void *user) {
  (void)replication, (void)engine, (void)user;
  runs_here++;
  return rank == ranks - 1 ? cuesim_study_cancel(study) : 0;
}

static void one_rank_cancels_for_all(void) {
  const int64_t size = 1000000;
  cuesim_study *study = new_study(1, size);
  cuesim_study_totals totals;
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, cancelling, NULL, NULL));
  CHECK_OK(cuesim_study_counts(study, &totals));
  CHECK_INT(totals.succeeded, runs_in_all(MPI_COMM_WORLD));
  CHECK(totals.cancelled && totals.succeeded < size / 2);
  CHECK_OK(cuesim_study_free(study));
}

static void ending_early_cancels_for_all(void) {
  cuesim_study *study = new_study(1, 1000000);
  cuesim_study_totals totals;
  cuesim_mpi_share *share;
  CHECK_OK(cuesim_mpi_begin(study, MPI_COMM_WORLD, &share));
  for (int64_t number; rank > 0 && (number = cuesim_mpi_next(share, NULL));)
    cuesim_study_run_range(study, number, number, 1, heavy_tailed, NULL, NULL);
  CHECK_OK(cuesim_mpi_end(share));
  CHECK_OK(cuesim_study_counts(study, &totals));
  CHECK_INT(totals.succeeded, runs_in_all(MPI_COMM_WORLD));
  CHECK(totals.cancelled && totals.succeeded < 100000);
  CHECK_OK(cuesim_study_free(study));
}

static void run_may_begin_with_a_fortran_communicator(void) {
  cuesim_study *study = new_study(1, SIZE);
  cuesim_mpi_share *share;
  CHECK_OK(cuesim_mpi_begin_fortran(study, MPI_Comm_c2f(MPI_COMM_WORLD), &share));
  for (int64_t number; (number = cuesim_mpi_next(share, NULL));)
    cuesim_study_run_range(study, number, number, 1, uneven, NULL, NULL);
  CHECK_INT(cuesim_mpi_next(share, NULL), 0);
  CHECK_STATUS(cuesim_mpi_end(share), CUESIM_ERROR_HANDLER);
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), SIZE);
  CHECK_OK(cuesim_study_free(study));
}

static void ranks_that_disagree_all_refuse(void) {
  cuesim_study *study = new_study(rank == 1, SIZE);
  CHECK_FAILS(cuesim_mpi_run(study, MPI_COMM_WORLD, uneven, NULL, NULL), CUESIM_ERROR_FORMAT,
              "another seed");
  CHECK(cuesim_mpi_run(rank ? study : NULL, MPI_COMM_WORLD, uneven, NULL, NULL) != CUESIM_OK);
  CHECK_INT(runs_here, 0);
  CHECK_OK(cuesim_study_free(study));
}

/* Three design points, which branch from an engine at this time. */
static cuesim_study *new_design(double time) {
  cuesim_study *study = new_study(1, SIZE / 3);
  cuesim_engine *warm;
  CHECK_OK(cuesim_engine_create(NULL, 1, &warm));
  CHECK_OK(cuesim_engine_advance_to(warm, time, NULL));
  CHECK_OK(cuesim_study_branch_from(study, warm));
  CHECK_OK(cuesim_engine_free(warm));
  const char *names[] = {"a", "b", "c"};
  for (int i = 0; i < 3; i++) CHECK_OK(cuesim_study_add_point(study, names[i], NULL, NULL));
  return study;
}

static void design_points_have_common_random_numbers_across_ranks(void) {
  cuesim_study *alone = new_design(5);
  CHECK_STATUS(cuesim_study_run(alone, 1, uneven, NULL, NULL), CUESIM_ERROR_HANDLER);
  cuesim_study *shared = new_design(5);
  CHECK_FAILS(cuesim_mpi_run(shared, MPI_COMM_WORLD, uneven, NULL, NULL), CUESIM_ERROR_HANDLER,
              "number 25: at design point \"a\"");
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), SIZE);
  cuesim_estimate difference;
  CHECK_OK(cuesim_study_difference(shared, "short", 3, 1, 0.95, &difference));
  CHECK(difference.count > 5 && difference.low == 0 && difference.high == 0);
  check_same_tables(shared, alone);
}

static void ranks_that_branch_from_different_engines_all_refuse(void) {
  cuesim_study *study = new_design(rank);
  CHECK_FAILS(cuesim_mpi_run(study, MPI_COMM_WORLD, uneven, NULL, NULL), CUESIM_ERROR_FORMAT,
              "another starting state");
  CHECK_OK(cuesim_study_free(study));
}

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int share_memory = strcmp(arguments[1], "one_node") == 0;
  RUN(every_rank_works_and_gets_the_table_of_a_single_thread);
  RUN(communicators_run_studies_of_their_own);
  RUN(fewer_replications_than_ranks_each_run_once);
  RUN(each_replication_runs_once_however_uneven);
  RUN(one_rank_cancels_for_all);
  RUN(ending_early_cancels_for_all);
  RUN(run_may_begin_with_a_fortran_communicator);
  RUN(design_points_have_common_random_numbers_across_ranks);
  if (ranks > 1) RUN(ranks_that_disagree_all_refuse);
  if (ranks > 1) RUN(ranks_that_branch_from_different_engines_all_refuse);
  if (ranks > 1) RUN(no_rank_waits_for_one_that_computes);
  if (ranks > 1) RUN(free_ranks_relieve_a_slow_one);
  if (ranks > 1 && share_memory) RUN(free_ranks_take_the_work_of_a_busy_one);
  MPI_Finalize();
  return 0;
}
