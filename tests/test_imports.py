"""Imports point one way, and a game loads nothing heavy."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import companion

PACKAGE = Path(companion.__file__).parent
LAYERS = [
    {"estimate", "progress", "compiling", "inspecting", "practice", "calling"},
    {"require", "slips"},
    {"nash", "learning", "cores"},
    {"budgets"},
    {"content", "clicks"},
    {"show", "results", "course", "sweep", "lab"},
    {"data"},
    {"cli"},
]
LEVEL = {part: level for level, layer in enumerate(LAYERS) for part in layer}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "companion" and len(name) > 1)


def test_each_part_imports_only_from_lower_layers():
    upward = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        upward += [
            (path.name, other) for other in imported_parts(path) if other != part and LEVEL[other] >= LEVEL[part]
        ]
    assert not upward


def modules_after(statement):
    code = f"{statement}; import sys; print(*sys.modules)"
    return set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split())


def test_checking_an_answer_needs_only_numpy():
    added = modules_after("import companion.practice") - modules_after("import numpy.random, traceback")
    assert {name.partition(".")[0] for name in added} - sys.stdlib_module_names <= {"companion", "numpy"}


@pytest.mark.parametrize("game", ["content", "clicks"])
def test_importing_a_game_loads_nothing_heavy(game):
    loaded = modules_after(f"import companion.{game}")
    assert f"companion.{game}" in loaded
    assert not loaded & {"numba", "matplotlib", "ipywidgets", "IPython", "pandas", "sklearn", "duckdb"}


def imported_files(path):
    """The package's own files that `path` imports from, anywhere in it."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("companion"):
            source = PACKAGE.parent.joinpath(*node.module.split("."))
            for alias in node.names:
                options = [source / f"{alias.name}.py", source / alias.name / "__init__.py"]
                yield next(filter(Path.exists, [*options, source.with_suffix(".py"), source / "__init__.py"]))


def test_no_circle_of_imports_between_files():
    graph = {path: set(imported_files(path)) for path in PACKAGE.rglob("*.py")}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


def test_the_search_knows_no_rule():
    for path in (PACKAGE / "content" / "search").glob("*.py"):
        assert not [other for other in imported_files(path) if other.parent.name == "rules"]


def test_only_one_file_imports_numba():
    importing = re.compile(r"^\s*(from|import) numba", re.MULTILINE)
    assert [path.name for path in PACKAGE.rglob("*.py") if importing.search(path.read_text("utf-8"))] == [
        "compiling.py"
    ]
