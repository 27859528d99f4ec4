/* A study on however many ranks this is started with. With the argument "in-turn", MPI is expected
 * to make no window. */
#include "check.h"

#include <cuesim_mpi.h>
#include <threads.h>

enum { SIZE = 60 };

static int rank, ranks, has_window, runs_here;

static cuesim_study *new_study(int64_t seed, int64_t size) {
  cuesim_study *study;
  CHECK_OK(cuesim_study_create(NULL, seed, size, &study));
  runs_here = 0;
  return study;
}

static int runs_in_all(MPI_Comm communicator) {
  int sum;
  MPI_Allreduce(&runs_here, &sum, 1, MPI_INT, MPI_SUM, communicator);
  return sum;
}

/* Frees the study, and gives its table. */
static char *table_of(cuesim_study *study) {
  char path[32];
  snprintf(path, sizeof path, "rank-%d.csv", rank);
  CHECK_OK(cuesim_study_export(study, path));
  CHECK_OK(cuesim_study_free(study));
  return read_file(path);
}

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

static void check_table_is_a_single_threads(MPI_Comm communicator, int64_t seed) {
  cuesim_study *alone = new_study(seed, SIZE);
  CHECK_STATUS(cuesim_study_run(alone, 1, uneven, NULL, NULL), CUESIM_ERROR_HANDLER);
  cuesim_study *shared = new_study(seed, SIZE);
  int64_t reported = 0;
  CHECK_FAILS(cuesim_mpi_run(shared, communicator, uneven, watch, &reported), CUESIM_ERROR_HANDLER,
              "2 of 60 replications failed, the first being number 25");
  CHECK(runs_here > 0 && reported == SIZE);
  CHECK_INT(runs_in_all(communicator), SIZE);
  char *expected = table_of(alone), *found = table_of(shared);
  CHECK_TEXT(found, expected);
  free(expected);
  free(found);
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
  const int64_t size = has_window ? 1000000 : SIZE;
  cuesim_study *study = new_study(1, size);
  cuesim_study_totals totals;
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, cancelling, NULL, NULL));
  CHECK_OK(cuesim_study_counts(study, &totals));
  CHECK_INT(totals.succeeded, runs_in_all(MPI_COMM_WORLD));
  CHECK(totals.cancelled && totals.succeeded < size - (has_window ? size / 2 : 0));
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

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  has_window = count == 1;
  RUN(every_rank_works_and_gets_the_table_of_a_single_thread);
  RUN(communicators_run_studies_of_their_own);
  RUN(fewer_replications_than_ranks_each_run_once);
  RUN(one_rank_cancels_for_all);
  if (ranks > 1) RUN(ranks_that_disagree_all_refuse);
  if (ranks > 1 && has_window) RUN(free_ranks_take_the_work_of_a_busy_one);
  MPI_Finalize();
  return 0;
}
