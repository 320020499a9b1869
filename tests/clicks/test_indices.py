"""The indices against their formulas, what a fine does to a weak arm, and the solver where clicks are rare."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import clicks
from companion.clicks import indices
from companion.results.tables import clicks_rare

MARKET = clicks.Market([0.8, 0.4], 5000, clicks.Quadratic(5))
HUMP = clicks.Market([0.8], 5000, clicks.Quadratic(5), target=lambda value: 3 * value * (1 - value))
outcomes = st.lists(st.sampled_from([(1, 0, 0), (1, 1, 0), (1, 1, 1)]), min_size=1, max_size=60)


def formula(market, pulls, hits, rewards, index, fine):
    horizon, value = market.horizon, rewards / hits
    bonus = np.sqrt(np.log(horizon / hits) / (2 * hits) if index == "moss" else 2 * np.log(horizon) / hits)
    return value + bonus - fine * (hits / pulls - market.desired_rate(value)) ** 2


@pytest.mark.parametrize("kind", [clicks.UCB, clicks.UCBS, clicks.LikelihoodScreening])
@pytest.mark.parametrize(("index", "fine"), [("moss", 0), ("moss", 0.25), ("ucb", 2)])
def test_each_round_shows_an_arm_of_highest_index(kind, index, fine):
    played = clicks.Game(MARKET, kind(index=index, fine=fine)).simulate([0.88, 0.5], rng=0)
    shown = played.arms[0][:, None] == np.arange(2)
    pulls, hits, rewards = ((shown * each).cumsum(axis=0) for each in (1, played.clicks.T, played.rewards.T))
    known = np.flatnonzero(hits[:-1].all(axis=1))
    scores = formula(MARKET, pulls[known], hits[known], rewards[known], index, fine)
    np.testing.assert_allclose(scores[shown[known + 1]], scores.max(axis=1), rtol=1e-12)


@given(outcomes, outcomes, st.sampled_from([MARKET, HUMP]), st.booleans(), st.sampled_from([0.0, 0.25, 50.0]))
def test_no_index_on_the_way_lies_below_a_leaps_bound(earlier, later, market, moss, fine):
    before = np.sum([(1, 1, 1), *earlier], axis=0, dtype=float)
    way, settings = before + np.cumsum(later, axis=0), (np.log(market.horizon), moss, fine, 3.0)
    final, lowest = indices.index_over_leap(tuple(before), tuple(way[-1]), settings, market.curve)
    heights = formula(market, *way.T, "moss" if moss else "ucb", fine)
    assert final == pytest.approx(heights[-1])
    assert lowest <= heights.min()


def test_only_a_fine_makes_a_weak_arm_mind_its_rate():
    def lost_by_exaggerating(fine):
        game = clicks.Game(MARKET, clicks.UCB(index="moss", fine=fine))
        honest, loud = game.payoff_curve(MARKET.targets, 1, [MARKET.targets[1], 1], runs=500, rng=0).mean
        return 1 - loud / honest

    assert abs(lost_by_exaggerating(0)) < 0.01 < 0.15 < lost_by_exaggerating(0.25)


def test_rate_one_is_not_taken_for_dominant_under_a_fine():
    game = clicks.Game(MARKET, clicks.UCB(index="moss", fine=1))
    assert not game.check([1, 1], runs=100, rng=0).holds
    assert game.solve(runs=100, rng=0).profile[1] < 0.7


@pytest.mark.parametrize(("settings", "name"), [({"index": "MOSS!"}, "index"), ({"fine": -1}, "fine")])
def test_bad_settings_are_named(settings, name):
    for kind in (clicks.UCB, clicks.UCBS, clicks.LikelihoodScreening):
        with pytest.raises(ValueError, match=name):
            kind(**settings)


@pytest.mark.parametrize("settings", [{"index": "moss"}, {"fine": 0.25}])
def test_the_theorem_is_not_claimed_for_another_index(settings):
    with pytest.raises(ValueError, match="for this theorem"):
        clicks.bounds.sharpness(clicks.Game(MARKET, clicks.UCBS(floor=0.3, **settings)))


@pytest.mark.parametrize("best_target", [0.002, 0.01])
def test_a_check_finds_a_small_exaggeration_where_clicks_are_rare(best_target):
    """Rates 10% above these targets gain several tolerances, and rates 0.02 above them lose nearly everything."""
    market = clicks_rare.market(best_target, round(3000 / best_target))
    check = clicks.Game(market, clicks.LikelihoodScreening(fallback="nothing")).check(market.targets, runs=20, rng=0)
    assert not check.holds
    assert 1.05 < check.deviation / market.targets[check.player] < 2


def test_a_subclass_may_move_every_index():
    class Ageing(clicks.UCB):
        compiled = False

        @staticmethod
        def update(state, round, arm, clicked, reward):
            state.indices[:] += 0.002
            clicks.UCB.update(state, round, arm, clicked, reward)

    class Searching(Ageing):
        @staticmethod
        def choose(state, round, draw):
            return clicks.best_arm(state.indices, draw)

    played = (clicks.Game(MARKET, kind(index="moss")).simulate([0.9, 0.5], rng=0).arms for kind in (Ageing, Searching))
    np.testing.assert_array_equal(*played)
