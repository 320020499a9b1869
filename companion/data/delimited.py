"""Has DuckDB read delimited text, under the separator and the quoting that fit it."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import duckdb
import numpy as np

from companion.data.cells import SAMPLE_ROWS, Cells, Connection

SEPARATORS = (",", ";", "\t", "|", "::")
ALWAYS_QUOTED = (",", ";")  # with the others, many programs write a quotation mark as it is
# It starts a line or follows a separator, as the mark in 12" does not, and it may span lines.
QUOTED_CELL = re.compile(r'(?<![^\n ,;\t|:])"(?:[^"]+|"")*+"')
WIDTHS = (4, 8, 32, 256, 4096)  # DuckDB must be told the most cells in a row, and spare columns cost time
# No cell is a bare line feed, so NULL marks only the cells that a short row lacks. A cell may be as long as the file.
READ = """read_csv($path, delim = $separator, quote = $quote, escape = $quote, columns = $columns, auto_detect = false,
    header = false, null_padding = true, nullstr = chr(10), allow_quoted_nulls = false, strict_mode = true,
    parallel = false, max_line_size = $size, buffer_size = $size)"""


def find_separator(content: bytes, notes: list[str]) -> str:
    """The separator that cuts most lines alike. If another does as well and gives other ids, that goes to `notes`.

    DuckDB's own choice is the one that gives most columns, which cuts a list inside a cell apart.
    """
    sample = b"".join(islice(io.BytesIO(content), SAMPLE_ROWS)).decode()
    lines = QUOTED_CELL.sub("", sample).removesuffix("\n").split("\n")
    middle = lines[len(lines) // 2]

    def support(separator: str) -> int:
        # A line that is cut into three cells or more counts double, since a decimal comma alone makes two.
        # So does any line with a tab, which is seldom part of a cell.
        lines_by_cuts = Counter(line.count(separator) for line in lines)
        return max(count * min(2 * cuts if separator == "\t" else cuts, 2) for cuts, count in lines_by_cuts.items())

    def place(separator: str) -> int:
        # Ids come first and lists later, so a tie goes to the separator that comes first in a line.
        # A comma before a space is likelier part of a name.
        return len(middle.replace(", ", "").partition(separator)[0])

    best, rival, *_ = sorted(SEPARATORS, key=lambda separator: (-support(separator), place(separator)))
    if support(rival) == support(best) > 0 and any(rival in cell.strip() for cell in middle.split(best)[:2]):
        notes.append(
            f"the separator is taken to be {best!r}, though {rival!r} fits as well; "
            "if that is wrong, give it with --separator (separator= in Python)"
        )
    return best


def read_delimited(database: Connection, path: Path, content: bytes, separator: str) -> Cells:
    """The cells of `content`, which is written to `path` for DuckDB to read."""
    readings, errors = [], []
    for attempt, (text, quote) in enumerate(_quotings(content, separator)):
        path.write_bytes(text)
        table, lines = f"reading_{attempt}", _lines_with_text(text)
        try:
            columns = _read(database, table, path, separator, quote)
            readings.append(Cells(database, table, columns, _first_lines(database, table, columns, lines), separator))
        except ValueError as error:
            errors.append(error)
            continue
        # A row that spans lines may be a long review, or the rows between two marks that were never meant as quotes.
        if len(readings[-1].lines) == len(lines):
            break
    if not readings:
        raise errors[0]
    return min(readings, key=lambda cells: (cells.ragged_rows(), -len(cells.lines)))


def _quotings(content: bytes, separator: str) -> Iterator[tuple[bytes, str]]:
    """The text and its quotation mark, for each way in which programs write quotes, the standard one first."""
    yield content, '"'
    if b'\\"' in content:
        # DuckDB's own backslash escapes would also eat the one in "CORP\ann".
        yield re.sub(rb'\\(\\)|\\(")', rb"\1\2\2", content), '"'
    if separator not in ALWAYS_QUOTED:
        yield content, ""


def _lines_with_text(content: bytes) -> np.ndarray:
    """The numbers, from 1, of the lines that are not empty. DuckDB skips the others."""
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
    return np.flatnonzero(np.diff(ends, prepend=-1) > 1) + 1


def _read(database: Connection, table: str, path: Path, separator: str, quote: str) -> list[str]:
    """Read the file into `table`, and return the names of its columns."""
    settings = {"path": str(path), "separator": separator, "quote": quote, "size": path.stat().st_size + 1}
    for width in WIDTHS:
        columns = {f"cell_{at}": "VARCHAR" for at in range(width)}
        try:
            database.execute(f"CREATE TABLE {table} AS FROM {READ}", {**settings, "columns": columns})
        except duckdb.InvalidInputException as error:
            if "Expected Number of Columns" not in str(error):
                # The rest of DuckDB's message advises settings that our users cannot reach.
                place = re.search(r"Line: (\d+)\s+Original Line:\s*(.*)", str(error))
                where = f" near line {place[1]}: {place[2]!r:.80}" if place else ""
                raise ValueError(f"a quotation mark is stray or unclosed{where}") from None
        else:
            return list(columns)
    raise ValueError(f"a row has more than {WIDTHS[-1]:,} cells; give each rating a row of its own")


def _first_lines(database: Connection, table: str, columns: list[str], lines: np.ndarray) -> np.ndarray:
    """Where each row starts. Every one of `lines` must belong to a row."""
    if database.execute(f"SELECT count(*) FROM {table}").fetchall() == [(len(lines),)]:
        return lines
    breaks = rf"len(regexp_extract_all(concat_ws('|', {', '.join(columns)}), '\n+'))"
    spans = database.execute(f"SELECT 1 + {breaks} AS span FROM {table}").fetchnumpy()["span"]
    starts = np.cumsum(spans) - spans
    if spans.sum() != len(lines):  # after a quote that never closes, DuckDB may drop the rest in silence
        raise ValueError(f"line {lines[starts.max(initial=0)]} has an unclosed quotation mark")
    return lines[starts]
