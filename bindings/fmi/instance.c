/* The life of an instance, and the modes in which it takes each call. */
#include "fmu.h"

#include <stdlib.h>
#include <string.h>

/* In the order of their bits. */
static const char *const MODES[] = {
    "before initialization", "in Initialization Mode", "in Step Mode",
    "in Event Mode",         "after termination",      "after an error, until a reset",
};

Instance *refuse(const char *call, Logger logger, const char *cause) {
  fail(&(Instance){.logger = logger, .call = call}, "%s", cause);
  return NULL;
}

Instance *instantiate(const char *call, const char *name, const char *token, const char *folder,
                      Logger logger) {
  if (!name || !*name) return refuse(call, logger, "the instance has no name");
  if (!token) return refuse(call, logger, "the model description's token is null");
  if (!folder) return refuse(call, logger, "the FMU needs the location of its resources");
  Instance *self = malloc(sizeof *self);
  if (!self) return refuse(call, logger, "out of memory");
  *self = (Instance){.logger = logger, .call = call, .name = strdup(name)};
  const Model *model = &self->model;
  if (allocated(self, self->name) && load_model(self, folder, token) &&
      allocated(self, self->state.slots = calloc(model->count, sizeof(Slot))) &&
      allocated(self, self->running = calloc((size_t)model->task_count + 1, sizeof(int32_t))) &&
      reset(self)) {
    self->logger.instance_name = self->name;
    return self;
  }
  free_instance(self);
  return NULL;
}

void free_state(State *state) {
  cuesim_engine_free(state->engine);
  free(state->slots);
  free(state->trace_file);
}

void free_instance(Instance *self) {
  if (!self) return;
  free_snapshots_of(self);
  free_state(&self->state);
  free_model(&self->model);
  free(self->running);
  free(self->name);
  free(self);
}

bool enter(Instance *self, const char *call, unsigned modes) {
  if (!self) return false;
  self->call = call;
  const unsigned mode = self->state.progress.mode;
  return (mode & modes) || fail(self, "this call is not allowed %s", MODES[__builtin_ctz(mode)]);
}

Status unsupported(Instance *self, const char *call) {
  return status_of(enter(self, call, ANY_MODE) &&
                   fail(self, "the model description offers nothing that this call is for"));
}

bool renew_engine(Instance *self) {
  State *state = &self->state;
  cuesim_engine *engine;
  if (!check(self, cuesim_engine_create(self->model.plan, 0, &engine))) return false;
  cuesim_engine_free(state->engine);
  state->engine = engine;
  state->progress.has_begun = false;
  for (size_t i = 0; i < self->model.count; i++)
    state->slots[i] = (Slot){.value = state->slots[i].value, .given_at = -1};
  return connect_log(self);
}

bool reset(Instance *self) {
  State *state = &self->state;
  state->progress = (Progress){
      .time = self->model.epoch,
      .stop_time = CUESIM_FOREVER,
      .mode = INSTANTIATED,
      .uses_event_mode = state->progress.uses_event_mode,
      .needs_initialization = true,
  };
  free(state->trace_file);
  state->trace_file = NULL;
  if (!renew_engine(self)) return false;
  for (size_t i = 0; i < self->model.count; i++) {
    const Variable *variable = &self->model.variables[i];
    double *value = &state->slots[i].value;
    *value = 0;
    if (variable->kind == MEASURED &&
        !check(self, cuesim_store_level(state->engine, variable->id, value)))
      return false;
  }
  return true;
}

bool write_trace(Instance *self) {
  const char *path = self->state.trace_file;
  return !path || check(self, cuesim_trace_export(self->state.engine, path));
}

bool terminate(Instance *self) {
  self->state.progress.mode = TERMINATED;
  return write_trace(self);
}
