"""The planted faults follow the code. Planting them is slow, and is left to `make faults`."""

import tomllib
from pathlib import Path

import pytest

import companion

FAULTS = tomllib.loads(Path(__file__).with_name("faults.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_has_one_place_in_the_source(name):
    source = Path(companion.__file__).parent / FAULTS[name]["file"]
    assert source.read_text(encoding="utf-8").count(FAULTS[name]["old"]) == 1
