// Processes that end with a value or an exception for others to take. Before C++20 this file is
// empty.
#pragma once

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)

#include "coroutine.hpp"
#include "engine.hpp"

namespace cuesim {

/// A process from `Engine::spawn_child`. What it ends with is kept for as long as this is. An
/// exception that leaves it is its failure, as by `Engine::fail_process`.
template <class Result = void>
class Child {
 public:
  std::int64_t id() const noexcept { return id_; }

  /// Waits until the process has ended, and gives its value or throws its exception.
  Coroutine<Result> join() const { return joining(*this); }

  /// The same without waiting. A value can be taken once, and a cancelled process leaves none.
  Result take() const {
    if (ending_->thrown) std::rethrow_exception(ending_->thrown);
    if (!std::exchange(ending_->has_value, false)) {
      throw Error(CUESIM_ERROR_STATE, "process " + std::to_string(id_) +
                                          " has yet to end, was cancelled, or has had its result "
                                          "taken");
    }
    return ending_->take();
  }

 private:
  template <class Body>
  friend struct detail::ChildOf;

  struct Ending : detail::Returning<Result> {
    bool has_value = false;
    std::exception_ptr thrown;
  };

  template <class Body>
  Child(Engine& engine, std::int32_t component, Body body)
      : engine_(&engine),
        ending_(std::make_shared<Ending>()),
        id_(engine.spawn(component, living(engine, std::move(body), ending_))) {}

  static Coroutine<Result> start(Engine&, Coroutine<Result>& body) { return std::move(body); }
  template <class Body>
  static Coroutine<Result> start(Engine& engine, Body& body) {
    return body(engine);
  }

  template <class Body>
  static Process living(Engine& engine, Body body, std::shared_ptr<Ending> ending) {
    try {
      if constexpr (std::is_void_v<Result>) {
        co_await start(engine, body);
      } else {
        ending->return_value(co_await start(engine, body));
      }
      ending->has_value = true;
    } catch (...) {
      ending->thrown = std::current_exception();
      if (cuesim_process_fail(engine.get(), detail::current_exception_text()) != CUESIM_OK) throw;
    }
  }

  static Coroutine<Result> joining(Child child) {
    try {
      co_await child.engine_->join(child.id_);
    } catch (const ProcessFailed&) {
      if (!child.ending_->thrown) throw;
    }
    co_return child.take();
  }

  Engine* engine_;
  std::shared_ptr<Ending> ending_;
  std::int64_t id_;
};

namespace detail {

template <class Body>
struct ChildOf : ChildOf<std::invoke_result_t<Body&, Engine&>> {};

template <class Result>
struct ChildOf<Coroutine<Result>> {
  template <class Body>
  static Child<Result> spawn(Engine& engine, std::int32_t component, Body body) {
    return {engine, component, std::move(body)};
  }
};

}  // namespace detail
}  // namespace cuesim

#endif
