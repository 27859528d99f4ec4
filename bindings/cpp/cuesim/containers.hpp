// An engine's containers of a continuous quantity.
#pragma once

#include "attempt.hpp"
#include "processes.hpp"

namespace cuesim {
namespace until {

/// The amount is got from the container.
inline Condition amount(std::int32_t container, double wanted, std::int32_t priority = 0) noexcept {
  Condition condition = detail::condition(CUESIM_FOR_AMOUNT, container);
  condition.delay = wanted;
  condition.priority = priority;
  return condition;
}

/// The amount is put. Its room is reserved until the whole wait is met.
inline Condition put_amount(std::int32_t container, double given, std::int32_t priority = 0) noexcept {
  Condition condition = amount(container, given, priority);
  condition.kind = CUESIM_FOR_PUT_AMOUNT;
  return condition;
}

}  // namespace until

namespace detail {

struct Transfer : Patient {
  decltype(&cuesim_container_put) function;
  std::int32_t container, priority;
  double amount;

  cuesim_status begin(cuesim_engine* engine) const {
    return function(engine, container, amount, priority, timeout);
  }
};

template <class Self>
class Containers {
 public:
#include "generated/containers.inc"

  /// Adds an amount, waiting until all of it fits.
  Wait<Transfer> put_amount(std::int32_t container, double amount, std::int32_t priority = 0) {
    return {handle(this), {{}, cuesim_container_put, container, priority, amount}};
  }

  /// Removes an amount, waiting until all of it is there.
  Wait<Transfer> get_amount(std::int32_t container, double amount, std::int32_t priority = 0) {
    return {handle(this), {{}, cuesim_container_get, container, priority, amount}};
  }

  /// As `put_amount` without waiting, for handlers and the host. False if it would have to wait.
  [[nodiscard]] bool try_put_amount(std::int32_t container, double amount, std::int32_t priority = 0) {
    Transfer request{{}, cuesim_container_put, container, priority, amount};
    return attempt("try_put_amount", handle(this), request);
  }

  [[nodiscard]] bool try_get_amount(std::int32_t container, double amount, std::int32_t priority = 0) {
    Transfer request{{}, cuesim_container_get, container, priority, amount};
    return attempt("try_get_amount", handle(this), request);
  }
};

}  // namespace detail
}  // namespace cuesim
