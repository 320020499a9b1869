"""Which parts of the glossary and the notation apply to a page. A word or a letter can mean two things in two games."""

import re
from collections import Counter
from functools import cache

from docutils import nodes
from targets import ROOT, chapters

# Each game's module, and the anchor of its section in both the glossary and the notation.
GAMES = {"content": "the-producers-game", "clicks": "the-click-bandit"}
BACKGROUND = "book/start/"  # these chapters borrow the games' code before either game is defined


@cache
def game_of(page: str) -> str | None:
    """The section for the game whose classes a chapter's code names most. Other pages have no game."""
    source = ROOT / f"{page}.md"
    if source not in chapters() or page.startswith(BACKGROUND):
        return None
    uses = Counter(re.findall(rf"\b({'|'.join(GAMES)})\.[A-Z]", source.read_text(encoding="utf-8")))
    return GAMES[uses.most_common(1)[0][0]] if uses else None


def game_around(entry: nodes.Element) -> str | None:
    """The game under whose heading an entry of the glossary or the notation stands, if any."""
    return next((name for place in ancestors(entry) for name in place["ids"] if name in GAMES.values()), None)


def ancestors(node: nodes.Node) -> list[nodes.Element]:
    """What `node` lies within, nearest first."""
    return [node.parent, *ancestors(node.parent)] if node.parent else []
