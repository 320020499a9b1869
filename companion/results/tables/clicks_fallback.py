"""Two arms with low targets, where being removed can pay, under both fallbacks and from two starts."""

from typing import Any

import numpy as np

from companion import clicks
from companion.nash import Equilibrium
from companion.results.tables.clicks_horizon import MECHANISMS, measure, measure_solved

__all__ = ["POINTS", "game", "measure", "measure_solved", "solve"]

# The best arm's target is 1/2 at value 0.4545.
MARKETS = [*((best, 50_000) for best in (0.2, 0.3, 0.4, 0.45, 0.5, 0.6)), (0.3, 10_000), (0.3, 200_000)]

POINTS = [
    {"best_value": best, "horizon": horizon, "mechanism": mechanism, "fallback": fallback, "start": start}
    for mechanism in ("UCBS", "LikelihoodScreening")
    for fallback, start in (("uniform", "targets"), ("uniform", "ones"), ("nothing", "ones"))
    for best, horizon in MARKETS
]


def game(best_value: float, horizon: int, mechanism: str, fallback: str, start: str) -> clicks.Game:
    """The second arm is worth 0.025 less."""
    market = clicks.Market([best_value, best_value - 0.025], horizon, clicks.Quadratic(5))
    return clicks.Game(market, MECHANISMS[mechanism](fallback=fallback))


def solve(game: clicks.Game, rng: np.random.Generator, start: str, **point: Any) -> Equilibrium:
    """From the honest profile, or from every arm at rate 1."""
    return game.solve(np.ones(2) if start == "ones" else None, rng=rng)
