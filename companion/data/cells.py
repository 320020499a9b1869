"""A file's cells as text, held in a DuckDB table."""

from dataclasses import dataclass
from functools import cached_property

import duckdb
import numpy as np

SAMPLE_ROWS = 2_000
Connection = duckdb.DuckDBPyConnection
Line = tuple[int, list[str]]  # the number of a row's first line, from 1, and its cells


@dataclass(frozen=True, eq=False)
class Cells:
    """Rows in the file's order. Arrays have an entry for each."""

    database: Connection
    table: str
    columns: list[str]  # as the table names them
    lines: np.ndarray  # where each row starts, from 1
    separator: str | None = None  # in delimited text
    header: list[str] | None = None  # in Parquet and JSON, which keep their names apart from their rows

    @cached_property
    def widths(self) -> np.ndarray:
        """How many cells each row has."""
        return self._last_cell("{} IS NOT NULL")

    @cached_property
    def filled(self) -> np.ndarray:
        """The same, without the blank cells at a row's end."""
        return self._last_cell(r"regexp_matches({}, '[^\s\pZ]')")

    def ragged_rows(self) -> int:
        """How many rows differ from the commonest width of two cells or more."""
        return len(self.widths) - int(np.bincount(self.widths)[2:].max(initial=0))

    def rows(self, start: int = 0, count: int = SAMPLE_ROWS) -> list[Line]:
        """The first `count` rows from `start` on that are not blank."""
        chosen = start + np.flatnonzero(self.filled[start:])[:count]
        query = f"FROM {self.table} WHERE rowid IN (SELECT unnest(?::BIGINT[])) ORDER BY rowid"
        rows = self.database.execute(query, [chosen.tolist()]).fetchall()
        return [
            (int(self.lines[at]), [cell.strip() for cell in row if cell is not None])
            for at, row in zip(chosen, rows, strict=True)
        ]

    def column(self, position: int) -> np.ndarray:
        """A column's cells as they stand, with "" where a row is short."""
        query = f"SELECT coalesce({self.columns[position]}, '') AS cell FROM {self.table}"
        return np.asarray(self.database.execute(query).fetchnumpy()["cell"])

    def _last_cell(self, condition: str) -> np.ndarray:
        cases = [f"WHEN {condition.format(name)} THEN {at}" for at, name in enumerate(self.columns, 1)]
        query = f"SELECT CASE {' '.join(reversed(cases))} ELSE 0 END AS last FROM {self.table}"
        return np.asarray(self.database.execute(query).fetchnumpy()["last"])
