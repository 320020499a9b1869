"""Source code, prose and small tables, as Markdown so that the site, a notebook and the PDF all style them."""

import ast
import inspect
import re
from collections.abc import Iterable, Mapping
from textwrap import dedent
from typing import Any

from companion.estimate import Estimate
from companion.show.output import display


def source(code: Any) -> None:
    """Display the source of a function, method or class. Each docstring is cut to its first paragraph.


    Args:
        code: The function, method or class itself.

    Example:
        >>> from companion import learning, show
        >>> show.source(learning.confidence_width)  # doctest: +ELLIPSIS
        @jittable
        def confidence_width(...
    """
    text = _with_short_docstrings(dedent(inspect.getsource(code)))
    display({"text/markdown": f"````python\n{text}````", "text/plain": text})


def _with_short_docstrings(text: str) -> str:
    """Source code with each docstring cut to its first paragraph."""
    try:
        nodes = ast.walk(ast.parse(text))
    except SyntaxError:  # the lines of a lambda need not be a whole statement
        return text
    kinds = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
    docstrings = [node.body[0] for node in nodes if isinstance(node, kinds) and ast.get_docstring(node)]
    for whole in [ast.get_source_segment(text, docstring) or "" for docstring in docstrings]:
        first_paragraph, *rest = re.split(r"\n\s*\n", whole)
        if rest:
            quotes = whole[-3:]
            gap = " " if first_paragraph.endswith(quotes[0]) else ""  # four quotation marks in a row are an error
            text = text.replace(whole, first_paragraph + gap + quotes)
    return text


def prose(*parts: object) -> None:
    """Display Markdown that quotes computed values.


    Args:
        *parts: Words and values, which are joined with nothing between them.

    Example:
        >>> from companion import show
        >>> show.prose("Effort falls to ", f"{1 / 3:.2f}", " by round $T$.")
        Effort falls to 0.33 by round $T$.
    """
    text = "".join(map(str, parts))
    display({"text/markdown": text, "text/plain": text})


def table(columns: Mapping[str, Iterable[Any]], spec: str | Mapping[str, str] = ".3g") -> None:
    """Display a small table.


    Args:
        columns: A mapping of heading to column, all of one length. Headings and words are Markdown, and may hold maths.
        spec: How decimals and estimates are formatted: one format for all, or a mapping of heading to format.

    Example:
        >>> from companion import show
        >>> show.table({"producers": [2, 3], "share": [1 / 2, 1 / 3]}, ".2f")
        | producers | share |
        | --- | --- |
        | 2 | 0.50 |
        | 3 | 0.33 |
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
