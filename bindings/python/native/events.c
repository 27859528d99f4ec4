// Events, and the calls that send one with its payload.
#include "values.h"

static PyStructSequence_Field event_fields[] = {
    {"time", "When it is delivered or, for an item of a queue, when it was put."},
    {"type", "A model's own are 0 or more. The library's are in `EventType`."},
    {"key", "The sender's own number."},
    {"payload", "What was sent with it, or None."},
    {"source", "The component that sent it, or 0."},
    {"target", "The component that it is for, or 0."},
    {"task", "The task whose event this is, or 0."},
    {"id", "What `emit` gave, for `cancel`."},
    {0},
};
enum { EVENT_FIELDS = sizeof event_fields / sizeof *event_fields - 1 };

static PyTypeObject *event_type;

bool add_event_type(PyObject *module) {
  static PyStructSequence_Desc description = {
      "cuesim.Event", "An event as it is delivered, or an item of a queue.", event_fields,
      EVENT_FIELDS};
  event_type = PyStructSequence_NewType(&description);
  return event_type && PyModule_AddObjectRef(module, "Event", (PyObject *)event_type) == 0;
}

// Bytes are copied, and so have a size. Any other payload is a box, which has none.
static PyObject *payload_of(const cuesim_event *event) {
  if (!event->data) return none();
  if (event->size > 0) return PyBytes_FromStringAndSize(event->data, event->size);
  return Py_NewRef(PyTuple_GetItem((PyObject *)event->data, BOX_CONTENT));
}

PyObject *from_event(const void *address) {
  const cuesim_event *event = address;
  PyObject *fields[EVENT_FIELDS] = {
      from_double(&event->time),  from_int32(&event->type),   from_int64(&event->key),
      payload_of(event),          from_int32(&event->source), from_int32(&event->target),
      from_int32(&event->task),   from_int64(&event->id),
  };
  PyObject *made = PyErr_Occurred() ? NULL : PyStructSequence_New(event_type);
  for (int i = 0; i < EVENT_FIELDS; i++) {
    if (made) {
      PyStructSequence_SetItem(made, i, fields[i]);
    } else {
      Py_XDECREF(fields[i]);
    }
  }
  return made;
}

// Reads (type, key, payload), of which the last is None, bytes or a box.
static bool to_message(PyObject *const *given, cuesim_message *message) {
  PyObject *payload = given[2];
  if (PyBytes_Check(payload)) {
    message->data = PyBytes_AsString(payload);
    message->size = PyBytes_Size(payload);
  } else if (payload != Py_None) {
    message->data = payload;
    message->release = release_box;
  }
  return to_int32(given[0], "type", &message->type) && to_int64(given[1], "key", &message->key);
}

// A call that fails has not taken its payload.
static PyObject *take_back(const cuesim_message *message) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (message->release) release_box((void *)message->data);
  PyErr_Restore(type, value, traceback);
  return NULL;
}

typedef cuesim_status Emit(cuesim_engine *, const cuesim_message *, double, int64_t *);

// Takes (engine, type, key, payload, target, source, when).
static PyObject *emit(Emit *call, PyObject *const *args) {
  cuesim_message message = {0};
  void *self;
  const char *name_given;
  int32_t target, source;
  double when;
  int64_t id;
  if (!to_message(args + 1, &message) || !to_handle(args[0], &self) ||
      !TO_ID(args[4], target, cuesim_component_find(self, name_given, &target)) ||
      !TO_ID(args[5], source, cuesim_component_find(self, name_given, &source)) ||
      !to_double(args[6], "time", &when)) {
    return take_back(&message);
  }
  message.target = target;
  message.source = source;
  return succeeded(call(self, &message, when, &id)) ? from_int64(&id) : take_back(&message);
}

static CALL(cuesim_emit) {
  TAKES(7);
  return emit(cuesim_emit, args);
}

static CALL(cuesim_emit_at) {
  TAKES(7);
  return emit(cuesim_emit_at, args);
}

// Takes (engine, type, key, payload, queue, priority, timeout).
static CALL(cuesim_queue_put) {
  TAKES(7);
  cuesim_message item = {0};
  void *self;
  int32_t queue, priority;
  double timeout;
  if (!to_message(args + 1, &item) || !to_handle(args[0], &self) ||
      !TO_ID(args[4], queue, cuesim_queue_find(self, name_given, &queue)) ||
      !to_int32(args[5], "priority", &priority) || !to_double(args[6], "timeout", &timeout)) {
    return take_back(&item);
  }
  PyObject *status = from_wait(cuesim_queue_put(self, queue, &item, priority, timeout));
  return status ? status : take_back(&item);
}

PyMethodDef event_calls[] = {
    ENTRY(cuesim_emit), ENTRY(cuesim_emit_at), ENTRY(cuesim_queue_put), {0},
};
