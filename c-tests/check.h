/* Assertions for the C and C++ tests. The first that fails says where and why, and exits. */
#ifndef CHECK_H
#define CHECK_H

#include <cuesim.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef _GNU_SOURCE
int feenableexcept(int exceptions);
#endif

/* Every test runs as a careful host does: with floating-point traps on. */
__attribute__((constructor)) static void enable_traps(void) {
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
}

#define FAIL(...)                                   \
  do {                                              \
    fprintf(stderr, "%s:%d: ", __FILE__, __LINE__); \
    fprintf(stderr, __VA_ARGS__);                   \
    fputc('\n', stderr);                            \
    exit(EXIT_FAILURE);                             \
  } while (0)

#define CHECK(condition)                               \
  do {                                                 \
    if (!(condition)) FAIL("%s is false", #condition); \
  } while (0)

#define CHECK_INT(actual, expected)                                        \
  do {                                                                     \
    const long long got_ = (actual), want_ = (expected);                   \
    if (got_ != want_) FAIL("%s is %lld, not %lld", #actual, got_, want_); \
  } while (0)

/* Exact: the library promises the very same double, not a close one. */
#define CHECK_DOUBLE(actual, expected)                                       \
  do {                                                                       \
    const double got_ = (actual), want_ = (expected);                        \
    if (got_ != want_) FAIL("%s is %.17g, not %.17g", #actual, got_, want_); \
  } while (0)

#define CHECK_TEXT(actual, expected)                                                      \
  do {                                                                                    \
    const char *got_ = (actual), *want_ = (expected);                                     \
    if (strcmp(got_, want_) != 0) FAIL("%s is \"%s\", not \"%s\"", #actual, got_, want_); \
  } while (0)

#define CHECK_CONTAINS(actual, part)                                                      \
  do {                                                                                    \
    const char *got_ = (actual), *want_ = (part);                                         \
    if (!strstr(got_, want_)) FAIL("%s is \"%s\", without \"%s\"", #actual, got_, want_); \
  } while (0)

#define CHECK_STATUS(call, expected)                                              \
  do {                                                                            \
    const cuesim_status status_ = (call);                                         \
    if (status_ != (expected))                                                    \
      FAIL("%s gave %d, not %s (last error: %s)", #call, (int)status_, #expected, \
           cuesim_last_error());                                                  \
  } while (0)

#define CHECK_OK(call) CHECK_STATUS(call, CUESIM_OK)

/* The call fails with this status, and its message has `part` in it. */
#define CHECK_FAILS(call, expected, part)      \
  do {                                         \
    CHECK_STATUS(call, expected);              \
    CHECK_CONTAINS(cuesim_last_error(), part); \
  } while (0)

/* Calls a `void test(void)`, naming it first so that a crash can be placed. */
#define RUN(test)   \
  do {              \
    puts(#test);    \
    fflush(stdout); \
    test();         \
  } while (0)

/* The whole of a file, NUL-terminated. The caller frees it. */
static inline char *read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) FAIL("cannot open %s", path);
  CHECK(fseek(file, 0, SEEK_END) == 0);
  const size_t size = (size_t)ftell(file);
  rewind(file);
  char *text = (char *)calloc(size + 1, 1);
  CHECK(text && fread(text, 1, size, file) == size);
  fclose(file);
  return text;
}

static inline void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "wb");
  if (!file) FAIL("cannot create %s", path);
  CHECK(fputs(text, file) >= 0 && fclose(file) == 0);
}

#endif
