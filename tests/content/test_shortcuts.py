"""Shortcuts that a user's rule declares are used, are checked first, and are never inherited."""

from dataclasses import replace

import numpy as np
import pytest
from markets import THREE_USERS, EpsilonGreedy, MyHedge, market

from companion import content

SMALL = market(**THREE_USERS, producers=3, horizon=5)


def hedge_gradient(setting, rate):
    def gradient(profile, player):
        weights = np.exp(rate * (profile.cumsum(axis=1) - profile) @ setting.users.T)
        own = weights[player] / weights.sum(axis=0)
        return own @ setting.weights, setting.later_values(rate * own * (1 - own) * setting.weights @ setting.users)

    return gradient


def declaring(parent, **shortcuts):
    return type("Declaring", (parent,), {"shortcuts": lambda self, market: content.Shortcuts(**shortcuts)})


def test_a_gradient_solves_a_game_that_differences_cannot():
    large = market(np.eye(3), producers=10, horizon=200)
    with pytest.raises(ValueError, match="declare a gradient"):
        content.Game(large, MyHedge(0.1, 0)).solve()
    rule = declaring(MyHedge, symmetric=True, smooth=True, gradient=hedge_gradient(large, 0.1))(0.1, 0)
    found = content.Game(large, rule).solve()
    assert found.profile == pytest.approx(content.Game(large, content.LinHedge(0.1, 0)).solve().profile, abs=1e-7)
    assert found.check.evidence == "search"
    assert not content.Game(large, rule).check(1.2 * found.profile)


def test_a_gradient_finds_the_gain_that_differences_do():
    profile = np.random.default_rng(0).random(SMALL.shape)
    rule = declaring(MyHedge, smooth=True, gradient=hedge_gradient(SMALL, 2))(2, 0)
    plain = content.Game(SMALL, declaring(MyHedge, smooth=True)(2, 0)).check(profile)
    assert content.Game(SMALL, rule).check(profile).gain == pytest.approx(plain.gain, abs=1e-7)


RIGHT = hedge_gradient(SMALL, 1)
EXACT = content.LinHedge(1, 0).shortcuts(SMALL).expect


@pytest.mark.parametrize(
    ("shortcuts", "cause"),
    [
        ({"gradient": hedge_gradient(SMALL, 1.01)}, "declares `gradient`"),
        ({"gradient": lambda *given: (RIGHT(*given)[0], 0.9 * RIGHT(*given)[1])}, "declares `gradient`"),
        ({"gradient": lambda *given: (RIGHT(*given)[0], RIGHT(*given)[1][:, 0])}, r"shape \(5,\) and not \(5, 2\)"),
        ({"gradient": lambda *given: RIGHT(*given)[1]}, "must return two arrays"),
        ({"gradient": lambda profile, player: RIGHT(profile, 0)}, "declares `gradient`"),
        ({"expect": lambda profile: (EXACT(profile)[0].T, EXACT(profile)[1])}, "declares `expect`"),
        ({"expect": lambda profile: (EXACT(profile)[0], 1.001 * EXACT(profile)[1])}, "declares `expect`"),
    ],
)
def test_a_wrong_shortcut_is_refused(shortcuts, cause):
    content.Game(SMALL, declaring(MyHedge, gradient=RIGHT, expect=EXACT, symmetric=True)(1, 0))
    with pytest.raises(ValueError, match=cause):
        content.Game(SMALL, declaring(MyHedge, **shortcuts)(1, 0))


class FirstWinsTies(MyHedge):
    @staticmethod
    def choose(state, round, user):
        return np.eye(3)[state[1][user].argmax()]


class GreedyFirstWinsTies(EpsilonGreedy):
    noise = 0.1

    @staticmethod
    def choose(state, round, user):
        return np.eye(3)[state[0].argmax()]


@pytest.mark.parametrize(("parent", "settings"), [(FirstWinsTies, (1, 0)), (GreedyFirstWinsTies, (0,))])
def test_a_rule_that_favours_a_producer_is_not_symmetric(parent, settings):
    with pytest.raises(ValueError, match="declares `symmetric`"):
        content.Game(SMALL, declaring(parent, symmetric=True)(*settings))


def test_a_fair_simulated_rule_is_symmetric():
    game = content.Game(replace(SMALL, horizon=30), declaring(EpsilonGreedy, symmetric=True)(0.2))
    assert len(set(game.solver().kinds)) == 1


def test_a_subclass_must_declare_its_shortcuts_again():
    parent = declaring(MyHedge, proves=lambda profile: True)
    heir, confirmed = type("Heir", (parent,), {}), type("Confirmed", (parent,), {"shortcuts": parent.shortcuts})
    setting = market(horizon=2)
    verdicts = [content.Game(setting, kind(1, 0)).check(np.zeros(setting.shape)) for kind in (heir, confirmed)]
    assert [(check.holds, check.evidence) for check in verdicts] == [(False, "search"), (True, "proof")]
