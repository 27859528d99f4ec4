/* Writes the pages that reader.py looks at, into the current folder. */
#include "stage.h"

#include <float.h>
#include <math.h>

static void finish(cuesim_engine *engine, const char *page) {
  CHECK_OK(cuesim_report_write(engine, page));
  CHECK_OK(cuesim_engine_free(engine));
}

static int32_t task_named(const cuesim_engine *engine, const char *name) {
  int32_t task;
  CHECK_OK(cuesim_task_find(engine, name, &task));
  return task;
}

/* A task meets each fate: the survey overruns and delays the relay, the burn fails and takes the
 * trim with it, and the run stops during the drift. */
static void disturbed(void) {
  cuesim_engine *engine = engine_of(
      "scenario night pass\n epoch 1500000000\n"
      "resource dish capacity 1\n window dish 600 9000\n outage dish 4200 4800\n"
      "resource power capacity 100\n store recorder capacity 64 initial 4\n"
      "task lock duration 900\n require lock dish 1 setup 300 teardown 120\n"
      "task survey duration 1200\n require survey power 40\n change survey recorder 30 at start\n"
      "attribute survey target Europa\n"
      "task relay duration 600\n require relay dish 1\n precedence survey relay lag 900\n"
      "change relay recorder -30 at end\n"
      "task burn duration 1500\n task_window burn 3000 6000\n require burn power 70\n"
      "task trim duration 600\n require trim power 20\n precedence burn trim\n"
      "task drift duration 1800\n task_window drift 5400 9000\n require drift power 10\n"
      "task stow duration 600\n require stow dish 1\n precedence drift stow\n"
      "task marathon duration 20000\n require marathon dish 1\n");
  const double epoch = now_of(engine);
  for (int time = 0; time <= 6000; time += 60) {
    CHECK_OK(cuesim_engine_advance_to(engine, epoch + time, NULL));
    CHECK_OK(cuesim_trace_observe(engine, "kelvin", 280 + 10 * sin(time / 700.0)));
    if (time == 600) CHECK_OK(cuesim_task_extend(engine, task_named(engine, "survey"), 480, NULL));
    if (time == 3600) CHECK_OK(cuesim_task_fail(engine, task_named(engine, "burn"), "valve stuck"));
    if (time == 5100) CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_WARNING, "too cold", 271));
    if (time % 2400 == 0)
      CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_STATE, "mode", time / 2400));
  }
  finish(engine, "disturbed.html");
}

static void awkward_names(void) {
  cuesim_engine *engine = engine_of(
      "scenario </title><img src=x onerror=alert(1)>\n"
      "resource <!--<script> capacity 1\n"
      "task =1+1 duration 10\n require =1+1 <!--<script> 1\n"
      "task \"a,\\\"b\\\"\" duration 10\n require \"a,\\\"b\\\"\" <!--<script> 1\n"
      "task </script> duration 10\n require </script> <!--<script> 1\n"
      "task <b>&amp;é</b> duration 10\n require <b>&amp;é</b> <!--<script> 2\n");
  CHECK_OK(cuesim_trace_record(engine, CUESIM_RECORD_WARNING, "<script>alert(1)</script>", 0));
  CHECK_OK(cuesim_trace_observe(engine, "</script>", -DBL_MAX));
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK_OK(cuesim_trace_observe(engine, "</script>", DBL_MAX));
  finish(engine, "names.html");
}

/* 10^4 tasks on 50 resources, and 10^6 observations of which two stand out. */
static void large(void) {
  enum { TASKS = 10000, RESOURCES = 50, OBSERVATIONS = 1000000 };
  static char text[TASKS * 80];
  char *end = text;
  for (int i = 0; i < RESOURCES; i++) end += sprintf(end, "resource r%d capacity 1\n", i);
  for (int i = 0; i < TASKS; i++)
    end += sprintf(end, "task t%d duration %d\n require t%d r%d 1\n", i, 200 + i * 37 % 601, i,
                   i % RESOURCES);
  cuesim_engine *engine = engine_of(text);
  for (int i = 0; i < OBSERVATIONS; i++) {
    const double value = i == 123457 ? 99 : i == 876543 ? -77 : 10 * sin(i / 2e4) + i * 7 % 11;
    CHECK_OK(cuesim_trace_record_at(engine, CUESIM_RECORD_OBSERVATION, "volts", value, i / 10.0));
  }
  CHECK_OK(cuesim_engine_run(engine, NULL));
  finish(engine, "large.html");
}

static void empty(void) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
  finish(engine, "empty.html");
}

int main(void) {
  RUN(disturbed);
  RUN(awkward_names);
  RUN(large);
  RUN(empty);
  return 0;
}
