// Emitting, cancelling and looking at an engine's events.
#pragma once

#include "callbacks.hpp"

namespace cuesim {

/// An event to be sent, less its payload.
struct Message {
  std::int32_t target = 0;
  std::int32_t type = 0;
  std::int64_t key = 0;
  /// 0 stands for the component now running.
  std::int32_t source = 0;
};

namespace detail {

inline cuesim_message to_c(const Message& message) noexcept {
  cuesim_message result{};
  result.target = message.target;
  result.type = message.type;
  result.key = message.key;
  result.source = message.source;
  return result;
}

template <class Self>
class Events {
 public:
  /// Queues an event for `delay` seconds from now, and gives its id. It may carry one value of
  /// any movable type, whose destructor must not call into the engine.
  template <class... Payload>
  std::int64_t emit(const Message& message, double delay, Payload... payload) {
    return send(cuesim_emit, message, delay, std::move(payload)...);
  }

  template <class... Payload>
  std::int64_t emit_at(const Message& message, double time, Payload... payload) {
    return send(cuesim_emit_at, message, time, std::move(payload)...);
  }

  /// Cancels an event, and says whether it was still pending.
  bool cancel(std::int64_t id) {
    const cuesim_status status = cuesim_cancel(handle(this), id);
    if (status != CUESIM_ERROR_NOT_PENDING) check(status);
    return status == CUESIM_OK;
  }

  /// Cancels the events for which `selects(event)` is true, and counts them. If it throws, the
  /// events that it had selected are cancelled, and no others.
  template <class Predicate>
  std::int64_t cancel_if(Predicate selects) {
    struct Selection {
      Predicate& selects;
      std::exception_ptr thrown;

      static std::int32_t call(const cuesim_event* event, void* user) noexcept {
        auto& selection = *static_cast<Selection*>(user);
        try {
          return !selection.thrown && selection.selects(Event{*event});
        } catch (...) {
          selection.thrown = std::current_exception();
          return 0;
        }
      }
    } selection{selects, nullptr};
    const auto count = ask<std::int64_t>(cuesim_cancel_if, handle(this), Selection::call, &selection);
    if (selection.thrown) std::rethrow_exception(selection.thrown);
    return count;
  }

  /// The next event, without its payload.
  std::optional<cuesim_event> peek() const {
    const auto event = ask<cuesim_event>(cuesim_engine_peek, handle(this));
    return event.id != 0 ? std::optional(event) : std::nullopt;
  }

#include "generated/events.inc"

 private:
  template <class Emit, class... Payload>
  std::int64_t send(Emit function, const Message& message, double when, Payload... payload) {
    static_assert(sizeof...(Payload) <= 1, "an event carries one value");
    const auto post = [&](const cuesim_message& whole) {
      return ask<std::int64_t>(function, handle(this), &whole, when);
    };
    if constexpr (sizeof...(Payload) == 0) {
      return post(to_c(message));
    } else {
      return with_payload(to_c(message), std::move(payload)..., post);
    }
  }
};

}  // namespace detail
}  // namespace cuesim
