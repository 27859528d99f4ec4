"""Runs cuesim and its peers on a scenario, and has an independent checker score each plan."""

from __future__ import annotations

import csv
import functools
import hashlib
import importlib
import math
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import sweep

from model import Model

NOT_RUN = "not run"

PEER_CHANGES = 700
"""CP-SAT's model of a store grows with the square of its changes, so it gets no more than these."""


class Score(NamedTuple):
    mandatory: int
    value: Fraction
    placed: int
    makespan: Fraction

    def rank(self) -> tuple[int, Fraction, int, Fraction]:
        return (self.mandatory, self.value, self.placed, -self.makespan)


NOTHING = Score(0, Fraction(0), 0, Fraction(0))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Rig:
    cuesim: Path
    data: Path
    tools: Path
    scratch: Path
    every: int
    """Of each set of instances, only every so many are run."""
    with_peer: bool = True
    """Whether CP-SAT stands beside cuesim."""
    keep_peer: bool = False
    """Whether CP-SAT's plans are kept in `scratch`, and those of earlier runs are used."""

    @property
    def latest(self) -> Path:
        """The plan that `run` wrote last."""
        return self.scratch / "plan.csv"

    def instances(self, folder: str) -> list[Path]:
        found = sorted((self.data / folder).iterdir())
        return found[:: self.every]

    def synthetic(self, tasks: int, seed: int) -> Path:
        lines = tool(self.tools, "make_scenario").lines(tasks, seed)
        return self.written(f"synthetic-{tasks}-{seed}", lines)

    def planted(self, tasks: int, seed: int, rules: str) -> Path:
        lines, _ = tool(self.tools, "make_planted").make(tasks, seed, rules.split(","))
        return self.written(f"planted-{tasks}-{seed}-{rules}", lines)

    def written(self, name: str, lines: Iterable[str]) -> Path:
        path = self.scratch / f"{name}.scn"
        with path.open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        return path

    def run(
        self, scenario: Path, *flags: object, threads: int = 1, may_refuse: bool = False
    ) -> Cost:
        """Loads, plans and saves, in a process of its own. A refusal of pins saves no plan."""
        self.latest.unlink(missing_ok=True)
        command = [self.cuesim, "plan", scenario, "-o", self.latest, "--threads", threads, *flags]
        began = time.perf_counter()
        words = [str(word) for word in command]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            # Status 1 only says that a mandatory task is unplaced, or that pins are refused.
            is_answered = may_refuse or self.latest.exists()
            if os.waitstatus_to_exitcode(status) not in (0, 1) or not is_answered:
                sys.exit(f"cuesim failed on {scenario}: {child.communicate()[1].decode()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def score(self, scenario: Path, plan: Path) -> Score:
        """Ends the benchmark if the plan breaks a rule.

        A store with flows of its own may be out of range in a flagged plan, which scores nothing.
        """
        checker, model = tool(self.tools, "check_plan"), load(self.tools, scenario)
        placements = checker.read_plan(plan)
        faults = list(checker.faults(model, placements))
        excuses = tuple(f"{name} stands at " for name, it in model.stores.items() if it.flows)
        for fault in faults:
            if not fault.startswith(excuses):
                sys.exit(f"invalid plan of {scenario}: {fault}")
        if faults:
            return NOTHING
        return Score(*checker.score(model, placements))

    def task_count(self, scenario: Path) -> int:
        return len(load(self.tools, scenario).tasks)

    def mandatory_count(self, scenario: Path) -> int:
        return sum(task.mandatory for task in load(self.tools, scenario).tasks.values())

    def ours(self, scenario: Path, *flags: object) -> Score:
        self.run(scenario, *flags)
        return self.score(scenario, self.latest)

    def swept(self, scenario: Path) -> Score:
        plan = self.scratch / "sweep.csv"
        with plan.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(("task", "status", *sweep.Placement._fields))
            for name, placement in sweep.plan(load(self.tools, scenario)).items():
                writer.writerow((name, "placed", *placement))
        return self.score(scenario, plan)

    def peer_obstacle(self, scenario: Path) -> str | None:
        """Why CP-SAT is not to be run on this scenario, if anything."""
        if not self.with_peer:
            return NOT_RUN
        if tool(self.tools, "cpsat_plan").unmodelled(load(self.tools, scenario)):
            return f"{NOT_RUN}: rules that its model lacks"
        tasks = load(self.tools, scenario).tasks.values()
        spans = [span for task in tasks for span in [(task.shortest, task.duration), *task.windows]]
        if any(time % 1 for span in spans for time in span if time != math.inf):
            return f"{NOT_RUN}: fractional times"
        changes = Counter(store for task in tasks for store, _, _ in task.changes)
        if max(changes.values(), default=0) > PEER_CHANGES:
            return f"{NOT_RUN}: too large a model"
        return None

    def peer(self, scenario: Path, seconds: float) -> Score:
        return self.peer_with_status(scenario, seconds)[0]

    def peer_with_status(self, scenario: Path, seconds: float) -> tuple[Score, str]:
        """CP-SAT on one worker, from our greedy plan, which stands if it finds nothing better."""
        greedy = self.ours(scenario, "--effort", 0)
        stem = f"peer-{digest(scenario)}-{seconds:g}s" if self.keep_peer else "peer"
        plan, kept = self.scratch / f"{stem}.csv", self.scratch / f"{stem}.status"
        if not (self.keep_peer and kept.exists()):
            kept.write_text(self.solve(scenario, plan, seconds, greedy))
        status = kept.read_text()
        if status == "UNKNOWN":
            return greedy, status
        return max(greedy, self.score(scenario, plan), key=Score.rank), status

    def optimum(self, scenario: Path) -> Score:
        """What CP-SAT proves best. That does not depend on the machine, so it is kept."""
        kept, plan = self.scratch / f"optimum-{digest(scenario)}.csv", self.scratch / "peer.csv"
        if not kept.exists():
            greedy = self.ours(scenario, "--effort", 0)
            if self.solve(scenario, plan, 600, greedy) != "OPTIMAL":
                sys.exit(f"CP-SAT proved no optimum of {scenario}")
            plan.rename(kept)
        return self.score(scenario, kept)

    def solve(self, scenario: Path, plan: Path, seconds: float, start: Score) -> str:
        """Runs CP-SAT from the latest plan, whose score is `start`."""
        script = self.tools / "cpsat_plan.py"
        command = [sys.executable, "-B", script, scenario, plan, seconds, 1]
        tasks = load(self.tools, scenario).tasks.values()
        # A model of the makespan places every task, so it cannot start from a partial plan.
        makespan_only = all(task.mandatory and task.shortest == task.duration for task in tasks)
        if not makespan_only or start.placed == len(tasks):
            command.append(self.latest)
        result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
        status = result.stdout.strip()
        if status not in ("OPTIMAL", "FEASIBLE", "UNKNOWN"):
            sys.exit(f"CP-SAT failed on {scenario}: {status}{result.stderr}")
        return status


def digest(scenario: Path) -> str:
    return hashlib.sha256(scenario.read_bytes()).hexdigest()[:16]


@functools.cache
def tool(folder: Path, name: str) -> ModuleType:
    sys.path.insert(0, str(folder))
    return importlib.import_module(name)


@functools.lru_cache(maxsize=1)
def load(tools: Path, scenario: Path) -> Model:
    model: Model = tool(tools, "scenario_model").load(scenario)
    return model
