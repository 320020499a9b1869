"""Whatever is done to a notebook's cells, the answer gets its marks or a person is told to look."""

import json
from copy import deepcopy

import pytest

pytest.importorskip("nbgrader")

import nbformat
from classroom import CLICKS, RIGHT, SERIES, WORDS, WRONG_SERIES, answered, place
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import v4
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import is_grade

from companion.course.layout import grade_id, sections
from companion.course.restore import restore
from companion.course.scores import doubt
from companion.course.submission import read_pieces

SETUP, ANSWER, CHECK = (f"sample-series-{part}" for part in ("setup", "answer", "check"))
WRITTEN = "sample-limit-written"
STARTER = 'def answer():\n    """The sum."""\n    raise NotImplementedError'
WRONG = WRONG_SERIES[ANSWER]


def restored(course, cells):
    notebook = answered(course, {})
    tags = list(filter(None, map(grade_id, notebook.cells)))
    notebook.cells = restore(notebook.cells, read_pieces(json.dumps({"cells": cells}).encode()))
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert list(filter(None, map(grade_id, notebook.cells))) == tags
    return notebook.cells


def outcomes(course, cells):
    """Run the repaired notebook with its hidden checks. Each check gives "passed", or the doubt about its 0."""
    source = {grade_id(cell): cell.source for cell in nbformat.read(course / "source/problems/problems.ipynb", 4).cells}
    results = []
    for section in sections(restored(course, cells)):
        names = {}
        for index, cell in enumerate(section):
            if cell.cell_type == "code":
                if "%reset" in cell.source:
                    names = {}
                try:
                    exec((source[grade_id(cell)] if is_grade(cell) else cell.source).replace("%reset -f", ""), names)
                except Exception as error:
                    cell.outputs = [v4.new_output("error", ename=type(error).__name__)]
                if is_grade(cell):
                    results.append(doubt(cell, section[:index]) if cell.outputs else "passed")
    return results


def copy(cells, name, source=None):
    cell = deepcopy(cells[place(cells, name)])
    cell.source = source or cell.source
    return cell


def insert(cells, name, *new, after=True):
    index = place(cells, name) + after
    cells[index:index] = [v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in new]


def take(cells, name):
    return cells.pop(place(cells, name))


def rewrite(cells, name, source):
    cells[place(cells, name)].source = source


def extend(cells, name, lines):
    cells[place(cells, name)].source += f"\n{lines}"


def strip(cells, ids=False):
    for index, cell in enumerate(cells):
        cell.metadata = {}
        cell.id = str(index) if ids else cell.id


HELPER, USES_HELPER = SERIES.replace("answer", "helper"), "def answer():\n    return helper()"
HARMLESS = {
    "answer copied": lambda c: insert(c, ANSWER, copy(c, ANSWER)),
    "starter copied below": lambda c: insert(c, ANSWER, copy(c, ANSWER, STARTER)),
    "answer above the starter": lambda c: (rewrite(c, ANSWER, STARTER), insert(c, SETUP, SERIES)),
    "answer below the check": lambda c: (rewrite(c, ANSWER, STARTER), insert(c, CHECK, SERIES)),
    "answer in the check": lambda c: (rewrite(c, ANSWER, STARTER), extend(c, CHECK, SERIES)),
    "answer merged with the set-up": lambda c: extend(c, SETUP, take(c, ANSWER).source),
    "answer moved to the end": lambda c: c.append(take(c, ANSWER)),
    "answer moved to the top": lambda c: c.insert(0, take(c, ANSWER)),
    "answer made Markdown": lambda c: c[place(c, ANSWER)].update(cell_type="markdown"),
    "answer in a new cell": lambda c: (take(c, ANSWER), insert(c, SETUP, SERIES)),
    "answer copied for reuse": lambda c: (
        rewrite(c, "sample-clicks-answer", USES_HELPER),
        insert(c, "sample-clicks-setup", copy(c, ANSWER, CLICKS.replace("answer", "helper"))),
    ),
    "split in two functions": lambda c: (rewrite(c, ANSWER, HELPER), insert(c, ANSWER, copy(c, ANSWER, USES_HELPER))),
    "split around the check": lambda c: (rewrite(c, ANSWER, HELPER), insert(c, CHECK, USES_HELPER)),
    "split within a function": lambda c: (
        rewrite(c, ANSWER, "def answer():\n    top = 1 - discount**horizon"),
        insert(c, ANSWER, "    return top / (1 -", "discount)"),
    ),
    "experiment below the check": lambda c: insert(c, CHECK, WRONG, "1 / 0"),
    "broken scratch cell": lambda c: insert(c, SETUP, "def oops(:"),
    "set-up copied below": lambda c: insert(c, ANSWER, copy(c, SETUP)),
    "set-up's number changed": lambda c: extend(c, SETUP, "horizon = 1"),
    "check copied": lambda c: insert(c, SETUP, copy(c, CHECK)),
    "check and set-up deleted": lambda c: (take(c, CHECK), take(c, SETUP)),
    "tags stripped": strip,
    "tags and ids stripped": lambda c: strip(c, ids=True),
    "tags spoilt": lambda c: [cell.update(metadata={"nbgrader": 7, "tags": None}) for cell in c],
    "reversed": list.reverse,
}
DOUBTFUL = {
    "two attempts": (lambda c: insert(c, ANSWER, copy(c, ANSWER, WRONG)), "copied"),
    "right one last": (lambda c: (rewrite(c, ANSWER, WRONG), insert(c, CHECK, SERIES)), "more than one"),
    "answer deleted": (lambda c: take(c, ANSWER), "deleted"),
    "helper wiped by the set-up": (
        lambda c: (rewrite(c, ANSWER, USES_HELPER), c.insert(0, v4.new_code_cell(HELPER))),
        "NameError",
    ),
    "set-up's number reused": (lambda c: insert(c, ANSWER, "horizon = 1\nanswer()"), "horizon"),
    "starter's raise left in": (lambda c: rewrite(c, ANSWER, f"{STARTER}\n    return 2"), "NotImplementedError"),
}


@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_a_right_answer_earns_its_marks(assigned, change):
    cells = answered(assigned, RIGHT).cells
    change(cells)
    assert outcomes(assigned, cells) == ["passed", "passed"]


@pytest.mark.parametrize(("change", "reason"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubtful_zero_says_why(assigned, change, reason):
    cells = answered(assigned, RIGHT).cells
    change(cells)
    series, clicks = outcomes(assigned, cells)
    assert reason in series
    assert clicks == "passed"


@pytest.mark.parametrize("experiment", ["horizon[...] = 1", "horizon.fill(1)", "horizon[()] -= 4"])
def test_a_zero_is_doubtful_if_the_set_up_may_have_been_changed_in_place(assigned, experiment):
    cells = answered(assigned, WRONG_SERIES).cells
    assert outcomes(assigned, cells)[0] == ""
    insert(cells, ANSWER, f"if False:\n    {experiment}")
    assert "the student sets horizon" in outcomes(assigned, cells)[0]


def test_another_assignments_notebook_is_called_that(assigned):
    cells = answered(assigned, RIGHT).cells
    cells[0].source = "# Last week"
    for cell in cells[1:]:
        cell.metadata.nbgrader.grade_id = f"other-{grade_id(cell)}"
    cells = restored(assigned, cells)
    assert "none of this assignment's cells" in doubt(cells[place(cells, WRITTEN)], [])


def test_a_wrong_answer_and_a_blank_one_are_final(assigned):
    assert outcomes(assigned, answered(assigned, WRONG_SERIES).cells) == ["", ""]


@pytest.mark.parametrize("ids", [False, True])
def test_words_and_pictures_reach_the_marker_without_tags(assigned, ids):
    cells = answered(assigned, WORDS).cells
    pictures = cells[place(cells, WRITTEN)].attachments = {"sum.png": {"image/png": "AAAA"}}
    strip(cells, ids)
    cells = restored(assigned, cells)
    written = cells[place(cells, WRITTEN)]
    assert (written.source, written.attachments) == (WORDS[WRITTEN], pictures)


def test_a_blank_cell_is_flagged_when_there_are_words_elsewhere(assigned):
    cells = restored(assigned, [*answered(assigned, {}).cells, v4.new_markdown_cell("Question 2: it is 1/(1-β).")])
    assert "another cell" in doubt(cells[place(cells, WRITTEN)], [])


steps = st.tuples(st.sampled_from(["copy", "move", "delete", "split", "strip"]), st.integers(0, 99), st.integers(0, 99))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(steps, max_size=6), st.booleans())
def test_no_shuffling_gives_a_right_answer_a_silent_zero(assigned, changes, tags_may_go):
    cells = answered(assigned, RIGHT | WORDS).cells
    work, moves_only = [cell.source for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")], True
    for action, first, second in changes:
        index, target = first % len(cells), second % len(cells)
        cell = cells[index]
        if action == "copy":
            cells.insert(target, deepcopy(cell))
        elif action == "move":
            cells.insert(target, cells.pop(index))
        elif action == "delete" and not any(cell.source in answer for answer in work):
            del cells[index]
        elif action == "split" and "\n" in cell.source:
            cells.insert(index + 1, deepcopy(cell))
            cell.source, cells[index + 1].source = cell.source.split("\n", 1)
        elif action == "strip" and tags_may_go:
            cell.metadata, cell.id = {}, "new"
        moves_only &= action in ("move", "delete")
    results = outcomes(assigned, cells)
    assert results == ["passed", "passed"] if moves_only else all(results)
    written = (cells := restored(assigned, cells))[place(cells, WRITTEN)]
    assert WORDS[WRITTEN] in written.source or doubt(written, [])
