"""The directive `game`, which the site sets as a game to play. Its scripts are in book/_static/arcade."""

import ast
from html import escape
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from myst_nb.ext.eval import retrieve_eval_data
from page_scripts import AFTER_THE_SITES_OWN, add_page_scripts
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

SCRIPTS = "rules", "effort", "title", "pictures", "board"  # each may use those before it
AS_JSON = "__import__('json').dumps({}, default=lambda array: array.tolist())"


class Game(SphinxDirective):
    """The argument names the game, and `numbers` is a dictionary that a cell above has made with the package.

    The body stands in for the game wherever no script runs: in the PDF, in a notebook, or in such a browser.
    """

    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"numbers": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        (output,) = retrieve_eval_data(self.state.document, AS_JSON.format(self.options["numbers"]))
        numbers = ast.literal_eval(output.data["text/plain"])
        name = self.arguments[0]
        opening = f'<div class="arcade" id="play-{name}" data-game="{name}" data-numbers="{escape(numbers)}">'
        stand_in = self.parse_content_to_nodes()
        return [nodes.raw("", opening, format="html", game=name), *stand_in, nodes.raw("", "</div>", format="html")]


def add_files(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None) -> None:
    """Only a page with a game loads the games' files."""
    if doctree and any("game" in node for node in doctree.findall(nodes.raw)):
        app.add_css_file("arcade/arcade.css", priority=AFTER_THE_SITES_OWN)
        add_page_scripts(app, "arcade", SCRIPTS)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("game", Game)
    app.connect("html-page-context", add_files)
    return {"parallel_read_safe": True}
