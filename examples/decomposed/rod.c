/* A domain-decomposed host. Each MPI rank integrates one slice of a heated rod, and all hold the
 * same engine, so that they share one schedule. A firing ends early if any cell grows too hot.
 *
 *   mpirun -n 4 ./rod            runs to the end
 *   mpirun -n 4 ./rod save       also saves a checkpoint half way
 *   mpirun -n 2 ./rod restart    goes on from it, on any number of ranks that divides 48
 */
#include <cuesim.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 48, HEATED_CELL = 30 };
static const double DT = 5, HALF_WAY = 2400, T_FINAL = 4800, ROOM = 290, TOO_HOT = 400;

static int rank, ranks;
/* This rank's cells are kelvin[1] to kelvin[cells]. Beyond each end is a copy of its neighbour. */
static int cells;
static double kelvin[CELLS + 2];

static void stop(const char *cause) {
  fprintf(stderr, "rank %d: %s\n", rank, cause);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void must(cuesim_status status) {
  if (status != CUESIM_OK) stop(cuesim_last_error());
}

/* The physics, which knows nothing of cuesim. The rod's ends stay at the room's temperature. */
static void integrate(double watts, double seconds) {
  const double watts_per_kelvin = 4, joules_per_kelvin = 50;
  const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int right = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(&kelvin[1], 1, MPI_DOUBLE, left, 0, &kelvin[cells + 1], 1, MPI_DOUBLE, right, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&kelvin[cells], 1, MPI_DOUBLE, right, 0, &kelvin[0], 1, MPI_DOUBLE, left, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  double net[CELLS + 1];
  for (int i = 1; i <= cells; i++) {
    net[i] = watts_per_kelvin * ((kelvin[i - 1] + kelvin[i + 1]) - 2 * kelvin[i]);
    if (rank * cells + i == HEATED_CELL) net[i] += watts;
  }
  for (int i = 1; i <= cells; i++) kelvin[i] += (net[i] / joules_per_kelvin) * seconds;
}

static double hottest_anywhere(void) {
  double hottest = kelvin[1];
  for (int i = 2; i <= cells; i++) hottest = kelvin[i] > hottest ? kelvin[i] : hottest;
  MPI_Allreduce(MPI_IN_PLACE, &hottest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return hottest;
}

/* Rank 0 plans, and sends the others its new engine. Only then does it begin to stream. */
static cuesim_engine *start(void) {
  cuesim_engine *engine = NULL;
  int64_t size = 0;
  if (rank == 0) {
    cuesim_scenario *scenario;
    cuesim_plan *plan;
    must(cuesim_scenario_load("rod.scn", &scenario));
    must(cuesim_plan_create(scenario, NULL, &plan));
    must(cuesim_engine_create(plan, 0, &engine));
    must(cuesim_plan_free(plan));
    must(cuesim_scenario_free(scenario));
    must(cuesim_checkpoint_pack(engine, NULL, 0, &size));
  }
  MPI_Bcast(&size, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
  void *bytes = malloc((size_t)size);
  if (!bytes) stop("out of memory");
  if (rank == 0) must(cuesim_checkpoint_pack(engine, bytes, size, &size));
  MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
  if (rank > 0) must(cuesim_checkpoint_unpack(bytes, size, &engine));
  free(bytes);
  if (rank == 0) must(cuesim_trace_stream(engine, "rod.csv"));
  return engine;
}

static void compare_schedules(const cuesim_engine *engine) {
  int64_t own, first;
  must(cuesim_engine_schedule_digest(engine, &own));
  first = own;
  MPI_Bcast(&first, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
  if (own != first) stop("the schedule is not that of rank 0");
}

static void save(cuesim_engine *engine) {
  double rod[CELLS];
  compare_schedules(engine);
  MPI_Gather(&kelvin[1], cells, MPI_DOUBLE, rod, cells, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  if (rank > 0) return;
  must(cuesim_checkpoint_set_data(engine, rod, sizeof rod));
  must(cuesim_checkpoint_save(engine, "rod.cue"));
}

static cuesim_engine *restart(void) {
  cuesim_engine *engine;
  double rod[CELLS];
  int64_t size;
  must(cuesim_checkpoint_load("rod.cue", &engine));
  if (rank > 0) must(cuesim_trace_detach(engine));
  must(cuesim_checkpoint_data(engine, rod, sizeof rod, &size));
  memcpy(&kelvin[1], &rod[rank * cells], (size_t)cells * sizeof *rod);
  return engine;
}

/* Every rank makes this call, at the same step. */
static void end_the_firing(cuesim_engine *engine, double t) {
  int32_t task;
  int64_t running;
  char name[64];
  must(cuesim_engine_running(engine, &task, 1, &running));
  if (running == 0) return;
  must(cuesim_task_end_now(engine, task, "too hot"));
  must(cuesim_task_name(engine, task, name, sizeof name, NULL));
  if (rank == 0) printf("%6.1f s  %s ends early\n", t, name);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (CELLS % ranks != 0) stop("the number of ranks must divide 48");
  cells = CELLS / ranks;
  for (int i = 0; i <= cells + 1; i++) kelvin[i] = ROOM;

  const char *mode = argc > 1 ? argv[1] : "";
  int must_save = strcmp(mode, "save") == 0;
  cuesim_engine *engine = strcmp(mode, "restart") == 0 ? restart() : start();
  if (rank > 0) must(cuesim_trace_set_recording(engine, 0));

  int32_t heater;
  double t, t_next, watts, hottest = ROOM;
  must(cuesim_resource_find(engine, "heater", &heater));
  for (must(cuesim_engine_now(engine, &t));; t = t_next) {
    must(cuesim_engine_limit_step(engine, DT, T_FINAL, &t_next));
    if (t_next == t) break;
    must(cuesim_resource_load(engine, heater, &watts));
    integrate(watts, t_next - t);
    must(cuesim_engine_advance_to(engine, t_next, NULL));
    hottest = hottest_anywhere();
    if (rank == 0) must(cuesim_trace_observe(engine, "hottest_kelvin", hottest));
    if (hottest > TOO_HOT) end_the_firing(engine, t_next);
    if (must_save && t_next >= HALF_WAY) {
      save(engine);
      must_save = 0;
    }
  }

  compare_schedules(engine);
  if (rank == 0) {
    must(cuesim_trace_flush(engine));
    printf("%6.1f s  the hottest cell is at %.3f K\n", t, hottest);
  }
  must(cuesim_engine_free(engine));
  return MPI_Finalize();
}
