"""What the generated methods rest on: handles, clocks, and exceptions on their way out of a run."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from . import _native
from ._errors import HandlerError, NotFoundError, add_note
from ._values import Date, Time, date_text, in_seconds

if TYPE_CHECKING:
    from typing_extensions import Self

Result = TypeVar("Result")
# A tuple that the library borrows: see native/values.h.
Box = tuple[Any, ...]
FINDERS = {
    "component": _native.cuesim_component_find,
    "container": _native.cuesim_container_find,
    "pool": _native.cuesim_pool_find,
    "queue": _native.cuesim_queue_find,
    "signal": _native.cuesim_signal_find,
    "task": _native.cuesim_task_find,
}


class Handle:
    """An object of the library. It is freed by `close`, by `with`, or when it is garbage."""

    _free: ClassVar[Callable[[int], None]]
    _handle = 0
    _is_open = False

    def _own(self, handle: int) -> None:
        self._handle, self._is_open = handle, True

    @classmethod
    def _adopt(cls, handle: int) -> Self:
        made = cls.__new__(cls)
        made._own(handle)
        return made

    def close(self) -> None:
        """Frees the object now. Any other call on it then raises `HandleError`."""
        if self._is_open:
            type(self)._free(self._handle)
            self._is_open = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a cuesim.{type(self).__name__} cannot be copied or pickled")


def handle_of(given: Handle | None, kind: type[Handle], name: str) -> int:
    """The handle of an argument, or 0 for None."""
    if given is None:
        return 0
    if not isinstance(given, kind):
        raise TypeError(f"`{name}` must be a cuesim.{kind.__name__}, and is {given!r:.100}")
    return given._handle


class Dated(Handle):
    """An object with a clock, whose times may be given as dates."""

    def to_clock(self, date: Date | str) -> float:
        raise NotImplementedError

    def _on_clock(self, time: Time) -> float:
        if isinstance(time, float):
            return time
        if isinstance(time, Date):
            return self.to_clock(time)
        return in_seconds(time)


class ScenarioBase(Dated):
    _free = _native.cuesim_scenario_free

    def to_clock(self, date: Date | str) -> float:
        """What the clock reads at a date. As text, it may be in any form of a scenario's."""
        text = date if isinstance(date, str) else date_text(date)
        return _native.cuesim_scenario_to_clock(self._handle, text)

    def _from_epoch(self, time: Time) -> float:
        if not isinstance(time, Date):
            return in_seconds(time)
        # The library takes a double for its shortest decimal, so the difference must be exact.
        clock, epoch = self.to_clock(time), _native.cuesim_scenario_epoch(self._handle)
        return float(Decimal(repr(clock)) - Decimal(repr(epoch)))


class EngineBase(Dated):
    _free = _native.cuesim_engine_free

    def _own(self, handle: int) -> None:
        # The boxes that the library borrows, by id, and the id of each callback's box.
        self._boxes: dict[int, Box] = {}
        self._roles: dict[object, int] = {}
        # What callbacks have raised, and the exception that a process last failed with.
        self._raised: list[BaseException] = []
        self._failure: BaseException | None = None
        self._runs = 0
        super()._own(handle)

    def close(self) -> None:
        """Cancels the processes, writes the rest of a streamed trace, and frees the engine."""
        if self._is_open:
            super().close()
            self._boxes.clear()
            raise_first(self._raised)

    def __del__(self) -> None:
        # The collector may have closed a process's coroutine first, which then cannot be resumed.
        with suppress(RuntimeError):
            self.close()

    def to_clock(self, date: Date | str) -> float:
        """What the clock reads at a date. As text, it may be in any form of a scenario's."""
        text = date if isinstance(date, str) else date_text(date)
        return _native.cuesim_engine_to_clock(self._handle, text)

    def _id(self, family: str, given: int | str) -> int:
        """The id of a component, a pool or the like, which may be given by its name."""
        if not isinstance(given, str):
            return given
        if (found := FINDERS[family](self._handle, given)) is None:
            raise NotFoundError(f"there is no {family} {given!r}")
        return found

    def _box(self, content: object) -> Box:
        """A new box for the user's code, which is kept until the library has done with it."""
        box = self._boxes, content, self._raised
        self._boxes[id(box)] = box
        return box

    def _payload(self, payload: object) -> Box | bytes | None:
        """A payload as the extension module takes it. Bytes are copied, unless there are none."""
        if payload is None or (type(payload) is bytes and payload):
            return payload
        box = self._boxes, payload
        self._boxes[id(box)] = box
        return box

    def _running(self, call: Callable[..., Result], *arguments: object) -> Result:
        """Makes a call that may run the user's code, and raises what that has raised."""
        self._runs += 1
        try:
            result = call(self._handle, *arguments)
        except HandlerError as error:
            if not self._raised:
                self._raised.append(self._failure or error)
            self._failure = None
        if self._raised:
            now = _native.cuesim_engine_now(self._handle)
            add_note(self._raised[0], f"The engine's clock was at {now}.")
            raise_first(self._raised)
        return result


def raise_first(raised: list[BaseException]) -> None:
    """Empties a list of exceptions, and raises the first, if there is one."""
    if raised:
        del raised[1:]
        raise raised.pop()


class StreamBase:
    def __init__(self, engine: EngineBase, stream: int) -> None:
        self._engine, self._id = engine, stream


class StudyBase(Handle):
    _free = _native.cuesim_study_free

    def _point(self, point: int | str) -> int:
        if not isinstance(point, str):
            return point
        for each in range(1, _native.cuesim_study_point_count(self._handle) + 1):
            if _native.cuesim_study_point_name(self._handle, each) == point:
                return each
        raise NotFoundError(f"the study has no design point {point!r}")
