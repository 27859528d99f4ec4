/* The ranks draw replications from one counter, which lies in a window on rank 0. Drawing is
 * one-sided, so rank 0 works like the others, and nobody waits for it to answer. Where MPI can make
 * no window, the ranks take the replications in turn. */
#include "cuesim_mpi.h"

#include <limits.h>
#include <stddef.h>

struct cuesim_mpi_share {
  cuesim_study *study;
  MPI_Comm ranks;
  int rank, size;
  MPI_Win counter;
  /* The last replication drawn here: 0 before the first, and past `total` after the last. */
  int64_t drawn, total;
};

static void *allocate(size_t size) {
  void *memory;
  MPI_Alloc_mem((MPI_Aint)size + 1, MPI_INFO_NULL, &memory);
  return memory;
}

static int32_t greatest(const cuesim_mpi_share *share, int32_t value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT32_T, MPI_MAX, share->ranks);
  return value;
}

static cuesim_study_totals totals_of(const cuesim_study *study) {
  cuesim_study_totals totals = {0};
  totals.cancelled = cuesim_study_counts(study, &totals) != CUESIM_OK || totals.cancelled;
  return totals;
}

/* MPI counts in `int`, and a table may be larger. */
static void broadcast(const cuesim_mpi_share *share, int root, char *bytes, int64_t size) {
  for (; size > 0; bytes += INT_MAX < size ? INT_MAX : size, size -= INT_MAX)
    MPI_Bcast(bytes, INT_MAX < size ? INT_MAX : (int)size, MPI_BYTE, root, share->ranks);
}

/* Gives every rank what the others have finished. A rank in trouble still takes part to the end. */
static cuesim_status exchange(const cuesim_mpi_share *share) {
  int64_t own_size = 0;
  cuesim_status status = cuesim_study_pack(share->study, NULL, 0, &own_size);
  char *own = allocate((size_t)own_size);
  if (status == CUESIM_OK) status = cuesim_study_pack(share->study, own, own_size, &own_size);
  if (status != CUESIM_OK) own_size = 0;
  for (int root = 0; root < share->size; root++) {
    int64_t size = own_size;
    MPI_Bcast(&size, 1, MPI_INT64_T, root, share->ranks);
    char *bytes = root == share->rank ? own : allocate((size_t)size);
    broadcast(share, root, bytes, size);
    if (bytes == own) continue;
    if (status == CUESIM_OK) status = cuesim_study_merge(share->study, bytes, size);
    MPI_Free_mem(bytes);
  }
  MPI_Free_mem(own);
  return greatest(share, status);
}

static void open_counter(cuesim_mpi_share *share) {
  int64_t *count;
  MPI_Comm_set_errhandler(share->ranks, MPI_ERRORS_RETURN);
  const int code = MPI_Win_allocate(sizeof *count, sizeof *count, MPI_INFO_NULL, share->ranks,
                                    &count, &share->counter);
  MPI_Comm_set_errhandler(share->ranks, MPI_ERRORS_ARE_FATAL);
  if (greatest(share, code != MPI_SUCCESS)) {
    share->counter = MPI_WIN_NULL;
    return;
  }
  MPI_Win_lock_all(MPI_MODE_NOCHECK, share->counter);
  *count = share->size; /* Each rank's first replication is its own without asking. */
  MPI_Win_sync(share->counter);
  MPI_Barrier(share->ranks);
}

/* Takes so many replications, and gives the number of the last. */
static int64_t draw(const cuesim_mpi_share *share, int64_t count) {
  if (share->counter == MPI_WIN_NULL) return share->drawn + count * share->size;
  int64_t before;
  MPI_Fetch_and_op(&count, &before, MPI_INT64_T, 0, 0, MPI_SUM, share->counter);
  MPI_Win_flush(0, share->counter);
  return before + count;
}

cuesim_status cuesim_mpi_begin(cuesim_study *study, MPI_Comm communicator, cuesim_mpi_share **out) {
  cuesim_mpi_share share = {.study = study};
  MPI_Comm_dup(communicator, &share.ranks);
  MPI_Comm_set_errhandler(share.ranks, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(share.ranks, &share.rank);
  MPI_Comm_size(share.ranks, &share.size);
  const cuesim_status status = exchange(&share);
  if (status != CUESIM_OK) {
    MPI_Comm_free(&share.ranks);
    return status;
  }
  share.total = totals_of(study).replications;
  open_counter(&share);
  *out = allocate(sizeof share);
  **out = share;
  return CUESIM_OK;
}

cuesim_status cuesim_mpi_begin_fortran(cuesim_study *study, int communicator,
                                       cuesim_mpi_share **out) {
  return cuesim_mpi_begin(study, MPI_Comm_f2c((MPI_Fint)communicator), out);
}

int64_t cuesim_mpi_next(cuesim_mpi_share *share, int64_t *finished) {
  if (totals_of(share->study).cancelled)
    share->drawn = draw(share, share->total + 1); /* That leaves none for the others. */
  else
    share->drawn = share->drawn ? draw(share, 1) : share->rank + 1;
  if (share->drawn > share->total) return 0;
  /* Of those drawn so far, each rank is still at one. */
  if (finished) *finished = share->drawn > share->size ? share->drawn - share->size : 0;
  return share->drawn;
}

static int32_t never_called(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                            void *user) {
  (void)study, (void)replication, (void)engine, (void)user;
  return 1;
}

cuesim_status cuesim_mpi_end(cuesim_mpi_share *share) {
  cuesim_study *study = share->study;
  if (share->drawn <= share->total) {
    cuesim_study_cancel(study);
    cuesim_mpi_next(share, NULL);
  }
  if (share->counter != MPI_WIN_NULL) {
    MPI_Win_unlock_all(share->counter);
    MPI_Win_free(&share->counter);
  }
  const cuesim_status status = exchange(share);
  const cuesim_study_totals totals = totals_of(study);
  if (greatest(share, totals.cancelled || totals.succeeded + totals.failed < totals.replications))
    cuesim_study_cancel(study);
  MPI_Comm_free(&share->ranks);
  MPI_Free_mem(share);
  /* Nothing is left to run, so this only reports the failures of all the ranks. */
  return status != CUESIM_OK ? status : cuesim_study_run(study, 1, never_called, NULL, NULL);
}

cuesim_status cuesim_mpi_run(cuesim_study *study, MPI_Comm communicator, cuesim_model model,
                             cuesim_study_progress_fn progress, void *user) {
  cuesim_mpi_share *share;
  if (!model) return cuesim_study_run(study, 1, model, progress, user);
  cuesim_status status = cuesim_mpi_begin(study, communicator, &share);
  if (status != CUESIM_OK) return status;
  const int64_t total = share->total;
  for (int64_t replication, finished; (replication = cuesim_mpi_next(share, &finished));) {
    if (progress && finished && progress(finished, total, user)) cuesim_study_cancel(study);
    cuesim_study_run_range(study, replication, replication, 1, model, NULL, user);
  }
  status = cuesim_mpi_end(share);
  const cuesim_study_totals totals = totals_of(study);
  if (progress && !totals.cancelled) progress(totals.succeeded + totals.failed, total, user);
  return status;
}
