// What a handler can ask about tasks, resources and stores, given only its engine.
#pragma once

#include "plan.hpp"

namespace cuesim::detail {

template <class Self>
class Tasks {
 public:
#include "generated/tasks.inc"

  /// What a task holds while it runs, under its chosen option.
  std::vector<Hold> requirements(std::int32_t task) const {
    return ask_holds(cuesim_task_requirements, handle(this), task);
  }
};

}  // namespace cuesim::detail
