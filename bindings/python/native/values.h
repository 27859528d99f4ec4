// Conversions between Python's objects and the values of cuesim.h.
//
// A `to_` function gives false, and a `from_` function NULL, if it has raised an exception.
#ifndef VALUES_H
#define VALUES_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <cuesim.h>
#include <stdbool.h>

// The function of the module that wraps the C function of this name, and its entry in a table.
#define CALL(name) PyObject *py_##name(PyObject *module, PyObject *const *args, Py_ssize_t nargs)
#define ENTRY(name) {#name, (PyCFunction)(void (*)(void))py_##name, METH_FASTCALL, NULL}
// The first statement of such a function.
#define TAKES(count)                          \
  const char *name_given = NULL;              \
  (void)module, (void)args, (void)name_given; \
  if (nargs != (count)) return PyErr_Format(PyExc_TypeError, "%d arguments are needed", (count))

#define WITHOUT_GIL(statement)                  \
  do {                                          \
    PyThreadState *saved = PyEval_SaveThread(); \
    statement;                                  \
    PyEval_RestoreThread(saved);                \
  } while (0)

extern PyMethodDef plain_calls[], callback_calls[], event_calls[];

// Both are called once, as the module loads.
bool import_errors(void);
bool add_event_type(PyObject *module);

// Raises the exception for a status that is not CUESIM_OK.
bool succeeded(cuesim_status status);

typedef struct {
  const void *data;
  int64_t size;
} Bytes;

// `name` is the parameter's, for the message. Text and bytes last as long as `given` does.
bool to_int32(PyObject *given, const char *name, int32_t *out);
bool to_int64(PyObject *given, const char *name, int64_t *out);
bool to_double(PyObject *given, const char *name, double *out);
bool to_text(PyObject *given, const char *name, const char **out);
bool to_path(PyObject *given, const char *name, const char **out);
bool to_bytes(PyObject *given, const char *name, Bytes *out);
bool to_handle(PyObject *given, void **out);

// Sets the variable `id` from a number, or from a name by the call `find`, which reads `name_given`.
#define TO_ID(given, id, find)                                                 \
  (PyUnicode_Check(given) ? to_text(given, #id, &name_given) && succeeded(find) \
                          : to_int32(given, #id, &id))

typedef PyObject *From(const void *address);
From from_int32, from_int64, from_double, from_event;
PyObject *none(void);
// Gives the status of a wait, unless that is a failure.
PyObject *from_wait(cuesim_status status);

// Outputs whose length the library gives. Set `sizes`, to the size of each column's items.
enum { MOST_COLUMNS = 4 };
typedef struct {
  size_t sizes[MOST_COLUMNS];
  PyObject *arrays[MOST_COLUMNS];
  void *data[MOST_COLUMNS];
  int64_t capacity, length;
  bool failed;
} Columns;
#define COLUMNS_1(c) (c).data[0], (c).capacity, &(c).length
#define COLUMNS_2(c) (c).data[0], (c).data[1], (c).capacity, &(c).length
#define COLUMNS_3(c) (c).data[0], (c).data[1], (c).data[2], (c).capacity, &(c).length
#define COLUMNS_4(c) (c).data[0], (c).data[1], (c).data[2], (c).data[3], (c).capacity, &(c).length

// Takes the status of a call, and makes room if the call has to be made again.
bool ask_again(Columns *columns, cuesim_status status);
// Each of these gives what the columns hold, and frees them. Several arrays come in a tuple.
PyObject *columns_text(Columns *columns);
PyObject *columns_bytes(Columns *columns);
PyObject *columns_arrays(Columns *columns);
PyObject *columns_list(Columns *columns, From *from);

// Random values: one, or an array of them.
typedef struct {
  PyObject *array;
  void *data;
  int64_t count;
} Draws;
// `count` is None for one value, which then goes to `one`.
bool begin_draws(PyObject *count, void *one, size_t size, Draws *draws);
PyObject *end_draws(Draws *draws, cuesim_status status, From *from);

// The library holds no reference to a Python object, or the collector could not see that an engine
// is garbage. It borrows a *box*: a tuple that the engine's dict keeps, under the box's own id.
enum {
  BOX_KEEPER,  // That dict
  BOX_CONTENT, // A payload, a callable or a coroutine
  BOX_RAISED,  // For code, the list for what it raises
};
// Takes a box out of its dict.
void release_box(void *box);

#endif
