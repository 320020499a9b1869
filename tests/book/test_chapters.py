"""Every executable page runs under nbval as a reader's download would: alone, in an empty folder."""

import ast
import os
import re
import subprocess
import sys
from itertools import dropwhile, takewhile
from pathlib import Path

import jupytext
import nbformat
import notebooks
import pytest
import targets

START = f"import runpy\n_probe = runpy.run_path({str(Path(__file__).with_name('probe.py'))!r})['Probe'](globals())"

# What a reader might type in place of a market's number. One run makes every change, to save time.
CHANGES = {
    "discount": lambda old: 0.8 if old != 0.8 else 0.7,
    "horizon": lambda old: old + old // 2,
    "producers": lambda old: old + 1,
    "cost_exponent": lambda old: old + 1,
    "penalty": lambda old: old - 1,
}
# The calls that describe a market, and the arguments that they take by position.
MARKETS = {"content.Market": [], "clicks.Market": ["values", "horizon"], "clicks.Quadratic": ["penalty"]}
# On these pages the changed numbers reach only a printed result, so the pictures rightly stay as they were.
NO_NEW_PICTURE = {"book/clickbait/lower-bound", "book/guides/data", "book/guides/inside"}


def name(page):
    return page.relative_to(targets.ROOT).with_suffix("").as_posix()


def code_cells(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def tagged(cells, tag):
    return [cell.source for cell in cells if tag in cell.metadata.get("tags", [])]


def before_exercises(cell):
    return "{exercise-start}" not in cell.source and "### Exercise: " not in cell.source


def nbval(sources, folder, widgets="test"):
    """Run cells in a fresh kernel. Returns what went wrong, if anything did."""
    folder.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))), folder / "page.ipynb")
    variables = {"COMPANION_WIDGETS": widgets, "TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    variables["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # the other plugins take longer to load than some pages to run
    command = [sys.executable, "-m", "pytest", "-qx", "-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env"]
    outcome = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    without_colours = re.sub(r"\x1b\[[\d;]*m", "", outcome.stdout + outcome.stderr)
    return without_colours if outcome.returncode else ""


def run_all(notebook, solutions):
    """The cells of Run All, then tests of the state that it leaves, then the book's `solutions` and their verdicts."""
    cells = code_cells(notebook.cells)
    chapter = [cell.source for cell in code_cells(takewhile(before_exercises, notebook.cells))]
    exercises = [cell.source for cell in cells[len(chapter) :]]
    verdicts = tagged(cells, "exercise-verdict")
    return [
        START,
        *chapter,
        "_probe.displayed_source_has_run()",
        "_probe.reach_exercises()",
        *(f"assert {cell}.status == 'not attempted'" if cell in verdicts else cell for cell in exercises),
        "_probe.widgets_draw_what_they_drew()",
        *tagged(cells, "computed-prose"),
        "_probe.paragraphs_were_repeated()\n_probe.return_to_exercises()",
        *solutions,
        # Only now, when later exercises have reused the names of earlier ones.
        *(f"assert (_verdict := {call}), _verdict" for call in verdicts),
        "_probe.fits_binder()",
    ]


def settings(node):
    """The names that an assignment or a market gives values to, with those values."""
    if isinstance(node, ast.Assign):
        return [(ast.unparse(node.targets[0]), node.value)]
    if isinstance(node, ast.Call) and (called := ast.unparse(node.func)) in MARKETS:
        return [*zip(MARKETS[called], node.args, strict=False), *((each.arg, each.value) for each in node.keywords)]
    return []


def changed(cell):
    """A cell's code with other numbers, if it is visible and has any to change."""
    tree = ast.parse(cell.source)
    named = (setting for node in ast.walk(tree) for setting in settings(node))
    numbers = [(key, value) for key, value in named if key in CHANGES and isinstance(value, ast.Constant)]
    if "jupyter" in cell.metadata or not numbers:
        return cell.source
    for key, number in numbers:
        number.value = CHANGES[key](number.value)
    return ast.unparse(tree)


each_page = pytest.mark.parametrize("page", list(filter(targets.is_executable, targets.pages())), ids=name)


@each_page
def test_page_runs(page, tmp_path):
    exercises = dropwhile(before_exercises, jupytext.read(page, fmt="md:myst").cells)
    solutions = [cell.source for cell in code_cells(exercises)]
    assert not (failure := nbval(run_all(notebooks.notebook(page), solutions), tmp_path)), failure


@pytest.mark.slow
@each_page
def test_other_numbers_show_something_new(page, tmp_path):
    chapter = code_cells(takewhile(before_exercises, notebooks.notebook(page).cells))
    versions = {"written": [cell.source for cell in chapter], "changed": list(map(changed, chapter))}
    if versions["changed"] == versions["written"]:
        pytest.skip("no visible market has a number to change")
    for version, cells in versions.items():
        assert not (failure := nbval([START, *cells, "_probe.save('shown')"], tmp_path / version, "live")), failure
    before, after = ((tmp_path / version / "shown").read_text() for version in versions)
    assert after != before or name(page) in NO_NEW_PICTURE, "nothing new was shown"


def test_only_a_visible_market_is_changed():
    form = "horizon = {}\nclicks.Market([0.5], {}, clicks.Quadratic({}))\ncontent.Market(u, discount={})\nf(horizon=2)"
    code, new = form.format(200, 100, 5, 0.9), form.format(300, 150, 4, 0.8)
    assert changed(nbformat.v4.new_code_cell(code)) == new
    assert changed(nbformat.v4.new_code_cell(code, metadata={"jupyter": {"source_hidden": True}})) == code


WIDGET = "from companion import show\ntall = 2\nshow.explore(lambda x: show.figure(height=tall / x)[0], 'Axes.', x={})"
PARAGRAPH = "show.prose('It is ', tall)"


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ([WIDGET.format([1, 2, 0])], "ZeroDivisionError"),
        ([WIDGET.format([1, 2]), "tall = 3", "_probe.widgets_draw_what_they_drew()"], "a later cell changed: Axes."),
        (
            [WIDGET.format([1, 2]), PARAGRAPH, "tall = 3", PARAGRAPH, "_probe.paragraphs_were_repeated()"],
            "(2,) to (3,)",
        ),
    ],
    ids=["an error behind a slider", "a widget's name reused", "a paragraph's name reused"],
)
def test_a_fault_fails_the_page(cells, complaint, tmp_path):
    assert complaint in nbval([START, *cells], tmp_path)


def test_the_contents_list_every_page():
    assert set(targets.pages()) == set(targets.ROOT.glob("book/**/*.md"))
