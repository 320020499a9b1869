"""Small repairs to how formulas, folded cells, docstrings, tables and the bibliography are set."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata


def glue_punctuation(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a full stop or 's on the line of the formula before it. Browsers would break there."""
    for formula in list(doctree.findall(nodes.math)):
        siblings, at = formula.parent, formula.parent.index(formula)
        after = siblings[at + 1] if at + 1 < len(siblings) else None
        if isinstance(after, nodes.Text) and (marks := re.match(r"(?:[.,;:?!)]|['’]s\b)+", after)):
            glued = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["unbroken"])
            siblings[at : at + 2] = [glued, nodes.Text(after[marks.end() :])]


def name_checks(app: Sphinx, doctree: nodes.document) -> None:
    """Say what a folded cell is for when it asserts and displays nothing."""
    for cell in doctree.findall(nodes.container):
        if "prompt_show" in cell and len(cell) == 1 and "assert" in cell.astext():
            cell["prompt_show"], cell["prompt_hide"] = "Show the check", "Hide the check"


def mark_added_lines(app: Sphinx, doctree: nodes.document) -> None:
    """In an algorithm's box, the line that the chapter adds begins with a bold "New."."""
    for bold in doctree.findall(nodes.strong):
        if bold.astext() == "New.":
            bold["classes"].append("added")


def escape_docstring(app: Sphinx, kind: str, name: str, item: object, options: object, lines: list[str]) -> None:
    """Docstrings are plain text with `code`, so |u|, s* and draw_ are not markup."""
    in_example = False
    for at, line in enumerate(lines):
        in_example = line.lstrip().startswith(">>>") or (in_example and bool(line.strip()))
        if not in_example:
            lines[at] = re.sub(r"(`[^`]*`)|([|*]|(?<=[a-z])_\b)", lambda found: found[1] or "\\" + found[2], line)
    if kind == "property" and lines:  # Napoleon would take the words before a colon for a type
        lines[0] = lines[0].replace(": ", " — ")


def list_citations(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    """Docutils gives citations a deprecated role, which leaves their list with no items for a screen reader."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')


def name_sidebar_folds(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    """The theme's arrow that unfolds a page's subpages has no name for a screen reader."""
    if contents := context.get("generate_toctree_html"):

        def named(*arguments: Any, **options: Any) -> str:
            return str(contents(*arguments, **options)).replace("<summary>", '<summary aria-label="Subpages">')

        context["generate_toctree_html"] = named


def break_names(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    """Let a name in code break after an underscore or a dot. book.css allows it in tables on a phone."""
    if "body" in context:
        name = r'(?<=<span class="pre">)[^<]+'
        context["body"] = re.sub(name, lambda found: re.sub(r"[_.]", r"\g<0><wbr>", found[0]), context["body"])


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("doctree-read", glue_punctuation)
    app.connect("doctree-read", name_checks)
    app.connect("doctree-read", mark_added_lines)
    app.connect("autodoc-process-docstring", escape_docstring, priority=400)
    app.connect("html-page-context", list_citations)
    app.connect("html-page-context", name_sidebar_folds, priority=600)  # after the theme
    app.connect("html-page-context", break_names)
    return {"parallel_read_safe": True}
