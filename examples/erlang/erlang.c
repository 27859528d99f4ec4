/* An M/M/c queue, as a process for each customer and a pool of servers. The pool's own statistics
 * are checked against Erlang's C formula. */
#include <math.h>

#include "../check.h"

enum { SERVERS = 3 };
static const double MEAN_GAP = 1, MEAN_SERVICE = 2, WARM_UP = 1e3, END = 2e5, TOLERANCE = 0.05;

typedef struct {
  int32_t component, servers, gaps, services;
} Bank;

static cuesim_status pass_time(cuesim_engine *engine, int32_t stream, double mean) {
  double delay;
  check(cuesim_random_exponential(engine, stream, mean, 1, &delay));
  return cuesim_sleep(engine, delay);
}

/* The server goes back to the pool when the process returns. */
static int32_t customer(cuesim_engine *engine, void *user) {
  const Bank *bank = user;
  const cuesim_status status = cuesim_pool_acquire(engine, bank->servers, 1, 0, 0, CUESIM_FOREVER);
  return status == CUESIM_OK ? pass_time(engine, bank->services, MEAN_SERVICE) : status;
}

static int32_t door(cuesim_engine *engine, void *user) {
  Bank *bank = user;
  while (pass_time(engine, bank->gaps, MEAN_GAP) == CUESIM_OK) {
    check(cuesim_process_spawn(engine, bank->component, customer, bank, NULL));
  }
  return 0;
}

/* The chance that a customer has to wait, by way of the recursion for Erlang's B formula. */
static double erlang_c(double load) {
  double blocked = 1;
  for (int n = 1; n <= SERVERS; n++) blocked = load * blocked / (n + load * blocked);
  return SERVERS * blocked / (SERVERS - load * (1 - blocked));
}

static int agrees(const char *figure, double simulated, double exact) {
  printf("%-14s %9.3f %9.3f\n", figure, simulated, exact);
  return fabs(simulated / exact - 1) < TOLERANCE;
}

int main(void) {
  cuesim_engine *engine;
  Bank bank;
  check(cuesim_engine_create(NULL, 1, &engine));
  check(cuesim_component_add(engine, "bank", NULL, NULL, &bank.component));
  check(cuesim_pool_add(engine, "servers", SERVERS, &bank.servers));
  check(cuesim_random_stream(engine, "gaps", &bank.gaps));
  check(cuesim_random_stream(engine, "services", &bank.services));
  check(cuesim_process_spawn(engine, bank.component, door, &bank, NULL));

  cuesim_usage usage;
  check(cuesim_engine_advance_to(engine, WARM_UP, NULL));
  check(cuesim_engine_reset_usage(engine));
  check(cuesim_engine_advance_to(engine, END, NULL));
  check(cuesim_pool_usage(engine, bank.servers, &usage));
  check(cuesim_engine_free(engine));

  const double load = MEAN_SERVICE / MEAN_GAP;
  const double wait = erlang_c(load) * MEAN_SERVICE / (SERVERS - load);
  printf("%-14s %9s %9s\n", "", "simulated", "exact");
  int good = agrees("busy servers", usage.mean_level, load);
  good &= agrees("line length", usage.mean_waiting, wait / MEAN_GAP);
  good &= agrees("wait", usage.mean_wait, wait);
  return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
