"""The library's tables as data frames. Only these functions import pandas."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from . import _native
from ._errors import StateError
from ._scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd

Writer = Callable[[Path], None]


@contextmanager
def written(write: Writer, name: str) -> Iterator[Path]:
    """A temporary file that the library has written."""
    with TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        yield path


def read(write: Writer, text: Set[str], mixed: str | None = None) -> pd.DataFrame:
    """The table that a call writes as CSV. An empty cell is a missing value.

    Columns have numbers, but for those named in `text`, and those that begin with `mixed`, which
    have whichever they hold. Text loses the `'` that kept a spreadsheet from running it.
    """
    import pandas as pd

    with written(write, "table.csv") as path:
        table = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    table.columns = table.columns.str.removeprefix("'")
    for name, column in table.items():
        if name in text:
            table[name] = column.str.removeprefix("'")
        elif mixed and str(name).startswith(mixed):
            table[name] = column.str.removeprefix("'")
            with suppress(ValueError):
                table[name] = column.astype(float)
        else:
            table[name] = column.astype(float)
    return table


def with_dates(table: pd.DataFrame, times: list[str], scenario: Scenario) -> pd.DataFrame:
    """Adds a column of dates for each column of times from the epoch, if that has a date."""
    import pandas as pd

    try:
        epoch = pd.Timestamp(_native.cuesim_scenario_to_date(scenario._handle, scenario.epoch()))
    except StateError:
        return table
    for name in times:
        table[f"{name}_utc"] = epoch + pd.to_timedelta(table[name], unit="s")
    return table
