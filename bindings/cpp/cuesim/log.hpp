// An engine's log, and the names of its event types.
#pragma once

#include "callbacks.hpp"

namespace cuesim::detail {

/// A `level` is one of `CUESIM_LOG_*`.
template <class Self>
class Logging {
 public:
  /// Sends the lines of `level`, and of the levels below it, to `logger`, which may not call into
  /// the engine. What it throws does not stop a run, and leaves the running call when that ends.
  void set_logger(std::int32_t level, std::function<void(std::int32_t, const char*)> logger) {
    Callbacks& owner = callbacks(this);
    check(cuesim_engine_set_logger(handle(this), level, logger ? pass_line : nullptr, &owner));
    owner.logger = std::move(logger);
  }

  void log(std::int32_t level, Text text) {
    callbacks(this).check_run(cuesim_log(handle(this), level, text));
  }

#include "generated/log.inc"

 private:
  static void pass_line(std::int32_t level, const char* line, void* user) noexcept {
    auto& owner = *static_cast<Callbacks*>(user);
    owner.shield([&] { owner.logger(level, line); });
  }
};

}  // namespace cuesim::detail
