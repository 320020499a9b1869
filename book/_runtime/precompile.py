"""Swaps the modules that every page imports for their bytecode. Compiling them would be half of Python's start."""

import importlib
import py_compile
import site
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

RUNTIME, PACKAGES = Path("/runtime"), site.getsitepackages()[0]
# What the package imports. Any other module keeps its source, which is the smaller download.
ALWAYS_NEEDED = "numpy numpy.random numpy.typing dataclasses difflib json pkgutil statistics traceback unittest.mock"


def bytecode(name: str, source: bytes) -> bytes:
    Path("source.py").write_bytes(source)
    undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("source.py", "source.pyc", dfile=name, doraise=True, invalidation_mode=undated)
    return Path("source.pyc").read_bytes()


def precompile(archive: Path, imported: set[str]) -> None:
    with ZipFile(archive) as old:
        files = {name: old.read(name) for name in old.namelist()}
    with ZipFile(archive, "w") as new:
        for name, contents in files.items():
            if name in imported:
                new.writestr(ZipInfo(f"{name}c"), bytecode(name, contents), ZIP_DEFLATED)
            else:
                new.writestr(ZipInfo(name), contents, ZIP_DEFLATED)


def imported_files() -> set[str]:
    """The source of each module that is loaded, as its archive names it."""
    paths = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    return {path.removeprefix(f"{PACKAGES}/").rpartition(".zip/")[2] for path in paths if path.endswith(".py")}


with ZipFile(RUNTIME / "numpy.zip") as numpy:
    numpy.extractall(PACKAGES)
for module in ALWAYS_NEEDED.split():
    importlib.import_module(module)
for archive in "python_stdlib.zip", "numpy.zip":
    precompile(RUNTIME / archive, imported_files())
