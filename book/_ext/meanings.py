"""Marks what can show its meaning in place: terms, formulas, and references to results and equations.

Each gets the class `explained`. cards.py collects the meanings, and book/_static/meanings.js shows them.
"""

from functools import cache
from typing import Any

import notation
import terms
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.typing import ExtensionMetadata
from targets import targets


def name_rows(app: Sphinx, doctree: nodes.document) -> None:
    """Give each symbol's row an anchor."""
    if app.env.docname == notation.NOTATION:
        for number, row in enumerate(notation.symbol_rows(doctree), 1):
            row["ids"].append(f"symbol-{number}")


@cache
def _read(env: BuildEnvironment, page: str) -> nodes.document:
    return env.get_doctree(page)


class Explain(SphinxPostTransform):
    default_priority = 6  # before references are resolved
    formats = ("html",)

    def run(self, **_: Any) -> None:
        page = self.env.docname
        # A build of a few pages has neither reference, and a fragment such as a title has no page.
        if not {notation.NOTATION, terms.GLOSSARY} <= self.env.found_docs or not self.document.next_node(nodes.section):
            return
        notation.mark_formulas(self.document, notation.rows_of(page, _read(self.env, notation.NOTATION)))
        words = {} if page.startswith("book/reference/") else terms.terms_of(page, _read(self.env, terms.GLOSSARY))
        terms.link_mentions(self.document, page, words | terms.numbered_results())
        for link in self.document.findall(addnodes.pending_xref):
            target = targets().get(link["reftarget"])
            if link["reftype"] in ("term", "eq") or (target and target.is_result):
                link["classes"].append("explained")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", name_rows)
    app.add_post_transform(Explain)
    return {"parallel_read_safe": True}
