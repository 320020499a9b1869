"""The figures' script and styles, an anchor for each widget, and the role `try`, a link that sets a widget."""

import json
import os
import re
from typing import Any
from urllib.parse import urlencode

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinx.util.docutils import SphinxRole
from sphinx.util.typing import ExtensionMetadata

from companion.show.markup import STATIC

WIDGET = '<figure class="companion-figure companion-explore"'
DATA = re.compile(r'<script type="application/json">(.*?)</script>', re.DOTALL)
logger = logging.getLogger(__name__)


def suggestion(content: str) -> tuple[str, dict[str, str]]:
    """The words of "Raise it <rate=7; rule=in turn>", and the text that it asks of each control."""
    words, _, setting = content.removesuffix(">").rpartition("<")
    pairs = (" ".join(pair.split()).partition("=") for pair in setting.split(";") if pair.strip())
    return words.strip(), {keyword: text for keyword, _, text in pairs}


def query(widget: dict[str, Any], setting: dict[str, str]) -> str:
    """The part of an address that gives a widget this setting, which must be one of its own."""
    offered = {control["keyword"]: control["texts"] for control in widget["controls"]}
    for keyword, text in setting.items():
        if keyword not in offered:
            raise ValueError(f"the widget above has no control {keyword!r}, only {', '.join(offered)}")
        if text not in offered[keyword]:
            raise ValueError(f"{keyword} has no stop {text!r}, only {'; '.join(offered[keyword])}")
    return "?" + urlencode({f"{widget['name']}.{keyword}": text for keyword, text in setting.items()})


class Try(SphinxRole):
    """Words that stay plain until `link_suggestions` has found their widget."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        words, setting = suggestion(self.text)
        node = nodes.inline(self.rawtext, setting=setting)
        self.set_source_info(node)
        children, messages = self.inliner.parse(words, self.lineno, self.inliner, node)
        node += children
        return [node], messages


def link_suggestions(app: Sphinx, doctree: nodes.document) -> None:
    """Give each widget its anchor, and link each suggestion to the widget above it. A warning fails the build."""
    widget, anchor, anchors = None, "", set()
    for node in list(doctree.findall(nodes.Element)):
        if isinstance(node, nodes.raw) and node.astext().startswith(WIDGET):
            widget = json.loads(DATA.findall(node.astext())[0])
            anchor = f"figure-{widget['name']}"
            if anchor in anchors:
                logger.warning(f"two widgets are named {widget['name']!r}: rename one's function", location=node)
            anchors.add(anchor)
            node[0] = nodes.Text(node.astext().replace(WIDGET, f'{WIDGET} id="{anchor}"', 1))
        elif "setting" in node:
            try:
                if widget is None or not node.astext():
                    raise ValueError("it needs a widget above it, and the form `words <keyword=stop>`")
                address = f"{query(widget, node['setting'])}#{anchor}"
            except ValueError as error:
                logger.warning(f"a suggestion cannot be tried: {error}", location=node)
                continue
            if app.builder.format == "html":
                node.replace_self(nodes.reference("", "", *node.children, refuri=address, classes=["figure-try"]))


def serve_assets(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(STATIC))


def setup(app: Sphinx) -> ExtensionMetadata:
    os.environ["COMPANION_ASSETS"] = "linked"
    app.connect("config-inited", serve_assets)
    app.add_css_file("figures.css")
    app.add_js_file("figures.js", loading_method="defer")
    app.add_role("try", Try())
    app.connect("doctree-read", link_suggestions)
    return {"parallel_read_safe": True}
