// Changing what happens in a run, and alarms.
#pragma once

#include "plan.hpp"

namespace cuesim::detail {

/// The trace records a change with its `cause`, if it has one.
template <class Self>
class Disturbances {
 public:
#include "generated/disturbances.inc"
};

}  // namespace cuesim::detail
