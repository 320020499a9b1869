"""The four videos when the best of them should be clicked 1% or 5% of the time, with up to ten million rounds."""

from typing import Any

import numpy as np

from companion import clicks
from companion.estimate import Estimate
from companion.nash import Equilibrium

VALUES, USUAL = [0.75, 0.725, 0.7, 0.675], clicks.Quadratic(5)
SEARCH_RUNS, RUNS = 50, 200  # a check adds runs as it needs them
MECHANISMS = {
    "box": clicks.UCBS(fallback="nothing"),
    "likelihood": clicks.LikelihoodScreening(fallback="nothing"),
    "likelihood, MOSS": clicks.LikelihoodScreening(fallback="nothing", index="moss"),
}
HORIZONS = (10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000)

POINTS = [
    {"horizon": horizon, "best_target": best_target, "mechanism": mechanism}
    for horizon in HORIZONS
    for best_target in (0.01, 0.05)
    for mechanism in MECHANISMS
]


def market(best_target: float, horizon: int) -> clicks.Market:
    """Every click rate is scaled down alike. Showing an arm is never worse than showing nothing."""
    scale = best_target / (USUAL.slope * VALUES[0])
    return clicks.Market(
        VALUES,
        horizon,
        lambda rate, value: np.maximum(USUAL(rate / scale, value), 0),
        target=lambda value: scale * USUAL.slope * value,
    )


def game(horizon: int, best_target: float, mechanism: str) -> clicks.Game:
    return clicks.Game(market(best_target, horizon), MECHANISMS[mechanism])


def solve(game: clicks.Game, rng: np.random.Generator, **point: Any) -> Equilibrium:
    """From rate 1, which is where the arms stand before there is any screen."""
    return game.solve(np.ones(game.market.arms), runs=SEARCH_RUNS, rng=rng)


def measure(game: clicks.Game, profile: Any, rng: np.random.Generator) -> dict[str, Estimate]:
    return {"profile_regret": game.regret(profile, runs=RUNS, rng=rng)}
