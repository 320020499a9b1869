"""Reads a student's notebook, trusting nothing in it but the text of its cells."""

import ast
import json
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, ValidationError, v4

NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
CONTINUES_A_BLOCK = re.compile(r"(?:\s*(?:#.*)?\n)*(?:[ \t]+[^\s#]|(?:else|elif|except|finally)\b)")
MOST_PIECES = 20  # of one split statement; it bounds the search in a notebook with thousands of broken cells


@dataclass(frozen=True, eq=False)
class Piece:
    """A cell's text, and the two tags by which it may be known: nbgrader's and Jupyter's."""

    kind: str
    source: str
    grade_id: str = ""
    cell_id: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def names(self) -> set[str]:
        """The functions, classes and variables that the cell defines."""
        table = _symbols(self.source) if self.kind == "code" else None
        return {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()} if table else set()

    @cached_property
    def altered(self) -> set[str]:
        """The variables that the cell may change in place, as in `a[0] = 1` or `a.sort()`."""
        if self.kind != "code" or not _symbols(self.source):
            return set()
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(TransformerManager().transform_cell(self.source))))
        targets = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
        calls = [node.value.func for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)]
        parts = [node for node in (*targets, *calls) if isinstance(node, ast.Subscript | ast.Attribute)]
        return {re.split(r"\W", ast.unparse(part))[0] for part in parts}

    def cell(self) -> NotebookNode:
        """The piece as a plain cell, with any pictures that were pasted into it."""
        pictures = {"attachments": self.attachments} if self.attachments and self.kind != "code" else {}
        return NEW_CELL[self.kind](self.source, **pictures)


def read_pieces(data: bytes) -> list[Piece]:
    """The cells of a notebook file that are not empty. Raises ValueError if it is no notebook, or a damaged one."""
    try:
        pieces = [_piece(cell) for cell in json.loads(data)["cells"]]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, ValidationError) as error:
        raise ValueError("the file is damaged, or is not a notebook") from error
    return [piece for piece in pieces if piece.source.strip()]


def _piece(cell: dict[str, Any]) -> Piece:
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)}}}:
            pass
        case _:
            grade_id = ""
    kind = cell["cell_type"] if cell["cell_type"] in NEW_CELL else "raw"
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    source = source.encode(errors="replace").decode()  # JSON can hold half an emoji, which no file can
    piece = Piece(kind, source, grade_id, str(cell.get("id")), cell.get("attachments") or {})
    piece.cell()  # validates the attachments
    return piece


def rejoined(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """The pieces, with code that was split in the middle of a statement joined up again."""
    while pieces:
        length = _statement_length(pieces[:MOST_PIECES])
        yield replace(pieces[0], source=_text(pieces[:length]))
        pieces = pieces[length:]


def _statement_length(pieces: Sequence[Piece]) -> int:
    """The fewest of these pieces that make whole statements, or 1 if no number of them does."""
    for length, piece in enumerate(pieces, 1):
        if piece.kind != "code":
            break
        goes_on = any(after.kind == "code" and CONTINUES_A_BLOCK.match(after.source) for after in pieces[length:][:1])
        if not goes_on and _symbols(_text(pieces[:length])):
            return length
    return 1


def _text(pieces: Sequence[Piece]) -> str:
    return "\n".join(piece.source for piece in pieces)


def _symbols(source: str) -> symtable.SymbolTable | None:
    """The names in a cell, which may use IPython's magics, or None if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return symtable.symtable(TransformerManager().transform_cell(source), "cell", "exec")
    except SyntaxError, ValueError, RuntimeError, MemoryError:
        return None
