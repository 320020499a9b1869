"""The book as LaTeX: its parts, its boxes, and what stands in for sliders and folds. printed.sty has the styles."""

import json
import re
from html import unescape
from typing import Any

from docutils import nodes
from figures import DATA
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.texescape import escape
from sphinx.util.typing import ExtensionMetadata

BOXES = {"result", "proof", "guess", "care", "algorithm", "case", "exercise", "solution"}


def latex(text: str) -> nodes.raw:
    return nodes.raw("", f"\n{text}\n", format="latex")


def opening_setting(html: str) -> str:
    """A sentence to follow a widget's caption. For a picture it is empty."""
    controls = [control for data in DATA.findall(html) for control in json.loads(data)["controls"]]
    stops = "; ".join(f"{control['label']} = {control['texts'][control['opening']]}" for control in controls)
    return f" Shown at: {stops}." if stops else ""


class Cells(SphinxPostTransform):
    """Leave out the code that the site folds away, and give each figure its caption."""

    default_priority = 3  # before MyST-NB keeps one format of each output
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        for box in list(self.document.findall(nodes.container)):
            if box.get("nb_element") == "cell_code_source" and box.parent.get("hide_mode") == "input":
                box.parent.remove(box)
            if box.get("mime_type") == "image/png":
                html = "".join(raw.astext() for raw in box.parent.findall(nodes.raw))
                for caption in re.findall(r"<figcaption>(.*?)</figcaption>", html, re.DOTALL):
                    words = unescape(caption) + opening_setting(html)
                    box += nodes.container("", nodes.paragraph("", words), classes=["settings"])
                box.children = [nodes.container("", *box.children, classes=["picture"])]
                box.setup_child(box[0])


class Structure(SphinxPostTransform):
    """Restore what Sphinx's LaTeX writer drops: parts, chapter numbers, and each box's kind and label."""

    default_priority = 900
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        front = self.document.next_node(nodes.section)
        if front is None:
            return
        front.insert(1, latex(r"\chapter{Introduction}"))
        for section in [child for child in front if isinstance(child, nodes.section)]:
            title, *body = section
            section.parent.replace(section, [latex(rf"\section{{{escape(title.astext())}}}"), *body])

        parts = {part.items[0]: part for part in self.config.external_site_map.root.subtrees}
        for page in self.document.findall(addnodes.start_of_file):
            if part := parts.get(page["docname"]):
                page.insert(0, latex(rf"\bookpart{{{escape(part.caption)}}}{{{0 if part.numbered else -1}}}"))

        for box in list(self.document.findall(nodes.Admonition)):
            if kinds := BOXES.intersection(box["classes"]):
                wrapper = nodes.container(classes=list(kinds))
                box.parent.replace(box, wrapper)
                if "solution" not in kinds:  # which writes its own label
                    # Sphinx would skip a target that stood directly before an exercise.
                    wrapper += [nodes.target(ids=box["ids"]), latex("%")]
                wrapper += box


class Repairs(SphinxPostTransform):
    """Avoid what Sphinx sets badly: a tag inside `split` is an error, and an empty cell doubles its row's height."""

    default_priority = 900
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        for formula in list(self.document.findall(nodes.math_block)):
            if r"\tag{" in formula.astext():
                formula.replace_self(latex(rf"\[{formula.astext().strip()}\]"))
        for cell in list(self.document.findall(nodes.entry)):
            if not cell.astext():
                cell.clear()


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_post_transform(Cells)
    app.add_post_transform(Structure)
    app.add_post_transform(Repairs)
    return {"parallel_read_safe": True}
