// Engines from C++: lambdas, typed payloads, exceptions, moves, and the ways to run.
#include "check.hpp"

using cuesim::Engine;
using cuesim::Event;

static void events_carry_their_fields_and_payloads() {
  struct Packet {
    int hops;
    double weight;
  };
  Engine engine;
  std::string seen;
  const auto node = engine.add_component("node", [&](const Event& event) {
    if (event.type == 1) seen += std::to_string(event.payload<Packet>().hops + event.key);
    if (event.type == 2) seen += *event.payload<std::unique_ptr<std::string>>();
    CHECK_THROWS(event.payload<std::string>(), CUESIM_ERROR_ARGUMENT, "not of the type");
    CHECK_THROWS(event.payload<char>(), CUESIM_ERROR_ARGUMENT, "not of the type");
  });
  CHECK(engine.find_component("node") == node && !engine.find_component("none"));
  CHECK_STRING(engine.component_name(node), "node");
  engine.emit({node, 2}, 2, std::make_unique<std::string>(" boxed"));
  engine.emit_at({node, 1, 30}, 1, Packet{4, 0.25});
  engine.emit({node}, 3);
  CHECK_INT(engine.run().executed, 3);
  CHECK_STRING(seen, "34 boxed");
}

static void a_payload_is_destroyed_once_whatever_its_fate() {
  const auto token = std::make_shared<int>();
  {
    Engine engine;
    const auto node = engine.add_component("node", [](const Event&) {});
    engine.emit({node}, 1, token);
    const auto second = engine.emit({node}, 2, token);
    engine.emit({node}, 3, token);
    CHECK_THROWS(engine.emit({node}, -1, token), CUESIM_ERROR_ARGUMENT, "negative");
    CHECK_INT(token.use_count(), 4);
    CHECK(engine.cancel(second) && !engine.cancel(second));
    engine.advance_to(2.5);
    CHECK_INT(token.use_count(), 2);
  }
  CHECK_INT(token.use_count(), 1);
}

static void a_handlers_exception_comes_out_as_itself() {
  struct Meltdown {
    double time;
  };
  Engine engine;
  const auto core = engine.add_component("core", [](const Event& event) {
    if (event.key) throw Meltdown{event.time};
  });
  engine.emit({core, 0, 1}, 3);
  engine.emit({core}, 4);
  try {
    engine.run();
    FAIL("nothing was thrown");
  } catch (const Meltdown& meltdown) {
    CHECK_DOUBLE(meltdown.time, 3);
  }
  CHECK_INT(engine.run().executed, 1);
}

static void a_predicate_selects_what_to_cancel() {
  Engine engine;
  const auto node = engine.add_component("node");
  for (int key = 1; key <= 4; ++key) engine.emit({node, 0, key}, key);
  CHECK_INT(engine.cancel_if([](const Event& event) { return event.key % 2 == 1; }), 2);
  CHECK_THROWS(engine.cancel_if([](const Event& event) { return event.payload<int>() > 0; }),
               CUESIM_ERROR_ARGUMENT, "payload");
  CHECK(engine.pending().size() == 2 && engine.peek()->key == 2);
  engine.set_handler(node, nullptr, CUESIM_CANCEL_INCOMING);
  CHECK(!engine.peek() && engine.pending().empty());
}

static void a_handler_outlives_its_own_replacement() {
  Engine engine;
  std::string seen;
  const auto node = engine.add_component(
      "node", [&seen, own = std::string(40, 'a')](Engine& running, const Event& event) {
        running.set_handler(event.target, [&seen](const Event&) { seen += "b"; });
        CHECK_THROWS(running.run(), CUESIM_ERROR_BUSY, "running");
        seen += own.back();
      });
  engine.emit({node}, 1);
  engine.emit({node}, 2);
  engine.run();
  CHECK_STRING(seen, "ab");
}

static void handlers_follow_an_engine_that_moves() {
  Engine first, second;
  Engine* given = nullptr;
  first.emit({first.add_component("node", [&](Engine& e, const Event&) { given = &e; })}, 1);
  second = std::move(first);
  Engine third = std::move(second);
  third.run();
  CHECK(given == &third);
  CHECK_THROWS(first.run(), CUESIM_ERROR_HANDLE, "moved");
}

static void every_way_to_run_keeps_the_limits() {
  Engine engine;
  const auto node = engine.add_component("node");
  engine.set_polled(node);
  for (int i = 1; i <= 9; ++i) engine.emit({node}, i, i);
  CHECK_INT(engine.step()->payload<int>(), 1);
  CHECK_DOUBLE(engine.run_events(1).time, 2);
  CHECK_DOUBLE(engine.advance_by(1.5).time, 3.5);
  engine.stop();
  CHECK_INT(engine.run().reason, CUESIM_STOP_REQUESTED);
  engine.set_time_limit(5);
  CHECK_INT(engine.run().reason, CUESIM_STOP_TIME_LIMIT);
  engine.set_time_limit(CUESIM_FOREVER);
  engine.set_event_limit(7);
  CHECK_INT(engine.advance_to(20).reason, CUESIM_STOP_EVENT_LIMIT);
  CHECK(!engine.step() && engine.counts().pending == 2);
}

static void steps_land_on_events() {
  Engine engine;
  engine.emit({engine.add_component("node", [](const Event&) {})}, 0.25);
  std::vector<double> bounds;
  while (const auto step = engine.next_step(0.5, 1)) {
    bounds.insert(bounds.end(), {step->start, step->end});
    engine.advance_to(step->end);
  }
  CHECK((bounds == std::vector<double>{0, 0.25, 0.25, 0.75, 0.75, 1}));
}

static void the_log_reaches_a_lambda() {
  Engine engine;
  std::string lines;
  engine.set_logger(CUESIM_LOG_DELIVERY, [&](int, const char* line) { lines += line; });
  engine.set_type_name(0, "ping");
  CHECK(engine.find_type("ping") == 0 && !engine.find_type("pong") && engine.type_name(1) == "1");
  const auto node = engine.add_component("node", [](const Event&) {});
  engine.emit({node}, 1);
  engine.run();
  engine.log(CUESIM_LOG_INFO, "ready");
  CHECK(contains(lines, "ping") && contains(lines, "ready"));

  engine.set_logger(CUESIM_LOG_DELIVERY, [](int, const char*) { throw cuesim::Error(9, "full"); });
  engine.emit({node}, 1);
  CHECK_THROWS(engine.run(), 9, "full");
  engine.set_logger(CUESIM_LOG_INFO, nullptr);
  engine.log(CUESIM_LOG_INFO, "unheard");
}

static void a_run_ends_with_a_process_of_the_c_api() {
  Engine engine;
  const auto node = engine.add_component("node");
  std::int64_t process = 0;
  const auto nap = [](cuesim_engine* handle, void*) { return cuesim_sleep(handle, 2); };
  CHECK_THROWS(engine.set_stack_size(-1), CUESIM_ERROR_ARGUMENT, "-1");
  CHECK_OK(cuesim_process_spawn(engine.get(), node, nap, nullptr, &process));
  engine.emit({node}, 3);
  CHECK_DOUBLE(engine.run_process(process).time, 2);
}

int main() {
  RUN(events_carry_their_fields_and_payloads);
  RUN(a_payload_is_destroyed_once_whatever_its_fate);
  RUN(a_handlers_exception_comes_out_as_itself);
  RUN(a_predicate_selects_what_to_cancel);
  RUN(a_handler_outlives_its_own_replacement);
  RUN(handlers_follow_an_engine_that_moves);
  RUN(every_way_to_run_keeps_the_limits);
  RUN(steps_land_on_events);
  RUN(the_log_reaches_a_lambda);
  RUN(a_run_ends_with_a_process_of_the_c_api);
}
