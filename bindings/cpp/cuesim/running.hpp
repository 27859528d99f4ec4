// An engine's clock and limits, and the ways to run it.
#pragma once

#include "callbacks.hpp"

namespace cuesim {

using Counts = cuesim_counts;
using Outcome = cuesim_outcome;

/// One step of the host's own time loop.
struct Step {
  double start;
  double end;
};

namespace detail {

template <class Self>
class Running {
 public:
  double now() const { return ask<double>(cuesim_engine_now, handle(this)); }
  Counts counts() const { return ask<Counts>(cuesim_engine_counts, handle(this)); }

  void set_time_limit(double time) { check(cuesim_engine_set_time_limit(handle(this), time)); }
  void set_event_limit(std::int64_t count) {
    check(cuesim_engine_set_event_limit(handle(this), count));
  }
  void set_stack_size(std::int64_t bytes) {
    check(cuesim_engine_set_stack_size(handle(this), bytes));
  }

  Outcome run() { return deliver<Outcome>(cuesim_engine_run); }
  Outcome run_events(std::int64_t count) {
    return deliver<Outcome>(cuesim_engine_run_events, count);
  }
  Outcome run_process(std::int64_t process) {
    return deliver<Outcome>(cuesim_engine_run_process, process);
  }
  Outcome advance_to(double time) { return deliver<Outcome>(cuesim_engine_advance_to, time); }
  Outcome advance_by(double duration) {
    return deliver<Outcome>(cuesim_engine_advance_by, duration);
  }

  /// Delivers one event, and also returns it. Its payload lasts until the engine runs again.
  std::optional<Event> step() {
    Event event{};
    const bool delivered = deliver<Outcome>(cuesim_engine_step, &event).executed > 0;
    return delivered ? std::optional(event) : std::nullopt;
  }

  /// The host's next step of `dt` on its way to `until`, cut short at the next event, or nothing
  /// when the host is done. The host integrates over it, then calls `advance_to` with its end.
  std::optional<Step> next_step(double dt, double until) {
    const double end = deliver<double>(cuesim_engine_limit_step, dt, until);
    const double start = now();
    return end > start ? std::optional(Step{start, end}) : std::nullopt;
  }

  /// Asks the run to stop after the current event.
  void stop() { check(cuesim_engine_stop(handle(this))); }

 private:
  template <class Result, class Function, class... Arguments>
  Result deliver(Function function, Arguments... arguments) {
    Result result{};
    // Found first, since a handler may move the engine.
    Callbacks& handlers = callbacks(this);
    handlers.check_run(function(handle(this), arguments..., &result));
    return result;
  }
};

}  // namespace detail
}  // namespace cuesim
