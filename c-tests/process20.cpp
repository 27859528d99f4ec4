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

void shift_ends_for_a_joint_holder() {
  Stage s;
  const auto crane = s.engine.add_pool("crane", 1);
  s.engine.track_pool_waits(crane);
  s.engine.trace_pool(crane);
  s.spawn([&](Engine& engine) -> Process {
    const std::array<cuesim::Units, 2> wanted{{{s.pool, 2}, crane}};
    const auto held = co_await engine.acquire_all(wanted).timeout(1);
    try {
      co_await engine.sleep(9);
    } catch (const cuesim::Preempted& news) {
      CHECK(news.pool() == crane && news.loss().by == 2 && engine.preemption(crane).time == 3);
      CHECK(held && (*held)[0] && !(*held)[1] && s.in_use() == 2);
    }
    const auto again = co_await engine.acquire(crane);
    s.tell("again");
  });
  s.spawn([&](Engine& engine) -> Process {
    co_await engine.sleep(3);
    CHECK_INT(engine.pool_holders(crane).at(0).process, 1);
    engine.set_pool_capacity(crane, 0, true);
    co_await engine.sleep(5);
    CHECK(engine.pool_waiters(crane).size() == 1 && engine.pool_backlog(crane).max_age == 5);
    engine.set_pool_capacity(crane, 1);
  });
  CHECK_STRING(s.play(), "again@8 ");
  CHECK_DOUBLE(s.engine.pool_utilisation(crane).share, 1);
  CHECK_DOUBLE(s.engine.pool_wait_quantile(crane, 1), 5);
  CHECK((s.engine.pool_wait_histogram(crane, {1}) == std::vector<double>{1, 1}));
  CHECK_DOUBLE(s.engine.summary("pool crane capacity").time_weighted_mean, 3.0 / 8);
}

void held_units_go_back_only_from_their_own_process() {
  cuesim::Held passed;
  Stage s;
  s.spawn([&](Engine& engine) -> Process {
    passed = co_await engine.acquire(s.pool);
    co_await engine.sleep(5);
  });
  s.spawn([&](Engine& engine) -> Process {
    co_await engine.sleep(1);
    const cuesim::Held mine = std::move(passed);
  });
  CHECK_THROWS(s.engine.run(), CUESIM_ERROR_STATE, "a Held of process 1 was released");
  CHECK(s.engine.now() == 1 && s.in_use() == 1);
  s.engine.run();
  CHECK_INT(s.in_use(), 0);
}

void children_give_their_values_and_exceptions() {
  Stage s;
  s.engine.set_results_kept(9);
  const auto boss = s.engine.spawn(s.site, "boss", [&](Engine& engine) -> Process {
    const auto sum = engine.spawn_child(s.site, count_down(engine, 3));
    const auto jammed = engine.spawn_child(s.site, [](Engine& own) { return jam(own, 4); });
    CHECK_THROWS(sum.take(), CUESIM_ERROR_STATE, "yet to end");
    try {
      co_await jammed.join();
    } catch (const Jam& thrown) {
      s.tell(std::to_string(thrown.code));
    }
    CHECK_THROWS(co_await engine.join(jammed.id()), CUESIM_PROCESS_FAILED, "process 3 failed");
    const auto total = co_await sum.join();
    engine.set_result(*total);
    s.tell(engine.process_name(engine.current_process()));
  });
  CHECK_STRING(s.play(), "4@1 boss@3 ");
  CHECK_DOUBLE(s.engine.process_result(boss), 6);
  const auto orphan = s.spawn([](Engine& engine) -> Process { co_return engine.fail_process("lost"); });
  CHECK_THROWS(s.engine.run(), CUESIM_ERROR_HANDLER, "nobody waiting for it: lost");
  CHECK_STRING(s.engine.process_failure(orphan), "lost");
}

Process take_twice(Engine& engine, std::int32_t pool) {
  const auto first = co_await engine.acquire(pool);
  const auto second = co_await engine.acquire(pool);
}

void failed_replications_say_why() {
  cuesim::Study study(2);
  const auto model = [](cuesim::Replication& run) {
    Engine& engine = run.engine;
    if (!engine.find_pool("dock") && run.number == 2) throw std::runtime_error("no berth");
    engine.set_fail_on_deadlock();
    CHECK(engine.deadlock_report().empty());
    engine.spawn(engine.add_component("port"), "tug", take_twice(engine, engine.add_pool("dock", 1)));
    engine.advance_to(9);
  };
  CHECK_THROWS(study.run(model), CUESIM_ERROR_DEADLOCK, "deadlock since 0");
  CHECK(contains(study.failure(1), "of pool \"dock\", held by process 1 \"tug\""));
  CHECK(contains(study.failure(2), "no berth") && !contains(study.failure(2), "dock"));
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
  RUN(shift_ends_for_a_joint_holder);
  RUN(held_units_go_back_only_from_their_own_process);
  RUN(children_give_their_values_and_exceptions);
  RUN(failed_replications_say_why);
  RUN(a_payload_is_refused_after_the_next_wait);
}
