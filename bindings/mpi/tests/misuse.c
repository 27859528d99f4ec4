/* Mistakes in calling the binding, on two ranks. Each gives a status and a cause on every rank that
 * called, and none hangs, aborts or harms the study. */
#include "ranks.h"

static cuesim_study *study;

static int32_t counting(cuesim_study *running, int64_t replication, cuesim_engine *engine,
                        void *user) {
  (void)running, (void)replication, (void)engine, (void)user;
  runs_here++;
  return 0;
}

static void check_message(const char *call, const char *cause) {
  char expected[4096];
  snprintf(expected, sizeof expected, "%s: %s", call, cause);
  CHECK_TEXT(cuesim_last_error(), expected);
}

static void check_refused(MPI_Comm communicator, cuesim_status status, const char *cause) {
  cuesim_mpi_share *share = NULL;
  CHECK_FAILS(cuesim_mpi_run(study, communicator, counting, NULL, NULL), status, cause);
  check_message("cuesim_mpi_run", cause);
  CHECK_FAILS(cuesim_mpi_begin(study, communicator, &share), status, cause);
  check_message("cuesim_mpi_begin", cause);
  CHECK_STATUS(cuesim_mpi_run_groups(study, communicator, MPI_COMM_SELF, counting, NULL, NULL),
               status);
  check_message("cuesim_mpi_run_groups", cause);
  CHECK_STATUS(cuesim_mpi_begin_groups(study, communicator, MPI_COMM_SELF, &share), status);
  check_message("cuesim_mpi_begin_groups", cause);
  CHECK(!share);
}

static void mpi_must_be_initialised(void) {
  check_refused(MPI_COMM_WORLD, CUESIM_ERROR_STATE, "MPI_Init has not been called");
}

static void null_communicator_is_refused(void) {
  check_refused(MPI_COMM_NULL, CUESIM_ERROR_ARGUMENT, "the communicator is MPI_COMM_NULL");
}

static void intercommunicator_is_refused(void) {
  MPI_Comm between;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &between);
  check_refused(between, CUESIM_ERROR_ARGUMENT, "the communicator is an intercommunicator");
  MPI_Comm_free(&between);
}

static void mistake_on_one_rank_is_told_to_all(void) {
  cuesim_mpi_share *share = NULL;
  CHECK_FAILS(cuesim_mpi_run(study, MPI_COMM_WORLD, rank ? NULL : counting, NULL, NULL),
              CUESIM_ERROR_ARGUMENT, "model is NULL");
  check_message("cuesim_mpi_run", rank ? "model is NULL" : "on rank 1, model is NULL");
  CHECK_FAILS(cuesim_mpi_begin(study, MPI_COMM_WORLD, rank ? &share : NULL), CUESIM_ERROR_ARGUMENT,
              "out is NULL");
  CHECK_FAILS(cuesim_mpi_begin(rank ? study : NULL, MPI_COMM_WORLD, &share), CUESIM_ERROR_HANDLE,
              "study");
  CHECK(!share);
}

static void null_share_is_refused(void) {
  CHECK_INT(cuesim_mpi_next(NULL, NULL), 0);
  CHECK_INT(cuesim_mpi_enter(NULL), 0);
  CHECK_FAILS(cuesim_mpi_end(NULL), CUESIM_ERROR_HANDLE, "share is NULL");
  check_message("cuesim_mpi_end", "share is NULL");
}

static int32_t failing(cuesim_study *running, int64_t replication, cuesim_engine *engine,
                       void *cause) {
  (void)running, (void)replication, (void)engine;
  CHECK_OK(cuesim_set_last_error(cause));
  return 1;
}

static int32_t meeting_an_error(int64_t finished, int64_t total, void *user) {
  (void)finished, (void)total, (void)user;
  return cuesim_set_last_error("an error that progress has dealt with");
}

static void failure_is_told_whole_whatever_progress_meets(void) {
  char cause[3000] = "";
  while (strlen(cause) < 2000) strcat(cause, "\xe2\x82\xac");
  cuesim_study *failed = new_study(1, SIZE);
  CHECK_FAILS(cuesim_mpi_run(failed, MPI_COMM_WORLD, failing, meeting_an_error, cause),
              CUESIM_ERROR_HANDLER, cause);
  CHECK_CONTAINS(cuesim_last_error(), "cuesim_mpi_run: 60 of 60 replications failed");
  CHECK_OK(cuesim_study_free(failed));
}

static void study_freed_during_a_run_fails_on_all(void) {
  cuesim_study *doomed = new_study(1, SIZE);
  cuesim_mpi_share *share;
  CHECK_OK(cuesim_mpi_begin(doomed, MPI_COMM_WORLD, &share));
  if (rank == 1) CHECK_OK(cuesim_study_free(doomed));
  CHECK_FAILS(cuesim_mpi_end(share), CUESIM_ERROR_HANDLE, "study");
  if (rank == 0) CHECK_OK(cuesim_study_free(doomed));
}

static void refusals_leave_the_study_and_the_handler_as_they_were(void) {
  MPI_Errhandler handler;
  CHECK_INT(runs_here, 0);
  CHECK_OK(cuesim_mpi_run(study, MPI_COMM_WORLD, counting, NULL, NULL));
  CHECK_INT(runs_in_all(MPI_COMM_WORLD), SIZE);
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  CHECK(handler == MPI_ERRORS_RETURN);
  MPI_Errhandler_free(&handler);
}

static void mpi_must_not_be_finalised(void) {
  cuesim_mpi_share *share;
  CHECK_OK(cuesim_mpi_begin(study, MPI_COMM_SELF, &share));
  MPI_Finalize();
  CHECK_INT(cuesim_mpi_next(share, NULL), 0);
  CHECK_FAILS(cuesim_mpi_end(share), CUESIM_ERROR_STATE, "MPI_Finalize has been called");
  check_refused(MPI_COMM_WORLD, CUESIM_ERROR_STATE, "MPI_Finalize has been called");
}

int main(void) {
  study = new_study(1, SIZE);
  RUN(mpi_must_be_initialised);
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK_INT(ranks, 2);
  const MPI_Errhandler handlers[] = {MPI_ERRORS_ARE_FATAL, MPI_ERRORS_RETURN};
  for (int i = 0; i < 2; i++) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handlers[i]);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handlers[i]);
    RUN(null_communicator_is_refused);
    RUN(intercommunicator_is_refused);
    RUN(mistake_on_one_rank_is_told_to_all);
  }
  RUN(null_share_is_refused);
  RUN(failure_is_told_whole_whatever_progress_meets);
  RUN(study_freed_during_a_run_fails_on_all);
  RUN(refusals_leave_the_study_and_the_handler_as_they_were);
  RUN(mpi_must_not_be_finalised);
  return cuesim_study_free(study);
}
