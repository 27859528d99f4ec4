// Coroutines as processes.
#include "check.hpp"

namespace {

using cuesim::Coroutine;
using cuesim::Engine;
using cuesim::Process;
namespace until = cuesim::until;

struct Stage {
  std::string story;
  Engine engine;
  std::int32_t site = engine.add_component("site");
  std::int32_t pool = engine.add_pool("pool", 2);
  std::int32_t queue = engine.add_queue("queue", 1);

  void tell(const std::string& word) {
    story += word + '@' + std::to_string(static_cast<int>(engine.now())) + ' ';
  }

  template <class Body>
  std::int64_t spawn(Body body) {
    return engine.spawn(site, std::move(body));
  }

  std::string play() {
    engine.run();
    return story;
  }

  std::int64_t in_use() const { return engine.pool_usage(pool).level; }
};

/// Tells when it is destroyed.
struct Farewell {
  Stage& stage;
  const char* word;
  ~Farewell() { stage.tell(word); }
};

struct Jam {
  int code;
};

Coroutine<std::unique_ptr<int>> count_down(Engine& engine, int depth) {
  if (depth == 0) co_return std::make_unique<int>(0);
  co_await engine.sleep(1);
  auto below = co_await count_down(engine, depth - 1);
  *below += depth;
  co_return below;
}

Coroutine<int> at_once() { co_return 1; }

Process jam(Engine& engine, int code) {
  co_await engine.sleep(1);
  throw Jam{code};
}

void coroutines_nest_and_give_results() {
  Stage s;
  const auto id = s.spawn([&](Engine& engine) -> Process {
    const auto sum = co_await count_down(engine, 4);
    s.tell(std::to_string(*sum));
    int calls = 0;
    while (calls < 200000) calls += co_await at_once();
    CHECK_INT(engine.current_process(), 1);
  });
  CHECK(s.engine.is_alive(id));
  CHECK_INT(s.engine.run_process(id).executed, 5);
  CHECK(!s.engine.is_alive(id));
  CHECK_STRING(s.story, "10@4 ");
}

void exceptions_reach_the_caller_and_then_the_run() {
  Stage s;
  s.spawn([&](Engine& engine) -> Process {
    const auto held = co_await engine.acquire(s.pool);
    try {
      co_await jam(engine, 1);
    } catch (const Jam&) {
      s.tell("caught");
    }
    CHECK_THROWS(co_await engine.sleep(-1), CUESIM_ERROR_ARGUMENT, "is negative");
    CHECK_THROWS(engine.try_take(s.queue), CUESIM_ERROR_STATE, "must co_await");
    co_await jam(engine, 2);
  });
  s.spawn([&](Engine& engine) -> Process {
    const auto held = co_await engine.acquire(s.pool, 2);
    s.tell("served");
  });
  try {
    s.engine.run();
    FAIL("the run did not throw");
  } catch (const Jam& thrown) {
    CHECK_INT(thrown.code, 2);
  }
  CHECK_STRING(s.play(), "caught@1 served@2 ");
  CHECK_THROWS(s.engine.spawn(9, jam(s.engine, 3)), CUESIM_ERROR_ARGUMENT, "no component");
  s.spawn([](Engine&) -> Process { co_await std::suspend_always(); });
  CHECK_THROWS(s.engine.run(), CUESIM_ERROR_STATE, "only its engine's waits");
}

void timed_out_waits_take_nothing_later() {
  Stage s;
  s.spawn([&](Engine& engine) -> Process {
    const auto late = co_await engine.take(s.queue).timeout(10);
    CHECK(!late);
    co_await engine.sleep(10);
    const auto item = co_await engine.take(s.queue);
    s.tell(item.payload<std::string>());
    const auto next = co_await engine.take(s.queue).timeout(0);
    s.tell(std::to_string(next->payload<int>()));
  });
  s.spawn([&](Engine& engine) -> Process {
    co_await engine.sleep(15);
    co_await engine.put(s.queue, std::string("a long text, kept on the heap"));
    const auto shared = std::make_shared<int>();
    const bool found_room = co_await engine.put(s.queue, shared).timeout(1);
    CHECK(!found_room && shared.use_count() == 1);
    co_await engine.put(s.queue, 7);
  });
  CHECK_STRING(s.play(), "a long text, kept on the heap@20 7@20 ");
}

void waits_select_and_gather() {
  Stage s;
  s.engine.set_polled(s.site);
  s.spawn([&](Engine& engine) -> Process {
    const auto keyed = co_await engine.receive(1, 0, 5);
    s.tell(keyed.payload<std::string>());
    const auto which = co_await engine.any(until::delay(9), until::event(2), until::item(s.queue));
    CHECK(which == 2 && !engine.received(1) && engine.received(2)->key == 6);
    const auto silence = co_await engine.receive().timeout(1);
    CHECK(!silence);
    const auto child = s.spawn([&](Engine&) -> Process {
      s.tell("child");
      co_await s.engine.sleep(3);
    });
    co_await engine.yield();
    const bool joined = co_await engine.join(child).timeout(1);
    s.tell(joined ? "joined" : "impatient");
    std::vector both{until::process_end(child), until::units(s.pool, 2)};
    const bool in_time = co_await engine.all(both).timeout(1);
    CHECK(!in_time && s.in_use() == 0);
    co_await engine.all(both[0], both[1], until::instant_end());
    CHECK(engine.release(s.pool, 2));
    s.tell("all");
  });
  s.engine.emit({s.site, 1, 4}, 1, std::string("wrong"));
  s.engine.emit({s.site, 1, 5}, 2, std::string("right"));
  s.engine.emit({s.site, 2, 6}, 3);
  CHECK_STRING(s.play(), "right@2 child@4 impatient@5 all@7 ");
}

void processes_wait_for_tasks() {
  Engine engine(cuesim::Plan(cuesim::Scenario::parse("task t duration 5\ntask_window t 2 9")));
  std::vector<double> times;
  engine.spawn(engine.add_component("site"), [&](Engine&) -> Process {
    co_await engine.any(until::task_start(1));
    times.push_back(engine.now());
    co_await engine.any(until::task_end(1));
    times.push_back(engine.now());
  });
  engine.run();
  CHECK((times == std::vector<double>{2, 7}));
}

void preempted_units_are_not_released_again() {
  Stage s;
  const auto weak = s.spawn([&](Engine& engine) -> Process {
    auto lost = co_await engine.acquire(s.pool, 1, 0);
    const auto kept = co_await engine.acquire(s.pool, 1, 5);
    for (int signal = 0; signal < 2; ++signal) {
      try {
        co_await engine.sleep(9);
      } catch (const cuesim::Preempted& news) {
        CHECK(news.pool() == s.pool && kept && !lost);
        s.tell("lost");
      } catch (const cuesim::Interrupted& news) {
        s.tell(std::to_string(news.code()));
      }
    }
    lost = co_await engine.acquire(s.pool);
    CHECK_INT(s.in_use(), 2);
    CHECK(lost.release() && !lost.release() && s.in_use() == 1);
    s.tell("again");
  });
  s.spawn([&](Engine& engine) -> Process {
    co_await engine.sleep(1);
    const auto held = co_await engine.acquire(s.pool, 1, 3, true);
    engine.interrupt(weak, 42);
    co_await engine.sleep(2);
  });
  CHECK_STRING(s.play(), "lost@1 42@1 again@3 ");
  CHECK_INT(s.in_use(), 0);
}

Process block(Stage& s, const char* word) {
  const Farewell farewell{s, word};
  co_await s.engine.put(s.queue, std::string(40, 'x'));
  co_await s.engine.put(s.queue, std::string(40, 'y'));
  s.tell("unreachable");
}

void ending_a_process_destroys_its_frames() {
  cuesim::Held survivor;
  Stage s;
  const auto first = s.spawn([&](Engine& engine) -> Process {
    const Farewell farewell{s, "outer"};
    survivor = co_await engine.acquire(s.pool);
    co_await block(s, "inner");
  });
  s.spawn([&](Engine& engine) -> Process {
    const Farewell farewell{s, "itself"};
    engine.cancel_process(engine.current_process());
    co_await engine.sleep(1);
    s.tell("unreachable");
  });
  s.spawn(block(s, "freed"));
  CHECK_INT(s.engine.run().reason, CUESIM_STOP_STALLED);
  CHECK(contains(s.engine.process_report(), "room in queue \"queue\""));
  s.engine.advance_to(5);
  s.engine.cancel_process(first);
  s.engine.run();
  CHECK(!survivor && s.in_use() == 0);
  s.spawn(block(s, "unstarted"));
  s.engine = Engine();
  CHECK_STRING(s.story, "itself@0 inner@5 outer@5 freed@5 ");
}

void a_payload_is_refused_after_the_next_wait() {
  Stage s;
  s.spawn([&](Engine& engine) -> Process {
    co_await engine.put(s.queue, std::string("soup"));
    const cuesim::Event item = co_await engine.take(s.queue);
    s.tell(item.payload<std::string>());
    engine.emit({s.site}, 1, 2.5);
    const cuesim::Event event = co_await engine.receive();
    CHECK_THROWS(item.payload<std::string>(), CUESIM_ERROR_STATE, "copy it before");
    CHECK_DOUBLE(event.payload<double>(), 2.5);
    engine.emit({s.site}, 1, 4.0);
    co_await engine.any(until::event());
    const cuesim::Event chosen = *engine.received(1);
    CHECK_THROWS(event.payload<double>(), CUESIM_ERROR_STATE, "copy it before");
    CHECK_DOUBLE(chosen.payload<double>(), 4.0);
    co_await engine.sleep(1);
    CHECK_THROWS(chosen.payload<double>(), CUESIM_ERROR_STATE, "copy it before");
    s.tell("done");
  });
  CHECK_STRING(s.play(), "soup@0 done@3 ");
}

}  // namespace

int main() {
  RUN(coroutines_nest_and_give_results);
  RUN(exceptions_reach_the_caller_and_then_the_run);
  RUN(timed_out_waits_take_nothing_later);
  RUN(waits_select_and_gather);
  RUN(processes_wait_for_tasks);
  RUN(preempted_units_are_not_released_again);
  RUN(ending_a_process_destroys_its_frames);
  RUN(a_payload_is_refused_after_the_next_wait);
}
