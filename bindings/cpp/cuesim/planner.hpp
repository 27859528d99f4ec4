// The settings of planning.
#pragma once

#include <exception>
#include <functional>
#include <utility>

#include "call.hpp"

namespace cuesim {

class Plan;
using Progress = cuesim_progress;

/// The same scenario, effort, seed and starting plan always give the same plan. The setters chain.
class Planner : public detail::Owner<cuesim_planner, cuesim_planner_free> {
 public:
  Planner() : Owner(detail::ask<cuesim_planner*>(cuesim_planner_create)) {}

#include "generated/planner.inc"

  Planner& set_start(const Plan& plan);
  Planner& set_start(std::nullptr_t) { return set(cuesim_planner_set_start, nullptr); }

  /// `goes_on` returns false to end a search with the best plan so far. What it throws ends the
  /// search too, and leaves the call that began it.
  Planner& on_progress(std::function<bool(const Progress&)> goes_on) {
    auto watcher = goes_on ? std::make_shared<Watcher>(std::move(goes_on)) : nullptr;
    set(cuesim_planner_on_progress, watcher ? watch : nullptr, watcher.get());
    watcher_ = std::move(watcher);
    return *this;
  }

 private:
  friend class Plan;
  using Watcher = std::function<bool(const Progress&)>;

  /// Calls `search` with the handle, and throws what the callback threw meanwhile.
  template <class Search>
  void consult(Search search) const {
    const auto kept = watcher_;  // The callback may replace itself.
    search(detail::held(*this));
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  }

  template <class Setter, class... Values>
  Planner& set(Setter setter, Values... values) {
    check(setter(get(), values...));
    return *this;
  }

  static std::int32_t watch(const Progress* progress, void* user) noexcept {
    try {
      return !(*static_cast<Watcher*>(user))(*progress);
    } catch (...) {
      thrown_ = std::current_exception();
      return 1;
    }
  }

  std::shared_ptr<Watcher> watcher_;
  /// Threads may share a planner, and each is called back on its own.
  static inline thread_local std::exception_ptr thrown_;
};

}  // namespace cuesim
