// A scenario: tasks, the resources and stores that they use, and their precedences.
#pragma once

#include "scenario_build.hpp"
#include "scenario_query.hpp"

namespace cuesim {

class Scenario : public detail::Owner<cuesim_scenario, cuesim_scenario_free>,
                 public detail::ScenarioBuilding<Scenario>,
                 public detail::ScenarioQueries<Scenario> {
 public:
  /// An empty scenario, to be filled by the `add_` and `set_` methods.
  Scenario() : Owner(detail::ask<cuesim_scenario*>(cuesim_scenario_create)) {}

  Scenario(Adopt, cuesim_scenario* handle) noexcept : Owner(handle) {}

#include "generated/scenario.inc"
};

}  // namespace cuesim
