"""The quadrature against plain enumeration, for every kind of contest."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import contests, market, random_mixture, random_profile, seeds

from companion import content
from companion.content.contest.expect import attention
from companion.content.contest.places import attention_at, attention_slopes
from companion.content.play.evaluator import Evaluator


def by_orders(scores, slots):
    """Plackett and Luce: each place goes by a softmax among those who are left."""
    won = np.zeros(len(scores))
    for order in permutations(range(len(scores)), len(slots)):
        left, chance = list(range(len(scores))), 1.0
        for producer in order:
            chance *= np.exp(scores[producer] - np.logaddexp.reduce(scores[left]))
            left.remove(producer)
        won[list(order)] += chance * slots
    return won


@given(seeds, st.integers(1, 6), st.integers(1, 6), st.sampled_from([0, 0.3, 3, 30, 1e4]))
def test_attention_is_that_of_every_order_in_turn(seed, producers, places, spread):
    rng = np.random.default_rng(seed)
    scores = spread * rng.integers(3, size=producers) + rng.integers(2, size=producers) * rng.random()
    slots = np.sort(rng.dirichlet(np.ones(min(places, producers))))[::-1]
    won, slopes = attention(scores, slots)
    assert won == pytest.approx(by_orders(scores, slots), abs=1e-11)
    step = 1e-4 * np.eye(producers)[0]
    assert slopes[0] == pytest.approx(
        (by_orders(scores + step, slots) - by_orders(scores - step, slots))[0] / 2e-4, abs=1e-7
    )


@pytest.mark.parametrize(("producers", "places"), [(30, 10), (1000, 1), (1000, 100), (100, 100)])
def test_a_long_slate_hands_out_exactly_its_attention(producers, places):
    slots = 1 / np.arange(1, places + 1) / places
    scores = np.random.default_rng(0).choice([0, 0.5, 3], producers)
    assert attention(scores, slots)[0].sum() == pytest.approx(slots.sum(), abs=1e-11)


@given(seeds, st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(1, 4))
def test_the_slopes_of_attention_are_its_differences(seed, counts, places):
    rng = np.random.default_rng(seed)
    below, slots = rng.random((len(counts), 5)), np.sort(rng.random(min(places, sum(counts))))[::-1]
    slopes = attention_slopes(list(below), counts, slots, 0)
    for other, nudge in enumerate(1e-6 * np.eye(len(counts))[..., None]):
        up, down = (attention_at(list(below + sign * nudge), counts, slots)[0] for sign in (1, -1))
        assert slopes[other] == pytest.approx((up - down) / 2e-6, abs=1e-7)


@given(contests(), seeds)
def test_pure_profiles_fare_as_in_the_rules_own_rounds(game, seed):
    profile, plain = (
        random_mixture(game, seed, most=1).mean,
        Evaluator(game.market, game.algorithm, content.Shortcuts()),
    )
    shares, welfare = plain.expect(profile)
    assert pytest.approx(shares, abs=1e-11) == game.shares(profile).mean.T
    assert game.welfare(profile).mean == pytest.approx(welfare, abs=1e-11)


@given(contests(), seeds)
def test_mixtures_fare_as_the_mean_of_their_draws(game, seed):
    mixed = random_mixture(game, seed)
    for call in (game.shares, game.welfare, game.payoffs):
        plain = sum(chance * call(pure).mean for chance, pure in mixed.outcomes())
        assert call(mixed).mean == pytest.approx(plain, abs=1e-11)


@given(contests(), seeds, st.sampled_from([1, 3]))
def test_the_reported_deviation_earns_the_reported_gain(game, seed, most):
    mixed = random_mixture(game, seed, most)
    check = game.check(mixed, tolerance=1e-3)

    def payoff(profile):
        return sum(chance * game.payoffs(pure).mean[check.player] for chance, pure in profile.outcomes())

    if check.gain:
        assert payoff(mixed.replacing(check.player, check.deviation)) - payoff(mixed) == pytest.approx(
            check.gain, abs=1e-10
        )
    assert check.gain <= check.bound


def test_the_defaults_are_linhedge():
    setting = market(np.eye(2), producers=3)
    ranking, hedge = (content.Game(setting, rule(0.4, 0.1)) for rule in (content.Ranking, content.LinHedge))
    profile = random_profile(setting, 0)
    assert np.array_equal(ranking.payoffs(profile).mean, hedge.payoffs(profile).mean)
    assert np.array_equal(ranking.solve().profile, hedge.solve().profile)
