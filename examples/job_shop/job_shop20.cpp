// A job shop with shifts and breakdowns, which compares two dispatching rules: first come, first
// served (FCFS), and shortest processing time (SPT). The clock counts seconds; results are minutes.
//
// Each operation needs a machine and an operator at once. Operators finish an operation when their
// shift ends. A breakdown takes a machine at once, and an operation that it stops resumes later.
// Both rules meet the same jobs and breakdowns, so their difference has a narrow, paired interval.
#include <cmath>
#include <cstdio>
#include <cuesim.hpp>

using cuesim::Engine;
using cuesim::Process;

constexpr double minute = 60, hour = 60 * minute, day = 24 * hour;
constexpr double warm_up = 2 * day, horizon = 12 * day;
constexpr double mean_gap = 50 * minute, mean_life = 20 * hour, mean_repair = 1.5 * hour;
constexpr int replications = 16;

struct Centre {
  const char* name;
  int machines;
};
enum { saw, lathe, mill, grinder };
const Centre centres[] = {{"saw", 1}, {"lathe", 2}, {"mill", 2}, {"grinder", 1}};

struct Shift {
  double length;
  int operators;
};
const Shift roster[] = {{8 * hour, 5}, {8 * hour, 4}, {8 * hour, 0}};

struct Operation {
  int centre;
  double minutes;
};
using Route = std::vector<Operation>;

/// The products' routes, with mean minutes, and their shares of the orders.
const Route products[] = {{{saw, 15}, {lathe, 55}, {grinder, 25}},
                          {{mill, 70}, {lathe, 30}},
                          {{saw, 25}, {mill, 40}, {lathe, 35}, {grinder, 30}}};
const std::vector<double> product_mix = {0.4, 0.3, 0.3};

/// The design points, in the order in which the study is given them.
enum Rule { fcfs = 1, spt };

void require(bool claim, const char* text) {
  if (!claim) throw std::logic_error(std::string("it is not true that ") + text);
}

class Shop {
 public:
  Shop(Engine engine, Rule rule) : rule_(rule), engine_(std::move(engine)) {
    floor_ = engine_.add_component("shop floor");
    operators_ = engine_.add_pool("operators", roster[0].operators);
    for (const Centre& centre : centres) {
      machines_.push_back(engine_.add_pool(centre.name, centre.machines));
      for (int machine = 1; machine <= centre.machines; ++machine) {
        const std::string name = centre.name + (' ' + std::to_string(machine));
        engine_.spawn(floor_, name, break_down(machines_.back(), engine_.random(name)));
      }
    }
    engine_.spawn(floor_, "roster", change_shifts());
    engine_.spawn(floor_, "orders", release_jobs());

    engine_.set_fail_on_deadlock();
    engine_.warm_up_until(warm_up);
    engine_.track("flow time");
    engine_.track_pool_waits(machines_[lathe]);
  }

  /// Runs one replication, and records its results.
  void measure(cuesim::Replication& run) {
    engine_.advance_to(horizon);
    run.record("mean flow time", engine_.summary("flow time").mean);
    run.record("median flow time", engine_.quantile("flow time", 0.5));
    run.record("95% flow time", engine_.quantile("flow time", 0.95));
    run.record("95% wait at lathes",
               engine_.pool_wait_quantile(machines_[lathe], 0.95) / minute);
    run.record("lathe use, %", 100 * engine_.pool_utilisation(machines_[lathe]).share);

    const auto operators = engine_.pool_utilisation(operators_);
    run.record("operator use, %", 100 * operators.share);
    run.record("overtime a day", operators.mean_overtime * day / minute);
    run.record("jobs released", released_);

    double rostered = 0;
    for (const Shift& shift : roster) rostered += shift.operators * shift.length;
    rostered *= (horizon - warm_up) / day;
    require(std::abs(operators.share - worked_ / rostered) < 1e-9,
            "utilisation is the time worked over the time rostered");
  }

  /// Runs for a few days, and draws the operators and the lathes over time.
  void draw(const char* path) {
    engine_.trace_pool(operators_);
    engine_.trace_pool(machines_[lathe]);
    engine_.advance_to(4 * day);
    engine_.write_report(path);
  }

 private:
  /// A job's route and times are drawn as it arrives, so that no rule can change who gets which.
  Process release_jobs() {
    auto orders = engine_.random("orders");
    for (;;) {
      co_await engine_.sleep(orders.exponential(mean_gap));
      Route route = products[orders.choice(product_mix)];
      for (Operation& step : route) step.minutes = orders.gamma(2, step.minutes / 2);
      engine_.spawn(floor_, "job " + std::to_string(++released_), make(std::move(route)));
    }
  }

  Process make(Route route) {
    const double arrival = engine_.now();
    for (const Operation& step : route) co_await perform(step);
    engine_.observe("flow time", (engine_.now() - arrival) / minute);
  }

  Process perform(Operation step) {
    const std::array needs{machines_[step.centre], operators_};
    for (double left = step.minutes * minute;;) {
      const int priority = rule_ == spt ? -static_cast<int>(std::lround(left)) : 0;
      const auto held = co_await engine_.acquire_all(needs, priority);
      const double due = engine_.now() + left;
      worked_ += measured_part(engine_.now(), due);
      try {
        co_await engine_.sleep(left);
        co_return;
      } catch (const cuesim::Preempted& breakdown) {
        left = due - breakdown.loss().time;
        worked_ -= measured_part(engine_.now(), due);
      }
    }
  }

  Process change_shifts() {
    for (;;) {
      for (const Shift& shift : roster) {
        engine_.set_pool_capacity(operators_, shift.operators);
        co_await engine_.sleep(shift.length);
      }
    }
  }

  /// A centre's machines are alike, so a breakdown stops an operation only if none is idle.
  Process break_down(std::int32_t pool, cuesim::Stream chance) {
    const auto capacity = [&] { return engine_.pool_utilisation(pool).capacity; };
    for (;;) {
      co_await engine_.sleep(chance.exponential(mean_life));
      engine_.set_pool_capacity(pool, capacity() - 1, /*preempt*/ true);
      co_await engine_.sleep(chance.gamma(2, mean_repair / 2));
      engine_.set_pool_capacity(pool, capacity() + 1);
    }
  }

  static double measured_part(double start, double end) {
    return std::fmax(0, std::fmin(end, horizon) - std::fmax(start, warm_up));
  }

  Rule rule_;
  std::int32_t floor_ = 0, operators_ = 0;
  std::vector<std::int32_t> machines_;
  int released_ = 0;
  /// The shop's own time sheet, to check the engine's statistics against.
  double worked_ = 0;
  /// Last, so that its processes end before the rest is destroyed.
  Engine engine_;
};

double half_width(const cuesim::Estimate& estimate) { return estimate.high - estimate.mean; }

void print_comparison(const cuesim::Study& study) {
  std::printf("%-20s %8s %8s   %s\n", "", "FCFS", "SPT", "SPT - FCFS, 95% interval");
  for (const char* result : {"mean flow time", "median flow time", "95% flow time",
                             "95% wait at lathes", "lathe use, %", "operator use, %",
                             "overtime a day"}) {
    const auto change = study.difference(result, spt, fcfs);
    std::printf("%-20s %8.1f %8.1f   %7.1f +- %.1f\n", result, study.estimate_at(result, fcfs).mean,
                study.estimate_at(result, spt).mean, change.mean, half_width(change));
  }
}

void check_claims(const cuesim::Study& study) {
  const auto jobs = study.difference("jobs released", spt, fcfs);
  require(jobs.minimum == 0 && jobs.maximum == 0, "both rules meet the same jobs");

  const auto paired = study.difference("mean flow time", spt, fcfs);
  const double unpaired = std::hypot(half_width(study.estimate_at("mean flow time", fcfs)),
                                     half_width(study.estimate_at("mean flow time", spt)));
  require(paired.high < 0, "SPT shortens the mean flow time");
  require(half_width(paired) < unpaired, "common random numbers narrow the interval");
  std::printf("SPT shortens the mean flow time. Unpaired, the interval would be +- %.1f.\n",
              unpaired);
}

int main() {
  cuesim::Study study(replications, /*seed*/ 1);
  study.add_point("FCFS");
  study.add_point("SPT");
  study.run(
      [](cuesim::Replication& run) { Shop(std::move(run.engine), Rule(run.point())).measure(run); },
      /*threads*/ 2);
  print_comparison(study);
  check_claims(study);
  study.write_report("study.html");
  Shop(Engine(1), spt).draw("run.html");
}
