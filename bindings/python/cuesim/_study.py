"""Studies: replications of a model, on threads or in processes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from traceback import format_exception
from typing import TYPE_CHECKING

from . import _native, _tables
from ._base import handle_of, raise_first
from ._engine import Engine
from ._errors import HandlerError, StateError, add_note, describe
from ._events import require_plain
from ._forks import in_forks
from ._generated.study import StudyCalls
from ._plan import Plan
from ._planner import is_false
from ._results import Report

if TYPE_CHECKING:
    import pandas as pd


class Replication:
    """What a study's model is given."""

    number: int
    """From 1."""
    engine: Engine
    """A new engine, which is closed when the model returns."""

    point: int
    """Its design point, from 1."""
    point_name: str
    """That point's name, which is empty if the study has only one."""
    block: int
    """From 1. The replications of one block have the same random streams."""

    def __init__(self, study: Study, number: int, engine: Engine) -> None:
        self._study, self.number, self.engine = study, number, engine
        self.point, self.block = study.point_of(number), study.block_of(number)
        self.point_name = study.point_name(self.point)

    def record(self, name: str, value: float) -> None:
        """Sets one of its results. The last value given for a name stands."""
        _native.cuesim_study_record(self._study._handle, self.number, name, value)


Model = Callable[[Replication], object]
Watcher = Callable[[int, int], object]


class Study(StudyCalls):
    """Replications of one model, numbered from 1, and their results."""

    def __init__(self, replications: int, plan: Plan | None = None, seed: int = 0) -> None:
        """Each gets an engine on the plan, whose streams depend only on the seed and its number."""
        self._own(_native.cuesim_study_create(handle_of(plan, Plan, "plan"), seed, replications))

    def add_point(self, name: str, plan: Plan | None = None) -> int:
        """Adds a design point, on a plan of its own if one is given, and gives its id.

        Each point has as many replications as the study was made with, on the same random streams.
        """
        return _native.cuesim_study_add_point(self._handle, name, handle_of(plan, Plan, "plan"))

    def branch_from(self, engine: Engine) -> None:
        """Makes every replication go on from a checkpoint of this engine, reseeded."""
        _native.cuesim_study_branch_from(self._handle, handle_of(engine, Engine, "engine"))

    def run(
        self,
        model: Model,
        *,
        processes: int = 1,
        threads: int = 1,
        progress: Watcher | None = None,
        first: int = 1,
        last: int | None = None,
    ) -> None:
        """Runs every replication that has not run.

        The results are the same however they are shared, if the model draws from `engine.random`.
        An exception in the model fails that replication alone. Once the others have run, this
        raises `HandlerError`, which names the first. Ctrl-C cancels the study.

        Args:
            model: Runs a replication's engine, and records its results.
            processes: With more than one, the work is shared among forks of this process. Nothing
                but what they record comes back from them.
            threads: These help only a model that spends its time without the GIL, as in `replan`.
            progress: Called with the replications finished, and their total. By giving False it
                cancels the study.
            first: The first replication to run.
            last: The last, which is by default the study's.
        """
        if processes < 1:
            raise ValueError(f"`processes` must be at least 1, and is {processes}")
        numbers = range(first, (self.counts().replications if last is None else last) + 1)
        if self.counts().cancelled:
            raise StateError("the study has been cancelled: `merge` its `pack()` into a new one")
        require_plain(model)
        traceback = ""
        try:
            if processes > 1:
                traceback = self._share(model, numbers, processes, threads, progress)
            # After the forks, this finds nothing left to run, and raises for the failures.
            self._run(model, numbers, threads, progress)
        except KeyboardInterrupt:
            self.cancel()
            raise
        except HandlerError as error:
            if traceback:
                add_note(error, traceback)
            raise

    def _run(self, model: Model, numbers: range, threads: int, progress: Watcher | None) -> None:
        raised: list[BaseException] = []
        failures: dict[int, Exception] = {}
        interrupted: list[int] = []

        def fails(number: int, handle: int) -> bool:
            try:
                with Engine._adopt(handle) as engine:
                    model(Replication(self, number, engine))
            except Exception as error:
                # Only the first is raised, and a traceback holds all the model's variables.
                failures[number] = error
                for later in sorted(failures)[1:]:
                    failures.pop(later, None)
                _native.cuesim_set_last_error(describe(error))
                return True
            except BaseException:
                self.cancel()
                interrupted.append(number)
                raise
            return False

        def cancels(finished: int, total: int) -> bool:
            return progress is not None and is_false(progress(finished, total))

        boxes = (None, fails, raised), (None, cancels, raised)
        failure = None
        try:
            _native.cuesim_study_run_range(
                self._handle, numbers.start, numbers.stop - 1, threads, *boxes
            )
        except HandlerError as error:
            failure = error
        for number in interrupted:
            self.discard(number)
        raise_first(raised)
        if failure:
            raise failure from next(iter(failures.values()), None)

    def _share(
        self, model: Model, numbers: range, processes: int, threads: int, progress: Watcher | None
    ) -> str:
        """Runs replications in forks, and gives the traceback of the first to fail, if one does."""

        def run_batch(batch: range) -> tuple[bytes, bool, dict[int, str]]:
            tracebacks = {}
            try:
                self._run(model, batch, threads, None)
            except HandlerError as error:
                if error.__cause__:
                    tracebacks[batch.start] = "".join(format_exception(error.__cause__))
            return self.pack(), self.counts().cancelled, tracebacks

        tracebacks: dict[int, str] = {}
        with closing(in_forks(run_batch, numbers, processes)) as batches:
            for packed, is_cancelled, more in batches:
                self.merge(packed)
                tracebacks |= more
                counts = self.counts()
                finished = counts.succeeded + counts.failed
                if is_cancelled or (progress and is_false(progress(finished, counts.replications))):
                    self.cancel()
                    break
        return tracebacks[min(tracebacks)] if tracebacks else ""

    def to_pandas(self) -> pd.DataFrame:
        """A row for each replication and a column for each result, as in `export_table`."""
        text = {"status", "failure"} | ({"point"} if self.point_count() > 1 else set())
        table = _tables.read(self.export_table, text)
        return table.astype(dict.fromkeys(["replication", *["block"] * ("point" in text)], int))

    def report(self, confidence: float = 0.95) -> Report:
        """The study so far as a page, as `write_report` writes it."""
        return Report._of(lambda path: self.write_report(path, confidence))

    def __repr__(self) -> str:
        if not self._is_open:
            return "<closed cuesim.Study>"
        counts = self.counts()
        finished = f"{counts.succeeded} succeeded and {counts.failed} failed"
        return f"<cuesim.Study of {counts.replications} replications: {finished}>"
