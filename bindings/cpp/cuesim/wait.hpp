// Waits as values to `co_await`. They are templates, so this file needs only C++17.
#pragma once

#include "frame.hpp"

namespace cuesim {

/// Thrown by a wait that `Engine::interrupt` has ended.
class Interrupted : public Error {
 public:
  explicit Interrupted(std::int64_t code)
      : Error(CUESIM_INTERRUPTED, "the wait was interrupted"), code_(code) {}

  std::int64_t code() const noexcept { return code_; }

 private:
  std::int64_t code_;
};

/// Thrown by one wait for each grant that its process has lost, to a higher priority or to a cut in
/// capacity.
class Preempted : public Error {
 public:
  explicit Preempted(std::int32_t pool) : Preempted(pool, {}) {}
  Preempted(std::int32_t pool, const Preemption& loss)
      : Error(CUESIM_PREEMPTED, "the process lost its units to pre-emption"),
        pool_(pool),
        loss_(loss) {}

  std::int32_t pool() const noexcept { return pool_; }
  /// Who took how many units, and from when until when they were held.
  const Preemption& loss() const noexcept { return loss_; }

 private:
  std::int32_t pool_;
  Preemption loss_;
};

/// Thrown by a wait for the end of a process that has failed. `what()` has its name and the cause.
class ProcessFailed : public Error {
 public:
  ProcessFailed(std::int64_t process, const std::string& message)
      : Error(CUESIM_PROCESS_FAILED, message), process_(process) {}

  std::int64_t process() const noexcept { return process_; }

 private:
  std::int64_t process_;
};

namespace detail {

/// A wait that gives nothing. A request with a result hides `finish` with its own.
struct Request {
  static void finish(cuesim_engine*, Frame&) noexcept {}
};

/// A request that can be given a timeout.
struct Patient : Request {
  double timeout = CUESIM_FOREVER;
};

/// The event or item that the last wait's only condition received.
inline Event received(cuesim_engine* engine, const Frame& root) {
  return root.owner->lend(ask<cuesim_event>(cuesim_wait_received, engine, 1));
}

}  // namespace detail

/// What a process can `co_await`. A request's `begin` calls the library, and its `finish` gives the
/// result. Unless it is met or times out, a wait throws an `Error`, such as `Interrupted`.
template <class Request, bool timed = false>
class [[nodiscard]] Wait {
 public:
  Wait(cuesim_engine* engine, Request request) : engine_(engine), request_(std::move(request)) {}

  /// The same wait, which gives up after `seconds`. Its result is then optional, or a `bool`.
  Wait<Request, true> timeout(double seconds) && {
    request_.timeout = seconds;
    return {engine_, std::move(request_)};
  }

  bool await_ready() const noexcept { return false; }

  template <class Handle>
  bool await_suspend(Handle handle) {
    root_ = handle.promise().root;
    ++root_->owner->waits;
    const cuesim_status status = request_.begin(engine_);
    cuesim_wakeup& wakeup = root_->owner->wakeup;
    wakeup.status = status;
    if (status == CUESIM_INTERRUPTED || status == CUESIM_PREEMPTED ||
        status == CUESIM_PROCESS_FAILED) {
      check(cuesim_wait_result(engine_, &wakeup));
    }
    return detail::suspends(status);
  }

  auto await_resume() {
    using Result = decltype(request_.finish(engine_, *root_));
    [[maybe_unused]] const bool met = was_met();
    if constexpr (!timed) {
      return request_.finish(engine_, *root_);
    } else if constexpr (std::is_void_v<Result>) {
      if (met) request_.finish(engine_, *root_);
      return met;
    } else {
      return met ? std::optional<Result>(request_.finish(engine_, *root_)) : std::nullopt;
    }
  }

 private:
  bool was_met() const {
    const cuesim_wakeup wakeup = root_->owner->wakeup;
    if (wakeup.status == CUESIM_OK) return true;
    if (wakeup.status == CUESIM_INTERRUPTED) throw Interrupted(wakeup.code);
    if (wakeup.status == CUESIM_PREEMPTED) {
      const auto pool = static_cast<std::int32_t>(wakeup.code);
      root_->lose(pool);
      throw Preempted(pool, detail::ask<Preemption>(cuesim_pool_preemption, engine_, pool));
    }
    if (wakeup.status == CUESIM_PROCESS_FAILED) {
      double none = 0;
      cuesim_process_result(engine_, wakeup.code, &none);
      throw ProcessFailed(wakeup.code, cuesim_last_error());
    }
    if (wakeup.status != CUESIM_TIMED_OUT) check(wakeup.status);
    return false;
  }

  cuesim_engine* engine_;
  detail::Frame* root_ = nullptr;
  Request request_;
};

}  // namespace cuesim
