"""Source code, prose and small tables, as Markdown so that the site, a notebook and the PDF all style them."""

import inspect
from collections.abc import Iterable, Mapping
from textwrap import dedent
from typing import Any

from IPython.display import display

from companion.estimate import Estimate


def source(code: Any) -> None:
    """Display the source of a function, method or class."""
    text = dedent(inspect.getsource(code))
    display({"text/markdown": f"````python\n{text}````", "text/plain": text}, raw=True)


def prose(*parts: object) -> None:
    """Display Markdown that quotes computed values. The `parts` are joined with nothing between them.

    Example::

        prose("Effort falls to ", f"{effort:.2f}", " by round $T$.")
    """
    text = "".join(map(str, parts))
    display({"text/markdown": text, "text/plain": text}, raw=True)


def table(columns: Mapping[str, Iterable[Any]], spec: str | Mapping[str, str] = ".3g") -> None:
    """Display a table from a mapping of heading to column. Headings and words are Markdown, and may hold maths.

    `spec` formats decimals and estimates: one format for all, or a mapping of heading to format.
    """
    cells = [
        [_cell(value, spec if isinstance(spec, str) else spec.get(heading, ".3g")) for value in [heading, *column]]
        for heading, column in columns.items()
    ]
    if len(lengths := {len(column) - 1 for column in cells}) != 1:
        raise ValueError(f"columns must have one length, got lengths {sorted(lengths)}")
    headings, *rows = zip(*cells, strict=True)
    prose("\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows]))


def _cell(value: Any, spec: str) -> str:
    text = format(value, spec) if isinstance(value, float | Estimate) else str(value)
    return " ".join(text.replace("|", r"\|").split())
