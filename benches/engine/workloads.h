/* The workloads as cuesim, the C++ queue, Cimba and SystemC all run them: same delays, same digest.
   Each program takes WORKLOAD SIZE COUNT, and prints nanoseconds per event and its digest. */
#ifndef WORKLOADS_H
#define WORKLOADS_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WORKLOADS(X) \
  X(hold) X(ties) X(timeout) X(bimodal) X(outlier) X(all_ties) X(decades) X(half_now) X(bytes_16) X(bytes_1024)
#define ENUMERATOR(name) name,
typedef enum { WORKLOADS(ENUMERATOR) } Workload;

#define TIMEOUT 20.0
#define OUTLIER 1e300
#define LOAD 0.9
/* Machines run for this long on average, and then need one of so many repairers for a time of 1. */
#define UPTIME 8.0
#define CREW 3
/* A stepping host takes steps of 1, and the events that it has queued in advance lie this far on. */
#define FAR 1e9

static uint64_t generator = 1, digest;

/* Delays are drawn in a few instructions, so that the engines are what is measured. This is Knuth's
   linear congruential generator, whose leading bits are good. */
static inline uint64_t draw(void) {
  return generator = generator * 6364136223846793005u + 1442695040888963407u;
}

static inline double uniform(void) { return (double)(int64_t)(draw() >> 11) * 0x1p-53; }

/* The exponential distribution's inverse, as a table of straight pieces. */
enum { PIECE_BITS = 8, PIECES = 1 << PIECE_BITS };
static double corners[PIECES + 1];

__attribute__((constructor)) static void tabulate(void) {
  for (int i = 0; i < PIECES; i++) corners[i] = -log(1 - (double)i / PIECES);
  corners[PIECES] = corners[PIECES - 1] + 2; /* The tail keeps its mean. */
}

static inline double exponential(void) {
  const uint64_t bits = draw();
  const double *piece = &corners[bits >> (64 - PIECE_BITS)];
  return piece[0] + (piece[1] - piece[0]) * ((double)(uint32_t)(bits >> 24) * 0x1p-32);
}

static inline double delay(Workload workload) {
  switch (workload) {
    case ties: return 1 + (int)(10 * uniform());
    case bimodal: return uniform() < 0.9 ? 0.1 * uniform() : 100 + uniform();
    case all_ties: return 1;
    case decades: return exp(log(10) * (12 * uniform() - 6));
    case half_now: return uniform() < 0.5 ? 0 : exponential();
    default: return exponential();
  }
}

static inline int64_t payload_size(Workload workload) {
  return workload == bytes_16 ? 16 : workload == bytes_1024 ? 1024 : 0;
}

static inline void absorb(int64_t number) { digest = (digest ^ (uint64_t)number) * 0x100000001b3; }

/* Events run before the clock starts, so that the queue is in its steady state. */
static inline int64_t warm_up(int64_t size) { return 2 * size + 10000; }

static inline double processor_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline int report(double began, int64_t count) {
  printf("%.2f %llx\n", (processor_seconds() - began) * 1e9 / (double)count, (unsigned long long)digest);
  return 0;
}

static inline int usage(void) {
  fputs("usage: PROGRAM WORKLOAD SIZE COUNT\n", stderr);
  return 2;
}

#endif
