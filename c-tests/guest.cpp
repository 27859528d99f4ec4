// The library as a guest: under the host's locale, and on the host's threads.
#include <atomic>
#include <clocale>
#include <thread>

#include "check.hpp"

static void a_german_locale_changes_no_number() {
  const char* locales = getenv("TEST_LOCALES");
  CHECK(locales && setenv("LOCPATH", locales, 1) == 0);
  CHECK(setlocale(LC_ALL, "de_DE.UTF-8"));
  CHECK_STRING(std::to_string(1.5), "1,500000");

  const auto scenario = cuesim::Scenario::parse("task a duration 1.5");
  const cuesim::Plan plan(scenario);
  cuesim::Engine engine(plan);
  engine.run();
  engine.observe("volts", 2.25);
  plan.save("plan.csv");
  engine.export_trace("trace.csv");
  engine.export_trace("trace.json");
  CHECK(contains(scenario.text(), "duration 1.5"));
  CHECK(contains(file_text("plan.csv"), "a,placed,,0,1.5,"));
  CHECK(contains(file_text("trace.csv"), "1.5,observation,volts,2.25"));
  CHECK(contains(file_text("trace.json"), "2.25"));
  setlocale(LC_ALL, "C");
}

/// The trace of a run that draws, emits and observes.
static std::string play(const cuesim::Plan& plan, int seed) {
  cuesim::Engine engine(plan, seed);
  auto random = engine.random();
  const auto node = engine.add_component("node", [&](const cuesim::Event& event) {
    engine.observe("noise", random.normal(0, 1));
    if (event.key < 200) engine.emit({event.target, 0, event.key + 1}, random.exponential(1));
  });
  engine.on_task_start([&](const cuesim::Event&) { engine.emit({node}, 0); });
  engine.run();
  const std::string path = std::to_string(seed) + ".csv";
  engine.export_trace(path);
  return file_text(path.c_str());
}

static void engines_on_threads_do_not_meet() {
  constexpr int count = 8;
  const cuesim::Plan plan(cuesim::Scenario::parse("task a duration 1\ntask b duration 2"));
  std::string traces[count];
  std::atomic<int> failed = 0;
  std::vector<std::thread> threads;
  for (int seed = 0; seed < count; ++seed) {
    threads.emplace_back([&, seed] {
      traces[seed] = play(plan, seed);
      const std::string path = "missing-" + std::to_string(seed);
      cuesim_scenario* scenario = nullptr;
      CHECK_STATUS(cuesim_scenario_load(path.c_str(), &scenario), CUESIM_ERROR_IO);
      for (++failed; failed < count;) std::this_thread::yield();
      CHECK_CONTAINS(cuesim_last_error(), path.c_str());
    });
  }
  for (auto& thread : threads) thread.join();
  CHECK(traces[0] != traces[1]);
  for (int seed = 0; seed < count; ++seed) CHECK_STRING(traces[seed], play(plan, seed));
}

int main() {
  RUN(a_german_locale_changes_no_number);
  RUN(engines_on_threads_do_not_meet);
}
