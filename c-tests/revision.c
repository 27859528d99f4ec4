/* A repair or a replan keeps the rules whatever digits the host's times have. */
#include "check.h"
#include "stage.h"

static void outage_holds_in_a_scenario_that_is_rounded(void) {
  for (int turn = 1; turn < 40; ++turn) {
    const double end = 10 + turn / 7.0;
    cuesim_engine *engine = engine_of(
        "resource r capacity 1\n task a duration 1\n require a r 1\n task_window a 5 inf\n"
        "task b duration 6.3333333333333335\n task_window b 1 inf");
    const double end_of_b = standing_of(engine, 2).end;
    CHECK_OK(cuesim_resource_outage(engine, 1, 1, end, NULL));
    const double start = standing_of(engine, 1).start;
    CHECK(start >= end && start < end + 1e-9);
    CHECK_DOUBLE(standing_of(engine, 2).end, end_of_b);
    CHECK_OK(cuesim_engine_free(engine));
  }
}

int main(void) {
  RUN(outage_holds_in_a_scenario_that_is_rounded);
  return 0;
}
