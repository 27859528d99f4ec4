"""Plans."""

from __future__ import annotations

from os import fsencode
from typing import TYPE_CHECKING

from . import _native, _tables
from ._base import handle_of, raise_first
from ._generated.plan import PlanCalls
from ._planner import Planner, Watcher
from ._scenario import Scenario
from ._values import Path, Seconds, warn_of

if TYPE_CHECKING:
    import pandas as pd


class Plan(PlanCalls):
    """Which tasks run, how and when, and why the others do not.

    A plan never changes, and threads may share one. Its times are in seconds from the epoch.
    `print(plan)` gives its summary.
    """

    _free = _native.cuesim_plan_free

    def __init__(
        self,
        scenario: Scenario,
        *,
        effort: int | None = None,
        seconds: Seconds | None = None,
        seed: int = 0,
        threads: int = 1,
        start: Plan | None = None,
        change_cost: float | None = None,
        progress: Watcher | None = None,
    ) -> None:
        """Plans a scenario. A task that does not fit is no error: the plan says so.

        Other threads run meanwhile. The same scenario, effort, seed and start give the same plan.

        Args:
            scenario: What to plan.
            effort: The rounds of search. 0 gives the greedy plan, and more is never worse.
            seconds: A cap on the wall-clock time. Without an effort, the search takes all of it.
            seed: The seed of the search.
            threads: The most threads to use, which changes only the time taken.
            start: A plan of the same scenario to improve on.
            change_cost: The value that each change to a task of `start` must gain.
            progress: Called after each round. By giving False it ends the search with the best
                plan so far.
        """
        with Planner(effort, seconds, seed, threads, change_cost, progress) as planner:
            _native.cuesim_planner_set_start(planner._handle, handle_of(start, Plan, "start"))
            given = handle_of(scenario, Scenario, "scenario")
            self._own(_native.cuesim_plan_create(given, planner._handle))
            raise_first(planner.raised)

    @classmethod
    def load(cls, scenario: Scenario, path: Path) -> Plan:
        """Reads a CSV plan. One that breaks a rule of the scenario raises `InvalidPlanError`."""
        given = handle_of(scenario, Scenario, "scenario")
        plan = cls._adopt(_native.cuesim_plan_load(given, fsencode(path)))
        warn_of(_native.cuesim_plan_warnings(plan._handle))
        return plan

    @classmethod
    def mend(
        cls,
        scenario: Scenario,
        path: Path,
        *,
        effort: int | None = None,
        seconds: Seconds | None = None,
        seed: int = 0,
        threads: int = 1,
        change_cost: float | None = None,
        progress: Watcher | None = None,
    ) -> Plan:
        """Reads a CSV plan that may break rules, and makes it valid.

        Its pinned rows stay, and as few other tasks change as the search can manage. The settings
        are those of `Plan`.
        """
        with Planner(effort, seconds, seed, threads, change_cost, progress) as planner:
            given = handle_of(scenario, Scenario, "scenario")
            plan = cls._adopt(_native.cuesim_plan_mend(given, fsencode(path), planner._handle))
            raise_first(planner.raised)
        warn_of(_native.cuesim_plan_warnings(plan._handle))
        return plan

    def scenario(self) -> Scenario:
        """A copy of the scenario that was planned."""
        return Scenario._adopt(_native.cuesim_plan_scenario(self._handle))

    def to_pandas(self, *, dates: bool = False) -> pd.DataFrame:
        """A row for each task, with the columns of the plan file.

        They are `task`, `status`, `option`, `start`, `end` and `reason`, and `pin` if any row is
        pinned. Times are seconds from the epoch or, with `dates`, dates in UTC. What the frame's
        `to_csv` writes, `load` and `mend` can read.
        """
        text = {"task", "status", "option", "reason", "pin"}
        if dates:
            return _tables.read(self.save_with_dates, text, dates={"start", "end"})
        return _tables.read(self.save, text)

    def __str__(self) -> str:
        return self.summary_text().rstrip()

    def __repr__(self) -> str:
        if not self._is_open:
            return "<closed cuesim.Plan>"
        figures = self.summary()
        return f"<cuesim.Plan: {figures.tasks_placed} of {figures.tasks_total} tasks placed>"
