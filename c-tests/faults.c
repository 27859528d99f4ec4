/* A fault does no harm to the host's data: a panic comes back as a status, and a stack that
 * overflows is stopped at its guard. Stand-ins for the system's calls bring them about. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "model.h"

static int clock_is_broken;

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (clock_is_broken) return errno = EINVAL, -1;
  return (int)syscall(SYS_clock_gettime, clock, time);
}

/* As under qemu-user, which accepts any advice. */
int madvise(void *start, size_t size, int advice) {
  (void)start, (void)size, (void)advice;
  return 0;
}

/* The planner reads the clock, and Rust panics if it cannot. */
static void panic_unwinds_to_the_boundary(void) {
  cuesim_scenario *scenario;
  cuesim_plan *plan;
  CHECK_OK(cuesim_scenario_parse("task a duration 1", &scenario));
  clock_is_broken = 1;
  CHECK_FAILS(cuesim_plan_create(scenario, NULL, &plan), CUESIM_ERROR_INTERNAL, "internal error");
  clock_is_broken = 0;
  CHECK_OK(cuesim_scenario_free(scenario));
}

PROCESS(panicking) {
  panic_unwinds_to_the_boundary();
  note("%s", word(cuesim_sleep(e, 1)));
}

static void panic_unwinds_on_the_stack_of_a_process(void) {
  begin();
  spawn(panicking, NULL);
  EXPECT("ok@1 ");
}

enum { STACK_KIB = 256 };
static uintptr_t top;

static void end_if_at_the_guard(int number, siginfo_t *fault, void *context) {
  (void)number, (void)context;
  const long depth_kib = (long)(top - (uintptr_t)fault->si_addr) / 1024;
  _exit(labs(depth_kib - STACK_KIB) < 16 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static int descend(int levels) {
  volatile char frame[512] = {1};
  return levels == 0 ? 0 : descend(levels - 1) + frame[0];
}

PROCESS(overflowing) {
  top = (uintptr_t)__builtin_frame_address(0);
  note("%d", descend(4 * STACK_KIB));
}

/* It ends the program, so it comes last. */
static void overflow_is_stopped_at_the_guard(void) {
  static char for_the_handler[1 << 16];
  const stack_t stack = {.ss_sp = for_the_handler, .ss_size = sizeof for_the_handler};
  struct sigaction action = {.sa_flags = SA_SIGINFO | SA_ONSTACK};
  action.sa_sigaction = end_if_at_the_guard;
  CHECK(sigaltstack(&stack, NULL) == 0 && sigaction(SIGSEGV, &action, NULL) == 0);
  begin();
  spawn(overflowing, NULL);
  advance_to(0);
  FAIL("the process went on below its stack");
}

int main(void) {
  RUN(panic_unwinds_to_the_boundary);
  RUN(panic_unwinds_on_the_stack_of_a_process);
  RUN(overflow_is_stopped_at_the_guard);
}
