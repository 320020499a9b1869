import subprocess
import sys

import pytest

from companion import cli


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_help_loads_nothing_heavy(command):
    script = f"""
import sys
from companion import cli
try:
    cli.main([{command!r}, "--help"])
except SystemExit as stop:
    heavy = {{"pandas", "matplotlib", "numba", "sklearn", "duckdb", "nbgrader", "jupytext"}} & set(sys.modules)
    sys.exit(stop.code or ", ".join(heavy) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(f"usage: companion {command}")


@pytest.mark.parametrize("arguments", [[], ["nothing"], ["criteria"], ["criteria", "x", "--producers", "few"]])
def test_bad_usage_takes_one_line(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        cli.main(arguments)
    assert stop.value.code == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("companion: error: ")


def test_a_missing_extra_takes_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "charset_normalizer", None)
    (file := tmp_path / "ratings.csv").write_text("1,1,1\n")
    assert cli.main(["criteria", str(file), "--producers=2", "--cost-exponent=3", f"--out={tmp_path / 'out'}"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert '[data] extra: run `pip install ".[data]"` in a copy' in line
