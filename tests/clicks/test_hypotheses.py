"""Calls that would otherwise give a meaningless number."""

import pytest

from companion import clicks


def test_the_oracle_proposition_needs_the_best_arm_to_offer_the_best_utility():
    market = clicks.Market([0.6, 0.59], 1000, clicks.Quadratic(5), target=lambda value: value / 2)
    with pytest.raises(ValueError, match="lead in utility"):
        clicks.bounds.utility_oracle_regret(market)


def test_a_trace_needs_a_history_of_its_own_game():
    short, long = (clicks.Game(clicks.Market([0.5, 0.5], T, clicks.Quadratic(5)), clicks.UCBS()) for T in (50, 60))
    with pytest.raises(ValueError, match="a History of this game"):
        short.trace(long.simulate([1, 1], rng=0), 0)
