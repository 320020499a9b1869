"""Sets the questions of each "Guess first" box, so that a reader chooses an option before seeing its reply.

On the site an option is a fold, which book/_static/guesses.js makes a button. In the PDF the replies end the chapter.
"""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

from docutils import nodes
from folds import html
from scope import ancestors
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

VERDICTS = ("Yes.", "Close.", "No.")
logger = logging.getLogger(__name__)


def boxes(doctree: nodes.document) -> list[nodes.admonition]:
    return [box for box in doctree.findall(nodes.admonition) if "guess" in box["classes"]]


def option_lists(box: nodes.admonition) -> list[nodes.definition_list]:
    """One list for each question. An item of a list is an option and its reply."""
    return [child for child in box if isinstance(child, nodes.definition_list)]


def verdict(reply: nodes.definition) -> str:
    """The words in bold that begin a reply, if there are any."""
    bold = reply.next_node(nodes.strong)
    return bold.astext() if bold and reply.astext().startswith(bold.astext()) else ""


def faults(box: nodes.admonition) -> Iterator[str]:
    """What the author must do before this box can take a guess."""
    if not option_lists(box):
        yield "follow each question with a definition list of options and their replies"
    for options in option_lists(box):
        if not isinstance(options.previous_sibling(), nodes.paragraph):
            yield "put the question in a paragraph directly above its options"
        if any(len(item) != 2 for item in options):
            yield "give each option one reply"
            continue
        words = [option.astext() for option, _ in options]
        if len(words) < 2 or len(set(words)) < len(words):
            yield "give each question two or more options, all different"
        if [verdict(reply) for _, reply in options].count("Yes.") != 1:
            yield f"begin exactly one reply with **Yes.** among the options {words}"
        for option, reply in options:
            if verdict(reply) not in VERDICTS:
                yield f"begin the reply to {option.astext()!r} with **Yes.**, **Close.** or **No.**"
            if option.next_node(lambda node: isinstance(node, nodes.reference | addnodes.pending_xref)):
                yield f"move the link in {option.astext()!r} to its reply, since an option is a button"


def check_boxes(app: Sphinx, doctree: nodes.document) -> None:
    """Mark the replies of each sound box. A warning about any other fails the build."""
    for box in boxes(doctree):
        found = list(faults(box))
        for fault in found:
            logger.warning(f"a guess cannot be taken: {fault}", location=box)
        for options in [] if found else option_lists(box):
            options["classes"].append("guess-options")
            for option, reply in options:
                option["classes"].append("guess-option")
                reply["classes"].append("guess-reply")


def _questions(doctree: nodes.document) -> list[nodes.definition_list]:
    return [options for options in doctree.findall(nodes.definition_list) if "guess-options" in options["classes"]]


def fold_options(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format != "html":
        return
    for number, options in enumerate(_questions(doctree), 1):
        question = options.previous_sibling()
        question["ids"].insert(0, name := f"guess-question-{number}")
        parts = [html(f'<div class="guess-options" role="group" aria-labelledby="{name}" data-name="{page} {number}">')]
        for option, reply in options:
            parts += [html(f'<details data-option="{escape(option.astext())}"><summary>')]
            parts += [nodes.inline("", "", *option), html("</summary>")]
            parts += [html(f'<div class="guess-reply" data-verdict="{verdict(reply)}">'), *reply]
            parts += [html("</div></details>")]
        options.parent.replace(options, [*parts, html("</div>")])


def _chapter(node: nodes.Element) -> nodes.section:
    sections = (place for place in ancestors(node) if isinstance(place, nodes.section))
    return next(section for section in sections if not isinstance(section.parent, nodes.section))


def _lettered(items: list[list[nodes.Node]]) -> nodes.enumerated_list:
    entries = (nodes.list_item("", *item) for item in items)
    return nodes.enumerated_list("", *entries, enumtype="loweralpha", prefix="(", suffix=")")


class RepliesLast(SphinxPostTransform):
    """Paper has no folds, so leave the options in the box and take the replies to the end of the chapter."""

    default_priority = 800  # before printed.py rearranges the sections
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        for chapter, group in groupby(_questions(self.document), _chapter):
            questions = list(group)
            chapter += nodes.rubric("", "Replies to “Guess first”")
            for box in dict.fromkeys(options.parent for options in questions):
                box += nodes.paragraph("", "", nodes.emphasis("", "The replies are at the end of the chapter."))
            for number, options in enumerate(questions, 1):
                if len(questions) > 1:
                    chapter += nodes.paragraph("", "", nodes.strong("", f"Question {number}"))
                for option, reply in options:
                    reply[0][:0] = [nodes.emphasis("", "", *option.deepcopy()), nodes.Text(" — ")]
                chapter += _lettered([reply.children for _, reply in options])
                choices = _lettered([[nodes.paragraph("", "", *option)] for option, _ in options])
                options.parent.replace(options, choices)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", check_boxes)
    app.connect("doctree-resolved", fold_options)
    app.add_post_transform(RepliesLast)
    return {"parallel_read_safe": True}
