/* The workloads on cuesim, through its shared library, with every status checked. */
#define _POSIX_C_SOURCE 200809L
#include <cuesim.h>
#include <sys/resource.h>

#include "workloads.h"

static cuesim_engine *engine;
static int32_t model, queue, crew;
static int64_t *timers, parcel[128], customers;

static inline void check(cuesim_status status) {
  if (status == CUESIM_OK) return;
  fprintf(stderr, "%s\n", cuesim_last_error());
  exit(1);
}

static inline void schedule(Workload workload, int64_t entity) {
  parcel[0] = entity;
  const cuesim_message message = {
      .target = model, .key = entity, .data = parcel, .size = payload_size(workload)};
  check(cuesim_emit(engine, &message, delay(workload), NULL));
  if (workload != timeout) return;
  const cuesim_message timer = {.target = model, .type = 1, .key = entity};
  if (timers[entity]) check(cuesim_cancel(engine, timers[entity]));
  check(cuesim_emit(engine, &timer, TIMEOUT, &timers[entity]));
}

#define HANDLER(workload)                                                              \
  static int32_t on_##workload(cuesim_engine *e, const cuesim_event *event, void *u) { \
    (void)e, (void)u;                                                                  \
    absorb(payload_size(workload) ? *(const int64_t *)event->data : event->key);       \
    if (workload == timeout && event->type == 1) timers[event->key] = 0;               \
    else schedule(workload, event->key);                                               \
    return 0;                                                                          \
  }
WORKLOADS(HANDLER)

static int run(int64_t size, int64_t count) {
  check(cuesim_engine_run_events(engine, warm_up(size), NULL));
  const double began = processor_seconds();
  check(cuesim_engine_run_events(engine, count, NULL));
  return report(began, count);
}

static void fill(Workload workload, cuesim_handler handler, int64_t size) {
  check(cuesim_component_set_handler(engine, model, handler, NULL, CUESIM_CANCEL_NONE));
  timers = calloc((size_t)size, sizeof *timers);
  if (workload == outlier) check(cuesim_emit(engine, &(cuesim_message){.target = model}, OUTLIER, NULL));
  for (int64_t entity = 0; entity < size; entity++) schedule(workload, entity);
}

static int32_t take_note(cuesim_engine *e, const cuesim_event *event, void *user) {
  (void)e, (void)user;
  absorb(event->key);
  return 0;
}

static int stepping(int64_t size, int64_t count) {
  check(cuesim_component_set_handler(engine, model, take_note, NULL, CUESIM_CANCEL_NONE));
  cuesim_message message = {.target = model};
  for (int64_t i = 0; i < size; i++) check(cuesim_emit(engine, &message, FAR * (1 + uniform()), NULL));
  const double began = processor_seconds();
  for (message.key = 0; message.key < count; message.key++) {
    cuesim_event next;
    check(cuesim_engine_peek(engine, &next));
    absorb(next.key);
    check(cuesim_engine_advance_to(engine, (double)message.key, NULL));
    check(cuesim_emit(engine, &message, exponential(), NULL));
  }
  return report(began, count);
}

static int32_t arrivals(cuesim_engine *e, void *user) {
  (void)user;
  for (cuesim_message customer = {0}; customer.key < customers; customer.key++) {
    check(cuesim_sleep(e, exponential() * (1 / LOAD)));
    check(cuesim_queue_put(e, queue, &customer, 0, CUESIM_FOREVER));
  }
  return 0;
}

static int32_t server(cuesim_engine *e, void *user) {
  (void)user;
  for (int64_t served = 0; served < customers; served++) {
    cuesim_event customer;
    check(cuesim_queue_take(e, queue, 0, CUESIM_FOREVER, &customer));
    check(cuesim_sleep(e, exponential()));
    absorb(customer.key);
  }
  return 0;
}

static int mm1(int64_t count) {
  customers = count;
  check(cuesim_queue_add(engine, "line", CUESIM_UNBOUNDED, &queue));
  check(cuesim_process_spawn(engine, model, arrivals, NULL, NULL));
  check(cuesim_process_spawn(engine, model, server, NULL, NULL));
  const double began = processor_seconds();
  check(cuesim_engine_run(engine, NULL));
  return report(began, count);
}

static int32_t machine(cuesim_engine *e, void *entity) {
  for (;;) {
    check(cuesim_sleep(e, UPTIME * exponential()));
    check(cuesim_pool_acquire(e, crew, 1, 0, 0, CUESIM_FOREVER));
    check(cuesim_sleep(e, exponential()));
    check(cuesim_pool_release(e, crew, 1));
    absorb((intptr_t)entity);
    if (--customers == 0) check(cuesim_engine_stop(e));
  }
  return 0;
}

static int repairs(int64_t size, int64_t count) {
  customers = count;
  check(cuesim_pool_add(engine, "crew", CREW, &crew));
  for (intptr_t entity = 0; entity < size; entity++)
    check(cuesim_process_spawn(engine, model, machine, (void *)entity, NULL));
  const double began = processor_seconds();
  check(cuesim_engine_run(engine, NULL));
  return report(began, count);
}

static int32_t sleeper(cuesim_engine *e, void *entity) {
  for (;;) {
    check(cuesim_sleep(e, exponential()));
    absorb((intptr_t)entity);
  }
  return 0;
}

static double peak_bytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * (double)usage.ru_maxrss;
}

/* Prints the peak of resident memory for each pending event, in place of a time. */
static int memory(int64_t size, int64_t count) {
  const double before = peak_bytes();
  fill(bytes_16, on_bytes_16, size);
  check(cuesim_engine_run_events(engine, count, NULL));
  return printf("%.1f 0\n", (peak_bytes() - before) / (double)size) < 0;
}

int main(int argc, char **argv) {
  if (argc != 4) return usage();
  const int64_t size = atoll(argv[2]), count = atoll(argv[3]);
  check(cuesim_engine_create(NULL, 1, &engine));
  check(cuesim_component_add(engine, "model", NULL, NULL, &model));
#define CHOOSE(workload) \
  if (!strcmp(argv[1], #workload)) return fill(workload, on_##workload, size), run(size, count);
  WORKLOADS(CHOOSE)
  if (!strcmp(argv[1], "stepping")) return stepping(size, count);
  if (!strcmp(argv[1], "memory")) return memory(size, count);
  if (!strcmp(argv[1], "mm1")) return mm1(count);
  if (!strcmp(argv[1], "repairs")) return repairs(size, count);
  if (strcmp(argv[1], "sleepers")) return usage();
  for (intptr_t entity = 0; entity < size; entity++)
    check(cuesim_process_spawn(engine, model, sleeper, (void *)entity, NULL));
  return run(size, count);
}
