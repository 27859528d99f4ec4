"""How time and memory grow with threads, tasks and the horizon. Each function yields table rows."""

from __future__ import annotations

import random
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from quality import Row
from rig import Cost, Rig

HEADER = ("Measure", "Result")


def least(rig: Rig, scenario: Path, *flags: object) -> Cost:
    return min((rig.run(scenario, *flags) for _ in range(3)), key=lambda cost: cost.cpu_seconds)


def checked_value(rig: Rig, scenario: Path) -> float:
    """By cuesim's own checker: the other's time grows with the square of these inputs."""
    command: list[str | Path] = [rig.cuesim, "check", scenario, rig.latest]
    result = subprocess.run(command, capture_output=True, text=True)
    values = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("value ")]
    if not values:
        raise SystemExit(f"invalid plan of {scenario}: {result.stdout}{result.stderr}")
    return float(values[0])


def threads(rig: Rig) -> Iterator[Row]:
    for scenario in (rig.data / "dsn/week20.scn", rig.data / "psplib/j120/j12016_1.sm"):
        plans, ratios = set(), []
        for _ in range(3):
            seconds = []
            for count in (1, 2):
                seconds.append(rig.run(scenario, threads=count).seconds)
                plans.add(rig.latest.read_bytes())
            ratios.append(seconds[0] / seconds[1])
        rig.score(scenario, rig.latest)
        if len(plans) > 1:
            raise SystemExit(f"threads changed the plan of {scenario}")
        figure = f"{seconds[0]:.2f} s; two threads are {median(ratios):.2f} times as fast"
        yield (f"Default effort, {scenario.stem}", figure)
    small = rig.synthetic(10, 1)
    yield ("Default effort, 10 tasks", f"{1000 * least(rig, small).cpu_seconds:.0f} ms")
    rig.score(small, rig.latest)


def tenfold(rig: Rig, name: str, make: Callable[[int], Path], size: int, *flags: object) -> Row:
    small = least(rig, make(size // 10), *flags)
    scenario = make(size)
    large = least(rig, scenario, *flags)
    checked_value(rig, scenario)
    ratio = large.cpu_seconds / small.cpu_seconds
    figure = f"{large.cpu_seconds:.2f} s, {ratio:.1f} times a tenth of that size"
    return (name.format(f"{size:,}"), f"{figure}; {large.megabytes:.0f} MB")


def scaling(rig: Rig) -> Iterator[Row]:
    name = "Load, plan greedily and save {} tasks"
    yield tenfold(rig, name, lambda size: rig.synthetic(size, 1), 10**5, "--effort", 0)
    scenario = rig.synthetic(10**5, 1)
    greedy, cost = checked_value(rig, scenario), rig.run(scenario)
    gain = 100 * (checked_value(rig, scenario) / greedy - 1)
    figure = f"{gain:.1f}% more value in {cost.cpu_seconds:.1f} s; {cost.megabytes:.0f} MB"
    yield ("The same at the default effort", figure)
    name = "Greedy plan of {} tasks with no windows, on one resource"
    yield tenfold(rig, name, lambda size: rig.written("pile", pile(size)), 10**5, "--effort", 0)


def horizon(rig: Rig) -> Iterator[Row]:
    seconds = []
    for spacing in (100, 10**6):
        scenario = rig.written(f"passes-{spacing}", passes(spacing))
        seconds.append(least(rig, scenario, "--effort", 20).cpu_seconds)
        rig.score(scenario, rig.latest)
    name = "Windows of seconds over 3 years, against the same within 3 hours"
    yield (name, f"{seconds[1] / seconds[0]:.2f} times the time")


def limits(rig: Rig) -> Iterator[Row]:
    for name, lines in (
        ("A chain of {} precedences", chain),
        ("A resource with {} windows", slits),
    ):

        def make(size: int, lines: Callable[[int], Iterator[str]] = lines) -> Path:
            return rig.written("limit", lines(size))

        yield tenfold(rig, name, make, 10**6)


def pile(count: int) -> Iterator[str]:
    rng = random.Random(1)
    yield "resource r capacity 10"
    for task in range(count):
        yield f"task {task} duration {rng.randint(1, 100)}"
        yield f"task_priority {task} {rng.randint(1, 9)}"
        yield f"require {task} r {rng.randint(1, 10)}"


def passes(spacing: int) -> Iterator[str]:
    rng = random.Random(1)
    yield "resource antenna capacity 1"
    for task in range(1000):
        opens = task // 10 * spacing + rng.randrange(30)
        yield f"task {task} duration {rng.randint(3, 12)}"
        yield f"task_window {task} {opens} {opens + rng.randint(12, 30)}"
        yield f"require {task} antenna 1"


def chain(count: int) -> Iterator[str]:
    yield "task 0 duration 1"
    for task in range(1, count + 1):
        yield f"task {task} duration 1"
        yield f"precedence {task - 1} {task}"


def slits(count: int) -> Iterator[str]:
    """Short tasks fit in every window, and long ones only in the last."""
    yield "resource r capacity 1"
    for window in range(count):
        yield f"window r {10 * window} {10 * window + (5 if window < count - 1 else 50)}"
    for task in range(100):
        yield f"task {task} duration {3 if task % 5 else 7}"
        yield f"require {task} r 1"
