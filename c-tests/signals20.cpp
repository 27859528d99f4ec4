// Signals, predicates, containers and chosen items, as coroutines await them.
#include "check.hpp"

namespace {

using cuesim::Engine;
using cuesim::Event;
using cuesim::Process;
namespace until = cuesim::until;

struct Shop {
  std::string story;
  int stock = 0;
  Engine engine;
  std::int32_t site = engine.add_component("site"), bell = engine.add_signal("bell");
  std::int32_t tank = engine.add_container("tank", 1), queue = engine.add_queue("queue");

  void tell(std::int64_t number) {
    story += std::to_string(number) + '@' + std::to_string(static_cast<int>(engine.now())) + ' ';
  }
};

/// Each second: more stock, a broadcast, a tenth of the tank, and an item.
Process supply(Shop& s) {
  for (int round = 1; round <= 9; ++round) {
    co_await s.engine.sleep(1);
    s.engine.broadcast(s.bell, ++s.stock);
    co_await s.engine.put_amount(s.tank, 0.1);
    co_await s.engine.put_keyed(s.queue, round, 10 * round);
  }
}

Process demand(Shop& s, std::shared_ptr<int> least) {
  Engine& engine = s.engine;
  const auto is_large = [least](const Event& item) { return item.payload<int>() >= *least; };
  s.tell(co_await engine.wait_signal(s.bell));
  co_await engine.wait_until(s.bell, [&] { return s.stock == 2; });
  co_await engine.get_amount(s.tank, 0.3);
  s.tell((co_await engine.take_keyed(s.queue, 2)).payload<int>());
  s.tell((co_await engine.take_if(s.queue, is_large).timeout(5))->key);
  s.tell(co_await engine.wait_until(s.bell, [] { return false; }).timeout(0.5));
  s.tell(co_await engine.any_with(until::amount(s.tank, 1), until::item_if(s.queue, is_large)));
  co_await engine.all_with(until::holds(s.bell, [&] { return s.stock > 6; }), until::signal(s.bell),
                           until::keyed_item(s.queue, 1), until::put_amount(s.tank, 0.1));
  s.tell(engine.received(2)->key);
  co_await engine.take_if(s.queue, [](const Event&) -> bool { throw 7; });
}

void each_wait_gives_its_result_or_what_its_test_threw() {
  Shop s;
  const auto least = std::make_shared<int>(40);
  s.engine.track_container_waits(s.tank);
  s.engine.trace_container(s.tank);
  s.engine.spawn(s.site, supply(s));
  s.engine.spawn(s.site, demand(s, least));
  try {
    s.engine.run();
    FAIL("%s", "the filter did not throw");
  } catch (int thrown) {
    CHECK_INT(thrown, 7);
  }
  CHECK_STRING(s.story, "1@1 20@3 4@4 0@4 2@5 6@7 ");
  CHECK_DOUBLE(s.engine.container_level(s.tank), 0.5);
  CHECK_DOUBLE(s.engine.container_wait_quantile(s.tank, 1), 1);
  CHECK((s.engine.container_wait_histogram(s.tank, {2}) == std::vector<double>{1, 0}));
  CHECK_INT(s.engine.container_backlog(s.tank).count, 0);
  CHECK_DOUBLE(s.engine.summary("container tank waiting").maximum, 1);
  CHECK_INT(least.use_count(), 1);
}

void cancelled_wait_destroys_its_test_once() {
  Shop s;
  const auto least = std::make_shared<int>(99);
  s.engine.spawn(s.site, supply(s));
  const auto id = s.engine.spawn(s.site, demand(s, least));
  s.engine.advance_to(5);
  s.engine.cancel_process(id);
  s.engine.run();
  CHECK_INT(least.use_count(), 1);
  CHECK_INT(s.engine.queue_usage(s.queue).level, 8);
}

}  // namespace

int main() {
  RUN(each_wait_gives_its_result_or_what_its_test_threw);
  RUN(cancelled_wait_destroys_its_test_once);
}
