"""Components, their handlers, and the events between them."""

from collections.abc import Callable
from contextlib import suppress
from inspect import iscoroutinefunction, isgeneratorfunction

from . import _native
from ._base import Box, raise_first
from ._errors import NotPendingError
from ._generated.engine import EngineCalls
from ._generated.enums import Cancel, LogLevel
from ._native import Event
from ._values import Seconds, Time, in_seconds

Handler = Callable[[Event], object]


def require_plain(function: object) -> object:
    """Refuses what a call would not run."""
    if not callable(function):
        raise TypeError(f"a function is needed, and {function!r:.100} is none")
    if iscoroutinefunction(function) or isgeneratorfunction(function):
        raise TypeError(f"{function!r:.100} cannot be `async` or yield: have it spawn a process")
    return function


class Events(EngineCalls):
    """An engine's methods for these."""

    def _callback(self, function: Callable[..., object] | None) -> Box | None:
        return None if function is None else self._box(require_plain(function))

    def _keep(self, role: object, box: Box | None) -> None:
        """Notes the box that the library now has in some role, and drops the one that it had."""
        replaced, self._roles[role] = self._roles.get(role), id(box)
        self._boxes.pop(replaced or 0, None)

    def _on_task(self, attach: Callable[[int, Box | None], None], handler: Handler | None) -> None:
        attach(self._handle, box := self._callback(handler))
        self._keep(attach, box)

    def on_task_start(self, handler: Handler | None) -> None:
        """Sets the handler of every task's start, or with None removes it."""
        self._on_task(_native.cuesim_engine_on_task_start, handler)

    def on_task_end(self, handler: Handler | None) -> None:
        """Sets the handler of every task's end. The event's key is the task's `Phase`."""
        self._on_task(_native.cuesim_engine_on_task_end, handler)

    def on_task_setup(self, handler: Handler | None) -> None:
        """Sets the handler of `EventType.SETUP_START`, whose key is the resource.

        Setups and teardowns are events only while this handler or the next is set.
        """
        self._on_task(_native.cuesim_engine_on_task_setup, handler)

    def on_task_teardown(self, handler: Handler | None) -> None:
        """Sets the handler of `EventType.TEARDOWN_END` and `EventType.SETUP_CANCELLED`."""
        self._on_task(_native.cuesim_engine_on_task_teardown, handler)

    def add_component(self, name: str, handler: Handler | None = None) -> int:
        """Adds a component with a name of its own, and gives its id."""
        box = self._callback(handler)
        component = _native.cuesim_component_add(self._handle, name)
        _native.cuesim_component_set_handler(self._handle, component, box, Cancel.NONE)
        self._keep(component, box)
        return component

    def set_handler(
        self, component: int | str, handler: Handler | None, cancel: Cancel = Cancel.NONE
    ) -> None:
        """Replaces a component's handler, or with None removes it."""
        box = self._callback(handler)
        self._keep(_native.cuesim_component_set_handler(self._handle, component, box, cancel), box)

    def set_polled(self, component: int | str, polled: bool = True) -> None:
        """Says that the host reads this component's events from `step` or `events`.

        Having no handler is then no cause for a warning.
        """
        _native.cuesim_component_set_polled(self._handle, component, bool(polled))
        component = self._id("component", component)
        # Ctrl-C is heard in handlers, so it gets one that does nothing.
        _, handler, _ = self._boxes.get(self._roles.get(component, 0), (None, None, None))
        if handler in (None, id):
            self.set_handler(component, id if polled else None)

    def set_logger(
        self, logger: Callable[[int, str], object] | None, level: LogLevel = LogLevel.INFO
    ) -> None:
        """Sends the lines of this level, and of the graver ones, to `logger(level, line)`.

        None turns the log off, as it is at first. A logger may not call into its engine.
        """
        _native.cuesim_engine_set_logger(self._handle, level, box := self._callback(logger))
        self._keep("logger", box)

    def log(self, level: LogLevel, text: str) -> None:
        """Writes a line to the log, after the time and the running component."""
        _native.cuesim_log(self._handle, level, text)
        raise_first(self._raised)

    def emit(
        self,
        target: int | str,
        delay: Seconds = 0,
        payload: object = None,
        *,
        type: int = 0,
        key: int = 0,
        source: int | str = 0,
    ) -> int:
        """Queues an event for a component, behind all others of its instant, and gives its id.

        The payload may be any object, but a checkpoint can hold only `bytes`. A source of 0 stands
        for the component that is running.
        """
        seconds, sent = in_seconds(delay), self._payload(payload)
        return _native.cuesim_emit(self._handle, type, key, sent, target, source, seconds)

    def emit_at(
        self,
        target: int | str,
        time: Time,
        payload: object = None,
        *,
        type: int = 0,
        key: int = 0,
        source: int | str = 0,
    ) -> int:
        """As `emit`, for a time that is now or later."""
        clock, sent = self._on_clock(time), self._payload(payload)
        return _native.cuesim_emit_at(self._handle, type, key, sent, target, source, clock)

    def cancel(self, id: int) -> bool:
        """Cancels an emitted event. False if it had been delivered or cancelled already."""
        with suppress(NotPendingError):
            _native.cuesim_cancel(self._handle, id)
            return True
        return False

    def cancel_if(self, predicate: Callable[[Event], object]) -> int:
        """Cancels the emitted events that the predicate selects, and gives their number.

        It may not call into the engine. Once it has raised an exception, no more are cancelled.
        """
        raised: list[BaseException] = []
        count = _native.cuesim_cancel_if(self._handle, (None, predicate, raised))
        raise_first(raised)
        return count

    def peek(self) -> Event | None:
        """The next event, whatever the limits, without its payload. None if nothing is queued."""
        event = _native.cuesim_engine_peek(self._handle)
        return event if event.id else None
