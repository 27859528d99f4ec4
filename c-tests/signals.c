/* Signals, predicates, containers and chosen items, alone and as parts of a wait for several. */
#include "model.h"

static int32_t bell, tank, queue;
static int stock;

static void begin_all(int64_t room) {
  begin();
  stock = 0;
  CHECK_OK(cuesim_signal_add(engine, "bell", &bell));
  CHECK_OK(cuesim_container_add(engine, "tank", 1, 0.3, &tank));
  CHECK_OK(cuesim_queue_add(engine, "queue", room, &queue));
}

static double level(void) {
  double amount;
  CHECK_OK(cuesim_container_level(engine, tank, &amount));
  return amount;
}

static cuesim_status put(int64_t key, int value) {
  const cuesim_message item = {.key = key, .data = &value, .size = sizeof value};
  return cuesim_queue_put(engine, queue, &item, 0, 0);
}

/* As a predicate: there is stock. As a filter: the item's value is even. */
static int32_t decide(cuesim_engine *e, int32_t place, const cuesim_event *item, void *user) {
  (void)place, (void)user;
  double time;
  CHECK_STATUS(cuesim_engine_now(e, &time), item ? CUESIM_ERROR_BUSY : CUESIM_OK);
  if (item) return *(const int *)item->data % 2 == 0;
  CHECK_STATUS(cuesim_sleep(e, 1), CUESIM_ERROR_STATE);
  return stock > 0;
}

PROCESS(listener) {
  int64_t value = 0;
  const cuesim_status status = cuesim_signal_wait(e, bell, 5, &value);
  note("%s:%d", word(status), (int)value);
}

PROCESS(buyer) {
  const cuesim_status status = cuesim_wait_until(e, bell, decide, NULL, 5);
  stock -= status == CUESIM_OK;
  note("buyer:%s", word(status));
}

static void broadcast_wakes_listeners_and_true_predicates_in_order(void) {
  begin_all(1);
  spawn(buyer, NULL);
  spawn(listener, NULL);
  spawn(buyer, NULL);
  CHECK_OK(cuesim_process_interrupt(engine, spawn(listener, NULL), 0));
  const int64_t doomed = spawn(buyer, NULL);
  advance_to(1);
  stock = 1;
  CHECK_OK(cuesim_signal_broadcast(engine, bell, 7));
  CHECK_OK(cuesim_process_cancel(engine, doomed));
  spawn(listener, NULL);
  EXPECT("interrupt:0@0 buyer:ok@1 ok:7@1 buyer:cancel@1 buyer:timeout@5 timeout:0@6 ");
}

PROCESS(gatherer) {
  const cuesim_condition wanted[] = {
      {.kind = CUESIM_FOR_AMOUNT, .id = tank, .delay = 0.1},
      {.kind = CUESIM_FOR_PUT_AMOUNT, .id = tank, .delay = 0.5},
      {.kind = CUESIM_FOR_KEYED_ITEM, .id = queue, .key = 9},
      {.kind = CUESIM_FOR_FILTERED_ITEM, .id = queue},
      {.kind = CUESIM_FOR_SIGNAL, .id = bell},
      {.kind = CUESIM_FOR_PREDICATE, .id = bell}};
  CHECK_FAILS(cuesim_wait_all(e, wanted, 6, 2), CUESIM_ERROR_ARGUMENT, "needs a test");
  CHECK_FAILS(cuesim_wait_any(e, wanted, 0, 2, NULL), CUESIM_ERROR_ARGUMENT, "the count 0");
  cuesim_status status;
  do {
    status = cuesim_wait_all_with(e, wanted, 6, decide, NULL, 2);
    cuesim_event items[3];
    int64_t count;
    CHECK_OK(cuesim_queue_items(e, queue, items, 3, &count));
    note("%s:%g:%d", word(status), level(), (int)count);
    for (int i = 0; status && i < count; i++) CHECK_INT(*(const int *)items[i].data, i + 1);
  } while (status == CUESIM_TIMED_OUT);
  cuesim_event heard;
  CHECK_OK(cuesim_wait_received(e, 5, &heard));
  CHECK(heard.key == 4 && heard.time == 3);
  int32_t which;
  CHECK_OK(cuesim_wait_any_with(e, wanted + 2, 4, decide, NULL, 2, &which));
  note("%d", which);
}

static void wait_for_all_takes_and_gives_all_or_nothing(void) {
  begin_all(3);
  for (int value = 1; value <= 3; value++) CHECK_OK(put(3 * value, value));
  spawn(gatherer, NULL);
  advance_to(1);
  CHECK_DOUBLE(level(), 0.2);
  CHECK_STATUS(cuesim_container_put(engine, tank, 0.4, 0, 0), CUESIM_TIMED_OUT);
  advance_to(3);
  stock = 1;
  CHECK_OK(cuesim_signal_broadcast(engine, bell, 4));
  EXPECT("timeout:0.3:3@2 ok:0.7:1@3 4@3 ");
}

PROCESS(filler) { note("put:%s", word(cuesim_container_put(e, tank, 0.9, 0, CUESIM_FOREVER))); }

static void put_that_took_place_is_reported_despite_cancellation(void) {
  begin_all(1);
  const int64_t first = spawn(filler, NULL), second = spawn(filler, NULL);
  advance_to(1);
  char report[256];
  CHECK_OK(cuesim_process_report(engine, report, sizeof report, NULL));
  CHECK_CONTAINS(report, "room for 0.9 in container \"tank\"");
  CHECK_FAILS(cuesim_container_get(engine, tank, 0.4, 0, 1), CUESIM_ERROR_STATE, "only a process");
  CHECK_OK(cuesim_container_get(engine, tank, 0.2, 0, 0));
  CHECK_OK(cuesim_process_cancel(engine, first));
  CHECK_OK(cuesim_process_cancel(engine, second));
  CHECK_DOUBLE(level(), 1);
  EXPECT("put:ok@1 put:cancel@1 ");
}

PROCESS(chooser) {
  cuesim_event item;
  CHECK_OK(cuesim_queue_take_if(e, queue, decide, NULL, 0, 5, &item));
  note("%d", *(const int *)item.data);
}

static void host_hands_an_item_to_a_taker_who_wants_it(void) {
  begin_all(0);
  spawn(chooser, NULL);
  advance_to(1);
  CHECK_STATUS(put(0, 3), CUESIM_TIMED_OUT);
  CHECK_OK(put(0, 4));
  EXPECT("4@1 ");
}

int main(void) {
  RUN(broadcast_wakes_listeners_and_true_predicates_in_order);
  RUN(wait_for_all_takes_and_gives_all_or_nothing);
  RUN(put_that_took_place_is_reported_despite_cancellation);
  RUN(host_hands_an_item_to_a_taker_who_wants_it);
  return 0;
}
