"""Equilibria of contests, judged by closed forms and by searches that share no code with the solver."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markets import THREE_USERS, contests, market, problem_of, random_mixture, random_profile, seeds
from scipy.optimize import differential_evolution

from companion import budgets, content, nash
from companion.content.contest import concavity
from companion.content.contest.expect import benefits
from companion.content.contest.quadrature import FINE
from companion.content.contest.rivals import rivals_in


def contest_of(game):
    return game.solver().shortcuts.expect.args[0]


def gain(game, mixed, player, plan):
    return (game.payoffs(mixed.replacing(player, plan)).mean - game.payoffs(mixed).mean)[player]


@settings(max_examples=25)
@given(contests(rates=(0.5, 3, 8), producers=(2, 8), horizon=(2, 5)))
def test_every_market_gets_an_equilibrium_that_giving_up_does_not_beat(game):
    found = game.solve()
    assert found.check.excess <= 1e-3
    idle = np.zeros(game.market.shape[1:])
    assert all(gain(game, found.mixed, player, idle) <= 1e-3 for player in range(game.market.producers))


@pytest.mark.parametrize("cost", [0.5, 0.5002, 0.499])
def test_a_sprint_that_barely_pays_is_played_rarely(cost):
    """Against idle rivals one sprint gains about 0.0003, so the equilibrium is idle but for a tiny chance."""
    found = content.Game(
        market(producers=8, horizon=2, cost_exponent=1, cost_scale=[cost] * 8), content.Ranking(3, 0.1)
    ).solve()
    sprints = found.mixed.strategies[0][:, 0, 0] > 0.5
    assert 0 < found.mixed.probabilities[0][sprints].sum() < 0.005


@pytest.mark.parametrize(
    "game",
    [
        content.Game(market(np.eye(2), producers=4, horizon=3, cost_exponent=3), content.LinHedge(12, 0.1)),
        content.Game(market(**THREE_USERS, producers=9, horizon=3, cost_exponent=1), content.LinHedge(9, 0)),
        content.Game(market(producers=4, horizon=5, cost_scale=[1, 1, 2, 2]), content.Ranking(9, 0.1, 0.3, [0.7, 0.3])),
        content.Game(market(producers=5, horizon=5), content.PunishHedge(0.3, 5, 0.1)),
    ],
)
def test_an_evolutionary_search_finds_no_more_than_the_check_did(game):
    found = game.solve()
    assert not found.mixed.pure
    rivals, shape = rivals_in(contest_of(game), found.mixed), game.market.shape[1:]
    for player in (0, game.market.producers - 1):
        values = rivals(player).values
        best = differential_evolution(
            lambda plans, values=values: -values(plans.reshape(*shape, -1).swapaxes(1, 2))[0],
            [(0, limit) for limit in game.limits[1][player].ravel()],
            vectorized=True,
            updating="deferred",
            polish=False,
            tol=1e-6,
            maxiter=300,
            rng=0,
        )
        assert gain(game, found.mixed, player, best.x.reshape(shape)) <= found.check.gain + 1e-5


@pytest.mark.parametrize("producers", [2, 3, 5])
def test_a_fast_one_shot_contest_is_the_all_pay_auction(producers):
    game = content.Game(market(producers=producers, horizon=2), content.LinHedge(100, 0))
    assert game.solve().mixed.mean[0, 0, 0] == pytest.approx(0.9**0.5 / (1 + (producers - 1) / 2), abs=0.004)


def test_in_an_all_pay_auction_the_weaker_of_two_stays_out_half_the_time():
    game = content.Game(market(horizon=2, cost_scale=[1, 2]), content.LinHedge(100, 0))
    mixed = game.solve().mixed
    spent = [
        chances @ plans[:, 0, 0] ** 2 for plans, chances in zip(mixed.strategies, mixed.probabilities, strict=True)
    ]
    assert spent == pytest.approx([0.9 / 4, 0.9 / 8], abs=0.004)
    assert mixed.probabilities[1] @ (mixed.strategies[1][:, 0, 0] < 0.05) == pytest.approx(0.5, abs=0.02)


def test_other_seeds_find_the_same_payoff_and_one_seed_the_same_plans():
    game = content.Game(market(np.eye(2), producers=4, horizon=4), content.LinHedge(6, 0.1))
    found = [game.solve(rng=seed).profile for seed in (1, 2, 3, 1)]
    assert np.ptp([game.payoffs(profile).mean[0] for profile in found]) < 2e-3
    assert np.array_equal(found[0].strategies[0], found[3].strategies[0])


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_unit_of_effort_changes_nothing(scale):
    usual = content.Game(market(producers=3, horizon=4), content.LinHedge(8, 0.1))
    scaled = content.Game(replace(usual.market, cost_scale=scale), content.LinHedge(8 * scale**0.5, 0.1))
    one, other = usual.solve().profile, scaled.solve().profile
    assert other.mean * scale**0.5 == pytest.approx(one.mean, abs=0.005)
    assert len(other.probabilities[0]) < 2 * len(one.probabilities[0])


def test_a_mixture_that_is_slightly_off_fails():
    game = content.Game(market(**THREE_USERS, producers=4, horizon=5), content.LinHedge(6, 0.1))
    mixed = game.solve().profile
    assert not game.check(nash.MixedProfile([1.1 * plans for plans in mixed.strategies], mixed.probabilities))
    tilted = mixed.probabilities[0] * (1 + mixed.strategies[0].sum(axis=(1, 2)) / 10)
    assert not game.check(nash.MixedProfile(mixed.strategies, [tilted / tilted.sum()] * 4))


@given(contests(rates=(0.5, 3)), seeds)
def test_marginal_benefits_are_the_slopes_of_the_shares(game, seed):
    profile, rng = random_mixture(game, seed, most=1).mean, np.random.default_rng(seed)
    step = np.zeros(game.market.shape)
    step[0] = 1e-6 * profile[0] * rng.random((game.market.horizon, 1))
    change = (game.shares(profile + step).mean - game.shares(profile - step).mean)[0] @ game.market.discounts / 2
    slopes = benefits(contest_of(game), profile, FINE)
    assert (slopes * step)[0].sum(axis=1) @ game.market.discounts == pytest.approx(change, abs=1e-12)


@given(contests(rates=(3,), exponents=(1, 1.5, 2, 4)))
def test_no_search_beats_the_proof_at_the_fastest_rate_that_it_covers(game):
    if contest_of(game).standard:
        return
    while (found := game.solve(tolerance=1e-2)).check.evidence != "proof":
        game = content.Game(game.market, replace(game.algorithm, learning_rate=game.algorithm.learning_rate / 2))
    for player in range(game.market.producers):
        assert problem_of(game, found.profile, player, runs=2).check().round_gain < 1e-11
    assert not concavity.proves(contest_of(game), found.profile + 1e-4 * random_profile(game.market, 0))


@given(st.floats(0, 5), st.floats(1e-3, 1e3), st.sampled_from([1, 1.02, 1.5, 2, 3, 20]))
def test_a_step_balances_cost_against_distance(wanted, reach, exponent):
    cost, efforts = content.Cost(exponent, 0.7), np.linspace(0, 5, 2001)
    efforts = np.append(efforts, cost.effort_near(np.array([wanted]), np.array([reach])))
    losses = cost.of_effort(efforts) + (efforts - wanted) ** 2 / (2 * reach)
    assert losses[-1] <= losses.min() + 1e-9


def test_a_search_that_runs_out_of_work_says_how_close_it_came(monkeypatch):
    game = content.Game(market(producers=3), content.LinHedge(16, 0.1))
    for seconds in (0, 0.01):
        monkeypatch.setattr(budgets, "CONTEST_SECONDS", seconds)
        with pytest.raises(nash.NoEquilibriumFound) as failure:
            game.solve()
        assert isinstance(failure.value.candidate, nash.MixedProfile) == (seconds > 0)


def test_a_search_goes_on_from_a_mixture_that_came_close(monkeypatch):
    game = content.Game(market(producers=3, horizon=5), content.LinHedge(12, 0.1))
    close = content.Game(game.market, content.LinHedge(15, 0.1)).solve().profile
    monkeypatch.setattr(budgets, "CONTEST_STEPS", 6)
    with pytest.raises(nash.NoEquilibriumFound):
        game.solve()
    assert not game.check(close)
    assert game.solve(start=close).check.holds


@pytest.mark.parametrize(("horizon", "peak"), [(100, 79), (1000, 700)])
def test_one_fast_round_late_in_a_long_game_is_not_overlooked(horizon, peak):
    rates = np.where(np.arange(horizon) == peak, 12, 0.5)
    game = content.Game(market(horizon=horizon, discount=0.5), content.LinHedge(rates, 0))
    check = game.check(content.bounds.symmetric_candidate(game))
    assert (check.holds, check.round_gain > 0.3) == (False, True)
    with pytest.raises(nash.NoEquilibriumFound):  # the mixing would be worth less than rounding
        game.solve()


def test_late_waste_in_the_least_likely_plans_is_found():
    game = content.Game(
        market(np.random.default_rng(0).random((30, 2)), horizon=40, discount=0.7), content.LinHedge(0.5, 0.1)
    )
    plan = game.solve().profile[0]
    plans, chances = np.array([plan * (1 + 1e-9 * each) for each in range(20)]), np.linspace(1.01, 1, 20)
    plans[13:, -1], chances = [0.5, 0], chances / chances.sum()
    check = game.check(nash.MixedProfile([plans, plan[None]], [chances, [1]]))
    assert (check.round, check.round_gain) == (40, pytest.approx(0.25 * chances[13:].sum()))


def test_a_wasted_last_post_is_charged_to_its_own_round():
    game = content.Game(market(horizon=5), content.PunishHedge(0.05, 0.5, 0.1))
    profile = game.solve().profile
    profile[0, -1] = 0.05
    check = game.check(nash.MixedProfile([[profile[0], profile[0] * (1 + 1e-9)], [profile[1]]], [[0.5, 0.5], [1]]))
    assert (check.round, check.round_gain) == (5, pytest.approx(0.0025))


def test_what_rounding_lets_through_off_topic_earns_nothing():
    setting, rule = market([[1, 0]], horizon=3), content.PunishLinDirectionHedge(0.3, [0, 1], 1e10, 0)
    profile = content.Game(setting, rule).solve().profile
    profile[0, :2, 0] = 9e-10
    assert content.Game(setting, rule).shares(profile).mean == pytest.approx(0.5)


@pytest.mark.parametrize(("arguments", "cause"), [((0.5,), "exponent"), ((2, -1), "scale"), ((2, [1, 0]), "scale")])
def test_a_bad_cost_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        content.Cost(*arguments)


def test_a_slate_too_long_for_the_crowd_is_refused():
    with pytest.raises(ValueError, match="number of slots must be smaller for 60,000 producers"):
        content.Game(market(producers=60_000, horizon=2), content.Ranking(1, 0.1, slots=np.full(100, 0.01)))


def test_thirty_mixing_producers_can_be_simulated():
    game = content.Game(market(producers=30, horizon=3), content.Ranking(12, 0.1, 0.5, [0.6, 0.4]))
    mixed = game.solve().profile
    rewards = game.simulate(mixed, runs=600, rng=0).rewards
    assert (np.abs(rewards.mean(axis=0) - game.welfare(mixed).mean) <= 4 * rewards.std(axis=0) / 600**0.5).all()


def test_contests_need_only_numpy():
    script = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "numba", "pandas", "matplotlib"]))
from companion import content
market = content.Market([[1]], producers=3, horizon=4, discount=0.9, cost_exponent=2, cost_scale=[1, 1, 2])
tastes = content.Market([[1, 0], [0, 1]], producers=3, horizon=4, discount=0.9, cost_exponent=3)
for game in [
    content.Game(market, content.LinHedge(6, 0.1)),
    content.Game(market, content.PunishHedge(0.3, 6, 0.1)),
    content.Game(tastes, content.Ranking(12, 0.1, 0.5, [0.7, 0.3])),
]:
    found = game.solve()
    assert not found.mixed.pure and game.average_welfare(found.profile).mean > 0
    game.best_responses(found.profile)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"memory": 1.5}, "memory"),
        ({"memory": [1, -1]}, r"memory\[1\]"),
        ({"memory": []}, "memory"),
        ({"memory": None}, "memory"),
        ({"slots": 3}, "one share of attention a place"),
        ({"slots": [0.3, 0.7]}, "never rise"),
        ({"slots": [1, 1]}, "at most 1"),
        ({"slots": [0]}, "above 0"),
        ({"slots": np.full(101, 1e-3)}, "number of slots"),
    ],
)
def test_a_bad_feed_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        content.Ranking(1, 0.1, **arguments)
