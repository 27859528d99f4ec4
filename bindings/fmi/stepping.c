/* Moves the engine along with the importer's time, and gives it the inputs. */
#include "fmu.h"

#include <float.h>
#include <math.h>

/* A repair rounds the present up to this, and so a task that it moves may end this much later. */
static const double NANOSECOND = 1e-9;
/* No more than this share of a step is put down to rounding. */
static const double MOST_ROUNDING = 0.01;

/* It looks at the class first, since comparing a NaN may trap. */
static bool is_time(double time) { return isfinite(time) && fabs(time) < CUESIM_FOREVER / 2; }

/* How far one addition that gives this time may be off. */
static double unit_at(double time) { return DBL_EPSILON * fabs(time); }

static bool read_clock(Instance *self, double *now) {
  return check(self, cuesim_engine_now(self->state.engine, now));
}

static bool advance(Instance *self, double time) {
  return check(self, cuesim_engine_advance_to(self->state.engine, time, NULL));
}

static bool deliver_what_is_due(Instance *self) {
  return check(self, cuesim_engine_advance_by(self->state.engine, 0, NULL));
}

/* Acts on the inputs that have become `is_out`. */
static bool switch_resources_to(Instance *self, bool is_out, bool *has_changed) {
  cuesim_engine *engine = self->state.engine;
  for (size_t i = 0; i < self->model.count; i++) {
    const Variable *variable = &self->model.variables[i];
    Slot *slot = &self->state.slots[i];
    if (variable->kind != OUT || slot->value != is_out || slot->given == is_out) continue;
    double now;
    if (!read_clock(self, &now)) return false;
    const cuesim_status status =
        is_out ? cuesim_resource_outage(engine, variable->id, now, CUESIM_FOREVER, NULL)
               : cuesim_resource_end_outage(engine, variable->id, NULL);
    if (!check(self, status)) return false;
    slot->given = slot->value;
    *has_changed = true;
  }
  return true;
}

/* Outages come first, so that the tasks that come back find the room that those leave. */
static bool switch_resources(Instance *self, bool *has_changed) {
  return switch_resources_to(self, true, has_changed) &&
         switch_resources_to(self, false, has_changed);
}

/* The same level is not given twice in one instant. */
static bool measure_stores(Instance *self) {
  for (size_t i = 0; i < self->model.count; i++) {
    const Variable *variable = &self->model.variables[i];
    if (variable->kind != USE_MEASURED || !self->state.slots[i].value) continue;
    Slot *level = &self->state.slots[i - 1];
    double now;
    if (!read_clock(self, &now)) return false;
    if (level->given_at == now && level->given == level->value) continue;
    if (!check(self, cuesim_store_set_level(self->state.engine, variable->id, level->value, NULL)))
      return false;
    *level = (Slot){.value = level->value, .given = level->value, .given_at = now};
  }
  return true;
}

bool update_resources(Instance *self, bool *has_changed) {
  *has_changed = false;
  if (!self->state.progress.has_begun) return true;
  return switch_resources(self, has_changed) && (!*has_changed || measure_stores(self)) &&
         deliver_what_is_due(self);
}

/* Nothing is delivered until the levels are known. A task that comes back could else start on a
 * level that cannot bear it, and its change would be lost under a level measured before it. */
static bool give_inputs(Instance *self) {
  bool has_changed;
  if (!self->state.progress.has_begun) return true;
  return switch_resources(self, &has_changed) && measure_stores(self) && deliver_what_is_due(self);
}

/* The same, and says whether that has made an output jump. A load can do so with no event. */
static bool give_inputs_and_watch(Instance *self, bool *has_jumped) {
  cuesim_counts before, after;
  if (!hold_outputs(self, LOAD) ||
      !check(self, cuesim_engine_counts(self->state.engine, &before)) || !give_inputs(self) ||
      !check(self, cuesim_engine_counts(self->state.engine, &after)))
    return false;
  *has_jumped = after.executed != before.executed;
  return compare_outputs(self, LOAD, has_jumped);
}

/* At the epoch the inputs come before the events, so that no task starts only to fail. */
static bool begin(Instance *self) {
  self->state.progress.has_begun = true;
  return give_inputs(self);
}

bool next_event(Instance *self, double *time, bool *is_at_limit) {
  *time = self->model.epoch;
  *is_at_limit = false;
  if (!self->state.progress.has_begun) return true;
  double now;
  if (!check(self,
             cuesim_engine_limit_step(self->state.engine, CUESIM_FOREVER, CUESIM_FOREVER, time)) ||
      !read_clock(self, &now))
    return false;
  *is_at_limit = *time == now;
  if (*is_at_limit) *time = CUESIM_FOREVER;
  return true;
}

bool set_up_experiment(Instance *self, double start, bool has_stop, double stop) {
  if (!is_time(start)) return fail(self, "the start time is %g", start);
  if (has_stop && (isnan(stop) || stop < start))
    return fail(self, "the stop time, %.17g, is not the start time, %.17g, or later", stop, start);
  self->state.progress.time = start;
  self->state.progress.stop_time = has_stop ? fmin(stop, CUESIM_FOREVER) : CUESIM_FOREVER;
  return true;
}

/* Plays the plan as it stands, up to a time or to a limit of the scenario. */
static bool play_until(Instance *self, double time) {
  self->state.progress.has_begun = true;
  for (;;) {
    double next;
    bool is_at_limit;
    if (!next_event(self, &next, &is_at_limit)) return false;
    if (is_at_limit) return true;
    if (next > time + 4 * unit_at(time)) break;
    if (!advance(self, next)) return false;
  }
  double now;
  return read_clock(self, &now) && (now >= time || advance(self, time));
}

/* An importer may try several inputs in Initialization Mode. Each starts from a new engine. */
bool initialize(Instance *self) {
  Progress *progress = &self->state.progress;
  if (!progress->needs_initialization) return true;
  progress->needs_initialization = false;
  if (progress->has_begun && !renew_engine(self)) return false;
  if (fabs(progress->time - self->model.epoch) <= 4 * unit_at(progress->time)) return begin(self);
  if (progress->time < self->model.epoch) return true;
  return play_until(self, progress->time) && give_inputs(self);
}

/* The trace is written now too, so that a bad path is found before a long run and not after it. */
bool exit_initialization(Instance *self) {
  Progress *progress = &self->state.progress;
  progress->mode = progress->uses_event_mode ? EVENT_MODE : STEP_MODE;
  return initialize(self) && write_trace(self);
}

/* Checks a step, and gives how near to its end an event must be to count as there.
 *
 * Eight steps of 0.1 add up to 0.7999999999999999, and an event at 0.8 must not wait for the ninth.
 * Each of the importer's additions may be off by a unit in the last place, so those are summed.
 */
static bool check_step(Instance *self, double from, double size, double *tolerance) {
  const Progress *progress = &self->state.progress;
  if (!is_time(from) || !is_time(size) || size <= 0)
    return fail(self, "a step of %g from %g is not one forward in time", size, from);
  const double unit = fmax(unit_at(from), unit_at(from + size));
  const double most = MOST_ROUNDING * fmax(progress->longest_step, size);
  const double rounding = 4 * unit + fmin(progress->drift + unit, most);
  *tolerance = rounding + fmin(NANOSECOND, MOST_ROUNDING * size);
  if (fabs(from - progress->time) > rounding + MOST_ROUNDING * size)
    return fail(self, "the step begins at %.17g, but the FMU is at %.17g", from, progress->time);
  return from + size <= progress->stop_time + 4 * unit + most ||
         fail(self, "the step ends at %.17g, after the stop time, %.17g", from + size,
              progress->stop_time);
}

/* Delivers the events of the next instant that has any. With `holds_levels`, the importer goes on
 * seeing the levels from just before them. */
static bool pass_event(Instance *self, double time, bool holds_levels) {
  if (!self->state.progress.has_begun) return begin(self);
  if (holds_levels && !(advance(self, nextafter(time, 0)) && hold_outputs(self, LEVEL)))
    return false;
  return advance(self, time);
}

/* Goes on to `end->time`, and makes that earlier if the step stops short. */
static bool run_step(Instance *self, double tolerance, StepEnd *end) {
  Progress *progress = &self->state.progress;
  bool is_at_event = false, is_at_limit;
  double next, now;
  for (;;) {
    if (!next_event(self, &next, &is_at_limit)) return false;
    if (next > end->time + tolerance) break;
    if (!pass_event(self, next, progress->uses_event_mode && !is_at_event)) return false;
    end->has_event = true;
    is_at_event = next >= end->time - tolerance;
    if (!is_at_event && self->may_return_early) {
      *end = (StepEnd){.time = fmax(next, progress->time), .is_early = true, .has_event = true};
      return true;
    }
  }
  if (!read_clock(self, &now)) return false;
  if (is_at_limit && now < end->time - tolerance) {
    progress->has_met_limit = true;
    end->time = fmax(now, progress->time);
    end->is_early = self->may_return_early;
  } else if (!is_at_limit && now < end->time && !advance(self, end->time)) {
    return false;
  }
  return is_at_event || !progress->uses_event_mode || hold_outputs(self, LEVEL);
}

bool do_step(Instance *self, double from, double size, StepEnd *end) {
  Progress *progress = &self->state.progress;
  double tolerance = 0;
  if (!check_step(self, from, size, &tolerance)) return false;
  /* An importer that has passed over Event Mode should not be left with old outputs for good. */
  if (progress->needs_event_mode && !hold_outputs(self, OUTPUTS)) return false;
  *end = (StepEnd){.time = from + size};
  const bool tells_of_jumps = self->may_return_early || progress->uses_event_mode;
  if (!(tells_of_jumps ? give_inputs_and_watch(self, &end->has_event) : give_inputs(self)))
    return false;
  if (end->has_event && self->may_return_early) {
    *end = (StepEnd){.time = from, .is_early = true, .has_event = true};
  } else if (!run_step(self, tolerance, end)) {
    return false;
  }
  /* Only what was covered counts: an importer may ask for any length, and rely on early return. */
  progress->drift += fmax(unit_at(from), unit_at(end->time));
  progress->longest_step = fmax(progress->longest_step, end->time - from);
  progress->time = end->time;
  progress->needs_event_mode = end->has_event && progress->uses_event_mode;
  return true;
}
