// What a scenario holds.
#pragma once

#include "call.hpp"

namespace cuesim {

/// Units of a resource that a running task holds.
struct Hold {
  std::int32_t resource;
  double demand;
};

namespace detail {

/// The rows from a function that ends in (resources, demands, capacity, length).
template <class Function, class... Arguments>
std::vector<Hold> ask_holds(Function function, Arguments... arguments) {
  std::vector<std::int32_t> resources;
  std::vector<double> demands;
  fill_columns([&](auto... rest) { return function(arguments..., rest...); }, resources, demands);
  std::vector<Hold> holds;
  for (std::size_t i = 0; i < resources.size(); ++i) holds.push_back({resources[i], demands[i]});
  return holds;
}

template <class Self>
class ScenarioQueries {
 public:
#include "generated/scenario_query.inc"

  /// The task's own requirements, and then those of `option`.
  std::vector<Hold> requirements(std::int32_t task, std::int32_t option = 0) const {
    return ask_holds(cuesim_scenario_requirements, handle(this), task, option);
  }
};

}  // namespace detail
}  // namespace cuesim
