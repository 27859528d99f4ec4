/* The workloads as cuesim, the C++ queue and SystemC all run them: same delays, same digest.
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
/* A stepping host takes steps of 1, and the events that it has queued in advance lie this far on. */
#define FAR 1e9

static uint64_t generator = 1, digest;

/* SplitMix64, in (0, 1). */
static inline double uniform(void) {
  uint64_t z = generator += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return ((double)(int64_t)((z ^ z >> 31) >> 12) + 0.5) * 0x1p-52;
}

static inline double exponential(void) { return -log(uniform()); }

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
