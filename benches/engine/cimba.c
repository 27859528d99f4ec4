/* Hold, M/M/1 and repairs on Cimba, through the shared library of its wheel. That has no headers, so the
   calls are declared here. */
#define _POSIX_C_SOURCE 200809L
#include <stdbool.h>

#include "workloads.h"

void cmb_logger_flags_off(uint32_t flags);
void cmb_event_queue_initialize(double start);
uint64_t cmb_event_schedule(void (*action)(void *, void *), void *subject, void *object, double time,
                            int64_t priority);
bool cmb_event_execute_next(void);
void cmb_event_queue_execute(void);
double cmb_time(void);
void *cmb_process_create(void);
void cmb_process_initialize(void *process, const char *name, void *(*body)(void *, void *),
                            void *context, int64_t priority);
void cmb_process_start(void *process);
int64_t cmb_process_hold(double duration);
void *cmb_objectqueue_create(void);
void cmb_objectqueue_initialize(void *queue, const char *name, uint64_t capacity);
int64_t cmb_objectqueue_put(void *queue, void *object);
int64_t cmb_objectqueue_get(void *queue, void **object);
void *cmb_resourcepool_create(void);
void cmb_resourcepool_initialize(void *pool, const char *name, uint64_t capacity);
int64_t cmb_resourcepool_acquire(void *pool, uint64_t amount);
void cmb_resourcepool_release(void *pool, uint64_t amount);

static int64_t customers;
static void *crew;

static void on_hold(void *entity, void *nothing) {
  absorb((intptr_t)entity);
  cmb_event_schedule(on_hold, entity, nothing, cmb_time() + exponential(), 0);
}

static int run_hold(int64_t size, int64_t count) {
  for (intptr_t entity = 0; entity < size; entity++)
    cmb_event_schedule(on_hold, (void *)entity, NULL, exponential(), 0);
  for (int64_t done = 0; done < warm_up(size); done++) cmb_event_execute_next();
  const double began = processor_seconds();
  for (int64_t done = 0; done < count; done++) cmb_event_execute_next();
  return report(began, count);
}

static void *arrivals(void *self, void *queue) {
  for (intptr_t customer = 0; customer < customers; customer++) {
    cmb_process_hold(exponential() * (1 / LOAD));
    cmb_objectqueue_put(queue, (void *)customer);
  }
  return self;
}

static void *server(void *self, void *queue) {
  for (int64_t served = 0; served < customers; served++) {
    void *customer;
    cmb_objectqueue_get(queue, &customer);
    cmb_process_hold(exponential());
    absorb((intptr_t)customer);
  }
  return self;
}

static void start(const char *name, void *(*body)(void *, void *), void *context) {
  void *process = cmb_process_create();
  cmb_process_initialize(process, name, body, context, 0);
  cmb_process_start(process);
}

static int run_mm1(int64_t count) {
  customers = count;
  void *queue = cmb_objectqueue_create();
  cmb_objectqueue_initialize(queue, "line", UINT64_MAX);
  start("arrivals", arrivals, queue);
  start("server", server, queue);
  const double began = processor_seconds();
  cmb_event_queue_execute();
  return report(began, count);
}

static void *machine(void *self, void *entity) {
  for (;;) {
    cmb_process_hold(UPTIME * exponential());
    cmb_resourcepool_acquire(crew, 1);
    cmb_process_hold(exponential());
    cmb_resourcepool_release(crew, 1);
    absorb((intptr_t)entity);
    customers--;
  }
  return self;
}

static int run_repairs(int64_t size, int64_t count) {
  customers = count;
  cmb_resourcepool_initialize(crew = cmb_resourcepool_create(), "crew", CREW);
  for (intptr_t entity = 0; entity < size; entity++) start("machine", machine, (void *)entity);
  const double began = processor_seconds();
  while (customers > 0) cmb_event_execute_next();
  return report(began, count);
}

int main(int argc, char **argv) {
  if (argc != 4) return usage();
  const int64_t size = atoll(argv[2]), count = atoll(argv[3]);
  cmb_logger_flags_off(UINT32_MAX);
  cmb_event_queue_initialize(0);
  if (!strcmp(argv[1], "hold")) return run_hold(size, count);
  if (!strcmp(argv[1], "repairs")) return run_repairs(size, count);
  return strcmp(argv[1], "mm1") ? usage() : run_mm1(count);
}
