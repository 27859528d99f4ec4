/* An order of messages that is rare between nodes, forced through MPI's profiling interface. Start
 * it on two ranks that share no memory. */
#include "ranks.h"

#include <threads.h>

enum { SHARE = 2000 };

static int grants;

/* Only a grant of work has contents. After its first, rank 0 stalls until the thief has run all of
 * it and asked again. */
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag,
              MPI_Comm communicator, MPI_Request *request) {
  const int code = PMPI_Isend(buffer, count, type, to, tag, communicator, request);
  if (rank == 0 && count > 0 && ++grants == 1)
    PMPI_Probe(to, MPI_ANY_TAG, communicator, MPI_STATUS_IGNORE);
  return code;
}

static int32_t slow_until_robbed_twice(cuesim_study *study, int64_t replication,
                                       cuesim_engine *engine, void *user) {
  (void)study, (void)replication, (void)engine, (void)user;
  runs_here++;
  if (rank == 0 && grants < 2) thrd_sleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
  return 0;
}

static void thief_that_asks_again_at_once_is_not_forgotten(void) {
  cuesim_study *study = new_study(1, 2 * SHARE);
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, slow_until_robbed_twice, NULL, NULL));
  CHECK(rank > 0 || grants >= 2);
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), 2 * SHARE);
  CHECK_OK(cuesim_study_free(study));
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK_INT(ranks, 2);
  RUN(thief_that_asks_again_at_once_is_not_forgotten);
  return MPI_Finalize();
}
