"""Checks and equilibria under LinHedge."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import THREE_USERS, gain_of, market, markets, problem_of, random_profile, seeds

from companion import content, learning, nash
from companion.content import bounds
from companion.content.contest.grid import best_steps
from companion.content.rules import hedge_proof

FAILING = [
    (market(horizon=50), 0.5),
    (market(), 2),
    (market(producers=5), 1),
    (market(np.eye(2), cost_exponent=4), 2),
    (market(producers=10, cost_exponent=1.5), 1.2),
]


def hedge(market, rate):
    return content.Game(market, content.LinHedge(rate, 0.1))


@pytest.mark.parametrize(("market", "rate"), FAILING)
def test_a_failing_candidate_never_comes_back(market, rate):
    game = hedge(market, rate)
    candidate = bounds.symmetric_candidate(game)
    assert not bounds.certified(game)
    assert not game.check(candidate).holds
    try:
        profile = game.solve(start=candidate).profile
    except nash.NoEquilibriumFound as failure:
        assert not failure.check.holds  # noqa: PT017
    else:
        assert isinstance(profile, nash.MixedProfile) or np.abs(profile - candidate).max() > 0.05


@given(markets(), st.floats(0, 3))
def test_search_finds_no_gain_where_the_certificate_holds(market, rate):
    game = hedge(market, rate)
    while not bounds.certified(game):
        game = hedge(market, game.algorithm.learning_rate * 0.9)
    check = problem_of(game, bounds.symmetric_candidate(game), 0, runs=2).check()  # bypasses the certificates
    assert check.evidence != "proof"
    assert check.holds


@pytest.mark.parametrize(("producers", "bend"), [(2, 0.066244), (3, 0.089343), (5, 0.096149), (10, 0.086703)])
def test_the_certificates_constants(producers, bend):
    assert hedge_proof.sharpest_bend(producers) == pytest.approx(bend, abs=1e-6)


@given(markets(), seeds, st.floats(0, 4))
def test_the_reported_deviation_earns_the_reported_gain(market, seed, rate):
    game, profile = hedge(market, rate), random_profile(market, seed)
    check = game.check(profile, tolerance=1e-4)
    assert gain_of(game, profile, check.player, check.deviation) == pytest.approx(check.gain, abs=1e-10)
    assert check.gain <= check.bound


@given(markets(dimensions=(1, 1), horizon=(3, 3)), seeds, st.floats(0, 8))
def test_no_strategy_on_a_plain_grid_beats_the_best_response(market, seed, rate):
    game, profile = hedge(market, rate), random_profile(market, seed)
    best = gain_of(game, profile, 0, game.best_responses(profile)[0])
    efforts = np.linspace(0, 1.5, 9)
    assert all(gain_of(game, profile, 0, [[x], [y], [0]]) <= best + 1e-7 for x in efforts for y in efforts)


@given(seeds, st.integers(1, 40), st.integers(1, 15), st.sampled_from([1, 1.5, 3]))
def test_divide_and_conquer_finds_every_best_step(seed, states, width, exponent):
    later, costs = np.random.default_rng(seed).normal(size=states + width - 1), (np.arange(width) / 5) ** exponent
    plain = (np.lib.stride_tricks.sliding_window_view(later, width) - costs).max(axis=1)
    assert best_steps(later, costs)[0] == pytest.approx(plain)


@pytest.mark.parametrize("audience", [{}, THREE_USERS])
@pytest.mark.parametrize("factor", [0, 1.2])
def test_a_profile_wrong_in_one_late_round_is_rejected(audience, factor):
    game = hedge(market(**audience, horizon=2000), 0.1)
    profile = game.solve().profile
    profile[1, 1499] *= factor
    check = game.check(profile)
    assert not check.holds
    assert check.round == 1500
    assert check.gain < 1e-12 < 1e-4 < check.round_gain


def test_a_long_horizon_solves_in_linear_memory_without_overflow_or_underflow():
    def peak(horizon):
        game = hedge(market(**THREE_USERS, producers=3, horizon=horizon), learning.decaying_rates(horizon, 0.3))
        tracemalloc.start()
        with np.errstate(all="raise"):
            found = game.solve()
            assert np.isfinite(game.payoffs(found.profile).mean).all()
        assert found.check.evidence == "proof"
        assert found.profile[:, -2].min() > 0
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(100_000) < 12 * peak(10_000)


@pytest.mark.parametrize("changes", [{"producers": 1}, {"horizon": 1}, {"cost_exponent": 1}])
@pytest.mark.parametrize("algorithm", [content.LinHedge(0.3, 0.1), content.LinEXP3(0.3, 0.1)])
def test_nobody_works_without_a_rival_a_future_or_cheap_first_units(changes, algorithm):
    game = content.Game(market(**THREE_USERS, **changes), algorithm)
    profile = game.solve(rng=0).profile
    assert profile.max() < 1e-9
    assert game.average_welfare(profile, rng=0).mean < 1e-9


def test_an_uneven_start_leads_to_the_asymmetric_equilibrium():
    game = hedge(market(producers=3), 1)
    symmetric = game.solve().profile
    uneven = game.solve(start=symmetric * np.array([1.2, 1.2, 0.3])[:, None, None]).profile
    assert symmetric[:, 0, 0] == pytest.approx(0.551, abs=1e-3)
    assert uneven[:, 0, 0] == pytest.approx([0.606, 0.606, 0.263], abs=1e-3)


@pytest.mark.parametrize(("rate", "welfare"), [(2, 0.505), (4, 0.515), (16, 0.514)])
def test_mixed_equilibria(rate, welfare):
    game = hedge(market(), rate)
    found = game.solve()
    assert found.check.evidence == "bracket"
    assert game.average_welfare(found.profile).mean == pytest.approx(welfare, abs=0.003)
    response = found.profile.replacing(0, found.check.deviation)
    gain = game.payoffs(response).mean[0] - game.payoffs(found.profile).mean[0]
    assert gain == pytest.approx(found.check.gain, abs=1e-10)


def test_a_mixture_with_waste_in_a_late_round_is_rejected():
    game = hedge(market(horizon=100), 0.01)
    strategy = game.solve().profile[0]
    wasteful = strategy + (np.arange(100) == 95)[:, None]
    check = game.check(nash.MixedProfile([[strategy, wasteful], [strategy]], [[0.5, 0.5], [1]]))
    assert (check.holds, check.round) == (False, 96)
    assert check.round_gain == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    "algorithm",
    [
        content.LinHedge(0.1, 0.1),
        content.PunishLinDirectionHedge(0.1, [1, 1], 0.15, 0.1),
        content.PunishUserUtility([[0.5, 0], [0, 0.5]]),
    ],
)
def test_a_best_response_is_best_in_late_rounds_too(algorithm):
    game = content.Game(market(np.eye(2), horizon=500), algorithm)
    equilibrium = game.solve(tolerance=1e-4).profile
    spoilt = equilibrium.copy()
    spoilt[0, 300:] *= 1.5
    assert game.best_responses(spoilt)[0] == pytest.approx(equilibrium[0], abs=1e-3)
