"""Mends plans in which a task was pinned. Each function yields table rows."""

from __future__ import annotations

import csv
import itertools
import random
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from statistics import median

import fields as generators
from quality import Row
from rig import Rig, load, tool

HEADER = (
    "Input",
    "Pins kept",
    "Other tasks changed: median (most)",
    "Dropped (mandatory)",
    "Mending, CPU time: median (most)",
    "Planning",
)

PINS = 20
ATTEMPTS = 50

Placement = tuple[str, Fraction, Fraction]
Plan = dict[str, Placement]


def read(rig: Rig, path: Path) -> Plan:
    plan: Plan = tool(rig.tools, "check_plan").read_plan(path)
    return plan


def somewhere(rig: Rig, scenario: Path, name: str, last: int, rng: random.Random) -> Plan:
    """A task alone, at a random place that breaks no rule of its own; or an empty plan."""
    checker, model = tool(rig.tools, "check_plan"), load(rig.tools, scenario)
    task = model.tasks[name]
    for _ in range(ATTEMPTS):
        choice, option = rng.choice(sorted(task.choices().items()))
        length = Fraction(task.duration_range(option)[1])
        opens, closes = rng.choice(option.windows or task.windows or [(0, last)])
        start = Fraction(rng.randint(int(opens), int(max(opens, min(closes, last) - length))))
        alone = {name: checker.Placement(choice, start, start + length)}
        # Other tasks may supply its stores, and be its predecessors.
        if all("stands at" in it or "without" in it for it in checker.faults(model, alone)):
            return alone
    return {}


def write(path: Path, names: list[str], plan: Plan, pinned: str) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("task", "pin", "status", "option", "start", "end"))
        for name in names:
            cells: tuple[object, ...] = ("deferred",)
            if name in plan:
                option, start, end = plan[name]
                cells = ("placed", option, float(start), float(end))
            writer.writerow((name, name == pinned, *cells))


def pinned_row(rig: Rig, scenario: Path) -> Row:
    """Pins unplaced tasks one at a time or, if there are few, any tasks."""
    planning = rig.run(scenario).cpu_seconds
    tasks, old, rng = load(rig.tools, scenario).tasks, read(rig, rig.latest), random.Random(1)
    last = int(max(end for _, _, end in old.values()))
    names = [name for name in tasks if name not in old]
    names = names if len(names) >= PINS else list(tasks)
    rng.shuffle(names)
    places = (somewhere(rig, scenario, name, last, rng) for name in 2 * names)
    pins = [*itertools.islice(filter(None, places), PINS)]
    edited, changes, seconds = rig.scratch / "edited.csv", [], []
    dropped: list[str] = []
    for pin in pins:
        (name,) = pin
        write(edited, list(tasks), old | pin, name)
        cost = rig.run(scenario, "--mend", edited, may_refuse=True)
        if rig.latest.exists():
            rig.score(scenario, rig.latest)
            new = read(rig, rig.latest)
            if new.get(name) != pin[name]:
                sys.exit(f"the pin of {name} was not kept in {scenario}")
            changes.append(sum(old.get(it) != new.get(it) for it in tasks if it != name))
            dropped += old.keys() - new.keys()
            seconds.append(cost.cpu_seconds)
    return (
        f"{scenario.stem}, {len(tasks):,} tasks",
        f"{len(changes)} of {len(pins)}",
        f"{median(changes):g} ({max(changes)})",
        f"{len(dropped)} ({sum(tasks[name].mandatory for name in dropped)})",
        f"{1000 * median(seconds):.0f} ms ({1000 * max(seconds):.0f})",
        f"{planning:.2f} s",
    )


def mend(rig: Rig) -> Iterator[Row]:
    for path in rig.instances("dsn"):
        yield pinned_row(rig, path)


def mend_shapes(rig: Rig) -> Iterator[Row]:
    """Some of these pins cannot be kept, as what the task needs cannot be had in time."""
    paths = [rig.synthetic(200, 1), rig.synthetic(2000, 1)]
    paths += [rig.planted(200, 1, rules) for rules in ("lags", "stores", "lags,stores,budgets")]
    paths += [
        rig.written(f"{name}-300-1", generators.lines(name, 300, 1))
        for name in generators.GENERATORS
    ]
    for path in paths:
        yield pinned_row(rig, path)
