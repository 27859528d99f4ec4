/* The C examples stop at the first call that fails, and say why. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <cuesim.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(cuesim_status status) {
  if (status == CUESIM_OK) return;
  fprintf(stderr, "%s\n", cuesim_last_error());
  exit(EXIT_FAILURE);
}

static inline double now(const cuesim_engine *engine) {
  double time;
  check(cuesim_engine_now(engine, &time));
  return time;
}

#endif
