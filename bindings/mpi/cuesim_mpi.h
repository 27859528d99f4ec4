/*
 * Runs a cuesim study on the ranks of a communicator. Compile cuesim_mpi.c as C11 with your own
 * MPI, of version 3 or later: the library itself links none.
 *
 * Every rank makes the same study. Each replication runs once, and ranks that come free take over
 * work from those that are behind. A rank that has work never waits for one that is computing.
 * Afterwards every rank has the whole table, and it is the one that a single thread would give.
 *
 * A wrong argument on any rank gives the same status on all, and `cuesim_last_error` names the
 * cause. A rank that cannot reach the others gives its error alone: MPI is not initialised or is
 * finalised, or `communicator` is null or an intercommunicator. Once a run has begun, a failure
 * within MPI is fatal, whatever the communicator's handler, since the ranks could no longer agree.
 */
#ifndef CUESIM_MPI_H
#define CUESIM_MPI_H

#include <cuesim.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * As `cuesim_study_run`, with a thread on each rank. It is collective, and all ranks get the same
 * status. Studies that differ in plan, seed or size give `CUESIM_ERROR_FORMAT` before anything
 * runs. `progress` is called on each rank that passes one, and counts for all the ranks. If any
 * rank cancels its study, all do.
 */
cuesim_status cuesim_mpi_run(cuesim_study *study, MPI_Comm communicator, cuesim_model model,
                             cuesim_study_progress_fn progress, void *user);

/**
 * As `cuesim_mpi_run`, for a model that itself runs on several ranks. `group` is this rank's part
 * of `communicator`, as from `MPI_Comm_split`, and is left for the model to use. All ranks of a
 * group run the same replications in the same order, with the same random streams.
 *
 * A replication's results are those that the group's rank 0 records. It fails if it fails on any
 * rank of the group, with the cause of the lowest. Afterwards every rank has the same table.
 */
cuesim_status cuesim_mpi_run_groups(cuesim_study *study, MPI_Comm communicator, MPI_Comm group,
                                    cuesim_model model, cuesim_study_progress_fn progress,
                                    void *user);

/** One rank's part in a run, for a host that runs each replication itself, as with a C++ lambda. */
typedef struct cuesim_mpi_share cuesim_mpi_share;

/** Begins a run. It is collective. If it succeeds, `cuesim_mpi_end` must follow. */
cuesim_status cuesim_mpi_begin(cuesim_study *study, MPI_Comm communicator, cuesim_mpi_share **out);

/**
 * Begins a run on groups, as of `cuesim_mpi_run_groups`. `cuesim_mpi_next` is then collective in
 * each group, and gives all its ranks one number. The model must begin with `cuesim_mpi_enter`.
 */
cuesim_status cuesim_mpi_begin_groups(cuesim_study *study, MPI_Comm communicator, MPI_Comm group,
                                      cuesim_mpi_share **out);

/**
 * The next replication for this rank to give to `cuesim_study_run_range`, or 0 when none is left.
 * A rank that has run out may wait here until the others have finished, in case they have some to
 * spare. `finished`, which may be NULL, gets about how many the ranks have finished between them.
 */
int64_t cuesim_mpi_next(cuesim_mpi_share *share, int64_t *finished);

/**
 * For a model on a group to call first: 1 if all the group's ranks have reached the model, and 0 if
 * one will not, as when it has just been cancelled. The model must then return at once, and the
 * replication stays pending. `cuesim_mpi_run_groups` does this itself.
 */
int32_t cuesim_mpi_enter(cuesim_mpi_share *share);

/**
 * Gives every rank all the results, and frees `share`. It is collective, and its status is that of
 * `cuesim_mpi_run`. Ending before `cuesim_mpi_next` has given 0 cancels the study.
 */
cuesim_status cuesim_mpi_end(cuesim_mpi_share *share);

/** `cuesim_mpi_begin` with a Fortran communicator. */
cuesim_status cuesim_mpi_begin_fortran(cuesim_study *study, int communicator,
                                       cuesim_mpi_share **out);

#ifdef __cplusplus
}
#endif

#endif
