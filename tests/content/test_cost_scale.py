"""Every public name under a common cost scale, which only changes the unit of effort, and under unequal ones."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markets import THREE_USERS, market

from companion import content
from companion.content import bounds

PAIR = {"users": [[1, 0], [0.1, 1]], "producers": 3, "horizon": 4, "cost_exponent": 4}
LINE = {"producers": 3, "horizon": 4}
UNEQUAL, CHEAPEST, DEAREST = [2, 0.5, 3], 1, 2

# In each call below, `unit` is the effort that costs 1. Thresholds, noise and posts grow with it, and rates shrink.


def hedge(m, unit):
    return content.Game(m, content.LinHedge(0.2 / unit, 0.1))


def exp3(m, unit):
    return content.Game(m, content.LinEXP3(0.2 / unit, 0.1))


def punishing(m, unit):
    return content.Game(m, content.PunishLinDirectionHedge(0.3 * unit, m.mean_direction, 0.2 / unit, 0.1))


def posts(m, unit):
    return unit * np.random.default_rng(0).random(m.shape)


def alone(m, unit):
    return (m,)


def certified_and_not(m, unit):
    return [bounds.certified(hedge(m, unit / factor)) for factor in np.geomspace(0.1, 100, 30)]


# Each function: its arguments, the power of the unit in its answer, and what it does if costs differ.
FUNCTIONS = {
    "any_effort": (alone, 1, "cheapest"),
    "best_fear": (lambda m, unit: (m, 0.3 * unit, 0.3 * unit, 0.05), 0, "ignores"),
    "best_screen_slope": (lambda m, unit: (m, 0.3 * unit, 0.3 * unit), 1, "ignores"),
    "break_even_threshold": (alone, 1, "dearest"),
    "ceiling_is_exact": (alone, 0, "ignores"),
    "certified": (lambda m, unit: (hedge(m, unit),), 0, "refuses"),
    "direction_welfare": (alone, 1, "dearest"),
    "exp3_effort": (lambda m, unit: (exp3(m, unit),), 1, "cheapest"),
    "exp3_influence": (lambda m, unit: (exp3(m, unit), posts(m, unit), 0, posts(m, unit)[1]), 0, "ignores"),
    "extra_effort_ratio": (lambda m, unit: (punishing(m, unit),), 0, "cheapest"),
    "first_order_rate": (lambda m, unit: (replace(m, cost_exponent=1), 0.1), -1, "cheapest"),
    "hedge_effort": (lambda m, unit: (hedge(m, unit),), 1, "cheapest"),
    "hedge_influence": (lambda m, unit: (hedge(m, unit), *posts(m, unit)[:2]), 0, "ignores"),
    "limit_welfare": (alone, 0, "ignores"),
    "look_discount": (alone, 0, "ignores"),
    "optimal_criteria": (alone, 1, "between"),
    "rates_ahead": (lambda m, unit: (hedge(m, unit),), -1, "ignores"),
    "relaxed_welfare": (alone, 1, "between"),
    "rotation_welfare": (alone, 1, "refuses"),
    "round_ceiling": (alone, 1, "cheapest"),
    "screened_effort_budget": (lambda m, unit: (m, 0.3 * unit), -1, "ignores"),
    "sharp_hedge_effort": (lambda m, unit: (hedge(m, unit),), 1, "cheapest"),
    "single_producer_welfare": (alone, 1, "cheapest"),
    "spot_check_thresholds": (alone, 1, "dearest"),
    "survivors": (lambda m, unit: (m, 0.8 * unit), 0, "refuses"),
    "symmetric_candidate": (lambda m, unit: (hedge(m, unit),), 1, "refuses"),
    "two_user_welfare": (alone, 1, "refuses"),
    "welfare_ceiling": (alone, 1, "between"),
    "zero_effort_rate": (lambda m, unit: (replace(m, cost_exponent=1), 0.1), -1, "cheapest"),
    "sufficient_horizon": (lambda m, unit: (m, 0.2 * unit, 0.1, {"scale": 1 / unit}), 0, "cheapest"),
}
RULES = {
    "EvidenceScreen": (LINE, lambda unit: content.EvidenceScreen(0.25 * unit, 0.05 * unit, 0.1)),
    "LinEXP3": (LINE, lambda unit: content.LinEXP3(0.2 / unit, 0.1)),
    "LinHedge": (PAIR, lambda unit: content.LinHedge(0.2 / unit, 0.1)),
    "PunishHedge": (LINE, lambda unit: content.PunishHedge(0.4 * unit, 0.1 / unit, 0.1)),
    "PunishLinDirectionHedge": (PAIR, lambda unit: content.PunishLinDirectionHedge(0.5 * unit, [1, 1], 0.1 / unit, 0)),
    "PunishUserUtility": (PAIR, lambda unit: content.PunishUserUtility(0.7 * unit * np.eye(3, 2))),
    "Ranking": (PAIR, lambda unit: content.Ranking(0.2 / unit, 0.1, memory=0.5, slots=(0.7, 0.3))),
    "SpotCheck": (LINE, lambda unit: content.SpotCheck(0.2 * unit, 0.05 * unit)),
}
TAKE_NO_MARKET = {"Check", "Cost", "History", "Shortcuts", "critical_angle", "sharp_softmax_change", "softmax_change"}
TESTED_IN_USE = {"Algorithm", "Criteria", "Game", "Market", "Screen"}
PUBLIC = {
    name: getattr(module, name)
    for module in (content, bounds)
    for name in module.__all__
    if callable(getattr(module, name))
}


def answer(name, m, unit=1.0):
    arguments = list(FUNCTIONS[name][0](m, unit))
    keywords = arguments.pop() if isinstance(arguments[-1], dict) else {}
    result = PUBLIC[name](*arguments, **keywords)
    return np.array([result.welfare, result.bound] if isinstance(result, content.Criteria) else result, float)


def test_no_public_name_is_forgotten():
    assert not PUBLIC.keys() - {*FUNCTIONS, *RULES, *TAKE_NO_MARKET, *TESTED_IN_USE}


@pytest.mark.parametrize("name", FUNCTIONS)
@settings(max_examples=6)
@given(st.sampled_from([1e-4, 0.3, 7, 1e4]), st.sampled_from([1.5, 2, 4]))
def test_a_common_scale_changes_only_the_unit(name, scale, exponent):
    plain = market(**PAIR | {"cost_exponent": 1 if name.endswith("_rate") else exponent})
    unit = scale ** (-1 / plain.cost_exponent)
    wanted = unit ** FUNCTIONS[name][1] * answer(name, plain)
    np.testing.assert_allclose(answer(name, replace(plain, cost_scale=scale), unit), wanted, rtol=1e-6)


@pytest.mark.parametrize("scale", [0.01, 50])
@pytest.mark.parametrize("exponent", [1, 1.5, 3])
def test_a_common_scale_moves_no_verdict(scale, exponent):
    plain, unit = market(**PAIR | {"cost_exponent": exponent}), scale ** (-1 / exponent)
    verdicts = certified_and_not(plain, 1)
    assert {*verdicts} == {True, False}
    assert certified_and_not(replace(plain, cost_scale=scale), unit) == verdicts


@pytest.mark.parametrize("name", ["hedge_effort", "sharp_hedge_effort"])
def test_linear_cost_has_the_slope_of_its_scale(name):
    game = content.Game(market(cost_exponent=1, cost_scale=1e-3), content.LinHedge(0.1, 0.1))
    assert PUBLIC[name](game)[0] == np.inf
    assert PUBLIC[name](replace(game, market=market(cost_exponent=1)))[0] == 0


@pytest.mark.parametrize("name", ["optimal_criteria", "relaxed_welfare", "rotation_welfare", "welfare_ceiling"])
@pytest.mark.parametrize("users", [THREE_USERS["users"], np.random.default_rng(0).dirichlet([0.2] * 3, 20)])
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_most_extreme_scales_with_more_users(name, users, scale):
    plain = market(users, producers=3, cost_exponent=5)
    wanted = scale**-0.2 * answer(name, plain)
    np.testing.assert_allclose(answer(name, replace(plain, cost_scale=scale)), wanted, rtol=1e-6)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_unequal_costs_are_answered_or_refused(name):
    uneven, behaviour = market(**PAIR, cost_scale=UNEQUAL), FUNCTIONS[name][2]
    if behaviour == "refuses":
        for each in uneven, replace(uneven, cost_exponent=1):  # linear cost takes other branches
            with pytest.raises(ValueError, match=r"needs equal costs.*cost_scale differs"):
                answer(name, each)
        return
    got, cheapest, dearest = (answer(name, m) for m in (uneven, *map(uneven.as_producer, (CHEAPEST, DEAREST))))
    assert np.array_equal(cheapest, dearest) == (behaviour == "ignores")
    if behaviour == "between":
        assert np.all((dearest < got) & (got < cheapest))
    else:
        np.testing.assert_allclose(got, dearest if behaviour == "dearest" else cheapest)


@pytest.mark.parametrize("name", sorted(RULES.keys() & PUBLIC.keys()))
@pytest.mark.parametrize("scale", [0.01, 300])
def test_each_rule_has_the_same_equilibrium_in_other_units(name, scale):
    shape, rule = RULES[name]
    plain, unit = content.Game(market(**shape), rule(1)), scale ** (-1 / market(**shape).cost_exponent)
    scaled = content.Game(market(**shape, cost_scale=scale), rule(unit))
    profile = scaled.solve(runs=2000, rng=0).profile
    assert profile.any()
    assert plain.check(profile / unit, runs=2000, rng=1).holds
    assert not scaled.check(1.5 * profile, runs=2000, rng=1).holds
    np.testing.assert_allclose(
        *(g.payoffs(p, runs=50, rng=0).mean for g, p in [(scaled, profile), (plain, profile / unit)])
    )


@pytest.mark.parametrize("name", sorted(RULES.keys() & PUBLIC.keys()))
def test_each_rule_gives_each_producer_a_best_response_at_their_own_cost(name):
    shape, rule = RULES[name]
    game = content.Game(market(**shape, cost_scale=UNEQUAL), rule(1))
    profile = game.solve(runs=2000, rng=0).profile
    assert profile.any()
    for producer in range(3):
        own = content.Game(game.market.as_producer(producer), rule(1))
        deviated = profile.copy()
        deviated[producer] = own.best_response(profile, producer, runs=2000, rng=1)
        before, after = (own.payoffs(each, runs=4000, rng=2) for each in (profile, deviated))
        assert game.payoffs(profile, runs=4000, rng=2).mean[producer] == pytest.approx(before.mean[producer])
        assert after.mean[producer] <= before.mean[producer] + 1e-6 + before.stderr[producer]
