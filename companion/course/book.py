"""Finds the chapters, and the exercises that a list of labels asks for."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from companion.course.exercise import Exercise
from companion.course.parse import read_chapter

PARTS = ("start", "effort", "punishment", "clickbait", "further")
LABORATORY = "lab.md"  # it lies among the chapters, but is none

# A wheel carries the chapters beside this file; a checkout has them at its root.
PACKAGED = Path(__file__).with_name("chapters")
ROOT = PACKAGED if PACKAGED.is_dir() else Path(__file__).parents[2]


def chapters() -> list[Path]:
    """The pages of the five parts, in the order of the table of contents."""
    contents = (ROOT / "_toc.yml").read_text(encoding="utf-8").split()
    place = {ROOT / f"{word}.md": index for index, word in enumerate(contents)}
    pages = [page for part in PARTS for page in sorted((ROOT / "book" / part).glob("*.md")) if page.name != LABORATORY]
    return sorted(pages, key=lambda page: place.get(page, len(contents)))


def exercises() -> list[Exercise]:
    """Every exercise of the book."""
    return [exercise for page in chapters() for exercise in read_chapter(page)]


def select(labels: Sequence[str]) -> list[Exercise]:
    """The exercises named, once each and in the order given. A chapter is `ch-game`, `game` or `effort/game`."""
    named: dict[str, list[Exercise]] = {}
    aliases: dict[str, list[Exercise]] = {}
    for page in chapters():
        for exercise in (found := read_chapter(page)):
            named |= {exercise.label: [exercise], exercise.chapter: found}
            for alias in exercise.chapter.removeprefix("ch-"), page.stem, f"{page.parent.name}/{page.stem}":
                aliases[alias] = found
    known = aliases | named
    if unknown := [label for label in labels if label not in known]:
        complaints = "; ".join(_unknown(label, list(named)) for label in unknown)
        raise ValueError(f"{complaints}. `companion assign --list` shows every label")
    return list(dict.fromkeys(exercise for label in labels for exercise in known[label]))


def _unknown(label: str, labels: list[str]) -> str:
    near = difflib.get_close_matches(label.lower(), labels) + [known for known in labels if label.lower() in known]
    hint = f" (near matches: {', '.join(list(dict.fromkeys(near))[:5])})" if near else ""
    return f"no exercise or chapter is labelled {label!r}{hint}"
