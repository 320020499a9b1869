import subprocess
import sys

import numpy as np
import pytest

from companion import clicks, nash

QUADRATIC = clicks.Quadratic(5)
MARKET = clicks.Market([0.75, 0.7, 0.6], 10_000, QUADRATIC)
LOW = clicks.Market([0.3, 0.275], 50_000, QUADRATIC)


class Suspicious(clicks.Mechanism):
    """Shows both arms in turn for half the time, and then the one whose click rate was closer to a half."""

    def start(self, market):
        return np.zeros(2), market.horizon // 2

    @staticmethod
    def choose(state, round, draw):
        clicked, trial = state
        return round % 2 if round < trial else clicks.best_arm(-np.abs(clicked - trial / 4), draw)

    @staticmethod
    def update(state, round, arm, clicked, reward):
        state[0][arm] += clicked and round < state[1]


class Chase(clicks.UtilityOracle):
    """Shows arm 0 if the first two rates are close, and else arm 1."""

    def favourites(self, market, rates):
        return np.arange(market.arms) == (np.ptp(rates[:2]) >= 0.3)


class Stray(Suspicious):
    @staticmethod
    def choose(state, round, draw):
        return 2


def largest_gain(game, profile):
    """A second opinion on a profile, from a fine grid: the largest gain less four standard errors."""
    gains = []
    for arm, rate in enumerate(profile):
        curve = game.payoff_curve(profile, arm, [rate, *np.linspace(0, 1, 41)], runs=200, rng=1)
        gains.append((curve.mean - curve.mean[0] - 4 * np.hypot(curve.stderr, curve.stderr[0])).max())
    return max(gains)


@pytest.mark.parametrize("mechanism", [clicks.UCBS(), clicks.LikelihoodScreening()])
@pytest.mark.parametrize(
    "market",
    [
        clicks.Market([0.6], 5000, QUADRATIC),
        clicks.Market([0.7, 0.4], 30, QUADRATIC),
        clicks.Market([0.6] * 20, 5000, QUADRATIC),
        pytest.param(
            clicks.Market([0.8, 0.7], 5000, QUADRATIC, target=lambda value: 3.6 * value * (1 - value)),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_solutions_survive_a_second_opinion(market, mechanism):
    game = clicks.Game(market, mechanism)
    found = game.solve(rng=0)
    assert found.check.bound <= found.check.tolerance <= np.sqrt(market.horizon) / 10
    if market.arms < 20:
        assert largest_gain(game, found.profile) <= found.check.tolerance
    else:
        assert np.ptp(found.profile) == 0


def test_being_removed_pays_unless_the_fallback_shows_nothing():
    assert clicks.bounds.removal_pays(LOW)
    uniform, nothing = (clicks.Game(LOW, clicks.UCBS(fallback=fallback)) for fallback in ("uniform", "nothing"))
    assert np.array_equal(uniform.solve(rng=0).profile, [1, 1])
    mended = nothing.solve([1, 1], rng=0).profile
    assert np.all((mended > LOW.targets) & (mended < 0.45))
    check = uniform.check(mended, rng=0)
    assert (check.holds, check.deviation) == (False, 1)


@pytest.mark.slow
def test_weak_and_strong_regret_differ_where_equilibria_do():
    game = clicks.Game(clicks.Market([0.4, 0.39], 10_000, QUADRATIC), clicks.LikelihoodScreening())
    found = game.regret_range(starts=2, rng=0)
    assert found.strong.mean > 10 * found.weak.mean > 0
    assert "estimated" in repr(found)


def test_a_game_with_no_pure_equilibrium_and_too_many_arms_to_mix_raises():
    game = clicks.Game(clicks.Market([0.5] * 4, 10, QUADRATIC), Chase())
    with pytest.raises(nash.NoEquilibriumFound) as failure:
        game.solve(runs=10, rng=0)
    assert failure.value.check.gain > 1


def test_the_check_reports_a_gain_that_is_really_there():
    game = clicks.Game(MARKET, clicks.UCBS())
    check = game.check(MARKET.targets, rng=0)
    curve = game.payoff_curve(MARKET.targets, check.player, [MARKET.targets[check.player], check.deviation], rng=1)
    assert not check.holds
    assert check.bound > check.gain == pytest.approx(np.diff(curve.mean)[0], rel=0.1)


def test_under_ucb_every_arm_wants_rate_one():
    assert np.array_equal(clicks.Game(MARKET, clicks.UCB()).best_responses(MARKET.targets, runs=50, rng=0), [1, 1, 1])


def test_identical_arms_earn_the_same():
    market = clicks.Market([0.5] * 3, 10, QUADRATIC)
    payoffs = clicks.Game(market, clicks.UCB()).payoffs([0.8] * 3, runs=20_000, rng=0)
    assert np.all(np.abs(payoffs.mean - 8 / 3) < 5 * payoffs.stderr)


def test_a_mixed_profile_averages_its_outcomes():
    game = clicks.Game(MARKET, clicks.UCBS())
    mixed = nash.MixedProfile([[0.8, 1.0], [0.8], [0.7]], [[0.25, 0.75], [1], [1]])
    estimate = game.regret(mixed, runs=4000, rng=0)
    parts = sum(chance * game.regret(rates, rng=1).mean for chance, rates in mixed.outcomes())
    assert abs(estimate.mean - parts) < 5 * estimate.stderr
    assert set(game.simulate(mixed, runs=30, rng=0).rates[:, 0]) == {0.8, 1.0}
    assert not game.check(mixed, runs=50, rng=0).holds


@pytest.mark.parametrize("mechanism", [clicks.UCBS(fallback="nothing"), clicks.LikelihoodScreening(None, "nothing")])
def test_a_trace_ends_where_the_loop_removed_the_arm(mechanism):
    game = clicks.Game(clicks.Market([0.5, 0.4], 10_000, QUADRATIC), mechanism)
    played = game.simulate([0.9, 0.8], runs=10, rng=0)
    assert np.all(played.arms[:, -1] == clicks.NOBODY)
    assert played.regret.sum(axis=1).mean() == pytest.approx(game.regret([0.9, 0.8], runs=10, rng=0).mean)
    for run in range(10):
        trace = game.trace(played, 0, run)
        assert trace.removal == np.flatnonzero(played.arms[run] == 0)[-1]
        if type(mechanism) is clicks.UCBS:
            outside = trace.rate_interval[0] > game.market.desired_rate(trace.value_interval[1])
            assert np.flatnonzero(outside).tolist() == [len(outside) - 1]


def test_a_users_mechanism_gets_every_call():
    game = clicks.Game(clicks.Market([0.5, 0.5], 40, QUADRATIC), Suspicious())
    assert game.payoffs([0.5, 1.0], rng=0).mean == pytest.approx([15, 10], abs=0.3)
    found = game.solve(runs=100, rng=0, tolerance=1.5)
    assert largest_gain(game, found.profile) <= 1.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: game.payoffs([1, 1]), "profile"),
        (lambda game: game.regret([1, 1, 1.5]), r"profile\[2\]"),
        (lambda game: game.payoffs(nash.MixedProfile([[2.0]] * 3, [[1]] * 3)), "strategies"),
        (lambda game: game.payoffs([1, 1, 1], runs=0), "runs"),
        (lambda game: game.simulate([1, 1, 1], runs=10**6), "runs × horizon"),
        (lambda game: game.payoff_curve([1, 1, 1], 3, [0.5]), "arm"),
        (lambda game: game.check([1, 1, 1], tolerance=-1), "tolerance"),
        (lambda game: clicks.Game(game.market, clicks.UCB), "mechanism"),
        (lambda game: clicks.Game(LOW, Stray()).simulate([1, 1]), "choose must return"),
        (lambda game: clicks.UCBS(false_removal=1), "false_removal"),
        (lambda game: clicks.LikelihoodScreening(fallback="none"), "fallback"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(clicks.Game(MARKET, clicks.UCB()))


def test_importing_the_game_loads_nothing_heavy():
    code = "import sys, companion.clicks; assert not {'numba', 'matplotlib', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
