// Building a scenario from the host's own data.
#pragma once

#include "call.hpp"

namespace cuesim::detail {

/// An `option` of 0 means the task itself, under any of its options.
template <class Self>
class ScenarioBuilding {
 public:
  void set_name(Text name) { check(cuesim_scenario_set_name(handle(this), name)); }
  void set_epoch(double epoch) { check(cuesim_scenario_set_epoch(handle(this), epoch)); }
  void set_time_limit(double time) { check(cuesim_scenario_set_time_limit(handle(this), time)); }
  void set_event_limit(std::int64_t count) {
    check(cuesim_scenario_set_event_limit(handle(this), count));
  }
  void set_objective(std::int32_t objective) {
    check(cuesim_scenario_set_objective(handle(this), objective));
  }

  std::int32_t add_resource(Text name, double capacity) {
    return ask<std::int32_t>(cuesim_scenario_add_resource, handle(this), name, capacity);
  }
  void add_resource_window(std::int32_t resource, double start, double end) {
    check(cuesim_scenario_add_resource_window(handle(this), resource, start, end));
  }
  void add_outage(std::int32_t resource, double start, double end) {
    check(cuesim_scenario_add_outage(handle(this), resource, start, end));
  }
  std::int32_t add_store(Text name, double capacity, double initial = 0) {
    return ask<std::int32_t>(cuesim_scenario_add_store, handle(this), name, capacity, initial);
  }

  /// With a `min_duration` above 0, the task is elastic.
  std::int32_t add_task(Text name, double duration, double min_duration = 0) {
    return ask<std::int32_t>(cuesim_scenario_add_task, handle(this), name, duration, min_duration);
  }
  void set_priority(std::int32_t task, double priority) {
    check(cuesim_scenario_set_priority(handle(this), task, priority));
  }
  void set_mandatory(std::int32_t task, bool mandatory = true) {
    check(cuesim_scenario_set_mandatory(handle(this), task, mandatory));
  }
  void set_attribute(std::int32_t task, Text name, double number) {
    check(cuesim_scenario_set_attribute_number(handle(this), task, name, number));
  }
  void set_attribute(std::int32_t task, Text name, Text text) {
    check(cuesim_scenario_set_attribute_text(handle(this), task, name, text));
  }
  std::int32_t add_option(std::int32_t task, Text name, double duration = CUESIM_SAME_DURATION) {
    return ask<std::int32_t>(cuesim_scenario_add_option, handle(this), task, name, duration);
  }
  void add_task_window(std::int32_t task, double start, double end, std::int32_t option = 0) {
    check(cuesim_scenario_add_task_window(handle(this), task, option, start, end));
  }
  void add_requirement(std::int32_t task, std::int32_t resource, double demand, double setup = 0,
                       double teardown = 0, std::int32_t option = 0) {
    check(cuesim_scenario_add_requirement(handle(this), task, option, resource, demand, setup,
                                          teardown));
  }
  /// `at` is one of `CUESIM_AT_*`.
  void add_change(std::int32_t task, std::int32_t store, double amount, std::int32_t at) {
    check(cuesim_scenario_add_change(handle(this), task, store, amount, at));
  }
  void add_precedence(std::int32_t before, std::int32_t after, double lag = 0,
                      double max_lag = CUESIM_FOREVER) {
    check(cuesim_scenario_add_precedence(handle(this), before, after, lag, max_lag));
  }
};

}  // namespace cuesim::detail
