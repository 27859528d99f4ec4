/* What the tests on ranks have in common. */
#ifndef RANKS_H
#define RANKS_H

#include <cuesim_mpi.h>

#include "check.h"

enum { SIZE = 60 };

static int rank, ranks, runs_here;

static inline cuesim_study *new_study(int64_t seed, int64_t size) {
  cuesim_study *study;
  CHECK_OK(cuesim_study_create(NULL, seed, size, &study));
  runs_here = 0;
  return study;
}

static inline int runs_in_all(MPI_Comm communicator) {
  int sum;
  MPI_Allreduce(&runs_here, &sum, 1, MPI_INT, MPI_SUM, communicator);
  return sum;
}

/* Frees the study, and gives its table. */
static inline char *table_of(cuesim_study *study) {
  char path[32];
  snprintf(path, sizeof path, "rank-%d.csv", rank);
  CHECK_OK(cuesim_study_export(study, path));
  CHECK_OK(cuesim_study_free(study));
  return read_file(path);
}

#endif
