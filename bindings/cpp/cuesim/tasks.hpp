// What a handler can ask about tasks, resources and stores, given only its engine.
#pragma once

#include "plan.hpp"

namespace cuesim {

using Standing = cuesim_standing;

namespace detail {

template <class Self>
class Tasks {
 public:
  std::optional<std::int32_t> find_task(Text name) const {
    return find<std::int32_t>(cuesim_task_find, handle(this), name);
  }
  std::string task_name(std::int32_t task) const {
    return ask_text(cuesim_task_name, handle(this), task);
  }
  Standing task_standing(std::int32_t task) const {
    return ask<Standing>(cuesim_task_standing, handle(this), task);
  }
  std::string task_option_name(std::int32_t task) const {
    return ask_text(cuesim_task_option_name, handle(this), task);
  }
  /// A number, or nothing if the task has no such attribute.
  std::optional<double> attribute(std::int32_t task, Text name) const {
    return find<double>(cuesim_task_attribute_number, handle(this), task, name);
  }
  std::string attribute_text(std::int32_t task, Text name) const {
    return ask_text(cuesim_task_attribute_text, handle(this), task, name);
  }
  /// What a task holds while it runs, under its chosen option.
  std::vector<Hold> requirements(std::int32_t task) const {
    return ask_holds(cuesim_task_requirements, handle(this), task);
  }
  /// The ids of the running tasks.
  std::vector<std::int32_t> running() const {
    return ask_list<std::int32_t>(cuesim_engine_running, handle(this));
  }

  std::optional<std::int32_t> find_resource(Text name) const {
    return find<std::int32_t>(cuesim_resource_find, handle(this), name);
  }
  std::string resource_name(std::int32_t resource) const {
    return ask_text(cuesim_resource_name, handle(this), resource);
  }
  double resource_load(std::int32_t resource) const {
    return ask<double>(cuesim_resource_load, handle(this), resource);
  }

  std::optional<std::int32_t> find_store(Text name) const {
    return find<std::int32_t>(cuesim_store_find, handle(this), name);
  }
  double store_level(std::int32_t store) const {
    return ask<double>(cuesim_store_level, handle(this), store);
  }

  /// The scenario, with any tasks and outages added.
  Scenario scenario() const {
    return {adopt, ask<cuesim_scenario*>(cuesim_engine_scenario, handle(this))};
  }
  /// What has been executed so far, and what is now planned for the rest.
  Plan plan() const { return {adopt, ask<cuesim_plan*>(cuesim_engine_plan, handle(this))}; }
};

}  // namespace detail
}  // namespace cuesim
