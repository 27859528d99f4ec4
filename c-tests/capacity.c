/* Pools that change: their capacity, requests for several at once, and what is measured of them. */
#include <math.h>

#include "model.h"

static int32_t a, b;

static void begin_pools(int64_t first, int64_t second) {
  begin();
  CHECK_OK(cuesim_pool_add(engine, "a", first, &a));
  CHECK_OK(cuesim_pool_add(engine, "b", second, &b));
}

/* Takes units of a, of b, or of both at once, and holds them for a while. */
typedef struct {
  const char *name;
  double arrival, hold;
  int64_t of_a, of_b;
  int32_t priority, preempt;
  double patience;
} Job;

static cuesim_status acquire(const Job *job) {
  const double timeout = job->patience > 0 ? job->patience : CUESIM_FOREVER;
  const int32_t pools[] = {a, b};
  const int64_t units[] = {job->of_a, job->of_b};
  if (job->of_a && job->of_b) {
    return cuesim_pool_acquire_all(engine, pools, 2, units, 2, job->priority, job->preempt, timeout);
  }
  return cuesim_pool_acquire(engine, job->of_a ? a : b, job->of_a + job->of_b, job->priority,
                             job->preempt, timeout);
}

PROCESS(work) {
  const Job *job = user;
  CHECK_OK(cuesim_sleep(e, job->arrival));
  const cuesim_status status = acquire(job);
  note("%s:%s", job->name, word(status));
  if (status || cuesim_sleep(e, job->hold) != CUESIM_PREEMPTED) return;
  cuesim_wakeup wakeup;
  cuesim_preemption loss;
  CHECK_OK(cuesim_wait_result(e, &wakeup));
  CHECK_OK(cuesim_pool_preemption(e, (int32_t)wakeup.code, &loss));
  note("%s:lost-%d-to-%d-after-%g", job->name, (int)loss.units, (int)loss.by, loss.time - loss.since);
  CHECK_OK(cuesim_sleep(e, 0)); /* It is not told twice. */
}

#define SPAWN_ALL(jobs) \
  for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) spawn(work, &jobs[i])

static void resize_at(double time, int64_t capacity, int32_t preempt) {
  advance_to(time);
  CHECK_OK(cuesim_pool_set_capacity(engine, a, capacity, preempt));
}

static const Job shift[] = {{"x", 0, 10, 1, 0, 0, 0, 0}, {"y", 1, 10, 1, 0, 5, 0, 0},
                            {"z", 2, 10, 1, 0, 0, 0, 0}, {"w", 7, 2, 2, 0, 0, 0, 0}};

static void holders_finish_after_a_cut(void) {
  begin_pools(3, 1);
  SPAWN_ALL(shift);
  resize_at(4, 1, 0);
  resize_at(6, 0, 0);
  advance_to(8);
  cuesim_claim claims[3];
  int64_t length;
  CHECK_OK(cuesim_pool_holders(engine, a, claims, 3, &length));
  CHECK(length == 3 && claims[0].process == 2 && claims[1].process == 1 && claims[2].process == 3);
  CHECK(claims[0].priority == 5 && claims[0].since == 1);
  CHECK_OK(cuesim_pool_waiters(engine, a, claims, 3, &length));
  CHECK(length == 1 && claims[0].process == 4 && claims[0].units == 2 && claims[0].since == 7);
  resize_at(16, 4, 0);
  advance_to(32);
  cuesim_utilisation use;
  CHECK_OK(cuesim_pool_utilisation(engine, a, &use));
  CHECK_INT(use.capacity, 4);
  CHECK_DOUBLE(use.mean_capacity, (3 * 4 + 1 * 2 + 4 * 16) / 32.0);
  CHECK_DOUBLE(use.mean_overtime, (2 * 2 + 3 * 4 + 2 + 1) / 32.0);
  CHECK_DOUBLE(use.share, 34.0 / 78);
  EXPECT("x:ok@0 y:ok@1 z:ok@2 w:ok@16 ");
}

static void cut_preempts_the_lowest_and_latest(void) {
  begin_pools(3, 1);
  SPAWN_ALL(shift);
  resize_at(4, 1, 1);
  resize_at(6, 0, 1);
  resize_at(9, 2, 1);
  EXPECT("x:ok@0 y:ok@1 z:ok@2 z:lost-1-to-0-after-2@4 x:lost-1-to-0-after-4@4 "
         "y:lost-1-to-0-after-5@6 w:ok@9 ");
}

PROCESS(shrinker) {
  cuesim_preemption loss;
  for (int units = 1; units <= 2; units++) {
    CHECK_OK(cuesim_pool_acquire(e, a, units, 0, 0, 0));
    CHECK_OK(cuesim_sleep(e, 1));
  }
  CHECK_OK(cuesim_pool_set_capacity(e, a, 0, 1));
  CHECK_FAILS(cuesim_pool_preemption(e, a, &loss), CUESIM_ERROR_NOT_FOUND, "no loss");
  CHECK_STATUS(cuesim_sleep(e, 1), CUESIM_PREEMPTED);
  CHECK_OK(cuesim_pool_preemption(e, a, &loss));
  CHECK(loss.by == 1 && loss.units == 2 && loss.since == 1 && loss.time == 2);
  CHECK_STATUS(cuesim_pool_release(e, a, 1), CUESIM_PREEMPTED);
  CHECK_OK(cuesim_pool_preemption(e, a, &loss));
  CHECK(loss.units == 1 && loss.since == 0);
  CHECK_FAILS(cuesim_pool_acquire(e, a, 4, 0, 0, 1), CUESIM_ERROR_ARGUMENT, "been 3 at most");
  note("%s", word(cuesim_pool_acquire(e, a, 3, 9, 1, 1)));
}

static void holder_that_shrinks_its_pool_hears_of_each_grant_once(void) {
  begin_pools(3, 1);
  spawn(shrinker, NULL);
  EXPECT("timeout@3 ");
}

static void joint_request_holds_nothing_while_it_waits(void) {
  const Job jobs[] = {{"b", 0, 5, 0, 1, 0, 0, 0},     {"low", 1, 2, 1, 1, 0, 0, 0},
                      {"high", 2, 2, 1, 1, 5, 0, 0},  {"a", 3, 1, 1, 0, 0, 0, 0},
                      {"hasty", 3, 1, 1, 1, 9, 0, 1}, {"next", 4, 1, 0, 1, 0, 0, 0}};
  begin_pools(1, 1);
  SPAWN_ALL(jobs);
  EXPECT("b:ok@0 a:ok@3 hasty:timeout@4 high:ok@5 low:ok@7 next:ok@9 ");
}

static void joint_request_preempts_only_once_it_can_have_all(void) {
  const Job jobs[] = {{"weak", 0, 9, 1, 0, 0, 0, 0}, {"strong", 0, 4, 0, 1, 9, 0, 0},
                      {"both", 1, 1, 1, 1, 5, 1, 0}};
  begin_pools(1, 1);
  SPAWN_ALL(jobs);
  EXPECT("weak:ok@0 strong:ok@0 weak:lost-1-to-3-after-4@4 both:ok@4 ");
}

PROCESS(greedy) {
  const int32_t twice[] = {a, b, a};
  CHECK_FAILS(cuesim_pool_acquire_all(e, twice, 3, NULL, 0, 0, 0, 1), CUESIM_ERROR_ARGUMENT,
              "pool \"a\" is asked for twice");
  note("%s", word(cuesim_pool_acquire_all(e, twice, 2, NULL, 0, 0, 0, 0)));
  CHECK_OK(cuesim_pool_release(e, b, 1));
}

static void joint_request_names_each_pool_once(void) {
  begin_pools(2, 1);
  spawn(greedy, NULL);
  EXPECT("ok@0 ");
}

/* They wait 0, 4, 7 and 10, and are served at 0, 4, 8 and 12. */
static const Job line[] = {{"p", 0, 4, 1, 0, 0, 0, 0}, {"q", 0, 4, 1, 0, 0, 0, 0},
                           {"r", 1, 4, 1, 0, 0, 0, 0}, {"s", 2, 4, 1, 0, 0, 0, 0}};

static void one_warm_up_serves_labels_and_pools(void) {
  for (double step = 1; step <= 22; step += 21) {
    begin_pools(1, 1);
    double median, counts[3];
    int64_t length;
    CHECK_FAILS(cuesim_pool_wait_quantile(engine, a, 0.5, &median), CUESIM_ERROR_STATE, "not tracked");
    CHECK_OK(cuesim_pool_track_waits(engine, a));
    CHECK_OK(cuesim_pool_trace(engine, a));
    CHECK_OK(cuesim_engine_warm_up_until(engine, 6));
    SPAWN_ALL(line);
    while (now() < 22) advance_to(now() + step);
    cuesim_usage usage;
    cuesim_summary traced;
    CHECK_OK(cuesim_pool_usage(engine, a, &usage));
    CHECK_OK(cuesim_trace_summary(engine, "pool a waiting", &traced));
    CHECK(usage.served == 2 && usage.mean_wait == 8.5 && usage.mean_level == 10.0 / 16);
    CHECK_DOUBLE(usage.mean_waiting, 0.5);
    CHECK(fabs(traced.time_weighted_mean - 0.5) < 1e-12);
    CHECK_OK(cuesim_pool_wait_quantile(engine, a, 0.5, &median));
    CHECK_DOUBLE(median, 7);
    CHECK_OK(cuesim_pool_wait_histogram(engine, a, (double[]){5, 10}, 2, counts, 3, &length));
    CHECK(counts[0] == 0 && counts[1] == 1 && counts[2] == 1);
    CHECK_FAILS(cuesim_engine_warm_up_until(engine, 6), CUESIM_ERROR_ARGUMENT, "6");
    EXPECT("p:ok@0 q:ok@4 r:ok@8 s:ok@12 ");
  }
}

static void backlog_counts_those_who_still_wait(void) {
  begin_pools(1, 1);
  SPAWN_ALL(line);
  advance_to(5);
  cuesim_backlog backlog;
  CHECK_OK(cuesim_pool_backlog(engine, a, &backlog));
  CHECK(backlog.count == 2 && backlog.mean_age == 3.5 && backlog.max_age == 4);
  CHECK_OK(cuesim_engine_free(engine));
}

/* Goes on from time 2 to 20, and gives the digest. */
static int64_t digest_of_the_rest(void) {
  SPAWN_ALL(line);
  resize_at(5, 2, 0);
  advance_to(20);
  int64_t digest;
  CHECK_OK(cuesim_engine_digest(engine, &digest));
  CHECK_OK(cuesim_trace_export(engine, "rest.csv"));
  CHECK_OK(cuesim_engine_free(engine));
  return digest;
}

static void copies_go_on_as_the_original_does(void) {
  begin_pools(2, 1);
  CHECK_OK(cuesim_pool_track_waits(engine, a));
  CHECK_OK(cuesim_pool_trace(engine, a));
  CHECK_OK(cuesim_engine_warm_up_until(engine, 3));
  resize_at(1, 0, 0);
  advance_to(2);
  cuesim_engine *copies[2];
  CHECK_OK(cuesim_engine_clone(engine, &copies[0]));
  CHECK_OK(cuesim_checkpoint_save(engine, "shift.cue"));
  CHECK_OK(cuesim_checkpoint_load("shift.cue", &copies[1]));
  const int64_t digest = digest_of_the_rest();
  char *trace = read_file("rest.csv");
  CHECK_CONTAINS(trace, "1,state,pool a capacity,0");
  CHECK_CONTAINS(trace, "5,state,pool a level,2");
  for (int i = 0; i < 2; i++) {
    engine = copies[i];
    CHECK_INT(digest_of_the_rest(), digest);
    char *again = read_file("rest.csv");
    CHECK_TEXT(again, trace);
    free(again);
  }
  free(trace);
}

int main(void) {
  RUN(holders_finish_after_a_cut);
  RUN(cut_preempts_the_lowest_and_latest);
  RUN(holder_that_shrinks_its_pool_hears_of_each_grant_once);
  RUN(joint_request_holds_nothing_while_it_waits);
  RUN(joint_request_preempts_only_once_it_can_have_all);
  RUN(joint_request_names_each_pool_once);
  RUN(one_warm_up_serves_labels_and_pools);
  RUN(backlog_counts_those_who_still_wait);
  RUN(copies_go_on_as_the_original_does);
  return 0;
}
