// Couples a time loop to a plan. Each task that runs warms a panel, which radiates to space.
//
//   heater [SCENARIO [TRACE]]
#include <cstdio>
#include <cuesim.hpp>

// The physics, which knows nothing of cuesim.
struct Panel {
  double kelvin = 265, watts = 0;

  void integrate(double t, double t_next) {
    const double sunlight = 30, radiance = 6e-9, joules_per_kelvin = 2000;
    const double squared = kelvin * kelvin;
    const double net = (sunlight + watts) - radiance * (squared * squared);
    kelvin += (net / joules_per_kelvin) * (t_next - t);
  }
};

int main(int argc, char** argv) try {
  const cuesim::Plan plan(cuesim::Scenario::load(argc > 1 ? argv[1] : "orbit.scn"));
  cuesim::Engine engine(plan);
  Panel panel;
  double task_seconds = 0;
  int tasks = 0;

  // Announces a task's start or end, and gives its heat.
  const auto announce = [&](const cuesim::Event& event, const char* verb) {
    std::printf("%8.1f s  %s %s\n", event.time, engine.task_name(event.task).c_str(), verb);
    return engine.attribute(event.task, "watts").value_or(0);
  };
  engine.on_task_start([&](const cuesim::Event& event) {
    panel.watts += announce(event, "starts");
  });
  engine.on_task_end([&](const cuesim::Event& event) {
    panel.watts -= announce(event, "ends");
    const auto standing = engine.task_standing(event.task);
    task_seconds += standing.end - standing.start;
    tasks += 1;
  });

  const auto figures = plan.summary();
  const double dt = 10, t_final = engine.now() + (figures.makespan + 600);
  while (const auto step = engine.next_step(dt, t_final)) {
    panel.integrate(step->start, step->end);
    engine.advance_to(step->end);
    engine.observe("panel_kelvin", panel.kelvin);
  }

  engine.export_trace(argc > 2 ? argv[2] : "orbit.json");
  std::printf("%d of %d tasks ran for %.1f hours, and left the panel at %.2f K\n", tasks,
              figures.tasks_total, task_seconds / 3600, panel.kelvin);
} catch (const cuesim::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
