"""The laboratory: the directive that places it, the role `lab` that links to a setting, and the answers it opens on."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import addresses
from docutils import nodes
from figures import suggestion
from page_scripts import AFTER_THE_SITES_OWN, add_page_scripts
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.typing import ExtensionMetadata

from companion.lab import setting, solve

PAGE, ANCHOR = "book/start/lab", "laboratory"
# Its equilibrium is pure, and so are those near it, so that a reader's first changes are answered at once.
# Its costs are equal, since mixtures at the fastest rates take many times as long to find where they differ.
OPENING = {"tastes": "4,35,86", "weights": "1,0.4,0.9", "producers": "3", "exponent": "4", "rate": "1.5"}
SCRIPTS = (
    "solved",
    "elements",
    "address",
    "solver",
    "controls",
    "plane",
    "effort",
    "readouts",
    "panel",
    "status",
    "main",
)
LINK = re.compile(r"\{lab\}`([^`]+)`")
PLAN_DIGITS = 4  # of a plan that is solved beforehand. It is only drawn, and more would fill the page
WITHOUT_SCRIPTS = "The laboratory runs on the book's site, in a browser with JavaScript."
logger = logging.getLogger(__name__)


def query(texts: dict[str, str]) -> str:
    """The end of the address that opens the laboratory on a setting."""
    return f"?{urlencode(texts, safe=',')}#{ANCHOR}"


def published_address(texts: dict[str, str]) -> str | None:
    """The whole address, for a notebook or the PDF, if the build knows where the site is."""
    return f"{site}/{PAGE}.html{query(texts)}" if (site := addresses.site()) else None


class Laboratory(SphinxDirective):
    """The laboratory's place. Its scripts replace the sentence."""

    def run(self) -> list[nodes.Node]:
        return [nodes.container("", nodes.paragraph("", WITHOUT_SCRIPTS), ids=[ANCHOR], classes=["lab"])]


class Link(SphinxRole):
    """Words that stay plain until `link_settings` knows what is being built."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        words, texts = suggestion(self.text)
        node = nodes.inline(self.rawtext, lab_setting=texts)
        self.set_source_info(node)
        try:
            if not words or not texts:
                raise ValueError("it needs the form `words <dial=value; dial=value>`")
            setting.from_link(texts)
        except ValueError as error:
            logger.warning(f"the laboratory cannot open this link: {error}", location=node)
        children, messages = self.inliner.parse(words, self.lineno, self.inliner, node)
        node += children
        return [node], messages


def link_settings(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for node in [node for node in doctree.findall(nodes.inline) if "lab_setting" in node]:
        if app.builder.format == "html":
            address = app.builder.get_relative_uri(page, PAGE) + query(node["lab_setting"])
        elif not (address := published_address(node["lab_setting"])):
            continue
        node.replace_self(nodes.reference("", "", *node.children, refuri=address, classes=["lab-link"]))


def linked_settings(env: BuildEnvironment) -> list[setting.Setting]:
    """The opening setting, and each one that a page links to."""
    found = setting.from_link(OPENING)
    for page in sorted(env.found_docs):
        for link in LINK.findall(Path(env.doc2path(page)).read_text(encoding="utf-8")):
            with suppress(ValueError):  # the role has reported it
                found += [each for each in setting.from_link(suggestion(link)[1]) if each not in found]
    return found


def solved(chosen: setting.Setting) -> dict[str, Any]:
    answer = solve({"setting": chosen})
    if not answer["equilibrium"]:
        logger.warning(f"the laboratory finds no equilibrium for a setting that the book links to: {chosen}")
        return answer
    for group in answer["equilibrium"]["groups"]:
        group["plans"] = [[[round(entry, PLAN_DIGITS) for entry in post] for post in plan] for plan in group["plans"]]
    return answer


def write_answers(app: Sphinx, env: BuildEnvironment) -> None:
    """What the page needs before it has Python. It is a script, since a page opened as a file cannot fetch data."""
    if app.builder.format != "html" or PAGE not in env.found_docs:
        return
    tables = {"users": setting.USERS, "market": setting.MARKET, "platform": setting.PLATFORM}
    known = {
        "dials": {part: {name: dial._asdict() for name, dial in dials.items()} for part, dials in tables.items()},
        "mostUsers": setting.MOST_USERS,
        "secondPrefix": setting.SECOND,
        "opening": urlencode(OPENING),
        "solved": [{"setting": each, "answer": solved(each)} for each in linked_settings(env)],
    }
    script = Path(app.outdir, "_static/lab/solved.js")
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f"window.book.lab = {json.dumps(known, separators=(',', ':'))};\n", encoding="utf-8")


def add_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    if page == PAGE:
        app.add_css_file("lab/lab.css", priority=AFTER_THE_SITES_OWN)
        add_page_scripts(app, "lab", SCRIPTS)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("laboratory", Laboratory)
    app.add_role("lab", Link())
    app.connect("doctree-resolved", link_settings)
    app.connect("env-updated", write_answers)
    app.connect("html-page-context", add_assets)
    return {"parallel_read_safe": True}
