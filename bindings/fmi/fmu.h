/* What the FMUs of both versions share. fmi2.c and fmi3.c only translate to these calls.
 *
 * A function that returns a bool gives false once it has logged why it failed. The instance is then
 * in the mode FAILED, as the standard asks, until it is reset or given a state.
 */
#ifndef FMU_H
#define FMU_H

#define _POSIX_C_SOURCE 200809L

#include <cuesim.h>
#include <stdbool.h>
#include <stddef.h>

/* The standard's enumerations are unsigned, and these values are the same in both versions. */
typedef unsigned Status;
enum { STATUS_OK, STATUS_WARNING, STATUS_DISCARD, STATUS_ERROR };

static inline Status status_of(bool has_succeeded) {
  return has_succeeded ? STATUS_OK : STATUS_ERROR;
}

/* The states of the standard's state machine. Like the next two types, they can be or-ed into sets.
 */
enum {
  INSTANTIATED = 1 << 0,
  INITIALIZATION_MODE = 1 << 1,
  STEP_MODE = 1 << 2,
  EVENT_MODE = 1 << 3,
  TERMINATED = 1 << 4,
  FAILED = 1 << 5,
  SETTABLE_MODES = INSTANTIATED | INITIALIZATION_MODE | STEP_MODE | EVENT_MODE,
  ANY_MODE = SETTABLE_MODES | TERMINATED | FAILED,
};

enum { LOG_ERRORS = 1 << 0, LOG_WARNINGS = 1 << 1, LOG_EVENTS = 1 << 2, LOG_ALL = (1 << 3) - 1 };

/* What a variable stands for. */
enum {
  TIME = 1 << 0,
  TRACE_FILE = 1 << 1,
  LOAD = 1 << 2,
  LEVEL = 1 << 3,
  RUNNING = 1 << 4,
  SUM = 1 << 5,
  OUT = 1 << 6,
  MEASURED = 1 << 7,
  USE_MEASURED = 1 << 8,
  OUTPUTS = LOAD | LEVEL | RUNNING | SUM,
  REALS = TIME | LOAD | LEVEL | SUM | MEASURED,
  BOOLEANS = RUNNING | OUT | USE_MEASURED,
};

typedef struct {
  unsigned kind;
  /* Its resource, store or task; or for a sum, the name of the attribute. */
  int32_t id;
  char *attribute;
} Variable;

/* What the FMU's resources say. It never changes. */
typedef struct {
  char *token;
  cuesim_plan *plan;
  double epoch;
  int32_t task_count;
  /* By value reference. */
  Variable *variables;
  size_t count;
} Model;

/* What is kept for one variable. A Boolean is 0 or 1. */
typedef struct {
  /* An input as it was set, or an output as it was last held. */
  double value;
  /* The last value of an input that the engine was given, and its clock then, or -1. */
  double given, given_at;
} Slot;

/* How far a run has come. It is serialised as it is, and so has no padding and no bools. */
typedef struct {
  /* The importer's time. The engine's clock may be ahead of it, by rounding or until the epoch. */
  double time, stop_time;
  /* How far the importer's sum of its steps may be off by rounding, and the longest of them. */
  double drift, longest_step;
  uint32_t mode;
  uint32_t uses_event_mode;
  /* Whether the run has reached the epoch. */
  uint32_t has_begun;
  /* Whether the engine has yet to be brought to the start time, with the inputs as they now are. */
  uint32_t needs_initialization;
  /* Whether the last step has asked for Event Mode, and whether it met a limit of the scenario. */
  uint32_t needs_event_mode, has_met_limit;
} Progress;

/* All that the importer can get and set as the FMU's state. */
typedef struct {
  Progress progress;
  cuesim_engine *engine;
  /* By value reference. */
  Slot *slots;
  char *trace_file;
} State;

/* The importer's logger. Only `send` knows the type of `callback`, which may be NULL. */
typedef struct Logger {
  void (*send)(const struct Logger *logger, Status status, const char *category, const char *text);
  void (*callback)(void);
  void *environment;
  const char *instance_name;
  /* Those that the standard has doubled in a message. */
  const char *special_characters;
  unsigned categories;
} Logger;

typedef struct {
  Model model;
  State state;
  Logger logger;
  char *name;
  bool may_return_early;
  /* The function that the importer is calling. */
  const char *call;
  /* Room for the id of every task. */
  int32_t *running;
} Instance;

/* How a step ended. */
typedef struct {
  double time;
  bool is_early, has_event;
} StepEnd;

/* log.c */

Logger logger_at_first(bool is_on);
bool choose_categories(Instance *self, bool is_on, size_t count, const char *const names[]);
/* Has the engine's log go to the importer. */
bool connect_log(Instance *self);
__attribute__((format(printf, 2, 3))) bool fail(Instance *self, const char *format, ...);
/* These fail unless the library's call succeeded, memory was found, or the importer gave a pointer.
 */
bool check(Instance *self, cuesim_status status);
bool allocated(Instance *self, void *memory);
bool present(Instance *self, const void *pointer, const char *name);

/* model.c */

bool load_model(Instance *self, const char *folder, const char *token);
void free_model(Model *model);

/* instance.c */

/* Gives NULL if it fails. `folder` holds the FMU's resources. */
Instance *instantiate(const char *call, const char *name, const char *token, const char *folder,
                      Logger logger);
/* Logs why there is no instance, and gives NULL. */
Instance *refuse(const char *call, Logger logger, const char *cause);
void free_instance(Instance *self);
void free_state(State *state);
/* Begins a call that the standard allows in these modes. `self` may be NULL. */
bool enter(Instance *self, const char *call, unsigned modes);
/* Refuses a call that this FMU has no use for. */
Status unsupported(Instance *self, const char *call);
bool reset(Instance *self);
bool renew_engine(Instance *self);
bool write_trace(Instance *self);
bool terminate(Instance *self);

/* values.c */

/* Checks the arrays of a call that gets or sets `count` values. */
bool check_arrays(Instance *self, const uint32_t references[], size_t count, const void *values);
/* `kinds` are those of the call's type. */
bool get_value(Instance *self, uint32_t reference, unsigned kinds, double *value);
bool set_value(Instance *self, uint32_t reference, unsigned kinds, double value);
bool get_text(Instance *self, uint32_t reference, const char **text);
bool set_text(Instance *self, uint32_t reference, const char *text);
/* Refuses any variable, for a type that none has. */
bool expect_none(Instance *self, const uint32_t references[], size_t count);
/* Keeps the present values of the outputs of these kinds in their slots. */
bool hold_outputs(Instance *self, unsigned kinds);
/* Sets `differ` if one of them is no longer as it was held. */
bool compare_outputs(Instance *self, unsigned kinds, bool *differ);

/* stepping.c */

bool set_up_experiment(Instance *self, double start, bool has_stop, double stop);
bool initialize(Instance *self);
bool exit_initialization(Instance *self);
bool do_step(Instance *self, double from, double size, StepEnd *end);
/* Takes resources out and gives them back as the inputs ask, and says whether any did. If so, the
 * measured levels are given too. */
bool update_resources(Instance *self, bool *has_changed);
/* When an output may next jump: CUESIM_FOREVER if none will, or at a limit of the scenario. */
bool next_event(Instance *self, double *time, bool *is_at_limit);

/* snapshot.c */

bool get_state(Instance *self, void **handle);
bool set_state(Instance *self, void *handle);
bool free_snapshot(Instance *self, void **handle);
void free_snapshots_of(const Instance *self);
bool serialized_size(Instance *self, void *handle, size_t *size);
bool serialize(Instance *self, void *handle, void *bytes, size_t size);
bool deserialize(Instance *self, const void *bytes, size_t size, void **handle);

#endif
