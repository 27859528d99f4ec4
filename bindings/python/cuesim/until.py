"""The conditions of `Engine.wait_any` and `Engine.wait_all`."""

from __future__ import annotations

import dataclasses
import typing
from collections import abc

from . import _values
from ._generated.enums import For as _For

if typing.TYPE_CHECKING:
    from ._native import Event
    from ._processes import Process

__all__ = [
    "Condition",
    "amount",
    "delay",
    "event",
    "holds",
    "instant_end",
    "item",
    "process_end",
    "put_amount",
    "signal",
    "task_end",
    "task_start",
    "units",
]

# The library's `CUESIM_ANY_TYPE`.
_ANY_TYPE = -100


@dataclasses.dataclass(slots=True)
class Condition:
    """One thing to wait for. The functions of this module make each kind."""

    _kind: _For
    _id: int | str = 0
    _family: str = ""
    """What the id is of, by which a name is looked up."""
    _type: int = 0
    _source: int | str = 0
    _priority: int = 0
    _key: int = 0
    _units: int = 0
    _number: float = 0
    """A delay or an amount."""
    _preempt: bool = False
    _test: abc.Callable[[Event], object] | None = None
    _process: Process[typing.Any] | None = None


def delay(seconds: _values.Seconds) -> Condition:
    """So much time has passed."""
    return Condition(_For.DELAY, _number=_values.in_seconds(seconds))


def instant_end() -> Condition:
    """Nothing else is due at the present time."""
    return Condition(_For.INSTANT_END)


def event(type: int | None = None, *, source: int | str = 0, key: int | None = None) -> Condition:
    """An event has come for the process's component. What is left out matches any."""
    kind = _For.EVENT if key is None else _For.KEYED_EVENT
    return Condition(kind, _type=_ANY_TYPE if type is None else type, _source=source, _key=key or 0)


def process_end(process: Process[typing.Any]) -> Condition:
    """A process has ended. If it has failed, the wait raises its exception."""
    return Condition(_For.PROCESS, process.id, _process=process)


def task_start(task: int | str) -> Condition:
    """A task has started, now or before."""
    return Condition(_For.TASK_START, task, "task")


def task_end(task: int | str) -> Condition:
    """A task has ended, now or before."""
    return Condition(_For.TASK_END, task, "task")


def units(
    pool: int | str, count: int = 1, *, priority: int = 0, preempt: bool = False
) -> Condition:
    """Units of a pool are granted. `Engine.release` gives them back."""
    return Condition(_For.UNITS, pool, "pool", _units=count, _priority=priority, _preempt=preempt)


def item(
    queue: int | str,
    *,
    key: int | None = None,
    where: abc.Callable[[Event], object] | None = None,
    priority: int = 0,
) -> Condition:
    """An item of a queue is taken: the first, or the first with this key that `where` accepts.

    `where` may not call into the engine, and should depend on nothing that changes.
    """
    if where is None:
        kind = _For.ITEM if key is None else _For.KEYED_ITEM
        return Condition(kind, queue, "queue", _key=key or 0, _priority=priority)

    def accepts(shown: Event) -> object:
        return key in (None, shown.key) and where(shown)

    return Condition(_For.FILTERED_ITEM, queue, "queue", _priority=priority, _test=accepts)


def amount(container: int | str, amount: float, *, priority: int = 0) -> Condition:
    """An amount is got from a container."""
    return Condition(_For.AMOUNT, container, "container", _number=amount, _priority=priority)


def put_amount(container: int | str, amount: float, *, priority: int = 0) -> Condition:
    """An amount is put into a container. Its room is reserved until the whole wait is met."""
    return Condition(_For.PUT_AMOUNT, container, "container", _number=amount, _priority=priority)


def signal(signal: int | str) -> Condition:
    """A signal is broadcast, or is set. Its value is the key of what the condition receives."""
    return Condition(_For.SIGNAL, signal, "signal")


def holds(signal: int | str, predicate: abc.Callable[[], object]) -> Condition:
    """The predicate is true, now or after a broadcast of the signal."""
    return Condition(_For.PREDICATE, signal, "signal", _test=lambda _: predicate())
