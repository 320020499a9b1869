"""Which rows count. Each kind that is left out or doubtful gets a note, with its count and its first example.

A table here has the columns `user`, `item` and perhaps `rating` as text, and `value`. Its index is the line.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from companion.data.times import day_first_readings, moments

if TYPE_CHECKING:
    import pandas as pd

PAIR = ["user", "item"]
MISSING = re.compile(r"|nan|n/?a|null|none|\\n|[-–—?.]|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
# Ids that were probably not typed: 1.23E+12, 12.0, 1,234, NULL, or the rows between two stray quotation marks.
DAMAGED = re.compile(
    rf"\d(\.\d+)?e[-+]\d+|\d+\.0+|\d{{1,3}}([.,\s]\d{{3}})+|{MISSING.pattern}|.*\n.*", re.I | re.DOTALL
)
# Years and a spreadsheet's day numbers are at least this big. Some real rating or count is always smaller.
EARLIEST_YEAR = 1900
LAST_ROW = "give --no-time (time=False in Python) to let the last row count"


def leave_out(table: pd.DataFrame, bad: pd.Series, kind: str, notes: list[str]) -> pd.DataFrame:
    """`table` without its `bad` rows, which are added to `notes`."""
    if not bad.any():
        return table
    notes.append(f"{kind}: {bad.sum():,} left out; {first_row(table, bad)}")
    return table[~bad]


def superseded(repeats: pd.DataFrame, times: list[pd.Series]) -> pd.Index:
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
            f"more than once; give the times' column with --time (time= in Python), or {LAST_ROW}"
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


def first_row(table: pd.DataFrame, bad: pd.Series) -> str:
    """Where the first of the `bad` rows is, and what it holds."""
    line = bad.idxmax()
    cells = ", ".join(f"{name} {table.at[line, name]!r:.40}" for name in (*PAIR, "rating") if name in table)
    return f"the first is {table.index.name} {line}: {cells}"
