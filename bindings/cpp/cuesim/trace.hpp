// Making an engine's records, reading them back, and exporting them.
#pragma once

#include <algorithm>

#include "call.hpp"

namespace cuesim {

using Summary = cuesim_summary;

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
  void observe(Text label, double value) {
    check(cuesim_trace_observe(handle(this), label, value));
  }
  void record(std::int32_t kind, Text label, double value) {
    check(cuesim_trace_record(handle(this), kind, label, value));
  }
  void record(std::int32_t kind, Text label, double value, double time) {
    check(cuesim_trace_record_at(handle(this), kind, label, value, time));
  }

  std::int64_t record_count() const { return ask<std::int64_t>(cuesim_trace_count, handle(this)); }
  std::string record_label(std::int32_t label) const {
    return ask_text(cuesim_trace_label, handle(this), label);
  }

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

  /// As CSV or for Perfetto, by the extension: `.csv` or `.json`.
  void export_trace(const Path& path) const {
    check(cuesim_trace_export(handle(this), path.c_str()));
  }
  /// The run so far, as one `.html` page.
  void write_report(const Path& path) const {
    check(cuesim_report_write(handle(this), path.c_str()));
  }
  void stream_trace(const Path& path) { check(cuesim_trace_stream(handle(this), path.c_str())); }
  void detach_trace() { check(cuesim_trace_detach(handle(this))); }
  void flush_trace() { check(cuesim_trace_flush(handle(this))); }

  void set_recording(bool on) { check(cuesim_trace_set_recording(handle(this), on)); }
  void filter_trace(std::int32_t kind, Text pattern, bool keep) {
    check(cuesim_trace_filter(handle(this), kind, pattern, keep));
  }

  void set_warm_up(double time) { check(cuesim_trace_set_warm_up(handle(this), time)); }
  Summary summary(Text label) const {
    return ask<Summary>(cuesim_trace_summary, handle(this), label);
  }
};

}  // namespace detail
}  // namespace cuesim
