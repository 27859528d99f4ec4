/* Interrupts and pre-emption. Machines make parts until they break down. One repairer mends them,
 * and drops a chore to do so. Times are minutes. Each language here writes the same trace. */
#include "../check.h"

enum { MACHINES = 3, SHIFT = 480, MEAN_LIFE = 150, REPAIR = 20, CHORE = 30 };

typedef struct {
  const char *name;
  int32_t stream;
  int64_t process;
  int broken, parts;
} Machine;

static int32_t repairer;
static int chores, dropped;

static cuesim_status get_mended(cuesim_engine *engine, Machine *machine) {
  machine->broken = 1;
  check(cuesim_trace_record(engine, CUESIM_RECORD_STATE, machine->name, 0));
  cuesim_status status = cuesim_pool_acquire(engine, repairer, 1, 1, 1, CUESIM_FOREVER);
  if (status == CUESIM_OK) status = cuesim_sleep(engine, REPAIR);
  if (status != CUESIM_OK) return status;
  check(cuesim_pool_release(engine, repairer, 1));
  machine->broken = 0;
  return cuesim_trace_record(engine, CUESIM_RECORD_STATE, machine->name, 1);
}

static int32_t make_parts(cuesim_engine *engine, void *user) {
  Machine *machine = user;
  for (;;) {
    double left;
    check(cuesim_random_uniform(engine, machine->stream, 15, 25, 1, &left));
    while (left > 0) {
      const double due = now(engine) + left;
      cuesim_status status = cuesim_sleep(engine, left);
      left = due - now(engine);
      if (status == CUESIM_INTERRUPTED) status = get_mended(engine, machine);
      if (status != CUESIM_OK) return status;
    }
    check(cuesim_trace_observe(engine, "part", ++machine->parts));
  }
}

static int32_t wear_out(cuesim_engine *engine, void *user) {
  const Machine *machine = user;
  for (;;) {
    double life;
    check(cuesim_random_exponential(engine, machine->stream, MEAN_LIFE, 1, &life));
    const cuesim_status status = cuesim_sleep(engine, life);
    if (status != CUESIM_OK) return status;
    if (!machine->broken) check(cuesim_process_interrupt(engine, machine->process, 0));
  }
}

static int32_t do_chores(cuesim_engine *engine, void *user) {
  (void)user;
  for (;;) {
    for (double left = CHORE; left > 0;) {
      cuesim_status status = cuesim_pool_acquire(engine, repairer, 1, 0, 0, CUESIM_FOREVER);
      if (status != CUESIM_OK) return status;
      const double due = now(engine) + left;
      status = cuesim_sleep(engine, left);
      left = due - now(engine);
      if (status == CUESIM_OK) status = cuesim_pool_release(engine, repairer, 1);
      if (status == CUESIM_PREEMPTED) dropped++;
      else if (status != CUESIM_OK) return status;
    }
    check(cuesim_trace_observe(engine, "chore", ++chores));
  }
}

int main(void) {
  Machine machines[MACHINES] = {{.name = "lathe"}, {.name = "mill"}, {.name = "press"}};
  cuesim_engine *engine;
  int32_t shop;
  check(cuesim_engine_create(NULL, 1, &engine));
  check(cuesim_component_add(engine, "shop", NULL, NULL, &shop));
  check(cuesim_pool_add(engine, "repairer", 1, &repairer));
  for (Machine *machine = machines; machine < machines + MACHINES; machine++) {
    check(cuesim_random_stream(engine, machine->name, &machine->stream));
    check(cuesim_process_spawn(engine, shop, make_parts, machine, &machine->process));
    check(cuesim_process_spawn(engine, shop, wear_out, machine, NULL));
  }
  check(cuesim_process_spawn(engine, shop, do_chores, NULL, NULL));
  check(cuesim_engine_advance_to(engine, SHIFT, NULL));
  check(cuesim_trace_export(engine, "shop.csv"));
  check(cuesim_engine_free(engine));

  for (int i = 0; i < MACHINES; i++) {
    printf("the %s made %d parts\n", machines[i].name, machines[i].parts);
  }
  printf("the repairer did %d chores, and was called away %d times\n", chores, dropped);
}
