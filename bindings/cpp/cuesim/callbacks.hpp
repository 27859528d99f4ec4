// Keeps an engine's handlers alive, and carries their exceptions around the library.
#pragma once

#include <exception>
#include <functional>
#include <unordered_map>
#include <utility>

#include "payload.hpp"

namespace cuesim {

class Engine;

namespace detail {

/// One for each engine. It stays where it is when its `Engine` moves.
class Callbacks {
 public:
  /// The engine that handlers are given.
  Engine* engine = nullptr;
  std::function<void(std::int32_t, const char*)> logger;
  /// For the running process: how its wait ended, whether one of its coroutines has passed control
  /// to another, and what the last to end threw.
  cuesim_wakeup wakeup{};
  bool passed = false;
  std::exception_ptr passing;
  /// How many waits have begun.
  std::uint64_t waits = 0;

  /// An event that a wait has received, whose payload ends with the next wait.
  Event lend(const cuesim_event& received) const noexcept {
    Event event(received);
    event.waits_ = &waits;
    event.waits_then_ = waits;
    return event;
  }

  /// Makes `function` a handler. `attach` passes it to the library as (handler, user) and returns
  /// its slot: a component's id, or the type of a task's event. `nullptr` is no handler.
  template <class Function, class Attach>
  std::int32_t set(Function function, Attach attach) {
    std::unique_ptr<Stored> stored;
    std::int32_t slot;
    if constexpr (std::is_null_pointer_v<Function>) {
      slot = attach(nullptr, nullptr);
    } else {
      auto handler = std::make_unique<Handler<Function>>(*this, std::move(function));
      slot = attach(Handler<Function>::call, handler.get());
      stored = std::move(handler);
    }
    // The library holds the address now: if the table cannot grow, leak rather than dangle.
    Stored* held = stored.release();
    std::unique_ptr<Stored>& place = slots_[slot];
    stored = std::exchange(place, std::unique_ptr<Stored>(held));
    if (stored && stored.get() == running_) replaced_ = std::move(stored);
    return slot;
  }

  /// Runs the user's code for the library: 0 if it returned, or 1 if it threw.
  template <class Body>
  std::int32_t shield(Body body) noexcept {
    try {
      body();
      return 0;
    } catch (...) {
      thrown_ = std::current_exception();
      return 1;
    }
  }

  /// As `check`, for a call that ran the user's code: what that threw is thrown again as itself.
  void check_run(cuesim_status status) {
    if (thrown_ && (status == CUESIM_ERROR_HANDLER || status == CUESIM_OK)) {
      std::rethrow_exception(std::exchange(thrown_, nullptr));
    }
    check(status);
  }

 private:
  struct Stored {
    virtual ~Stored() = default;
  };

  template <class Function>
  struct Handler final : Stored {
    static constexpr bool takes_engine = std::is_invocable_v<Function&, Engine&, const Event&>;
    static_assert(takes_engine || std::is_invocable_v<Function&, const Event&>,
                  "a handler takes (cuesim::Engine&, const cuesim::Event&), or the event alone");

    Handler(Callbacks& owner, Function body) : callbacks(owner), function(std::move(body)) {}

    static std::int32_t call(cuesim_engine*, const cuesim_event* event, void* user) noexcept {
      auto& handler = *static_cast<Handler*>(user);
      Callbacks& owner = handler.callbacks;
      owner.running_ = &handler;
      const std::int32_t code = owner.shield([&] {
        if constexpr (takes_engine) {
          handler.function(*owner.engine, Event{*event});
        } else {
          handler.function(Event{*event});
        }
      });
      owner.running_ = nullptr;
      owner.replaced_.reset();
      return code;
    }

    Callbacks& callbacks;
    Function function;
  };

  std::unordered_map<std::int32_t, std::unique_ptr<Stored>> slots_;
  const Stored* running_ = nullptr;
  /// A handler that has replaced itself, until it returns.
  std::unique_ptr<Stored> replaced_;
  std::exception_ptr thrown_;
};

template <template <class> class Subject, class Self>
Callbacks& callbacks(const Subject<Self>* subject) {
  return self(subject).callbacks();
}

/// As `ask`, for a function that runs the engine, and so its handlers.
template <class Result, class Subject, class Function, class... Arguments>
Result deliver(const Subject* subject, Function function, Arguments... arguments) {
  Result result{};
  // Found first, since a handler may move the engine.
  Callbacks& handlers = callbacks(subject);
  handlers.check_run(function(handle(subject), arguments..., &result));
  return result;
}

}  // namespace detail
}  // namespace cuesim
