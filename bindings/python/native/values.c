#include "values.h"

// Makes the exception for a status and a message.
static PyObject *make_error;

bool import_errors(void) {
  PyObject *errors = PyImport_ImportModule("cuesim._errors");
  if (!errors) return false;
  make_error = PyObject_GetAttrString(errors, "make_error");
  Py_DECREF(errors);
  return make_error;
}

bool succeeded(cuesim_status status) {
  if (status == CUESIM_OK) return true;
  PyObject *error = PyObject_CallFunction(make_error, "iy", status, cuesim_last_error());
  if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
  Py_XDECREF(error);
  return false;
}

static bool refuse(PyObject *given, const char *name, const char *wanted) {
  PyErr_Format(PyExc_TypeError, "`%s` must be %s, and is %.100R", name, wanted, given);
  return false;
}

// Has a conversion's own TypeError name the parameter.
static bool explain(PyObject *given, const char *name, const char *wanted) {
  if (!PyErr_ExceptionMatches(PyExc_TypeError)) return false;
  PyErr_Clear();
  return refuse(given, name, wanted);
}

static bool to_integer(PyObject *given, const char *name, int bits, int64_t *out) {
  int overflow;
  *out = PyLong_AsLongLongAndOverflow(given, &overflow);
  if (*out == -1 && PyErr_Occurred()) return explain(given, name, "an integer");
  if (!overflow && (bits == 64 || *out == (int32_t)*out)) return true;
  PyErr_Format(PyExc_OverflowError, "`%s` does not fit in %d bits with a sign", name, bits);
  return false;
}

bool to_int64(PyObject *given, const char *name, int64_t *out) {
  return to_integer(given, name, 64, out);
}

bool to_int32(PyObject *given, const char *name, int32_t *out) {
  int64_t wide;
  const bool fits = to_integer(given, name, 32, &wide);
  *out = (int32_t)wide;
  return fits;
}

bool to_double(PyObject *given, const char *name, double *out) {
  *out = PyFloat_AsDouble(given);
  return *out != -1 || !PyErr_Occurred() || explain(given, name, "a number");
}

static bool has_no_nul(const char *text, int64_t size, const char *name) {
  if (!memchr(text, 0, (size_t)size)) return true;
  PyErr_Format(PyExc_ValueError, "`%s` holds a NUL character", name);
  return false;
}

bool to_text(PyObject *given, const char *name, const char **out) {
  Py_ssize_t size;
  *out = PyUnicode_AsUTF8AndSize(given, &size);
  return *out ? has_no_nul(*out, size, name) : explain(given, name, "text");
}

bool to_bytes(PyObject *given, const char *name, Bytes *out) {
  if (!PyBytes_Check(given)) return refuse(given, name, "bytes");
  *out = (Bytes){PyBytes_AsString(given), PyBytes_Size(given)};
  return true;
}

bool to_path(PyObject *given, const char *name, const char **out) {
  Bytes path;
  if (!to_bytes(given, name, &path)) return false;
  *out = path.data;
  return has_no_nul(path.data, path.size, name);
}

bool to_handle(PyObject *given, void **out) {
  *out = PyLong_AsVoidPtr(given);
  return *out || !PyErr_Occurred();
}

PyObject *from_int32(const void *address) { return PyLong_FromLong(*(const int32_t *)address); }
PyObject *from_int64(const void *address) { return PyLong_FromLongLong(*(const int64_t *)address); }
PyObject *from_double(const void *address) { return PyFloat_FromDouble(*(const double *)address); }
PyObject *none(void) { return Py_NewRef(Py_None); }

PyObject *from_wait(cuesim_status status) {
  return status >= CUESIM_TIMED_OUT || succeeded(status) ? PyLong_FromLong(status) : NULL;
}

// A bytearray with room for so many items, or NULL.
static PyObject *new_array(int64_t count, size_t size) {
  if (count > PY_SSIZE_T_MAX / (Py_ssize_t)size) return PyErr_NoMemory();
  return PyByteArray_FromStringAndSize(NULL, count * (Py_ssize_t)size);
}

static PyObject *free_columns(Columns *columns, PyObject *result) {
  for (int i = 0; i < MOST_COLUMNS; i++) Py_CLEAR(columns->arrays[i]);
  return result;
}

bool ask_again(Columns *columns, cuesim_status status) {
  // The first call only asks for the length, which another thread may have raised by the second.
  if (status != CUESIM_ERROR_BUFFER && (status != CUESIM_OK || columns->capacity > 0)) {
    columns->failed = !succeeded(status);
    return false;
  }
  free_columns(columns, NULL);
  columns->capacity = columns->length + 1; // Text needs room for its NUL.
  for (int i = 0; i < MOST_COLUMNS && columns->sizes[i]; i++) {
    columns->arrays[i] = new_array(columns->capacity, columns->sizes[i]);
    columns->failed = !columns->arrays[i];
    if (columns->failed) return false;
    columns->data[i] = PyByteArray_AsString(columns->arrays[i]);
  }
  return true;
}

PyObject *columns_text(Columns *columns) {
  if (columns->failed) return free_columns(columns, NULL);
  return free_columns(columns, PyUnicode_FromStringAndSize(columns->data[0], columns->length));
}

PyObject *columns_bytes(Columns *columns) {
  if (columns->failed) return free_columns(columns, NULL);
  return free_columns(columns, PyBytes_FromStringAndSize(columns->data[0], columns->length));
}

PyObject *columns_arrays(Columns *columns) {
  PyObject **arrays = columns->arrays;
  int count = 0;
  for (; !columns->failed && count < MOST_COLUMNS && arrays[count]; count++) {
    const Py_ssize_t size = columns->length * (Py_ssize_t)columns->sizes[count];
    columns->failed = PyByteArray_Resize(arrays[count], size) < 0;
  }
  if (columns->failed) return free_columns(columns, NULL);
  if (count == 1) return free_columns(columns, Py_NewRef(arrays[0]));
  return free_columns(columns, PyTuple_Pack(count, arrays[0], arrays[1], arrays[2], arrays[3]));
}

PyObject *columns_list(Columns *columns, From *from) {
  PyObject *list = columns->failed ? NULL : PyList_New(columns->length);
  for (int64_t i = 0; list && i < columns->length; i++) {
    PyObject *item = from((char *)columns->data[0] + (size_t)i * columns->sizes[0]);
    if (!item || PyList_SetItem(list, i, item) < 0) Py_CLEAR(list);
  }
  return free_columns(columns, list);
}

bool begin_draws(PyObject *count, void *one, size_t size, Draws *draws) {
  *draws = (Draws){.data = one, .count = 1};
  if (count == Py_None) return true;
  if (!to_int64(count, "size", &draws->count)) return false;
  // The library refuses a count below 0.
  draws->array = new_array(draws->count > 0 ? draws->count : 0, size);
  if (draws->array) draws->data = PyByteArray_AsString(draws->array);
  return draws->array;
}

PyObject *end_draws(Draws *draws, cuesim_status status, From *from) {
  if (succeeded(status)) return draws->array ? draws->array : from(draws->data);
  Py_XDECREF(draws->array);
  return NULL;
}

void release_box(void *box) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PyObject *keeper = Py_NewRef(PyTuple_GetItem(box, BOX_KEEPER));
  PyObject *key = PyLong_FromVoidPtr(box);
  if (!key || PyDict_DelItem(keeper, key) < 0) PyErr_WriteUnraisable(NULL);
  Py_XDECREF(key);
  Py_DECREF(keeper);
  PyGILState_Release(gil);
}
