/* The functions of FMI 2.0 for Co-Simulation. They are spelt in plain C types, so that building
 * needs none of the standard's headers; a test compiles them against those. */
#include "fmu.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef void (*LogCallback)(void *environment, const char *instance_name, Status status,
                            const char *category, const char *format, ...);

#ifndef fmi2FunctionTypes_h
typedef struct {
  LogCallback logger;
  void *(*allocateMemory)(size_t count, size_t size);
  void (*freeMemory)(void *memory);
  void (*stepFinished)(void *environment, Status status);
  void *componentEnvironment;
} fmi2CallbackFunctions;

enum { fmi2CoSimulation = 1 };
enum { fmi2LastSuccessfulTime = 2, fmi2Terminated = 3 };
#endif

const char *fmi2GetTypesPlatform(void) { return "default"; }

const char *fmi2GetVersion(void) { return "2.0"; }

static void call_logger(const Logger *logger, Status status, const char *category,
                        const char *text) {
  ((LogCallback)logger->callback)(logger->environment, logger->instance_name, status, category,
                                  text);
}

/* The path of a URI such as file:/a, file:///a or file://localhost/a, which the caller frees. */
static char *path_of_uri(const char *uri) {
  if (strncasecmp(uri, "file:/", strlen("file:/")) != 0) return NULL;
  uri += strlen("file:");
  if (uri[1] == '/') uri += 2 + strcspn(uri + 2, "/");
  char *path = malloc(strlen(uri) + 1), *end = path;
  for (; path && *uri; uri++) {
    if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
      *end++ = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
      uri += 2;
    } else {
      *end++ = *uri;
    }
  }
  if (path) *end = '\0';
  return path;
}

void *fmi2Instantiate(const char *name, unsigned type, const char *guid, const char *location,
                      const fmi2CallbackFunctions *callbacks, int is_visible, int is_logging) {
  if (!callbacks) return NULL;
  Logger logger = logger_at_first(is_logging);
  logger.send = call_logger;
  logger.callback = (void (*)(void))callbacks->logger;
  logger.environment = callbacks->componentEnvironment;
  logger.instance_name = name ? name : "";
  logger.special_characters = "#%"; /* A message is a format for printf. */
  if (type != fmi2CoSimulation)
    return refuse(__func__, logger, "this FMU is for Co-Simulation only");
  char *folder = location ? path_of_uri(location) : NULL;
  if (location && !folder)
    return refuse(__func__, logger, "the location of the resources must be a file: URI");
  Instance *self = instantiate(__func__, name, guid, folder, logger);
  free(folder);
  return self;
}

void fmi2FreeInstance(void *self) { free_instance(self); }

Status fmi2SetDebugLogging(void *self, int is_on, size_t count, const char *const categories[]) {
  return status_of(enter(self, __func__, ANY_MODE) &&
                   choose_categories(self, is_on, count, categories));
}

Status fmi2SetupExperiment(void *self, int has_tolerance, double tolerance, double start,
                           int has_stop, double stop) {
  return status_of(enter(self, __func__, INSTANTIATED) &&
                   set_up_experiment(self, start, has_stop, stop));
}

Status fmi2EnterInitializationMode(void *instance) {
  Instance *self = instance;
  if (!enter(self, __func__, INSTANTIATED)) return STATUS_ERROR;
  self->state.progress.mode = INITIALIZATION_MODE;
  return STATUS_OK;
}

Status fmi2ExitInitializationMode(void *self) {
  return status_of(enter(self, __func__, INITIALIZATION_MODE) && exit_initialization(self));
}

Status fmi2Terminate(void *self) {
  return status_of(enter(self, __func__, STEP_MODE) && terminate(self));
}

Status fmi2Reset(void *self) { return status_of(enter(self, __func__, ANY_MODE) && reset(self)); }

/* A step that meets a limit of the scenario is discarded, and fmi2Terminated is then true. */
Status fmi2DoStep(void *instance, double from, double size, int will_not_go_back) {
  Instance *self = instance;
  StepEnd end;
  if (!enter(self, __func__, STEP_MODE) || !do_step(self, from, size, &end)) return STATUS_ERROR;
  return self->state.progress.has_met_limit ? STATUS_DISCARD : STATUS_OK;
}

/* Variables */

Status fmi2GetReal(void *self, const unsigned references[], size_t count, double values[]) {
  bool is_good = enter(self, __func__, ANY_MODE) && check_arrays(self, references, count, values);
  for (size_t i = 0; is_good && i < count; i++)
    is_good = get_value(self, references[i], REALS, &values[i]);
  return status_of(is_good);
}

Status fmi2GetBoolean(void *self, const unsigned references[], size_t count, int values[]) {
  bool is_good = enter(self, __func__, ANY_MODE) && check_arrays(self, references, count, values);
  for (size_t i = 0; is_good && i < count; i++) {
    double value = 0;
    is_good = get_value(self, references[i], BOOLEANS, &value);
    values[i] = value != 0;
  }
  return status_of(is_good);
}

Status fmi2GetString(void *self, const unsigned references[], size_t count, const char *values[]) {
  bool is_good = enter(self, __func__, ANY_MODE) && check_arrays(self, references, count, values);
  for (size_t i = 0; is_good && i < count; i++) is_good = get_text(self, references[i], &values[i]);
  return status_of(is_good);
}

Status fmi2GetInteger(void *self, const unsigned references[], size_t count, int values[]) {
  return status_of(enter(self, __func__, ANY_MODE) && expect_none(self, references, count));
}

Status fmi2SetReal(void *self, const unsigned references[], size_t count, const double values[]) {
  bool is_good =
      enter(self, __func__, SETTABLE_MODES) && check_arrays(self, references, count, values);
  for (size_t i = 0; is_good && i < count; i++)
    is_good = set_value(self, references[i], REALS, values[i]);
  return status_of(is_good);
}

Status fmi2SetBoolean(void *self, const unsigned references[], size_t count, const int values[]) {
  bool is_good =
      enter(self, __func__, SETTABLE_MODES) && check_arrays(self, references, count, values);
  for (size_t i = 0; is_good && i < count; i++)
    is_good = set_value(self, references[i], BOOLEANS, values[i] != 0);
  return status_of(is_good);
}

Status fmi2SetString(void *self, const unsigned references[], size_t count,
                     const char *const values[]) {
  bool is_good =
      enter(self, __func__, SETTABLE_MODES) && check_arrays(self, references, count, values);
  for (size_t i = 0; is_good && i < count; i++) is_good = set_text(self, references[i], values[i]);
  return status_of(is_good);
}

Status fmi2SetInteger(void *self, const unsigned references[], size_t count, const int values[]) {
  return status_of(enter(self, __func__, SETTABLE_MODES) && expect_none(self, references, count));
}

/* States */

Status fmi2GetFMUstate(void *self, void **state) {
  return status_of(enter(self, __func__, ANY_MODE) && get_state(self, state));
}

Status fmi2SetFMUstate(void *self, void *state) {
  return status_of(enter(self, __func__, ANY_MODE) && set_state(self, state));
}

Status fmi2FreeFMUstate(void *self, void **state) {
  return status_of(enter(self, __func__, ANY_MODE) && free_snapshot(self, state));
}

Status fmi2SerializedFMUstateSize(void *self, void *state, size_t *size) {
  return status_of(enter(self, __func__, ANY_MODE) && serialized_size(self, state, size));
}

Status fmi2SerializeFMUstate(void *self, void *state, char bytes[], size_t size) {
  return status_of(enter(self, __func__, ANY_MODE) && serialize(self, state, bytes, size));
}

Status fmi2DeSerializeFMUstate(void *self, const char bytes[], size_t size, void **state) {
  return status_of(enter(self, __func__, ANY_MODE) && deserialize(self, bytes, size, state));
}

/* The status of the last step. One that the FMU does not have is discarded. */

static Status begin_inquiry(Instance *self, const char *call, bool is_known, const void *value) {
  if (!enter(self, call, STEP_MODE | TERMINATED) ||
      !present(self, value, "the pointer to the value"))
    return STATUS_ERROR;
  return is_known ? STATUS_OK : STATUS_DISCARD;
}

Status fmi2GetRealStatus(void *self, unsigned kind, double *value) {
  const Status status = begin_inquiry(self, __func__, kind == fmi2LastSuccessfulTime, value);
  if (status == STATUS_OK) *value = ((Instance *)self)->state.progress.time;
  return status;
}

Status fmi2GetBooleanStatus(void *self, unsigned kind, int *value) {
  const Status status = begin_inquiry(self, __func__, kind == fmi2Terminated, value);
  if (status == STATUS_OK) *value = ((Instance *)self)->state.progress.has_met_limit != 0;
  return status;
}

Status fmi2GetStatus(void *self, unsigned kind, Status *value) {
  return begin_inquiry(self, __func__, false, value);
}

Status fmi2GetIntegerStatus(void *self, unsigned kind, int *value) {
  return begin_inquiry(self, __func__, false, value);
}

Status fmi2GetStringStatus(void *self, unsigned kind, const char **value) {
  return begin_inquiry(self, __func__, false, value);
}

/* The standard has every FMU define these, even one without the capabilities that they serve. */

Status fmi2CancelStep(void *self) { return unsupported(self, __func__); }

Status fmi2GetDirectionalDerivative(void *self, const unsigned unknowns[], size_t unknown_count,
                                    const unsigned knowns[], size_t known_count,
                                    const double seed[], double sensitivity[]) {
  return unsupported(self, __func__);
}

Status fmi2SetRealInputDerivatives(void *self, const unsigned references[], size_t count,
                                   const int orders[], const double values[]) {
  return unsupported(self, __func__);
}

Status fmi2GetRealOutputDerivatives(void *self, const unsigned references[], size_t count,
                                    const int orders[], double values[]) {
  return unsupported(self, __func__);
}
