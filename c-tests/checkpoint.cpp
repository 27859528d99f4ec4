// Checkpoints and clones from C++.
#include "check.hpp"

using cuesim::Engine;

static void every_kind_of_copy_goes_on_as_the_original_would() {
  Engine engine(5);
  engine.emit({engine.add_component("node")}, 3, 2.5);
  engine.set_checkpoint_data(std::vector{280.0, 12.5});
  engine.save_checkpoint("engine.checkpoint");
  Engine copies[] = {Engine::load_checkpoint("engine.checkpoint"), Engine::unpack(engine.pack()),
                     engine.clone()};
  for (Engine& copy : copies) {
    CHECK_INT(copy.digest(), engine.digest());
    CHECK((copy.checkpoint_data<double>() == std::vector{280.0, 12.5}));
    double heard = 0;
    copy.set_handler(*copy.find_component("node"), [&](Engine& own, const cuesim::Event& event) {
      CHECK(&own == &copy);
      heard = event.payload<double>();
    });
    copy.run();
    CHECK(heard == 2.5 && copy.digest() != engine.digest());
  }
}

static void the_schedules_digest_ignores_records() {
  Engine engine{cuesim::Plan(cuesim::Scenario::parse("task a duration 1"))};
  Engine copy = engine.clone();
  copy.observe("volts", 1);
  CHECK(copy.schedule_digest() == engine.schedule_digest() && copy.digest() != engine.digest());
  copy.drop_task(1);
  CHECK(copy.schedule_digest() != engine.schedule_digest());
}

static void a_rewound_engine_keeps_its_handlers() {
  Engine engine;
  int heard = 0;
  engine.emit({engine.add_component("node", [&](const cuesim::Event&) { ++heard; })}, 3);
  const Engine snapshot = engine.clone();
  engine.run();
  engine.rewind(snapshot);
  engine.run();
  CHECK_INT(heard, 2);
}

static void what_cannot_be_saved_or_read_is_refused() {
  Engine engine;
  CHECK(engine.checkpoint_data<double>().empty());
  engine.set_checkpoint_data(std::vector{'x'});
  CHECK_THROWS(engine.checkpoint_data<double>(), CUESIM_ERROR_ARGUMENT, "not of the type");
  CHECK_THROWS(Engine::unpack({}), CUESIM_ERROR_FORMAT, "checkpoint");
  engine.emit({engine.add_component("node")}, 1, std::string("boxed"));
  CHECK_THROWS(engine.pack(), CUESIM_ERROR_STATE, "payload");
}

int main() {
  RUN(every_kind_of_copy_goes_on_as_the_original_would);
  RUN(the_schedules_digest_ignores_records);
  RUN(a_rewound_engine_keeps_its_handlers);
  RUN(what_cannot_be_saved_or_read_is_refused);
}
