"""The planner that a user would write: one pass in time order, which never moves a placed task.

Tasks are taken by the opening of their windows, predecessors first. Each goes at its first start
and option that keep every rule. An elastic task is cut to its minimum only if it fits nowhere
whole. Times must be whole numbers.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from model import Model, Option, Span, Task, Time


class Placement(NamedTuple):
    start: int
    end: int
    option: str


class Sweep:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.plan: dict[str, Placement] = {}
        self.tried: set[str] = set()
        self.holds: dict[str, list[tuple[float, float, float]]] = {
            name: [(float(a), float(b), float(resource.capacity)) for a, b in resource.closed()]
            for name, resource in model.resources.items()
        }
        self.changes: dict[str, Counter[int]] = {name: Counter() for name in model.stores}

    def visit(self, name: str) -> None:
        if name in self.tried:
            return
        self.tried.add(name)
        task, earliest = self.model.tasks[name], 0
        latest: Time = math.inf
        for link in (link for link in self.model.links if link.second == name):
            self.visit(link.first)
            if link.first not in self.plan:
                return
            earliest = max(earliest, self.plan[link.first].end + int(link.lag))
            latest = min(latest, self.plan[link.first].end + link.max_lag)
        for cut in (False, True) if task.shortest < task.duration else (False,):
            for start, end, choice in sorted(self.candidates(task, earliest, cut)):
                option = task.choices()[choice]
                if start <= latest and self.fits(task, option, start, end):
                    self.plan[name] = Placement(start, end, choice)
                    for need in task.needs + option.needs:
                        hold = start - int(need.setup), end + int(need.teardown), int(need.demand)
                        self.holds[need.resource].append(hold)
                    for store, steps in changes(task, start, end).items():
                        self.changes[store].update(steps)
                    return

    def candidates(self, task: Task, earliest: int, cut: bool) -> Iterator[Placement]:
        """A first start is the earliest, or where a window opens, a hold ends or a level moves."""
        for choice, option in task.choices().items():
            length = int(task.duration_range(option)[0 if cut else 1])
            starts = {earliest, *(opens for opens, _ in task.windows + option.windows)}
            for need in task.needs + option.needs:
                ends = [0, *(end for _, end, _ in self.holds[need.resource])]
                starts.update(end + int(need.setup) for end in ends)
            for store, _, edge in task.changes:
                starts.update(time - length * (edge == "end") for time in self.changes[store])
            for start in (int(start) for start in starts if earliest <= start < math.inf):
                yield Placement(start, start + length, choice)

    def fits(self, task: Task, option: Option, start: int, end: int) -> bool:
        if not (within(task.windows, start, end) and within(option.windows, start, end)):
            return False
        added: dict[str, list[tuple[float, float, float]]] = {}
        for need in task.needs + option.needs:
            begins, ends = start - int(need.setup), end + int(need.teardown)
            own = added.setdefault(need.resource, [])
            own.append((begins, ends, int(need.demand)))
            holds = [h for h in self.holds[need.resource] + own if h[0] < ends and begins < h[1]]
            loads = (sum(d for a, b, d in holds if a <= time < b) for time, _, _ in holds)
            if begins < 0 or max(loads, default=0) > self.model.resources[need.resource].capacity:
                return False
        for name, steps in changes(task, start, end).items():
            store = self.model.stores[name]
            steps.update(self.changes[name])
            levels = list(accumulate((steps[t] for t in sorted(steps)), initial=int(store.initial)))
            if min(levels) < 0 or max(levels) > store.capacity:
                return False
        return True


def within(windows: list[Span], start: int, end: int) -> bool:
    """Windows that touch or overlap are joined."""
    reached: Time = -1
    for opens, closes in sorted(windows):
        if opens <= max(start, reached) and closes >= start:
            reached = max(reached, closes)
    return not windows or end <= reached


def changes(task: Task, start: int, end: int) -> dict[str, Counter[int]]:
    steps: dict[str, Counter[int]] = {}
    for store, amount, edge in task.changes:
        steps.setdefault(store, Counter())[start if edge == "start" else end] += int(amount)
    return steps


def plan(model: Model) -> dict[str, Placement]:
    sweep = Sweep(model)
    for name in sorted(model.tasks, key=lambda n: min(model.tasks[n].windows, default=(0, 0))[0]):
        sweep.visit(name)
    return sweep.plan
