"""Thresholds, promises in the plane and the welfare bounds of a few users need only NumPy."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from companion import content
from companion.content import bounds
from companion.content.criteria.groups import MOST_EXACT_USERS, Audience

WITHOUT_SCIPY = """
import pickle, runpy, sys
sys.modules["scipy"] = sys.modules["numba"] = None  # so that importing them fails
sys.stdout.buffer.write(pickle.dumps(runpy.run_path(sys.argv[1])["results"]()))
"""


def results():
    settings = {"producers": 3, "horizon": 5, "discount": 0.9, "cost_exponent": 4}
    line, plane = content.Market([[1]], **settings), content.Market([[1, 0], [2, 1], [0, 1]], **settings)
    found = [bounds.welfare_ceiling(plane), bounds.relaxed_welfare(plane), content.limit_welfare(plane).welfare]
    for market, rule in [
        (line, content.PunishHedge(0.8, 0.1, 0.1)),
        (plane, content.PunishLinDirectionHedge(0.3, plane.mean_direction, 0.5, 0.1)),
        (plane, content.PunishUserUtility([[0.5, 0.1], [0, 0.5], [0, 0]])),
    ]:
        game = content.Game(market, rule)
        profile = game.solve(rng=0).profile
        assert game.check(profile, rng=0).holds
        found.append(game.average_welfare(profile).mean)
    return found


def test_numpy_alone_gives_the_same_results():
    done = subprocess.run([sys.executable, "-c", WITHOUT_SCIPY, __file__], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert pickle.loads(done.stdout) == pytest.approx(results())


@pytest.mark.parametrize("count", [2, MOST_EXACT_USERS, MOST_EXACT_USERS + 1])
def test_groups_are_summed_alike_for_few_users_and_many(count):
    rng = np.random.default_rng(count)
    users, weights = rng.random((count, 3)), rng.dirichlet([1] * count)
    labels = np.resize([3, 0, 1], count)  # group 2 is empty
    mass, moments = Audience(users, weights).groups(labels)
    np.testing.assert_allclose(mass, [weights[labels == group].sum() for group in range(4)])
    np.testing.assert_allclose(moments, [weights[labels == group] @ users[labels == group] for group in range(4)])


@pytest.mark.parametrize("count", [1, 2, 5])
def test_the_cheapest_content_in_the_plane_is_the_projection_on_the_users_cone(count):
    from scipy.optimize import nnls

    rng = np.random.default_rng(count)
    for users in rng.random((count, 2)), np.resize(np.eye(2), (count, 2)):
        criteria = np.vstack([rng.random((20, 2)), np.eye(2), np.zeros(2), users])
        market = content.Market(users, producers=len(criteria), horizon=2, discount=0.9, cost_exponent=2)
        projections = [nnls(market.users.T, criterion)[0] @ market.users for criterion in criteria]
        np.testing.assert_allclose(content.PunishUserUtility(criteria).cheapest(market), projections, atol=1e-12)
