"""The library's planner, which lasts for one search."""

from collections.abc import Callable
from dataclasses import dataclass

from . import _native
from ._base import Box, Handle
from ._values import Seconds, in_seconds


@dataclass(slots=True)
class Progress:
    """How far a search has come, and the figures of its best plan so far."""

    effort: int
    """Rounds of search completed."""
    fraction: float
    """From 0 to 1, the share used of the effort or of the time, whichever is greater."""
    value: float
    makespan: float
    mandatory_placed: int
    tasks_placed: int


Watcher = Callable[[Progress], object]


class Planner(Handle):
    """Settings, of which None leaves each at its default."""

    _free = _native.cuesim_planner_free

    def __init__(
        self,
        effort: int | None,
        seconds: Seconds | None,
        seed: int,
        threads: int,
        change_cost: float | None,
        progress: Watcher | None = None,
    ) -> None:
        self._own(_native.cuesim_planner_create())
        _native.cuesim_planner_set_seed(self._handle, seed)
        _native.cuesim_planner_set_threads(self._handle, threads)
        if effort is not None:
            _native.cuesim_planner_set_effort(self._handle, effort)
        if seconds is not None:
            _native.cuesim_planner_set_seconds(self._handle, in_seconds(seconds))
        if change_cost is not None:
            _native.cuesim_planner_set_change_cost(self._handle, change_cost)

        # There is a callback even if the user has none, since Ctrl-C is heard in it.
        def ends(*figures: int) -> bool:
            return progress is not None and is_false(progress(Progress(*figures)))

        self.raised: list[BaseException] = []
        self._box: Box = None, ends, self.raised
        _native.cuesim_planner_on_progress(self._handle, self._box)


def is_false(answer: object) -> bool:
    """Whether a callback has said no. One that gives None has said nothing."""
    return answer is not None and not answer
