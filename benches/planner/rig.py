"""Runs cuesim and CP-SAT on a scenario, and has an independent checker score each plan."""

from __future__ import annotations

import functools
import hashlib
import importlib
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Protocol


class Model(Protocol):
    """The checker's form of a scenario."""

    tasks: dict[str, object]


class Score(NamedTuple):
    mandatory: int
    value: Fraction
    placed: int
    makespan: Fraction

    def rank(self) -> tuple[int, Fraction, int, Fraction]:
        return (self.mandatory, self.value, self.placed, -self.makespan)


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

    def written(self, name: str, lines: Iterable[str]) -> Path:
        path = self.scratch / f"{name}.scn"
        with path.open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        return path

    def run(self, scenario: Path, *flags: object, threads: int = 1) -> Cost:
        """Loads, plans and saves, in a process of its own."""
        self.latest.unlink(missing_ok=True)
        command = [self.cuesim, "plan", scenario, "-o", self.latest, "--threads", threads, *flags]
        began = time.perf_counter()
        words = [str(word) for word in command]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            # Status 1 only says that a mandatory task is unplaced.
            if os.waitstatus_to_exitcode(status) not in (0, 1) or not self.latest.exists():
                sys.exit(f"cuesim failed on {scenario}: {child.communicate()[1].decode()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def score(self, scenario: Path, plan: Path) -> Score:
        """Ends the benchmark if the plan breaks a rule."""
        checker, model = tool(self.tools, "check_plan"), load(self.tools, scenario)
        placements = checker.read_plan(plan)
        for fault in checker.faults(model, placements):
            sys.exit(f"invalid plan of {scenario}: {fault}")
        return Score(*checker.score(model, placements))

    def task_count(self, scenario: Path) -> int:
        return len(load(self.tools, scenario).tasks)

    def ours(self, scenario: Path, *flags: object) -> Score:
        self.run(scenario, *flags)
        return self.score(scenario, self.latest)

    def peer(self, scenario: Path, seconds: float) -> Score:
        """CP-SAT on one worker, from our greedy plan, which stands if it finds nothing better."""
        greedy, plan = self.ours(scenario, "--effort", 0), self.scratch / "peer.csv"
        if self.solve(scenario, plan, seconds) == "UNKNOWN":
            return greedy
        return max(greedy, self.score(scenario, plan), key=Score.rank)

    def optimum(self, scenario: Path) -> Score:
        """What CP-SAT proves best. That does not depend on the machine, so it is kept."""
        digest = hashlib.sha256(scenario.read_bytes()).hexdigest()[:16]
        kept, plan = self.scratch / f"optimum-{digest}.csv", self.scratch / "peer.csv"
        if not kept.exists():
            self.run(scenario, "--effort", 0)
            if self.solve(scenario, plan, 600) != "OPTIMAL":
                sys.exit(f"CP-SAT proved no optimum of {scenario}")
            plan.rename(kept)
        return self.score(scenario, kept)

    def solve(self, scenario: Path, plan: Path, seconds: float) -> str:
        script = self.tools / "cpsat_plan.py"
        command = [sys.executable, "-B", script, scenario, plan, seconds, 1, self.latest]
        result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
        status = result.stdout.strip()
        if status not in ("OPTIMAL", "FEASIBLE", "UNKNOWN"):
            sys.exit(f"CP-SAT failed on {scenario}: {status}{result.stderr}")
        return status


@functools.cache
def tool(folder: Path, name: str) -> ModuleType:
    sys.path.insert(0, str(folder))
    return importlib.import_module(name)


@functools.lru_cache(maxsize=1)
def load(tools: Path, scenario: Path) -> Model:
    model: Model = tool(tools, "scenario_model").load(scenario)
    return model
