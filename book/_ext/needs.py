"""A notebook's first code cell, which installs the package and whatever else the page imports."""

import ast
import re
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

import addresses
from targets import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# The parts of the package that need its `data` extra.
READS_DATA = [["companion", "data"], ["companion", "cli"]]
distributions = cache(packages_distributions)


def first_cell(code: str) -> str:
    """The cell for a page whose cells hold `code`.

    The package is only ever named together with its repository's address. Alone, its name would send pip to PyPI,
    where anyone may publish under it.
    """
    address = addresses.repository()
    book = f"{PROJECT['name']} @ git+{address}" if address else None
    installer = Path(__file__).with_name("first_cell.py").read_text(encoding="utf-8")
    return f"{installer}\n\ninstall_missing({book!r}, {_others(code)!r})"


def _others(code: str) -> dict[str, str]:
    """The requirements of `code` beyond a plain install of the package, by name."""
    imported = set(_imports(code))
    modules = {name.partition(".")[0] for name in imported} - {"companion", *sys.stdlib_module_names}
    wanted = [distribution for module in sorted(modules) for distribution in distributions()[module]]
    if any(name.split(".")[:2] in READS_DATA for name in imported):
        wanted += PROJECT["optional-dependencies"]["data"]
    included = set(map(_name, PROJECT["dependencies"]))
    return {_name(requirement): requirement for requirement in wanted if _name(requirement) not in included}


def _imports(code: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (package + alias.name for alias in node.names)


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower()
