/* Getting and setting variables. Outputs come from the engine; inputs wait in their slots for it.
 */
#include "fmu.h"

#include <stdlib.h>
#include <string.h>

bool check_arrays(Instance *self, const uint32_t references[], size_t count, const void *values) {
  return count == 0 || (present(self, references, "the array of value references") &&
                        present(self, values, "the array of values"));
}

static bool expect(Instance *self, uint32_t reference, unsigned kinds) {
  return (reference < self->model.count && (self->model.variables[reference].kind & kinds)) ||
         fail(self, "no variable of this type has the value reference %u", (unsigned)reference);
}

bool expect_none(Instance *self, const uint32_t references[], size_t count) {
  return count == 0 || (present(self, references, "the array of value references") &&
                        expect(self, references[0], 0));
}

/* Summed afresh, in the order of the tasks, so that it does not depend on what has come and gone.
 */
static bool sum_attribute(Instance *self, const char *name, double *sum) {
  const cuesim_engine *engine = self->state.engine;
  int64_t count;
  if (!check(self, cuesim_engine_running(engine, self->running, self->model.task_count, &count)))
    return false;
  *sum = 0;
  for (int64_t i = 0; i < count; i++) {
    double number = 0;
    const cuesim_status status =
        cuesim_task_attribute_number(engine, self->running[i], name, &number);
    const bool is_absent_or_text =
        status == CUESIM_ERROR_NOT_FOUND || status == CUESIM_ERROR_ARGUMENT;
    if (!is_absent_or_text && !check(self, status)) return false;
    *sum += number;
  }
  return true;
}

static bool read_output(Instance *self, const Variable *variable, double *value) {
  const cuesim_engine *engine = self->state.engine;
  if (variable->kind == LEVEL) return check(self, cuesim_store_level(engine, variable->id, value));
  *value = 0;
  if (!self->state.progress.has_begun) return true;
  if (variable->kind == LOAD) return check(self, cuesim_resource_load(engine, variable->id, value));
  if (variable->kind == SUM) return sum_attribute(self, variable->attribute, value);
  cuesim_standing standing;
  if (!check(self, cuesim_task_standing(engine, variable->id, &standing))) return false;
  *value = standing.phase == CUESIM_PHASE_RUNNING;
  return true;
}

bool hold_outputs(Instance *self, unsigned kinds) {
  for (size_t i = 0; i < self->model.count; i++) {
    const Variable *variable = &self->model.variables[i];
    if ((variable->kind & kinds) && !read_output(self, variable, &self->state.slots[i].value))
      return false;
  }
  return true;
}

bool compare_outputs(Instance *self, unsigned kinds, bool *differ) {
  for (size_t i = 0; i < self->model.count; i++) {
    const Variable *variable = &self->model.variables[i];
    if (!(variable->kind & kinds)) continue;
    double value;
    if (!read_output(self, variable, &value)) return false;
    *differ |= value != self->state.slots[i].value;
  }
  return true;
}

bool get_value(Instance *self, uint32_t reference, unsigned kinds, double *value) {
  if (!expect(self, reference, kinds)) return false;
  const Variable *variable = &self->model.variables[reference];
  const Progress *progress = &self->state.progress;
  /* For an importer that uses Event Mode, outputs may jump only there. */
  const bool is_held = progress->uses_event_mode && progress->mode == STEP_MODE;
  if ((variable->kind & OUTPUTS) && !is_held) {
    if (progress->mode == INITIALIZATION_MODE && !initialize(self)) return false;
    return read_output(self, variable, value);
  }
  *value = variable->kind == TIME ? progress->time : self->state.slots[reference].value;
  return true;
}

bool set_value(Instance *self, uint32_t reference, unsigned kinds, double value) {
  if (!expect(self, reference, kinds)) return false;
  if (self->model.variables[reference].kind & (OUTPUTS | TIME))
    return fail(self, "the variable with the value reference %u is no input", (unsigned)reference);
  Progress *progress = &self->state.progress;
  Slot *slot = &self->state.slots[reference];
  if (progress->mode == INITIALIZATION_MODE && slot->value != value)
    progress->needs_initialization = true;
  slot->value = value;
  return true;
}

bool get_text(Instance *self, uint32_t reference, const char **text) {
  if (!expect(self, reference, TRACE_FILE)) return false;
  *text = self->state.trace_file ? self->state.trace_file : "";
  return true;
}

bool set_text(Instance *self, uint32_t reference, const char *text) {
  if (!expect(self, reference, TRACE_FILE) || !present(self, text, "the text")) return false;
  char *copy = NULL;
  if (*text && !allocated(self, copy = strdup(text))) return false;
  free(self->state.trace_file);
  self->state.trace_file = copy;
  return true;
}
