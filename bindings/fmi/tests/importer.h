/* A small importer of the station's FMUs, which hides the differences between the two versions. */
#ifndef IMPORTER_H
#define IMPORTER_H

#include <dlfcn.h>
#include <glob.h>
#include <stdarg.h>
#include <stdbool.h>

#include "check.h"

enum { OK, WARNING, DISCARD, ERROR };

/* The value references, in the order in which docs/fmi.md lists the variables. */
enum {
  TIME,
  TRACE_FILE,
  DISH_LOAD,
  BATTERY_LEVEL,
  DISK_LEVEL,
  FIRST_RUNNING,
  SECOND_RUNNING,
  THIRD_RUNNING,
  FOURTH_RUNNING,
  HEAT_RUNNING,
  WATTS_SUM,
  BAND_SUM,
  DISH_OUT,
  BATTERY_MEASURED,
  BATTERY_USE_MEASURED,
  DISK_MEASURED,
  DISK_USE_MEASURED,
  VARIABLE_COUNT,
};

typedef struct {
  int version;
  void *library;
  char resources[4096], token[64];
} Fmu;

typedef struct {
  const Fmu *fmu;
  void *handle;
  /* The last message that it logged. */
  char message[4096];
} Instance;

typedef void (*Function)(void);

/* `name2` and `name3` are what each version calls it, less the prefix. */
static inline Function function(const Fmu *fmu, const char *name2, const char *name3) {
  char name[64];
  snprintf(name, sizeof name, "fmi%d%s", fmu->version, fmu->version == 2 ? name2 : name3);
  void *symbol = dlsym(fmu->library, name);
  if (!symbol) FAIL("the FMU has no %s", name);
  Function found;
  memcpy(&found, &symbol, sizeof found);
  return found;
}

/* Calls a function that takes an instance and returns a status. `types` are all its parameters. */
#define CALL(it, name2, name3, types, ...) \
  ((unsigned(*) types)function((it)->fmu, name2, name3))((it)->handle, __VA_ARGS__)

#define CHECK_REFUSED(it, call, part)    \
  do {                                   \
    CHECK_INT(call, ERROR);              \
    CHECK_CONTAINS((it)->message, part); \
  } while (0)

/* From the folder that export-station has filled. */
static inline void load(Fmu *fmu, int version, const char *folder) {
  char path[4200];
  glob_t found;
  snprintf(path, sizeof path, "%s/%d %%/binaries/*/*.so", folder, version);
  CHECK(glob(path, 0, NULL, &found) == 0 && found.gl_pathc == 1);
  *fmu = (Fmu){.version = version, .library = dlopen(found.gl_pathv[0], RTLD_NOW | RTLD_GLOBAL)};
  if (!fmu->library) FAIL("%s", dlerror());
  globfree(&found);
  const char *format = version == 2 ? "file://%s/2%%20%%25/resources" : "%s/3 %%/resources/";
  snprintf(fmu->resources, sizeof fmu->resources, format, folder);
  snprintf(path, sizeof path, "%s/%d %%/modelDescription.xml", folder, version);
  char *description = read_file(path);
  CHECK_INT(sscanf(strchr(description, '{'), "%63[^\"]", fmu->token), 1);
  free(description);
}

static void log2_to(void *instance, const char *name, unsigned status, const char *category,
                    const char *format, ...) {
  (void)name, (void)status, (void)category;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(((Instance *)instance)->message, sizeof (Instance){0}.message, format, arguments);
  va_end(arguments);
}

static void log3_to(void *instance, unsigned status, const char *category, const char *text) {
  log2_to(instance, "", status, category, "%s", text);
}

/* Whether there is now an instance. */
static inline bool instantiate(Instance *it, const Fmu *fmu) {
  *it = (Instance){.fmu = fmu};
  const Function make = function(fmu, "Instantiate", "InstantiateCoSimulation");
  if (fmu->version == 2) {
    const struct {
      Function logger, unused[3];
      void *environment;
    } callbacks = {.logger = (Function)log2_to, .environment = it};
    it->handle = ((void *(*)(const char *, unsigned, const char *, const char *, const void *, int,
                             int))make)("station", 1, fmu->token, fmu->resources, &callbacks, 0, 0);
  } else {
    it->handle = ((void *(*)(const char *, const char *, const char *, bool, bool, bool, bool,
                             const void *, size_t, void *, Function, Function))make)(
        "station", fmu->token, fmu->resources, false, false, false, false, NULL, 0, it,
        (Function)log3_to, NULL);
  }
  return it->handle;
}

static inline void free_instance(Instance *it) {
  ((void (*)(void *))function(it->fmu, "FreeInstance", "FreeInstance"))(it->handle);
}

/* For a function that has one name in both versions, and takes only the instance. */
static inline unsigned call(Instance *it, const char *name) {
  return ((unsigned (*)(void *))function(it->fmu, name, name))(it->handle);
}

static inline unsigned enter_initialization(Instance *it, double start, double stop) {
  if (it->fmu->version == 3)
    return CALL(it, "", "EnterInitializationMode", (void *, bool, double, double, bool, double),
                false, 0, start, true, stop);
  const unsigned status = CALL(it, "SetupExperiment", "",
                               (void *, int, double, double, int, double), 0, 0, start, 1, stop);
  return status == OK ? call(it, "EnterInitializationMode") : status;
}

static inline void initialize(Instance *it, double start) {
  CHECK_INT(enter_initialization(it, start, 2000), OK);
  CHECK_INT(call(it, "ExitInitializationMode"), OK);
}

static inline void start(Instance *it, const Fmu *fmu, double time) {
  if (!instantiate(it, fmu)) FAIL("%s", it->message);
  initialize(it, time);
}

static inline unsigned step(Instance *it, double from, double size) {
  if (it->fmu->version == 2)
    return CALL(it, "DoStep", "", (void *, double, double, int), from, size, 1);
  bool flags[3];
  double reached;
  return CALL(it, "", "DoStep", (void *, double, double, bool, bool *, bool *, bool *, double *),
              from, size, true, &flags[0], &flags[1], &flags[2], &reached);
}

/* Gets or sets one variable. */
static inline unsigned transfer(Instance *it, const char *name2, const char *name3,
                                unsigned reference, void *value) {
  if (it->fmu->version == 2)
    return CALL(it, name2, "", (void *, const unsigned *, size_t, void *), &reference, 1, value);
  return CALL(it, "", name3, (void *, const unsigned *, size_t, void *, size_t), &reference, 1,
              value, 1);
}

static inline double real(Instance *it, unsigned reference) {
  double value;
  CHECK_INT(transfer(it, "GetReal", "GetFloat64", reference, &value), OK);
  return value;
}

static inline unsigned set_real(Instance *it, unsigned reference, double value) {
  return transfer(it, "SetReal", "SetFloat64", reference, &value);
}

static inline bool boolean(Instance *it, unsigned reference) {
  int value2 = 0;
  bool value3 = false;
  void *value = it->fmu->version == 2 ? (void *)&value2 : &value3;
  CHECK_INT(transfer(it, "GetBoolean", "GetBoolean", reference, value), OK);
  return value2 || value3;
}

static inline unsigned set_boolean(Instance *it, unsigned reference, bool value3) {
  int value2 = value3;
  return transfer(it, "SetBoolean", "SetBoolean", reference,
                  it->fmu->version == 2 ? (void *)&value2 : &value3);
}

static inline unsigned set_trace_file(Instance *it, const char *path) {
  return transfer(it, "SetString", "SetString", TRACE_FILE, &path);
}

static inline unsigned get_state(Instance *it, void **state) {
  return CALL(it, "GetFMUstate", "GetFMUState", (void *, void **), state);
}

static inline unsigned set_state(Instance *it, void *state) {
  return CALL(it, "SetFMUstate", "SetFMUState", (void *, void *), state);
}

static inline unsigned free_state(Instance *it, void **state) {
  return CALL(it, "FreeFMUstate", "FreeFMUState", (void *, void **), state);
}

static inline unsigned serialize_into(Instance *it, void *state, char *bytes, size_t size) {
  return CALL(it, "SerializeFMUstate", "SerializeFMUState", (void *, void *, char *, size_t), state,
              bytes, size);
}

/* The caller frees the bytes. */
static inline char *serialize(Instance *it, void *state, size_t *size) {
  CHECK_INT(CALL(it, "SerializedFMUstateSize", "SerializedFMUStateSize", (void *, void *, size_t *),
                 state, size),
            OK);
  char *bytes = malloc(*size);
  CHECK_INT(serialize_into(it, state, bytes, *size), OK);
  return bytes;
}

static inline unsigned deserialize(Instance *it, const char *bytes, size_t size, void **state) {
  return CALL(it, "DeSerializeFMUstate", "DeserializeFMUState",
              (void *, const char *, size_t, void **), bytes, size, state);
}

#endif
