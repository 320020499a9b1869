"""Reads the ratings' cells as numbers, whichever decimal mark they use."""

import math
import re

import pandas as pd

MISSING = re.compile(r"|nan|n/?a|null|none|\\n|[-–—?.]|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
# For each decimal mark, the numbers written with it. Thousands may be grouped by the other mark or by spaces.
NUMBERS = {
    mark: re.compile(rf"[-+]?(?=[{mark}]?\d)([1-9]\d{{0,2}}([{other}\s']\d{{3}})+|\d*)([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, other in (".,", ",.")
}


def read_numbers(table: pd.DataFrame, decimal: str | None, separator: str | None) -> pd.Series:
    """The ratings under the one decimal mark that suits them all, with NaN for those that are missing."""
    cells = [cell for cell in table["rating"].unique() if not MISSING.fullmatch(cell)]
    if decimal is None and separator in (",", None) and not any("," in cell for cell in cells):
        decimal = "."
    readings = [{cell: _number(cell, mark) for cell in cells} for mark in decimal or NUMBERS]
    unread = [[cell for cell in cells if not math.isfinite(reading[cell])] for reading in readings]
    if all(unread):
        bad = table["rating"].isin(min(unread, key=len))
        raise ValueError(f"ratings that are not numbers like the rest: {bad.sum():,}; {first_row(table, bad)}")
    reading, *others = (reading for reading, bad in zip(readings, unread, strict=True) if not bad)
    if others and (unclear := [cell for cell in cells if reading[cell] != others[0][cell]]):
        example = first_row(table, table["rating"].isin(unclear))
        raise ValueError(
            f"a mark in the ratings may stand for decimals or for thousands; {example}; "
            "give the decimal mark with --decimal (decimal= in Python)"
        )
    return table["rating"].map(reading).astype(float)


def _number(cell: str, mark: str) -> float:
    if not NUMBERS[mark].fullmatch(cell):
        return math.nan
    return float(re.sub(rf"[^-+\deE{mark}]", "", cell).replace(",", "."))


def first_row(table: pd.DataFrame, bad: pd.Series) -> str:
    """Where the first of the `bad` rows is, and what it holds."""
    line = bad.idxmax()
    cells = ", ".join(f"{name} {table.at[line, name]!r:.40}" for name in ("user", "item", "rating") if name in table)
    return f"the first is {table.index.name} {line}: {cells}"
