"""The laboratory's answers are the package's, and the program that it offers gives them again."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import budgets, content, learning, nash
from companion.lab import model, setting, solve

SPECIALISTS = {"tastes": [0, 90], "producers": 3, "rounds": 3, "exponent": 4, "rate": 8}


def values(dial):
    return st.integers(dial.low, dial.high) if dial.whole else st.floats(dial.low, dial.high)


@st.composite
def slow_learners(draw):
    """Any short game whose platform learns so slowly that solving it is quick."""
    chosen = {name: draw(values(dial)) for name, dial in (setting.MARKET | setting.PLATFORM).items()}
    users = draw(st.integers(1, setting.MOST_USERS))
    chosen |= {
        name: draw(st.lists(values(dial), min_size=users, max_size=users)) for name, dial in setting.USERS.items()
    }
    chosen |= {"rounds": draw(st.integers(2, 4)), "rate": draw(st.floats(0.1, 0.3))}
    chosen["amateurs"] %= chosen["producers"]
    chosen["places"] = min(chosen["places"], chosen["producers"])
    return chosen | ({"memory": 1, "places": 1} if draw(st.booleans()) else {"threshold": 0})


def assert_the_program_agrees(answer):
    names = {}
    exec(answer["program"], names)
    game, found, shown = names["game"], names["found"], answer["equilibrium"]
    assert answer["check"]["text"] == repr(found.check)
    assert shown["welfare"] == game.average_welfare(found.profile).mean
    assert answer["ceiling"] == content.bounds.welfare_ceiling(game.market)
    shares, payoffs = game.shares(found.profile).mean.mean(axis=1), game.payoffs(found.profile).mean
    for group in shown["groups"]:
        assert group["plans"] == found.mixed.strategies[group["producers"][-1]].tolist()
        assert group["payoff"] == pytest.approx(payoffs[group["producers"][-1]])
        attention = np.sum([role["attention"] for role in group["roles"]], axis=0)
        assert attention @ game.market.weights == pytest.approx(shares[group["producers"]].sum())


@settings(max_examples=25, deadline=None)
@given(slow_learners())
def test_any_answer_is_json_lies_under_the_ceiling_and_comes_again_from_its_program(chosen):
    answer = json.loads(json.dumps(solve({"setting": chosen}), allow_nan=False))
    assert answer["check"]["holds"]
    assert answer["equilibrium"]["welfare"] <= answer["ceiling"] + 1e-9
    assert_the_program_agrees(answer)


def test_specialists_serve_their_own_users_and_progress_is_reported():
    news = []
    answer = solve({"setting": SPECIALISTS}, news.append)
    assert_the_program_agrees(answer)
    [group] = answer["equilibrium"]["groups"]
    attention = {role["kind"]: role["attention"] for role in group["roles"]}
    assert attention["first"][0] > 2 * attention["first"][1]
    assert attention["second"][1] > 2 * attention["second"][0]
    assert news[0]["excess"] > 1 > news[-2]["excess"]
    assert news[-1]["stage"] == "checking"


@pytest.mark.parametrize(
    ("dials", "rule"),
    [
        ({"falling": 1}, content.LinHedge(learning.decaying_rates(4, 2), 0.2)),
        ({"memory": 0.5, "places": 3, "falloff": 0.5}, content.Ranking(2, 0.2, 0.5, [4 / 7, 2 / 7, 1 / 7])),
        ({"threshold": 0.3}, content.PunishLinDirectionHedge(0.3, [2, 1], 2, 0.2)),
        ({"threshold": 0.3, "turn": 90}, content.PunishLinDirectionHedge(0.3, [0, 1], 2, 0.2)),
    ],
)
def test_each_dial_means_what_the_page_says(dials, rule):
    users = {"tastes": [0, 90], "weights": [1, 0.5]}
    producers = {"producers": 3, "patience": 0.8, "cost": 2, "exponent": 3, "amateurs": 1, "gap": 1.5}
    ours = model.game_of(setting.checked(users | producers | {"rounds": 4, "exploration": 0.2, "rate": 2} | dials))
    market = content.Market(
        np.eye(2), [2, 1], producers=3, horizon=4, discount=0.8, cost_exponent=3, cost_scale=[2, 2, 3]
    )
    stated = content.Game(market, rule)
    efforts = np.random.default_rng(0).uniform(0.25, 1, (3, 4, 1))
    payoffs = [game.payoffs(efforts * getattr(game.algorithm, "direction", [0.6, 0.8])).mean for game in (ours, stated)]
    np.testing.assert_allclose(*payoffs, atol=1e-5)  # the slots and the direction have six digits
    np.testing.assert_allclose(*(getattr(game.algorithm, "direction", 0) for game in (ours, stated)), atol=1e-6)


def test_a_search_that_fails_shows_no_equilibrium(monkeypatch):
    monkeypatch.setattr(budgets, "CONTEST_STEPS", 1)
    answer = solve({"setting": SPECIALISTS})
    assert answer["equilibrium"] is None
    assert not answer["check"]["holds"]
    with pytest.raises(nash.NoEquilibriumFound):
        exec(answer["program"], {})


def test_a_slow_solve_is_given_up_when_the_time_is_out():
    assert solve({"setting": SPECIALISTS, "seconds": 0}) is None
