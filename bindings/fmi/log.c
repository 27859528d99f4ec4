/* Messages to the importer: why a call failed, and the engine's own log. */
#include "fmu.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order of their bits. The model description lists the same. */
static const char *const CATEGORIES[] = {"logStatusError", "logStatusWarning", "logEvents"};
enum { CATEGORY_COUNT = sizeof CATEGORIES / sizeof *CATEGORIES };

/* An error's cause is no debugging aid, so it is logged until the importer turns it off by name. */
Logger logger_at_first(bool is_on) { return (Logger){.categories = is_on ? LOG_ALL : LOG_ERRORS}; }

static void send_message(const Logger *logger, unsigned category, Status status, const char *text) {
  if (!logger->callback || !(logger->categories & category)) return;
  char *escaped = malloc(2 * strlen(text) + 1), *end = escaped;
  for (; escaped && *text; text++) {
    if (strchr(logger->special_characters, *text)) *end++ = *text;
    *end++ = *text;
  }
  if (escaped) *end = '\0';
  const char *name = CATEGORIES[__builtin_ctz(category)];
  logger->send(logger, status, name, escaped ? escaped : "out of memory");
  free(escaped);
}

bool fail(Instance *self, const char *format, ...) {
  self->state.progress.mode = FAILED;
  char *text = NULL;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  if (stream) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stream, "%s: ", self->call);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
  }
  send_message(&self->logger, LOG_ERRORS, STATUS_ERROR, text ? text : "out of memory");
  free(text);
  return false;
}

bool check(Instance *self, cuesim_status status) {
  return status == CUESIM_OK || fail(self, "%s", cuesim_last_error());
}

bool allocated(Instance *self, void *memory) { return memory || fail(self, "out of memory"); }

bool present(Instance *self, const void *pointer, const char *name) {
  return pointer || fail(self, "%s is null", name);
}

static void pass_on(int32_t level, const char *line, void *logger) {
  if (level <= CUESIM_LOG_WARNING) send_message(logger, LOG_WARNINGS, STATUS_WARNING, line);
  else send_message(logger, LOG_EVENTS, STATUS_OK, line);
}

bool connect_log(Instance *self) {
  const bool shows_events = self->logger.categories & LOG_EVENTS;
  const int32_t level = shows_events ? CUESIM_LOG_DELIVERY : CUESIM_LOG_WARNING;
  return check(self, cuesim_engine_set_logger(self->state.engine, level, pass_on, &self->logger));
}

bool choose_categories(Instance *self, bool is_on, size_t count, const char *const names[]) {
  unsigned chosen = count ? 0 : is_on ? LOG_ALL : LOG_ALL & ~LOG_ERRORS;
  for (size_t i = 0; i < count; i++) {
    if (!present(self, names, "the array of categories")) return false;
    if (!present(self, names[i], "a category")) return false;
    int place = 0;
    while (place < CATEGORY_COUNT && strcmp(names[i], CATEGORIES[place]) != 0) place++;
    if (place == CATEGORY_COUNT) return fail(self, "there is no log category \"%s\"", names[i]);
    chosen |= 1u << place;
  }
  self->logger.categories = is_on ? chosen : self->logger.categories & ~chosen;
  return connect_log(self);
}
