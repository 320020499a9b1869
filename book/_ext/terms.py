"""Links the glossary's terms and the numbered results where prose mentions them, so that the Markdown stays plain."""

import re
from functools import cache
from typing import NamedTuple

from docutils import nodes
from scope import ancestors, game_around, game_of
from sphinx import addnodes
from targets import targets

GLOSSARY = "book/reference/glossary"
NUMBERED = re.compile(r"(?:Theorem|Lemma|Proposition|Corollary) \d+(?:\(\d\))?(?=:)")

PASSED_OVER = {"cell", "guess-reply"}  # a reader may never see a reply, so no term's first use is spent there
PLURALS = {"ium": "ia", "erion": "eria", "egy": "egies"}  # those that an s does not make

BEFORE = r"(?<![\w-])(?<!standard\s)"  # a standard deviation is no deviation
AFTER = r"(?![\w-]|[(.]\d)"  # UCB-S is not UCB, and neither Lemma 3(1) nor Lemma 3.1 is Lemma 3


class Link(NamedTuple):
    role: str  # "term" or "ref"
    target: str


def terms_of(page: str, glossary: nodes.document) -> dict[str, Link]:
    """The terms to look for on `page`, in lower case. A name such as LinHedge means the same in either game."""
    found = {}
    for term in glossary.findall(nodes.term):
        word, first = term.astext().lower(), term.parent[0].astext()
        if game_around(term) in (None, game_of(page)) or not term.astext().islower():
            link = Link("term", first.replace("’", "'"))  # Sphinx lists a term before it curls the quotes
            plurals = [word.removesuffix(one) + many for one, many in PLURALS.items() if word.endswith(one)]
            found |= dict.fromkeys([word, *plurals], link)
    return found


@cache
def numbered_results() -> dict[str, Link]:
    """Each result whose title begins like "Lemma 3:", by that beginning in lower case."""
    results = {label: NUMBERED.match(target.title) for label, target in targets().items() if target.is_result}
    return {number[0].lower(): Link("ref", label) for label, number in results.items() if number}


def link_mentions(doctree: nodes.document, page: str, links: dict[str, Link]) -> None:
    """Link every mention of a result, and the first mention of a term under each heading."""
    longest_first = (re.escape(words).replace(r"\ ", r"\s+") for words in sorted(links, key=len, reverse=True))
    mention = re.compile(rf"{BEFORE}({'|'.join(longest_first)})s?{AFTER}", re.IGNORECASE)
    linked: set[tuple[nodes.section, Link]] = set()
    for text in list(filter(_is_prose, doctree.findall(nodes.Text))):
        around = ancestors(text)
        section = next(
            place for place in around if isinstance(place, nodes.section) and isinstance(place[0], nodes.title)
        )
        pieces, done = [], 0
        for found in mention.finditer(text):
            link = links[" ".join(found[1].lower().split())]
            if (section, link) in linked or any(link.target in place["ids"] for place in around):
                continue
            if link.role == "term":
                linked.add((section, link))
            pieces += [nodes.Text(text[done : found.start()]), _reference(found[0], link, page)]
            done = found.end()
        if pieces:
            at = next(at for at, child in enumerate(text.parent) if child is text)  # `index` would compare the words
            text.parent[at : at + 1] = [*pieces, nodes.Text(text[done:])]


def _is_prose(text: nodes.Text) -> bool:
    """Plain words of a paragraph. Bold is left alone, since it marks the place where a chapter defines a term."""
    passed_over = any(PASSED_OVER.intersection(place["classes"]) for place in ancestors(text))
    return isinstance(text.parent, nodes.paragraph) and not passed_over


def _reference(words: str, link: Link, page: str) -> addnodes.pending_xref:
    options = {"refdomain": "std", "reftype": link.role, "reftarget": link.target, "refdoc": page, "refexplicit": True}
    return addnodes.pending_xref("", nodes.inline("", words), classes=["mention"], **options)
