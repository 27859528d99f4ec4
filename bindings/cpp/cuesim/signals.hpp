// An engine's signals, and waits for the model's own state.
#pragma once

#include "tested.hpp"

namespace cuesim {
namespace until {

/// The signal's value is the key of what the condition receives.
inline Condition signal(std::int32_t id) noexcept { return detail::condition(CUESIM_FOR_SIGNAL, id); }

/// `predicate()` is true, now or after a broadcast of the signal.
template <class Predicate>
TestedCondition holds(std::int32_t signal_id, Predicate&& predicate) {
  detail::require_safe_temporary<Predicate>();
  return {detail::condition(CUESIM_FOR_PREDICATE, signal_id),
          [test = std::forward<Predicate>(predicate)](const cuesim_event*) mutable {
            return static_cast<bool>(test());
          }};
}

}  // namespace until

namespace detail {

struct Hear : Patient {
  std::int32_t signal;

  cuesim_status begin(cuesim_engine* engine) const {
    return cuesim_signal_wait(engine, signal, timeout, nullptr);
  }
  static std::int64_t finish(cuesim_engine* engine, Frame& root) { return received(engine, root).key; }
};

struct Until : Testing<1> {
  using Testing::Testing;

  cuesim_status begin(cuesim_engine* engine) {
    const auto signal = static_cast<std::int32_t>(tests.conditions[0].id);
    return cuesim_wait_until(engine, signal, Tests<1>::call, &tests, timeout);
  }
  void finish(cuesim_engine*, Frame&) const { tests.rethrow(); }
};

template <class Self>
class Signals {
 public:
#include "generated/signals.inc"

  /// Waits until a signal is broadcast or set, and gives its value.
  Wait<Hear> wait_signal(std::int32_t signal) { return {handle(this), {{}, signal}}; }

  /// Waits until `predicate()` is true. That is asked now, and after each broadcast of `signal`.
  template <class Predicate>
  Wait<Until> wait_until(std::int32_t signal, Predicate&& predicate) {
    return {handle(this), Until(until::holds(signal, std::forward<Predicate>(predicate)))};
  }

  /// As `any`, where conditions may come from `until::holds` and `until::item_if`.
  template <class... Each>
  Wait<AnyWith<sizeof...(Each)>> any_with(Each... each) {
    return {handle(this), AnyWith<sizeof...(Each)>(TestedCondition(std::move(each))...)};
  }

  /// The same for `all`.
  template <class... Each>
  Wait<AllWith<sizeof...(Each)>> all_with(Each... each) {
    return {handle(this), AllWith<sizeof...(Each)>(TestedCondition(std::move(each))...)};
  }
};

}  // namespace detail
}  // namespace cuesim
