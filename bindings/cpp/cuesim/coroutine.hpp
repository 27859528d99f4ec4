// Coroutines as processes. Before C++20 this file is empty.
#pragma once

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)

#include <coroutine>

#include "frame.hpp"
#include "frame_repair.hpp"

namespace cuesim {

template <class Result>
class Coroutine;

/// The type of a function that can be spawned.
using Process = Coroutine<void>;

namespace detail {

template <class Result>
struct Returning {
  /// A result that would raise the promise's alignment goes on the heap: see `FrameRepair`.
  static constexpr bool on_heap = alignof(Result) > alignof(void*);
  std::conditional_t<on_heap, std::unique_ptr<Result>, std::optional<Result>> result;

  void return_value(Result value) {
    if constexpr (on_heap) {
      result = std::make_unique<Result>(std::move(value));
    } else {
      result.emplace(std::move(value));
    }
  }
  Result take() { return std::move(*result); }
};

template <>
struct Returning<void> {
  static void return_void() noexcept {}
  static void take() noexcept {}
};

/// Frames pass control through the loop in `proceed`, since compilers that do not optimise let the
/// stack grow with each direct transfer.
inline void pass_control(Frame& root, void* next) noexcept {
  root.link = next;
  root.owner->passed = true;
}

template <class Result>
struct Promise : Frame, Returning<Result>, FrameRepair<Promise<Result>> {
  using Handle = std::coroutine_handle<Promise>;

  struct Return : std::suspend_always {
    void await_suspend(Handle handle) const noexcept {
      Frame& frame = handle.promise();
      if (frame.root != &frame) pass_control(*frame.root, frame.link);
    }
  };

  Coroutine<Result> get_return_object() noexcept {
    return Coroutine<Result>(Handle::from_promise(*this));
  }
  Return final_suspend() const noexcept { return {}; }

  /// Its caller, or else `proceed`, is the next to run, and throws it again.
  void unhandled_exception() noexcept { owner->passing = std::current_exception(); }

  void rethrow() {
    if (owner->passing) std::rethrow_exception(std::exchange(owner->passing, nullptr));
  }
};

/// What the library calls to start a process, and whenever one of its waits is over.
inline std::int32_t proceed(cuesim_engine* engine, void* user) noexcept {
  auto& root = *static_cast<Promise<void>*>(user);
  Callbacks& owner = *root.owner;
  return owner.shield([&] {
    owner.wakeup.status = CUESIM_OK;
    if (std::exchange(root.root, &root)) {
      check(cuesim_wait_result(engine, &owner.wakeup));
      if (owner.wakeup.status == CUESIM_CANCELLED) return;
    }
    do {
      std::coroutine_handle<>::from_address(root.link).resume();
    } while (std::exchange(owner.passed, false));
    root.rethrow();
    if (suspends(owner.wakeup.status) || Promise<void>::Handle::from_promise(root).done()) return;
    throw Error(CUESIM_ERROR_STATE, "a process can await only its engine's waits, and coroutines");
  });
}

inline void destroy_process(void* user) noexcept {
  Promise<void>::Handle::from_promise(*static_cast<Promise<void>*>(user)).destroy();
}

template <class Self>
class Processes;

}  // namespace detail

/// A function that may wait. It does nothing until it is spawned, or awaited by a process, to which
/// it then gives its result or throws its exception.
template <class Result = void>
class [[nodiscard]] Coroutine {
 public:
  using promise_type = detail::Promise<Result>;

  Coroutine(Coroutine&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}

  Coroutine& operator=(Coroutine other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  ~Coroutine() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const noexcept { return false; }

  template <class Caller>
  void await_suspend(std::coroutine_handle<Caller> caller) {
    detail::Frame& frame = unstarted();
    frame.owner = caller.promise().owner;
    frame.root = caller.promise().root;
    frame.link = caller.address();
    detail::pass_control(*frame.root, handle_.address());
  }

  Result await_resume() {
    handle_.promise().rethrow();
    return handle_.promise().take();
  }

 private:
  friend promise_type;
  template <class Self>
  friend class detail::Processes;

  explicit Coroutine(std::coroutine_handle<promise_type> handle) noexcept : handle_(handle) {}

  promise_type& unstarted() const {
    if (handle_ && !handle_.promise().root) return handle_.promise();
    throw Error(CUESIM_ERROR_STATE, "the coroutine has been started already, or moved from");
  }

  template <class Body>
  static Coroutine calling(Body body, detail::Callbacks& owner) {
    co_await body(*owner.engine);
  }

  std::int64_t spawn(detail::Callbacks& owner, cuesim_engine* engine, std::int32_t component) && {
    static_assert(std::is_void_v<Result>, "a process returns nothing");
    promise_type& root = unstarted();
    root.owner = &owner;
    root.link = handle_.address();
    const auto id = detail::ask<std::int64_t>(cuesim_process_spawn_stackless, engine, component,
                                              detail::proceed, &root, detail::destroy_process);
    handle_ = nullptr;
    return id;
  }

  std::coroutine_handle<promise_type> handle_;
};

}  // namespace cuesim

#endif
