"""Each bound against computed equilibria or deviations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import market, markets, random_profile, seeds
from scipy.special import softmax

from companion import content, learning
from companion.content import bounds

ROUNDING = 1e-6


def efforts(profile):
    return np.linalg.norm(profile, axis=-1)


def extra_share(game, profile, other):
    return game.shares(profile).mean[0] - game.shares([other, *profile[1:]]).mean[0]


@given(seeds, st.integers(1, 5), st.sampled_from([0.01, 1, 10]))
def test_lemma_13(seed, producers, scale):
    first, second = np.random.default_rng(seed).random((2, producers)) * scale
    sharp = bounds.sharp_softmax_change(first, second)
    assert softmax(first)[0] - softmax(second)[0] <= sharp + 1e-15
    assert 4 * sharp <= bounds.softmax_change(first, second) + 1e-12


def test_lemma_13s_quarter_is_attained():
    assert softmax([1e-4, 0])[0] - 0.5 == pytest.approx(bounds.sharp_softmax_change([1e-4, 0], [0, 0]))


@given(markets(), seeds, st.floats(0, 5))
def test_lemma_3_for_hedge(market, seed, rate):
    game, profile = content.Game(market, content.LinHedge(rate, 0.1)), random_profile(market, seed)
    other = random_profile(market, seed + 1)[0]
    assert (extra_share(game, profile, other) <= bounds.hedge_influence(game, profile[0], other) / 4 + 1e-12).all()


@given(markets(producers=(1, 3), horizon=(2, 4)), seeds, st.floats(0, 5), st.integers(0, 2))
def test_lemma_3_for_tabular_exp3(market, seed, rate, parting):
    game, profile = content.Game(market, content.LinEXP3(rate, 0.1, "tabular")), random_profile(market, seed)
    other = profile[0] * (np.arange(market.horizon) != parting)[:, None]
    assert (extra_share(game, profile, other) <= bounds.exp3_influence(game, profile, 0, other) / 4 + 1e-12).all()


def test_the_linear_estimator_breaks_lemma_3():
    game = content.Game(market([[0, 1], [0.6, 0.8], [1, 0]], [0.8, 0.01, 0.19], horizon=2), content.LinEXP3(100, 0.1))
    idle, other = np.zeros(game.market.shape), [[1, 0], [0, 0]]
    assert bounds.exp3_influence(game, idle, 0, other)[1] == 0
    assert extra_share(game, idle, other)[1] == pytest.approx(0.023254, abs=1e-6)


@given(markets(), seeds, st.floats(0, 6))
def test_lemma_15_and_theorem_1_hold_for_every_best_response(market, seed, scale):
    game = content.Game(market, content.LinHedge(learning.decaying_rates(market.horizon, scale), 0.1))
    spent = efforts(game.best_responses(random_profile(market, seed)))
    assert (spent <= bounds.any_effort(market)).all()
    assert (spent <= bounds.sharp_hedge_effort(game) + 1e-4).all()
    assert (bounds.sharp_hedge_effort(game) <= bounds.hedge_effort(game)).all()


@given(markets(producers=(2, 2), exponents=(1.5, 2, 3)))
def test_two_producers_attain_the_sharp_bound(market):
    game = content.Game(market, content.LinHedge(0.05, 0.1))
    spent = efforts(game.solve().profile)[0]
    factor = (4 * market.cost_exponent / market.agreement) ** (1 / (market.cost_exponent - 1))
    assert spent == pytest.approx(bounds.sharp_hedge_effort(game))
    assert spent * factor == pytest.approx(bounds.hedge_effort(game))


@given(markets(producers=(1, 3), horizon=(1, 3)), st.floats(0, 0.5), st.sampled_from(["linear", "tabular"]))
def test_theorem_2(market, rate, estimator):
    game = content.Game(market, content.LinEXP3(rate, 0.1, estimator))
    assert (efforts(game.solve().profile) <= bounds.exp3_effort(game) + ROUNDING).all()


@given(markets())
def test_theorem_2s_bound_is_the_papers_fraction(market):
    beta, c, left = market.discount, market.cost_exponent, np.arange(market.horizon)[::-1]
    fraction = (
        beta ** (1 + 1 / c) * (1 - beta**left * (left + 1) + beta ** (left + 1) * left) / (1 - beta) ** (2 + 1 / c)
    )
    bound = bounds.exp3_effort(content.Game(market, content.LinEXP3(0.3, 0.1)))
    assert bound**c == pytest.approx(0.3 * market.producers * 0.9 * fraction)


@pytest.mark.parametrize("producers", [2, 3, 10])
def test_zero_effort_survives_exactly_up_to_its_rate(producers):
    setting = market(producers=producers, cost_exponent=1)
    rate = bounds.zero_effort_rate(setting, 0.1)
    below, above = (content.Game(setting, content.LinHedge(rate * factor, 0.1)) for factor in (0.999, 1.001))
    assert below.check(np.full(setting.shape, 1e-12)).holds
    assert not above.check(np.zeros(setting.shape)).holds
    assert (rate == pytest.approx(bounds.first_order_rate(setting, 0.1))) is (producers == 2)


def test_a_theorem_refuses_a_game_outside_its_hypotheses():
    with pytest.raises(ValueError, match="non-increasing"):
        bounds.hedge_effort(content.Game(market(horizon=2), content.LinHedge([0.1, 0.2], 0.1)))
    with pytest.raises(ValueError, match="must be LinHedge, got LinEXP3"):
        bounds.hedge_effort(content.Game(market(), content.LinEXP3(0.1, 0.1)))
