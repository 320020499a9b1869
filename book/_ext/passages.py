"""Divides a built page into the passages that a search can find: prose and its formulas, and no cell's code."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from bs4 import Tag

NOT_PROSE = ".cell, pre, script, style, svg, .headerlink, .solution, .toctree-wrapper, .autosummary, .api-contents"
# Controls, and replies that an excerpt would give away.
ASKING = ".guess-options, .answer-form, .done-checkbox, .workbench-elsewhere"
HEADINGS = ["h1", "h2", "h3", "h4"]


class Passage(NamedTuple):
    kind: str
    anchor: str
    title: str
    text: str  # a formula stays between \( and \), for the search to typeset
    names: list[str]  # a query that is one of these puts the passage first


def passages(article: Tag) -> Iterator[Passage]:
    """Each passage once, the special kinds before the sections that held them. This takes `article` apart."""
    for part in article.select(f"{NOT_PROSE}, {ASKING}"):
        part.extract()
    for formula in article.select("div.math"):
        formula.replace_with(" … ")
    yield from _terms(article)
    yield from _symbols(article)
    yield from _entries(article)
    yield from _boxes(article)
    yield from _sections(article)


def words(tag: Tag) -> str:
    return re.sub("…( …)+", "…", " ".join(tag.get_text().split()))


def _terms(article: Tag) -> Iterator[Passage]:
    for meaning in article.select(".glossary > dd"):
        terms = [term.extract() for term in reversed(meaning.find_previous_siblings("dt"))]
        names = [re.sub(r" \(.*\)", "", words(term)) for term in terms]
        yield Passage("term", terms[0]["id"], words(terms[0]), words(meaning.extract()), names)


def _symbols(article: Tag) -> Iterator[Passage]:
    for row in article.select("tr[id^='symbol-']"):
        symbol, *meaning = map(words, row.extract().select("td"))
        yield Passage("symbol", row["id"], symbol, " · ".join(filter(None, meaning)), _spellings(symbol))


def _spellings(symbol: str) -> list[str]:
    """How a reader might type a symbol's letter: P, or beta and β."""
    if not (letter := re.match(r"\\\((?:\\(?:var)?([a-zA-Z]+)|([a-zA-Z]))", symbol)):
        return []
    if letter[2]:
        return [letter[2]]
    try:
        return [letter[1], unicodedata.lookup(f"greek small letter {letter[1].lower().replace('lambda', 'lamda')}")]
    except KeyError:  # an accent or a bracket
        return []


def _entries(article: Tag) -> Iterator[Passage]:
    """The API's entries, a method before its class."""
    for entry in reversed(article.select("dl.py")):
        if name := entry.extract().dt.get("id"):
            parts = name.split(".")
            endings = [".".join(parts[start:]) for start in range(len(parts))]
            yield Passage("code", name, name.removeprefix("companion."), words(entry.dd), endings)


def _boxes(article: Tag) -> Iterator[Passage]:
    for box in article.select(".admonition[id]:is(.result, .proof, .exercise)"):
        kind = next(kind for kind in ("result", "proof", "exercise") if kind in box["class"])
        title = words(box.select_one(".admonition-title").extract())
        # "Lemma 3: the influence of…" goes by either half, and "Exercise 6.1 (Slack)" too.
        halves = title.split(": ", 1) if kind == "result" else title.removesuffix(")").split(" (", 1)
        yield Passage(kind, box["id"], title, words(box.extract()), [] if kind == "proof" else [title, *halves])


def _sections(article: Tag) -> Iterator[Passage]:
    found = []
    for heading in reversed(article.find_all(HEADINGS)):  # an inner section first, so that its words count once
        section = heading.parent.extract()
        title = words(heading.extract())
        kind = "chapter" if heading.name == "h1" else "section"
        found.append(Passage(kind, section.get("id", ""), title, words(section), [title.lstrip("0123456789. ")]))
    return reversed(found)
