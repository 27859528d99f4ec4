/* How often does a plan survive random overruns? A Monte Carlo study, on any number of MPI ranks:
 *
 *   mpirun -n 4 ./overruns
 *
 * Three tasks in ten run over, by a fifth of their length on average. Later tasks move to make way,
 * and those that no longer fit are lost. For threads in place of ranks, call cuesim_study_run. */
#include <cuesim_mpi.h>
#include <stdio.h>

static void must(cuesim_status status) {
  if (status == CUESIM_OK) return;
  fprintf(stderr, "%s\n", cuesim_last_error());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static int32_t maybe_overrun(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)user;
  cuesim_standing task;
  int32_t overruns;
  double share;
  must(cuesim_task_standing(engine, event->task, &task));
  must(cuesim_random_bernoulli(engine, CUESIM_DEFAULT_STREAM, 0.3, 1, &overruns));
  if (!overruns) return 0;
  must(cuesim_random_exponential(engine, CUESIM_DEFAULT_STREAM, 0.2, 1, &share));
  return cuesim_task_extend(engine, event->task, share * (task.end - task.start), "overrun");
}

static int32_t fly(cuesim_study *study, int64_t replication, cuesim_engine *engine, void *user) {
  (void)user;
  cuesim_counts counts;
  cuesim_standing standing;
  must(cuesim_engine_on_task_start(engine, maybe_overrun, NULL));
  must(cuesim_engine_run(engine, NULL));
  must(cuesim_engine_counts(engine, &counts));
  int lost = 0;
  for (int32_t task = 1; task <= counts.tasks; task++) {
    must(cuesim_task_standing(engine, task, &standing));
    lost += standing.phase != CUESIM_PHASE_FINISHED;
  }
  must(cuesim_study_record(study, replication, "tasks lost", lost));
  return cuesim_study_record(study, replication, "survived", lost == 0);
}

static void show(const cuesim_study *study, const char *name) {
  cuesim_estimate estimate;
  must(cuesim_study_estimate(study, name, 0.95, &estimate));
  printf("%-10s %6.3f, from %5.3f to %5.3f at 95%% confidence\n", name, estimate.mean, estimate.low,
         estimate.high);
}

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_study *study;
  must(cuesim_scenario_load("passes.scn", &scenario));
  must(cuesim_plan_create(scenario, NULL, &plan));
  must(cuesim_study_create(plan, 2025, 2000, &study));
  must(cuesim_mpi_run(study, MPI_COMM_WORLD, fly, NULL, NULL));
  if (rank == 0) {
    show(study, "survived");
    show(study, "tasks lost");
    must(cuesim_study_export(study, "overruns.csv"));
  }

  cuesim_study_free(study);
  cuesim_plan_free(plan);
  cuesim_scenario_free(scenario);
  return MPI_Finalize();
}
