/* sleepers COUNT: that many processes each wake a few times. Prints the kernel's account of us. */
#include "../../examples/check.h"

static int32_t sleeper(cuesim_engine *engine, void *user) {
  (void)user;
  double delay;
  do check(cuesim_random_exponential(engine, CUESIM_DEFAULT_STREAM, 1, 1, &delay));
  while (cuesim_sleep(engine, delay) == CUESIM_OK);
  return 0;
}

int main(int argc, char **argv) {
  cuesim_engine *engine;
  int32_t component;
  check(cuesim_engine_create(NULL, 1, &engine));
  check(cuesim_component_add(engine, "sleepers", NULL, NULL, &component));
  for (int left = argc > 1 ? atoi(argv[1]) : 1; left > 0; left--) {
    check(cuesim_process_spawn(engine, component, sleeper, NULL, NULL));
  }
  check(cuesim_engine_advance_to(engine, 3, NULL));
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) return EXIT_FAILURE;
  for (int letter; (letter = getc(status)) != EOF;) putchar(letter);
  check(cuesim_engine_free(engine));
}
