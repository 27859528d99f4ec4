// An engine's components, and the handlers of its events.
#pragma once

#include "callbacks.hpp"

namespace cuesim::detail {

/// A handler is anything callable as `(Engine&, const Event&)` or `(const Event&)`, or `nullptr`.
/// The engine owns it. What it throws stops the run, and leaves the call that ran it.
template <class Self>
class Components {
 public:
  template <class Handler>
  void on_task_start(Handler handler) {
    on_task(cuesim_engine_on_task_start, CUESIM_TASK_START, std::move(handler));
  }

  template <class Handler>
  void on_task_end(Handler handler) {
    on_task(cuesim_engine_on_task_end, CUESIM_TASK_END, std::move(handler));
  }

  template <class Handler>
  void on_task_setup(Handler handler) {
    on_task(cuesim_engine_on_task_setup, CUESIM_SETUP_START, std::move(handler));
  }

  /// The handler receives `CUESIM_TEARDOWN_END` and `CUESIM_SETUP_CANCELLED`.
  template <class Handler>
  void on_task_teardown(Handler handler) {
    on_task(cuesim_engine_on_task_teardown, CUESIM_TEARDOWN_END, std::move(handler));
  }

  /// Adds a component, and gives its id.
  template <class Handler = std::nullptr_t>
  std::int32_t add_component(Text name, Handler handler = nullptr) {
    return callbacks(this).set(std::move(handler), [&](cuesim_handler call, void* user) {
      return ask<std::int32_t>(cuesim_component_add, handle(this), name, call, user);
    });
  }

  /// Replaces a component's handler. `cancel` is one of `CUESIM_CANCEL_*`.
  template <class Handler>
  void set_handler(std::int32_t component, Handler handler,
                   std::int32_t cancel = CUESIM_CANCEL_NONE) {
    callbacks(this).set(std::move(handler), [&](cuesim_handler call, void* user) {
      check(cuesim_component_set_handler(handle(this), component, call, user, cancel));
      return component;
    });
  }

#include "generated/components.inc"

 private:
  template <class Setter, class Handler>
  void on_task(Setter setter, std::int32_t type, Handler handler) {
    callbacks(this).set(std::move(handler), [&](cuesim_handler call, void* user) {
      check(setter(handle(this), call, user));
      return type;
    });
  }
};

}  // namespace cuesim::detail
