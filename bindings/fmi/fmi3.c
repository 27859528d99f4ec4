/* The functions of FMI 3.0. They are spelt in plain C types, so that building needs none of the
 * standard's headers; a test compiles them against those. */
#include "fmu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef void (*LogCallback)(void *environment, Status status, const char *category,
                            const char *text);
typedef void (*UpdateCallback)(void *, double, bool, bool, bool, bool, bool *, double *);

const char *fmi3GetVersion(void) { return "3.0"; }

static void call_logger(const Logger *logger, Status status, const char *category,
                        const char *text) {
  ((LogCallback)logger->callback)(logger->environment, status, category, text);
}

static Logger logger_of(LogCallback callback, void *environment, bool is_on) {
  Logger logger = logger_at_first(is_on);
  logger.send = call_logger;
  logger.callback = (void (*)(void))callback;
  logger.environment = environment;
  logger.special_characters = "#";
  return logger;
}

void *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *folder,
                                  bool is_visible, bool is_logging, bool uses_event_mode,
                                  bool may_return_early, const uint32_t intermediate[],
                                  size_t intermediate_count, void *environment, LogCallback log,
                                  UpdateCallback update) {
  Instance *self =
      instantiate(__func__, name, token, folder, logger_of(log, environment, is_logging));
  if (!self) return NULL;
  self->state.progress.uses_event_mode = uses_event_mode;
  self->may_return_early = may_return_early;
  return self;
}

void fmi3FreeInstance(void *self) { free_instance(self); }

Status fmi3SetDebugLogging(void *self, bool is_on, size_t count, const char *const categories[]) {
  return status_of(enter(self, __func__, ANY_MODE) &&
                   choose_categories(self, is_on, count, categories));
}

Status fmi3EnterInitializationMode(void *instance, bool has_tolerance, double tolerance,
                                   double start, bool has_stop, double stop) {
  Instance *self = instance;
  if (!enter(self, __func__, INSTANTIATED)) return STATUS_ERROR;
  self->state.progress.mode = INITIALIZATION_MODE;
  return status_of(set_up_experiment(self, start, has_stop, stop));
}

Status fmi3ExitInitializationMode(void *self) {
  return status_of(enter(self, __func__, INITIALIZATION_MODE) && exit_initialization(self));
}

Status fmi3Terminate(void *self) {
  return status_of(enter(self, __func__, STEP_MODE | EVENT_MODE) && terminate(self));
}

Status fmi3Reset(void *self) { return status_of(enter(self, __func__, ANY_MODE) && reset(self)); }

/* Steps and events */

Status fmi3DoStep(void *instance, double from, double size, bool will_not_go_back,
                  bool *needs_event_mode, bool *should_terminate, bool *is_early, double *reached) {
  Instance *self = instance;
  if (!enter(self, __func__, STEP_MODE)) return STATUS_ERROR;
  if (!needs_event_mode || !should_terminate || !is_early || !reached)
    return status_of(fail(self, "the pointer to a result is null"));
  StepEnd end;
  if (!do_step(self, from, size, &end)) return STATUS_ERROR;
  *needs_event_mode = self->state.progress.needs_event_mode;
  *should_terminate = self->state.progress.has_met_limit;
  *is_early = end.is_early;
  *reached = end.time;
  return STATUS_OK;
}

Status fmi3EnterEventMode(void *instance) {
  Instance *self = instance;
  if (!enter(self, __func__, STEP_MODE)) return STATUS_ERROR;
  Progress *progress = &self->state.progress;
  if (!progress->uses_event_mode) return status_of(fail(self, "eventModeUsed was false"));
  progress->mode = EVENT_MODE;
  progress->needs_event_mode = false;
  return STATUS_OK;
}

Status fmi3UpdateDiscreteStates(void *self, bool *needs_update, bool *should_terminate,
                                bool *have_nominals_changed, bool *have_states_changed,
                                bool *has_next_event, double *next_event_time) {
  if (!enter(self, __func__, EVENT_MODE)) return STATUS_ERROR;
  if (!needs_update || !should_terminate || !have_nominals_changed || !have_states_changed ||
      !has_next_event || !next_event_time)
    return status_of(fail(self, "the pointer to a result is null"));
  if (!update_resources(self, needs_update) || !next_event(self, next_event_time, should_terminate))
    return STATUS_ERROR;
  *have_nominals_changed = *have_states_changed = false;
  *has_next_event = *next_event_time < CUESIM_FOREVER;
  return STATUS_OK;
}

Status fmi3EnterStepMode(void *instance) {
  Instance *self = instance;
  if (!enter(self, __func__, EVENT_MODE)) return STATUS_ERROR;
  self->state.progress.mode = STEP_MODE;
  return status_of(hold_outputs(self, OUTPUTS));
}

/* Variables. None is an array, so there is one value for each reference. */

static bool begin_access(Instance *self, const char *call, unsigned modes,
                         const uint32_t references[], size_t count, const void *values,
                         size_t value_count) {
  return enter(self, call, modes) && check_arrays(self, references, count, values) &&
         (count == value_count ||
          fail(self, "there are %zu values for %zu variables", value_count, count));
}

Status fmi3GetFloat64(void *self, const uint32_t references[], size_t count, double values[],
                      size_t size) {
  bool is_good = begin_access(self, __func__, ANY_MODE, references, count, values, size);
  for (size_t i = 0; is_good && i < count; i++)
    is_good = get_value(self, references[i], REALS, &values[i]);
  return status_of(is_good);
}

Status fmi3GetBoolean(void *self, const uint32_t references[], size_t count, bool values[],
                      size_t size) {
  bool is_good = begin_access(self, __func__, ANY_MODE, references, count, values, size);
  for (size_t i = 0; is_good && i < count; i++) {
    double value = 0;
    is_good = get_value(self, references[i], BOOLEANS, &value);
    values[i] = value != 0;
  }
  return status_of(is_good);
}

Status fmi3GetString(void *self, const uint32_t references[], size_t count, const char *values[],
                     size_t size) {
  bool is_good = begin_access(self, __func__, ANY_MODE, references, count, values, size);
  for (size_t i = 0; is_good && i < count; i++) is_good = get_text(self, references[i], &values[i]);
  return status_of(is_good);
}

Status fmi3SetFloat64(void *self, const uint32_t references[], size_t count, const double values[],
                      size_t size) {
  bool is_good = begin_access(self, __func__, SETTABLE_MODES, references, count, values, size);
  for (size_t i = 0; is_good && i < count; i++)
    is_good = set_value(self, references[i], REALS, values[i]);
  return status_of(is_good);
}

Status fmi3SetBoolean(void *self, const uint32_t references[], size_t count, const bool values[],
                      size_t size) {
  bool is_good = begin_access(self, __func__, SETTABLE_MODES, references, count, values, size);
  for (size_t i = 0; is_good && i < count; i++)
    is_good = set_value(self, references[i], BOOLEANS, values[i]);
  return status_of(is_good);
}

Status fmi3SetString(void *self, const uint32_t references[], size_t count,
                     const char *const values[], size_t size) {
  bool is_good = begin_access(self, __func__, SETTABLE_MODES, references, count, values, size);
  for (size_t i = 0; is_good && i < count; i++) is_good = set_text(self, references[i], values[i]);
  return status_of(is_good);
}

/* States */

Status fmi3GetFMUState(void *self, void **state) {
  return status_of(enter(self, __func__, ANY_MODE) && get_state(self, state));
}

Status fmi3SetFMUState(void *self, void *state) {
  return status_of(enter(self, __func__, ANY_MODE) && set_state(self, state));
}

Status fmi3FreeFMUState(void *self, void **state) {
  return status_of(enter(self, __func__, ANY_MODE) && free_snapshot(self, state));
}

Status fmi3SerializedFMUStateSize(void *self, void *state, size_t *size) {
  return status_of(enter(self, __func__, ANY_MODE) && serialized_size(self, state, size));
}

Status fmi3SerializeFMUState(void *self, void *state, uint8_t bytes[], size_t size) {
  return status_of(enter(self, __func__, ANY_MODE) && serialize(self, state, bytes, size));
}

Status fmi3DeserializeFMUState(void *self, const uint8_t bytes[], size_t size, void **state) {
  return status_of(enter(self, __func__, ANY_MODE) && deserialize(self, bytes, size, state));
}

/* The standard has every FMU define the rest, even one without the types, the interfaces or the
 * capabilities that they serve. */

static const char ONLY_CO_SIMULATION[] = "this FMU is for Co-Simulation only";

void *fmi3InstantiateModelExchange(const char *name, const char *token, const char *folder,
                                   bool is_visible, bool is_logging, void *environment,
                                   LogCallback log) {
  return refuse(__func__, logger_of(log, environment, is_logging), ONLY_CO_SIMULATION);
}

void *fmi3InstantiateScheduledExecution(const char *name, const char *token, const char *folder,
                                        bool is_visible, bool is_logging, void *environment,
                                        LogCallback log, void (*update_clock)(void *),
                                        void (*lock)(void), void (*unlock)(void)) {
  return refuse(__func__, logger_of(log, environment, is_logging), ONLY_CO_SIMULATION);
}

/* It takes an empty list of variables, as some importers give for every type. */
#define NO_VARIABLES(name, ...)                                                                \
  Status fmi3##name(void *self, const uint32_t references[], size_t count, __VA_ARGS__) {      \
    return status_of(enter(self, __func__, ANY_MODE) && expect_none(self, references, count)); \
  }

#define UNUSED_TYPE(name, type)                       \
  NO_VARIABLES(Get##name, type values[], size_t size) \
  NO_VARIABLES(Set##name, const type values[], size_t size)

#define UNSUPPORTED(name, ...) \
  Status fmi3##name(__VA_ARGS__) { return unsupported(self, __func__); }

UNUSED_TYPE(Float32, float)
UNUSED_TYPE(Int8, int8_t)
UNUSED_TYPE(UInt8, uint8_t)
UNUSED_TYPE(Int16, int16_t)
UNUSED_TYPE(UInt16, uint16_t)
UNUSED_TYPE(Int32, int32_t)
UNUSED_TYPE(UInt32, uint32_t)
UNUSED_TYPE(Int64, int64_t)
UNUSED_TYPE(UInt64, uint64_t)
NO_VARIABLES(GetBinary, size_t sizes[], const uint8_t *values[], size_t size)
NO_VARIABLES(SetBinary, const size_t sizes[], const uint8_t *const values[], size_t size)
NO_VARIABLES(GetClock, bool values[])
NO_VARIABLES(SetClock, const bool values[])
NO_VARIABLES(GetIntervalDecimal, double intervals[], unsigned qualifiers[])
NO_VARIABLES(GetIntervalFraction, uint64_t counters[], uint64_t resolutions[],
             unsigned qualifiers[])
NO_VARIABLES(GetShiftDecimal, double shifts[])
NO_VARIABLES(GetShiftFraction, uint64_t counters[], uint64_t resolutions[])
NO_VARIABLES(SetIntervalDecimal, const double intervals[])
NO_VARIABLES(SetIntervalFraction, const uint64_t counters[], const uint64_t resolutions[])
NO_VARIABLES(SetShiftDecimal, const double shifts[])
NO_VARIABLES(SetShiftFraction, const uint64_t counters[], const uint64_t resolutions[])

/* Without providesEvaluateDiscreteStates, this is ignored. */
Status fmi3EvaluateDiscreteStates(void *self) {
  return status_of(enter(self, __func__, INITIALIZATION_MODE | EVENT_MODE));
}

UNSUPPORTED(EnterConfigurationMode, void *self)
UNSUPPORTED(ExitConfigurationMode, void *self)
UNSUPPORTED(GetNumberOfVariableDependencies, void *self, uint32_t reference, size_t *count)
UNSUPPORTED(GetVariableDependencies, void *self, uint32_t dependent, size_t elements[],
            uint32_t independents[], size_t their_elements[], unsigned kinds[], size_t count)
UNSUPPORTED(GetDirectionalDerivative, void *self, const uint32_t unknowns[], size_t unknown_count,
            const uint32_t knowns[], size_t known_count, const double seed[], size_t seed_size,
            double sensitivity[], size_t size)
UNSUPPORTED(GetAdjointDerivative, void *self, const uint32_t unknowns[], size_t unknown_count,
            const uint32_t knowns[], size_t known_count, const double seed[], size_t seed_size,
            double sensitivity[], size_t size)
UNSUPPORTED(GetOutputDerivatives, void *self, const uint32_t references[], size_t count,
            const int32_t orders[], double values[], size_t size)
UNSUPPORTED(EnterContinuousTimeMode, void *self)
UNSUPPORTED(CompletedIntegratorStep, void *self, bool will_not_go_back, bool *needs_event_mode,
            bool *should_terminate)
UNSUPPORTED(SetTime, void *self, double time)
UNSUPPORTED(SetContinuousStates, void *self, const double states[], size_t count)
UNSUPPORTED(GetContinuousStateDerivatives, void *self, double derivatives[], size_t count)
UNSUPPORTED(GetEventIndicators, void *self, double indicators[], size_t count)
UNSUPPORTED(GetContinuousStates, void *self, double states[], size_t count)
UNSUPPORTED(GetNominalsOfContinuousStates, void *self, double nominals[], size_t count)
UNSUPPORTED(GetNumberOfEventIndicators, void *self, size_t *count)
UNSUPPORTED(GetNumberOfContinuousStates, void *self, size_t *count)
UNSUPPORTED(ActivateModelPartition, void *self, uint32_t clock, double time)
