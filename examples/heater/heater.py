"""Couples a time loop to a plan. Each task that runs warms a panel, which radiates to space.

Usage: heater.py [SCENARIO [TRACE]]
"""

import sys
from dataclasses import dataclass

import cuesim


@dataclass
class Panel:
    """The physics, which knows nothing of cuesim."""

    kelvin: float = 265
    watts: float = 0

    def integrate(self, t: float, t_next: float) -> None:
        sunlight, radiance, joules_per_kelvin = 30, 6e-9, 2000
        squared = self.kelvin * self.kelvin
        net = (sunlight + self.watts) - radiance * (squared * squared)
        self.kelvin += (net / joules_per_kelvin) * (t_next - t)


def main(scenario: str = "orbit.scn", trace: str = "orbit.json") -> None:
    plan = cuesim.Plan(cuesim.Scenario.load(scenario))
    engine = cuesim.Engine(plan)
    panel = Panel()
    durations = []

    def announce(event: cuesim.Event, verb: str) -> float:
        """Announces a task's start or end, and gives its heat."""
        print(f"{event.time:8.1f} s  {engine.task_name(event.task)} {verb}")
        return engine.attribute(event.task, "watts") or 0

    def switch_on(event: cuesim.Event) -> None:
        panel.watts += announce(event, "starts")

    def switch_off(event: cuesim.Event) -> None:
        panel.watts -= announce(event, "ends")
        standing = engine.task_standing(event.task)
        durations.append(standing.end - standing.start)

    engine.on_task_start(switch_on)
    engine.on_task_end(switch_off)

    figures = plan.summary()
    for t, t_next in engine.steps(10, until=engine.now() + (figures.makespan + 600)):
        panel.integrate(t, t_next)
        engine.advance_to(t_next)
        engine.observe("panel_kelvin", panel.kelvin)

    engine.export_trace(trace)
    print(
        f"{len(durations)} of {figures.tasks_total} tasks ran for {sum(durations) / 3600:.1f} "
        f"hours, and left the panel at {panel.kelvin:.2f} K"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
