/*
 * Runs a cuesim study on the ranks of a communicator. Compile cuesim_mpi.c with your own MPI, of
 * version 3 or later: the library itself links none.
 *
 * Every rank makes the same study, and takes the next replication whenever it is free. Afterwards
 * every rank has the whole table, and it is the one that a single thread would give. A failure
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

/** One rank's part in a run, for a host that runs each replication itself, as with a C++ lambda. */
typedef struct cuesim_mpi_share cuesim_mpi_share;

/** Begins a run. It is collective. If it succeeds, `cuesim_mpi_end` must follow. */
cuesim_status cuesim_mpi_begin(cuesim_study *study, MPI_Comm communicator, cuesim_mpi_share **out);

/**
 * The next replication for this rank to give to `cuesim_study_run_range`, or 0 when none is left.
 * `finished`, which may be NULL, gets about how many the ranks have finished between them.
 */
int64_t cuesim_mpi_next(cuesim_mpi_share *share, int64_t *finished);

/**
 * Gives every rank all the results, and frees `share`. It is collective, and its status is that of
 * `cuesim_mpi_run`. Ending before `cuesim_mpi_next` has given 0 cancels the study.
 */
cuesim_status cuesim_mpi_end(cuesim_mpi_share *share);

/** `cuesim_mpi_begin` with a Fortran communicator, for cuesim_mpi.f90. */
cuesim_status cuesim_mpi_begin_fortran(cuesim_study *study, int communicator,
                                       cuesim_mpi_share **out);

#ifdef __cplusplus
}
#endif

#endif
