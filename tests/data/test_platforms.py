import numpy as np
import pytest

from companion import budgets, content
from companion.data import compare_platforms


def compare(users, horizon=4, cost_exponent=4, **options):
    market = content.Market(users, producers=2, horizon=horizon, discount=0.9, cost_exponent=cost_exponent)
    return compare_platforms(content.optimal_criteria(market), **options)


def test_two_orthogonal_users_by_hand():
    table = compare(np.eye(2), margin=0.05, learning_rate=0.1)
    effort, agreement = 0.45**0.25, 0.5**0.5
    ahead = 0.1 * np.array([0.9 + 0.81 + 0.729, 0.9 + 0.81, 0.9])
    hedge = agreement * np.mean((0.9 * agreement * ahead / 16) ** (1 / 3))
    expected = {
        "LinHedge": hedge,
        "PunishLinDirectionHedge": 0.95 * effort * agreement,
        "PunishUserUtility": 0.95 * effort,
        "Rotation": 0.9**0.25 * effort * 2 / 3,
        "Ceiling": effort,
    }
    assert table["welfare"].drop("LinEXP3").to_dict() == pytest.approx(expected)
    assert table["basis"]["LinHedge"] == table["basis"]["PunishUserUtility"] == "equilibrium, proved"
    assert table["basis"]["Ceiling"].endswith("exact")


def test_a_fast_learner_gets_the_welfare_of_its_mixed_equilibrium():
    table = compare([[1]], horizon=2, cost_exponent=2, learning_rate=60)
    # So fast a race is nearly an all-pay auction for the prize 0.81, whose mean effort is 2/3 of the prize's root.
    assert table["welfare"]["LinHedge"] == pytest.approx(0.6, abs=0.01)
    assert table["basis"]["LinHedge"] == "mixed equilibrium, checked on a grid"


def test_a_profile_that_fails_its_check_gets_no_number(monkeypatch):
    monkeypatch.setattr(budgets, "CONTEST_SECONDS", 0)  # as if the market were too large to mix in
    table = compare([[1]], cost_exponent=2, learning_rate=20)
    assert np.isnan(table["welfare"]["LinHedge"])
    assert table["basis"]["LinHedge"].startswith("no equilibrium found")


def test_a_large_audience_has_a_loose_ceiling_and_a_simulated_bandit():
    table = compare(np.random.default_rng(0).random((40, 3)) ** 4, horizon=10, learning_rate=0.05)
    assert "loose" in table["basis"]["Ceiling"]
    assert table["welfare"].idxmax() == "Ceiling"
    assert "simulation" in table["basis"]["LinEXP3"]
    assert table["stderr"].to_numpy().nonzero()[0].tolist() == [1]
    # At a slow rate the two learners give almost the same incentives.
    assert table["welfare"]["LinEXP3"] == pytest.approx(table["welfare"]["LinHedge"], rel=0.05)


def test_unequal_costs_by_hand():
    market = content.Market(np.eye(2), [1, 3], producers=2, horizon=2, discount=0.9, cost_exponent=4, cost_scale=[1, 2])
    table = compare_platforms(content.optimal_criteria(market), margin=0.05, learning_rate=0.01)
    # At so slow a rate the two all but tie, so each one's marginal benefit is that of a tie.
    efforts = (0.9 * 0.009 * market.agreement / 16 / np.array([1, 2])) ** (1 / 3)
    expected = {
        "LinHedge": market.agreement * efforts.mean(),
        "LinEXP3": market.agreement * efforts.mean(),
        "PunishLinDirectionHedge": 0.95 * (0.45 / 2) ** 0.25 * market.agreement,
        "PunishUserUtility": 0.95 * (0.75 * 0.675**0.25 + 0.25 * (0.225 / 2) ** 0.25),
        "Ceiling": 0.9**0.25 * np.linalg.norm([0.75, 0.25 / 2**0.25], 4 / 3),
    }
    assert table["welfare"].dropna().to_dict() == pytest.approx(expected, rel=1e-3)
    assert table["basis"]["Rotation"] == "needs equal costs"
