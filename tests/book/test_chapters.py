"""Every executable page runs under nbval as a reader's download would: alone, in an empty folder."""

import os
import re
import subprocess
import sys
from ast import literal_eval
from itertools import dropwhile, takewhile
from pathlib import Path

import jupytext
import nbformat
import notebooks
import pytest
import targets

START = f"import runpy\n_probe = runpy.run_path({str(Path(__file__).with_name('probe.py'))!r})['Probe'](globals())"

# What a reader might type in place of a number. The changes in one entry are made together.
CHANGES = [
    {"discount": lambda old: 0.8 if old != 0.8 else 0.7, "horizon": lambda old: old + old // 2},
    {"producers": lambda old: old + 1, "cost_exponent": lambda old: old + 1, "penalty": lambda old: old - 1},
]


def name(page):
    return page.relative_to(targets.ROOT).with_suffix("").as_posix()


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def tagged(cells, tag):
    return [cell.source for cell in cells if tag in cell.metadata.get("tags", [])]


def before_exercises(cell):
    return "{exercise-start}" not in cell.source and "### Exercise: " not in cell.source


def nbval(sources, folder):
    """Run cells in a fresh kernel. Returns what went wrong, if anything did."""
    folder.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))), folder / "page.ipynb")
    settings = {"COMPANION_WIDGETS": "test", "TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    settings["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # the other plugins take longer to load than some pages to run
    command = [sys.executable, "-m", "pytest", "-qx", "-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env"]
    outcome = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    without_colours = re.sub(r"\x1b\[[\d;]*m", "", outcome.stdout + outcome.stderr)
    return without_colours if outcome.returncode else ""


def run_all(notebook, solutions):
    """The cells of Run All, then tests of the state that it leaves, then the book's `solutions` and their verdicts."""
    cells = code_cells(notebook)
    chapter = [cell.source for cell in takewhile(before_exercises, notebook.cells) if cell.cell_type == "code"]
    exercises = [cell.source for cell in cells[len(chapter) :]]
    verdicts = tagged(cells, "exercise-verdict")
    return [
        START,
        *chapter,
        "_probe.save('shown')\n_probe.reach_exercises()",
        *(f"assert {cell}.status == 'not attempted'" if cell in verdicts else cell for cell in exercises),
        "_probe.widgets_draw_what_they_drew()",
        *tagged(cells, "computed-prose"),
        "_probe.paragraphs_were_repeated()\n_probe.return_to_exercises()",
        *solutions,
        # Only now, when later exercises have reused the names of earlier ones.
        *(f"assert (_verdict := {call}), _verdict" for call in verdicts),
        "_probe.fits_binder()",
    ]


def with_changes(notebook, changes):
    """The cells before the exercises, with each `name=number` in a visible cell changed."""
    setting = re.compile(rf"\b({'|'.join(changes)})( ?= ?)(\d[\d_]*(?:\.\d+)?)(?=[,)\n]|$)")

    def change(found):
        return f"{found[1]}{found[2]}{changes[found[1]](literal_eval(found[3]))}"

    cells = [cell for cell in takewhile(before_exercises, notebook.cells) if cell.cell_type == "code"]
    return [cell.source if "jupyter" in cell.metadata else setting.sub(change, cell.source) for cell in cells]


@pytest.mark.parametrize("page", list(filter(targets.is_executable, targets.pages())), ids=name)
def test_page_runs(page, tmp_path, subtests):
    notebook = notebooks.notebook(page)
    after = dropwhile(before_exercises, jupytext.read(page, fmt="md:myst").cells)
    solutions = [cell.source for cell in after if cell.cell_type == "code"]
    with subtests.test("as written"):
        assert not (failure := nbval(run_all(notebook, solutions), tmp_path / "written")), failure

    for number, changes in enumerate(CHANGES):
        if (cells := with_changes(notebook, changes)) == with_changes(notebook, {"nothing": None}):
            continue
        with subtests.test(f"with another {', '.join(changes)}"):
            folder = tmp_path / f"changed-{number}"
            assert not (failure := nbval([START, *cells, "_probe.save('shown')"], folder)), failure
            assert (folder / "shown").read_text() != (tmp_path / "written/shown").read_text(), "nothing new was shown"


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
