"""A coding exercise that asks something in words has a cell and marks for the answer."""

import re

import pytest

from companion.course import book
from companion.course.exercise import STARTER, TEXT
from companion.course.notebooks import source_notebook

MATHEMATICS_OR_CODE = re.compile(r"\$\$.*?\$\$|\$.*?\$|`.*?`", re.DOTALL)
VERBS = "argue|comment|compare|describe|discuss|explain|interpret|justify|prove|say|show that|show why|tell"
ASKS = re.compile(rf"\?|(?:^|[.,;:)#]\s+|\n\n|\b(?:and|then)\s+)(?:{VERBS})\b", re.IGNORECASE)

# Each of these asks one question, and its function returns the answer.
ANSWERED_IN_CODE = {"ceiling-finale", "games-luck", "one-post-price"}
CODING = [exercise for exercise in book.exercises() if exercise.kind == "code"]


def count_questions(text):
    return len(ASKS.findall(MATHEMATICS_OR_CODE.sub("x", text)))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Write `scale()`. Does a longer game make a larger $a$ safe?", 1),
        ("Return the ratio. Compare it with the same ratio for all users.", 1),
        ("Find the rate, and explain its sign. Then say why.", 2),
        ("Show an arm with the highest index. See `help?`.", 0),
    ],
)
def test_a_question_is_recognised(text, count):
    assert count_questions(text) == count


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.label)
def test_a_question_in_words_has_a_cell_and_marks(exercise):
    asked = sum(count_questions(cell.source) for cell in exercise.statement if cell.role in (TEXT, STARTER))
    if asked > (exercise.label in ANSWERED_IN_CODE):
        assert exercise.marks, "add `% mark POINTS: what earns them` to the solution, or ask for a value to return"
    if exercise.marks:
        last = source_notebook("problems", [exercise]).cells[-1]
        assert (last.cell_type, last.metadata.nbgrader.solution) == ("markdown", True)
        assert last.metadata.nbgrader.points == sum(mark.points for mark in exercise.marks)
