// The extension module `cuesim._native`: a function for each C call, on Python's stable ABI.
// The package's classes are its only callers. This file has the calls that pass only values.
#include "values.h"

// A plan's tasks and resources go by the names that its scenario gives them.
typedef cuesim_status Find(const cuesim_scenario *, const char *, int32_t *);

static cuesim_status find_planned(const cuesim_plan *plan, Find *find, const char *name,
                                  int32_t *id) {
  cuesim_scenario *scenario = NULL;
  cuesim_status status = cuesim_plan_scenario(plan, &scenario);
  if (status == CUESIM_OK) status = find(scenario, name, id);
  cuesim_scenario_free(scenario);
  return status;
}

#define find_planned_task(plan, name, id) find_planned(plan, cuesim_scenario_find_task, name, id)
#define find_planned_resource(plan, name, id) \
  find_planned(plan, cuesim_scenario_find_resource, name, id)

#include "generated/calls.inc"

#define FREE(name)                                           \
  static CALL(name) {                                        \
    TAKES(1);                                                \
    void *self;                                              \
    if (!to_handle(args[0], &self)) return NULL;             \
    return succeeded(name(self)) ? none() : NULL;            \
  }
FREE(cuesim_scenario_free)
FREE(cuesim_planner_free)
FREE(cuesim_plan_free)
FREE(cuesim_engine_free)
FREE(cuesim_study_free)

static CALL(cuesim_set_last_error) {
  TAKES(1);
  const char *text;
  if (!to_text(args[0], "text", &text)) return NULL;
  return succeeded(cuesim_set_last_error(text)) ? none() : NULL;
}

static CALL(cuesim_version) {
  TAKES(0);
  return PyLong_FromLong(cuesim_version());
}

// Gives every record, as four arrays.
static CALL(cuesim_trace_read) {
  TAKES(2);
  void *self;
  int32_t order;
  if (!to_handle(args[0], &self) || !to_int32(args[1], "order", &order)) return NULL;
  Columns columns = {.sizes = {sizeof(double), sizeof(int32_t), sizeof(int32_t), sizeof(double)}};
  void **data = columns.data;
  if (ask_again(&columns, cuesim_trace_count(self, &columns.length))) {
    columns.failed = !succeeded(
        cuesim_trace_read(self, order, 0, columns.length, data[0], data[1], data[2], data[3]));
  }
  return columns_arrays(&columns);
}

static PyMethodDef other_calls[] = {
    ENTRY(cuesim_scenario_free), ENTRY(cuesim_planner_free),
    ENTRY(cuesim_plan_free),     ENTRY(cuesim_engine_free),
    ENTRY(cuesim_study_free),    ENTRY(cuesim_set_last_error),
    ENTRY(cuesim_trace_read),    ENTRY(cuesim_version),
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "cuesim._native", .m_size = -1, .m_methods = other_calls};

PyMODINIT_FUNC PyInit__native(void) {
  PyObject *module = import_errors() ? PyModule_Create(&definition) : NULL;
  if (module && (!add_event_type(module) || PyModule_AddFunctions(module, plain_calls) < 0 ||
                 PyModule_AddFunctions(module, callback_calls) < 0 ||
                 PyModule_AddFunctions(module, event_calls) < 0)) {
    Py_CLEAR(module);
  }
  return module;
}
