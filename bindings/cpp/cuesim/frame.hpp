// What waits need to know of the coroutines of a process, and the units that it holds.
#pragma once

#include "callbacks.hpp"

namespace cuesim {

class Held;

namespace detail {

/// The part of a promise that does not depend on its result. A process is a chain of frames, whose
/// first is its root.
struct Frame {
  Frame() = default;
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame();

  /// Takes note that the library has pre-empted one of a root's grants of this pool.
  void lose(std::int32_t pool) noexcept;

  Callbacks* owner = nullptr;
  /// Null until the coroutine starts.
  Frame* root = nullptr;
  /// The address of a coroutine: for a root, the one to resume; for any other, its caller.
  void* link = nullptr;
  /// A root's grants, the latest first.
  Held* held = nullptr;
};

/// A cancelled process is left suspended too, but with no wait begun, which ends it.
constexpr bool suspends(cuesim_status status) {
  return status == CUESIM_SUSPENDED || status == CUESIM_CANCELLED;
}

}  // namespace detail

/// Units of a pool, which go back when their process destroys this, or when it ends.
class [[nodiscard]] Held {
 public:
  Held() = default;

  Held(detail::Frame& root, cuesim_engine* engine, const cuesim_condition& request)
      : grant_{engine, root.owner, detail::ask<std::int64_t>(cuesim_process_current, engine),
               request.units, static_cast<std::int32_t>(request.id), request.priority} {
    link(&root.held);
  }

  Held(Held&& other) noexcept { *this = std::move(other); }

  Held& operator=(Held&& other) noexcept {
    if (this == &other) return *this;
    release();
    grant_ = other.grant_;
    if (other) link(other.unlink());
    return *this;
  }

  ~Held() { release(); }

  /// False once the units have been released, or a wait has told of their pre-emption.
  explicit operator bool() const noexcept { return place_ != nullptr; }

  /// Gives the units back. False if they were not held, or had been pre-empted. Only the process
  /// that got them can: from anywhere else, this stops the run, which throws an `Error`.
  bool release() noexcept {
    if (!place_) return false;
    unlink();
    std::int64_t running = 0;
    cuesim_process_current(grant_.engine, &running);
    if (running != grant_.process) return refuse();
    return cuesim_pool_release(grant_.engine, grant_.pool, grant_.units) == CUESIM_OK;
  }

 private:
  friend struct detail::Frame;

  bool refuse() const noexcept {
    grant_.owner->shield([&] {
      throw Error(CUESIM_ERROR_STATE, "a Held of process " + std::to_string(grant_.process) +
                                          " was released or destroyed outside that process, so "
                                          "its units of pool " + std::to_string(grant_.pool) +
                                          " were not given back");
    });
    cuesim_engine_stop(grant_.engine);
    return false;
  }

  void link(Held** place) noexcept {
    next_ = std::exchange(*place, this);
    place_ = place;
    if (next_) next_->place_ = &next_;
  }

  Held** unlink() noexcept {
    *place_ = next_;
    if (next_) next_->place_ = place_;
    return std::exchange(place_, nullptr);
  }

  struct {
    cuesim_engine* engine;
    detail::Callbacks* owner;
    std::int64_t process, units;
    std::int32_t pool, priority;
  } grant_{};
  Held* next_ = nullptr;
  /// The pointer to this in its root's list.
  Held** place_ = nullptr;
};

inline detail::Frame::~Frame() {
  while (held) held->unlink();
}

/// The library takes the lowest priority first, and of equals the latest.
inline void detail::Frame::lose(std::int32_t pool) noexcept {
  Held* weakest = nullptr;
  for (Held* each = held; each; each = each->next_) {
    if (each->grant_.pool != pool) continue;
    if (!weakest || each->grant_.priority < weakest->grant_.priority) weakest = each;
  }
  if (weakest) weakest->unlink();
}

}  // namespace cuesim
