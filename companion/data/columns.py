"""Which columns hold the user, the item, the rating and the time, and where the table starts."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from statistics import mode

from companion import require
from companion.data.cells import Cells, Line
from companion.data.times import CLOCK, DAY_NUMBER, TIME, WRITTEN_TIME
from companion.data.values import MISSING

Column = str | int | None  # a name, a number from 1, None to have it found, or False if the file has none

USUAL_NAMES = {
    "user": re.compile(r"(user|customer|reviewer|viewer|listener|reader|member|visitor)(id)?|uid"),
    "item": re.compile(r"(item|movie|film|book|product|artist|song|track|video|post|business)(id)?|iid|isbn|asin"),
    "rating": re.compile(r"(book|movie)?ratings?|score|stars|overall|weight|plays|playcount|count"),
    "time": re.compile(r"(date)?time(stamp)?|date|ts"),
}
ID_NAME = re.compile(
    r"|unnamed\d+|index(level\d+)?|.*id"
)  # of a column that is no rating or time, though it holds numbers
TIME_NAME = re.compile(r".*(time|date|day|when|created|updated).*|.*(at|on)")
AMAZON_REVIEWER = re.compile(r"A[0-9A-Z]{10,20}")
NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?")
STARTS_AS_NUMBER = re.compile(r"[-+]?[.,]?\d.*")
LONG_NUMBER = re.compile(r"\d{9,}(\.0*)?")
STARS = re.compile(r"(10|\d)([.,]\d*)?")
MOST_TITLE_ROWS = 50


@dataclass(frozen=True)
class Layout:
    """Where the ratings are."""

    positions: dict[str, int]  # of the user, the item and, unless the file is a log, the rating
    times: list[int]  # the positions of the columns that order the rows, the weightiest first
    header: list[str] | None
    last_line_above: int  # the header's, or else the one before the first row
    widths: range  # how many cells a row may have

    def __str__(self) -> str:
        roles = [*self.positions.items(), *(("time", at) for at in self.times)]
        return ", ".join(f"{role} = {_label(self.header, at)}" for role, at in roles)


def find_layout(cells: Cells, chosen: dict[str, Column], notes: list[str]) -> Layout:
    """Go by the caller's choices, then by the header, then by the order that public data sets use."""
    sample, header = cells.rows(), cells.header
    if not sample:
        raise ValueError("it is empty")
    first, last_line_above = header or [], 0
    if header is None:
        start, is_header = _find_start(sample, chosen, notes)
        line, first = sample[start]
        header, last_line_above = (first, line) if is_header else (None, line - 1)
    rows = [row for line, row in sample if line > last_line_above]
    columns = [
        [row[at] for row in rows if at < len(row) and not MISSING.fullmatch(row[at])] for at in range(len(first))
    ]
    table = Sample(first, header, columns)

    positions = {role: table.position(role, chosen[role]) for role in ("user", "item")}
    times = table.times(chosen["time"], [*positions.values()])
    if table.has_ratings(chosen["rating"], [*positions.values(), *times]):
        positions["rating"] = table.position("rating", chosen["rating"])
    if chosen["time"] is None:
        times = [at for at in times if at not in positions.values()]
    if len(set(used := [*positions.values(), *times])) < len(used):
        raise ValueError(f"user, item, rating and time must be different columns, got {[at + 1 for at in used]}")
    notes += [
        f"the {role}s in {_label(header, at)} look like dates or times, such as {table.columns[at][0]!r:.40}; "
        f"if they are, give another column with --{role} ({role}= in Python)"
        for role, at in positions.items()
        if table.may_be_mistaken(role, at)
    ]
    filled = max((at for at, cell in enumerate(first, 1) if cell), default=0)
    return Layout(positions, times, header, last_line_above, range(filled, len(first) + 1))


def _find_start(sample: list[Line], chosen: dict[str, Column], notes: list[str]) -> tuple[int, bool]:
    """The table's first row in `sample`, and whether that is a header. What is left out or guessed goes to `notes`."""
    rows = [row for _, row in sample]
    # Titles and notes may outnumber the rows of a tiny table, so a row of one cell has no vote.
    least = min(3, mode([len(row) for row in reversed(rows) if len(row) > 1] or [2]))
    tabular = [at for at, row in enumerate(rows[:MOST_TITLE_ROWS]) if len(row) >= least and sum(map(bool, row)) >= 2]
    if not tabular:
        line, cells = sample[len(sample) // 2]
        raise ValueError(
            f"no table with columns for user and item starts in its first {MOST_TITLE_ROWS} rows; line {line} is "
            f"{cells!r:.80}; give the separator with --separator (separator= in Python), and do not quote a row "
            "as a whole"
        )
    named = [at for at in tabular if sum(bool(_matches(rows[at], *choice)) for choice in chosen.items()) >= 2]
    numeric = [at for at in tabular if any(NUMBER.fullmatch(cell) or TIME.fullmatch(cell) for cell in rows[at])]
    # In a log of words there is no number to tell data from a header, but ids come again, or differ only in digits.
    shapes = [{(at, re.sub(r"\d+", "0", cell)) for at, cell in enumerate(row) if cell} for row in rows]
    seen = Counter(shape for row in shapes for shape in row)
    data = sorted({*numeric, *(at for at in tabular if any(seen[shape] > 1 for shape in shapes[at]))})
    worded = [at for at in tabular if (not data or at < data[0]) and sum(map(bool, rows[at])) >= least]
    start = (named or (worded[-1:] if numeric else worded) or tabular)[0]

    if start:
        notes.append(f"rows above the table: {start} left out; the first is line {sample[0][0]}: {rows[0]!r:.80}")
    if worded and not named and start + 1 not in numeric:
        notes.append(f"line {sample[start][0]} is taken for the header: {rows[start]!r:.80}; if it is data, add one")
    return start, bool(named or worded)


@dataclass(frozen=True)
class Sample:
    """The top of the table, from which the columns' roles are judged."""

    first: list[str]  # the header, or else the first row
    header: list[str] | None
    columns: list[list[str]]  # without the cells that are missing

    def position(self, role: str, choice: Column) -> int:
        """The column that has `role`, from 0."""
        if choice is not None and not isinstance(choice, str):
            return require.count(f"the {role} column", choice, high=len(self.first)) - 1
        if self.header:
            found = _matches(self.header, role, choice)
        else:
            found = [at for at, usual in enumerate(self._usual_order()) if usual == role and choice is None]
        if len(found) == 1:
            return found[0]
        cells = ", ".join(f"{at}: {cell!r:.30}" for at, cell in enumerate(self.first[:20], 1))
        problem = f"no single column is named {choice!r}" if choice else f"which column holds the {role} is unclear"
        none = "; if there is none, give --no-rating (rating=False)" if role == "rating" else ""
        raise ValueError(f"{problem}; give its name or number with --{role} ({role}= in Python), from {cells}{none}")

    def times(self, choice: Column, taken: list[int]) -> list[int]:
        """The columns that say when each row was made. A usual name comes first, and a time of day last."""
        if choice is not None:
            return [] if choice is False else [self.position("time", choice)]
        found = [at for at in range(len(self.first)) if at not in taken and self._holds_times(at)]
        return sorted(found, key=lambda at: (self._mostly(CLOCK, at), not self._named(USUAL_NAMES["time"], at)))

    def has_ratings(self, choice: Column, taken: list[int]) -> bool:
        """False for a log, in which no column could hold ratings."""
        if choice is not None:
            return choice is not False
        if self.header and _matches(self.header, "rating", None):
            return True
        spare = [at for at in range(len(self.first)) if at not in taken and not self._holds_times(at)]
        return any(self._mostly(STARTS_AS_NUMBER, at) and not self._named(ID_NAME, at) for at in spare)

    def may_be_mistaken(self, role: str, at: int) -> bool:
        """Whether the column that has `role` seems to hold times. A usual name vouches for ids that are numbers."""
        vouched = role != "rating" and self._named(USUAL_NAMES[role], at)
        return self._mostly(WRITTEN_TIME if vouched else TIME, at)

    def _usual_order(self) -> list[str]:
        """The roles in a file with no header; Amazon's may put the item first. Empty if they do not fit."""
        counting = [[str(n + first) for n in range(len(self.columns[0]))] for first in (0, 1)]
        numbered = any(self.first[3:]) and len(self.columns[0]) > 9 and self.columns[0] in counting
        # Long ids can look like Unix times. Stars in the third column show that they are ids.
        ids_may_be_times = (self._mostly(TIME, 0) or self._mostly(TIME, 1)) and not self._mostly(STARS, 2)
        dated = self._mostly(WRITTEN_TIME, 0) or self._mostly(WRITTEN_TIME, 1)
        if any(self.first[4:]) or numbered or ids_may_be_times or dated:
            return []
        item_first = self._mostly(AMAZON_REVIEWER, 1) and not self._mostly(AMAZON_REVIEWER, 0)
        ids = ["item", "user"] if item_first else ["user", "item"]
        return ids if self._holds_times(2) or self._mostly(LONG_NUMBER, 2) else [*ids, "rating"]

    def _holds_times(self, at: int) -> bool:
        if self._named(USUAL_NAMES["time"], at) or self._mostly(WRITTEN_TIME, at):
            return True
        if self._mostly(DAY_NUMBER, at):  # too like a count to overrule a header
            return not self.header or self._named(TIME_NAME, at)
        return self._mostly(TIME, at) and not self._named(ID_NAME, at)

    def _named(self, pattern: re.Pattern[str], at: int) -> bool:
        return bool(self.header and pattern.fullmatch(_plain(self.header[at])))

    def _mostly(self, pattern: re.Pattern[str], at: int) -> bool:
        cells = self.columns[at] if at < len(self.columns) else []
        return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)


def _label(header: list[str] | None, at: int) -> str:
    return repr(header[at]) if header else f"column {at + 1}"


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", name).casefold())


def _matches(row: list[str], role: str, choice: Column) -> list[int]:
    if isinstance(choice, str):
        exact = [at for at, name in enumerate(row) if name == choice]
        return exact or [at for at, name in enumerate(row) if name and _plain(name) == _plain(choice)]
    return [at for at, name in enumerate(row) if USUAL_NAMES[role].fullmatch(_plain(name))]
