"""Feeds that differ in memory, slate and speed, with incumbents (cheap) and amateurs (dear)."""

from itertools import product
from typing import Any

import numpy as np

from companion import content, nash
from companion.estimate import Array, Estimate

KEEPS_PROFILES = False  # they would fill tens of megabytes
MEMORIES = (0.1, 0.25, 0.5, 0.75, 1)
BETWEEN = (0.15, 0.2, 0.3, 0.35, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)  # more memories, in the base market
RATES = (1, 2, 4, 8, 16)
# Keyed by the number of places. Each hands out the same attention in all.
SLATES = {1: [1.0], 2: [0.7, 0.3], 3: [0.5, 0.3, 0.2]}
DIGITS = 4  # the solver's tolerance leaves the third in doubt
ATTEMPTS = 3  # equilibria need not be unique, so each game is solved this often

BASE: dict[str, Any] = {
    "users": [[1]],
    "cost_scale": [1, 1, 2, 2, 2],
    "horizon": 6,
    "discount": 0.9,
    "cost_exponent": 2,
    "exploration": 0.1,
}
CHANGES: dict[str, dict[str, Any]] = {
    "base": {},
    "no exploration": {"exploration": 0},
    "equal costs": {"cost_scale": [1] * 5},
    "cost gap 1.2": {"cost_scale": [1, 1, 1.2, 1.2, 1.2]},
    "cost gap 4": {"cost_scale": [1, 1, 4, 4, 4]},
    "one incumbent": {"cost_scale": [1, 2, 2, 2, 2]},
    "one incumbent, gap 4": {"cost_scale": [1, 4, 4, 4, 4]},
    "3 producers": {"cost_scale": [1, 1, 2]},
    "10 producers": {"cost_scale": [1] * 4 + [2] * 6},
    "two tastes": {"users": [[1, 0], [0, 1]]},
    "two tastes, c = 4": {"users": [[1, 0], [0, 1]], "cost_exponent": 4},
    "3 rounds": {"horizon": 3},
    "10 rounds": {"horizon": 10},
    "discount 0.6": {"discount": 0.6},
}
POINTS = [
    {"market": market, "memory": memory, "places": places, "rate": rate}
    for market in CHANGES
    for memory, places, rate in (
        product(MEMORIES, SLATES, RATES) if market == "base" else product((0.25, 1), (1, 2), RATES[1:])
    )
]
POINTS += [
    {"market": "base", "memory": memory, "places": places, "rate": rate}
    for memory, places, rate in product(BETWEEN, SLATES, RATES)
]


def game(market: str, memory: float, places: int, rate: float) -> content.Game:
    """`market` is a key of `CHANGES`. The incumbents come first."""
    settings = BASE | CHANGES[market]
    feed = content.Ranking(rate, settings.pop("exploration"), memory, SLATES[places])
    return content.Game(content.Market(producers=len(settings["cost_scale"]), **settings), feed)


def summary(game: content.Game, profile: nash.Profile) -> dict[str, float]:
    """Welfare, and the mean effort of the cheapest and of the dearest producers. Each leaves out the last round."""
    mixed, scales = nash.MixedProfile.of(profile), game.market.cost_scales
    efforts = np.array(
        [
            chances @ np.linalg.norm(plans[:, :-1], axis=2).mean(axis=1)
            for plans, chances in zip(mixed.strategies, mixed.probabilities, strict=True)
        ]
    )
    return {
        "welfare": float(game.average_welfare(profile).mean),
        "incumbent": float(efforts[scales == scales.min()].mean()),
        "amateur": float(efforts[scales == scales.max()].mean()),
    }


def solve(game: content.Game, rng: np.random.Generator, **point: Any) -> nash.Equilibrium:
    """Each attempt has its own random numbers. The later ones become replicates, and one check covers all."""
    starts = [None, *(_uneven_start(game.market, rng) for _ in range(ATTEMPTS - 1))]
    found = [game.solve(start, rng=rng) for start in starts]
    check = nash.combined(each.check for each in found)
    return nash.Equilibrium(found[0].profile, check, replicates=tuple(each.profile for each in found[1:]))


def _uneven_start(market: content.Market, rng: np.random.Generator) -> Array:
    """Each producer repeats one random post, so that like producers may settle into unlike roles."""
    return np.repeat(rng.random((market.producers, 1, market.dimensions)), market.horizon, axis=1)


def measure(game: content.Game, profile: nash.Profile, rng: np.random.Generator) -> dict[str, Estimate]:
    """The `summary`, rounded."""
    return {name: Estimate.exactly(round(value, DIGITS)) for name, value in summary(game, profile).items()}


def measure_solved(game: content.Game, found: nash.Equilibrium, rng: np.random.Generator) -> dict[str, Estimate]:
    """Every attempt's welfare."""
    welfares = [game.average_welfare(profile).mean for profile in (found.profile, *found.replicates)]
    return {"attempts": Estimate.exactly(np.round(welfares, DIGITS))}
