"""What a run leaves: its trace, its tables and its report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import _native, _tables
from ._generated.engine import EngineCalls
from ._generated.enums import Order, RecordKind, Table
from ._values import Time

if TYPE_CHECKING:
    import pandas as pd

# The columns of a run's tables that have text, and those that have dates.
TEXT = {"task", "outcome", "resources", "reason", "kind", "cause", "subject", "note", "resource"}
TEXT |= {"store", "option", "planned_option", "old_option", "new_option"}
DATES = {
    f"{when}{edge}_utc" for when in ("", "planned_", "old_", "new_") for edge in ("start", "end")
}
DATES |= {"time_utc"}


@dataclass(slots=True)
class Record:
    """One record of a trace."""

    time: float
    kind: RecordKind
    label: str
    value: float


@dataclass(slots=True, eq=False)
class Trace:
    """A copy of an engine's records, as columns. Iterating over it gives each as a `Record`."""

    times: NDArray[np.float64]
    kinds: NDArray[np.int32]
    """Values of `RecordKind`."""
    labels: NDArray[np.object_]
    """Text."""
    values: NDArray[np.float64]

    def series(self, label: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The times and the values of a label's observations and states."""
        plotted = np.isin(self.kinds, [RecordKind.OBSERVATION, RecordKind.STATE])
        chosen = plotted & (self.labels == label)
        return self.times[chosen], self.values[chosen]

    def to_pandas(self) -> pd.DataFrame:
        """A row for each record, with the CSV file's columns: `time`, `kind`, `label`, `value`."""
        import pandas as pd

        kinds = np.array([kind.name.lower() for kind in RecordKind], dtype=object)[self.kinds]
        columns = {"time": self.times, "kind": kinds, "label": self.labels, "value": self.values}
        return pd.DataFrame(columns)

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Record]:
        kinds = map(RecordKind, self.kinds.tolist())
        return map(Record, self.times.tolist(), kinds, self.labels, self.values.tolist())


@dataclass(slots=True, repr=False)
class Report:
    """A page of HTML that opens offline. As the value of a cell, it shows inline in a notebook."""

    html: str

    @classmethod
    def _of(cls, write: _tables.Writer) -> Report:
        with _tables.written(write, "report.html") as path:
            return cls(path.read_text(encoding="utf-8"))

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles, scripts and keys apart from the notebook's. It is
        # within a `div` because IPython warns of a bare one.
        return (
            f'<div><iframe title="cuesim report" srcdoc="{escape(self.html)}" '
            'sandbox="allow-scripts allow-modals" '
            'style="width: 100%; height: 720px; border: 0; resize: vertical"></iframe></div>'
        )

    def __repr__(self) -> str:
        return f"<cuesim.Report of {len(self.html):,} characters>"


class Results(EngineCalls):
    """An engine's methods for these."""

    def record(self, kind: RecordKind, label: str, value: float, time: Time | None = None) -> None:
        """Makes an observation, a state or a warning: now, or at a `time` of the host's own."""
        if time is None:
            _native.cuesim_trace_record(self._handle, kind, label, value)
        else:
            _native.cuesim_trace_record_at(self._handle, kind, label, value, self._on_clock(time))

    def trace(self, order: Order = Order.INSERTION) -> Trace:
        """The records so far, streamed ones included."""
        times, kinds, labels, values = _native.cuesim_trace_read(self._handle, order)
        ids, places = np.unique(np.frombuffer(labels, np.int32), return_inverse=True)
        texts = np.array([_native.cuesim_trace_label(self._handle, id) for id in ids], dtype=object)
        return Trace(
            np.frombuffer(times),
            np.frombuffer(kinds, np.int32),
            texts[places],
            np.frombuffer(values),
        )

    def table(self, table: Table) -> pd.DataFrame:
        """One of the run's tables, as `export_table` writes it, in pandas."""
        frame = _tables.read(lambda path: self.export_table(table, path), TEXT, DATES, "attribute_")
        return frame.astype({"disturbance": int}) if table == Table.CHANGES else frame

    def report(self) -> Report:
        """The run so far as a page, as `write_report` writes it."""
        return Report._of(self.write_report)
