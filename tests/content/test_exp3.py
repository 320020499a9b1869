"""Checks and equilibria under LinEXP3."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import THREE_USERS, gain_of, general, market, markets, problem_of, random_profile, seeds

from companion import budgets, content, learning, nash
from companion.content.play.evaluator import Evaluator
from companion.content.solver import Solver


@given(markets(producers=(1, 3), horizon=(1, 4)), seeds, st.sampled_from(["linear", "tabular"]))
def test_the_backward_pass_gives_the_finite_differences(market, seed, estimator):
    algorithm = content.LinEXP3(learning.decaying_rates(market.horizon, 2), 0.2, estimator)
    profile, shortcuts = random_profile(market, seed), algorithm.shortcuts(market)
    evaluator = Evaluator(market, algorithm, replace(shortcuts, gradient=None))
    plain = Solver(evaluator).problem(nash.MixedProfile.certain(profile), 0, None).benefits(profile[0])
    assert shortcuts.gradient(profile, 0)[1] == pytest.approx(plain, abs=1e-5)


def test_sampled_gradients_are_near_the_exact_one(monkeypatch):
    setting, algorithm = market(horizon=4), content.LinEXP3(2, 0.1)
    profile = np.full(setting.shape, 0.5)
    exact = algorithm.shortcuts(setting).gradient(profile, 0)[1]
    assert exact[0, 0] == pytest.approx(0.472, abs=5e-4)
    monkeypatch.setattr("companion.budgets.MOST_REPLAYED_ROUNDS", 0)
    sampled = problem_of(content.Game(setting, algorithm), profile, 0, runs=400_000).benefits(profile[0])
    assert sampled == pytest.approx(exact, abs=0.015)
    assert np.abs(sampled - exact).max() > 1e-6


@pytest.mark.parametrize("estimator", ["linear", "tabular"])
def test_a_statistical_equilibrium_is_near_the_exact_one(estimator, monkeypatch):
    setting, algorithm = market(**THREE_USERS, horizon=5), content.LinEXP3(1, 0.1, estimator)
    exact_game = content.Game(setting, algorithm)
    exact = exact_game.solve()
    monkeypatch.setattr("companion.budgets.MOST_REPLAYED_ROUNDS", 0)
    sampled = content.Game(setting, algorithm).solve(rng=0)
    assert (exact.check.evidence, sampled.check.evidence) == ("search", "statistical")
    assert sampled.profile == pytest.approx(exact.profile, abs=0.005)
    assert exact_game.check(sampled.profile).gain <= sampled.check.tolerance


def test_the_exact_shortcut_finds_the_general_paths_gain():
    setting, algorithm = market(horizon=3), content.LinEXP3(2, 0.1)
    profile = random_profile(setting, 0)
    plain = content.Game(setting, general(algorithm)).check(profile)
    assert content.Game(setting, algorithm).check(profile).gain == pytest.approx(plain.gain, abs=1e-7)


@pytest.fixture(scope="module")
def solved():
    users = [[1, 0, 0], [0.6, 0.8, 0], [0, 0.5, 1], [1, 1, 1]]
    game = content.Game(market(users, producers=5, horizon=200), content.LinEXP3(learning.decaying_rates(200), 0.1))
    return game, game.solve(rng=0).profile


@pytest.mark.slow
def test_the_equilibrium_holds_on_other_random_numbers(solved):
    game, profile = solved
    assert game.check(profile, rng=1).holds


@pytest.mark.parametrize("factor", [0.8, 1.2])
def test_a_profile_a_fifth_off_is_rejected(solved, factor):
    game, profile = solved
    check = game.check(factor * profile, rng=1)
    assert check.gain > check.tolerance
    plain = gain_of(game, factor * profile, check.player, check.deviation, runs=20_000, rng=2)
    assert plain == pytest.approx(check.gain, abs=3 * (check.bound - check.gain))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("factor", [0, 2])
def test_a_profile_wrong_in_one_late_round_is_rejected(solved, factor, seed):
    game, profile = solved
    profile = profile.copy()
    profile[2, 149] *= factor
    check = game.check(profile, rng=seed)
    assert (check.holds, check.round) == (False, 150)


def test_one_seed_gives_one_equilibrium():
    game = content.Game(market(**THREE_USERS, horizon=12), content.LinEXP3(0.3, 0.1))
    assert np.array_equal(game.solve(rng=3).profile, game.solve(rng=3).profile)


@pytest.mark.parametrize(("exponent", "rate"), [(1, 3), (1, 12), (1.5, 20)])
def test_at_fast_rates_a_simulated_verdict_agrees_with_the_exact_one(exponent, rate, monkeypatch):
    game = content.Game(market(horizon=6, cost_exponent=exponent), content.LinEXP3(rate, 0.1))
    with monkeypatch.context() as simulating:
        simulating.setattr(budgets, "MOST_REPLAYED_ROUNDS", 0)
        found = game.solve(rng=0, tolerance=1e-3)
        off = found.mixed.mean * np.array([0.6, 1.6, 1, 1, 1, 1])[:, None]
        assert found.check.evidence == "statistical"
        assert not game.check(off, rng=0, tolerance=1e-3)
    assert game.check(found.profile, tolerance=1e-3)
    assert not game.check(off, tolerance=1e-3)
