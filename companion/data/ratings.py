"""Reads a file of ratings, and accounts for every row that it leaves out."""

from __future__ import annotations

import unicodedata
import warnings
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from companion import require
from companion.data.cells import Cells
from companion.data.columns import Column, Layout, find_layout
from companion.data.formats import Source, open_source
from companion.data.rows import PAIR, doubts, leave_out, superseded
from companion.data.values import NUMBERS, read_numbers
from companion.progress import progress

if TYPE_CHECKING:
    import pandas as pd

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}  # for those that are hard to type in a shell
LONGEST_SEPARATOR = 4  # bytes; DuckDB's limit


class RatingsWarning(UserWarning):
    """Something was left out or had to be guessed. Python's `warnings` can silence it, or make it an error.

    Example:
        >>> import warnings
        >>> from pathlib import Path
        >>> from companion import data
        >>> size = Path("stars.csv").write_text("user,item,rating\\nAnn,tea,5\\nBo,jam,\\n")
        >>> with warnings.catch_warnings(action="ignore", category=data.RatingsWarning):
        ...     len(data.read_ratings("stars.csv"))
        1
    """


def read_ratings(
    path: str | PathLike[str],
    *,
    user: Column = None,
    item: Column = None,
    rating: Column = None,
    time: Column = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a file of ratings, or a log of who chose what, in which each row counts as 1.

    Rows with a missing id, a missing or negative rating, or a rating that its user later replaced are left out,
    each kind with a `RatingsWarning` that gives the count and the first example.

    Args:
        path: Delimited text, JSON lines or Parquet of at most 1 GB, which may be packed as .gz, .bz2, .xz or .zip.
        user: The users' column, by name or by number from 1. Needed only where the file is ambiguous.
        item: The same for the items.
        rating: The same for the ratings, or False to count each row as 1.
        time: The same for the times, which decide a user's latest rating of an item, or False to go by the last row.
        separator: What stands between cells, such as ";", "tab" or "space", where the guess is wrong.
        decimal: "." or ",", where the ratings could be read either way.
        encoding: The file's encoding, if it is not UTF-8, UTF-16 or cp1252.

    Returns:
        A table with the columns `user`, `item` (both text, as typed) and `rating`. Its `attrs["columns"]` says which
        of the file's columns were used.

    Example:
        >>> from pathlib import Path
        >>> from companion import data
        >>> size = Path("orders.csv").write_text("buyer,sku\\nAnn,tea\\nAnn,tea\\nBo,jam\\n")
        >>> data.read_ratings("orders.csv", user="buyer", item="sku", rating=False).to_numpy().tolist()
        [['Ann', 'tea', 2.0], ['Bo', 'jam', 1.0]]
    """
    if decimal is not None:
        require.one_of("decimal", decimal, list(NUMBERS))
    if separator is not None:
        separator = _separator(separator)
    chosen = {"user": user, "item": item, "rating": rating, "time": time}
    try:
        with open_source(Path(path).expanduser(), separator, encoding) as source:
            layout = find_layout(source.cells.rows(), chosen, source.cells.header)
            notes = [*layout.notes, *source.notes]
            table = _usable_rows(source, layout, decimal, notes)
        if table.empty:
            raise ValueError("; ".join(["it holds no usable ratings", *notes]))
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    if "rating" not in table and rating is None:
        notes.append(f"no rating column, so each row counts as 1, and repeats add up; {layout}")
    for note in [*notes, *doubts(table)]:
        warnings.warn(note, RatingsWarning, stacklevel=2)
    ratings = table[PAIR].astype(str).assign(rating=table["value"]).reset_index(drop=True)
    ratings.attrs["columns"] = str(layout) + ("" if "rating" in table else "; each row counts as 1")
    return ratings


def _separator(given: object) -> str:
    separator = SEPARATOR_NAMES.get(given, given) if isinstance(given, str) else ""
    if not 0 < len(separator.encode()) <= LONGEST_SEPARATOR or set(separator) & set('"\r\n\0'):
        require.refuse("separator", given, "'tab', 'space' or a few characters, with no quotation mark or line end")
    return separator


def _usable_rows(source: Source, layout: Layout, decimal: str | None, notes: list[str]) -> pd.DataFrame:
    """One row for each user and item, with its `value`. What is left out is added to `notes`."""
    import pandas as pd

    cells, inside = source.cells, _rows_of_the_table(source.cells, layout)
    lines = pd.Index(cells.lines[inside], name="row" if cells.header else "line")
    columns = {role: _tidy(cells.column(at)[inside]) for role, at in progress(layout.positions.items(), "reading")}
    table = pd.DataFrame(columns, lines)
    if layout.header:
        user, item = (layout.header[layout.positions[role]] for role in PAIR)
        table = leave_out(table, (table["user"] == user) & (table["item"] == item), "repeated headers", notes)
    table = table.assign(value=read_numbers(table, decimal, source.separator) if "rating" in table else 1.0)
    table = leave_out(table, (table["user"] == "") | (table["item"] == ""), "rows with a missing user or item", notes)
    if "rating" not in table:
        return table.assign(value=table.groupby(PAIR, observed=True)["value"].transform("sum")).drop_duplicates(PAIR)
    table = leave_out(table, table["value"].isna(), "missing ratings", notes)
    table = leave_out(table, table["value"] < 0, "negative ratings", notes)
    if (repeats := table[table.duplicated(PAIR, keep=False)]).empty:
        return table
    times = [pd.Series(cells.column(at)[inside], lines, object) for at in layout.times]
    replaced = table.index.to_series().isin(superseded(repeats, times))
    rule = "a user's latest rating of an item counts" if times else "with no time, the last row counts"
    return leave_out(table, replaced, f"duplicates ({rule})", notes)


def _rows_of_the_table(cells: Cells, layout: Layout) -> np.ndarray:
    """Marks the rows that are below the header and not blank."""
    inside = (cells.lines > layout.last_line_above) & (cells.filled > 0)
    # In a row of the wrong width the cells may have shifted, which would put a time where the rating belongs.
    # A row that ends before the columns in use is merely incomplete.
    short = (cells.widths > max(layout.positions.values())) & (cells.widths < layout.widths.start)
    if (shifted := inside & (short | (cells.filled >= layout.widths.stop))).any():
        [(line, row)] = cells.rows(int(shifted.argmax()), 1)
        raise ValueError(f"line {line} has {len(row)} cells where the table has {layout.widths.start}: {row!r:.80}")
    return inside


def _tidy(cells: np.ndarray) -> pd.Categorical:
    """Cells without the spaces around them. Each distinct one is stored once, which saves time and memory."""
    import pandas as pd

    codes, distinct = pd.factorize(cells)
    # An accent can be stored in two ways, which look alike and would make two ids of one.
    return pd.Categorical([unicodedata.normalize("NFC", cell.strip()) for cell in distinct])[codes]
