"""Writes the two files that the site loads on demand: the search's passages, and the meanings shown in place.

They are scripts, because a page opened from file:// may load a script but cannot fetch data.
"""

import json
from collections import defaultdict
from pathlib import Path

from bs4 import BeautifulSoup, SoupStrainer, Tag
from cards import cards
from passages import passages, words
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

INDEX_OF_RESULTS = "book/reference/results"


def replace_search(app: Sphinx) -> None:
    """Sphinx's own search knows only whole pages, and takes its excerpts from their raw text."""
    if app.builder.format == "html":
        app.builder.search = False
        app.config.html_additional_pages["search"] = "search.html"


def names_in_index(index: Tag) -> dict[str, list[str]]:
    """What the index of results calls each result, by its anchor. That is not always the title of its box."""
    names = defaultdict(list)
    for link in index.select("td:first-child a.explained:not(.mention)"):
        names[link["href"].partition("#")[2]].append(words(link))
    return names


def write_files(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    contents = app.config.external_site_map
    articles = {page: _article(Path(app.outdir, f"{page}.html")) for page in contents}
    other_names = names_in_index(articles[INDEX_OF_RESULTS]) if INDEX_OF_RESULTS in articles else {}
    meanings, found = {}, []
    for page, article in articles.items():
        meanings |= {f"{page}.html#{anchor}": card for anchor, card in cards(article)}
        label = contents[page].title or app.env.titles[page].astext()
        for kind, anchor, title, text, names in passages(article):
            names = names + other_names.get(anchor, []) + [label] * (kind == "chapter")
            address = f"{page}.html#{anchor}"
            found.append(
                {"kind": kind, "address": address, "page": label, "title": title, "text": text, "names": names}
            )
    for name, data in {"cards": meanings, "passages": found}.items():
        script = f"window.book.{name} = {json.dumps(data)};\n"
        Path(app.outdir, "_static", f"{name}.js").write_text(script, encoding="utf-8")


def _article(file: Path) -> Tag:
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser", parse_only=SoupStrainer("article"))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", replace_search)
    app.connect("build-finished", write_files)
    return {"parallel_read_safe": True}
