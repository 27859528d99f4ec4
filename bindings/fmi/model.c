/* Reads the resources that `cuesim export` wrote: scenario.scn, plan.csv and variables.txt.
 *
 * The first line of variables.txt is the FMU's token. Each other line is the variable with the next
 * value reference: its kind and, after a space, the id or the attribute that it is about.
 */
#include "fmu.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In the order of their bits. */
static const char *const KINDS[] = {"time", "trace_file", "load",     "level",       "running",
                                    "sum",  "out",        "measured", "use_measured"};

/* The caller frees it. */
static char *path_of(const char *folder, const char *name) {
  const size_t size = strlen(folder) + strlen(name) + sizeof "/";
  char *path = malloc(size);
  if (path) snprintf(path, size, "%s/%s", folder, name);
  return path;
}

static bool load_plan(Instance *self, const char *folder) {
  Model *model = &self->model;
  char *scenario_path = path_of(folder, "scenario.scn"), *plan_path = path_of(folder, "plan.csv");
  cuesim_scenario *scenario = NULL;
  const bool is_loaded = allocated(self, scenario_path) && allocated(self, plan_path) &&
                         check(self, cuesim_scenario_load(scenario_path, &scenario)) &&
                         check(self, cuesim_scenario_epoch(scenario, &model->epoch)) &&
                         check(self, cuesim_scenario_task_count(scenario, &model->task_count)) &&
                         check(self, cuesim_plan_load(scenario, plan_path, &model->plan));
  cuesim_scenario_free(scenario);
  free(scenario_path);
  free(plan_path);
  return is_loaded;
}

/* 0 if the word is none. */
static unsigned kind_named(const char *word) {
  for (size_t place = 0; place < sizeof KINDS / sizeof *KINDS; place++)
    if (strcmp(word, KINDS[place]) == 0) return 1u << place;
  return 0;
}

/* The library checks the id, whenever it is used. */
static bool add_variable(Instance *self, char *line) {
  Model *model = &self->model;
  const size_t count = model->count;
  const bool is_full = (count & (count - 1)) == 0; /* The room doubles at each power of two. */
  if (is_full) {
    Variable *grown = realloc(model->variables, (count ? 2 * count : 1) * sizeof *grown);
    if (!allocated(self, grown)) return false;
    model->variables = grown;
  }
  char *subject = line + strcspn(line, " ");
  if (*subject) *subject++ = '\0';
  Variable *variable = &model->variables[model->count++];
  *variable = (Variable){.kind = kind_named(line), .id = (int32_t)strtol(subject, NULL, 10)};
  const bool follows_measured = count > 0 && variable[-1].kind == MEASURED;
  if (!variable->kind || follows_measured != (variable->kind == USE_MEASURED))
    return fail(self, "line %zu of variables.txt is damaged", count + 2);
  return variable->kind != SUM || allocated(self, variable->attribute = strdup(subject));
}

static bool read_variables(Instance *self, FILE *file, const char *token) {
  Model *model = &self->model;
  char *line = NULL;
  size_t capacity = 0;
  bool is_good = true;
  while (is_good && getline(&line, &capacity, file) > 0) {
    line[strcspn(line, "\n")] = '\0';
    is_good =
        model->token ? add_variable(self, line) : allocated(self, model->token = strdup(line));
  }
  free(line);
  if (!is_good) return false;
  if (ferror(file) || model->count == 0) return fail(self, "variables.txt is damaged");
  return strcmp(token, model->token) == 0 ||
         fail(self, "the model description's token is %s, but that of the resources is %s", token,
              model->token);
}

bool load_model(Instance *self, const char *folder, const char *token) {
  char *path = path_of(folder, "variables.txt");
  if (!allocated(self, path)) return false;
  FILE *file = fopen(path, "r");
  if (!file) fail(self, "cannot read %s: %s", path, strerror(errno));
  free(path);
  if (!file) return false;
  const bool is_read = read_variables(self, file, token);
  fclose(file);
  return is_read && load_plan(self, folder);
}

void free_model(Model *model) {
  for (size_t i = 0; i < model->count; i++) free(model->variables[i].attribute);
  free(model->variables);
  free(model->token);
  cuesim_plan_free(model->plan);
}
