/* How the cost of a disturbed run grows with its size. Times are CPU times from the making of the
 * engine to the end of the run, and each is the least of several tries. */
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

enum { TRIES = 5, SMALL = 2000, MOST_GROWTH = 15, OVERRUNS = 2000, MOST_MEGABYTES = 30 };

typedef struct {
  const char *name;
  /* Writes the statements of one task, given the resource `r` and the store `s`. */
  void (*define)(FILE *out, int task);
  /* Called at each start. */
  void (*disturb)(cuesim_engine *engine, int task, double now);
} workload;

static void spaced(FILE *out, int task) {
  fprintf(out, "task t%d duration 4\ntask_window t%d %d %d\nrequire t%d r 100000\n", task, task,
          10 * task + 2, 10 * task + 12, task);
}

/* In threes, back to back. */
static void grouped(FILE *out, int task) {
  fprintf(out, "task t%d duration 4\ntask_window t%d %d inf\nrequire t%d r 100000\n", task, task,
          task / 3 * 30, task);
}

static void chained(FILE *out, int task) {
  spaced(out, task);
  fprintf(out, "change t%d s %d at end\n", task, task % 2 ? -1 : 1);
  if (task > 0) fprintf(out, "precedence t%d t%d\n", task - 1, task);
}

static void with_setups(FILE *out, int task) {
  spaced(out, task);
  fprintf(out, "require t%d r2 1 setup 2 teardown 1\n", task);
}

static void side_by_side(FILE *out, int task) {
  fprintf(out, "task t%d duration 1000000\ntask_window t%d %d inf\nrequire t%d r 1\n", task, task,
          task, task);
}

static void back_to_back(FILE *out, int task) {
  fprintf(out, "task t%d duration 4\nrequire t%d r 100000\n", task, task);
}

static void extend(cuesim_engine *engine, int task, double now) {
  (void)now;
  must(cuesim_task_extend(engine, task, 0.5, NULL));
}

static void add_task(cuesim_engine *engine, int task, double now) {
  char text[128];
  (void)now;
  snprintf(text, sizeof text, "task new%d duration 3\nrequire new%d r 100000", task, task);
  must(cuesim_task_add(engine, text, NULL));
}

static void add_outage(cuesim_engine *engine, int task, double now) {
  (void)task;
  must(cuesim_resource_outage(engine, 1, now + 9, now + 11, NULL));
}

static void ask_load(cuesim_engine *engine, int task, double now) {
  double load;
  (void)task, (void)now;
  must(cuesim_resource_load(engine, 1, &load));
}

static void end_and_ask_load(cuesim_engine *engine, int task, double now) {
  must(cuesim_task_end_now(engine, task, NULL));
  ask_load(engine, task, now);
}

typedef struct {
  const workload *workload;
  int tasks;
} run;

static int32_t on_start(cuesim_engine *engine, const cuesim_event *event, void *user) {
  const run *it = user;
  if (event->task <= it->tasks) it->workload->disturb(engine, event->task, event->time);
  return 0;
}

static cuesim_plan *plan_of(run it) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  fputs("resource r capacity 100000\nresource r2 capacity 1\nstore s capacity 1 initial 0\n", out);
  for (int task = 0; task < it.tasks; ++task) it.workload->define(out, task);
  fclose(out);
  cuesim_plan *plan = greedy_plan(text);
  free(text);
  return plan;
}

static cuesim_engine *played(const cuesim_plan *plan, run *it) {
  cuesim_engine *engine;
  double end;
  must(cuesim_engine_create(plan, 0, &engine));
  must(cuesim_trace_set_recording(engine, 0));
  must(cuesim_engine_on_task_start(engine, on_start, it));
  /* As a host steps, so that the boundaries of setups are kept up too. */
  for (double now = 0; now < 20.0 * it->tasks; now = end) {
    must(cuesim_engine_limit_step(engine, 20, CUESIM_FOREVER, &end));
    must(cuesim_engine_advance_to(engine, end, NULL));
  }
  return engine;
}

static double cost(run it) {
  cuesim_plan *plan = plan_of(it);
  double best = INFINITY;
  for (int try = 0; try < TRIES; ++try) {
    const double began = cpu_nanoseconds();
    cuesim_engine *engine = played(plan, &it);
    best = lesser(best, cpu_nanoseconds() - began);
    must(cuesim_engine_free(engine));
  }
  must(cuesim_plan_free(plan));
  return best;
}

/* In a process of its own, whose peak is what counts. Gives whether that is too high. */
static int overruns(int tasks) {
  static const workload pushing = {"", back_to_back, extend};
  int status;
  fflush(stdout);
  if (fork() == 0) {
    run it = {&pushing, tasks};
    struct rusage usage;
    int64_t bytes;
    const double began = cpu_nanoseconds();
    cuesim_engine *engine = played(plan_of(it), &it);
    const double moves = tasks * (tasks - 1) / 2.0, each = (cpu_nanoseconds() - began) / moves;
    must(cuesim_checkpoint_pack(engine, NULL, 0, &bytes));
    getrusage(RUSAGE_SELF, &usage);
    const double megabytes = (double)usage.ru_maxrss / 1024;
    printf("| %d | %.0f | %.1f | %.1f | %.2f | %s |\n", tasks, moves, each / 1e3, megabytes,
           (double)bytes / 1e6, megabytes <= MOST_MEGABYTES ? "met" : "MISSED");
    exit(megabytes > MOST_MEGABYTES);
  }
  return wait(&status) < 0 || status != 0;
}

int main(void) {
  static const workload workloads[] = {
      {"Extend; nothing moves", spaced, extend},
      {"Extend; up to two tasks move", grouped, extend},
      {"Extend, in a chain that fills and drains a store", chained, extend},
      {"Add a task", spaced, add_task},
      {"Declare an outage, which moves one task", spaced, add_outage},
      {"End a task that has a setup, and ask the load", with_setups, end_and_ask_load},
      {"Ask the load, with all earlier tasks running", side_by_side, ask_load},
  };
  printf("| Overruns that each move all later tasks | Moves | µs a move | Peak MB | Checkpoint, MB "
         "| Within %d MB |\n|--:|--:|--:|--:|--:|---|\n", MOST_MEGABYTES);
  int missed = overruns(OVERRUNS / 10);
  missed |= overruns(OVERRUNS);

  printf("\n| At each start | µs a task, among %d | Among %d | Growth | At most %d |\n"
         "|---|--:|--:|--:|---|\n", SMALL, 10 * SMALL, MOST_GROWTH);
  for (const workload *it = workloads; it < workloads + sizeof workloads / sizeof *it; ++it) {
    const double small = cost((run){it, SMALL}), large = cost((run){it, 10 * SMALL});
    const int is_met = large <= MOST_GROWTH * small;
    printf("| %s | %.1f | %.1f | %.1f | %s |\n", it->name, small / SMALL / 1e3,
           large / SMALL / 1e4, large / small, is_met ? "met" : "MISSED");
    missed |= !is_met;
  }
  return missed;
}
