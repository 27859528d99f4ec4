// A plan: which tasks of a scenario run, when and how. Its times are in seconds from the epoch.
#pragma once

#include "planner.hpp"
#include "scenario.hpp"

namespace cuesim {

using Figures = cuesim_figures;
using Placement = cuesim_placement;

/// The sum of demand times length over a resource's holds, and its share of what was available.
struct ResourceUse {
  double held;
  double share;
};

/// Every task's placement, a column for each field. The task with id 1 is in row 0.
struct Placements {
  std::vector<std::int32_t> statuses;
  std::vector<std::int32_t> options;
  std::vector<double> starts;
  std::vector<double> ends;
};

/// A plan never changes, and threads may share one.
class Plan : public detail::Owner<cuesim_plan, cuesim_plan_free> {
 public:
  explicit Plan(const Scenario& scenario) : Plan(scenario, nullptr) {}

  Plan(const Scenario& scenario, const Planner& planner) : Owner(nullptr) {
    planner.consult([&](const cuesim_planner* settings) { *this = Plan(scenario, settings); });
  }

  Plan(Adopt, cuesim_plan* handle) noexcept : Owner(handle) {}

  static Plan load(const Scenario& scenario, const Path& path) {
    return {adopt, detail::ask<cuesim_plan*>(cuesim_plan_load, scenario.get(), path.c_str())};
  }

  void save(const Path& path) const { check(cuesim_plan_save(get(), path.c_str())); }

  Scenario scenario() const {
    return {adopt, detail::ask<cuesim_scenario*>(cuesim_plan_scenario, get())};
  }

  Figures summary() const { return detail::ask<Figures>(cuesim_plan_summary, get()); }
  std::string summary_text() const { return detail::ask_text(cuesim_plan_summary_text, get()); }

  ResourceUse resource_use(std::int32_t resource) const {
    ResourceUse use{};
    check(cuesim_plan_resource_use(get(), resource, &use.held, &use.share));
    return use;
  }

  Placement placement(std::int32_t task) const {
    return detail::ask<Placement>(cuesim_plan_placement, get(), task);
  }
  std::string reason(std::int32_t task) const {
    return detail::ask_text(cuesim_plan_reason, get(), task);
  }

  Placements placements() const {
    Placements all;
    detail::fill_columns([&](auto... rest) { return cuesim_plan_placements(get(), rest...); },
                         all.statuses, all.options, all.starts, all.ends);
    return all;
  }

 private:
  Plan(const Scenario& scenario, const cuesim_planner* planner)
      : Owner(detail::ask<cuesim_plan*>(cuesim_plan_create, scenario.get(), planner)) {}
};

inline Planner& Planner::set_start(const Plan& plan) {
  return set(cuesim_planner_set_start, detail::held(plan));
}

}  // namespace cuesim
