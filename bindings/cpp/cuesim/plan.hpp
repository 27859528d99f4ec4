// A plan: which tasks of a scenario run, when and how. Its times are in seconds from the epoch.
#pragma once

#include "planner.hpp"
#include "scenario.hpp"

namespace cuesim {

/// A plan never changes, and threads may share one.
class Plan : public detail::Owner<cuesim_plan, cuesim_plan_free> {
 public:
  explicit Plan(const Scenario& scenario) : Plan(scenario, nullptr) {}

  Plan(const Scenario& scenario, const Planner& planner) : Owner(nullptr) {
    planner.consult([&](const cuesim_planner* settings) { *this = Plan(scenario, settings); });
  }

  Plan(Adopt, cuesim_plan* handle) noexcept : Owner(handle) {}

  /// Reads a CSV plan that may break rules, and makes it valid around its pinned rows.
  static Plan mend(const Scenario& scenario, const Path& path, const Planner& planner = {}) {
    Plan plan(adopt, nullptr);
    planner.consult([&](const cuesim_planner* settings) {
      plan = {adopt,
              detail::ask<cuesim_plan*>(cuesim_plan_mend, scenario.get(), path.c_str(), settings)};
    });
    return plan;
  }

#include "generated/plan.inc"

 private:
  Plan(const Scenario& scenario, const cuesim_planner* planner)
      : Owner(detail::ask<cuesim_plan*>(cuesim_plan_create, scenario.get(), planner)) {}
};

inline Planner& Planner::set_start(const Plan& plan) {
  return set(cuesim_planner_set_start, detail::held(plan));
}

}  // namespace cuesim
