// Changing what happens in a run, and alarms.
#pragma once

#include "plan.hpp"

namespace cuesim::detail {

/// The trace records a change with its `cause`, if it has one.
template <class Self>
class Disturbances {
 public:
  void end_task_now(std::int32_t task, Text cause = "") {
    check(cuesim_task_end_now(handle(this), task, cause));
  }
  void fail_task(std::int32_t task, Text cause = "") {
    check(cuesim_task_fail(handle(this), task, cause));
  }
  void extend_task(std::int32_t task, double seconds, Text cause = "") {
    check(cuesim_task_extend(handle(this), task, seconds, cause));
  }
  void drop_task(std::int32_t task, Text cause = "") {
    check(cuesim_task_drop(handle(this), task, cause));
  }
  /// Adds the tasks that a scenario text defines, and gives the id of the first.
  std::int32_t add_tasks(Text text) {
    return ask<std::int32_t>(cuesim_task_add, handle(this), text);
  }
  void add_outage(std::int32_t resource, double start, double end, Text cause = "") {
    check(cuesim_resource_outage(handle(this), resource, start, end, cause));
  }

  void replan() { check(cuesim_engine_replan(handle(this), nullptr)); }
  void replan(const Planner& planner) { check(cuesim_engine_replan(handle(this), held(planner))); }

  /// Sends a component `CUESIM_ALARM` at each `anchor + k * period` that is now or later.
  std::int32_t add_alarm(std::int32_t component, double anchor, double period,
                         std::int64_t key = 0) {
    return ask<std::int32_t>(cuesim_alarm_add, handle(this), component, key, anchor, period);
  }
  void remove_alarm(std::int32_t id) { check(cuesim_alarm_remove(handle(this), id)); }
};

}  // namespace cuesim::detail
