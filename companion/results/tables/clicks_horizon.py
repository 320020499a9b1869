"""The click-bandit's equilibrium regret against the horizon, with four arms whose values are spread or tied."""

from typing import Any

import numpy as np

from companion import clicks
from companion.estimate import Estimate
from companion.nash import Equilibrium

RUNS = 4000  # enough to see the rare removal of a strong arm
MECHANISMS: dict[str, Any] = {
    "UCB": clicks.UCB,
    "ValueOracle": clicks.ValueOracle,
    "UtilityOracle": clicks.UtilityOracle,
    "UCBS": clicks.UCBS,
    "LikelihoodScreening": clicks.LikelihoodScreening,
}
UTILITIES: dict[str, Any] = {"quadratic": clicks.Quadratic(5), "kinked": clicks.Kinked(1.1)}  # the same targets
LOWEST_VALUES = {"spread": 0.675, "tied": 0.75}
HORIZONS = (1000, 2000, 3000, 4000, 5000, 6000, 7000, 10_000, 20_000, 50_000, 100_000, 200_000)

POINTS = [
    {"values": values, "utility": utility, "mechanism": mechanism, "horizon": horizon}
    for values in LOWEST_VALUES
    for utility in UTILITIES
    for mechanism in MECHANISMS
    for horizon in HORIZONS
]


def game(values: str, utility: str, mechanism: str, horizon: int, arms: int = 4) -> clicks.Game:
    """Values fall evenly from 0.75 to the lowest."""
    market = clicks.Market(np.linspace(0.75, LOWEST_VALUES[values], arms), horizon, UTILITIES[utility])
    return clicks.Game(market, MECHANISMS[mechanism]())


def measure(game: clicks.Game, profile: Any, rng: np.random.Generator) -> dict[str, Estimate]:
    """The saved profile's strategic regret, which shows when a table is stale."""
    return {"profile_regret": game.regret(profile, runs=RUNS, rng=rng)}


def measure_solved(game: clicks.Game, found: Equilibrium, rng: np.random.Generator) -> dict[str, Estimate]:
    """The equilibrium's strategic regret."""
    return {"regret": game.regret(found, runs=RUNS, rng=rng)}
