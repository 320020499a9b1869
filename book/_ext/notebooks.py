"""Pages as .ipynb files, for the download button, Binder and the tests. As a script, writes one beside each page."""

import re
import symtable
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

import addresses
import jupytext
import nbformat
from myst_blocks import Block, blocks
from nbformat import NotebookNode, v4
from needs import first_cell
from plain import Translator, folded
from targets import is_executable, pages

from companion.course.exercise import CHECK, HIDDEN_CHECK, SETUP, STARTER

HIDDEN = {"hide-input", "hide-cell", "remove-input", "remove-cell"}
EVAL = re.compile(r"\{eval\}`([^`]+)`")
NOT_YET_COMPUTED = "[run to see]"
HOW_TO_READ = (
    "*Run all the cells to draw the figures and fill in the numbers. The first installs what the notebook needs, if it "
    "is missing. Click a folded cell to see its code.*"
)
LINKS_BESIDE = " *Links to other pages need their files, in the same folders as in the book's repository.*"

Part = Block | NotebookNode  # a block of prose, or a code cell


def write_notebook(page: Path, target: Path) -> None:
    """Write `page` as a notebook that stands alone."""
    target.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook(page), target)


def notebook(page: Path) -> NotebookNode:
    """`page` as a notebook that has not been run, folded as on the site, and with no solution in any code cell."""
    source, translator = jupytext.read(page, fmt="md:myst"), Translator(page)
    parts = [part for cell in source.cells for part in ([cell] if cell.cell_type == "code" else blocks(cell.source))]
    body = list(_body(iter(parts), translator))
    title = next(at for at, part in enumerate(body) if isinstance(part, str) and part.startswith("# "))
    code = "\n".join(cell.source for cell in source.cells if cell.cell_type == "code")
    advice = HOW_TO_READ if addresses.site() else HOW_TO_READ + LINKS_BESIDE
    # The title goes before its anchor, or a reader who has jupyterlab-myst sees it twice.
    opening = "\n\n".join(map(str, [body[title], *body[:title], advice]))
    body[: title + 1] = [opening, _folded_cell(first_cell(code), "install")]
    if translator.cited:
        body.append(translator.references())
    cells = _cells(body)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # nbformat's own ids are random, and one page should give one file
    metadata = {"kernelspec": source.metadata.kernelspec, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=metadata)


def _body(parts: Iterator[Part], translator: Translator) -> Iterator[str | NotebookNode]:
    """The page's Markdown and code cells, in order."""
    statement: dict[str, str] = {}  # the latest set-up and starter, by tag
    for part in parts:
        if not isinstance(part, Block):
            statement |= dict.fromkeys(_tags(part), part.source)
            yield _folded_cell(part.source, *_tags(part)) if HIDDEN.intersection(_tags(part)) else part
        elif part.kind == "solution-start":
            solution = list(takewhile(lambda part: not isinstance(part, Block) or part.kind != "solution-end", parts))
            if checks := [cell.source for cell in solution if {CHECK, HIDDEN_CHECK}.intersection(_tags(cell))]:
                yield from _checking_cells(part.argument, statement[SETUP], statement[STARTER], checks)
            yield _solution(solution, translator)
        elif part.kind != "exercise-end":
            text = translator.block(part)
            yield _computed_prose(text) if EVAL.search(text) else text


def _tags(part: Part) -> list[str]:
    return [] if isinstance(part, Block) else part.metadata.get("tags", [])


def _folded_cell(source: str, *tags: str) -> NotebookNode:
    folding = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # the second is Colab's
    return v4.new_code_cell(source, metadata=folding | {"tags": list(tags)})


def names_asked(starter: str) -> list[str]:
    """What a reader must define: whatever the starter does."""
    symbols = symtable.symtable(starter, "starter", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned()]


def _checking_cells(label: str, setup: str, starter: str, checks: list[str]) -> Iterator[NotebookNode]:
    """The checks as data, each on one line so that an editor that does not fold gives little away, then the call."""
    name = label.replace("-", "_") + "_exercise"
    arguments = "".join(f"    {argument!r},\n" for argument in (setup, names_asked(starter), "\n\n".join(checks)))
    definition = f"import companion.practice\n\n{name} = companion.practice.Exercise(\n{arguments})"
    yield _folded_cell(f"# Run this cell once, to load the checks.\n{definition}", "exercise-checks")
    yield v4.new_code_cell(f"{name}.check(globals())", metadata={"tags": ["exercise-verdict"]})


def _solution(parts: list[Part], translator: Translator) -> str:
    """A solution as folded text, which Run All cannot run. The cells that only test it stay behind."""
    shown = (part for part in parts if not {CHECK, HIDDEN_CHECK, *HIDDEN}.intersection(_tags(part)))
    texts = (translator.block(part) if isinstance(part, Block) else f"```python\n{part.source}\n```" for part in shown)
    return folded("Solution", "\n\n".join(filter(None, texts)))


def _computed_prose(text: str) -> NotebookNode:
    """A cell that displays a paragraph with its `{eval}` numbers. Until it runs, it shows the words alone."""
    pieces = EVAL.split(text)  # words and expressions in turn
    arguments = "".join(f"    {piece if at % 2 else repr(piece)},\n" for at, piece in enumerate(pieces))
    code = f"# Text with computed numbers\nimport companion.show\n\ncompanion.show.prose(\n{arguments})"
    cell = _folded_cell(code, "computed-prose")
    cell.outputs = [v4.new_output("display_data", {"text/markdown": EVAL.sub(NOT_YET_COMPUTED, text)})]
    return cell


def _cells(body: Iterable[str | NotebookNode]) -> list[NotebookNode]:
    """The body with neighbouring Markdown joined."""
    cells: list[NotebookNode] = []
    for part in filter(None, body):
        if not isinstance(part, str):
            cells.append(part)
        elif cells and cells[-1].cell_type == "markdown" and _runs_on(cells[-1].source, part):
            cells[-1].source += f"\n\n{part}"
        else:
            cells.append(v4.new_markdown_cell(part))
    return cells


def _runs_on(before: str, after: str) -> bool:
    """A heading or an anchor starts a cell, and a fold has one to itself. An anchor stays with what it marks."""
    apart = before.endswith("</details>") or after.startswith(("#", "<a ", "<details>"))
    return before.endswith("</a>") or not apart


if __name__ == "__main__":
    for page in filter(is_executable, pages()):
        write_notebook(page, page.with_suffix(".ipynb"))
