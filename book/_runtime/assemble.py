"""Gathers what the site needs to run Python, from node_modules and PyPI, into _build/runtime."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

HERE = Path(__file__).parent
MODULES = HERE.parents[1] / "node_modules"
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
FOR_DEVELOPERS = (".pyi", ".h", ".a", ".pxd")  # with the tests, two fifths of NumPy's wheel
PYODIDE_CREDIT = """\
Pyodide {version}, with some modules compiled to bytecode, under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source: https://github.com/pyodide/pyodide
It holds CPython, copyright Python Software Foundation, under the PSF License: https://docs.python.org/3/license.html
It is built with Emscripten, under the MIT licence: https://github.com/emscripten-core/emscripten/blob/main/LICENSE"""


def add_pyodide(folder: Path) -> str:
    """Copy the interpreter, and return its credit."""
    for name in PYODIDE_FILES:
        shutil.copy(MODULES / "pyodide" / name, folder)
    return PYODIDE_CREDIT.format(version=_version(MODULES / "pyodide"))


def add_numpy(folder: Path) -> str:
    """Copy the part of NumPy that runs, and return its licences."""
    with TemporaryDirectory() as downloads:
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        wanted = ["--only-binary", ":all:", *PLATFORM, "--requirement", HERE / "wheels.txt"]
        subprocess.run([*pip, "download", *wanted, "--dest", downloads], check=True)
        (path,) = Path(downloads).iterdir()
        with ZipFile(path) as wheel, ZipFile(folder / "numpy.zip", "w") as kept:
            for name in wheel.namelist():
                if "/tests/" not in name and not name.endswith(FOR_DEVELOPERS):
                    kept.writestr(ZipInfo(name), wheel.read(name), ZIP_DEFLATED)
            licences = [name for name in wheel.namelist() if ".dist-info/licenses/" in name and not name.endswith("/")]
            return "\n\n".join(f"{name}\n\n{wheel.read(name).decode()}" for name in licences)


def add_editor(folder: Path) -> str:
    """Bundle the editor, and return the licence of each package that went into it."""
    with TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        options = ["--bundle", "--minify", "--log-level=warning", f"--metafile={report}"]
        bundle = [HERE / "editor.mjs", f"--outfile={folder / 'editor.js'}"]
        subprocess.run([MODULES / ".bin/esbuild", *bundle, *options], check=True)
        sources = [Path(name) for name in json.loads(report.read_text("utf-8"))["inputs"] if "node_modules" in name]
    packages = {next(above for above in source.parents if (above / "LICENSE").exists()) for source in sources}
    return "\n\n".join(
        f"{package.as_posix().rpartition('node_modules/')[2]} {_version(package)}\n\n"
        + (package / "LICENSE").read_text("utf-8")
        for package in sorted(packages)
    )


def _version(package: Path) -> str:
    return json.loads((package / "package.json").read_text("utf-8"))["version"]


def assemble(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    credits = [add(folder) for add in (add_pyodide, add_editor, add_numpy)]
    subprocess.run(["node", HERE / "precompile.mjs", folder], check=True)
    # Written last: the build takes this file to mean that the folder is whole.
    (folder / "licences.txt").write_text(f"\n\n{'=' * 79}\n\n".join(credits), encoding="utf-8")


if __name__ == "__main__":
    assemble(HERE.parents[1] / "_build/runtime")
