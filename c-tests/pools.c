/* Pools and queues: who is served when, what a lost wait gives back, and their statistics. */
#include "model.h"

static int32_t pool, queue;

typedef struct {
  const char *name;
  double arrival, hold;
  int64_t units;
  int32_t priority, preempt;
  double patience;
} Customer;

PROCESS(customer) {
  const Customer *it = user;
  CHECK_OK(cuesim_sleep(e, it->arrival));
  cuesim_status status = cuesim_pool_acquire(e, pool, it->units, it->priority, it->preempt,
                                             it->patience > 0 ? it->patience : CUESIM_FOREVER);
  note("%s:%s", it->name, word(status));
  if (status) return;
  if ((status = cuesim_sleep(e, it->hold))) note("%s:%s", it->name, word(status));
  else CHECK_OK(cuesim_pool_release(e, pool, it->units));
}

static void begin_pool(int64_t capacity, const Customer *customers, int count) {
  begin();
  CHECK_OK(cuesim_pool_add(engine, "pool", capacity, &pool));
  for (int i = 0; i < count; i++) spawn(customer, &customers[i]);
}

static void pool_serves_by_priority_then_arrival(void) {
  const Customer customers[] = {{"a", 0, 10, 2, 0, 0, 0}, {"b", 1, 10, 3, 0, 0, 0},
                                {"c", 2, 10, 1, 0, 0, 0}, {"d", 3, 10, 2, 5, 0, 0},
                                {"e", 4, 10, 1, 0, 0, 3}};
  begin_pool(3, customers, 5);
  advance_to(50);
  cuesim_usage usage;
  CHECK_OK(cuesim_pool_usage(engine, pool, &usage));
  CHECK(usage.level == 0 && usage.max_level == 3 && usage.waiting == 0 && usage.served == 4);
  CHECK_DOUBLE(usage.mean_level, 80.0 / 50);
  CHECK_DOUBLE(usage.mean_waiting, (19.0 + 28 + 7 + 3) / 50);
  CHECK_DOUBLE(usage.mean_wait, (19.0 + 28 + 7) / 4);
  CHECK_DOUBLE(usage.max_wait, 28);
  CHECK_OK(cuesim_engine_reset_usage(engine));
  CHECK_OK(cuesim_pool_usage(engine, pool, &usage));
  CHECK(usage.served == 0 && usage.mean_level == 0 && usage.mean_wait == 0);
  EXPECT("a:ok@0 e:timeout@7 d:ok@10 b:ok@20 c:ok@30 ");
}

PROCESS(tidy_holder) {
  CHECK_OK(cuesim_pool_acquire(e, pool, 1, 0, 0, CUESIM_FOREVER));
  note("%s", word(cuesim_sleep(e, 9)));
  note("%s", word(cuesim_pool_release(e, pool, 1)));
}

PROCESS(usurper) {
  CHECK_OK(cuesim_pool_acquire(e, pool, 1, 1, 1, CUESIM_FOREVER));
  CHECK_OK(cuesim_process_cancel(e, 1));
}

static void cancellation_does_not_hide_a_preemption(void) {
  begin_pool(1, NULL, 0);
  spawn(tidy_holder, NULL);
  spawn(usurper, NULL);
  EXPECT("cancel@0 preempt@0 ");
}

static void preemption_takes_the_lowest_and_latest(void) {
  const Customer customers[] = {{"a", 0, 10, 1, 1, 0, 0}, {"b", 1, 10, 1, 1, 0, 0},
                                {"c", 2, 10, 1, 3, 0, 0}, {"d", 3, 10, 1, 2, 1, 0},
                                {"e", 4, 10, 1, 1, 1, 0}};
  begin_pool(3, customers, 5);
  EXPECT("a:ok@0 b:ok@1 c:ok@2 d:ok@3 b:preempt@3 e:ok@10 ");
}

PROCESS(victim) {
  CHECK_OK(cuesim_pool_acquire(e, pool, 1, 0, 0, CUESIM_FOREVER));
  for (int i = 0; i < 3; i++) note("%s", word(cuesim_sleep(e, 10)));
  CHECK_FAILS(cuesim_pool_release(e, pool, 1), CUESIM_ERROR_STATE, "holds 0 units of pool \"pool\"");
}

PROCESS(bully) {
  CHECK_OK(cuesim_sleep(e, 4));
  CHECK_OK(cuesim_process_interrupt(e, 1, 0));
  CHECK_OK(cuesim_pool_acquire(e, pool, 1, 1, 1, CUESIM_FOREVER));
}

static void interrupt_and_preemption_at_one_instant_are_each_seen_once(void) {
  begin_pool(1, NULL, 0);
  spawn(victim, NULL);
  spawn(bully, NULL);
  EXPECT("interrupt@4 preempt@4 ok@14 ");
}

PROCESS(hoarder) {
  for (int32_t id = 1; id <= 3; id++) CHECK_OK(cuesim_pool_acquire(e, id, 1, 0, 0, 1));
  note("%s", word(cuesim_sleep(e, 100)));
}

PROCESS(heir) {
  const int32_t id = (int32_t)(intptr_t)user;
  CHECK_OK(cuesim_pool_acquire(e, id, 1, 0, 0, CUESIM_FOREVER));
  CHECK_STATUS(cuesim_pool_acquire(e, id, 1, 0, 0, 0), CUESIM_TIMED_OUT);
  note("%d", id);
}

static void ended_process_releases_each_pool_once(void) {
  begin_pool(1, NULL, 0);
  CHECK_OK(cuesim_pool_add(engine, "second", 1, &pool));
  CHECK_OK(cuesim_pool_add(engine, "third", 1, &pool));
  CHECK_STATUS(cuesim_pool_add(engine, "third", 1, &pool), CUESIM_ERROR_ARGUMENT);
  CHECK_OK(cuesim_pool_find(engine, "second", &pool));
  CHECK_INT(pool, 2);
  const int64_t id = spawn(hoarder, NULL);
  for (intptr_t i = 1; i <= 3; i++) spawn(heir, (void *)i);
  advance_to(5);
  CHECK_OK(cuesim_process_cancel(engine, id));
  EXPECT("cancel@5 1@5 2@5 3@5 ");
}

static int released;
static void count_release(void *data) {
  released++;
  free(data);
}

/* Puts a number that is handed over by pointer. */
static cuesim_status put(int number, int32_t priority, double timeout) {
  int *data = malloc(sizeof *data);
  *data = number;
  const cuesim_message item = {.data = data, .size = sizeof *data, .release = count_release};
  const cuesim_status status = cuesim_queue_put(engine, queue, &item, priority, timeout);
  if (status) free(data);
  return status;
}

static void take(double timeout) {
  cuesim_event item;
  const cuesim_status status = cuesim_queue_take(engine, queue, 0, timeout, &item);
  if (status) note("%s", word(status));
  else note("%d", *(const int *)item.data);
}

static void begin_queue(int64_t capacity) {
  begin_pool(1, NULL, 0);
  released = 0;
  CHECK_OK(cuesim_queue_add(engine, "queue", capacity, &queue));
}

PROCESS(patient_taker) {
  take(10);
  CHECK_OK(cuesim_sleep(e, 10));
  take(10);
  take(10);
}

static void take_that_timed_out_takes_nothing_later(void) {
  begin_queue(CUESIM_UNBOUNDED);
  spawn(patient_taker, NULL);
  advance_to(15);
  CHECK_OK(put(7, 0, 0));
  advance_to(30);
  cuesim_usage usage;
  CHECK_OK(cuesim_queue_usage(engine, queue, &usage));
  CHECK(usage.served == 1 && usage.mean_wait == 5 && usage.mean_level == 5.0 / 30);
  EXPECT("timeout@10 7@20 timeout@30 ");
  CHECK_INT(released, 1);
}

PROCESS(producer) {
  for (int i = 1; i <= 3; i++) note("put%d:%s", i, word(put(i, 0, 4)));
}

static void full_queue_makes_a_put_wait(void) {
  begin_queue(1);
  spawn(producer, NULL);
  advance_to(5);
  take(0);
  advance_to(6);
  CHECK_STATUS(put(4, 0, 0), CUESIM_TIMED_OUT);
  CHECK_FAILS(put(4, 0, 1), CUESIM_ERROR_STATE, "only a process");
  EXPECT("put1:ok@0 put2:timeout@4 1@5 put3:ok@5 ");
  CHECK_INT(released, 2);
}

PROCESS(slow_taker) {
  for (int i = 0; i < 3; i++) {
    CHECK_OK(cuesim_sleep(e, 3));
    take(0);
  }
}

static void queue_of_no_capacity_is_a_rendezvous(void) {
  begin_queue(0);
  spawn(producer, NULL);
  spawn(slow_taker, NULL);
  EXPECT("1@3 put1:ok@3 2@6 put2:ok@6 3@9 put3:ok@9 ");
}

static void items_leave_by_priority_then_arrival(void) {
  begin_queue(9);
  const int32_t priorities[] = {0, 2, 0, 2, -1};
  for (int i = 0; i < 5; i++) CHECK_OK(put(i, priorities[i], 0));
  for (int i = 0; i < 6; i++) take(0);
  EXPECT("1@0 3@0 0@0 2@0 4@0 timeout@0 ");
  CHECK_INT(released, 5);
}

PROCESS(greedy) {
  const cuesim_condition all[] = {{.kind = CUESIM_FOR_UNITS, .id = pool, .units = 1},
                                  {.kind = CUESIM_FOR_ITEM, .id = queue},
                                  {.kind = CUESIM_FOR_EVENT}};
  note("%s", word(cuesim_wait_all(e, all, 3, 2)));
  take(0);
}

static void lost_wait_gives_back_what_it_gathered(void) {
  begin_queue(9);
  CHECK_OK(put(1, 0, 0));
  CHECK_OK(put(2, 0, 0));
  const Customer next = {"next", 1, 1, 1, 0, 0, 0};
  spawn(greedy, NULL);
  spawn(customer, &next);
  EXPECT("timeout@2 1@2 next:ok@2 ");
}

PROCESS(waiter) {
  void *memory = malloc(100);
  const cuesim_condition *condition = user;
  note("%s", word(condition ? cuesim_wait_any(e, condition, 1, 50, NULL) : put(1, 0, CUESIM_FOREVER)));
  free(memory);
}

static void freeing_an_engine_ends_every_kind_of_wait(void) {
  const Customer holder = {"holder", 0, 99, 1, 0, 0, 0};
  begin_queue(0);
  int32_t empty;
  CHECK_OK(cuesim_queue_add(engine, "empty", 1, &empty));
  const cuesim_condition conditions[] = {{.kind = CUESIM_FOR_DELAY, .delay = 9},
                                         {.kind = CUESIM_FOR_EVENT},
                                         {.kind = CUESIM_FOR_KEYED_EVENT},
                                         {.kind = CUESIM_FOR_PROCESS, .id = 1},
                                         {.kind = CUESIM_FOR_UNITS, .id = pool, .units = 1},
                                         {.kind = CUESIM_FOR_ITEM, .id = empty},
                                         {.kind = CUESIM_FOR_INSTANT_END}};
  spawn(customer, &holder);
  advance_to(1);
  for (int i = 0; i < 7; i++) spawn(waiter, &conditions[i]);
  spawn(waiter, NULL);
  CHECK_OK(cuesim_engine_run_events(engine, 8, NULL));
  spawn(waiter, NULL);
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_TEXT(diary, "holder:ok@0 holder:cancel@1 cancel@1 cancel@1 cancel@1 cancel@1 cancel@1 cancel@1 "
                    "cancel@1 cancel@1 ");
  CHECK_INT(released, 0);
}

int main(void) {
  RUN(pool_serves_by_priority_then_arrival);
  RUN(preemption_takes_the_lowest_and_latest);
  RUN(interrupt_and_preemption_at_one_instant_are_each_seen_once);
  RUN(cancellation_does_not_hide_a_preemption);
  RUN(ended_process_releases_each_pool_once);
  RUN(take_that_timed_out_takes_nothing_later);
  RUN(full_queue_makes_a_put_wait);
  RUN(queue_of_no_capacity_is_a_rendezvous);
  RUN(items_leave_by_priority_then_arrival);
  RUN(lost_wait_gives_back_what_it_gathered);
  RUN(freeing_an_engine_ends_every_kind_of_wait);
  return 0;
}
