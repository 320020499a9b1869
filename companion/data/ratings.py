"""Reads a file of ratings, and accounts for every row that it leaves out."""

from __future__ import annotations

import warnings
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from companion import require

if TYPE_CHECKING:
    import pandas as pd

    from companion.data.columns import Column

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
    # These bring in pandas and DuckDB, which the command's help and its complaints should not wait for.
    from companion.data import columns, formats, rows, values

    if decimal is not None:
        require.one_of("decimal", decimal, values.NUMBERS)
    if separator is not None:
        separator = _separator(separator)
    chosen = {"user": user, "item": item, "rating": rating, "time": time}
    notes: list[str] = []  # each step adds what it guessed or left out
    try:
        with formats.open_cells(Path(path).expanduser(), separator, encoding, notes) as cells:
            layout = columns.find_layout(cells, chosen, notes)
            table = rows.usable_rows(cells, layout, decimal, notes)
        if table.empty:
            raise ValueError("; ".join(["it holds no usable ratings", *notes]))
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    if "rating" not in table and rating is None:
        notes.append(f"no rating column, so each row counts as 1, and repeats add up; {layout}")
    for note in [*notes, *rows.doubts(table)]:
        warnings.warn(note, RatingsWarning, stacklevel=2)
    ratings = table[rows.PAIR].astype(str).assign(rating=table["value"]).reset_index(drop=True)
    ratings.attrs["columns"] = str(layout) + ("" if "rating" in table else "; each row counts as 1")
    return ratings


def _separator(given: object) -> str:
    separator = SEPARATOR_NAMES.get(given, given) if isinstance(given, str) else ""
    if not 0 < len(separator.encode()) <= LONGEST_SEPARATOR or set(separator) & set('"\r\n\0'):
        require.refuse("separator", given, "'tab', 'space' or a few characters, with no quotation mark or line end")
    return separator
