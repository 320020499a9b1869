"""`make book` finds a suitable Python and mends its environment. The interpreters are stand-ins."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ["make", "sh", "ls", "cp", "mkdir", "rm", "touch"]
# Answers as one version of Python would, and as any program in an environment that it makes.
STAND_IN = """#!/bin/sh
case "$*" in
  -c*{lacks}*) exit 1 ;;
  -c*) echo {major}{minor:02} ;;
  --version) echo Python {major}.{minor} ;;
  "-m venv --clear "*)
    rm -rf "$4" && mkdir -p "$4/bin" && touch "$4/pyvenv.cfg"
    for program in python pip jupyter-book; do cp "$0" "$4/bin/$program"; done ;;
  *) echo "{major}.{minor} $*" >> calls ;;
esac
"""

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("make"), reason="needs make and a POSIX shell")


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / ".ci", ".ci")
    for name in ("Makefile", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, name)
    Path("path").mkdir()
    for tool in TOOLS:
        Path("path", tool).symlink_to(shutil.which(tool))


def python(path, version, lacks="nothing"):
    major, minor = map(int, version.split("."))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(STAND_IN.format(major=major, minor=minor, lacks=lacks))
    Path(path).chmod(0o755)


def make_book(*settings):
    """The errors, and the calls that the environment's programs got."""
    Path("calls").write_text("")
    path = {"PATH": str(Path("path").resolve())}
    outcome = subprocess.run(["make", "book", *settings], env=path, capture_output=True, text=True)
    assert bool(outcome.returncode) == bool(outcome.stderr)
    return outcome.stderr, Path("calls").read_text().splitlines()


def assert_installs_and_builds(version, *settings):
    errors, calls = make_book(*settings)
    assert not errors
    assert {call.split()[0] for call in calls} == {version}
    uninstall, install, build = calls
    assert uninstall.endswith("uninstall --yes companion")
    assert install.endswith("install -r requirements.txt -e .")
    assert "build ." in build


@pytest.mark.parametrize(
    ("interpreters", "chosen"),
    [
        ({"python3": "3.14", "python3.15": "3.15"}, "3.15"),
        ({"python3": "3.16", "python3.15": "3.15"}, "3.15"),
        ({"python3": "3.16", "python": "2.7"}, "3.16"),
        ({"python": "3.15"}, "3.15"),
    ],
)
def test_a_suitable_interpreter_is_picked(interpreters, chosen):
    for name, version in interpreters.items():
        python(f"path/{name}", version)
    assert_installs_and_builds(chosen)
    assert len(make_book()[1]) == 1  # the second time it only builds


def test_one_that_cannot_make_an_environment_is_passed_over():
    python("path/python3.15", "3.15", lacks="ensurepip")
    python("path/python3", "3.16")
    assert_installs_and_builds("3.16")


@pytest.mark.parametrize("settings", [[], ["PYTHON=python3"], ["PYTHON=absent"]])
def test_with_no_suitable_interpreter_nothing_is_made(settings):
    python("path/python3", "3.14")
    errors, calls = make_book(*settings)
    assert "needs Python 3.15 or later" in errors
    assert not calls
    assert not Path(".venv").exists()


@pytest.mark.parametrize("settings", [[], ["PYTHON=python3.15"]])
@pytest.mark.parametrize("damage", ["old", "no interpreter", "no pip", "moved"])
def test_a_broken_environment_is_made_anew(damage, settings):
    python("path/python3.15", "3.15")
    make_book()
    if damage == "old":
        python(".venv/bin/python", "3.14")
    elif damage == "no interpreter":
        Path(".venv/bin/python").unlink()
    elif damage == "no pip":
        python(".venv/bin/python", "3.15", lacks="pip")
    else:
        Path(".venv/bin/pip").write_text("#!/where/it/was/python\n")
    for made_earlier in (".venv/.pinned", ".venv/pyvenv.cfg", "requirements.txt", "pyproject.toml"):
        os.utime(made_earlier, (10**9, 10**9))  # some makes tell times apart only to the second
    assert_installs_and_builds("3.15", *settings)


def test_a_named_interpreter_is_used_and_a_wrong_name_costs_nothing():
    python("path/python3", "3.15")
    python("elsewhere/python", "3.16")
    assert_installs_and_builds("3.16", "PYTHON=elsewhere/python")
    assert "PYTHON=absent" in make_book("PYTHON=absent")[0]
    assert [call.split()[:2] for call in make_book()[1]] == [["3.16", "build"]]


def test_a_folder_of_other_files_is_not_emptied():
    python("path/python3", "3.15")
    Path("notes").mkdir()
    Path("notes/mine.txt").write_text("mine")
    assert "holds other files" in make_book("VENV=notes")[0]
    assert Path("notes/mine.txt").read_text() == "mine"


def test_with_npm_the_runtime_is_assembled_before_the_build():
    python("path/python3", "3.15")
    python("path/npm", "26.0")
    for name in "package.json", "package-lock.json":
        shutil.copy(ROOT / name, name)
    *_, npm, assemble, build = make_book()[1]
    assert npm.startswith("26.0 ci ")
    assert assemble.endswith("assemble.py")
    assert "build ." in build


def test_the_site_is_served_to_this_machine_alone():
    python("path/python3", "3.15")
    Path("_build/html").mkdir(parents=True)
    Path("_build/html/index.html").touch()
    subprocess.run(["make", "serve"], env={"PATH": str(Path("path").resolve())}, check=True)
    assert Path("calls").read_text() == "3.15 -m http.server --bind 127.0.0.1 --directory _build/html 8000\n"
