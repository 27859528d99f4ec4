"""What a process can await, but for the units of pools."""

import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf

from . import _native, until
from ._base import raise_first
from ._errors import NotFoundError, StateError
from ._generated.enums import Code
from ._native import Event
from ._processes import SUSPENDED, Processes, suspend
from ._values import Seconds, in_seconds, limit

# The fields of a `cuesim_condition`.
CONDITION = struct.Struct("iiiiqqqdii")


class Waits(Processes):
    """An engine's methods for these.

    A wait that is not met raises `TimedOut`, `Interrupted`, `Preempted` or `Cancelled`. It is then
    withdrawn whole, and takes nothing later.
    """

    async def sleep(self, delay: Seconds) -> None:
        """Waits for so long."""
        # Here and in `put` and `take`, the usual case calls as little as it can.
        seconds = delay if type(delay) is float else in_seconds(delay)
        await self._finish(_native.cuesim_sleep(self._handle, seconds))

    async def instant_end(self) -> None:
        """Waits until nothing else is due at the present time."""
        await self._finish(_native.cuesim_yield(self._handle))

    async def receive(
        self,
        type: int | None = None,
        *,
        source: int | str = 0,
        key: int | None = None,
        timeout: Seconds | None = None,
    ) -> Event:
        """Waits for an event for the process's component. What is left out matches any.

        An event goes to the longest-waiting wait that it matches, or else to the component's
        handler: none is kept for a later wait.
        """
        await self.wait_any(until.event(type, source=source, key=key), timeout=timeout)
        return _native.cuesim_wait_received(self._handle, 1)

    async def put(
        self,
        queue: int | str,
        payload: object = None,
        *,
        type: int = 0,
        key: int = 0,
        priority: int = 0,
        timeout: Seconds | None = None,
    ) -> None:
        """Puts an item, waiting for room if need be. Items leave by priority, then by arrival."""
        seconds = inf if timeout is None else in_seconds(timeout)
        sent = self._payload(payload)
        status = _native.cuesim_queue_put(self._handle, type, key, sent, queue, priority, seconds)
        if status == SUSPENDED:
            status = await suspend()
        if status:
            self._boxes.pop(id(sent), None)
            raise self._ending(status)

    async def take(
        self,
        queue: int | str,
        *,
        key: int | None = None,
        where: Callable[[Event], object] | None = None,
        priority: int = 0,
        timeout: Seconds | None = None,
    ) -> Event:
        """Takes the first item, or the first with this key that `where` accepts.

        It waits for one if need be. The item's `time` is when it was put. `where` may not call into
        the engine, and should depend on nothing that changes.
        """
        if where is not None:
            wanted = until.item(queue, key=key, where=where, priority=priority)
            await self.wait_any(wanted, timeout=timeout)
        elif status := self._take(queue, key, priority, timeout):
            await self._finish(status)
        return _native.cuesim_wait_received(self._handle, 1)

    def _take(
        self, queue: int | str, key: int | None, priority: int, timeout: Seconds | None
    ) -> int:
        seconds = inf if timeout is None else in_seconds(timeout)
        if key is None:
            return _native.cuesim_queue_take(self._handle, queue, priority, seconds)
        return _native.cuesim_queue_take_keyed(self._handle, queue, key, priority, seconds)

    async def put_amount(
        self,
        container: int | str,
        amount: float,
        *,
        priority: int = 0,
        timeout: Seconds | None = None,
    ) -> None:
        """Adds an amount to a container, waiting until all of it fits."""
        put = _native.cuesim_container_put
        await self._finish(put(self._handle, container, amount, priority, limit(timeout)))

    async def get_amount(
        self,
        container: int | str,
        amount: float,
        *,
        priority: int = 0,
        timeout: Seconds | None = None,
    ) -> None:
        """Removes an amount from a container, waiting until all of it is there."""
        get = _native.cuesim_container_get
        await self._finish(get(self._handle, container, amount, priority, limit(timeout)))

    async def wait_signal(self, signal: int | str, *, timeout: Seconds | None = None) -> int:
        """Waits until a signal is broadcast or set, and gives its value."""
        await self._finish(_native.cuesim_signal_wait(self._handle, signal, limit(timeout)))
        return _native.cuesim_wait_received(self._handle, 1).key

    async def wait_until(
        self, signal: int | str, predicate: Callable[[], object], *, timeout: Seconds | None = None
    ) -> None:
        """Waits until the predicate is true. It is asked now, and after each broadcast."""
        await self.wait_any(until.holds(signal, predicate), timeout=timeout)

    async def wait_any(self, *conditions: until.Condition, timeout: Seconds | None = None) -> int:
        """Waits for the first condition to be met, withdraws the others, and gives its index.

        Of those that hold already, the first listed wins.
        """
        await self._wait(_native.cuesim_wait_any_with, conditions, timeout)
        _, place, _ = _native.cuesim_wait_result(self._handle)
        return int(place) - 1

    async def wait_all(self, *conditions: until.Condition, timeout: Seconds | None = None) -> None:
        """Waits until each condition has been met. Otherwise, what it has gathered goes back."""
        await self._wait(_native.cuesim_wait_all_with, conditions, timeout)

    def received(self, index: int) -> Event | None:
        """The event or item that this condition of the process's last wait received, if it did."""
        with suppress(NotFoundError):
            return _native.cuesim_wait_received(self._handle, index + 1)
        return None

    async def _wait(
        self,
        begin: Callable[..., int],
        conditions: Sequence[until.Condition],
        timeout: Seconds | None,
    ) -> None:
        def test(place: int, item: Event) -> object:
            decide = conditions[place - 1]._test
            return decide and decide(item)

        packed, seconds = b"".join(map(self._pack, conditions)), limit(timeout)
        box = self._box(test)
        try:
            status = begin(self._handle, packed, box, seconds)
        except Exception:
            del self._boxes[id(box)]
            raise
        if status == SUSPENDED:
            status = await suspend()
        del self._boxes[id(box)]
        if status == Code.PROCESS_FAILED:
            _, _, failed = _native.cuesim_wait_result(self._handle)
            next(c._process for c in conditions if c._process and c._id == failed).result()
        if status:
            raise self._ending(status)

    def _pack(self, it: until.Condition) -> bytes:
        if not isinstance(it, until.Condition):
            raise TypeError(f"a condition must come from `cuesim.until`, and is {it!r:.100}")
        source, subject = self._id("component", it._source), self._id(it._family, it._id)
        head = it._kind, it._type, source, it._priority, subject
        return CONDITION.pack(*head, it._key, it._units, it._number, bool(it._preempt), 0)

    def _outside(self, call: str) -> None:
        """Within a process, even a timeout of 0 begins a wait."""
        if _native.cuesim_process_current(self._handle):
            raise StateError(f"{call}: a process must await, with a timeout of 0")

    def try_put(
        self,
        queue: int | str,
        payload: object = None,
        *,
        type: int = 0,
        key: int = 0,
        priority: int = 0,
    ) -> bool:
        """As `put` without waiting, for handlers and the host. False if there is no room."""
        self._outside("try_put")
        sent = self._payload(payload)
        if status := _native.cuesim_queue_put(self._handle, type, key, sent, queue, priority, 0):
            self._boxes.pop(id(sent), None)
        raise_first(self._raised)
        return not status

    def try_take(self, queue: int | str, *, key: int | None = None) -> Event | None:
        """As `take` without waiting, for handlers and the host. None if there is no such item."""
        self._outside("try_take")
        if self._take(queue, key, 0, 0):
            return None
        return _native.cuesim_wait_received(self._handle, 1)

    def try_put_amount(self, container: int | str, amount: float) -> bool:
        """As `put_amount` without waiting, for handlers and the host. False if it does not fit."""
        self._outside("try_put_amount")
        return not _native.cuesim_container_put(self._handle, container, amount, 0, 0)

    def try_get_amount(self, container: int | str, amount: float) -> bool:
        """As `get_amount` without waiting, for handlers and the host. False if it is not there."""
        self._outside("try_get_amount")
        return not _native.cuesim_container_get(self._handle, container, amount, 0, 0)

    def peek_item(self, queue: int | str) -> Event | None:
        """The first item of a queue, which stays there. None if the queue is empty."""
        queue = self._id("queue", queue)
        with suppress(NotFoundError):
            return _native.cuesim_queue_peek(self._handle, queue)
        return None
