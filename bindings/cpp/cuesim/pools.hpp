// An engine's pools of units and queues of items.
#pragma once

#include "attempt.hpp"
#include "processes.hpp"

namespace cuesim {

/// What `Engine::acquire_all` asks of one pool: a pool's id alone stands for one unit.
struct Units {
  Units(std::int32_t of, std::int64_t how_many = 1) noexcept : pool(of), count(how_many) {}

  std::int32_t pool;
  std::int64_t count;
};

}  // namespace cuesim

namespace cuesim::detail {

struct Acquire : Patient {
  Condition wanted;

  cuesim_status begin(cuesim_engine* engine) const {
    const auto pool = static_cast<std::int32_t>(wanted.id);
    return cuesim_pool_acquire(engine, pool, wanted.units, wanted.priority, wanted.preempt,
                               timeout);
  }
  Held finish(cuesim_engine* engine, Frame& root) const { return {root, engine, wanted}; }
};

template <std::size_t count>
struct AcquireAll : Patient {
  std::array<std::int32_t, count> pools;
  std::array<std::int64_t, count> units;
  std::int32_t priority;
  bool preempt;

  cuesim_status begin(cuesim_engine* engine) const {
    return cuesim_pool_acquire_all(engine, pools.data(), count, units.data(), count, priority,
                                   preempt, timeout);
  }
  std::array<Held, count> finish(cuesim_engine* engine, Frame& root) const {
    std::array<Held, count> held;
    for (std::size_t i = 0; i < count; ++i) {
      held[i] = {root, engine, until::units(pools[i], units[i], priority)};
    }
    return held;
  }
};

struct Take : Patient {
  std::int32_t queue, priority;

  cuesim_status begin(cuesim_engine* engine) const {
    return cuesim_queue_take(engine, queue, priority, timeout, nullptr);
  }
  static Event finish(cuesim_engine* engine, Frame& root) { return received(engine, root); }
};

template <class Value>
struct Put : Patient {
  std::int32_t queue, priority;
  Parcel<Value> item;
  std::int64_t key = 0;

  cuesim_status begin(cuesim_engine* engine) const {
    cuesim_message message = item.attached_to({});
    message.key = key;
    return cuesim_queue_put(engine, queue, &message, priority, timeout);
  }
  void finish(cuesim_engine*, Frame&) { item.hand_over(); }
};

template <class Self>
class Pools {
 public:
#include "generated/pools.inc"

  /// Gives a `Held`. With `preempt`, the request may take the units of lower priorities.
  Wait<Acquire> acquire(std::int32_t pool, std::int64_t units = 1, std::int32_t priority = 0,
                        bool preempt = false) {
    return {handle(this), {{}, until::units(pool, units, priority, preempt)}};
  }

  /// Gives an array with a `Held` for each of several pools, whose units are taken in one step, so
  /// that none is held meanwhile: `acquire_all(std::array{crane, berth})`, or with `Units`.
  template <class Wanted, std::size_t count>
  Wait<AcquireAll<count>> acquire_all(const std::array<Wanted, count>& wanted,
                                      std::int32_t priority = 0, bool preempt = false) {
    AcquireAll<count> request{{}, {}, {}, priority, preempt};
    for (std::size_t i = 0; i < count; ++i) {
      const Units units = wanted[i];
      request.pools[i] = units.pool;
      request.units[i] = units.count;
    }
    return {handle(this), request};
  }

  /// Gives back units that came from `any` or `all`. False if they had been pre-empted.
  bool release(std::int32_t pool, std::int64_t units = 1) {
    return succeeded(cuesim_pool_release(handle(this), pool, units), CUESIM_PREEMPTED);
  }

  /// Waits for room for a value of any movable type. If it gets none, the value is destroyed.
  template <class Given, class Value = std::decay_t<Given>>
  Wait<Put<Value>> put(std::int32_t queue, Given&& value, std::int32_t priority = 0) {
    return put_keyed<Given, Value>(queue, 0, std::forward<Given>(value), priority);
  }

  /// As `put`, with a key by which the item can be taken.
  template <class Given, class Value = std::decay_t<Given>>
  Wait<Put<Value>> put_keyed(std::int32_t queue, std::int64_t key, Given&& value,
                             std::int32_t priority = 0) {
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
    static_assert(std::is_lvalue_reference_v<Given> || !std::is_aggregate_v<Value> ||
                      std::is_trivially_destructible_v<Value>,
                  "this GCC destroys a temporary aggregate within co_await twice: pass a variable, "
                  "or give the type a constructor");
#endif
    return {handle(this), {{}, queue, priority, Parcel<Value>(std::forward<Given>(value)), key}};
  }

  /// Gives an `Event` whose time is when it was put. Its payload lasts until the next wait or take.
  Wait<Take> take(std::int32_t queue, std::int32_t priority = 0) {
    return {handle(this), {{}, queue, priority}};
  }

  /// As `put` without waiting, for handlers and the host. False if there is no room.
  template <class Value>
  [[nodiscard]] bool try_put(std::int32_t queue, Value value, std::int32_t priority = 0) {
    return try_put_keyed(queue, 0, std::move(value), priority);
  }

  template <class Value>
  [[nodiscard]] bool try_put_keyed(std::int32_t queue, std::int64_t key, Value value,
                                   std::int32_t priority = 0) {
    Put<Value> request{{}, queue, priority, Parcel<Value>(std::move(value)), key};
    if (!attempt("try_put", handle(this), request)) return false;
    request.item.hand_over();
    return true;
  }

  /// As `take` without waiting, for handlers and the host.
  std::optional<Event> try_take(std::int32_t queue) {
    Take request{{}, queue, 0};
    return attempt_take("try_take", handle(this), request);
  }

 private:
  static bool succeeded(cuesim_status status, cuesim_status no_fault) {
    if (status != no_fault) check(status);
    return status == CUESIM_OK;
  }
};

}  // namespace cuesim::detail
