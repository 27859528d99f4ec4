/* A host changes the timeline under way, and the rest is repaired. */
#include "check.h"
#include "stage.h"

#include <float.h>
#include <math.h>

/* a, b and c run one after another from 0, and only c has a deadline. */
#define QUEUE                                                  \
  "resource r capacity 1\n"                                    \
  "task a duration 10\n require a r 1\n task_priority a 3\n"   \
  "task b duration 10\n require b r 1\n task_priority b 2\n"   \
  "task c duration 10\n require c r 1\n task_window c 0 36\n"
enum { A = 1, B, C };
enum { R = 1 };

static cuesim_engine *at(double time, const char *scenario) {
  cuesim_engine *engine = engine_of(scenario);
  CHECK_OK(cuesim_engine_advance_to(engine, time, NULL));
  return engine;
}

/* Plays the rest, and checks that the trace then has `record`. */
static void expect(cuesim_engine *engine, const char *story, const char *record) {
  CHECK_TEXT(play(engine), story);
  CHECK_CONTAINS(trace_of(engine), record);
  CHECK_OK(cuesim_engine_free(engine));
}

static void early_end_moves_nothing_earlier(void) {
  cuesim_engine *engine = at(4, QUEUE "precedence a b\n");
  CHECK_OK(cuesim_task_end_now(engine, A, "full"));
  CHECK_OK(cuesim_task_end_now(engine, A, "twice"));
  CHECK_FAILS(cuesim_task_extend(engine, A, 1, NULL), CUESIM_ERROR_STATE, "has been ended");
  expect(engine, "<a@4 +b@10 -b@20 +c@20 -c@30", "4,state,a ended early: full,1\n4,end,a,1\n");
}

static void early_end_drops_a_successor_that_would_lag_too_far(void) {
  cuesim_engine *engine = at(4, QUEUE "precedence a b max_lag 2\n");
  CHECK_OK(cuesim_task_end_now(engine, A, NULL));
  expect(engine, "<a@4 +c@20 -c@30", "b dropped: a ended early; ");
}

static void extension_pushes_the_rest_and_drops_what_no_longer_fits(void) {
  cuesim_engine *engine = at(4, QUEUE);
  CHECK_OK(cuesim_task_extend(engine, A, 5.1, "slow"));
  CHECK_DOUBLE(standing_of(engine, C).start, 25.1);
  CHECK_CONTAINS(trace_of(engine), "4,state,b moved to run from 15.1 to 25.1: a was extended,2\n");
  CHECK_OK(cuesim_task_extend(engine, A, 1, NULL));
  CHECK_INT(standing_of(engine, C).phase, CUESIM_PHASE_UNPLACED);
  expect(engine, "-a@16.1 +b@16.1 -b@26.1", "c dropped: a was extended; ");
}

static void host_can_ask_what_the_latest_disturbance_dropped(void) {
  cuesim_engine *engine = at(4, QUEUE "task_mandatory c true\n precedence a c\n");
  int32_t dropped[3];
  int64_t count = -1;
  CHECK_OK(cuesim_engine_dropped(engine, dropped, 3, &count));
  CHECK_INT(count, 0);
  CHECK_OK(cuesim_task_extend(engine, A, 17, NULL));
  CHECK_FAILS(cuesim_task_extend(engine, B, 1, NULL), CUESIM_ERROR_STATE, "b");
  CHECK_OK(cuesim_engine_dropped(engine, dropped, 3, &count));
  CHECK(count == 1 && dropped[0] == C);
  CHECK_OK(cuesim_task_drop(engine, B, NULL));
  CHECK_OK(cuesim_engine_dropped(engine, dropped, 3, &count));
  CHECK_INT(count, 0);
  expect(engine, "-a@27", "; it is mandatory");
}

static void moved_end_still_comes_before_an_unmoved_start(void) {
  cuesim_engine *engine = at(4, QUEUE "task_window b 15 99\n task_window c 90 100\n");
  CHECK_OK(cuesim_task_extend(engine, A, 5, NULL));
  expect(engine, "-a@15 +b@15 -b@25 +c@25 -c@35", "a extended to 15,1");
}

static void extension_past_a_window_is_a_warning_and_into_an_outage_is_refused(void) {
  cuesim_engine *engine = at(4,
                             "resource r capacity 1\n outage r 20 30\n"
                             "task a duration 10\n require a r 1 teardown 2\n task_window a 0 12");
  CHECK_FAILS(cuesim_task_extend(engine, A, 9, NULL), CUESIM_ERROR_STATE, "outage from 20");
  CHECK_OK(cuesim_task_extend(engine, A, 8, NULL));
  expect(engine, "-a@18", "4,warning,a overruns its window,1\n");
}

static int32_t try_to_linger(cuesim_engine *engine, const cuesim_event *event, void *status) {
  if (event->task == B) *(cuesim_status *)status = cuesim_task_extend(engine, B, 1, NULL);
  return 0;
}

static void task_of_no_length_cannot_grow_into_a_running_one(void) {
  cuesim_engine *engine = engine_of(
      "resource r capacity 1\n task a duration 10\n require a r 1\n"
      "task b duration 0\n require b r 1\n task_window b 5 6");
  cuesim_status status = CUESIM_OK;
  CHECK_OK(cuesim_engine_on_task_start(engine, try_to_linger, &status));
  expect(engine, "+a@0 +b@5 -b@5 -a@10", "5,end,b,2");
  CHECK_INT(status, CUESIM_ERROR_STATE);
}

static void failure_drops_successors_and_makes_no_change_at_its_end(void) {
  cuesim_engine *engine =
      at(4, QUEUE "precedence a b\n store s capacity 9\n change a s 5 at end\n");
  CHECK_OK(cuesim_task_fail(engine, A, "too cold"));
  CHECK_TEXT(play(engine), "!a@4 +c@20 -c@30");
  double level;
  CHECK_OK(cuesim_store_level(engine, 1, &level));
  CHECK_DOUBLE(level, 0);

  cuesim_plan *executed;
  CHECK_OK(cuesim_engine_plan(engine, &executed));
  CHECK_OK(cuesim_plan_save(executed, "executed.csv"));
  CHECK_OK(cuesim_plan_free(executed));
  char *text = read_file("executed.csv");
  CHECK_CONTAINS(text, "a,placed,,0,4,\nb,deferred,,,,\"it must follow a, not placed\"\n");
  free(text);
  expect(engine, "", "4,state,a failed: too cold,1\n");
}

static void store_that_the_host_overfills_is_warned_of_once(void) {
  cuesim_engine *engine = at(4,
                             "store s capacity 9\n task a duration 10\n task b duration 10\n"
                             "change a s 6 at start\n change a s -6 at end\n"
                             "change b s 6 at end\n");
  CHECK_OK(cuesim_task_end_now(engine, B, NULL));
  CHECK_OK(cuesim_task_extend(engine, A, 1, NULL));
  const char *warning = strstr(trace_of(engine), "warning");
  CHECK(warning && !strstr(warning + 1, "warning"));
  expect(engine, "<b@4 -a@11", "s goes to 12 at 4, outside 0 to 9: b ended early");
}

static void outage_fails_what_runs_on_it_when_it_begins(void) {
  cuesim_engine *engine = at(1004, "epoch 1000\n" QUEUE);
  CHECK_OK(cuesim_resource_outage(engine, R, 1006, 1015, "storm"));
  expect(engine, "!a@1006 +b@1015 -b@1025 +c@1025 -c@1035", "r is out from 1006 to 1015: storm,1");

  engine = at(4, QUEUE);
  CHECK_OK(cuesim_resource_outage(engine, R, 10, DBL_MAX, NULL));
  expect(engine, "-a@10", "b dropped: r is out; ");
}

static void no_task_starts_inside_an_outage_whatever_its_digits(void) {
  for (int turn = 1; turn < 40; ++turn) {
    const double end = 10 + turn / 7.0;
    cuesim_engine *engine = at(10.0 / 3, QUEUE);
    CHECK_OK(cuesim_resource_outage(engine, R, now_of(engine), end, NULL));
    const double start = standing_of(engine, B).start;
    CHECK(start >= end && start < end + 1.1e-9);
    CHECK_DOUBLE(standing_of(engine, A).end, 10.0 / 3);
    CHECK_OK(cuesim_engine_free(engine));
  }
}

static void rounding_in_a_hosts_sum_costs_no_task_its_place(void) {
  cuesim_engine *engine = at(0, "resource r capacity 1\n task a duration 1\n require a r 1\n"
                                "task b duration 0.5\n require b r 1\n task_window b 0 1.8");
  CHECK_OK(cuesim_task_extend(engine, A, 0.1 + 0.2, NULL));
  expect(engine, "-a@1.3 +b@1.3 -b@1.8", "a extended to 1.3,");

  engine = at(4, QUEUE);
  CHECK_OK(cuesim_task_extend(engine, A, 1 / 3.0, NULL));
  CHECK_DOUBLE(standing_of(engine, B).start, standing_of(engine, A).end);
  CHECK_OK(cuesim_engine_free(engine));
}

static void task_that_can_start_at_once_starts_at_this_very_time(void) {
  cuesim_engine *engine = at(10.0 / 3, QUEUE "precedence a b\n precedence b c\n");
  CHECK_OK(cuesim_task_end_now(engine, A, NULL));
  CHECK_OK(cuesim_engine_replan(engine, NULL));
  CHECK_DOUBLE(standing_of(engine, B).start, 10.0 / 3);
  expect(engine, "<a@3.33333 +b@3.33333 -b@13.3333 +c@13.3333 -c@23.3333", "replanned,2");
}

static void task_that_started_at_once_never_ends_before_its_start(void) {
  cuesim_engine *engine = at(10.0 / 3, "task a duration 10");
  CHECK_OK(cuesim_task_add(engine, "task b duration 10", NULL));
  CHECK_OK(cuesim_task_fail(engine, A, NULL));
  CHECK_OK(cuesim_engine_advance_by(engine, 0, NULL));
  CHECK_OK(cuesim_task_fail(engine, B, NULL));
  cuesim_plan *executed;
  cuesim_placement run;
  CHECK_OK(cuesim_engine_plan(engine, &executed));
  CHECK_OK(cuesim_plan_placement(executed, B, &run));
  CHECK_DOUBLE(run.end, run.start);
  CHECK_OK(cuesim_plan_free(executed));
  CHECK_OK(cuesim_engine_free(engine));
}

static void dropped_task_stays_out_of_a_replan(void) {
  cuesim_engine *engine = at(4, QUEUE);
  CHECK_OK(cuesim_task_drop(engine, B, "not wanted"));
  CHECK_OK(cuesim_engine_replan(engine, NULL));
  CHECK_INT(standing_of(engine, B).phase, CUESIM_PHASE_DROPPED);
  expect(engine, "-a@10 +c@10 -c@20", "4,state,b dropped by the host: not wanted,2\n");
}

static void replan_places_deferred_tasks_in_this_engine_only(void) {
  cuesim_plan *plan = plan_of(RIVALS);
  cuesim_engine *engine, *other;
  CHECK_OK(cuesim_engine_create(plan, 1, &engine));
  CHECK_OK(cuesim_engine_create(plan, 1, &other));
  CHECK_OK(cuesim_plan_free(plan));
  CHECK_OK(cuesim_engine_replan(engine, NULL));
  expect(engine, "+B@0 -B@5 +A@5 -A@11", "0,state,B placed to run from 0 to 5: replanned,2\n");
  expect(other, "+A@0 -A@6", "6,end,A,1\n");
}

static void added_task_takes_free_room_or_waits_for_a_replan(void) {
  cuesim_engine *engine = at(4, QUEUE);
  int32_t first = 0;
  CHECK_OK(cuesim_task_add(engine,
                           "task d duration 2\n require d r 1\n precedence b d\n"
                           "task urgent duration 5\n require urgent r 1\n"
                           "task_window urgent 0 15\n attribute urgent watts 7\n",
                           &first));
  CHECK(first == 4 && standing_of(engine, 4).start == 30);
  CHECK_CONTAINS(trace_of(engine), "urgent deferred: ");
  CHECK_OK(cuesim_engine_replan(engine, NULL));
  CHECK_DOUBLE(standing_of(engine, 5).start, 10);
  double watts;
  CHECK_OK(cuesim_task_attribute_number(engine, 5, "watts", &watts));
  CHECK_DOUBLE(watts, 7);
  CHECK_OK(cuesim_engine_free(engine));

  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
  CHECK_OK(cuesim_engine_advance_to(engine, 0.25, NULL));
  CHECK_OK(cuesim_task_add(engine, "task only duration 1", NULL));
  expect(engine, "+only@0.25 -only@1.25", "only added,1");
}

static void forever_is_as_good_as_infinity(void) {
  const double ends[] = {CUESIM_FOREVER, INFINITY};
  int64_t digests[2];
  for (int i = 0; i < 2; i++) {
    cuesim_engine *engine = at(4, QUEUE);
    CHECK_OK(cuesim_engine_set_time_limit(engine, ends[i]));
    CHECK_OK(cuesim_resource_outage(engine, R, 15, ends[i], NULL));
    CHECK_CONTAINS(trace_of(engine), "r is out from 15 on");
    CHECK_OK(cuesim_engine_digest(engine, &digests[i]));
    CHECK_OK(cuesim_engine_free(engine));
  }
  CHECK_INT(digests[0], digests[1]);
}

static void refused_disturbance_changes_nothing(void) {
  cuesim_engine *engine = at(4, QUEUE);
  CHECK_FAILS(cuesim_task_fail(engine, B, NULL), CUESIM_ERROR_STATE, "waiting, not running");
  CHECK_FAILS(cuesim_task_end_now(engine, B, NULL), CUESIM_ERROR_STATE, "task \"b\"");
  CHECK_FAILS(cuesim_task_drop(engine, A, NULL), CUESIM_ERROR_STATE, "running, not waiting");
  CHECK_FAILS(cuesim_task_drop(engine, 9, NULL), CUESIM_ERROR_ARGUMENT, "no task 9");
  CHECK_FAILS(cuesim_task_extend(engine, A, -1, NULL), CUESIM_ERROR_ARGUMENT, "negative");
  CHECK_FAILS(cuesim_task_extend(engine, A, NAN, NULL), CUESIM_ERROR_ARGUMENT, "not a number");
  CHECK_FAILS(cuesim_task_extend(engine, A, 1e30, NULL), CUESIM_ERROR_ARGUMENT, "too far");
  CHECK_FAILS(cuesim_resource_outage(engine, R, 3, 9, NULL), CUESIM_ERROR_ARGUMENT, "past");
  CHECK_FAILS(cuesim_resource_outage(engine, R, 5, 5, NULL), CUESIM_ERROR_ARGUMENT, "empty");
  CHECK_FAILS(cuesim_resource_outage(engine, R, 5, NAN, NULL), CUESIM_ERROR_ARGUMENT, "number");
  CHECK_FAILS(cuesim_resource_outage(engine, R, 5, 1e30, NULL), CUESIM_ERROR_ARGUMENT, "infinity");
  CHECK_FAILS(cuesim_task_add(engine, "task d duration 1\nrequire d q 1", NULL),
              CUESIM_ERROR_FORMAT, ":2:");
  CHECK_FAILS(cuesim_task_add(engine, "task a duration 1", NULL), CUESIM_ERROR_FORMAT, "twice");
  CHECK_FAILS(cuesim_task_add(engine, "task d duration 1e30", NULL), CUESIM_ERROR_ARGUMENT, "far");
  const char *meddling[] = {"", "task d duration 1\nprecedence d b", "task d duration 1\nepoch 5",
                            "task d duration 1\noutage r 1 2", "task d duration 1\nrequire a r 1"};
  for (size_t text = 0; text < sizeof meddling / sizeof *meddling; ++text)
    CHECK_FAILS(cuesim_task_add(engine, meddling[text], NULL), CUESIM_ERROR_ARGUMENT, "new tasks");
  expect(engine, "-a@10 +b@10 -b@20 +c@20 -c@30", "value\n0,start,a,1\n10,end,a,1\n");
}

static double level_of(const cuesim_engine *engine) {
  double level;
  CHECK_OK(cuesim_store_level(engine, 1, &level));
  return level;
}

static void measured_level_sheds_only_what_it_cannot_afford(void) {
  cuesim_engine *engine = at(5, QUEUE "store cell capacity 50 initial 50\n"
                                      "flow a cell -1\n flow b cell -1\n flow c cell -1\n");
  CHECK_DOUBLE(level_of(engine), 45);
  CHECK_FAILS(cuesim_store_set_level(engine, 1, NAN, NULL), CUESIM_ERROR_ARGUMENT, "cell");
  CHECK_OK(cuesim_store_set_level(engine, 1, 25, NULL));
  CHECK_INT(standing_of(engine, C).phase, CUESIM_PHASE_WAITING);
  CHECK_OK(cuesim_store_set_level(engine, 1, 15, "cold"));
  CHECK_DOUBLE(level_of(engine), 15);
  expect(engine, "-a@10 +b@10 -b@20", "c dropped: cell was measured at 15: cold; ");
}

static void amendment_is_taken_whole_or_refused_whole(void) {
  cuesim_engine *engine = at(5, QUEUE);
  CHECK_FAILS(cuesim_engine_amend(engine, "task_window b 40 60\n task_priority a 9", NULL),
              CUESIM_ERROR_STATE, "task `a` has started");
  CHECK_FAILS(cuesim_engine_amend(engine, "horizon 9", NULL), CUESIM_ERROR_ARGUMENT, "`horizon`");
  CHECK_DOUBLE(standing_of(engine, B).start, 10);
  CHECK_OK(cuesim_engine_amend(engine, "task_window b 40 60", "new forecast"));
  expect(engine, "-a@10 +c@20 -c@30 +b@40 -b@50", "5,state,amended: new forecast,1\n");
}

int main(void) {
  RUN(early_end_moves_nothing_earlier);
  RUN(early_end_drops_a_successor_that_would_lag_too_far);
  RUN(extension_pushes_the_rest_and_drops_what_no_longer_fits);
  RUN(host_can_ask_what_the_latest_disturbance_dropped);
  RUN(moved_end_still_comes_before_an_unmoved_start);
  RUN(extension_past_a_window_is_a_warning_and_into_an_outage_is_refused);
  RUN(task_of_no_length_cannot_grow_into_a_running_one);
  RUN(failure_drops_successors_and_makes_no_change_at_its_end);
  RUN(store_that_the_host_overfills_is_warned_of_once);
  RUN(outage_fails_what_runs_on_it_when_it_begins);
  RUN(no_task_starts_inside_an_outage_whatever_its_digits);
  RUN(rounding_in_a_hosts_sum_costs_no_task_its_place);
  RUN(task_that_can_start_at_once_starts_at_this_very_time);
  RUN(task_that_started_at_once_never_ends_before_its_start);
  RUN(dropped_task_stays_out_of_a_replan);
  RUN(replan_places_deferred_tasks_in_this_engine_only);
  RUN(added_task_takes_free_room_or_waits_for_a_replan);
  RUN(forever_is_as_good_as_infinity);
  RUN(refused_disturbance_changes_nothing);
  RUN(measured_level_sheds_only_what_it_cannot_afford);
  RUN(amendment_is_taken_whole_or_refused_whole);
  return 0;
}
