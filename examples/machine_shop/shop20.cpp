// Interrupts and pre-emption. Machines make parts until they break down. One repairer mends them,
// and drops a chore to do so. Times are minutes. Each language here writes the same trace.
#include <cuesim.hpp>
#include <iostream>

using cuesim::Engine;
using cuesim::Process;

constexpr double shift = 480, mean_life = 150, repair = 20, chore = 30;

struct Machine {
  const char* name;
  bool broken = false;
  int parts = 0;
};

Process get_mended(Engine& engine, Machine& machine, std::int32_t repairer) {
  machine.broken = true;
  engine.record(CUESIM_RECORD_STATE, machine.name, 0);
  const auto held = co_await engine.acquire(repairer, 1, /*priority*/ 1, /*preempt*/ true);
  co_await engine.sleep(repair);
  machine.broken = false;
  engine.record(CUESIM_RECORD_STATE, machine.name, 1);
}

/// Works for `minutes`, and gives what is left of them if it is disturbed.
template <class Disturbance>
cuesim::Coroutine<double> work(Engine& engine, double minutes) {
  const double due = engine.now() + minutes;
  try {
    co_await engine.sleep(minutes);
  } catch (const Disturbance&) {
    co_return due - engine.now();
  }
  co_return 0;
}

Process make_parts(Engine& engine, Machine& machine, std::int32_t repairer) {
  for (;;) {
    for (double left = engine.random(machine.name).uniform(15, 25); left > 0;) {
      left = co_await work<cuesim::Interrupted>(engine, left);
      if (left > 0) co_await get_mended(engine, machine, repairer);
    }
    engine.observe("part", ++machine.parts);
  }
}

Process wear_out(Engine& engine, const Machine& machine, std::int64_t process) {
  for (;;) {
    co_await engine.sleep(engine.random(machine.name).exponential(mean_life));
    if (!machine.broken) engine.interrupt(process);
  }
}

int main() {
  Machine machines[] = {{"lathe"}, {"mill"}, {"press"}};
  int chores = 0, dropped = 0;
  Engine engine(1);
  const auto shop = engine.add_component("shop");
  const auto repairer = engine.add_pool("repairer", 1);
  for (Machine& machine : machines) {
    const auto process = engine.spawn(shop, make_parts(engine, machine, repairer));
    engine.spawn(shop, wear_out(engine, machine, process));
  }
  engine.spawn(shop, [&](Engine&) -> Process {
    for (;;) {
      for (double left = chore; left > 0;) {
        const auto held = co_await engine.acquire(repairer);
        left = co_await work<cuesim::Preempted>(engine, left);
        if (!held) ++dropped;
      }
      engine.observe("chore", ++chores);
    }
  });
  engine.advance_to(shift);
  engine.export_trace("shop.csv");

  for (const Machine& machine : machines) {
    std::cout << "the " << machine.name << " made " << machine.parts << " parts\n";
  }
  std::cout << "the repairer did " << chores << " chores, and was called away " << dropped
            << " times\n";
}
