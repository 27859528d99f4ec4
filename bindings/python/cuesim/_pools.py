"""Taking and giving back the units of pools."""

from __future__ import annotations

from array import array
from collections.abc import Generator, Iterable, Mapping
from typing import Any
from warnings import warn

from . import _native
from ._processes import Grant
from ._values import Seconds, limit
from ._waits import Waits


class Request:
    """A request for units. `async with` holds them for its block, and `await` until `release`."""

    __slots__ = "_engine", "_is_used", "_preempt", "_priority", "_timeout", "_units"

    def __init__(
        self, engine: Pools, units: dict[int, int], priority: int, preempt: bool, timeout: float
    ) -> None:
        self._engine, self._units, self._is_used = engine, units, False
        self._priority, self._preempt, self._timeout = priority, bool(preempt), timeout

    async def _acquire(self) -> None:
        self._is_used = True
        handle, terms = self._engine._handle, (self._priority, self._preempt, self._timeout)
        if len(self._units) == 1:
            ((pool, count),) = self._units.items()
            status = _native.cuesim_pool_acquire(handle, pool, count, *terms)
        else:
            pools, counts = array("i", self._units), array("q", self._units.values())
            status = _native.cuesim_pool_acquire_all(handle, bytes(pools), bytes(counts), *terms)
        if status:
            await self._engine._finish(status)

    def __await__(self) -> Generator[Any, Any, None]:
        return self._acquire().__await__()

    async def __aenter__(self) -> None:
        await self._acquire()
        now = self._engine.now()
        grants = [Grant(*each, self._priority, now) for each in self._units.items()]
        self._blocks().append(grants)

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # The collector closes a coroutine from outside its process, whose units go back unasked.
        if kind is not GeneratorExit:
            for grant in self._blocks().pop():
                self._engine.release(grant.pool, grant.units)

    def _blocks(self) -> list[list[Grant]]:
        return self._engine._live[_native.cuesim_process_current(self._engine._handle)]._blocks

    def __del__(self) -> None:
        if not self._is_used:
            warn("a request for units was never awaited", RuntimeWarning, stacklevel=2)


class Pools(Waits):
    """An engine's methods for these."""

    def acquire(
        self,
        pool: int | str,
        units: int = 1,
        *,
        priority: int = 0,
        preempt: bool = False,
        timeout: Seconds | None = None,
    ) -> Request:
        """Asks for units of a pool: `async with engine.acquire(pump):`, or `await` and `release`.

        Requests are served by higher priority, then by arrival, and none passes one that does not
        fit yet. With `preempt`, it may take the grants of lower priorities, whose holders' waits
        raise `Preempted`. A process's units go back when it ends.
        """
        return Request(self, {self._id("pool", pool): units}, priority, preempt, limit(timeout))

    def acquire_all(
        self,
        pools: Iterable[int | str] | Mapping[int, int] | Mapping[str, int],
        *,
        priority: int = 0,
        preempt: bool = False,
        timeout: Seconds | None = None,
    ) -> Request:
        """As `acquire`, for one unit of each of several pools, or as many as a dict gives.

        It takes them in one step, and holds none while it waits.
        """
        if isinstance(pools, str):
            raise TypeError("`pools` must be several: for one, use `acquire`")
        units: dict[int, int] = {}
        for given, count in (
            pools.items() if isinstance(pools, Mapping) else ((p, 1) for p in pools)
        ):
            pool = self._id("pool", given)
            units[pool] = units.get(pool, 0) + count
        return Request(self, units, priority, preempt, limit(timeout))

    def release(self, pool: int | str, units: int = 1) -> bool:
        """Gives back units that the running process holds. False if they had been pre-empted."""
        return not _native.cuesim_pool_release(self._handle, pool, units)
