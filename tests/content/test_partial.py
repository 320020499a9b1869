from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markets import THREE_USERS, gain_of, general, market, markets, problem_of, random_profile, seeds
from scipy.optimize import differential_evolution
from scipy.stats import norm

from companion import content, nash
from companion.content import bounds
from companion.content.rules.evidence_solve import SmoothScreen
from companion.content.rules.spot_solve import best_efforts

noises = st.sampled_from([0.02, 0.1, 0.4])


def lines(**ranges):
    return markets(dimensions=(1, 1), **ranges)


def agree(first, second):
    return np.all(np.abs(first.mean - second.mean) <= 5 * np.hypot(first.stderr, second.stderr) + 1e-9)


@pytest.mark.parametrize(
    ("make", "word"),
    [
        (lambda: content.SpotCheck(np.nan), "threshold"),
        (lambda: content.SpotCheck(0.3, -0.1), "noise"),
        (lambda: content.SpotCheck(0.3, 1e-12), "noise"),
        (lambda: content.EvidenceScreen(0.3, 0, 0.1), "noise"),
        (lambda: content.EvidenceScreen(-1, 0.1, 0.1), "target"),
        (lambda: content.EvidenceScreen(0.3, 0.1, 0), "false_removal"),
        (lambda: content.Game(market(**THREE_USERS), content.SpotCheck(0.3)), "dimensions"),
        (lambda: content.Game(market(horizon=30_000), content.SpotCheck(0.3)).solve(), "horizon"),
        (lambda: bounds.screened_effort_budget(market(), 0), "noise"),
        (lambda: bounds.screened_effort_budget(market(cost_exponent=1), 0.1), "cost_exponent"),
        (lambda: bounds.best_fear(market(), 0, 0.1, 0.1), "target"),
        (lambda: bounds.best_fear(market(), 0.3, 0.1, 2), "false_removal"),
    ],
)
def test_bad_input_is_named(make, word):
    with pytest.raises(ValueError, match=word):
        make()


@settings(max_examples=20)
@given(lines(producers=(1, 3), horizon=(1, 5)), seeds)
def test_noiseless_shares_match_every_history(market, seed):
    rule, profile = content.SpotCheck(0.4), random_profile(market, seed)
    fast, plain = content.Game(market, rule), content.Game(market, general(rule))
    assert plain.shares(profile).exact
    np.testing.assert_allclose(fast.shares(profile).mean, plain.shares(profile).mean, atol=1e-12)
    np.testing.assert_allclose(fast.welfare(profile).mean, plain.welfare(profile).mean, atol=1e-12)


def test_noisy_shares_match_simulation():
    small, rule = market(producers=3, horizon=6), content.SpotCheck(0.35, 0.2)
    profile = random_profile(small, 0)
    fast, plain = content.Game(small, rule), content.Game(small, general(rule))
    assert agree(fast.payoffs(profile), plain.payoffs(profile, runs=4000, rng=0))
    assert agree(fast.welfare(profile), plain.welfare(profile, runs=4000, rng=0))


def test_rounding_is_not_punished():
    profile = np.full((2, 4, 1), 0.1 + 0.2 - 1e-16)
    for rule in content.SpotCheck(0.1 + 0.2), general(content.SpotCheck(0.1 + 0.2)):
        assert np.allclose(content.Game(market(horizon=4), rule).shares(profile).mean, 0.5)


@settings(max_examples=20)
@given(seeds)
def test_kernel_matches_trying_every_effort(seed):
    rng = np.random.default_rng(seed)
    later, kept, costs = rng.random(37).cumsum().cumsum(), np.sort(rng.random(23)), 200 * np.sort(rng.random(23))
    plain = (np.interp(np.outer(range(37), kept), range(37), later) - costs).max(axis=1)
    np.testing.assert_allclose(best_efforts(later, kept, costs), plain, atol=1e-10)


@settings(max_examples=20)
@given(lines(horizon=(2, 7)), st.floats(0.05, 0.9))
def test_noiseless_theorem_against_every_pattern_of_work(market, threshold):
    game, profile = content.Game(market, content.SpotCheck(threshold)), np.zeros(market.shape)

    def payoff(pattern):
        profile[0, :, 0] = threshold * np.array(pattern)
        return game.payoffs(profile).mean[0]

    best = max(map(payoff, product([0, 1], repeat=market.horizon)))
    assert payoff(threshold < bounds.spot_check_thresholds(market)) == pytest.approx(best, abs=1e-12)
    assert game.payoffs(game.solve().profile).mean == pytest.approx(best, abs=1e-6)


@settings(max_examples=20)
@given(lines(horizon=(2, 30)), st.sampled_from([0.98, 1.02]))
def test_working_to_the_end_needs_the_square_of_the_producers(market, factor):
    threshold = factor * (market.discount / market.producers**2) ** (1 / market.cost_exponent)
    profile = np.zeros(market.shape)
    profile[:, :-1] = threshold
    assert content.Game(market, content.SpotCheck(threshold)).check(profile).holds == (factor < 1)


@settings(max_examples=12)
@given(lines(horizon=(2, 6)), st.floats(-0.3, 0.6), noises, st.sampled_from([1e-2, 1e-5]))
def test_bracket_holds_the_optimum_of_a_global_search(market, threshold, noise, tolerance):
    def loss(efforts):
        kept = 1 - norm.cdf(threshold, efforts, noise) / market.producers
        shares = np.vstack([np.ones_like(kept[:1]), kept[:-1].cumprod(axis=0)]) / market.producers
        return -(market.discount ** np.arange(1, market.horizon + 1)) @ (shares - efforts**market.cost_exponent)

    box = [(0, 1.2)] * market.horizon
    found = differential_evolution(loss, box, seed=0, vectorized=True, updating="deferred", polish=False, tol=1e-7)
    game, nothing = content.Game(market, content.SpotCheck(threshold, noise)), np.zeros(market.shape)
    check, searched = game.check(nothing, tolerance=tolerance), -found.fun - game.payoffs(nothing).mean[0]
    assert searched <= check.bound + 1e-12
    assert check.bound <= check.gain + tolerance
    assert gain_of(game, nothing, check.player, check.deviation) == pytest.approx(check.gain, abs=1e-11)


def test_waste_in_a_late_round_is_found():
    game = content.Game(market(horizon=300), content.SpotCheck(0.2, 0.02))
    profile = game.solve(tolerance=1e-4).profile.copy()
    profile[1, 280] += 0.3
    check = game.check(profile, tolerance=1e-4)
    assert not check.holds
    assert check.round == 281
    assert check.gain < 1e-4


def test_a_mixture_with_a_bad_strategy_fails():
    game = content.Game(market(), content.SpotCheck(0.3, 0.05))
    best = game.solve().profile[0]
    mixed = nash.MixedProfile([[best, 0 * best], [best]], [[0.5, 0.5], [1]])
    loss = -gain_of(game, [best, best], 0, 0 * best)
    assert game.check(mixed).gain == pytest.approx(loss / 2, abs=1e-3)
    assert loss > 0.1


@settings(max_examples=20)
@given(lines(horizon=(2, 60), exponents=(1.5, 2, 3)), st.floats(-0.5, 0.6), noises)
def test_best_responses_keep_within_the_budget(market, threshold, noise):
    efforts = content.Game(market, content.SpotCheck(threshold, noise)).solve(tolerance=1e-4).profile[0]
    spent = (market.cost_exponent * efforts ** (market.cost_exponent - 1)).sum()
    assert spent <= bounds.screened_effort_budget(market, noise)


@settings(max_examples=15)
@given(st.integers(1, 3), st.integers(2, 30), st.floats(0.05, 0.9), seeds)
def test_marginal_benefits_keep_within_the_budget_under_any_floors(producers, horizon, discount, seed):
    erratic, rng = market(producers=producers, horizon=horizon, discount=discount), np.random.default_rng(seed)
    screen = SmoothScreen(erratic, rng.uniform(-0.2, 0.8, horizon).cumsum(), noise=0.3)
    _, benefits = screen.slope(random_profile(erratic, seed)[0], next(screen.draws(2000, rng)))
    assert benefits.sum() <= bounds.screened_effort_budget(erratic, 0.3)


def test_bounds_by_hand():
    three = market(producers=3, horizon=3)
    assert bounds.look_discount(three) == pytest.approx(0.75)
    np.testing.assert_allclose(bounds.spot_check_thresholds(three) ** 2, [0.16, 0.1, 0])
    assert bounds.screened_effort_budget(three, 0.5) == pytest.approx(60 * np.sqrt(2 * np.log(3)))
    wait = np.log(4 / 3)
    assert bounds.best_fear(three, 0.4, 0.2, 0.001) == pytest.approx(0.001 ** (2 * wait / (2 * wait + 4)))
    assert bounds.best_fear(three, 0.4, 0.2, 1) == pytest.approx(0.75)
    assert bounds.best_screen_slope(three, 0.4, 0.2) == pytest.approx(0.2 - 0.1 * wait)


@settings(max_examples=20)
@given(lines(), st.floats(0.5, 2), seeds)
def test_no_screen_beats_the_straight_one_or_the_bound(market, target, seed):
    rng, looks, rho = np.random.default_rng(seed), np.arange(1, 61), bounds.look_discount(market)
    luck = rng.normal(size=(3000, 60)).cumsum(axis=1)

    def errors(floors):
        caught = luck < floors
        return (luck + target * looks < floors).any(axis=1), caught.any(axis=1) * rho ** (caught.argmax(axis=1) + 1)

    alarms, fears = errors(rng.uniform(-0.5, target) * looks - rng.uniform(0, 2) * looks ** rng.random())
    most_alarms = min(alarms.mean() + 5 * np.sqrt((alarms.mean() + 2e-3) / 3000), 1)
    assert fears.mean() - 5 * fears.std() / 3000**0.5 <= bounds.best_fear(market, target, 1, most_alarms) + 1e-12
    slope = bounds.best_screen_slope(market, target, 1)
    straight = (errors(slope * looks - allowance) for allowance in np.arange(2, -12, -0.2))
    best = next((fear.mean() for alarm, fear in straight if alarm.mean() >= most_alarms), rho)
    assert fears.mean() <= best + 5 * 0.5 / 3000**0.5


def test_evidence_screen_spares_the_honest_and_removes_the_idle():
    game = content.Game(market(horizon=60), content.EvidenceScreen(0.4, 0.2, 0.05))
    profile = np.zeros(game.market.shape)
    profile[0] = 0.4
    survival = 2 * game.shares(profile, runs=3000, rng=0).mean[:, -1]
    assert 0.95 < survival[0] < 1
    assert survival[1] < 0.01
    np.testing.assert_allclose(
        game.algorithm.floors(np.array([1.0, 2.0])), [0.4 - 0.2 * np.log(1600) ** 0.5, 0.8 - 0.4 * np.log(40) ** 0.5]
    )


def test_one_producer_alone_matches_the_whole_game():
    game = content.Game(market(horizon=6), content.EvidenceScreen(0.5, 0.25, 0.5))
    profile = random_profile(game.market, 1) / 2
    problem = problem_of(game, profile, 1, runs=160_000)
    draws = list(problem.each_batch(lambda batch: batch, 200_000, np.random.default_rng(1), 1))

    def shares(strategy):
        return np.concatenate([problem.shares(np.array([profile[0], strategy]), batch) for batch in draws])

    whole = game.shares(profile, runs=10_000, rng=0)[1]
    assert np.all(np.abs(shares(profile[1]).mean(axis=0) - whole.mean) <= 5.2 * whole.stderr + 1e-9)
    nudge = 0.03 * (np.arange(6) == 1)[:, None]
    slopes = (shares(profile[1] + nudge) - shares(profile[1] - nudge)).mean(axis=0) / 0.06
    assert problem.benefits(profile[1])[1, 0] == pytest.approx(0.9 ** np.arange(5) @ slopes[1:], rel=0.1)


def test_screen_equilibrium_passes_the_general_check():
    small, rule = market(horizon=6), content.EvidenceScreen(0.4, 0.2, 0.5)
    profile = content.Game(small, rule).solve(rng=0).profile
    plain = content.Game(small, general(rule, compiled=True))
    assert profile[0, 0, 0] > 0.1
    assert plain.check(profile, runs=3000, rng=0, tolerance=0.02).holds
    assert not content.Game(small, rule).check(1.6 * profile, rng=0, tolerance=0.02).holds


def test_own_floors_make_a_screen_that_remembers():
    class Quota(content.Screen):
        compiled = False

        def floors(self, looks):
            return 0.3 * looks

    game = content.Game(market(producers=1, horizon=3), Quota())
    np.testing.assert_allclose(game.shares([[[0.6], [0], [0]]]).mean, 1)
    np.testing.assert_allclose(game.shares([[[0.3], [0.2], [0]]]).mean, [[1, 1, 0]])
