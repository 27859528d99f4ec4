"""The library's tables as data frames. Only these functions import pandas."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

Writer = Callable[[Path], None]


@contextmanager
def written(write: Writer, name: str) -> Iterator[Path]:
    """A temporary file that the library has written."""
    with TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        yield path


def read(
    write: Writer, text: Set[str], dates: Set[str] = frozenset(), mixed: str | None = None
) -> pd.DataFrame:
    """The table that a call writes as CSV. An empty cell is a missing value.

    Columns have numbers, but for those named in `text` or `dates`. Those that begin with `mixed`
    have whichever they hold. Text loses the `'` that kept a spreadsheet from running it.
    """
    import pandas as pd

    with written(write, "table.csv") as path:
        table = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    table.columns = table.columns.str.removeprefix("'")
    for name, column in table.items():
        if name in text:
            table[name] = column.str.removeprefix("'")
        elif name in dates:
            table[name] = pd.to_datetime(column, format="ISO8601", utc=True)
        elif mixed and str(name).startswith(mixed):
            table[name] = column.str.removeprefix("'")
            with suppress(ValueError):
                table[name] = column.astype(float)
        else:
            table[name] = column.astype(float)
    return table
