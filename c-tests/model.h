/* What the tests of processes share: an engine with one component, and a diary of what happens. */
#ifndef MODEL_H
#define MODEL_H

#include <stdarg.h>

#include "check.h"

static cuesim_engine *engine;
static int32_t home;
static char diary[4096];

static inline double now(void) {
  double time;
  CHECK_OK(cuesim_engine_now(engine, &time));
  return time;
}

/* Adds "what@time " to the diary. */
__attribute__((format(printf, 1, 2))) static inline void note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *end = diary + strlen(diary);
  end += vsprintf(end, format, arguments);
  sprintf(end, "@%g ", now());
  va_end(arguments);
}

static inline const char *word(cuesim_status status) {
  switch (status) {
    case CUESIM_OK: return "ok";
    case CUESIM_TIMED_OUT: return "timeout";
    case CUESIM_INTERRUPTED: return "interrupt";
    case CUESIM_PREEMPTED: return "preempt";
    case CUESIM_CANCELLED: return "cancel";
    case CUESIM_PROCESS_FAILED: return "failed";
    default: return cuesim_last_error();
  }
}

static inline void begin_with(const cuesim_plan *plan) {
  diary[0] = 0;
  CHECK_OK(cuesim_engine_create(plan, 1, &engine));
  CHECK_OK(cuesim_component_add(engine, "home", NULL, NULL, &home));
}

static inline void begin(void) { begin_with(NULL); }

static inline int64_t spawn(cuesim_process_fn body, const void *user) {
  int64_t id;
  CHECK_OK(cuesim_process_spawn(engine, home, body, (void *)user, &id));
  return id;
}

static inline void advance_to(double time) { CHECK_OK(cuesim_engine_advance_to(engine, time, NULL)); }

/* Runs the model out, frees it, and compares the diary. */
#define EXPECT(story)                          \
  do {                                         \
    CHECK_OK(cuesim_engine_run(engine, NULL)); \
    CHECK_OK(cuesim_engine_free(engine));      \
    CHECK_TEXT(diary, story);                  \
  } while (0)

/* Defines a process. Its body has `e`, the engine, and `user`. */
#define PROCESS(name)                                  \
  static void name##_body(cuesim_engine *, void *);    \
  static int32_t name(cuesim_engine *e, void *user) {  \
    name##_body(e, user);                              \
    return 0;                                          \
  }                                                    \
  static void name##_body(cuesim_engine *e __attribute__((unused)), void *user __attribute__((unused)))

#endif
