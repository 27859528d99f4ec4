"""Scenarios."""

from __future__ import annotations

from datetime import datetime
from os import fsencode
from typing import Any

from . import _native
from ._generated.scenario import ScenarioCalls
from ._values import Date, Path, Seconds, Time, date_text, in_seconds, read_date, warn_of


class Scenario(ScenarioCalls):
    """Tasks, the resources and stores that they use, and the rules between them.

    `Scenario()` is empty, for the `add_` and `set_` methods to fill. Tasks, resources, stores and
    options go by name, or by their ids from 1. A time is a date, or seconds from the epoch.
    Changing a scenario does not affect the plans already made from it.
    """

    def __init__(self) -> None:
        self._own(_native.cuesim_scenario_create())

    @classmethod
    def load(cls, path: Path) -> Scenario:
        """Reads a file: PSPLIB's `.sm`, Patterson's `.rcp`, or scenario text under any other name.

        A `FormatError` has a line for each error. Each doubt is an `InputWarning`.
        """
        scenario = cls._adopt(_native.cuesim_scenario_load(fsencode(path)))
        warn_of(_native.cuesim_scenario_warnings(scenario._handle))
        return scenario

    @classmethod
    def parse(cls, text: str) -> Scenario:
        """Reads scenario text. It may name no table and include no file."""
        return cls._adopt(_native.cuesim_scenario_parse(text))

    def set_epoch(self, epoch: Time | str) -> None:
        """Sets where the clock starts: at so many seconds, which are 0 by default, or at a date.

        Times are kept as seconds from the epoch, so set it first.
        """
        if isinstance(epoch, Date):
            epoch = date_text(epoch)
        if isinstance(epoch, str):
            _native.cuesim_scenario_set_epoch_date(self._handle, epoch)
        else:
            _native.cuesim_scenario_set_epoch(self._handle, in_seconds(epoch))

    def set_attribute(self, task: int | str, name: str, value: float | str) -> None:
        """Gives a task a number or a line of text, in place of any attribute of that name."""
        if isinstance(value, str):
            _native.cuesim_scenario_set_attribute_text(self._handle, task, name, value)
        else:
            _native.cuesim_scenario_set_attribute_number(self._handle, task, name, value)

    def to_date(self, time: Seconds) -> datetime:
        """The date, in UTC, at which the clock reads `time`. The epoch must have a date."""
        return read_date(_native.cuesim_scenario_to_date(self._handle, in_seconds(time)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario.parse, (self.text(),)

    def __repr__(self) -> str:
        if not self._is_open:
            return "<closed cuesim.Scenario>"
        tasks, resources, stores = self.task_count(), self.resource_count(), self.store_count()
        return f"<cuesim.Scenario {self.name()!r}: {tasks=}, {resources=}, {stores=}>"
