"""Every chapter's exercises are well formed, stand alone, and have checks that tell right from blank."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

pytest.importorskip("nbformat")

from companion.course import book, markdown
from companion.course.exercise import CHECK, HIDDEN_CHECK, SETUP, SOLUTION, STARTER, TEXT
from companion.course.notebooks import hidden_check
from companion.course.parse import read_chapter

SEEDS = (2027, 2028)
PAGES = [page for page in book.chapters() if page.name != "closing.md"]
exercises_of = cache(read_chapter)


def cases(keep=lambda exercise: True):
    for page in PAGES:
        with suppress(ValueError):  # the chapter's own test reports it
            for exercise in filter(keep, exercises_of(page)):
                yield pytest.param(exercise, id=f"{page.parent.name}/{page.name}:{exercise.label}")


each_chapter = pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
each_exercise = pytest.mark.parametrize("exercise", list(cases()))
each_coding_exercise = pytest.mark.parametrize("exercise", list(cases(lambda exercise: exercise.kind == "code")))


def run(*sources, names=None):
    names = {"__name__": "__main__"} if names is None else names
    for source in sources:
        exec(compile(source, "<exercise>", "exec"), names)
    return names


def answered(exercise):
    return run(*map(exercise.source, (SETUP, STARTER, SOLUTION)))


def answer_changes(exercise):
    """Whether an answer worked out with the book's numbers fails an assignment's checks."""
    stale, fresh = answered(exercise), exercise.seeded(SEEDS[0])
    names = run(fresh.source(SETUP))
    names |= {name: value for name, value in stale.items() if name not in names}
    try:
        run(fresh.source(CHECK), hidden_check(fresh), names=names)
    except AssertionError, ValueError, IndexError:  # the last two when the answer has the wrong length
        return True
    return False


def test_labels_are_unique():
    labels = Counter(case.values[0].label for case in cases())
    assert labels
    assert [label for label, uses in labels.items() if uses > 1] == []


@each_chapter
def test_a_chapter_has_four_exercises_of_both_kinds(page):
    exercises = exercises_of(page)
    assert len(exercises) >= 4
    assert {exercise.kind for exercise in exercises} == {"pencil", "code"}
    for exercise in exercises:
        assert exercise.label.startswith((f"{page.stem}-", f"{exercise.chapter.removeprefix('ch-')}-"))


@each_chapter
def test_a_seed_changes_an_answer(page):
    varied = [each for each in exercises_of(page) if any(isinstance(span.high, float) for span in each.ranges)]
    assert varied, "give a coding exercise a decimal range under `vary`"
    assert any(map(answer_changes, varied)), "the book's answer passes with other numbers: ask for a value"


@each_exercise
def test_the_prose_reads_outside_the_book(exercise):
    for cell in exercise.statement + exercise.solution:
        if cell.role == TEXT:
            left = [found[0] for line in cell.source.split("\n") if (found := markdown.MYST.search(line))]
            assert not left, f"from line {cell.line}: plain Jupyter cannot show {left}"
    statement = " ".join(cell.source for cell in exercise.statement)
    assert not re.search(r"(previous|last|next|preceding)\s+exercise|exercise\s+above", statement)


@each_exercise
def test_the_solution_runs_without_the_chapter(exercise):
    for version in [exercise, exercise.seeded(SEEDS[0])] if exercise.ranges else [exercise]:
        run(*(cell.source for cell in version.statement + version.solution if cell.role != TEXT))


@each_coding_exercise
def test_the_solution_passes_as_graded(exercise):
    graded = exercise.seeded(SEEDS[1])
    run(graded.source(CHECK), hidden_check(graded), names=answered(graded))


@each_coding_exercise
def test_each_check_fails_on_the_blank_starter(exercise):
    for cell in exercise.solution:
        if cell.role in (CHECK, HIDDEN_CHECK):
            names = run(exercise.source(SETUP), exercise.source(STARTER))
            # A NameError would mean that the check leans on something that a student was never asked for.
            with pytest.raises((NotImplementedError, AssertionError, TypeError)):
                run(cell.source, names=names)
