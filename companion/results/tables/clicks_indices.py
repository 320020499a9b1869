"""Each index with each screen, from three starts, on 24 markets that played no part in choosing any setting."""

from typing import Any

import numpy as np

from companion import clicks
from companion.nash import Equilibrium
from companion.results.tables import clicks_random
from companion.results.tables.clicks_horizon import measure

__all__ = ["POINTS", "game", "measure", "solve"]

FIRST_MARKET = 1000  # the fine was chosen on markets 0 to 23
INDICES: dict[str, dict[str, Any]] = {
    "UCB": {},
    "fined MOSS": {"index": "moss", "fine": 0.25},
    "MOSS": {"index": "moss"},
}
SCREENS = {"likelihood": clicks.LikelihoodScreening, "tuned box": clicks.UCBS}

POINTS = [
    {"screen": screen, "index": index, "market": market, "start": start}
    for screen in SCREENS
    for index in INDICES
    for market in range(24)
    for start in ("targets", "rate 1", "random")
]


def game(screen: str, index: str, market: int, start: str) -> clicks.Game:
    """Markets are drawn by the rule of `clicks_random`. Both screens remove an honest arm with chance at most 1/T²."""
    drawn = clicks_random.draw_market(FIRST_MARKET + market)
    return clicks.Game(drawn, SCREENS[screen](drawn.horizon**-2, **INDICES[index]))


def solve(game: clicks.Game, rng: np.random.Generator, start: str, **point: Any) -> Equilibrium:
    """A random start lies between the other two."""
    targets = game.market.targets
    starts = {"targets": targets, "rate 1": np.ones_like(targets), "random": rng.uniform(targets, 1)}
    return game.solve(starts[start], rng=rng)
