"""Markets whose producers differ in cost, against plain calculation."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markets import THREE_USERS, MyHedge, gain_of, market, random_profile, seeds
from scipy.optimize import brentq, minimize_scalar
from scipy.stats import norm

from companion import content, nash, sweep
from companion.content import bounds
from companion.results.table import Row, Table

SCALES = np.array([4, 0.5, 4])


def uneven(**changes):
    return market(**{"producers": 3, "horizon": 2, "cost_scale": SCALES} | changes)


@pytest.mark.parametrize(
    ("scale", "message"),
    [
        *((bad, r"cost_scale must be a number in \[1e-06, 1e\+06\]") for bad in (0, -1, 1e7, np.nan, "2", None, True)),
        ([1, 2], r"cost_scale must have shape \(producers,\) = \(3,\), got shape \(2,\)"),
        ([[1, 2, 3]], "cost_scale must have shape"),
        ([1, 0, 1], r"cost_scale\[1\] must be a number in"),
        ([1, "dear", 1], "cost_scale must be an array of numbers"),
    ],
)
def test_a_bad_scale_is_named(scale, message):
    with pytest.raises(ValueError, match=message):
        uneven(cost_scale=scale)


def test_the_repr_shows_a_scale_unless_it_is_one():
    assert repr(uneven()).endswith("cost_exponent=2, cost_scale=[4, 0.5, 4])")
    assert repr(market(cost_scale=0.25)).endswith("cost_exponent=2, cost_scale=0.25)")
    assert repr(market(cost_scale=[1, 1])) == repr(market())


def test_variations_keep_the_scales():
    given = SCALES.copy()
    first = uneven(cost_scale=given)
    given[0] = 9
    for variation in first, first.distinct, replace(first, horizon=5):
        assert variation.cost_scales.tolist() == SCALES.tolist()
    assert replace(market(cost_scale=3), producers=4).cost_scales.tolist() == [3] * 4
    assert replace(first, cost_scale=[2, 2, 2]).equal_costs
    assert first.as_producer(1).cost == content.Cost(2, 0.5)
    with pytest.raises(ValueError, match="cost_scale must have shape"):
        replace(first, producers=4)
    with pytest.raises(ValueError, match="producer must be"):
        first.as_producer(3)


@pytest.mark.parametrize("ask", [lambda m: m.cost([1]), lambda m: m.effort_for(1), lambda m: m.affordable_effort])
def test_a_market_does_not_guess_whose_cost_is_meant(ask):
    with pytest.raises(ValueError, match="needs equal costs"):
        ask(uneven())


def test_limits_are_what_each_producer_can_afford():
    low, high = content.Game(uneven(**THREE_USERS, horizon=3), MyHedge(0.5, 0.1)).limits
    assert low.shape == high.shape == (3, 3, 2)
    assert not low.any()
    np.testing.assert_allclose(high[..., 1], np.sqrt(np.outer(1 / SCALES, [0.9 + 0.81, 0.9, 0])))


# With two rounds and one taste, a producer's share of round 2 is a formula in the efforts of round 1.


def hedge_share(efforts, producer):
    return 0.9 * np.exp(efforts[producer]) / np.exp(efforts).sum() + 0.1 / 3


def exp3_share(efforts, producer):
    return np.mean([hedge_share(3 * efforts * shown, producer) for shown in np.eye(3)])


def screen_share(floor, noise):
    return lambda efforts, producer: (1 - norm.cdf(floor, efforts[producer], noise) / 3) / 3


RULES = {
    "a user's rule": (MyHedge(1, 0.1), hedge_share),
    "LinEXP3": (content.LinEXP3(1, 0.1), exp3_share),
    "SpotCheck": (content.SpotCheck(0.1, 0.15), screen_share(0.1, 0.15)),
    "EvidenceScreen": (
        content.EvidenceScreen(0.4, 0.15, 0.3),
        screen_share(0.4 - 0.15 * np.sqrt(2 * np.log(2 / 0.3)), 0.15),
    ),
}


def plain_payoff(share, efforts, producer, effort):
    efforts = np.where(np.arange(3) == producer, effort, efforts)
    return 0.9 * (1 / 3 - SCALES[producer] * effort**2 + 0.9 * share(efforts, producer))


def plain_best(share, efforts, producer):
    def loss(effort):
        return -plain_payoff(share, efforts, producer, effort)

    rough = min(np.linspace(0, 1.4, 71), key=loss)
    return minimize_scalar(loss, bounds=(max(rough - 0.02, 0), rough + 0.02), options={"xatol": 1e-9}).x


def two_rounds(efforts):
    return np.column_stack([efforts, np.zeros(3)])[..., None]


@pytest.mark.parametrize(("rule", "share"), RULES.values(), ids=RULES)
def test_payoffs_by_hand(rule, share):
    game, efforts = content.Game(uneven(), rule), np.array([0.1, 0.3, 0.2])
    got = game.payoffs(two_rounds(efforts), runs=20_000, rng=0)
    wanted = np.array([plain_payoff(share, efforts, j, efforts[j]) for j in range(3)])
    assert np.all(np.abs(got.mean - wanted) <= 4 * got.stderr + 1e-8)

    # Three plans for one of three producers have the shape of a whole profile.
    plans, chances = two_rounds([0, 0.2, 0.5]), [0.2, 0.3, 0.5]
    mixed = nash.MixedProfile([two_rounds(efforts)[:1], plans, two_rounds(efforts)[2:]], [[1], chances, [1]])
    got = game.payoffs(mixed, runs=20_000, rng=0)[1]
    assert abs(got.mean - np.dot(chances, [plain_payoff(share, efforts, 1, e) for e in plans[:, 0, 0]])) <= (
        4 * got.stderr + 1e-8
    )


@pytest.mark.parametrize(("rule", "share"), RULES.values(), ids=RULES)
def test_solve_by_hand(rule, share):
    found = content.Game(uneven(), rule).solve(runs=100_000, rng=0)  # so that noise moves an effort by under 1%
    efforts = found.profile[:, 0, 0]
    best = [plain_best(share, efforts, j) for j in range(3)]
    np.testing.assert_allclose(efforts, best, rtol=0.03 if found.check.evidence == "statistical" else 2e-3)
    assert efforts[1] > 2 * efforts[0]


@pytest.mark.parametrize(("rule", "share"), RULES.values(), ids=RULES)
def test_check_finds_the_one_producer_whose_cost_differs(rule, share):
    profile = content.Game(uneven(cost_scale=4), rule).solve(rng=0).profile
    check, efforts = content.Game(uneven(), rule).check(profile, rng=1), profile[:, 0, 0]
    before, after = (plain_payoff(share, efforts, 1, effort) for effort in (efforts[1], plain_best(share, efforts, 1)))
    assert (check.holds, check.player) == (False, 1)
    assert check.gain == pytest.approx(after - before, rel=1e-3, abs=check.margin)


def test_a_screen_mends_the_plan_of_whoever_failed_the_check():
    game = content.Game(uneven(), RULES["EvidenceScreen"][0])
    job, solver = nash.Job(2000, np.random.default_rng(0)), game.solver()
    candidates = solver.candidates(None, job)
    first = next(candidates)
    idle = first * np.array([1, 0, 1])[:, None, None]
    job.failures.append((idle, game.check(idle, runs=2000, rng=0)))
    second = next(candidates)
    assert np.array_equal(second[[0, 2]], first[[0, 2]])
    assert not np.array_equal(second[1], first[1])
    np.testing.assert_allclose(second[1], first[1], rtol=0.1, atol=1e-6)


@settings(max_examples=10)
@given(st.floats(0.05, 0.7))
def test_each_producer_meets_a_spot_check_for_as_long_as_their_own_cost_allows(threshold):
    game = content.Game(uneven(horizon=6), content.SpotCheck(threshold))
    working = game.solve().profile[..., 0] > 0
    own = [threshold < bounds.spot_check_thresholds(game.market.as_producer(j)) for j in range(3)]
    assert np.array_equal(working, own)
    assert np.array_equal(working.all(axis=0), threshold < bounds.spot_check_thresholds(game.market))


@settings(max_examples=5)
@given(seeds)
def test_the_cheapest_cost_bounds_every_best_response(seed):
    setting = uneven(**THREE_USERS, horizon=3)
    game, profile = content.Game(setting, content.LinHedge(0.3, 0.1)), random_profile(setting, seed)
    efforts = np.linalg.norm(game.best_responses(profile), axis=2)
    assert np.all(efforts <= bounds.sharp_hedge_effort(game) + 1e-6)
    assert efforts[1, 0] > bounds.sharp_hedge_effort(replace(game, market=setting.as_producer(0)))[0]


def test_with_linear_cost_the_cheapest_producer_is_the_first_to_try():
    setting = uneven(cost_exponent=1)

    def best_gain(rate):
        game, idle = content.Game(setting, MyHedge(rate, 0.1)), np.zeros(setting.shape)
        tries = product(range(3), np.linspace(0.02, 1, 25))
        return max(gain_of(game, idle, producer, [[effort], [0]]) for producer, effort in tries)

    assert brentq(best_gain, 1, 4, xtol=1e-3) == pytest.approx(bounds.zero_effort_rate(setting, 0.1), rel=2e-3)


def test_both_dynamics_reach_the_equilibrium():
    game, idle = content.Game(uneven(), MyHedge(1, 0.1)), np.zeros((3, 2, 1))
    profile = game.solve().profile
    assert nash.best_response_path(game, idle, 6).distances(profile)[-1] < 1e-4
    assert nash.gradient_path(game, idle, 200, step=0.1, probe=1e-3, rng=0).distances(profile)[-1] < 5e-3


def test_a_sweep_takes_scales_and_tells_them_apart():
    def ceiling(scale):
        return bounds.rotation_welfare(uneven(cost_scale=scale))

    grid = {"scale": [4, [1, 1, 1], SCALES]}
    table = sweep(ceiling, grid)
    assert table["value"][:2].tolist() == pytest.approx([0.9**0.5 / 2, 0.9**0.5])
    assert "needs equal costs" in table["error"][2]
    assert sweep(ceiling, grid, resume=table)["value"].equals(table["value"])

    table = sweep(bounds.any_effort, {"market": [uneven()]})
    assert sweep(bounds.any_effort, {"market": [uneven()]}, resume=table)["value"].equals(table["value"])
    for other in 4, SCALES + 1e-9:
        with pytest.raises(ValueError, match="another grid"):
            sweep(bounds.any_effort, {"market": [uneven(cost_scale=other)]}, resume=table)


def test_a_table_finds_rows_by_their_scales():
    table = Table("made up", [Row({"cost_scale": saved}, 0, None, {}, {}) for saved in (4, [4, 4, 4], SCALES.tolist())])
    for asked in SCALES, tuple(SCALES), SCALES.tolist():
        assert table.where(cost_scale=asked) == table.rows[2:]
    assert table.where(cost_scale=4) == table.rows[:1]
