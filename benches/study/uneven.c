/* Replications of uneven length on ranks: the wall time of cuesim_mpi_run over that of taking
 * turns. Prints one row, which its argument names.
 *
 * A replication sleeps for its length. To MPI that is the same as computing, and it lets a small
 * machine stand for more ranks than it has cores. */
#include <cuesim_mpi.h>

#include "measure.h"

enum { ROUNDS = 3, SHARE = 40 };
enum workload { EVEN, EXPONENTIAL, SLOW_RANK_0, LONG_FIRST, WORKLOADS };
static const double MEAN_SECONDS = 0.01, TARGET = 1.05;

static int rank, ranks;

static int32_t model(cuesim_study *study, int64_t replication, cuesim_engine *engine, void *user) {
  const enum workload workload = *(enum workload *)user;
  double seconds = MEAN_SECONDS;
  if (workload == EXPONENTIAL) must(cuesim_random_exponential(engine, 0, seconds, 1, &seconds));
  if (workload == SLOW_RANK_0 && rank == 0) seconds *= 3;
  if (workload == LONG_FIRST && replication == 1) seconds *= SHARE;
  nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
  return cuesim_study_record(study, replication, "seconds", seconds);
}

/* MPI's own waits spin, and would take a core from a rank that wakes. */
static void sleep_until_all_are_here(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

/* Taking turns is spared the cost of gathering the table. */
static double time_taken(enum workload workload, int in_turn) {
  cuesim_study *study;
  must(cuesim_study_create(NULL, 1, SHARE * ranks, &study));
  sleep_until_all_are_here();
  const double began = nanoseconds(CLOCK_MONOTONIC);
  if (in_turn)
    for (int64_t number = rank + 1; number <= SHARE * ranks; number += ranks)
      must(cuesim_study_run_range(study, number, number, 1, model, NULL, &workload));
  else
    must(cuesim_mpi_run(study, MPI_COMM_WORLD, model, NULL, &workload));
  double taken = nanoseconds(CLOCK_MONOTONIC) - began;
  must(cuesim_study_free(study));
  sleep_until_all_are_here();
  MPI_Allreduce(MPI_IN_PLACE, &taken, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return taken;
}

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int missed = 0;
  if (rank == 0) printf("| %s | %d |", count > 1 ? arguments[1] : "", ranks);
  for (enum workload workload = 0; workload < WORKLOADS; workload++) {
    double best[2];
    for (int round = 0; round < ROUNDS; round++) {
      for (int in_turn = 0; in_turn < 2; in_turn++) {
        const double taken = time_taken(workload, in_turn);
        best[in_turn] = round ? lesser(best[in_turn], taken) : taken;
      }
    }
    missed |= best[0] / best[1] > TARGET;
    if (rank == 0) printf(" %.2f |", best[0] / best[1]);
  }
  if (rank == 0) printf(" at most %g%s |\n", TARGET, missed ? ": missed" : "");
  MPI_Finalize();
  return rank == 0 && missed;
}
