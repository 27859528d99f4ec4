// An engine's clock and limits, and the ways to run it.
#pragma once

#include "callbacks.hpp"

namespace cuesim {

/// One step of the host's own time loop.
struct Step {
  double start;
  double end;
};

namespace detail {

template <class Self>
class Running {
 public:
#include "generated/running.inc"

  /// Delivers one event, and also returns it. Its payload lasts until the engine runs again.
  std::optional<Event> step() {
    Event event{};
    const bool delivered = deliver<Outcome>(this, cuesim_engine_step, &event).executed > 0;
    return delivered ? std::optional(event) : std::nullopt;
  }

  /// The host's next step of `dt` on its way to `until`, cut short at the next event, or nothing
  /// when the host is done. The host integrates over it, then calls `advance_to` with its end.
  std::optional<Step> next_step(double dt, double until) {
    const double end = deliver<double>(this, cuesim_engine_limit_step, dt, until);
    const double start = now();
    return end > start ? std::optional(Step{start, end}) : std::nullopt;
  }
};

}  // namespace detail
}  // namespace cuesim
