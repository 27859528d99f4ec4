// Traces and random streams from C++.
#include <array>
#include <cmath>

#include "check.hpp"

using cuesim::Engine;

static Engine with_three_records() {
  Engine engine;
  engine.observe("kelvin", 280);
  engine.advance_to(10);
  engine.record(CUESIM_RECORD_STATE, "mode", 2);
  engine.record(CUESIM_RECORD_WARNING, "late", 3, 5);
  return engine;
}

static void records_come_back_as_columns() {
  const Engine engine = with_three_records();
  const auto all = engine.read_trace();
  CHECK((all.times == std::vector<double>{0, 10, 5}));
  CHECK_STRING(engine.record_label(all.labels[0]), "kelvin");
  const auto some = engine.read_trace(CUESIM_ORDER_TIME, 1, 2);
  CHECK((some.values == std::vector<double>{3, 2} && some.kinds[0] == CUESIM_RECORD_WARNING));
  CHECK_THROWS(engine.read_trace(CUESIM_ORDER_TIME, 0, INT64_MAX), CUESIM_ERROR_ARGUMENT, "3");
}

static void each_element_of_an_array_has_a_label() {
  Engine engine;
  engine.observe("t[2]", 1);
  engine.observe_array("t", {10, 20});
  Engine copy = engine.clone();
  copy.advance_to(5);
  copy.observe_array("t", {30, 40, 50});
  copy.observe_array("t", {60});
  CHECK_THROWS(copy.observe_array("t", {1, NAN}), CUESIM_ERROR_ARGUMENT, "t[2]");
  const auto all = copy.read_trace();
  CHECK((all.labels == std::vector<std::int32_t>{1, 2, 1, 2, 1, 3, 2}));
  CHECK((all.values == std::vector<double>{1, 10, 20, 30, 40, 50, 60}));
  CHECK_STRING(copy.record_label(3), "t[3]");
  CHECK_DOUBLE(copy.summary("t[2]").maximum, 40);
  CHECK_INT(engine.record_count(), 3);
}

static void a_label_is_not_taken_for_one_that_begins_alike() {
  Engine engine;
  for (const char* label : {"ab", "ab", "ab", "abc", "ab", "a", "ab", "", "ab"}) engine.observe(label, 1);
  CHECK((engine.read_trace().labels == std::vector<std::int32_t>{1, 1, 1, 2, 1, 3, 1, 4, 1}));
}

static void filters_drop_records_but_not_summaries() {
  Engine engine = with_three_records();
  engine.set_warm_up(10);
  engine.filter_trace(CUESIM_RECORD_ANY, "kel*", false);
  engine.observe("kelvin", 300);
  engine.observe("volts", 1);
  engine.set_recording(false);
  engine.observe("volts", 2);
  CHECK_INT(engine.record_count(), 4);
  CHECK_DOUBLE(engine.summary("kelvin").mean, 300);
}

static void a_stream_holds_what_an_export_does() {
  Engine engine = with_three_records();
  engine.stream_trace("stream.csv");
  engine.observe("volts", 1.5);
  engine.flush_trace();
  engine.export_trace("export.csv");
  CHECK_STRING(file_text("stream.csv"), file_text("export.csv"));
  CHECK(contains(file_text("export.csv"), "10,observation,volts,1.5"));
  engine.write_report("report.html");
  CHECK(contains(file_text("report.html"), "volts"));
}

static void a_detached_stream_gets_no_more() {
  Engine engine = with_three_records();
  engine.stream_trace("detached.csv");
  engine.flush_trace();
  const std::string before = file_text("detached.csv");
  engine.detach_trace();
  engine.observe("volts", 1.5);
  engine.flush_trace();
  CHECK_STRING(file_text("detached.csv"), before);
  CHECK_INT(engine.record_count(), 4);
}

/// One draw and then an array of them give what the C function gives to a twin engine.
#define CHECK_DRAWS(Value, name, ...)                                                  \
  do {                                                                                 \
    std::array<Value, 9> drawn{stream.name(__VA_ARGS__)}, from_c{};                    \
    stream.name(__VA_ARGS__, &drawn[1], 8);                                            \
    CHECK_OK(cuesim_random_##name(twin.get(), id, __VA_ARGS__, 9, from_c.data()));     \
    CHECK(drawn == from_c);                                                            \
  } while (0)

static void draws_are_those_of_the_c_api() {
  Engine engine(3), twin(3);
  auto stream = engine.random("noise");
  std::int32_t id = 0;
  CHECK_OK(cuesim_random_stream(twin.get(), "noise", &id));
  CHECK_DRAWS(double, uniform, 0.5, 2);
  CHECK_DRAWS(std::int64_t, integer, -5, 9);
  CHECK_DRAWS(std::int32_t, bernoulli, 0.5);
  CHECK_DRAWS(double, exponential, 2);
  CHECK_DRAWS(double, normal, 0.5, 2);
  CHECK_DRAWS(double, log_normal, 0.5, 2);
  CHECK_DRAWS(double, gamma, 0.5, 2);
  CHECK_DRAWS(double, weibull, 0.5, 2);
  CHECK_DRAWS(double, triangular, 0.5, 2, 7);
  CHECK_DRAWS(std::int64_t, poisson, 7);
  CHECK_DRAWS(double, beta, 0.5, 2);
  CHECK_DRAWS(double, pert, 0.5, 2, 7);
  CHECK_DRAWS(double, pareto, 0.5, 2);
  CHECK_DRAWS(std::int64_t, binomial, 70, 0.5);
  CHECK_DRAWS(std::int64_t, geometric, 0.1);
  const double between = stream.empirical({4, 3});
  CHECK(3 < between && between < 4);
  engine.reseed(3);
  std::int64_t choices[2] = {};
  stream.choice({0, 0, 1}, choices, 2);
  CHECK(stream.choice({0, 1, 0}) == 1 && choices[0] == 2 && choices[1] == 2);
  CHECK_DOUBLE(engine.random().uniform(0, 1), twin.random().uniform(0, 1));
  CHECK_THROWS(stream.exponential(-1), CUESIM_ERROR_ARGUMENT, "mean");
}

static void a_tracked_label_needs_no_records() {
  Engine engine;
  engine.set_recording(false);
  engine.track("n");
  for (int n = 1; n <= 40; ++n) {
    engine.observe("n", n);
    engine.advance_by(n);
  }
  CHECK(engine.quantile("n", 0.5) == 20 && engine.quantile("n", 0.5, CUESIM_WEIGHT_TIME) == 29);
  CHECK((engine.histogram("n", {3, 40}) == std::vector<double>{2, 37, 1}));
  const auto means = engine.batch_means("n");
  CHECK(means.low < 20.5 && 20.5 < means.high && means.correlated);
}

int main() {
  RUN(a_tracked_label_needs_no_records);
  RUN(records_come_back_as_columns);
  RUN(each_element_of_an_array_has_a_label);
  RUN(a_label_is_not_taken_for_one_that_begins_alike);
  RUN(filters_drop_records_but_not_summaries);
  RUN(a_stream_holds_what_an_export_does);
  RUN(a_detached_stream_gets_no_more);
  RUN(draws_are_those_of_the_c_api);
}
