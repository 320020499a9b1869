"""Sets each box of class `dropdown` as HTML's own fold, which the keyboard and the browser's Find already know."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata


def html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def fold_boxes(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if app.builder.format != "html":
        return
    boxes = [box for box in doctree.findall(nodes.Admonition) if "dropdown" in box["classes"]]
    for number, box in enumerate(boxes, 1):
        title, *body = box.children
        box["ids"] = box["ids"] or [f"fold-{number}"]  # so that a search can lead to it
        box["classes"].remove("dropdown")  # Bootstrap has a menu of that name
        summary = [html('<summary class="admonition-title">'), nodes.inline("", "", *title), html("</summary>")]
        box[:] = [html("<details>"), *summary, *body, html("</details>")]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-resolved", fold_boxes)
    return {"parallel_read_safe": True}
