// The calls through which the library calls Python. The `user` of each is a box.
//
// No exception crosses the library. It goes into the box's list, and the callback asks for a stop;
// the method that made the call then raises it.
#include "values.h"

#include <unistd.h>

// Python's state for the length of a callback, which may drop its own box.
typedef struct {
  PyGILState_STATE gil;
  PyObject *box, *content;
} Entered;

// As the interpreter exits, it ends each daemon thread that wants the GIL by unwinding its stack.
// That may not cross the library, so such a thread waits here for the program's end instead.
static void stay_unless_left(const Entered *entered) {
  while (entered->box) pause();
}

#define ENTER(entered, given)                                          \
  Entered entered __attribute__((cleanup(stay_unless_left))) = {.box = (given)}; \
  entered.gil = PyGILState_Ensure();                                   \
  entered.content = PyTuple_GetItem(Py_NewRef(entered.box), BOX_CONTENT)

// Keeps any exception, and says whether one is waiting to be raised. Ctrl-C becomes one here, even
// if the content is built in, and so never looks for it.
static bool leave(Entered *entered) {
  PyObject *raised = PyTuple_GetItem(entered->box, BOX_RAISED);
  if (PyErr_Occurred() || PyErr_CheckSignals() < 0) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    if (PyList_Append(raised, error) < 0) PyErr_WriteUnraisable(entered->content);
    Py_XDECREF(type);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
  }
  const bool is_raised = PyList_Size(raised) > 0;
  Py_DECREF(entered->box);
  PyGILState_Release(entered->gil);
  entered->box = NULL;
  return is_raised;
}

typedef struct {
  bool is_true;   // It gave something true.
  bool is_false;  // It gave something false. If it raised, it gave neither.
  bool is_raised; // An exception is waiting, from this call or an earlier one.
} Answer;

// Calls a box's content, with arguments as `Py_BuildValue` takes them.
static Answer call(void *box, const char *format, ...) {
  ENTER(entered, box);
  va_list values;
  va_start(values, format);
  PyObject *arguments = Py_VaBuildValue(format, values);
  va_end(values);
  PyObject *result = arguments ? PyObject_CallObject(entered.content, arguments) : NULL;
  const int truth = result ? PyObject_IsTrue(result) : -1;
  Py_XDECREF(result);
  Py_XDECREF(arguments);
  return (Answer){truth == 1, truth == 0, leave(&entered)};
}

static bool true_or_raised(Answer answer) { return answer.is_true || answer.is_raised; }

static PyObject *from_item(void *item) { return item ? from_event(item) : none(); }

static int32_t handle(cuesim_engine *engine, const cuesim_event *event, void *box) {
  (void)engine;
  ENTER(entered, box);
  PyObject *given = from_event(event);
  if (given) Py_XDECREF(PyObject_CallFunctionObjArgs(entered.content, given, NULL));
  Py_XDECREF(given);
  return leave(&entered);
}

static int32_t select_event(const cuesim_event *event, void *box) {
  const Answer answer = call(box, "(O&)", from_item, event);
  return answer.is_true && !answer.is_raised;
}

static int32_t test(cuesim_engine *engine, int32_t place, const cuesim_event *item, void *box) {
  (void)engine;
  return call(box, "(iO&)", place, from_item, item).is_true;
}

static void log_line(int32_t level, const char *line, void *box) { call(box, "(is)", level, line); }

static int32_t watch_search(const cuesim_progress *it, void *box) {
  return true_or_raised(call(box, "(Ldddii)", it->effort, it->fraction, it->value, it->makespan,
                             it->mandatory_placed, it->tasks_placed));
}

// A study has one `user`, which is a pair of boxes.
static int32_t replicate(cuesim_study *study, int64_t number, cuesim_engine *engine, void *boxes) {
  (void)study;
  return !call(((void **)boxes)[0], "(LO&)", number, PyLong_FromVoidPtr, engine).is_false;
}

static int32_t watch_study(int64_t finished, int64_t total, void *boxes) {
  return true_or_raised(call(((void **)boxes)[1], "(LL)", finished, total));
}

// Tells a coroutine how its wait has ended, and runs it until it yields `...` for the next, or ends.
static int32_t resume(cuesim_engine *engine, void *box) {
  cuesim_wakeup wakeup = {0};
  cuesim_wait_result(engine, &wakeup);
  ENTER(entered, box);
  PyObject *status = PyLong_FromLong(wakeup.status), *yielded = NULL;
  const bool yields = PyIter_Send(entered.content, status, &yielded) == PYGEN_NEXT;
  Py_DECREF(status);
  while (yields && yielded && yielded != Py_Ellipsis) {
    Py_DECREF(yielded);
    const char *why = "a process can await only its engine's waits, and coroutines";
    PyObject *error = PyObject_CallFunction(PyExc_TypeError, "s", why);
    yielded = PyObject_CallMethod(entered.content, "throw", "(N)", error);
    if (!yielded && PyErr_ExceptionMatches(PyExc_StopIteration)) PyErr_Clear();
  }
  const bool waits = yields && yielded;
  Py_XDECREF(yielded);
  if (!leave(&entered)) return 0;
  // A body that fails is ended, so one that has begun a wait can only ask for a stop.
  if (waits) cuesim_engine_stop(engine);
  return !waits;
}

// None is no callback.
#define CALLBACK(function, box) (box) == Py_None ? NULL : (function), (box)

#define ON_TASK(name)                                                         \
  static CALL(name) {                                                         \
    TAKES(2);                                                                 \
    void *self;                                                               \
    if (!to_handle(args[0], &self)) return NULL;                              \
    return succeeded(name(self, CALLBACK(handle, args[1]))) ? none() : NULL;  \
  }
ON_TASK(cuesim_engine_on_task_start)
ON_TASK(cuesim_engine_on_task_end)
ON_TASK(cuesim_engine_on_task_setup)
ON_TASK(cuesim_engine_on_task_teardown)

static CALL(cuesim_component_add) {
  TAKES(2);
  void *self;
  const char *name;
  int32_t id;
  if (!to_handle(args[0], &self) || !to_text(args[1], "name", &name)) return NULL;
  return succeeded(cuesim_component_add(self, name, NULL, NULL, &id)) ? from_int32(&id) : NULL;
}

// Gives the component's id.
static CALL(cuesim_component_set_handler) {
  TAKES(4);
  void *self;
  int32_t component, cancel;
  const bool done =
      to_handle(args[0], &self) && to_int32(args[3], "cancel", &cancel) &&
      TO_ID(args[1], component, cuesim_component_find(self, name_given, &component)) &&
      succeeded(cuesim_component_set_handler(self, component, CALLBACK(handle, args[2]), cancel));
  return done ? from_int32(&component) : NULL;
}

static CALL(cuesim_cancel_if) {
  TAKES(2);
  void *self;
  int64_t count;
  if (!to_handle(args[0], &self)) return NULL;
  return succeeded(cuesim_cancel_if(self, select_event, args[1], &count)) ? from_int64(&count) : NULL;
}

static CALL(cuesim_engine_set_logger) {
  TAKES(3);
  void *self;
  int32_t level;
  if (!to_handle(args[0], &self) || !to_int32(args[1], "level", &level)) return NULL;
  return succeeded(cuesim_engine_set_logger(self, level, CALLBACK(log_line, args[2]))) ? none() : NULL;
}

static CALL(cuesim_planner_on_progress) {
  TAKES(2);
  void *self;
  if (!to_handle(args[0], &self)) return NULL;
  return succeeded(cuesim_planner_on_progress(self, watch_search, args[1])) ? none() : NULL;
}

static CALL(cuesim_process_spawn_stackless) {
  TAKES(3);
  void *self;
  int32_t component;
  int64_t id;
  const bool done =
      to_handle(args[0], &self) &&
      TO_ID(args[1], component, cuesim_component_find(self, name_given, &component)) &&
      succeeded(cuesim_process_spawn_stackless(self, component, resume, args[2], release_box, &id));
  return done ? from_int64(&id) : NULL;
}

// Takes (engine, conditions as the bytes of their structs, the box of their test, timeout).
static PyObject *wait_for(bool all, PyObject *const *args) {
  void *self;
  Bytes given;
  double timeout;
  if (!to_handle(args[0], &self) || !to_bytes(args[1], "conditions", &given) ||
      !to_double(args[3], "timeout", &timeout)) {
    return NULL;
  }
  const int64_t count = given.size / (int64_t)sizeof(cuesim_condition);
  return from_wait(all ? cuesim_wait_all_with(self, given.data, count, test, args[2], timeout)
                       : cuesim_wait_any_with(self, given.data, count, test, args[2], timeout, NULL));
}

static CALL(cuesim_wait_any_with) {
  TAKES(4);
  return wait_for(false, args);
}

static CALL(cuesim_wait_all_with) {
  TAKES(4);
  return wait_for(true, args);
}

// Takes (study, first, last, threads, the model's box, the progress callback's box).
static CALL(cuesim_study_run_range) {
  TAKES(6);
  void *self, *boxes[] = {args[4], args[5]};
  int64_t first, last;
  int32_t threads;
  if (!to_handle(args[0], &self) || !to_int64(args[1], "first", &first) ||
      !to_int64(args[2], "last", &last) || !to_int32(args[3], "threads", &threads)) {
    return NULL;
  }
  cuesim_status status;
  WITHOUT_GIL(
      status = cuesim_study_run_range(self, first, last, threads, replicate, watch_study, boxes));
  return succeeded(status) ? none() : NULL;
}

PyMethodDef callback_calls[] = {
    ENTRY(cuesim_engine_on_task_start),
    ENTRY(cuesim_engine_on_task_end),
    ENTRY(cuesim_engine_on_task_setup),
    ENTRY(cuesim_engine_on_task_teardown),
    ENTRY(cuesim_component_add),
    ENTRY(cuesim_component_set_handler),
    ENTRY(cuesim_cancel_if),
    ENTRY(cuesim_engine_set_logger),
    ENTRY(cuesim_planner_on_progress),
    ENTRY(cuesim_process_spawn_stackless),
    ENTRY(cuesim_wait_any_with),
    ENTRY(cuesim_wait_all_with),
    ENTRY(cuesim_study_run_range),
    {0},
};
