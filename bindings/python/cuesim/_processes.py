"""Processes: coroutines that the engine runs, on the library's stackless interface.

A wait calls the library, which gives a status. If that is `SUSPENDED`, the coroutine yields `...`
to `resume` in native/callbacks.c, which later sends it the status that the wait ended with.
"""

from __future__ import annotations

from collections.abc import Coroutine, Generator
from dataclasses import dataclass
from inspect import iscoroutine
from types import EllipsisType, coroutine
from typing import Any, Generic, TypeVar, cast

from . import _native
from ._errors import Cancelled, Interrupted, Preempted, StateError, TimedOut, add_note, describe
from ._generated.engine import EngineCalls
from ._generated.enums import Code
from ._generated.results import Preemption
from ._values import Seconds, limit

Result_co = TypeVar("Result_co", covariant=True)
Result = TypeVar("Result")

SUSPENDED = int(Code.SUSPENDED)
# The component of the processes that are given none.
DEFAULT_COMPONENT = "main"


@coroutine
def suspend() -> Generator[EllipsisType, int, int]:
    """Gives control back to the engine, until a wait ends with the status that this gives."""
    return (yield ...)


@dataclass(slots=True, eq=False)
class Grant:
    """Units that an `async with` block holds."""

    pool: int
    units: int
    priority: int
    since: float


class Process(Generic[Result_co]):
    """A coroutine that an engine runs. `Engine.spawn` makes one, and `await` gives its result."""

    id: int = 0
    """From 1, in the order of spawning."""

    def __init__(self, engine: Processes, name: str) -> None:
        self._engine, self._name = engine, name
        self._value: Result_co | None = None
        self._error: BaseException | None = None
        self._has_returned = self._is_cancelled = False
        # For each `async with` that it is in, the grants that are still held.
        self._blocks: list[list[Grant]] = []

    async def _live(self, body: Coroutine[Any, Any, Result_co]) -> None:
        engine = self._engine
        try:
            # `spawn` runs this far, so that even a process that never starts is cleaned up.
            await suspend()
            self._value = await body
            self._has_returned = True
        except Cancelled:
            pass
        except Exception as error:
            add_note(error, f"It was raised in {self}.")
            self._error = engine._failure = error
            if self._is_cancelled:
                raise  # Nobody can await this, so it leaves the call that runs the engine.
            _native.cuesim_process_fail(engine._handle, describe(error))
        finally:
            body.close()
            engine._live.pop(self.id, None)

    @property
    def is_alive(self) -> bool:
        """Whether it has yet to end."""
        return self.id in self._engine._live

    def interrupt(self, code: int = 0) -> None:
        """Has one of its waits raise `Interrupted`: this one, or else the next that would block."""
        _native.cuesim_process_interrupt(self._engine._handle, self.id, code)

    def cancel(self) -> None:
        """Ends it: its waits raise `Cancelled`, and its units go back. If it has ended, nothing."""
        _native.cuesim_process_cancel(self._engine._handle, self.id)

    def result(self) -> Result_co:
        """What it has returned. If it has failed, this raises its exception."""
        if self._error is not None:
            raise self._error
        if not self._has_returned:
            why = "has yet to end" if self.is_alive else "was cancelled, or ended by Ctrl-C"
            raise StateError(f"{self} {why}")
        return cast(Result_co, self._value)

    async def join(self, *, timeout: Seconds | None = None) -> Result_co:
        """Waits until it has ended, and gives its `result`."""
        status = _native.cuesim_process_join(self._engine._handle, self.id, limit(timeout))
        if status == SUSPENDED:
            status = await suspend()
        if status not in (Code.OK, Code.PROCESS_FAILED):
            raise self._engine._ending(status)
        return self.result()

    def __await__(self) -> Generator[Any, Any, Result_co]:
        return self.join().__await__()

    def __str__(self) -> str:
        return f'process {self.id} "{self._name}"'

    def __repr__(self) -> str:
        return f"<cuesim.Process {self.id} {self._name!r}>"


class Processes(EngineCalls):
    """An engine's methods for these."""

    def _own(self, handle: int) -> None:
        self._live: dict[int, Process[Any]] = {}
        super()._own(handle)

    def spawn(
        self,
        body: Coroutine[Any, Any, Result],
        *,
        name: str | None = None,
        component: int | str | None = None,
    ) -> Process[Result]:
        """Queues the start of a process for now.

        An exception that leaves it is raised in those who await it or, if none does, by the call
        that runs the engine.

        Args:
            body: What a call of an `async` function gives.
            name: For reports and errors. By default it is the function's.
            component: Whose events it can receive. By default it is one named "main".
        """
        if not iscoroutine(body):
            raise TypeError(f"`body` must be the call of an `async` function, and is {body!r:.100}")
        process: Process[Result] = Process(self, body.__name__ if name is None else name)
        life = process._live(body)
        life.send(None)
        box = self._box(life)
        try:
            if component is None:
                component = self.find_component(DEFAULT_COMPONENT)
                component = component or _native.cuesim_component_add(
                    self._handle, DEFAULT_COMPONENT
                )
            process.id = _native.cuesim_process_spawn_stackless(self._handle, component, box)
        except Exception:
            del self._boxes[id(box)]
            raise
        self._live[process.id] = process
        _native.cuesim_process_set_name(self._handle, process.id, process._name)
        return process

    def current_process(self) -> Process[Any] | None:
        """The process that is running, if one is."""
        return self._live.get(_native.cuesim_process_current(self._handle))

    @coroutine
    def _finish(self, status: int) -> Generator[EllipsisType, int, None]:
        """Sees a wait through that was not met at once, and raises unless it is in the end."""
        if status == SUSPENDED:
            status = yield ...
        if status:
            raise self._ending(status)

    def _ending(self, status: int) -> BaseException:
        """The exception for a wait that was not met."""
        if status == Code.TIMED_OUT:
            return TimedOut("the wait has timed out")
        if status == Code.CANCELLED:
            if process := self.current_process():
                process._is_cancelled = True
            return Cancelled()
        _, _, code = _native.cuesim_wait_result(self._handle)
        if status == Code.INTERRUPTED:
            return Interrupted(code)
        loss = self.preemption(code)
        self._lose(code, loss)
        return Preempted(code, loss)

    def _lose(self, pool: int, loss: Preemption) -> None:
        """Tells the block that held the lost units, if one did, not to give them back."""
        blocks = self._live[_native.cuesim_process_current(self._handle)]._blocks
        lost = pool, loss.units, loss.since
        alike = [(b, g) for b in reversed(blocks) for g in b if (g.pool, g.units, g.since) == lost]
        if alike:
            # The library takes the lowest priority first, and of equals the latest.
            block, grant = min(alike, key=lambda pair: pair[1].priority)
            block.remove(grant)
