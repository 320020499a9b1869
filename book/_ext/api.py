"""The API pages: each one's summary table and entries, and the overview's lists of names. See public.py."""

import inspect
from typing import Any

import public
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata


class Entries(SphinxDirective):
    """`.. api:: MODULE PATTERN ...`: a table of this page's names, then the entry of each."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        module, names = public.pages()[self.env.docname]
        lines = [f".. currentmodule:: {module}", "", ".. autosummary::", "   :nosignatures:", ""]
        lines += [f"   {name}" for name in names]
        for name in names:
            if inspect.isclass(public.objects()[f"{module}.{name}"]):
                lines += ["", f".. autoclass:: {name}", "   :members:"]
            else:
                lines += ["", f".. autofunction:: {name}"]
        return self.parse_text_to_nodes("\n".join(lines))


class Contents(SphinxDirective):
    """`.. api-contents:: MODULE`: a link to each of a module's pages, with the names on it."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        lines = [f".. py:module:: {self.arguments[0]}", ""]
        for page, (module, names) in public.pages().items():
            if module == self.arguments[0]:
                lines.append(f"- :doc:`/{page}`: " + ", ".join(f":py:obj:`~{module}.{name}`" for name in names))
        *anchors, pages = self.parse_text_to_nodes("\n".join(lines))
        pages["classes"].append("api-contents")
        return [*anchors, pages]


def link_inherited(app: Sphinx, kind: str, name: str, item: Any, options: object, lines: list[str]) -> None:
    """End a class's description with links to the members that a base class explains."""
    by_base: dict[str, list[str]] = {}
    for member, base in public.inherited(item).items() if kind == "class" else []:
        by_base.setdefault(base, []).append(f":py:obj:`~{base}.{member}`")
    for base, links in by_base.items():
        lines += ["", f"From :py:class:`{base.removeprefix('companion.')} <{base}>`: {', '.join(links)}.", ""]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx.ext.autosummary")
    app.add_directive("api", Entries)
    app.add_directive("api-contents", Contents)
    app.connect("autodoc-process-docstring", link_inherited, priority=600)  # after Napoleon
    return {"parallel_read_safe": True}
