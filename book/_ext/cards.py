"""The meanings that a page can show in place, cut from the built pages."""

import copy
from collections.abc import Iterator

from bs4 import Tag


def cards(article: Tag) -> Iterator[tuple[str, str]]:
    """The anchor and the HTML of each result, numbered equation, term and symbol in a page."""
    for place in article.select(".admonition.result[id], div.math[id^='equation-']"):
        yield place["id"], _html(place) if "math" in place["class"] else _html(*place.find_all(recursive=False))
    for term in article.select(".glossary > dt"):
        yield term["id"], f"<dl>{_html(term, term.find_next_sibling('dd'))}</dl>"
    for row in article.select("tr[id^='symbol-']"):
        yield row["id"], f"<table><tr>{_html(*row.select('td')[:2])}</tr></table>"


def _html(*parts: Tag) -> str:
    """The parts, fit for any page: without their anchors, and without links, which are relative."""
    holder = Tag(name="div")
    holder.extend(map(copy.copy, parts))
    for mark in holder.select(".headerlink"):
        mark.decompose()
    for link in holder.select("a"):
        link.unwrap()
    for tag in holder.find_all():
        del tag["id"]
    return holder.decode_contents()
