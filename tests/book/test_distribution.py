"""The distribution is not on PyPI, so asking for it by name would fetch someone else's code."""

import re
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
PINS = [Requirement(line) for line in (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()]
NAMES = ["companion", "creators-and-the-algorithm"]

# A name that is part of a path or an address, or that is followed by its address, fetches nothing by name.
NAME = r"(?<![\w./\\=-])(companion|creators[-_.]and[-_.]the[-_.]algorithm)(?![\w/-]|\.\w|(\[[\w, ]*\])? ?@)"
INSTALLER = r"\b(uvx|pipx run|(pip[\dx]?|micropip|uv( tool)?|poetry|pdm|pixi|conda|mamba)\W+(install|add|download))\b"
BY_NAME = re.compile(
    "|".join(
        [
            rf"{INSTALLER}(\\\n|[^\n`&;#])*{NAME}",  # among a command's arguments
            rf"{INSTALLER}[^\n`]*`[^`.]*(as well as|and|with|plus)\s+`{NAME}`",  # in the words after a command
            rf"\binstall\s+`{NAME}`",
            rf"{NAME}\[[a-z, ]+\]",  # with an extra
        ]
    ),
    re.IGNORECASE,
)


@pytest.mark.parametrize("name", NAMES)
def test_the_search_tells_a_name_from_a_path(name):
    fetching = ["pip install N", '%pip install -q "N[data]"', "pip3 install -U x \\\n N==1", "uv add N", "uvx N"]
    fetching += ['["pip", "install", "N"]', "micropip.install('N')", "`pip install x` as well as\n`N`", "needs N[data]"]
    safe = ["pip install .\nN --help", "pip install ./N", "pip uninstall N", "pip install . && N --help"]
    safe += ['pip install "N[data] @ git+https://example.org/N"', "`pip install .` gives you `N`"]
    assert [line for line in fetching + safe if BY_NAME.search(line.replace("N", name))] == fetching


def test_no_file_tells_anyone_to_fetch_it_by_name():
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True)
    if listing.returncode:
        pytest.skip("not a Git checkout")
    paths = [ROOT / name for name in listing.stdout.split("\0") if (ROOT / name).is_file()]
    assert ROOT / "README.md" in paths
    texts = {path.relative_to(ROOT): path.read_text(encoding="utf-8", errors="replace") for path in paths}
    assert [f"{path}: {found[0]}" for path, text in texts.items() for found in BY_NAME.finditer(text)] == []


def test_nothing_depends_on_it_by_name():
    assert PROJECT["name"] == "creators-and-the-algorithm"
    wanted = [Requirement(line) for lines in (PROJECT["dependencies"], *EXTRAS.values()) for line in lines]
    assert not {canonicalize_name(each.name) for each in wanted + PINS} & set(NAMES)
    assert set(EXTRAS["data"]) <= set(EXTRAS["book"])


@pytest.mark.parametrize(
    ("system", "machine"), [("linux", "x86_64"), ("darwin", "arm64"), ("darwin", "x86_64"), ("win32", "AMD64")]
)
def test_each_platform_has_one_pin_for_each_requirement(system, machine):
    platform = {"sys_platform": system, "platform_machine": machine}
    platform |= {"python_version": "3.15", "python_full_version": "3.15.1"}

    def here(requirements):
        return [each for each in requirements if not each.marker or each.marker.evaluate(platform)]

    assert not any(pin.url for pin in PINS)
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in here(PINS)}
    assert len(versions) == len(here(PINS))
    for wanted in here(map(Requirement, PROJECT["dependencies"] + EXTRAS["book"])):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier
    assert ("numba" not in versions) == ((system, machine) == ("darwin", "x86_64"))
