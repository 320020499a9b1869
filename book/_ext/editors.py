"""Gives each coding exercise what its editor needs, or the reason why it needs a notebook."""

import json
from html import escape
from pathlib import Path

from addresses import repository
from docutils import nodes
from finished import done_checkbox
from folds import html
from launch import binder_link
from notebooks import names_asked
from page_scripts import add_page_scripts
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from companion.course.exercise import CHECK, HIDDEN_CHECK, SETUP, STARTER, Exercise
from companion.course.parse import read_chapter


def notebook_links(page: str) -> str:
    download = relative_uri(f"{page}.html", f"_sources/{page}.ipynb")
    links = f'<a href="{download}" download>Download the chapter\'s notebook</a>'
    if address := repository():
        links += f', or <a href="{escape(binder_link(address, page))}">open it in Binder</a>'
    return f"{links}."


def editor(exercise: Exercise, page: str) -> str:
    """The place of an editor. Until exercises.js fills it, it points to the notebook."""
    starter = exercise.source(STARTER)
    task = {
        "label": exercise.label,
        "title": exercise.title,
        "setup": exercise.source(SETUP),
        "starter": starter,
        "answers": names_asked(starter),
        "checks": f"{exercise.source(CHECK)}\n\n{exercise.source(HIDDEN_CHECK)}",
    }
    return (
        f'<div class="workbench" data-task="{escape(json.dumps(task))}">'
        f'<p class="workbench-elsewhere">{notebook_links(page)}</p></div>'
    )


def needs_notebook(reason: str, page: str) -> str:
    words = f"<strong>This one needs a notebook.</strong> {escape(reason)} {notebook_links(page)}"
    return f'<p class="workbench-elsewhere needs-notebook">{words}</p>'


def add_editors(app: Sphinx, doctree: nodes.document, page: str) -> None:
    def cells(tag: str) -> list[nodes.container]:
        return [cell for cell in doctree.findall(nodes.container) if f"tag_{tag}" in cell["classes"]]

    if app.builder.format != "html" or not cells(STARTER):
        return
    coding = [exercise for exercise in read_chapter(Path(app.env.doc2path(page))) if exercise.kind == "code"]
    for exercise, setup, starter in zip(coding, cells(SETUP), cells(STARTER), strict=True):
        if reason := setup["cell_metadata"].get("notebook"):
            additions = [html(needs_notebook(reason, page)), done_checkbox(exercise.label)]
        else:
            additions = [html(editor(exercise, page))]
        after = starter.parent.index(starter) + 1
        starter.parent[after:after] = additions


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, object], doctree: object) -> None:
    if 'class="workbench' in str(context.get("body")):
        app.add_css_file("python/exercises.css")
        add_page_scripts(app, "python", ["client", "workbench", "exercises"])


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-resolved", add_editors)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True}
