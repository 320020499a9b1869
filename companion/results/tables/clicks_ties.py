"""The worst equilibria of `clicks_indices` under MOSS, after each weak arm has moved as high as it can at no loss."""

from typing import Any

import numpy as np

from companion import clicks, results
from companion.nash import Equilibrium
from companion.results.tables import clicks_indices
from companion.results.tables.clicks_horizon import measure

__all__ = ["POINTS", "game", "measure", "solve"]

WEAK = 0.05  # of the most clicks that any arm gets
RUNS, RATES = 600, 11  # a loss that is too rare to show in so many runs counts as none
POINTS = [
    {"screen": screen, "index": index, "market": market}
    for screen, index in [("likelihood", "MOSS"), ("likelihood", "fined MOSS"), ("tuned box", "MOSS")]
    for market in range(24)
]


def game(screen: str, index: str, market: int) -> clicks.Game:
    return clicks_indices.game(screen, index, market, start="targets")


def solve(game: clicks.Game, rng: np.random.Generator, **point: Any) -> Equilibrium:
    """A search only compares nearby rates, so it can leave an indifferent arm low. The result is checked afresh."""
    rows = results.load("clicks_indices").where(**point)
    profile = max(rows, key=lambda row: row.measures["profile_regret"].mean).profile.copy()
    earned = game.payoffs(profile, runs=RUNS, rng=rng).mean
    for arm in np.flatnonzero(earned < WEAK * earned.max()):
        rates = np.linspace(profile[arm], 1, RATES)
        curve = game.payoff_curve(profile, int(arm), rates, runs=RUNS, rng=rng).mean
        profile[arm] = rates[curve >= curve[0]].max()
    return Equilibrium(profile, game.check(profile, rng=rng))
