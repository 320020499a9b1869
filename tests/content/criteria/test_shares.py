import numpy as np
import pytest

from companion.content import Market
from companion.content.criteria import SLACK, favourites
from companion.content.criteria.shares import largest_feasible

USERS = np.array([[1, 0], [0.6, 0.8], [0, 1]])


def test_ties_share_a_user_evenly():
    shares = favourites(USERS, np.array([[0.8, 0], [0, 0.6], [0, 0]]))
    assert shares.tolist() == [[1, 0, 0], [0.5, 0.5, 0], [0, 1, 0]]


def test_a_user_who_likes_nothing_is_shared_with_idle_producers():
    assert favourites(USERS, np.array([[1.0, 0], [0, 0]]))[2].tolist() == [0.5, 0.5]


@pytest.mark.parametrize(("lead", "share"), [(SLACK / 2, 0.5), (2 * SLACK, 1)])
def test_slack_separates_a_tie_from_a_lead(lead, share):
    assert favourites(USERS[:1], np.array([[0.5 + lead, 0], [0.5, 0]]))[0, 0] == share


@pytest.mark.parametrize("lead", [0, 1e-12, 1e-10, 2e-9, 5e-8, 1e-6, 0.1])
@pytest.mark.parametrize("scale", [1, 0.5, 0.02])
def test_affordable_criteria_stay_feasible_when_scaling_creates_a_tie(lead, scale):
    market = Market(USERS, producers=3, horizon=2, discount=0.9, cost_exponent=3)
    welfare, vectors = largest_feasible(market, np.array([[0.8 + lead, 0], [0, 0.6], [0.1, 0.1]]))
    assert len(vectors) == 2
    assert welfare == pytest.approx(market.weights @ (USERS @ vectors.T).max(axis=1))
    assert np.all(market.cost(vectors) <= 0.9 * market.weights @ favourites(USERS, scale * vectors))
