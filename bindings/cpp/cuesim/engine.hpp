// An engine: a clock, its pending events and its trace.
#pragma once

#include "checkpoints.hpp"
#include "components.hpp"
#include "containers.hpp"
#include "disturbances.hpp"
#include "events.hpp"
#include "log.hpp"
#include "pools.hpp"
#include "random.hpp"
#include "running.hpp"
#include "selection.hpp"
#include "signals.hpp"
#include "tasks.hpp"
#include "trace.hpp"

namespace cuesim {

/// One thread at a time may use an engine. A handler may not destroy or assign to its own.
class Engine : public detail::Running<Engine>,
               public detail::Components<Engine>,
               public detail::Events<Engine>,
               public detail::Processes<Engine>,
               public detail::Pools<Engine>,
               public detail::Selection<Engine>,
               public detail::Containers<Engine>,
               public detail::Signals<Engine>,
               public detail::Tasks<Engine>,
               public detail::Disturbances<Engine>,
               public detail::Checkpoints<Engine>,
               public detail::Tracing<Engine>,
               public detail::Logging<Engine>,
               public detail::Streams<Engine> {
 public:
  /// An engine with no timeline, its clock at 0.
  explicit Engine(std::int64_t seed = 0)
      : Engine(adopt, detail::ask<cuesim_engine*>(cuesim_engine_create, nullptr, seed)) {}

  /// An engine with the plan's starts and ends queued. It does not need the plan afterwards.
  explicit Engine(const Plan& plan, std::int64_t seed = 0)
      : Engine(adopt,
               detail::ask<cuesim_engine*>(cuesim_engine_create, detail::held(plan), seed)) {}

  Engine(Adopt, cuesim_engine* handle) : handle_(handle) {
    callbacks_ = std::make_unique<detail::Callbacks>();
    callbacks_->engine = this;
  }

  Engine(Engine&& other) noexcept { *this = std::move(other); }

  Engine& operator=(Engine&& other) noexcept {
    if (this == &other) return *this;
    close();
    handle_ = std::move(other.handle_);
    callbacks_ = std::move(other.callbacks_);
    if (callbacks_) callbacks_->engine = this;
    return *this;
  }

  ~Engine() { close(); }

  /// The handle, for calls to the C API. It is null once this object has been moved from.
  cuesim_engine* get() const noexcept { return handle_.get(); }

 private:
  template <template <class> class Subject, class Self>
  friend detail::Callbacks& detail::callbacks(const Subject<Self>*);

  detail::Callbacks& callbacks() const {
    if (!callbacks_) throw Error(CUESIM_ERROR_HANDLE, "the engine has been moved from");
    return *callbacks_;
  }

  /// Freeing ends the processes, whose code may still use this object, so that comes first.
  void close() noexcept {
    cuesim_engine_free(get());
    handle_.release();
  }

  detail::Unique<cuesim_engine, cuesim_engine_free> handle_;
  std::unique_ptr<detail::Callbacks> callbacks_;
};

}  // namespace cuesim
