"""The types of what the benchmark reads from the checker's form of a scenario."""

from __future__ import annotations

from fractions import Fraction
from typing import Protocol

Time = Fraction | float
"""A float only for infinity."""

Span = tuple[Time, Time]


class Need(Protocol):
    resource: str
    demand: Fraction
    setup: Time
    teardown: Time


class Option(Protocol):
    windows: list[Span]
    needs: list[Need]


class Task(Protocol):
    duration: Time
    shortest: Time
    mandatory: bool
    windows: list[Span]
    needs: list[Need]
    changes: list[tuple[str, Fraction, str]]

    def choices(self) -> dict[str, Option]: ...

    def duration_range(self, option: Option) -> Span: ...


class Resource(Protocol):
    capacity: Fraction

    def closed(self) -> list[Span]: ...


class Store(Protocol):
    capacity: Fraction
    initial: Fraction
    flows: list[tuple[Fraction, Time, Time]]


class Link(Protocol):
    first: str
    second: str
    lag: Time
    max_lag: Time


class Model(Protocol):
    tasks: dict[str, Task]
    resources: dict[str, Resource]
    stores: dict[str, Store]
    links: list[Link]
