/* Writing the report. What the page then does is tested in a browser, by tests/report. */
#include "check.h"

#include <float.h>
#include <signal.h>
#include <sys/resource.h>

static cuesim_engine *observed_engine(const char *stream) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
  if (stream) CHECK_OK(cuesim_trace_stream(engine, stream));
  for (int second = 0; second < 1000; second++) {
    CHECK_OK(cuesim_engine_advance_to(engine, second, NULL));
    CHECK_OK(cuesim_trace_observe(engine, "</script>", second % 2 ? DBL_MAX : -DBL_MAX));
  }
  return engine;
}

static char *report_of(cuesim_engine *engine) {
  CHECK_OK(cuesim_report_write(engine, "run.HTML"));
  CHECK_OK(cuesim_engine_free(engine));
  return read_file("run.HTML");
}

static void streamed_run_gives_the_same_page(void) {
  char *kept = report_of(observed_engine(NULL)), *streamed = report_of(observed_engine("run.csv"));
  CHECK_CONTAINS(kept, "\"count\":1000,");
  CHECK(strcmp(kept, streamed) == 0);
  free(kept);
  free(streamed);
}

static void failure_leaves_the_old_file(void) {
  cuesim_engine *engine = observed_engine(NULL);
  write_file("old.html", "precious");
  CHECK_FAILS(cuesim_report_write(engine, "orbit.scn"), CUESIM_ERROR_ARGUMENT, "must end in .html");
  CHECK_FAILS(cuesim_report_write(engine, "missing/run.html"), CUESIM_ERROR_IO, "missing/run.html");

  /* A limit on the size of files stands in for a full disk. */
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_FSIZE, &limit) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  const struct rlimit small = {4096, limit.rlim_max};
  CHECK(setrlimit(RLIMIT_FSIZE, &small) == 0);
  const cuesim_status status = cuesim_report_write(engine, "old.html");
  CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
  CHECK_FAILS(status, CUESIM_ERROR_IO, "File too large");

  char *old = read_file("old.html");
  CHECK_TEXT(old, "precious");
  free(old);
  CHECK_OK(cuesim_engine_free(engine));
}

int main(void) {
  RUN(streamed_run_gives_the_same_page);
  RUN(failure_leaves_the_old_file);
  return 0;
}
