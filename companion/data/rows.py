"""Which rows count. Each kind that is left out or doubtful gets a note, with its count and its first example.

A table here has the columns `user`, `item` and perhaps `rating` as text, and `value`. Its index is the line.
"""

import re
import unicodedata

import numpy as np
import pandas as pd

from companion.data.cells import Cells
from companion.data.columns import Layout
from companion.data.times import day_first_readings, moments
from companion.data.values import MISSING, first_row, read_numbers
from companion.progress import progress

PAIR = ["user", "item"]
# Ids that were probably not typed: 1.23E+12, 12.0, 1,234, NULL, or the rows between two stray quotation marks.
DAMAGED = re.compile(
    rf"\d(\.\d+)?e[-+]\d+|\d+\.0+|\d{{1,3}}([.,\s]\d{{3}})+|{MISSING.pattern}|.*\n.*", re.I | re.DOTALL
)
# Years and a spreadsheet's day numbers are at least this big. Some real rating or count is always smaller.
EARLIEST_YEAR = 1900
LAST_ROW = "give --no-time (time=False in Python) to let the last row count"


def usable_rows(cells: Cells, layout: Layout, decimal: str | None, notes: list[str]) -> pd.DataFrame:
    """One row for each user and item, with its `value`. What is left out is added to `notes`."""
    inside = _rows_of_the_table(cells, layout)
    lines = pd.Index(cells.lines[inside], name="row" if cells.header else "line")
    columns = {role: _tidy(cells.column(at)[inside]) for role, at in progress(layout.positions.items(), "reading")}
    table = pd.DataFrame(columns, lines)
    if layout.header:
        user, item = (layout.header[layout.positions[role]] for role in PAIR)
        table = _leave_out(table, (table["user"] == user) & (table["item"] == item), "repeated headers", notes)
    table = table.assign(value=read_numbers(table, decimal, cells.separator) if "rating" in table else 1.0)
    table = _leave_out(table, (table["user"] == "") | (table["item"] == ""), "rows with a missing user or item", notes)
    if "rating" not in table:
        return table.assign(value=table.groupby(PAIR, observed=True)["value"].transform("sum")).drop_duplicates(PAIR)
    table = _leave_out(table, table["value"].isna(), "missing ratings", notes)
    table = _leave_out(table, table["value"] < 0, "negative ratings", notes)
    if (repeats := table[table.duplicated(PAIR, keep=False)]).empty:
        return table
    times = [pd.Series(cells.column(at)[inside], lines, object) for at in layout.times]
    replaced = table.index.to_series().isin(_superseded(repeats, times))
    rule = "a user's latest rating of an item counts" if times else "with no time, the last row counts"
    return _leave_out(table, replaced, f"duplicates ({rule})", notes)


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
    codes, distinct = pd.factorize(cells)
    # An accent can be stored in two ways, which look alike and would make two ids of one.
    return pd.Categorical([unicodedata.normalize("NFC", cell.strip()) for cell in distinct])[codes]


def _leave_out(table: pd.DataFrame, bad: pd.Series, kind: str, notes: list[str]) -> pd.DataFrame:
    """`table` without its `bad` rows, which are added to `notes`."""
    if not bad.any():
        return table
    notes.append(f"{kind}: {bad.sum():,} left out; {first_row(table, bad)}")
    return table[~bad]


def _superseded(repeats: pd.DataFrame, times: list[pd.Series]) -> pd.Index:
    """The lines of the ratings that their users later replaced. Between equal times, or none, the last row counts."""
    orders = [repeats]  # one for each way of reading the dates
    for column in reversed(times):
        cells = column[repeats.index].str.strip()
        cells = cells[~cells.str.fullmatch(MISSING)]
        orders = [_in_time(rows, cells, way) for rows in orders for way in day_first_readings(cells, column)]
    latest, *others = (rows.drop_duplicates(PAIR, keep="last").sort_values(PAIR) for rows in orders)
    for other in others:
        if (unclear := latest["value"] != other["value"].to_numpy()).any():
            raise ValueError(
                "which of a user's ratings is the latest depends on whether dates have the day or the month first; "
                f"{first_row(latest, unclear)}; write them as 2024-01-31, or {LAST_ROW}"
            )
    return repeats.index.difference(latest.index)


def _in_time(rows: pd.DataFrame, times: pd.Series, day_first: bool) -> pd.DataFrame:
    """`rows` from the oldest on. One with no time is older than any that has one."""
    when = moments(times, day_first)
    if (unread := when.isna()).any():
        line = unread.idxmax()
        raise ValueError(
            f"the time {times[line]!r:.40} in {rows.index.name} {line} cannot be read, and its user rated that item "
            f"more than once; write all times alike, give their column with --time (time= in Python), or {LAST_ROW}"
        )
    return rows.loc[when.reindex(rows.index).sort_values(kind="stable", na_position="first").index]


def doubts(table: pd.DataFrame) -> list[str]:
    """Notes on what was kept, though it may not be what the user thinks."""
    notes = []
    for name in PAIR:
        if damaged := list(filter(DAMAGED.fullmatch, table[name].unique().tolist())):
            example = first_row(table, table[name].isin(damaged))
            notes.append(f"{name} ids that look reformatted, missing or misquoted: {len(damaged):,} kept; {example}")
    if "rating" in table and (least := table["value"].min()) >= EARLIEST_YEAR:
        notes.append(
            f"no rating is below {least:.0f}, so they may be dates or ids; if the file has no ratings, "
            "give --no-rating (rating=False in Python)"
        )
    return notes
