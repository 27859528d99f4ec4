// C++ code on the stacks of C processes: each stack handles its own exceptions.
#include <stdexcept>

#include "check.hpp"

static std::string story;

static std::int32_t wait_while_catching(cuesim_engine* engine, void* name) {
  try {
    try {
      throw std::runtime_error(std::string(100, '.') + static_cast<const char*>(name));
    } catch (const std::exception& error) {
      // The first to catch is the first to finish, which is not the order of one stack.
      CHECK_OK(cuesim_sleep(engine, 1));
      CHECK_OK(cuesim_yield(engine));
      story += error.what() + 100;
      throw;
    }
  } catch (const std::exception& error) {
    story += error.what() + 100;
  }
  CHECK(!std::current_exception());
  return 0;
}

static void processes_wait_inside_catch_blocks() {
  cuesim::Engine engine;
  const auto home = engine.add_component("home");
  char names[][2] = {"a", "b", "c"};
  for (char* name : names) {
    CHECK_OK(cuesim_process_spawn(engine.get(), home, wait_while_catching, name, nullptr));
  }
  try {
    throw std::logic_error("the host's");
  } catch (const std::logic_error&) {
    const auto own = std::current_exception();
    engine.advance_to(0);
    CHECK(std::current_exception() == own);
  }
  CHECK(!std::current_exception());
  engine.run();
  CHECK_STRING(story, "aabbcc");
}

static std::int32_t wait_while_unwinding(cuesim_engine* engine, void*) {
  struct Sleeper {
    cuesim_engine* engine;
    ~Sleeper() {
      CHECK_OK(cuesim_sleep(engine, 1));
      CHECK_INT(std::uncaught_exceptions(), 1);
    }
  };
  try {
    const Sleeper sleeper{engine};
    throw 1;
  } catch (int) {
  }
  return 0;
}

static void processes_wait_in_destructors_during_unwinding() {
  cuesim::Engine engine;
  const auto home = engine.add_component("home");
  for (int i = 0; i < 2; ++i) {
    CHECK_OK(cuesim_process_spawn(engine.get(), home, wait_while_unwinding, nullptr, nullptr));
  }
  engine.advance_to(0);
  CHECK_INT(std::uncaught_exceptions(), 0);
  CHECK_INT(engine.run().executed, 2);
}

// AddressSanitizer marks the gaps around a frame's variables, and has to be told of a stack to
// clear the marks of frames that never return.
[[gnu::noinline]] static void descend(cuesim_engine* engine, int depth, bool throws) {
  volatile char marked[33] = {};
  if (depth > 0) descend(engine, depth - 1, throws);
  if (throws) throw 1;
  while (marked[depth] == 0) cuesim_sleep(engine, 1);
}

[[gnu::noinline]] static void use_the_stack() {
  char text[8000];
  CHECK_INT(snprintf(text, sizeof text, "%7999d", 1), 7999);
}

static std::int32_t leave_frames_behind(cuesim_engine* engine, void* throws) {
  use_the_stack();
  try {
    descend(engine, 20, throws != nullptr);
  } catch (int) {
    CHECK_OK(cuesim_sleep(engine, 1));
  }
  use_the_stack();
  return 0;
}

static void stack_is_clean_after_a_throw_and_after_an_abandoned_process() {
  cuesim::Engine engine;
  const auto home = engine.add_component("home");
  std::int64_t stubborn;
  CHECK_OK(cuesim_process_spawn(engine.get(), home, leave_frames_behind, nullptr, &stubborn));
  engine.advance_to(1);
  engine.cancel_process(stubborn);
  engine.advance_to(2);
  for (int i = 0; i < 2; ++i) {
    CHECK_OK(cuesim_process_spawn(engine.get(), home, leave_frames_behind, &engine, nullptr));
  }
  CHECK_INT(engine.run().reason, CUESIM_STOP_EMPTY);
}

int main() {
  RUN(processes_wait_inside_catch_blocks);
  RUN(processes_wait_in_destructors_during_unwinding);
  RUN(stack_is_clean_after_a_throw_and_after_an_abandoned_process);
}
