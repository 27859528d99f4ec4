"""The engine: making one, and the ways to run it."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from os import fsencode
from typing import Any

from . import _native
from ._base import handle_of
from ._events import Events
from ._generated.enums import Stop
from ._generated.results import Outcome
from ._generated.stream import StreamCalls
from ._native import Event
from ._plan import Plan
from ._planner import Planner
from ._pools import Pools
from ._processes import Process
from ._results import Results
from ._scenario import Scenario
from ._values import Bytes, Path, Seconds, Time, as_bytes, in_seconds, read_date

# After so many events, a run that calls no Python still looks for Ctrl-C.
EVENTS_AT_A_TIME = 100_000


class Stream(StreamCalls):
    """One of an engine's streams of random numbers, from `Engine.random`.

    An array has the same values as so many single draws.
    """


class Engine(Events, Pools, Results):
    """A clock, its pending events and its trace. One thread at a time may use it.

    Tasks, resources, stores, components, pools, queues, containers and signals go by name, or by
    their ids from 1. A time is a date, or what the clock reads in seconds. What a handler raises
    stops the run after its event, and leaves the call that ran it; the engine stays usable.
    """

    def __init__(self, plan: Plan | None = None, seed: int = 0) -> None:
        """Queues the plan's starts and ends, with the clock at its epoch, or else at 0."""
        self._own(_native.cuesim_engine_create(handle_of(plan, Plan, "plan"), seed))

    def run(self) -> Outcome:
        """Delivers events until none is left, a limit is met, or the run is stopped."""
        executed = 0
        while True:
            outcome = self.run_events(EVENTS_AT_A_TIME)
            outcome.executed = executed = executed + outcome.executed
            if outcome.reason != Stop.REACHED:
                return outcome

    def run_process(self, process: Process[Any]) -> Outcome:
        """Delivers events until the process has ended, or the run does."""
        if not isinstance(process, Process) or process._engine is not self:
            raise TypeError(
                f"`process` must be from this engine's `spawn`, and is {process!r:.100}"
            )
        return Outcome(*self._running(_native.cuesim_engine_run_process, process.id))

    def step(self) -> Event | None:
        """Delivers one event to its handler, and also gives it. None if the run is over."""
        event, (_, executed, *_) = self._running(_native.cuesim_engine_step)
        return event if executed else None

    def events(self) -> Iterator[Event]:
        """Delivers the events one at a time, and yields each, until the run is over or stopped."""
        reason = Stop.REACHED
        while reason == Stop.REACHED:
            event, (_, executed, _, reason, _) = self._running(_native.cuesim_engine_step)
            if executed:
                yield event

    def steps(self, dt: Seconds, until: Time) -> Iterator[tuple[float, float]]:
        """The host's own steps, as `(t, t_next)`, until that time, a limit or a stop.

        A step lasts `dt`, but lands on each event, setup and teardown, so no load changes within
        it. Integrate over it, and call `advance_to` with the time that you have reached. If the
        body of the loop neither runs nor rewinds the engine, that is done for you.
        """
        length, end = in_seconds(dt), self._on_clock(until)
        limit_step = _native.cuesim_engine_limit_step
        while (t_next := self._running(limit_step, length, end)) > (t := self.now()):
            runs = self._runs
            yield t, t_next
            if self._runs == runs:
                self.advance_to(t_next)

    def to_date(self, time: Seconds) -> datetime:
        """The date, in UTC, at which the clock reads `time`. The epoch must have a date."""
        return read_date(_native.cuesim_engine_to_date(self._handle, in_seconds(time)))

    def random(self, name: str | None = None) -> Stream:
        """The stream of that name, or the default one.

        Its values depend only on the engine's seed and the name, so drawing from one stream never
        shifts another.
        """
        return Stream(self, 0 if name is None else _native.cuesim_random_stream(self._handle, name))

    def scenario(self) -> Scenario:
        """A copy of the scenario, with all that has been added or amended."""
        return Scenario._adopt(_native.cuesim_engine_scenario(self._handle))

    def plan(self) -> Plan:
        """What has been executed so far, and what is now planned for the rest."""
        return Plan._adopt(_native.cuesim_engine_plan(self._handle))

    def replan(
        self,
        *,
        effort: int | None = None,
        seconds: Seconds | None = None,
        seed: int = 0,
        threads: int = 1,
        change_cost: float | None = None,
        freeze: Seconds = 0,
    ) -> None:
        """Searches afresh over all that has not started. The result is never worse.

        It leaves alone what starts within `freeze` from now. The other settings are as for `Plan`.
        Other threads run meanwhile, and Ctrl-C is heard when it ends.
        """
        with Planner(effort, seconds, seed, threads, change_cost) as planner:
            _native.cuesim_planner_set_freeze(planner._handle, in_seconds(freeze))
            _native.cuesim_engine_replan(self._handle, planner._handle)

    @classmethod
    def load_checkpoint(cls, path: Path) -> Engine:
        """An engine that goes on exactly as the saved one would have. Set its handlers again."""
        return cls._adopt(_native.cuesim_checkpoint_load(fsencode(path)))

    @classmethod
    def unpack(cls, data: Bytes) -> Engine:
        """As `load_checkpoint`, from the bytes that `pack` gave."""
        return cls._adopt(_native.cuesim_checkpoint_unpack(as_bytes(data)))

    def clone(self) -> Engine:
        """The engine that saving and loading would make, at far less cost. It has no handlers."""
        return self._adopt(_native.cuesim_engine_clone(self._handle))

    def rewind(self, snapshot: Engine) -> None:
        """Goes back to the state of a clone, so as to redo a step. It keeps its handlers."""
        _native.cuesim_engine_rewind(self._handle, handle_of(snapshot, Engine, "snapshot"))
        self._runs += 1

    def set_checkpoint_data(self, data: Bytes) -> None:
        """Copies bytes of the host's own, which the engine's checkpoints and clones then carry."""
        _native.cuesim_checkpoint_set_data(self._handle, as_bytes(data))

    def checkpoint_data(self) -> bytes:
        """The host's bytes, as they were last set. There are none at first."""
        return _native.cuesim_checkpoint_data(self._handle)

    def __repr__(self) -> str:
        if not self._is_open:
            return "<closed cuesim.Engine>"
        return f"<cuesim.Engine at {self.now()}, with {self.counts().pending} events pending>"
