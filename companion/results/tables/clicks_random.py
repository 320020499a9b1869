"""Likelihood screening against UCB-S, as defined and tuned to the same guarantee, on 24 random markets."""

import numpy as np

from companion import clicks
from companion.results.tables.clicks_horizon import measure, measure_solved

__all__ = ["POINTS", "game", "measure", "measure_solved"]

POINTS = [
    {"market": market, "mechanism": mechanism}
    for market in range(24)
    for mechanism in ("LikelihoodScreening", "UCBS", "tuned UCBS")
]


def draw_market(number: int) -> clicks.Market:
    """2 to 8 arms, values uniform on [0.3, 0.9], one of four horizons and a penalty uniform on [2, 10].

    The rule was fixed before any market was solved, and no market is left out.
    """
    rng = np.random.default_rng(number)
    values = np.sort(rng.uniform(0.3, 0.9, rng.integers(2, 9)))[::-1]
    horizon = int(rng.choice([10_000, 20_000, 50_000, 100_000]))
    return clicks.Market(values, horizon, clicks.Quadratic(rng.uniform(2, 10)))


def game(market: int, mechanism: str) -> clicks.Game:
    """Tuned UCB-S removes an honest arm with chance at most 1/T², as likelihood screening does."""
    drawn = draw_market(market)
    if mechanism == "LikelihoodScreening":
        return clicks.Game(drawn, clicks.LikelihoodScreening())
    return clicks.Game(drawn, clicks.UCBS(drawn.horizon**-2 if mechanism == "tuned UCBS" else None))
