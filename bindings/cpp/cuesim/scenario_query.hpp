// What a scenario holds.
#pragma once

#include "call.hpp"

namespace cuesim {

/// The least and the most time that a task runs for.
struct Duration {
  double shortest;
  double longest;
};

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
  std::string name() const { return ask_text(cuesim_scenario_name, handle(this)); }
  double epoch() const { return ask<double>(cuesim_scenario_epoch, handle(this)); }

  std::int32_t resource_count() const {
    return ask<std::int32_t>(cuesim_scenario_resource_count, handle(this));
  }
  std::optional<std::int32_t> find_resource(Text name) const {
    return find<std::int32_t>(cuesim_scenario_find_resource, handle(this), name);
  }
  std::string resource_name(std::int32_t resource) const {
    return ask_text(cuesim_scenario_resource_name, handle(this), resource);
  }
  double resource_capacity(std::int32_t resource) const {
    return ask<double>(cuesim_scenario_resource_capacity, handle(this), resource);
  }

  std::int32_t store_count() const {
    return ask<std::int32_t>(cuesim_scenario_store_count, handle(this));
  }
  std::optional<std::int32_t> find_store(Text name) const {
    return find<std::int32_t>(cuesim_scenario_find_store, handle(this), name);
  }
  std::string store_name(std::int32_t store) const {
    return ask_text(cuesim_scenario_store_name, handle(this), store);
  }
  double store_capacity(std::int32_t store) const {
    return ask<double>(cuesim_scenario_store_capacity, handle(this), store);
  }

  std::int32_t task_count() const {
    return ask<std::int32_t>(cuesim_scenario_task_count, handle(this));
  }
  std::optional<std::int32_t> find_task(Text name) const {
    return find<std::int32_t>(cuesim_scenario_find_task, handle(this), name);
  }
  std::string task_name(std::int32_t task) const {
    return ask_text(cuesim_scenario_task_name, handle(this), task);
  }
  Duration task_duration(std::int32_t task, std::int32_t option = 0) const {
    Duration span{};
    check(cuesim_scenario_task_duration(handle(this), task, option, &span.shortest, &span.longest));
    return span;
  }
  double task_priority(std::int32_t task) const {
    return ask<double>(cuesim_scenario_task_priority, handle(this), task);
  }
  bool task_mandatory(std::int32_t task) const {
    return ask<std::int32_t>(cuesim_scenario_task_mandatory, handle(this), task) != 0;
  }
  /// The task's own requirements, and then those of `option`.
  std::vector<Hold> requirements(std::int32_t task, std::int32_t option = 0) const {
    return ask_holds(cuesim_scenario_requirements, handle(this), task, option);
  }
  /// A number, or nothing if the task has no such attribute.
  std::optional<double> attribute(std::int32_t task, Text name) const {
    return find<double>(cuesim_scenario_attribute_number, handle(this), task, name);
  }
  std::string attribute_text(std::int32_t task, Text name) const {
    return ask_text(cuesim_scenario_attribute_text, handle(this), task, name);
  }

  std::int32_t option_count(std::int32_t task) const {
    return ask<std::int32_t>(cuesim_scenario_option_count, handle(this), task);
  }
  std::optional<std::int32_t> find_option(std::int32_t task, Text name) const {
    return find<std::int32_t>(cuesim_scenario_find_option, handle(this), task, name);
  }
  std::string option_name(std::int32_t task, std::int32_t option) const {
    return ask_text(cuesim_scenario_option_name, handle(this), task, option);
  }
};

}  // namespace detail
}  // namespace cuesim
