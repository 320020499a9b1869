"""Opens delimited text, Parquet or JSON as cells."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np

from companion.data.cells import Cells, Connection
from companion.data.delimited import find_separator, read_delimited
from companion.data.text import decode, unpack

PARQUET_MARK = b"PAR1"  # starts and ends the file
JSON_START = re.compile(rb'\s*\[?\s*\{\s*"')
# For each format, its reader and what makes text of its cells. JSON is kept from guessing types, which rewrites ids.
RECORDS = {
    "Parquet": ("read_parquet(?)", "COLUMNS(*)::VARCHAR"),
    "JSON": ("read_json(?, maximum_depth = 1, sample_size = -1, records = true)", "COLUMNS(*) ->> '$'"),
}


@contextmanager
def open_cells(path: Path, separator: str | None, encoding: str | None, notes: list[str]) -> Iterator[Cells]:
    """The file's cells, for as long as the block lasts. Its content tells its format. Guesses go to `notes`."""
    with TemporaryDirectory() as folder:
        # Rows are read in order, by one thread. Nothing is fetched, and nothing spills into the user's folder.
        settings: dict[str, Any] = {"threads": 1, "autoinstall_known_extensions": False, "temp_directory": folder}
        with duckdb.connect(config=settings) as database:
            # Only DuckDB knows how far a query has got. Its bar waits two seconds, but goes to standard output.
            if sys.stdout.isatty() and not os.environ.get("TQDM_DISABLE"):
                database.execute("SET enable_progress_bar = true")
            try:
                yield _load(database, Path(folder, "content"), unpack(path), separator, encoding, notes)
            except duckdb.OutOfMemoryException:
                raise MemoryError from None


def _load(
    database: Connection, copy: Path, content: bytes, separator: str | None, encoding: str | None, notes: list[str]
) -> Cells:
    if content.startswith(PARQUET_MARK) and content.endswith(PARQUET_MARK):
        return _read_records(database, copy, content, "Parquet")
    content = decode(content, encoding, notes)
    if content.isspace():
        raise ValueError("it is empty")
    if JSON_START.match(content):
        return _read_records(database, copy, content, "JSON")
    return read_delimited(database, copy, content, separator or find_separator(content, notes))


def _read_records(database: Connection, path: Path, content: bytes, kind: str) -> Cells:
    reader, as_text = RECORDS[kind]
    path.write_bytes(content)
    try:
        names = [name for name, *_ in database.execute(f"DESCRIBE FROM {reader}", [str(path)]).fetchall()]
        columns = [f"cell_{at}" for at in range(len(names))]
        query = f"CREATE TABLE records AS SELECT coalesce({as_text}, '') FROM {reader} AS file({', '.join(columns)})"
        [(count,)] = database.execute(query, [str(path)]).fetchall()
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error as error:
        raise ValueError(f"it is not valid {kind}: {str(error).splitlines()[0].replace(str(path), '')}") from None
    return Cells(database, "records", columns, np.arange(1, count + 1), header=names)
