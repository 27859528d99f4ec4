// Pools and queues as C++17 sees them, with no coroutines.
#include "check.hpp"

namespace {

void handlers_put_and_take_without_waiting() {
  cuesim::Engine engine;
  const auto queue = engine.add_queue("orders", 2);
  const auto clerk = engine.add_component("clerk", [&](const cuesim::Event& event) {
    const auto priority = static_cast<std::int32_t>(event.key);
    CHECK_INT(engine.try_put(queue, event.payload<std::string>(), priority), event.key < 3);
  });
  for (int key : {1, 2, 3}) engine.emit({clerk, 0, key}, key, std::string(40, char('a' + key)));
  engine.advance_to(4);
  CHECK_DOUBLE(engine.queue_usage(*engine.find_queue("orders")).mean_level, 1.25);
  CHECK_STRING(engine.try_take(queue)->payload<std::string>(), std::string(40, 'c'));
  CHECK_DOUBLE(engine.try_take(queue)->time, 1);
  CHECK(!engine.try_take(queue));
  engine.reset_usage();
  CHECK_INT(engine.queue_usage(queue).served, 0);
  CHECK(engine.try_put(queue, std::string(40, 'z')));
}

void waits_of_items_are_measured_after_the_warm_up() {
  cuesim::Engine engine;
  const auto queue = engine.add_queue("orders");
  engine.track_queue_waits(queue);
  engine.trace_queue(queue);
  engine.warm_up_until(2);
  for (int item = 0; item < 4; ++item) CHECK(engine.try_put(queue, item));
  for (double time : {1, 3, 6}) {
    engine.advance_to(time);
    CHECK(engine.try_take(queue));
  }
  engine.advance_to(10);
  CHECK_DOUBLE(engine.queue_wait_quantile(queue, 0), 3);
  CHECK((engine.queue_wait_histogram(queue, {4}) == std::vector<double>{1, 1}));
  CHECK(engine.queue_backlog(queue).count == 1 && engine.queue_backlog(queue).max_age == 10);
  CHECK_DOUBLE(engine.queue_usage(queue).mean_level, 13.0 / 8);
  CHECK_DOUBLE(engine.summary("queue orders level").time_weighted_mean, 13.0 / 8);
}

void items_are_chosen_and_seen_without_waiting() {
  cuesim::Engine engine;
  const auto queue = engine.add_queue("names");
  CHECK(!engine.peek_item(queue));
  for (int key : {1, 2, 3, 4}) CHECK(engine.try_put_keyed(queue, key, std::string(key, 'x')));
  CHECK_STRING(engine.try_take_keyed(queue, 2)->payload<std::string>(), "xx");
  const auto is_long = [](const cuesim::Event& item) { return item.payload<std::string>().size() > 3; };
  CHECK_INT(engine.try_take_if(queue, is_long)->key, 4);
  CHECK(!engine.try_take_if(queue, is_long) && !engine.try_take_keyed(queue, 2));
  CHECK_INT(engine.peek_item(queue)->key, 1);
  CHECK_STRING(engine.queue_items(queue).at(1).payload<std::string>(), "xxx");
}

void signals_containers_and_events_change_without_waiting() {
  cuesim::Engine engine;
  const auto tank = engine.add_container("tank", 1, 0.1), gate = engine.add_signal("gate");
  CHECK(engine.find_container("tank") == tank && engine.find_signal("gate") == gate);
  CHECK(engine.try_put_amount(tank, 0.2) && !engine.try_get_amount(tank, 0.4));
  CHECK(engine.container_level(tank) == 0.3 && engine.container_usage(tank).min_level == 0.1);
  engine.set_signal(gate, 5);
  CHECK(engine.is_set(gate) && engine.signal_value(gate) == 5);
  engine.reset_signal(gate);
  CHECK(!engine.signal_value(gate));
  const auto id = engine.emit({engine.add_component("clerk")}, 9);
  const auto moved = engine.reschedule_at(engine.reschedule(id, 1), 2);
  CHECK(engine.peek()->id == moved && engine.peek()->time == 2);
  CHECK_THROWS(engine.reschedule(id, 1), CUESIM_ERROR_NOT_PENDING, "not pending");
}

void faults_are_exceptions() {
  cuesim::Engine engine;
  const auto pool = engine.add_pool("cranes", 2);
  CHECK(engine.find_pool("cranes") == pool && !engine.find_pool("hoists"));
  CHECK_INT(engine.pool_usage(pool).level, 0);
  CHECK_THROWS(engine.add_pool("cranes", 1), CUESIM_ERROR_ARGUMENT, "already named");
  CHECK_THROWS(engine.release(pool), CUESIM_ERROR_STATE, "only a process");
  CHECK_THROWS(engine.try_take(7), CUESIM_ERROR_ARGUMENT, "no queue has the id 7");
}

}  // namespace

int main() {
  RUN(handlers_put_and_take_without_waiting);
  RUN(waits_of_items_are_measured_after_the_warm_up);
  RUN(items_are_chosen_and_seen_without_waiting);
  RUN(signals_containers_and_events_change_without_waiting);
  RUN(faults_are_exceptions);
}
