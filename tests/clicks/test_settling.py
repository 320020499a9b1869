"""Weak arms, whose rates hardly matter to them and matter a good deal to the platform."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import clicks
from companion.clicks.search import upsets
from companion.estimate import Estimate

QUADRATIC = clicks.Quadratic(5)
SHORT = clicks.Game(clicks.Market([0.6, 0.4, 0.1], 1000, QUADRATIC), clicks.LikelihoodScreening())
LONG = clicks.Game(clicks.Market([0.8, 0.3, 0.2], 5000, QUADRATIC), clicks.UCBS())


@pytest.mark.slow
@pytest.mark.parametrize("game", [SHORT, LONG], ids=["short", "long"])
def test_starts_and_seeds_agree_and_the_error_covers_their_scatter(game):
    found = [game.solve(start, rng=seed) for seed, start in enumerate([None, [1, 1, 1], [0.5, 0.2, 0.9], None])]
    regrets = np.array([game.regret(each.profile, runs=4000, rng=0).mean for each in found])
    assert regrets.max() <= 1.03 * regrets.min()
    for each in found:
        solved, plain = game.regret(each, runs=4000, rng=0), game.regret(each.profile, runs=4000, rng=0)
        assert solved.mean == plain.mean
        assert plain.stderr < solved.stderr < 0.02 * solved.mean
        assert abs(solved.mean - regrets.mean()) <= 3 * solved.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "profiles"),
    [
        (SHORT, [[0.794, 0.66, 0.4], [0.794, 0.75, 0.65], [0.792, 0.7, 0.7], [0.79, 0.7, 0.35]]),
        (LONG, [[0.994, 0.5, 0.5], [0.994, 0.33, 0.22], [0.994, 1, 1], [0.994, 0.7, 0.7], [0.994, 0.9, 0.95]]),
    ],
    ids=["short", "long"],
)
def test_the_regret_range_spans_the_profiles_that_pass(game, profiles):
    span = game.regret_range(starts=1, rng=0)
    passing = [game.regret(each, runs=4000, rng=0).mean for each in profiles if game.check(each, rng=1)]
    assert max(passing) > 1.05 * min(passing)
    assert span.weak.mean <= min(passing)
    assert max(passing) <= span.strong.mean < 3 * span.weak.mean


def test_a_weak_arm_is_held_to_its_own_clicks():
    check = SHORT.check([0.792, 0.703, 0.2], rng=0)
    assert (check.holds, check.player) == (False, 2)
    assert check.tolerance < check.gain < np.sqrt(1000) / 10


@pytest.mark.parametrize("mechanism", [clicks.LikelihoodScreening(), clicks.UCBS()], ids=repr)
def test_weighted_upsets_give_the_plain_gains(mechanism):
    market, rng = clicks.Market([0.7, 0.4, 0.3], 3000, QUADRATIC), np.random.default_rng(0)
    profile = np.array([0.83 if type(mechanism) is not clicks.UCBS else 0.935, 0.65, 0.6])
    movers, moves = np.array([0, 1, 1, 2]), np.array([0.8, 0.45, 0.9, 0.35])
    simulator = clicks.Game(market, mechanism).solver().simulator
    weighted = Estimate.of(upsets.gains(simulator, profile, 20_000, rng, movers, moves)[0])
    found = simulator.sample(profile, 20_000, rng, movers, moves)
    plain = Estimate.of(found.moved_clicks - found.clicks[:, movers])
    assert np.all(np.abs(weighted.mean - plain.mean) <= 4 * np.hypot(weighted.stderr, plain.stderr))
    assert weighted.stderr[3] < plain.stderr[3]


class Window(clicks.Mechanism):
    """Shows arm 0 only if its rate lies in a narrow window."""

    def __init__(self, low, high):
        self.low, self.high = low, high

    def start(self, market):
        return self.start_knowing(market, market.targets)

    def start_knowing(self, market, rates):
        return (0 if self.low <= rates[0] <= self.high else 1,)

    @staticmethod
    def choose(state, round, draw):
        return state[0]


@pytest.mark.parametrize("window", [(0.413, 0.414), (0.1, 0.14), (0.871, 0.872)])
def test_a_narrow_window_of_rates_is_found(window):
    check = clicks.Game(clicks.Market([0.5, 0.5], 20, QUADRATIC), Window(*window)).check([1, 1], runs=50, rng=0)
    assert not check.holds
    assert window[0] <= check.deviation <= window[1]


@given(st.lists(st.floats(0.05, 1), min_size=1, max_size=4), st.floats(0.5, 3), st.floats(0, 1))
def test_regret_is_never_negative_and_the_oracles_formula_holds(values, slope, rate):
    market = clicks.Market(values, 1000, clicks.Kinked(slope))
    game = clicks.Game(market, clicks.UtilityOracle())
    assert game.regret([rate] * len(values)).mean >= -1e-9
    assert game.regret(market.targets).mean == pytest.approx(0, abs=1e-8)
    assert game.regret(game.solve()).mean == pytest.approx(clicks.bounds.utility_oracle_regret(market), abs=1e-5)
