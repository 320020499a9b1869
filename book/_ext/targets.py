"""What a page can refer to: labels, equations and works cited. It reads the sources, as Binder has no built site."""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import addresses
from docutils.nodes import make_id
from myst_blocks import Block, blocks
from pybtex.database import BibliographyData, parse_file
from pybtex.style.formatting.plain import Style
from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).resolve().parents[2]
NUMBERED = re.compile(r"(?P<name>.*) \(Hu et al\., (?P<number>[A-Z][a-z]+ \d+(?:\(\d\))?)\)")  # a result's title
EQUATION = re.compile(r"\$\$ *\((?P<label>[\w:.-]+)\) *$", re.MULTILINE)


class Target(NamedTuple):
    page: Path
    anchor: str  # the same on the site and in the notebook
    title: str  # for an equation, its number
    is_result: bool = False


def pages() -> list[Path]:
    """Every page of the book."""
    return [ROOT / f"{name}.md" for name in parse_toc_yaml(ROOT / "_toc.yml")]


@cache
def chapters() -> list[Path]:
    """The pages that have a number."""
    parts = parse_toc_yaml(ROOT / "_toc.yml").root.subtrees
    return [ROOT / f"{name}.md" for part in parts if part.numbered for name in part.items]


def is_executable(page: Path) -> bool:
    """Whether a page's front matter names a kernel."""
    text = page.read_text(encoding="utf-8")
    return text.startswith("---") and "kernelspec" in text.split("\n---")[0]


@cache
def targets() -> dict[str, Target]:
    """Every label in the book. As on the site, equation 2 of chapter 9 is 9.2."""
    found = {}
    for page in pages():
        prose = list(_prose(page.read_text(encoding="utf-8")))
        for block, following in pairwise([*prose, prose[-1]]):
            if block.kind == "myst_target":
                label = block.source.strip("()=")
                found[label] = Target(page, make_id(label), following.argument or following.source.lstrip("# "))
            elif label := block.options.get("name") or block.options.get("label"):
                found[label] = Target(page, make_id(label), block.argument, block.options.get("class") == "result")
        text = "\n".join(block.source for block in prose if block.kind != "admonition")
        chapter = f"{chapters().index(page) + 1}." if page in chapters() else ""
        for number, label in enumerate(EQUATION.findall(text), 1):
            found[label] = Target(page, make_id(f"equation-{label}"), f"{chapter}{number}")
    return found


def _prose(text: str) -> Iterator[Block]:
    """Each block, and after a box those inside it. Quoted code is left out, as its labels are only examples."""
    for block in blocks(text):
        if block.kind != "fence":
            yield block
        if block.kind == "admonition":
            yield from _prose(block.source)


def address(target: Target, reading: Path) -> str:
    """A link from the notebook of the page `reading`: within it, to the site, or else to the file beside it."""
    if target.page == reading:
        return f"#{target.anchor}"
    if site := addresses.site():
        return f"{site}/{target.page.relative_to(ROOT).with_suffix('.html').as_posix()}#{target.anchor}"
    beside = Path(os.path.relpath(target.page, reading.parent))
    return (
        f"{beside.with_suffix('.ipynb').as_posix()}#{target.anchor}"
        if is_executable(target.page)
        else beside.as_posix()
    )


@cache
def _bibliography() -> BibliographyData:
    return parse_file(ROOT / "book/references.bib")


def authors_and_year(key: str) -> tuple[str, str]:
    """How running text names a work."""
    entry = _bibliography().entries[key]
    people = (person.rich_prelast_names + person.rich_last_names for person in entry.persons["author"])
    names = [" ".join(word.render_as("text") for word in surname) for surname in people]
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al.", entry.fields["year"]


def reference(key: str) -> str:
    """A work's entry in the bibliography, as HTML."""
    return " ".join(Style().format_entry(key, _bibliography().entries[key]).text.render_as("html").split())
