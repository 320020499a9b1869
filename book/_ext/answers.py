"""Ends each pencil exercise with a box for each of its numbers, which book/_static/answers.js checks."""

from html import escape
from pathlib import Path

from docutils import nodes
from finished import done_checkbox
from folds import html
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata
from sphinx_exercise.nodes import is_exercise_node

from companion.course.exercise import Answer, Exercise
from companion.course.parse import read_chapter

# The type is text because a phone's keypad for numbers may have no minus sign, slash or e.
TYPING = 'type="text" autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false" enterkeyhint="go"'


def answer_form(exercise: Exercise) -> nodes.raw:
    """The theme hides the class `pst-js-only` from a reader who has no JavaScript."""
    boxes = (_box(f"{exercise.label}-answer-{number}", answer) for number, answer in enumerate(exercise.answers, 1))
    return html(
        f'<form class="answer-form pst-js-only" data-exercise="{exercise.label}">{"".join(boxes)}'
        '<div class="answer-end"><button>Check</button>'
        "<small>Type a decimal, a fraction or a percentage.</small></div></form>"
    )


def _box(name: str, answer: Answer) -> str:
    return (
        f'<div class="answer-box"><label for="{name}">{escape(answer.asked)}</label>'
        f'<input id="{name}" {TYPING} aria-describedby="{name}-verdict" '
        f'data-value="{answer.value}" data-tolerance="{answer.tolerance}">'
        f'<span id="{name}-verdict" class="answer-verdict" role="status"></span></div>'
    )


def take_answers(app: Sphinx, doctree: nodes.document, page: str) -> None:
    statements = {node["label"]: node for node in doctree.findall(is_exercise_node)}
    if app.builder.format != "html" or not statements:
        return
    for exercise in read_chapter(Path(app.env.doc2path(page))):
        if exercise.kind == "pencil":
            statements[exercise.label] += answer_form(exercise) if exercise.answers else done_checkbox(exercise.label)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-resolved", take_answers)
    return {"parallel_read_safe": True}
