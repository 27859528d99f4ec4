/* A host whose every call and argument is chosen by the bytes of a script. Its handlers and
 * processes read on in the same script. It aborts on an internal error, on a refused call that
 * changed the engine, on a copy that differs, and on a payload that is not released once. */
#define _GNU_SOURCE
#include <cuesim.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(list) (list)[below(sizeof(list) / sizeof *(list))]

/* Alarms ring for ever, so every engine may run only so many more events. */
enum { MOST_EVENTS = 200, MOST_DEPTH = 3, ROOM = 64, PACKED_ROOM = 1 << 18 };

static const uint8_t *script, *script_end;
static const char *folder;
static int is_forged;
static cuesim_scenario *scenario;
static cuesim_planner *planner;
/* A freed engine's handle stays here, and goes on being used. */
static cuesim_engine *engines[2];
static int depth, handed_over;

/* Outputs. Only their being written matters. */
static char text[ROOM];
static int32_t ids[ROOM];
static int64_t longs[ROOM];
static double numbers[ROOM];
static cuesim_event events[ROOM];

static void require(int holds, const char *rule) {
  if (holds) return;
  fprintf(stderr, "broken: %s\nlast error: %s\n", rule, cuesim_last_error());
  abort();
}

static cuesim_status sound(cuesim_status status) {
  require(status != CUESIM_ERROR_INTERNAL, "no call has an internal error");
  return status;
}

/* Arguments. Most are plausible, so that calls get somewhere. */

static int below(size_t count) { return script < script_end ? (int)(*script++ % count) : 0; }

static int32_t id(void) {
  static const int32_t all[] = {1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 0, -1, INT32_MAX};
  return PICK(all);
}

static int64_t whole(void) {
  static const int64_t all[] = {1, 1, 1, 2, 2, 3, 4, 5, 6, 0, 0, -1, INT64_MAX, INT64_MIN};
  return PICK(all);
}

static double number(void) {
  static const double odd[] = {0,      -0.0,   -1,    0.1,   1.0 / 3, 1e-9, 5e-324,  1e15,
                               1e-300, 9.9e18, 1e299, 1e300, 1.7e308, NAN,  INFINITY};
  int choice = below(256);
  return choice < 160 ? choice % 8 : choice < 224 ? (choice - 160) * 0.75 : PICK(odd);
}

static const char *name(void) {
  static const char *const all[] = {"a", "b", "c", "dish", "disk", "send", "=\"*,\n", "", "\xff", 0};
  return PICK(all);
}

/* An id that some call gave, or a guess. */
static int64_t given_id(void) { return below(4) ? longs[below(4)] : whole(); }

static const char *path(const char *file) {
  static char whole_path[4096];
  snprintf(whole_path, sizeof whole_path, "%s/%s", folder, file);
  return whole_path;
}

static void release(void *data) {
  handed_over--;
  free(data);
}

static cuesim_status send(cuesim_engine *e, int how) {
  static const int64_t sizes[] = {0, 0, 1, 16, 17, ROOM};
  cuesim_message message = {.target = id(), .type = below(3), .key = below(3), .data = text};
  message.source = below(3);
  message.size = PICK(sizes);
  if (below(8) == 7) {
    message.data = calloc(ROOM, 1);
    message.release = release;
    handed_over++;
  }
  cuesim_status status = how == 0   ? cuesim_emit(e, &message, number(), &longs[below(4)])
                         : how == 1 ? cuesim_emit_at(e, &message, number(), &longs[below(4)])
                                    : cuesim_queue_put(e, id(), &message, below(3), number());
  if (message.release && status != CUESIM_OK) release((void *)message.data);
  return status;
}

static cuesim_status wait_for_several(cuesim_engine *e) {
  cuesim_condition conditions[3] = {{0}};
  int count = 1 + below(3);
  for (cuesim_condition *it = conditions; it < conditions + count; it++) {
    it->kind = 1 + below(CUESIM_FOR_ITEM);
    it->id = it->kind == CUESIM_FOR_PROCESS ? given_id() : id();
    it->type = it->priority = below(3);
    it->key = it->units = whole();
    it->preempt = below(2);
    it->delay = number();
  }
  return below(2) ? cuesim_wait_any(e, conditions, count, number(), ids)
                  : cuesim_wait_all(e, conditions, count, number());
}

static cuesim_status add_task(cuesim_engine *e) {
  static const char *const rests[] = {
      "require n%d dish 1 setup 1", "require n%d \"main bus\" 6.125", "change n%d disk -3 at start",
      "precedence survey n%d lag 2", "precedence n%d send max_lag 5", "task_window n%d 3 20",
      "task_mandatory n%d true",    "option n%d x duration 0",       "resource r%d capacity 1"};
  char lines[512];
  int task = below(4);
  int size = snprintf(lines, sizeof lines, "task n%d duration %g\n", task, number());
  for (int more = below(4); more > 0; more--) {
    size += sprintf(lines + size, PICK(rests), task);
    size += sprintf(lines + size, "\n");
  }
  return cuesim_task_add(e, lines, ids);
}

/* Callbacks. */

static void make_calls(cuesim_engine *e, int count);

static int32_t handler(cuesim_engine *e, const cuesim_event *event, void *user) {
  (void)user;
  make_calls(e, below(4));
  /* The payload lives until the handler returns. */
  if (event->size > 0) text[0] = ((const char *)event->data)[event->size - 1];
  return below(16) == 15;
}

static int32_t process(cuesim_engine *e, void *user) {
  (void)user;
  make_calls(e, below(12));
  return below(16) == 15;
}

static int32_t predicate(const cuesim_event *event, void *user) {
  (void)event, (void)user;
  return below(2);
}

static void logger(int32_t level, const char *line, void *user) {
  (void)level, (void)user;
  require(*line != 0, "a line of the log says something");
}

/* Engines. */

static void attend(cuesim_engine *e) {
  cuesim_counts counts;
  require(cuesim_engine_counts(e, &counts) == CUESIM_OK, "a new engine is usable");
  sound(cuesim_engine_set_event_limit(e, counts.executed + MOST_EVENTS));
  sound(cuesim_engine_on_task_start(e, handler, NULL));
  sound(cuesim_engine_on_task_end(e, handler, NULL));
  sound(cuesim_component_set_handler(e, 1, handler, NULL, CUESIM_CANCEL_NONE));
}

/* Keeps a new engine in place of one of the two, unless that one is running. */
static void adopt(cuesim_engine *e) {
  cuesim_engine **place = &engines[below(2)];
  attend(e);
  if (sound(cuesim_engine_free(*place)) == CUESIM_ERROR_BUSY) {
    sound(cuesim_engine_free(e));
  } else {
    *place = e;
  }
}

static cuesim_status create(void) {
  cuesim_plan *plan = NULL;
  cuesim_engine *e;
  sound(cuesim_plan_create(scenario, planner, &plan));
  cuesim_status status = cuesim_engine_create(plan, 1, &e);
  sound(cuesim_plan_free(plan));
  if (status != CUESIM_OK) return status;
  sound(cuesim_component_add(e, "a", handler, NULL, ids));
  sound(cuesim_component_add(e, "b", NULL, NULL, ids));
  sound(cuesim_pool_add(e, "a", 3, ids));
  sound(cuesim_queue_add(e, "a", 2, ids));
  adopt(e);
  return status;
}

static cuesim_status copy(cuesim_engine *e, int through_bytes) {
  static char packed[PACKED_ROOM];
  cuesim_engine *duplicate;
  int64_t size, digest, duplicate_digest;
  cuesim_status status = through_bytes ? cuesim_checkpoint_pack(e, packed, PACKED_ROOM, &size)
                                       : cuesim_engine_clone(e, &duplicate);
  if (status != CUESIM_OK) return status;
  if (through_bytes) {
    status = cuesim_checkpoint_unpack(packed, size, &duplicate);
    /* Two engines cannot stream to one file. */
    if (status == CUESIM_ERROR_IO) return status;
    /* A forged timeline's exact times may disagree with its clock, which shows only later. */
    if (status == CUESIM_ERROR_FORMAT && is_forged && strstr(cuesim_last_error(), "its timeline"))
      return status;
    require(status == CUESIM_OK, "a checkpoint loads");
  }
  cuesim_engine_digest(e, &digest);
  cuesim_engine_digest(duplicate, &duplicate_digest);
  require(digest == duplicate_digest, "a copy has the digest of its original");
  adopt(duplicate);
  return status;
}

static cuesim_status inspect_plan(cuesim_engine *e) {
  cuesim_plan *plan;
  cuesim_figures figures;
  cuesim_status status = cuesim_engine_plan(e, &plan);
  if (status != CUESIM_OK) return status;
  sound(cuesim_plan_summary(plan, &figures));
  sound(cuesim_plan_placements(plan, ids, NULL, numbers, NULL, ROOM, &longs[4]));
  return cuesim_plan_free(plan);
}

/* The calls, by subject. */

static cuesim_status build(void) {
  cuesim_scenario *s = scenario;
  switch (below(12)) {
    case 0: return cuesim_scenario_add_task(s, name(), number(), number(), ids);
    case 1: return cuesim_scenario_add_resource(s, name(), number(), ids);
    case 2: return cuesim_scenario_add_outage(s, id(), number(), number());
    case 3: return cuesim_scenario_add_option(s, id(), name(), number(), ids);
    case 4: return cuesim_scenario_add_task_window(s, id(), below(2), number(), number());
    case 5: return cuesim_scenario_add_requirement(s, id(), 0, id(), number(), number(), number());
    case 6: return cuesim_scenario_add_change(s, id(), 1, below(2) ? number() : -3, below(2));
    case 7: return cuesim_scenario_add_precedence(s, id(), id(), number(), number());
    case 8: return cuesim_scenario_set_epoch(s, number());
    case 9: return cuesim_scenario_set_priority(s, id(), number());
    default: return create();
  }
}

static cuesim_status run(cuesim_engine *e) {
  switch (below(8)) {
    case 0: return cuesim_engine_step(e, events, NULL);
    case 1: return cuesim_engine_run_events(e, whole(), NULL);
    case 2: return cuesim_engine_advance_to(e, number(), NULL);
    case 3: return cuesim_engine_advance_by(e, number(), NULL);
    case 4: return cuesim_engine_limit_step(e, number(), number(), numbers);
    case 5: return cuesim_engine_run_process(e, given_id(), NULL);
    case 6: return cuesim_engine_run(e, NULL);
    default: return below(2) ? cuesim_engine_stop(e) : cuesim_engine_set_time_limit(e, number());
  }
}

static cuesim_status schedule(cuesim_engine *e) {
  switch (below(10)) {
    case 0: return cuesim_cancel(e, given_id());
    case 1: return cuesim_cancel_if(e, predicate, NULL, NULL);
    case 2: return cuesim_component_add(e, name(), handler, NULL, ids);
    case 3: return cuesim_component_set_handler(e, id(), below(2) ? handler : 0, NULL, below(4));
    case 4: return cuesim_component_set_polled(e, id(), below(2));
    case 5: return cuesim_alarm_add(e, id(), 0, number(), number(), NULL);
    case 6: return cuesim_alarm_remove(e, id());
    default: return send(e, below(2));
  }
}

static cuesim_status disturb(cuesim_engine *e) {
  switch (below(7)) {
    case 0: return cuesim_task_end_now(e, id(), NULL);
    case 1: return cuesim_task_fail(e, id(), name());
    case 2: return cuesim_task_extend(e, id(), number(), NULL);
    case 3: return cuesim_task_drop(e, id(), NULL);
    case 4: return cuesim_resource_outage(e, id(), number(), number(), NULL);
    case 5: return cuesim_engine_replan(e, planner);
    default: return add_task(e);
  }
}

static cuesim_status direct(cuesim_engine *e) {
  switch (below(8)) {
    case 0: return cuesim_process_interrupt(e, given_id(), whole());
    case 1: return cuesim_process_cancel(e, given_id());
    case 2: return cuesim_pool_add(e, name(), whole(), ids);
    case 3: return cuesim_queue_add(e, name(), whole(), ids);
    case 4: return cuesim_process_spawn_stackless(e, id(), process, NULL, NULL, &longs[below(4)]);
    default: return cuesim_process_spawn(e, id(), process, NULL, &longs[below(4)]);
  }
}

static cuesim_status await(cuesim_engine *e) {
  switch (below(12)) {
    case 0: return cuesim_sleep(e, number());
    case 1: return cuesim_yield(e);
    case 2: return cuesim_receive(e, below(3), below(3), number(), events);
    case 3: return cuesim_process_join(e, given_id(), number());
    case 4: return cuesim_pool_acquire(e, id(), whole(), below(3), below(2), number());
    case 5: return cuesim_pool_release(e, id(), whole());
    case 6: return send(e, 2);
    case 7: return cuesim_queue_take(e, id(), below(3), number(), events);
    case 8: return cuesim_wait_received(e, id(), events);
    default: return wait_for_several(e);
  }
}

static cuesim_status record(cuesim_engine *e) {
  switch (below(14)) {
    case 0: return cuesim_trace_record_at(e, below(6), name(), number(), number());
    case 1: return cuesim_trace_filter(e, below(6), name(), below(2));
    case 2: return cuesim_trace_set_recording(e, below(2));
    case 3: return cuesim_trace_set_warm_up(e, number());
    case 4: return cuesim_trace_stream(e, path(below(2) ? "a.csv" : "b.csv"));
    case 5: return cuesim_trace_export(e, path(below(2) ? "a.csv" : "a.json"));
    case 6: return cuesim_report_write(e, path("a.html"));
    case 7: return cuesim_engine_set_logger(e, below(6), logger, NULL);
    case 8: return cuesim_random_gamma(e, below(2), number(), number(), 2, numbers);
    case 9: return cuesim_random_poisson(e, below(2), number(), 2, &longs[4]);
    case 10: return cuesim_random_stream(e, name(), ids);
    default: return cuesim_trace_observe(e, name(), number());
  }
}

static cuesim_status ask(cuesim_engine *e) {
  cuesim_standing standing;
  cuesim_usage usage;
  cuesim_summary summary;
  switch (below(12)) {
    case 0: return cuesim_engine_peek(e, events);
    case 1: return cuesim_engine_pending(e, events, ROOM, &longs[4]);
    case 2: return cuesim_task_standing(e, id(), &standing);
    case 3: return cuesim_task_requirements(e, id(), ids, numbers, ROOM, &longs[4]);
    case 4: return cuesim_resource_load(e, id(), numbers);
    case 5: return cuesim_store_level(e, id(), numbers);
    case 6: return cuesim_pool_usage(e, id(), &usage);
    case 7: return cuesim_queue_usage(e, id(), &usage);
    case 8: return cuesim_process_report(e, text, ROOM, NULL);
    case 9: return cuesim_trace_summary(e, name(), &summary);
    case 10: return cuesim_trace_read(e, below(2), whole(), below(4), numbers, ids, NULL, NULL);
    default: return inspect_plan(e);
  }
}

static cuesim_status keep(cuesim_engine *e) {
  cuesim_status status;
  switch (below(6)) {
    case 0: return cuesim_engine_rewind(e, engines[below(2)]);
    case 1: return cuesim_checkpoint_set_data(e, text, below(ROOM));
    case 2: return cuesim_engine_free(e);
    case 3:
      status = cuesim_checkpoint_save(e, path("a.cue"));
      if (status == CUESIM_OK) status = cuesim_checkpoint_load(path("a.cue"), &e);
      if (status == CUESIM_OK) adopt(e);
      return status;
    default: return copy(e, below(2));
  }
}

static void make_call(cuesim_engine *e) {
  static cuesim_status (*const subjects[])(cuesim_engine *) = {
      run, run, schedule, schedule, disturb, disturb, direct, direct, await, await, await, record,
      ask, keep};
  int64_t before, after;
  int known = sound(cuesim_engine_digest(e, &before)) == CUESIM_OK;
  cuesim_status status = sound(PICK(subjects)(e));
  int refused = status != CUESIM_OK && status < CUESIM_TIMED_OUT &&
                status != CUESIM_ERROR_HANDLER && status != CUESIM_ERROR_IO;
  if (known && refused && cuesim_engine_digest(e, &after) == CUESIM_OK) {
    require(before == after, "a refused call changes nothing");
  }
}

static void make_calls(cuesim_engine *own, int count) {
  for (; count > 0 && script < script_end; count--) {
    int choice = below(16);
    if (choice < 13) {
      make_call(own ? own : engines[0]);
    } else if (choice == 13) {
      sound(build());
    } else if (depth < MOST_DEPTH) {
      depth++;
      make_call(engines[choice - 14]);
      depth--;
    }
  }
}

void host(const uint8_t *bytes, size_t size, const uint8_t *checkpoint, size_t checkpoint_size,
          const char *scenario_text, const char *scratch_folder) {
  const int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  script = script_end = bytes;
  folder = scratch_folder;
  is_forged = checkpoint_size != 0;
  engines[0] = engines[1] = NULL;
  longs[0] = longs[1] = longs[2] = longs[3] = text[0] = 0;
  feclearexcept(traps);
  feenableexcept(traps);
  if (checkpoint_size == 0 ||
      sound(cuesim_checkpoint_unpack(checkpoint, (int64_t)checkpoint_size, engines)) == CUESIM_OK) {
    sound(cuesim_scenario_parse(scenario_text, &scenario));
    sound(cuesim_planner_create(&planner));
    sound(cuesim_planner_set_effort(planner, 0));
    if (engines[0]) {
      attend(engines[0]);
    } else {
      sound(create());
    }
    script_end = bytes + size;
    make_calls(NULL, INT32_MAX);
    sound(cuesim_engine_run(engines[0], NULL));
    sound(inspect_plan(engines[0]));
    sound(copy(engines[0], 1));
    sound(cuesim_engine_free(engines[0]));
    sound(cuesim_engine_free(engines[1]));
    sound(cuesim_planner_free(planner));
    sound(cuesim_scenario_free(scenario));
  }
  require(handed_over == 0, "each payload is released once");
  fedisableexcept(traps);
}
