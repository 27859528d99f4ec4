"""Couples SciPy's adaptive solver to a plan.

The solver stops at every event. Its root finding ends the warming and the cooling of a kiln at the
instant when each is done, and a replan then brings the rest forward. Those instants are checked
against the closed form.
"""

from math import log

import cuesim
import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

# The kiln settles at ROOM + GAIN * kilowatts, with the time constant TAU.
ROOM, GAIN, TAU = 20, 32, 5000
DAY = 12 * 3600

engine = cuesim.Engine(cuesim.Plan(cuesim.Scenario.load("kiln.scn")))
celsius = settles_at = goal = float(ROOM)


def announce(event: cuesim.Event) -> None:
    verb = "starts" if event.type == cuesim.EventType.TASK_START else "ends"
    print(f"{engine.to_date(event.time):%H:%M:%S} {celsius:6.1f} °C ", end="")
    print(engine.task_name(event.task), verb)


def warming(t: float, y: NDArray[np.float64]) -> list[float]:
    return [(settles_at - y[0]) / TAU]


def arrival(t: float, y: NDArray[np.float64]) -> float:
    return float(y[0] - goal)


arrival.terminal = True  # type: ignore[attr-defined]
engine.on_task_start(announce)
engine.on_task_end(announce)
errors = []

# With the whole day as its length, a step lasts until the next event.
for t, t_next in engine.steps(DAY, until=DAY):
    task = next(iter(engine.running()), None)
    settles_at = ROOM + GAIN * ((task and engine.attribute(task, "kilowatts")) or 0)
    goal = (task and engine.attribute(task, "until_celsius")) or -273.15
    solution = solve_ivp(warming, (t, t_next), [celsius], events=arrival, rtol=1e-10)
    for time, value in zip(solution.t[1:], solution.y[0, 1:], strict=True):
        engine.record(cuesim.RecordKind.OBSERVATION, "celsius", value, time)

    before, celsius = celsius, solution.y[0, -1]
    engine.advance_to(solution.t[-1])
    if task and solution.status == 1:
        errors.append(engine.now() - t - TAU * log((settles_at - before) / (settles_at - goal)))
        engine.end_task_now(task, f"the kiln is at {goal:g} °C")
        engine.replan()

engine.write_report("kiln.html")
print(f"{sum(abs(error) < 1e-3 for error in errors)} tasks ended within 1 ms of the closed form")
