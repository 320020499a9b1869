"""Opens delimited text, Parquet or JSON as cells."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from companion.data.cells import Cells
from companion.data.delimited import find_separator, read_delimited
from companion.data.text import decode, unpack

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

PARQUET_MARK = b"PAR1"  # starts and ends the file
JSON_START = re.compile(rb'\s*\[?\s*\{\s*"')
# For each format, its reader and what makes text of a cell. JSON is kept from guessing types, which rewrites ids.
RECORDS = {
    "Parquet": ("read_parquet(?)", "{}::VARCHAR"),
    "JSON": ("read_json(?, maximum_depth = 1, sample_size = -1, records = true)", "{} ->> '$'"),
}


@dataclass(frozen=True)
class Source:
    """An open file."""

    cells: Cells
    separator: str | None  # None for Parquet and JSON
    notes: list[str]


@contextmanager
def open_source(path: Path, separator: str | None, encoding: str | None) -> Iterator[Source]:
    """The file's cells, for as long as the block lasts. Its content tells its format."""
    import duckdb

    with TemporaryDirectory() as folder:
        # Rows are read in order, by one thread. Nothing is fetched, and nothing spills into the user's folder.
        settings: dict[str, Any] = {"threads": 1, "autoinstall_known_extensions": False, "temp_directory": folder}
        with duckdb.connect(config=settings) as database:
            # Only DuckDB knows how far a query has got. Its bar waits two seconds, but goes to standard output.
            if sys.stdout.isatty() and not os.environ.get("TQDM_DISABLE"):
                database.execute("SET enable_progress_bar = true")
            try:
                yield _load(database, Path(folder, "content"), unpack(path), separator, encoding)
            except duckdb.OutOfMemoryException:
                raise MemoryError from None


def _load(
    database: DuckDBPyConnection, copy: Path, content: bytes, separator: str | None, encoding: str | None
) -> Source:
    if content.startswith(PARQUET_MARK) and content.endswith(PARQUET_MARK):
        return Source(_read_records(database, copy, content, "Parquet"), None, [])
    content, notes = decode(content, encoding)
    if content.isspace():
        raise ValueError("it is empty")
    if JSON_START.match(content):
        return Source(_read_records(database, copy, content, "JSON"), None, notes)
    separator = separator or find_separator(content)
    return Source(read_delimited(database, copy, content, separator), separator, notes)


def _read_records(database: DuckDBPyConnection, path: Path, content: bytes, kind: str) -> Cells:
    import duckdb

    reader, as_text = RECORDS[kind]
    path.write_bytes(content)
    try:
        names = [name for name, *_ in database.execute(f"DESCRIBE FROM {reader}", [str(path)]).fetchall()]
        columns = [f"cell_{at}" for at in range(len(names))]
        cells = ", ".join(f"coalesce({as_text.format(column)}, '') AS {column}" for column in columns)
        query = f"CREATE TABLE records AS SELECT {cells} FROM {reader} AS file({', '.join(columns)})"
        [(count,)] = database.execute(query, [str(path)]).fetchall()
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error as error:
        raise ValueError(f"it is not valid {kind}: {str(error).splitlines()[0].replace(str(path), '')}") from None
    return Cells(database, "records", columns, np.arange(1, count + 1), names)
