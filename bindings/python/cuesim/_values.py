"""Python's own types for times, paths and arrays, and their conversion for the library."""

import os
import warnings
from datetime import date, datetime, timedelta, timezone
from math import inf
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputWarning

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Seconds: TypeAlias = float | timedelta | np.timedelta64
Date: TypeAlias = date | np.datetime64
Time: TypeAlias = Seconds | Date
Bytes: TypeAlias = bytes | bytearray | memoryview


def in_seconds(span: Seconds) -> float:
    """A length of time as a number. The library refuses what is not one."""
    if isinstance(span, float):
        return span
    if isinstance(span, timedelta):
        return span / timedelta(seconds=1)
    if isinstance(span, np.timedelta64):
        return float(span / np.timedelta64(1, "s"))
    if isinstance(span, np.datetime64):
        raise TypeError(f"a length of time is needed, and {span} is a date")
    return span


def limit(timeout: Seconds | None) -> float:
    """The same, where None is no limit."""
    return inf if timeout is None else in_seconds(timeout)


def date_text(given: Date) -> str:
    """In ISO 8601. The library takes a date with no time zone to be in UTC."""
    if isinstance(given, np.datetime64):
        return str(given + np.timedelta64(0, "s"))  # At least to the second.
    return given.isoformat() + ("" if isinstance(given, datetime) else "T00:00")


def read_date(text: str) -> datetime:
    """One of the library's dates, to the nearest microsecond."""
    whole, _, fraction = text.removesuffix("Z").partition(".")
    second = datetime.fromisoformat(whole).replace(tzinfo=timezone.utc)
    return second + timedelta(seconds=float(f"0.{fraction}"))


def array_bytes(values: ArrayLike, name: str) -> bytes:
    """A list of numbers as an array of C's doubles."""
    array = np.asarray(values, np.float64)
    if array.ndim != 1:
        raise ValueError(f"`{name}` must have one dimension, and has {array.ndim}")
    return array.tobytes()


def as_bytes(data: Bytes) -> bytes:
    """The bytes of any buffer."""
    return memoryview(data).tobytes()


def warn_of(doubts: str) -> None:
    """Makes each of the library's lines a warning, at the call of the caller."""
    for line in doubts.splitlines():
        warnings.warn(line, InputWarning, stacklevel=3)
