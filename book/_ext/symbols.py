"""Finds the notation page's symbols in a formula.

Symbols are compared by their *shape*, which keeps what tells two of them apart and drops the rest. So `p_i^{s+1}` has
the shape of `p_j^t`, one player's post in one round, but `k_t` has not the shape of `k_j`.
"""

import re
from collections.abc import Iterator

WORDS = re.compile(r"\\(?:text|operatorname|begin|end|tag)\{[^}]*\}|\\math(?:bb|bf) ?(?:\{\w\}|\w)|\\\\")
SCRIPT = r"(?:\{[^{}]*\}|\\[a-zA-Z]+|[^{\\])"
SYMBOL = re.compile(
    r"(?P<bracket>\\\||\\Vert|\\langle)? *(?P<accent>\\(?:bar|hat|tilde) *)?"
    r"(?P<letter>\\mathrm\{\w+\}|\\[a-zA-Z]+|[a-zA-Z])"
    # A look-ahead, since a power may hold symbols of its own.
    rf"(?:_(?P<below>{SCRIPT}))?(?P<prime>')?(?=(?:\^(?P<above>{SCRIPT}))?(?P<call>\()?)"
)
PLAYERS, ROUNDS = ("i", "j"), ("s", "t", "T", r"\tau")


def shapes(formula: str) -> Iterator[list[str]]:
    """For each symbol in some TeX, the shapes that it may be listed under, the most exact first."""
    for found in SYMBOL.finditer(WORDS.sub(" ", formula)):
        below, above = ((found[script] or "").strip("{}") for script in ("below", "above"))
        name = (found["accent"] or "").strip() + found["letter"] + (found["prime"] or "") + "*" * (above == "*")
        subscripts = _subscripts(below, is_greek=found["letter"].startswith("\\"))
        endings = ["^t", ""] if above.startswith(ROUNDS) else ["(", ""] if found["call"] else [""]
        bracketed = [found["bracket"].replace(r"\Vert", r"\|") + name] if found["bracket"] else []
        yield bracketed + [name + subscript + ending for subscript in subscripts for ending in endings]


def _subscripts(below: str, is_greek: bool) -> list[str]:
    if not below:
        return [""]
    if below.isdigit():  # a name of its own, as in s_0, or else one player's or one round's
        kinds = [f"_{below}", "_j", "_t"]
    else:
        kinds = ["_j" if below.startswith(PLAYERS) else "_t" if below.startswith(ROUNDS) else f"_{below}"]
    # The book gives C and C_t different meanings, but never a Greek letter.
    return [*kinds, ""] if is_greek else kinds


def listed_shape(symbol: str) -> str:
    """The shape under which a row of the notation page lists `symbol`."""
    for candidates in shapes(symbol):
        return candidates[0]
    raise ValueError(f"the notation page lists ${symbol}$, which has no letter")


def rows_for(formula: str, rows: dict[str, str]) -> list[str]:
    """The rows that explain a formula's symbols, once each and in reading order. `rows` gives each shape's row."""
    best = (next((rows[shape] for shape in candidates if shape in rows), None) for candidates in shapes(formula))
    return list(dict.fromkeys(filter(None, best)))
