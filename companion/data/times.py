"""Tells dates and times from other cells, and puts them in order."""

import re

import pandas as pd

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# A date that may have the day or the month first, such as 01/02/2024.
DAY_AND_MONTH = re.compile(r"(\d\d?)[-/. ](\d\d?)(?:[-/.]|, )((?:\d\d){1,2}(?:[ T,].*)?)")
CLOCK = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m)?", re.IGNORECASE)
WRITTEN_TIME = re.compile(
    rf"(19|20)\d\d([-/.]\d\d?[-/.]\d\d?([ T].*)?|-[01]\d|\d{{4}}T\d.*)|{DAY_AND_MONTH.pattern}|{CLOCK.pattern}"
    rf"|([a-z]+,? )?(\d\d?[- /]{_MONTH}[- /,]+|{_MONTH} +\d\d?(st|nd|rd|th)?,? )\d\d.*",
    re.IGNORECASE,
)
# Unix time from 1989 to 2033, in seconds down to nanoseconds, or 20240131 with or without a time of day.
# An id can look the same.
NUMERIC_TIME = re.compile(
    r"([6-9]\d{8}|1\d{9})(\d{3}){0,3}([.,]\d*)?|1[.,]\d+[eE]\+?(0?9|12)"
    r"|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d(\d{4}|\d{6})?(\.0*)?"
)
TIME = re.compile(f"{WRITTEN_TIME.pattern}|{NUMERIC_TIME.pattern}", re.IGNORECASE)
DAY_NUMBER = re.compile(r"[34]\d{4}([.,]\d*)?")  # a spreadsheet's, from 1982 to 2036
MONTHS = 12
EARLIEST_UNIX_TIME = 6e8  # in seconds, as in NUMERIC_TIME
UNIT_GAP = 100  # Unix times differ by a larger factor only if their units do


def day_first_readings(cells: pd.Series, column: pd.Series) -> list[bool]:
    """Whether `cells` such as 01/02/2024 have the day first: one answer if their `column` settles it, or else both."""
    if not any(map(DAY_AND_MONTH.fullmatch, cells)):
        return [False]
    dates = [date for cell in column.unique() if (date := DAY_AND_MONTH.fullmatch(cell.strip()))]
    if any(int(date[1]) > MONTHS for date in dates):
        return [True]
    return [False] if any(int(date[2]) > MONTHS for date in dates) else [False, True]


def moments(cells: pd.Series, day_first: bool) -> pd.Series:
    """Values that sort as the times in `cells` do. They are missing where a cell cannot be read."""
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce")
    if 2 * numbers.count() >= len(cells):
        # Milliseconds beside seconds would always seem later, so they count as unread.
        return numbers.mask(numbers / UNIT_GAP > numbers[numbers >= EARLIEST_UNIX_TIME].min())
    # pandas would apply `dayfirst` to 2024-01-02 as well, so the day and the month are swapped here.
    cells = cells.str.replace(f"^{DAY_AND_MONTH.pattern}$", r"\2/\1/\3" if day_first else r"\1/\2/\3", regex=True)
    return pd.to_datetime(cells, format="mixed", utc=True, errors="coerce")
