"""Reads the tables of the notation page, and marks each formula of a chapter with the rows that explain it."""

from collections.abc import Iterator

from docutils import nodes
from scope import ancestors, game_around, game_of
from sphinx import addnodes
from symbols import listed_shape, rows_for
from targets import ROOT, targets

NOTATION = "book/reference/notation"
STAND_ALONE = {"exercise", "solution", "guess-option"}  # the first two choose their own letters; the last is a button


def symbol_rows(notation: nodes.document) -> Iterator[nodes.row]:
    """The rows of every table whose first column is headed "symbol"."""
    for table in notation.findall(nodes.table):
        heading, *rows = table.findall(nodes.row)
        if heading[0].astext() == "symbol":
            yield from rows


def rows_of(page: str, notation: nodes.document) -> dict[str, str]:
    """The anchor of the row for each shape on `page`. A row that names the chapter outranks one of its game."""
    of_game, of_chapter = {}, {}
    for row in symbol_rows(notation):
        listed = {listed_shape(symbol.astext()): row["ids"][0] for symbol in row[0].findall(nodes.math)}
        if game := game_around(row):
            of_game |= listed if game == game_of(page) else {}
        elif ROOT / f"{page}.md" in [
            targets()[link["reftarget"]].page for link in row[-1].findall(addnodes.pending_xref)
        ]:
            of_chapter |= listed
    return of_game | of_chapter


def mark_formulas(doctree: nodes.document, rows: dict[str, str]) -> None:
    """Give each formula the anchors of its symbols' rows, as classes."""
    for formula in doctree.findall(lambda node: isinstance(node, nodes.math | nodes.math_block)):
        around = ancestors(formula)
        if any(isinstance(place, nodes.title) or STAND_ALONE.intersection(place["classes"]) for place in around):
            continue
        if found := rows_for(formula.astext(), rows):
            formula["classes"] += ["explained", *found]
