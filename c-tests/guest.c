/* The library leaves its host as it found it: floating-point control, errno and signals. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>

#include "stage.h"
/* Its global `engine` comes after the parameters of that name. */
#include "model.h"

static const int TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
static const int MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

/* Valgrind rounds to nearest and masks every trap, whatever is asked for. */
static int traps_in_force;

/* On x86-64 the mode for doubles is kept apart from the one that libc reports. */
static void check_rounding(int mode) {
  CHECK_INT(fegetround(), mode);
#ifdef __x86_64__
  CHECK_INT(__builtin_ia32_stmxcsr() >> 3 & 0xc00, mode);
#endif
}

PROCESS(rounding_its_own_way) {
  const int mode = *(const int *)user;
  check_rounding(FE_TONEAREST);
  CHECK_INT(fegetexcept(), traps_in_force);
  fesetround(mode);
  if (mode == FE_UPWARD) fedisableexcept(FE_DIVBYZERO);
  for (int turn = 0; turn < 3; turn++) {
    /* A sleeper hands straight over to the next, and one that yields goes through the engine. */
    CHECK_OK(turn == 1 ? cuesim_yield(e) : cuesim_sleep(e, 1));
    check_rounding(mode);
    CHECK_INT(fegetexcept(), mode == FE_UPWARD ? traps_in_force & ~FE_DIVBYZERO : traps_in_force);
  }
}

static void each_stack_keeps_its_own_floating_point_control(void) {
  begin();
  for (int i = 3; i >= 0; i--) spawn(rounding_its_own_way, &MODES[i]);
  for (int time = 0; time < 4; time++) {
    advance_to(time);
    check_rounding(FE_TONEAREST);
    CHECK_INT(fegetexcept(), traps_in_force);
  }
  EXPECT("");
}

PROCESS(dividing_by_zero) {
  volatile long double zero = 0;
  fedisableexcept(FE_DIVBYZERO);
  zero = 1 / zero;
  CHECK_OK(cuesim_sleep(e, 1));
}

static void what_a_process_allows_itself_springs_no_trap_of_the_hosts(void) {
  volatile long double one = 1;
  begin();
  spawn(dividing_by_zero, NULL);
  advance_to(0);
  CHECK(one + one == 2);
  EXPECT("");
  feclearexcept(FE_ALL_EXCEPT);
}

static int32_t draw(cuesim_engine *e, const cuesim_event *event, void *mode) {
  double values[6];
  check_rounding(*(const int *)mode);
  CHECK_OK(cuesim_random_uniform(e, 0, 0.1, 0.7, 1, values));
  CHECK_OK(cuesim_random_exponential(e, 0, 0.3, 1, values + 1));
  CHECK_OK(cuesim_random_normal(e, 0, 0.1, 3, 1, values + 2));
  CHECK_OK(cuesim_random_gamma(e, 0, 0.3, 3, 1, values + 3));
  CHECK_OK(cuesim_random_weibull(e, 0, 1.5, 3, 1, values + 4));
  CHECK_OK(cuesim_resource_load(e, 1, values + 5));
  for (int i = 0; i < 6; i++) CHECK_OK(cuesim_trace_observe(e, "draw", values[i]));
  if (event->type == CUESIM_ALARM) {
    CHECK_OK(cuesim_emit(e, &(cuesim_message){.target = home}, values[1], NULL));
  }
  return 0;
}

PROCESS(queueing) {
  while (cuesim_pool_acquire(e, 1, 1, 0, 0, 0.1) != CUESIM_CANCELLED && !cuesim_sleep(e, 0.7)) {
    cuesim_pool_release(e, 1, 1);
    if (now() > 5) return;
  }
}

/* The digest of a run whose every number has been rounded, with its summary in it. */
static int64_t digest_under(const int *mode) {
  int32_t pool;
  int64_t digest;
  cuesim_summary summary;
  fesetround(*mode);
  engine = engine_of("epoch 0.1\n resource r capacity 1\n task a duration 3.3\n"
                     "require a r 0.3 setup 0.7 teardown 1.1");
  CHECK_OK(cuesim_component_add(engine, "home", draw, (void *)mode, &home));
  CHECK_OK(cuesim_alarm_add(engine, home, 0, 0.1, 0.3, NULL));
  CHECK_OK(cuesim_pool_add(engine, "pool", 1, &pool));
  spawn(queueing, NULL);
  spawn(queueing, NULL);
  CHECK_OK(cuesim_engine_advance_by(engine, 0.2, NULL));
  for (double end = 0; end < 20;) {
    CHECK_OK(cuesim_engine_limit_step(engine, 0.07, 20, &end));
    CHECK_OK(cuesim_engine_advance_to(engine, end, NULL));
    CHECK_OK(cuesim_trace_observe(engine, "step", end));
  }
  CHECK_OK(cuesim_trace_summary(engine, "draw", &summary));
  CHECK_OK(cuesim_trace_observe(engine, "mean", summary.time_weighted_mean));
  CHECK_OK(cuesim_engine_digest(engine, &digest));
  check_rounding(*mode);
  fesetround(FE_TONEAREST);
  return digest;
}

static void exact_arithmetic_raises_no_flag(void) {
  begin();
  feclearexcept(FE_ALL_EXCEPT);
  CHECK_OK(cuesim_emit(engine, &(cuesim_message){.target = home}, 2, NULL));
  CHECK_OK(cuesim_engine_advance_by(engine, 3, NULL));
  CHECK_OK(cuesim_report_write(engine, "report.html"));
  CHECK_INT(fetestexcept(FE_ALL_EXCEPT), 0);
  EXPECT("");
}

static void no_result_depends_on_the_hosts_rounding(void) {
  /* A directed mode comes first, since the first draws fill tables that all later ones use. */
  const int64_t first = digest_under(&MODES[1]);
  char *trace = strdup(trace_of(engine));
  for (int i = 0; i < 4; i++) {
    CHECK_OK(cuesim_engine_free(engine));
    CHECK_INT(digest_under(&MODES[i]), first);
    CHECK(strcmp(trace_of(engine), trace) == 0);
  }
  CHECK_OK(cuesim_engine_free(engine));
  free(trace);

  double gap;
  CHECK_OK(cuesim_engine_create(NULL, 42, &engine));
  CHECK_OK(cuesim_random_stream(engine, "arrivals", &home));
  CHECK_OK(cuesim_random_exponential(engine, home, 2.5, 1, &gap));
  CHECK_DOUBLE(gap, 0.82608916366197982);
  CHECK_OK(cuesim_engine_free(engine));
}

static void hosts_that_flush_or_trap_underflow_get_the_same_tiny_values(void) {
  double expected[200], found[200];
  for (int round = 0; round < 2; round++) {
    fenv_t usual;
    fegetenv(&usual);
    begin();
    if (round == 1) {
      feclearexcept(FE_ALL_EXCEPT);
      feenableexcept(FE_UNDERFLOW);
      /* As -ffast-math and Intel's compilers leave it. */
#if defined __x86_64__
      __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined __aarch64__
      __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
    }
    CHECK_OK(cuesim_random_gamma(engine, 0, 0.002, 1, 200, round ? found : expected));
    fesetenv(&usual);
    EXPECT("");
  }
  CHECK(memcmp(expected, found, sizeof found) == 0);
}

#define KEEPS_ERRNO(call)                                     \
  do {                                                        \
    errno = EDOM;                                             \
    (void)(call);                                             \
    if (errno != EDOM) FAIL("%s set errno to %d", #call, errno); \
  } while (0)

PROCESS(keeping_errno) { KEEPS_ERRNO(cuesim_sleep(e, 2)); }

PROCESS(setting_errno) {
  CHECK_OK(cuesim_sleep(e, 1));
  errno = ERANGE;
  CHECK_OK(cuesim_sleep(e, 2));
}

static int32_t record_one(cuesim_study *study, int64_t number, cuesim_engine *e, void *user) {
  (void)e, (void)user;
  return cuesim_study_record(study, number, "one", 1);
}

/* Goes through every part of the library that calls the system, with success and without. */
static void no_call_changes_errno(void) {
  cuesim_scenario *scenario;
  cuesim_planner *planner;
  cuesim_plan *plan;
  cuesim_study *study;
  cuesim_engine *copy, *none;
  KEEPS_ERRNO(cuesim_scenario_load("missing.scn", &scenario));
  CHECK_OK(cuesim_scenario_parse(RIVALS, &scenario) || cuesim_planner_create(&planner));
  CHECK_OK(cuesim_planner_set_threads(planner, 2) || cuesim_planner_set_effort(planner, 2));
  KEEPS_ERRNO(cuesim_scenario_save(scenario, "new.scn"));
  KEEPS_ERRNO(cuesim_plan_create(scenario, planner, &plan));
  KEEPS_ERRNO(cuesim_plan_save(plan, "missing/plan.csv"));
  CHECK_OK(cuesim_study_create(plan, 1, 8, &study));
  KEEPS_ERRNO(cuesim_study_run(study, 2, record_one, NULL, NULL));
  KEEPS_ERRNO(cuesim_study_export(study, "study.csv"));

  begin_with(plan);
  KEEPS_ERRNO(cuesim_trace_stream(engine, "stream.csv"));
  KEEPS_ERRNO(cuesim_checkpoint_save(engine, "state.cue"));
  KEEPS_ERRNO(cuesim_checkpoint_load("missing.cue", &none));
  KEEPS_ERRNO(cuesim_checkpoint_load("state.cue", &copy));
  /* The copy's file is taken, so its writes fail: in a record, in a run, and when it is freed. */
  for (int i = 0; i < 511; i++) KEEPS_ERRNO(cuesim_trace_observe(copy, "x", i));
  KEEPS_ERRNO(cuesim_engine_run(copy, NULL));
  KEEPS_ERRNO(cuesim_trace_flush(copy));
  KEEPS_ERRNO(cuesim_engine_free(copy));
  KEEPS_ERRNO(cuesim_engine_clone(engine, &copy));
  KEEPS_ERRNO(cuesim_engine_rewind(engine, copy));
  KEEPS_ERRNO(cuesim_trace_export(engine, "trace.json"));
  KEEPS_ERRNO(cuesim_report_write(engine, "report.html"));
  KEEPS_ERRNO(cuesim_trace_detach(engine));
  KEEPS_ERRNO(spawn(keeping_errno, NULL));
  spawn(setting_errno, NULL);
  EXPECT("");
  CHECK_OK(cuesim_engine_free(copy) || cuesim_study_free(study) || cuesim_plan_free(plan));
  CHECK_OK(cuesim_planner_free(planner) || cuesim_scenario_free(scenario));
}

typedef struct {
  void (*handlers[NSIG])(int);
  int blocked[NSIG];
  void *alternate_stack;
} Signals;

static Signals signals_now(void) {
  Signals found = {0};
  sigset_t mask;
  stack_t stack;
  CHECK(sigprocmask(SIG_BLOCK, NULL, &mask) == 0 && sigaltstack(NULL, &stack) == 0);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0) found.handlers[number] = action.sa_handler;
    found.blocked[number] = sigismember(&mask, number);
  }
  found.alternate_stack = stack.ss_sp;
  return found;
}

static Signals at_first;

static void no_call_has_changed_how_signals_are_handled(void) {
  const Signals found = signals_now();
  CHECK(memcmp(found.handlers, at_first.handlers, sizeof found.handlers) == 0);
  CHECK(memcmp(found.blocked, at_first.blocked, sizeof found.blocked) == 0);
  CHECK(found.alternate_stack == at_first.alternate_stack);
  CHECK(found.handlers[SIGPIPE] == SIG_DFL);
}

int main(void) {
  signal(SIGPIPE, SIG_DFL);
  at_first = signals_now();
  traps_in_force = fegetexcept() & TRAPS;
  RUN(no_result_depends_on_the_hosts_rounding);
  RUN(exact_arithmetic_raises_no_flag);
  RUN(each_stack_keeps_its_own_floating_point_control);
  RUN(what_a_process_allows_itself_springs_no_trap_of_the_hosts);
  RUN(hosts_that_flush_or_trap_underflow_get_the_same_tiny_values);
  RUN(no_call_changes_errno);
  RUN(no_call_has_changed_how_signals_are_handled);
  return 0;
}
