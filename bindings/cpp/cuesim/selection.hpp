// Taking chosen items from anywhere in an engine's queues, and looking at items.
#pragma once

#include "attempt.hpp"
#include "tested.hpp"

namespace cuesim {
namespace until {

inline Condition keyed_item(std::int32_t queue, std::int64_t key, std::int32_t priority = 0) noexcept {
  Condition condition = item(queue, priority);
  condition.kind = CUESIM_FOR_KEYED_ITEM;
  condition.key = key;
  return condition;
}

/// An item for which `filter(event)` is true. The filter may not call into the engine.
template <class Filter>
TestedCondition item_if(std::int32_t queue, Filter&& filter, std::int32_t priority = 0) {
  detail::require_safe_temporary<Filter>();
  Condition condition = item(queue, priority);
  condition.kind = CUESIM_FOR_FILTERED_ITEM;
  return {condition, [test = std::forward<Filter>(filter)](const cuesim_event* shown) mutable {
            return static_cast<bool>(test(Event(*shown)));
          }};
}

}  // namespace until

namespace detail {

struct TakeKeyed : Patient {
  std::int32_t queue, priority;
  std::int64_t key;

  cuesim_status begin(cuesim_engine* engine) const {
    return cuesim_queue_take_keyed(engine, queue, key, priority, timeout, nullptr);
  }
  static Event finish(cuesim_engine* engine, Frame& root) { return received(engine, root); }
};

struct TakeIf : Testing<1> {
  using Testing::Testing;

  cuesim_status begin(cuesim_engine* engine) {
    const Condition& wanted = tests.conditions[0];
    return cuesim_queue_take_if(engine, static_cast<std::int32_t>(wanted.id), Tests<1>::call,
                                &tests, wanted.priority, timeout, nullptr);
  }
  Event finish(cuesim_engine* engine, Frame& root) const {
    tests.rethrow();
    return received(engine, root);
  }
};

template <class Self>
class Selection {
 public:
  /// As `take`, for the first item that has this key. The others keep their order.
  Wait<TakeKeyed> take_keyed(std::int32_t queue, std::int64_t key, std::int32_t priority = 0) {
    return {handle(this), {{}, queue, priority, key}};
  }

  /// The same, for the first item for which `filter(event)` is true.
  template <class Filter>
  Wait<TakeIf> take_if(std::int32_t queue, Filter&& filter, std::int32_t priority = 0) {
    return {handle(this), TakeIf(until::item_if(queue, std::forward<Filter>(filter), priority))};
  }

  /// As `take_keyed` without waiting, for handlers and the host.
  std::optional<Event> try_take_keyed(std::int32_t queue, std::int64_t key) {
    TakeKeyed request{{}, queue, 0, key};
    return attempt_take("try_take_keyed", handle(this), request);
  }

  /// As `take_if` without waiting. If the filter throws, the item that it was shown is taken.
  template <class Filter>
  std::optional<Event> try_take_if(std::int32_t queue, Filter filter) {
    const auto by_reference = std::ref(filter);
    TakeIf request(until::item_if(queue, by_reference));
    const auto item = attempt_take("try_take_if", handle(this), request);
    request.tests.rethrow();
    return item;
  }

  /// The first item of a queue, which stays there. Its payload lasts until it is taken.
  std::optional<Event> peek_item(std::int32_t queue) const {
    const auto first = find<cuesim_event>(cuesim_queue_peek, handle(this), queue);
    return first ? std::optional(Event(*first)) : std::nullopt;
  }

  /// A queue's items, the first to leave first. Each payload lasts until its item is taken.
  std::vector<Event> queue_items(std::int32_t queue) const {
    const auto items = ask_list<cuesim_event>(cuesim_queue_items, handle(this), queue);
    return std::vector<Event>(items.begin(), items.end());
  }
};

}  // namespace detail
}  // namespace cuesim
