/* Replications on two threads and on two ranks, against one, in wall time. Start it on two ranks.
 *
 * The model is a single server at a load of 0.9. Each way of running it takes its turn in every
 * round, and keeps its best time. Two programs that each run half, and share nothing, show what
 * the machine's two cores can give. */
#include <cuesim_mpi.h>

#include "measure.h"

enum { ROUNDS = 9, CUSTOMERS_IN_ALL = 3000000, ARRIVAL = 0, DEPARTURE = 1 };
enum way { ONE_THREAD, TWO_THREADS, ONE_RANK, TWO_RANKS, HALF_EACH, WAYS };
static const double TARGET = 1.8;

struct queue {
  int64_t to_come, present, longest;
};

static cuesim_status schedule(cuesim_engine *engine, int32_t server, int32_t type) {
  const cuesim_message message = {.target = server, .type = type};
  double delay;
  must(cuesim_random_exponential(engine, 0, type == ARRIVAL ? 1 : 0.9, 1, &delay));
  return cuesim_emit(engine, &message, delay, NULL);
}

static int32_t serve(cuesim_engine *engine, const cuesim_event *event, void *user) {
  struct queue *queue = user;
  if (event->type == DEPARTURE)
    return --queue->present ? schedule(engine, event->target, DEPARTURE) : 0;
  if (--queue->to_come) must(schedule(engine, event->target, ARRIVAL));
  if (++queue->present > queue->longest) queue->longest = queue->present;
  return queue->present == 1 ? schedule(engine, event->target, DEPARTURE) : 0;
}

static int32_t model(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                     void *customers) {
  struct queue queue = {.to_come = *(int64_t *)customers};
  int32_t server;
  must(cuesim_component_add(engine, "server", serve, &queue, &server));
  must(schedule(engine, server, ARRIVAL));
  must(cuesim_engine_run(engine, NULL));
  return cuesim_study_record(study, replication, "longest", (double)queue.longest);
}

/* MPI's own waits spin, and would take a core from the other rank's threads. */
static void sleep_until_both_are_here(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;)
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  MPI_Barrier(MPI_COMM_WORLD);
}

static double time_taken(enum way way, int rank, int64_t customers) {
  const int64_t size = CUSTOMERS_IN_ALL / customers;
  cuesim_study *study;
  must(cuesim_study_create(NULL, 1, way == HALF_EACH ? size / 2 : size, &study));
  const double began = nanoseconds(CLOCK_MONOTONIC);
  if (way == TWO_RANKS)
    must(cuesim_mpi_run(study, MPI_COMM_WORLD, model, NULL, &customers));
  else if (way == ONE_RANK && rank == 0)
    must(cuesim_mpi_run(study, MPI_COMM_SELF, model, NULL, &customers));
  else if (way == HALF_EACH || rank == 0)
    must(cuesim_study_run(study, way == TWO_THREADS ? 2 : 1, model, NULL, &customers));
  double taken = nanoseconds(CLOCK_MONOTONIC) - began;
  must(cuesim_study_free(study));
  sleep_until_both_are_here();
  MPI_Allreduce(MPI_IN_PLACE, &taken, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return taken;
}

/* Prints a row, and says whether it misses the target. */
static int compare(int rank, int64_t customers) {
  double best[WAYS];
  for (int round = 0; round < ROUNDS; round++) {
    for (enum way way = 0; way < WAYS; way++) {
      const double taken = time_taken(way, rank, customers);
      best[way] = round ? lesser(best[way], taken) : taken;
    }
  }
  const double size = (double)(CUSTOMERS_IN_ALL / customers);
  const double threads = best[ONE_THREAD] / best[TWO_THREADS];
  const double ranks = best[ONE_RANK] / best[TWO_RANKS];
  const int missed = lesser(threads, ranks) < TARGET;
  if (rank == 0)
    printf("| %.0f of %.2f ms | %.2f | %.2f | %.2f | at least %g%s |\n", size,
           best[ONE_THREAD] / size / 1e6, threads, ranks, best[ONE_THREAD] / best[HALF_EACH],
           TARGET, missed ? ": missed" : "");
  return rank == 0 && missed;
}

int main(int count, char **arguments) {
  int rank, threading;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    puts("| Replications | Two threads over one | Two ranks over one | Two separate halves over "
         "the whole | Target |\n|---|--:|--:|--:|---|");
  int misses = compare(rank, 25000);
  misses += compare(rank, 1000);
  MPI_Finalize();
  return misses > 0;
}
