"""Mixed equilibria by the general path, judged by other methods than its own check."""

import numpy as np
import pytest
from hypothesis import given, settings
from markets import MyHedge, market, markets, seeds

from companion import budgets, content, nash
from companion.content.search.opposition import Opposition


class SmoothHedge(MyHedge):
    def shortcuts(self, market):
        return content.Shortcuts(symmetric=True, smooth=True)


class HeadStart(MyHedge):
    def start(self, market):
        state = super().start(market)
        state[1][:, 0] = 0.1
        return state

    def shortcuts(self, market):
        return content.Shortcuts(smooth=True)


class Badge(MyHedge):
    """A post in a narrow band, far above the usual efforts, counts three times."""

    @staticmethod
    def observe(state, round, content):
        state[1][:] += content[:, 0] * np.where((content[:, 0] >= 0.61) & (content[:, 0] <= 0.612), 3, 1)


def random_mixture(setting, rng, plans=3):
    strategies, chances = 0.5 * rng.random((plans, *setting.shape[1:])), rng.dirichlet(np.ones(plans))
    return nash.MixedProfile([strategies] * setting.producers, [chances] * setting.producers)


def gain_on_a_grid(game, profile, player):
    """In a game of two rounds and one taste, a plan is one number."""
    plans = np.linspace(0, 1, 51)[:, None, None] * [[1], [0]]
    best = max(game.payoffs(profile.replacing(player, plan)).mean[player] for plan in plans)
    return best - game.payoffs(profile).mean[player]


@settings(max_examples=15)
@given(markets(producers=(2, 3), horizon=(1, 4)), seeds)
def test_shares_and_slopes_against_mixtures_are_those_of_the_built_in_rule(setting, seed):
    rng = np.random.default_rng(seed)
    profile, plan = random_mixture(setting, rng), rng.random(setting.shape[1:])
    opposition = Opposition.of(content.Game(setting, SmoothHedge(2, 0.1)).solver().evaluator, profile, 1)
    known = content.Game(setting, content.LinHedge(2, 0.1))

    def shares(strategy):
        return known.shares(profile.replacing(1, strategy)).mean[1]

    found, benefits = opposition.slope.at(plan, slice(0, setting.horizon))
    assert found == pytest.approx(shares(plan), abs=1e-6)
    step = 1e-3 * rng.random(plan.shape) * plan
    change = setting.discounts @ (shares(plan + step) - shares(plan - step)) / 2
    assert setting.discounts @ (benefits * step).sum(axis=1) == pytest.approx(change, abs=1e-6)


@pytest.mark.parametrize(
    "setting",
    [market(horizon=3), market(horizon=2, producers=3), market([[1, 0], [0.8, 0.6]], horizon=2, cost_scale=[1, 1.3])],
)
def test_the_built_in_rule_accepts_the_mixture_of_a_hand_written_one(setting):
    found = content.Game(setting, SmoothHedge(10, 0.1)).solve()
    second_opinion = content.Game(setting, content.LinHedge(10, 0.1)).check(found.profile)
    assert not found.mixed.pure
    assert second_opinion.gain == pytest.approx(found.check.gain, abs=1e-5)


def test_producers_whom_the_rule_treats_alike_share_a_mixture():
    game = content.Game(market(horizon=2, producers=3), HeadStart(10, 0.1))
    found = game.solve().profile
    assert found.groups() == [[0], [1, 2]]
    assert max(gain_on_a_grid(game, found, player) for player in (0, 1)) <= 1e-3


def test_a_check_of_many_draws_finds_what_the_built_in_one_does():
    setting = market(horizon=3, producers=3)
    profile = random_mixture(setting, np.random.default_rng(0), plans=10)
    mine, known = (content.Game(setting, rule(8, 0.1)).check(profile) for rule in (SmoothHedge, content.LinHedge))
    assert mine.gain == pytest.approx(known.gain, abs=1e-6)


def test_a_check_of_a_mixture_finds_a_narrow_prize():
    setting = market(horizon=2)
    profile = content.Game(setting, content.LinHedge(10, 0.1)).solve().profile
    check = content.Game(setting, Badge(10, 0.1)).check(profile)
    assert check.gain > 0.01
    assert check.deviation[0, 0] == pytest.approx(0.61)


def test_a_simulated_mixture_is_an_equilibrium_of_the_exact_game(monkeypatch):
    game = content.Game(market(horizon=3), content.LinEXP3(60, 0.5))
    with monkeypatch.context() as patch:
        patch.setattr(budgets, "MOST_REPLAYED_ROUNDS", 0)
        found = game.solve(runs=2000, tolerance=0.005, rng=0)
    assert found.check.evidence == "statistical"
    assert not found.mixed.pure
    assert game.check(found.profile).gain <= 0.005


def test_a_game_too_large_to_mix_ends_with_a_pure_candidate():
    with pytest.raises(nash.NoEquilibriumFound) as failure:
        content.Game(market(horizon=2, producers=4), SmoothHedge(20, 0.1)).solve()
    assert isinstance(failure.value.candidate, np.ndarray)


def test_a_search_that_runs_out_of_work_can_be_continued(monkeypatch):
    game = content.Game(market(horizon=2), SmoothHedge(20, 0.1))
    monkeypatch.setattr(budgets, "MIXING_SECONDS", 0.1)
    with pytest.raises(nash.NoEquilibriumFound) as failure:
        game.solve()
    monkeypatch.undo()
    assert not failure.value.candidate.pure
    assert game.solve(failure.value.candidate).check.holds
