// Making an engine's records, reading them back, and exporting them.
#pragma once

#include <algorithm>

#include "call.hpp"

namespace cuesim {

/// Records of a trace, a column for each field.
struct Records {
  std::vector<double> times;
  /// Each is one of `CUESIM_RECORD_*`.
  std::vector<std::int32_t> kinds;
  /// Ids for `record_label`.
  std::vector<std::int32_t> labels;
  std::vector<double> values;
};

namespace detail {

/// A `kind` is one of `CUESIM_RECORD_*`, and an `order` one of `CUESIM_ORDER_*`.
template <class Self>
class Tracing {
 public:
#include "generated/trace.inc"

  Records read_trace(std::int32_t order = CUESIM_ORDER_INSERTION) const {
    return read_trace(order, 0, record_count());
  }
  /// `count` records, after the first `skip`.
  Records read_trace(std::int32_t order, std::int64_t skip, std::int64_t count) const {
    // The library refuses a count beyond the trace before it writes anything.
    const auto rows = static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, record_count()));
    Records records{std::vector<double>(rows), std::vector<std::int32_t>(rows),
                    std::vector<std::int32_t>(rows), std::vector<double>(rows)};
    check(cuesim_trace_read(handle(this), order, skip, count, records.times.data(),
                            records.kinds.data(), records.labels.data(), records.values.data()));
    return records;
  }
};

}  // namespace detail
}  // namespace cuesim
