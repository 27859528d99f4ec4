// Building a scenario from the host's own data.
#pragma once

#include "call.hpp"

namespace cuesim::detail {

/// An `option` of 0 means the task itself, under any of its options.
template <class Self>
class ScenarioBuilding {
 public:
#include "generated/scenario_build.inc"
};

}  // namespace cuesim::detail
