"""The package works outside the checkout, and brings none of the book's tools with it."""

import os
import shutil
import subprocess
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
USE = """
import importlib.util, pathlib, sys
import companion
from companion import content, results, show

assert pathlib.Path(companion.__file__).is_relative_to(sys.prefix)
assert not importlib.util.find_spec("jupyter_book") and not importlib.util.find_spec("sphinx")
market = content.Market([[1, 0], [0, 1]], producers=2, horizon=20, discount=0.9, cost_exponent=2)
game = content.Game(market, content.LinHedge(0.1, 0.1))
equilibrium = game.solve()
assert equilibrium.check.holds
show.effort(game, equilibrium.profile).savefig("effort.pdf")
"""


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads the dependencies; set CI=true to run it")
def test_a_wheel_and_a_git_address_both_install(tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")

    def run(program, *arguments):
        outcome = subprocess.run([scripts / program, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr

    run("pip", "wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
    for source in [*tmp_path.glob("dist/*.whl"), f"git+{ROOT.as_uri()}"]:
        run("pip", "install", "--no-compile", source)
        run("python", "-c", USE)
        run("companion", "--help")
        run("pip", "uninstall", "--yes", "creators-and-the-algorithm")
        assert not shutil.which("companion", path=scripts)
