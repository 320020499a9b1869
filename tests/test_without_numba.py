"""Where Numba cannot be imported, every built-in rule runs in plain Python, silently, with the same results."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from companion import clicks, content

RULES = {
    "LinHedge": content.LinHedge(0.5, 0.1),
    "LinEXP3": content.LinEXP3(0.5, 0.3),
    "PunishHedge": content.PunishHedge(0.3, 0.1, 0.1),
    "PunishLinDirectionHedge": content.PunishLinDirectionHedge(0.3, [1], 0.1, 0.1),
    "PunishUserUtility": content.PunishUserUtility([[0.3], [0.3]]),
    "SpotCheck": content.SpotCheck(0.3, noise=0.1),
    "EvidenceScreen": content.EvidenceScreen(0.3, noise=0.1, false_removal=0.1),
    "UCB": clicks.UCB(),
    "UCBS": clicks.UCBS(false_removal=0.9),
    "LikelihoodScreening": clicks.LikelihoodScreening(false_removal=0.5),
    "ValueOracle": clicks.ValueOracle(),
    "UtilityOracle": clicks.UtilityOracle(),
}
WITHOUT_NUMBA = """
import pickle, runpy, sys
sys.modules["numba"] = None  # so that importing it fails
sys.stdout.buffer.write(pickle.dumps(runpy.run_path(sys.argv[1])["results"](sys.argv[2])))
"""


def results(name):
    rule = RULES[name]
    if isinstance(rule, clicks.Mechanism):
        game = clicks.Game(clicks.Market([0.3, 0.2], 80, clicks.Quadratic(5)), rule)
        profile = [0.35, 0.95]  # the screens often remove arm 1
    else:
        game = content.Game(content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2), rule)
        profile = np.full(game.market.shape, 0.35)
    played, check = game.simulate(profile, runs=3, rng=0), game.check(profile, runs=10, rng=0)
    found = {"payoffs": game.payoffs(profile, runs=10, rng=0).mean, "check": [check.holds, check.gain, check.bound]}
    if isinstance(rule, clicks.UCB):
        found["trace"] = game.trace(played, arm=1).statistic
    return found | {name: value for name, value in vars(played).items() if isinstance(value, np.ndarray)}


@pytest.mark.parametrize("name", RULES)
def test_plain_python_gives_the_compiled_results(name):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", WITHOUT_NUMBA, __file__, name]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    plain, compiled = pickle.loads(done.stdout), results(name)
    assert plain.keys() == compiled.keys() > {"payoffs", "check", "rewards"}
    for key in compiled:
        np.testing.assert_allclose(plain[key], compiled[key], rtol=1e-7, atol=1e-10, err_msg=key)
