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

  static Scenario load(const Path& path) {
    return {adopt, detail::ask<cuesim_scenario*>(cuesim_scenario_load, path.c_str())};
  }

  static Scenario parse(Text text) {
    return {adopt, detail::ask<cuesim_scenario*>(cuesim_scenario_parse, text)};
  }

  void save(const Path& path) const { check(cuesim_scenario_save(get(), path.c_str())); }
  std::string text() const { return detail::ask_text(cuesim_scenario_text, get()); }
};

}  // namespace cuesim
