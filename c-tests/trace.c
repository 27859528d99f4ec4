/* The trace through the C API: recording, columns, summaries, streams and failing disks. */
#define _XOPEN_SOURCE 700
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define HEADER "time,kind,label,value\n"

static cuesim_engine *new_engine(void) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_engine_create(NULL, 0, &engine));
  return engine;
}

static void observe_many(cuesim_engine *engine, int count) {
  for (int i = 0; i < count; i++) CHECK_OK(cuesim_trace_observe(engine, "n", i));
}

static int64_t count_of(const cuesim_engine *engine) {
  int64_t count;
  CHECK_OK(cuesim_trace_count(engine, &count));
  return count;
}

static void check_file(const char *path, const char *expected) {
  char *text = read_file(path);
  CHECK_TEXT(text, expected);
  free(text);
}

/* How many rows `observe_many` has in the file. They must be whole, and in order. */
static int rows_in(const char *path) {
  char line[64], expected[64];
  int rows = 0;
  FILE *file = fopen(path, "r");
  CHECK(file && fgets(line, sizeof line, file));
  CHECK_TEXT(line, HEADER);
  while (fgets(line, sizeof line, file)) {
    snprintf(expected, sizeof expected, "0,observation,n,%d\n", rows++);
    CHECK_TEXT(line, expected);
  }
  fclose(file);
  return rows;
}

static void records_come_back_as_columns_in_either_order(void) {
  cuesim_engine *engine = new_engine();
  double times[3], values[3];
  int32_t kinds[3], labels[3];
  char text[8];
  CHECK_OK(cuesim_engine_advance_to(engine, 2.5, NULL));
  CHECK_OK(cuesim_trace_observe(engine, "kelvin", 290.5));
  CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_WARNING, "=hot", 1));
  CHECK_OK(cuesim_trace_record_at(engine, CUESIM_RECORD_STATE, "mode", 2, 1));
  CHECK_INT(count_of(engine), 3);

  CHECK_OK(cuesim_trace_read(engine, CUESIM_ORDER_TIME, 0, 3, times, kinds, labels, values));
  CHECK(times[0] == 1 && times[1] == 2.5 && times[2] == 2.5);
  CHECK(kinds[0] == CUESIM_RECORD_STATE && kinds[1] == CUESIM_RECORD_OBSERVATION);
  CHECK(labels[0] == 3 && labels[1] == 1 && labels[2] == 2);
  CHECK(values[0] == 2 && values[1] == 290.5 && values[2] == 1);
  CHECK_OK(cuesim_trace_read(engine, CUESIM_ORDER_INSERTION, 1, 2, NULL, kinds, NULL, NULL));
  CHECK(kinds[0] == CUESIM_RECORD_WARNING && kinds[1] == CUESIM_RECORD_STATE);
  CHECK_OK(cuesim_trace_label(engine, 2, text, sizeof text, NULL));
  CHECK_TEXT(text, "=hot");

  CHECK_OK(cuesim_trace_export(engine, "three.csv"));
  check_file("three.csv",
             HEADER "2.5,observation,kelvin,290.5\n2.5,warning,'=hot,1\n1,state,mode,2\n");
  CHECK_OK(cuesim_engine_free(engine));
}

static void bad_calls_say_why_and_record_nothing(void) {
  const cuesim_status bad = CUESIM_ERROR_ARGUMENT;
  cuesim_engine *engine = new_engine();
  char text[8];
  CHECK_OK(cuesim_engine_advance_to(engine, 7, NULL));
  CHECK_FAILS(cuesim_trace_observe(engine, "kelvin", NAN), bad, "\"kelvin\" at time 7 is NaN");
  CHECK_FAILS(cuesim_trace_observe(engine, NULL, 1), bad, "`label` is null");
  CHECK_FAILS(cuesim_trace_record(engine, CUESIM_RECORD_START, "a", 1), bad, "only the engine");
  CHECK_FAILS(cuesim_trace_record(engine, CUESIM_RECORD_ANY, "a", 1), bad, "not a kind");
  CHECK_FAILS(cuesim_trace_record_at(engine, CUESIM_RECORD_STATE, "a", 1, -1), bad, "not -1");
  CHECK_FAILS(cuesim_trace_read(engine, 0, 0, 1, NULL, NULL, NULL, NULL), bad, "has 0 records");
  CHECK_FAILS(cuesim_trace_read(engine, 2, 0, 0, NULL, NULL, NULL, NULL), bad, "CUESIM_ORDER_");
  CHECK_FAILS(cuesim_trace_label(engine, 1, text, sizeof text, NULL), bad, "no label has id 1");
  CHECK_FAILS(cuesim_trace_export(engine, "trace.txt"), bad, ".csv or .json");
  CHECK_FAILS(cuesim_trace_export(engine, "missing/t.csv"), CUESIM_ERROR_IO, "missing/t.csv");
  CHECK_FAILS(cuesim_trace_stream(engine, "missing/t.csv"), CUESIM_ERROR_IO, "missing/t.csv");
  CHECK_INT(count_of(engine), 0);
  CHECK_OK(cuesim_engine_free(engine));
}

static void summary_counts_what_is_not_kept(void) {
  cuesim_engine *engine = new_engine();
  cuesim_summary summary;
  CHECK_OK(cuesim_trace_set_warm_up(engine, 1));
  CHECK_OK(cuesim_trace_filter(engine, CUESIM_RECORD_ANY, "que*", 0));
  for (int time = 0; time < 4; time++) {
    CHECK_OK(cuesim_trace_set_recording(engine, time != 2));
    CHECK_OK(cuesim_trace_observe(engine, "queue", 2 * time));
    CHECK_OK(cuesim_trace_observe(engine, "kept", 0));
    CHECK_OK(cuesim_engine_advance_to(engine, time + 1, NULL));
  }
  CHECK_OK(cuesim_engine_advance_to(engine, 5, NULL));
  CHECK_INT(count_of(engine), 3);
  CHECK_OK(cuesim_trace_summary(engine, "queue", &summary));
  CHECK(summary.count == 3 && summary.minimum == 2 && summary.maximum == 6 && summary.last == 6);
  CHECK(summary.mean == 4 && summary.deviation == 2 && summary.time_weighted_mean == 4.5);
  CHECK_FAILS(cuesim_trace_set_warm_up(engine, 2), CUESIM_ERROR_STATE, "before the run");
  CHECK_OK(cuesim_engine_free(engine));
}

static void no_number_raises_a_floating_point_exception(void) {
  const double edges[] = {NAN, INFINITY, -0.0, 0, 5e-324, 1, -DBL_MAX, DBL_MAX, 1e300};
  cuesim_engine *engine = new_engine();
  cuesim_summary summary;
  feclearexcept(FE_ALL_EXCEPT);
  CHECK_OK(cuesim_trace_stream(engine, "edges.csv"));
  CHECK_OK(cuesim_trace_summary(engine, "x", &summary));
  CHECK_INT(summary.count, 0);
  CHECK_STATUS(cuesim_trace_set_warm_up(engine, NAN), CUESIM_ERROR_ARGUMENT);
  for (int i = 0; i < 81; i++)
    (void)cuesim_trace_record_at(engine, CUESIM_RECORD_STATE, "x", edges[i % 9], edges[i / 9]);
  CHECK_OK(cuesim_trace_flush(engine));
  CHECK_OK(cuesim_trace_summary(engine, "x", &summary));
  CHECK_INT(summary.count, 5 * 7);
  CHECK_STATUS(cuesim_trace_export(engine, "edges.json"), CUESIM_ERROR_EXHAUSTED);
  CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
  CHECK_OK(cuesim_engine_free(engine));
}

static void streamed_records_read_back_and_reach_the_file_when_the_engine_is_freed(void) {
  cuesim_engine *engine = new_engine();
  double values[2];
  CHECK_OK(cuesim_trace_stream(engine, "streamed.csv"));
  observe_many(engine, 1000);
  for (int skip = 766; skip < 770; skip++) {
    CHECK_OK(cuesim_trace_read(engine, CUESIM_ORDER_INSERTION, skip, 2, NULL, NULL, NULL, values));
    CHECK(values[0] == skip && values[1] == skip + 1);
  }
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_INT(rows_in("streamed.csv"), 1000);
}

static void killed_run_leaves_whole_rows(void) {
  int ready[2];
  char byte;
  CHECK(pipe(ready) == 0);
  const pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    cuesim_engine *engine = new_engine();
    CHECK_OK(cuesim_trace_stream(engine, "killed.csv"));
    observe_many(engine, 1000);
    CHECK(write(ready[1], "!", 1) == 1);
    for (;;) pause();
  }
  close(ready[1]);
  CHECK(read(ready[0], &byte, 1) == 1);
  CHECK(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
  close(ready[0]);
  CHECK(rows_in("killed.csv") > 1000 - 256);
}

static cuesim_engine *unfreed;

/* The lowest priority that a host may use, so it is the last of the host's destructors. */
__attribute__((destructor(101))) static void record_last_words(void) {
  if (unfreed) CHECK_OK(cuesim_trace_observe(unfreed, "n", 9));
}

static void exit_writes_what_the_hosts_destructors_record(void) {
  int status;
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    CHECK_OK(cuesim_trace_stream(unfreed = new_engine(), "last.csv"));
    observe_many(unfreed, 9);
    exit(EXIT_SUCCESS);
  }
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  CHECK_INT(rows_in("last.csv"), 10);
}

/* A limit on the size of files makes writes fail part of the way, as a full disk does. */
static void full_disk_gives_a_status_and_loses_nothing(void) {
  cuesim_engine *exporting = new_engine(), *streaming = new_engine();
  struct rlimit usual, tight;
  CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  tight = usual;
  tight.rlim_cur = 8000;
  write_file("old.csv", "old");
  CHECK_OK(cuesim_trace_stream(streaming, "full.csv"));

  CHECK(setrlimit(RLIMIT_FSIZE, &tight) == 0);
  observe_many(exporting, 2000);
  observe_many(streaming, 2000);
  const cuesim_status exported = cuesim_trace_export(exporting, "old.csv");
  const cuesim_status flushed = cuesim_trace_flush(streaming);
  CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);

  CHECK_STATUS(exported, CUESIM_ERROR_IO);
  CHECK_FAILS(flushed, CUESIM_ERROR_IO, "full.csv");
  check_file("old.csv", "old");
  CHECK_INT(rows_in("full.csv"), 256);
  CHECK_OK(cuesim_trace_flush(streaming));
  CHECK_INT(rows_in("full.csv"), 2000);
  CHECK_OK(cuesim_engine_free(exporting));
  CHECK_OK(cuesim_engine_free(streaming));
}

static void distribution_of_extreme_values_and_times_springs_no_trap(void) {
  const double values[] = {DBL_MAX, -DBL_MAX, 0, 5e-324, 7}, times[] = {0, 5e-324, 1, 1e150, 1e299};
  cuesim_engine *engine = new_engine();
  cuesim_batch_estimate estimate;
  double median, bins[2];
  int64_t length;
  CHECK_OK(cuesim_trace_set_recording(engine, 0));
  CHECK_OK(cuesim_trace_track(engine, "x"));
  for (int i = 0; i < 5; i++) {
    CHECK_OK(cuesim_engine_advance_to(engine, times[i], NULL));
    CHECK_OK(cuesim_trace_observe(engine, "x", values[i]));
    CHECK_OK(cuesim_trace_observe(engine, "y", values[i]));
  }
  CHECK_OK(cuesim_engine_advance_to(engine, 1e300, NULL));
  CHECK_OK(cuesim_trace_quantile(engine, "x", 0.5, CUESIM_WEIGHT_TIME, &median));
  CHECK_DOUBLE(median, 7);
  CHECK_OK(cuesim_trace_histogram(engine, "x", &median, 1, CUESIM_WEIGHT_COUNT, bins, 2, &length));
  CHECK(length == 2 && bins[0] == 3 && bins[1] == 2);
  CHECK_OK(cuesim_trace_batch_means(engine, "x", CUESIM_WEIGHT_COUNT, 5, 0.99, &estimate));
  CHECK(isfinite(estimate.mean) && estimate.high > 1e308);
  CHECK_FAILS(cuesim_trace_batch_means(engine, "x", CUESIM_WEIGHT_COUNT, 6, 0.99, &estimate),
              CUESIM_ERROR_STATE, "to fill 6 batches");
  CHECK_FAILS(cuesim_trace_quantile(engine, "y", 0.5, 0, &median), CUESIM_ERROR_STATE, "track");
  CHECK_FAILS(cuesim_trace_quantile(engine, "z", 0.5, 0, &median), CUESIM_ERROR_NOT_FOUND, "\"z\"");
  CHECK_OK(cuesim_engine_free(engine));
}

int main(void) {
  RUN(distribution_of_extreme_values_and_times_springs_no_trap);
  RUN(records_come_back_as_columns_in_either_order);
  RUN(bad_calls_say_why_and_record_nothing);
  RUN(summary_counts_what_is_not_kept);
  RUN(no_number_raises_a_floating_point_exception);
  RUN(streamed_records_read_back_and_reach_the_file_when_the_engine_is_freed);
  RUN(killed_run_leaves_whole_rows);
  RUN(exit_writes_what_the_hosts_destructors_record);
  RUN(full_disk_gives_a_status_and_loses_nothing);
  return 0;
}
