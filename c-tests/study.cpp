// Studies from C++: models as lambdas, results, exceptions, and sharing the work.
#include "check.hpp"

using cuesim::Replication;
using cuesim::Study;

static void draw(Replication& replication) {
  auto& engine = replication.engine;
  engine.on_task_end([&](const cuesim::Event& event) {
    replication.record("end", event.time + engine.random().uniform(0, 1));
  });
  engine.run();
}

static Study of_one_task() {
  return {cuesim::Plan(cuesim::Scenario::parse("task a duration 5")), 20};
}

static void results_are_the_same_however_the_work_is_shared() {
  Study whole = of_one_task(), half = of_one_task(), rest = of_one_task();
  whole.run(draw, 3);
  half.run_range(1, 10, draw);
  rest.run_range(11, 20, draw);
  half.merge(rest.pack());
  whole.export_table("whole.csv");
  half.export_table("shared.csv");
  CHECK_STRING(file_text("shared.csv"), file_text("whole.csv"));
  const auto end = whole.estimate(whole.result_name(1));
  CHECK(end.count == 20 && 5 < end.low && end.high < 6);
  CHECK(whole.estimate("end", 0.5).low > end.low);
  const auto column = whole.column("end");
  CHECK(column.replications.back() == 20 && column.values[0] != column.values[1]);
}

static void the_first_exception_comes_out_and_the_other_results_stay() {
  Study study(9);
  const auto model = [](Replication& replication) {
    if (replication.number % 4 == 0) throw replication.number;
    replication.record("one", 1);
  };
  try {
    study.run(model, 3);
    FAIL("nothing was thrown");
  } catch (std::int64_t number) {
    CHECK_INT(number, 4);
  }
  CHECK((study.failures() == std::vector<std::int64_t>{4, 8} && study.counts().succeeded == 7));
  CHECK(study.failure(1).empty() && !study.failure(8).empty());
}

static void progress_or_a_model_cancels() {
  Study watched(20), cancelled(20);
  watched.run([](Replication&) {}, 1, [](auto done, auto total) { return done < total / 2; });
  CHECK_INT(watched.counts().succeeded, 10);
  cancelled.run([&](Replication&) { cancelled.cancel(); });
  CHECK_INT(cancelled.counts().succeeded, 1);
  cancelled.discard(1);
  CHECK_INT(cancelled.counts().succeeded, 0);
}

static void design_points_branch_with_common_random_numbers() {
  cuesim::Engine warm;
  warm.advance_to(100);
  Study study(5);
  const auto low = study.add_point("low"), high = study.add_point("high");
  study.branch_from(warm);
  study.run([](Replication& it) {
    CHECK_INT(it.number, 2 * (it.block() - 1) + it.point());
    it.record("y", it.engine.now() * it.point() + it.engine.random().binomial(9, 0.5));
  });
  CHECK(study.last_run_count() == 10 && study.point_count() == 2);
  CHECK(study.point_name(study.point_of(4)) == "high" && study.block_of(4) == 2);
  CHECK(study.estimate_at("y", low).deviation > 0);
  CHECK_DOUBLE(study.difference("y", high, low).high, 100);
  study.write_report("study.html");
  CHECK(contains(file_text("study.html"), "Paired differences from low"));
}

int main() {
  RUN(design_points_branch_with_common_random_numbers);
  RUN(results_are_the_same_however_the_work_is_shared);
  RUN(the_first_exception_comes_out_and_the_other_results_stay);
  RUN(progress_or_a_model_cancels);
}
