// An engine's processes, and what they can wait for apart from pools and queues.
#pragma once

#include <array>

#include "wait.hpp"

namespace cuesim {

using Condition = cuesim_condition;

namespace detail {

inline Condition condition(std::int32_t kind, std::int64_t id = 0) noexcept {
  Condition made{};
  made.kind = kind;
  made.id = id;
  return made;
}

}  // namespace detail

/// The conditions of `Engine::any` and `Engine::all`.
namespace until {

inline Condition delay(double seconds) noexcept {
  Condition condition = detail::condition(CUESIM_FOR_DELAY);
  condition.delay = seconds;
  return condition;
}

inline Condition event(std::int32_t type = CUESIM_ANY_TYPE, std::int32_t source = 0,
                       std::optional<std::int64_t> key = std::nullopt) noexcept {
  Condition condition = detail::condition(key ? CUESIM_FOR_KEYED_EVENT : CUESIM_FOR_EVENT);
  condition.type = type;
  condition.source = source;
  condition.key = key.value_or(0);
  return condition;
}

inline Condition item(std::int32_t queue, std::int32_t priority = 0) noexcept {
  Condition condition = detail::condition(CUESIM_FOR_ITEM, queue);
  condition.priority = priority;
  return condition;
}

/// Units gained in this way have no `Held`: `Engine::release` gives them back.
inline Condition units(std::int32_t pool, std::int64_t count = 1, std::int32_t priority = 0,
                       bool preempt = false) noexcept {
  Condition condition = detail::condition(CUESIM_FOR_UNITS, pool);
  condition.units = count;
  condition.priority = priority;
  condition.preempt = preempt;
  return condition;
}

inline Condition instant_end() noexcept { return detail::condition(CUESIM_FOR_INSTANT_END); }
inline Condition process_end(std::int64_t process) noexcept {
  return detail::condition(CUESIM_FOR_PROCESS, process);
}
inline Condition task_start(std::int32_t task) noexcept {
  return detail::condition(CUESIM_FOR_TASK_START, task);
}
inline Condition task_end(std::int32_t task) noexcept {
  return detail::condition(CUESIM_FOR_TASK_END, task);
}

}  // namespace until

namespace detail {

struct Sleep : Request {
  double delay;
  cuesim_status begin(cuesim_engine* engine) const { return cuesim_sleep(engine, delay); }
};

struct Yield : Request {
  static cuesim_status begin(cuesim_engine* engine) { return cuesim_yield(engine); }
};

struct Receive : Patient {
  std::int32_t type, source;
  std::optional<std::int64_t> key;

  cuesim_status begin(cuesim_engine* engine) const {
    if (key) return cuesim_receive_keyed(engine, type, source, *key, timeout, nullptr);
    return cuesim_receive(engine, type, source, timeout, nullptr);
  }
  static Event finish(cuesim_engine* engine, Frame& root) { return received(engine, root); }
};

struct Join : Patient {
  std::int64_t process;
  cuesim_status begin(cuesim_engine* engine) const {
    return cuesim_process_join(engine, process, timeout);
  }
};

template <class List>
struct Any : Patient {
  List conditions;

  cuesim_status begin(cuesim_engine* engine) const {
    const auto count = static_cast<std::int64_t>(conditions.size());
    return cuesim_wait_any(engine, conditions.data(), count, timeout, nullptr);
  }
  static std::int32_t finish(cuesim_engine* engine, Frame&) {
    return ask<cuesim_wakeup>(cuesim_wait_result, engine).which;
  }
};

template <class List>
struct All : Patient {
  List conditions;

  cuesim_status begin(cuesim_engine* engine) const {
    const auto count = static_cast<std::int64_t>(conditions.size());
    return cuesim_wait_all(engine, conditions.data(), count, timeout);
  }
};

template <class Body>
struct ChildOf;

template <class Self>
class Processes {
 public:
  /// Queues the start of a process for now, and gives its id. `body` is a `Process` (C++20), or is
  /// callable as `Process(Engine&)`, and then lasts as long as the process, captures and all.
  template <class Body>
  std::int64_t spawn(std::int32_t component, Body body) {
    if constexpr (std::is_invocable_v<Body&, Self&>) {
      using Started = std::invoke_result_t<Body&, Self&>;
      return spawn(component, Started::calling(std::move(body), callbacks(this)));
    } else {
      return std::move(body).spawn(callbacks(this), handle(this), component);
    }
  }

  /// The same, with a name for reports and errors.
  template <class Body>
  std::int64_t spawn(std::int32_t component, Text name, Body body) {
    const std::int64_t process = spawn(component, std::move(body));
    set_process_name(process, name);
    return process;
  }

  /// As `spawn`, for a `Coroutine<Result>` or what is callable as one. Gives a `Child<Result>`.
  template <class Body>
  auto spawn_child(std::int32_t component, Body body) {
    return ChildOf<Body>::spawn(static_cast<Self&>(*this), component, std::move(body));
  }

#include "generated/processes.inc"

  Wait<Sleep> sleep(double delay) { return {handle(this), {{}, delay}}; }

  /// Waits until nothing else is due at the present time.
  Wait<Yield> yield() { return {handle(this), {}}; }

  /// Gives an `Event`, whose payload lasts until the process's next wait. Source 0 is any.
  Wait<Receive> receive(std::int32_t type = CUESIM_ANY_TYPE, std::int32_t source = 0,
                        std::optional<std::int64_t> key = std::nullopt) {
    return {handle(this), {{}, type, source, key}};
  }

  Wait<Join> join(std::int64_t process) { return {handle(this), {{}, process}}; }

  /// Gives the place, from 1, of the first condition to be met, and withdraws the others.
  template <class... More>
  Wait<Any<std::array<Condition, 1 + sizeof...(More)>>> any(Condition first, More... more) {
    return {handle(this), {{}, {{first, more...}}}};
  }
  Wait<Any<std::vector<Condition>>> any(std::vector<Condition> conditions) {
    return {handle(this), {{}, std::move(conditions)}};
  }

  /// Waits until each condition has been met. Otherwise, units and items go back.
  template <class... More>
  Wait<All<std::array<Condition, 1 + sizeof...(More)>>> all(Condition first, More... more) {
    return {handle(this), {{}, {{first, more...}}}};
  }
  Wait<All<std::vector<Condition>>> all(std::vector<Condition> conditions) {
    return {handle(this), {{}, std::move(conditions)}};
  }

  /// The event or item that the last wait's condition at `place` received, if it did.
  std::optional<Event> received(std::int32_t place) {
    const auto event = find<cuesim_event>(cuesim_wait_received, handle(this), place);
    return event ? std::optional(callbacks(this).lend(*event)) : std::nullopt;
  }
};

}  // namespace detail
}  // namespace cuesim
