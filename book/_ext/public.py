"""The package's public names, and the API page that holds each.

A page says `.. api:: MODULE PATTERN ...`, and gets the module's classes and functions that match a pattern. With no
pattern it gets all those that no other page asks for, so a new name appears by itself.
"""

import inspect
import re
from fnmatch import fnmatchcase
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol

ROOT = Path(__file__).resolve().parents[2]
OVERVIEW = "book/reference/api"
DIRECTIVE = re.compile(r"^\.\. api:: ([^`]+)", re.MULTILINE)


class Page(NamedTuple):
    module: str
    names: list[str]


def exported(module: str) -> dict[str, Any]:
    """The classes and functions in a module's `__all__`, or without one those that it defines, in the order written."""
    names = vars(import_module(module))
    defined = [name for name, item in names.items() if getattr(item, "__module__", None) == module]
    items = {name: names[name] for name in names.get("__all__", defined) if not name.startswith("_")}
    return {name: item for name, item in items.items() if inspect.isclass(item) or inspect.isroutine(item)}


@cache
def pages() -> dict[str, Page]:
    """Each API page by its name in the table of contents, in that order."""
    requests = {}
    for page in re.findall(rf"{OVERVIEW}/\S+", (ROOT / "_toc.yml").read_text(encoding="utf-8")):
        [request] = DIRECTIVE.findall((ROOT / f"{page}.md").read_text(encoding="utf-8"))
        requests[page] = request.split()
    found = {}
    for page, (module, *patterns) in requests.items():
        if patterns:
            found[page] = Page(module, _matching(module, patterns))
        else:
            taken = _matching(module, [each for other, *more in requests.values() if other == module for each in more])
            found[page] = Page(module, [name for name in exported(module) if name not in taken])
    return found


def _matching(module: str, patterns: list[str]) -> list[str]:
    matches = (name for pattern in patterns for name in exported(module) if fnmatchcase(name, pattern))
    return list(dict.fromkeys(matches))


@cache
def objects() -> dict[str, Any]:
    """Every public class and function, by its full name."""
    return {f"{module}.{name}": exported(module)[name] for module, names in pages().values() for name in names}


def own_members(cls: type) -> dict[str, Any]:
    """The public methods and properties that a class itself defines. Class and static methods come as functions."""
    members = {name: getattr(item, "__func__", item) for name, item in vars(cls).items() if not name.startswith("_")}
    return {
        name: item
        for name, item in members.items()
        if inspect.isfunction(item) or isinstance(item, property | cached_property)
    }


def inherited(cls: type) -> dict[str, str]:
    """For each member that only a public base class explains, the full name of that base."""
    names = {item: name for name, item in objects().items()}
    explained_by = {}
    for base in reversed(cls.__mro__):
        if base in names:
            explained_by |= {member: base for member, item in own_members(base).items() if item.__doc__}
    return {member: names[base] for member, base in explained_by.items() if base is not cls}


def arguments(item: Any) -> list[str]:
    """The names of a function's arguments, or of those that make an instance of a class."""
    if inspect.isclass(item):
        has_constructor = inspect.isfunction(item.__init__) or inspect.isfunction(item.__new__)
        if Protocol in item.__bases__ or not has_constructor:
            return []
    return [name for name in inspect.signature(item).parameters if name not in ("self", "cls")]
