// Coroutines that await in a condition and have no local variable, whose frames GCC 12.2 lays out
// wrongly. Each body must stay free of local variables, so none of them uses a CHECK.
#include "check.hpp"

namespace {

using cuesim::Coroutine;
using cuesim::Engine;
using cuesim::Process;
namespace until = cuesim::until;

/// Events of type 1 arrive at the times 1, 2 and 3.
struct Stage {
  std::string story;
  Engine engine;
  std::int32_t site = engine.add_component("site");

  Stage() {
    for (double time : {1, 2, 3}) engine.emit({site, 1}, time);
  }

  void tell(const char* word) {
    story += word + ('@' + std::to_string(static_cast<int>(engine.now()))) + ' ';
  }
};

std::string story_of(Process (*body)(Stage&)) {
  Stage s;
  const auto id = s.engine.spawn(s.site, body(s));
  s.engine.run();
  CHECK(!s.engine.is_alive(id));
  return s.story;
}

Process in_if(Stage& s) {
  if (co_await s.engine.receive(1).timeout(4)) s.tell("got");
}

Process in_else_if(Stage& s) {
  if (co_await s.engine.receive(2).timeout(4)) {
    s.tell("wrong");
  } else if (!co_await s.engine.receive(2).timeout(4)) {
    s.tell("none");
  }
}

Process in_while(Stage& s) {
  while (co_await s.engine.receive(1).timeout(4)) s.tell("got");
}

Process in_do(Stage& s) {
  do {
    s.tell("turn");
  } while (co_await s.engine.receive(1).timeout(4));
}

Process in_for(Stage& s) {
  for (; co_await s.engine.receive(1).timeout(4);) s.tell("got");
}

Process in_switch(Stage& s) {
  switch (co_await s.engine.any(until::delay(5), until::event(1))) {
    case 2: s.tell("event"); break;
    default: s.tell("wrong");
  }
}

Process in_logic(Stage& s) {
  if (co_await s.engine.receive(1).timeout(4) && co_await s.engine.receive(1).timeout(4)) {
    s.tell("both");
  }
  if (co_await s.engine.receive(1).timeout(4) || co_await s.engine.receive(1).timeout(4)) {
    s.tell("either");
  }
}

void each_statement_may_await_in_its_condition() {
  CHECK_STRING(story_of(in_if), "got@1 ");
  CHECK_STRING(story_of(in_else_if), "none@8 ");
  CHECK_STRING(story_of(in_while), "got@1 got@2 got@3 ");
  CHECK_STRING(story_of(in_do), "turn@0 turn@1 turn@2 turn@3 ");
  CHECK_STRING(story_of(in_for), "got@1 got@2 got@3 ");
  CHECK_STRING(story_of(in_switch), "event@1 ");
  CHECK_STRING(story_of(in_logic), "both@2 either@3 ");
}

template <class Result>
Coroutine<Result> events_heard(Stage& s) {
  if (co_await s.engine.receive(1).timeout(4)) co_return 1;
  co_return 0;
}

/// Its conditions have several sizes, and one result needs more alignment than a pointer.
Process in_both_caller_and_callee(Stage& s) {
  if (co_await events_heard<bool>(s)) s.tell("bool");
  switch (co_await events_heard<std::int64_t>(s)) {
    case 1: s.tell("integer");
  }
  if (co_await events_heard<long double>(s) > 0) s.tell("real");
  switch (co_await events_heard<std::int64_t>(s)) {
    case 0: s.tell("none");
  }
}

void such_coroutines_nest_and_give_results() {
  CHECK_STRING(story_of(in_both_caller_and_callee), "bool@1 integer@2 real@3 none@7 ");
}

void a_lambda_may_be_one() {
  Stage s;
  s.engine.spawn(s.site, [&](Engine& engine) -> Process {
    if (co_await engine.receive(1).timeout(4)) s.tell("got");
  });
  s.engine.run();
  CHECK_STRING(s.story, "got@1 ");
}

Process holding(Stage& s, std::shared_ptr<int> token) {
  if (co_await s.engine.receive(1).timeout(4)) throw *token;
}

void their_frames_are_destroyed_however_they_end() {
  const auto token = std::make_shared<int>(7);
  Stage s;
  static_cast<void>(holding(s, token));
  CHECK_INT(token.use_count(), 1);

  const auto cancelled = s.engine.spawn(s.site, holding(s, token));
  s.engine.advance_to(0.5);
  CHECK_INT(token.use_count(), 2);
  s.engine.cancel_process(cancelled);
  s.engine.advance_to(0.75);
  CHECK_INT(token.use_count(), 1);

  s.engine.spawn(s.site, holding(s, token));
  try {
    s.engine.run();
    FAIL("%s", "the process did not throw");
  } catch (int thrown) {
    CHECK_INT(thrown, 7);
  }
  CHECK_INT(token.use_count(), 1);
}

}  // namespace

int main() {
  RUN(each_statement_may_await_in_its_condition);
  RUN(such_coroutines_nest_and_give_results);
  RUN(a_lambda_may_be_one);
  RUN(their_frames_are_destroyed_however_they_end);
}
