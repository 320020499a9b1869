"""Symmetric equilibria under LinHedge with several tastes: how far producers specialise, and what users get."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion import content
from companion.estimate import Array, Estimate
from companion.nash import MixedProfile, Profile

KEEPS_PROFILES = False  # they would fill tens of megabytes
MARGIN = 0.01  # PunishUserUtility asks for this share less than producers can afford
DIGITS = 4  # the solver's tolerance leaves the third in doubt
RANDOM_MARKETS = 60
# A horizon, with its rates, angles and cost exponents. The slower solves get coarser grids.
GRIDS: list[tuple[int, list[float], list[float], list[float]]] = [
    (5, [1, 4, 16], [30, 45, 60, 75, 90], [1.5, 3, 5, 8]),
    (5, [32], [30, 90], [1.5, 3, 8]),
    (5, [16, 32], [30, 90], [30]),
    (10, [4, 16], [30, 90], [1.5, 3, 8]),
    (30, [4], [30, 90], [1.5, 3, 8]),
]


def _random_point(seed: int) -> dict[str, Any]:
    """Three to five tastes of unequal weight, in two to four dimensions."""
    rng = np.random.default_rng(seed)
    tastes, dimensions = rng.integers(3, 6), rng.integers(2, 5)
    return {
        "users": rng.dirichlet(np.full(dimensions, 0.5), tastes).round(2).tolist(),
        "weights": rng.integers(1, 6, tastes).tolist(),
        "cost_exponent": float(rng.choice([1.5, 2, 3, 5, 8])),
        "producers": int(rng.integers(2, 11)),
        "learning_rate": int(rng.choice([4, 8, 16])),
        "horizon": int(rng.integers(3, 9)),
        "discount": float(rng.choice([0.6, 0.8, 0.95])),
    }


POINTS = [
    *(
        {"angle": angle, "cost_exponent": exponent, "producers": producers, "learning_rate": rate, "horizon": horizon}
        for horizon, rates, angles, exponents in GRIDS
        for rate, angle, exponent, producers in product(rates, angles, exponents, [2, 3, 10])
    ),
    *map(_random_point, range(RANDOM_MARKETS)),
]


def game(
    learning_rate: float, angle: float = 0, users: ArrayLike | None = None, discount: float = 0.9, **market: Any
) -> content.Game:
    """Unless `users` are given, there are two, `angle` degrees apart. Nothing is lost to exploration."""
    if users is None:
        turns = np.radians([45 - angle / 2, 45 + angle / 2])
        users = np.column_stack([np.cos(turns), np.sin(turns)])
    return content.Game(content.Market(users, discount=discount, **market), content.LinHedge(learning_rate, 0))


def summary(game: content.Game, profile: Profile) -> dict[str, float]:
    """The measures of a symmetric profile, and the two benchmarks. Averages leave out the last round."""
    market, mixed = game.market, MixedProfile.of(profile)
    plans, chances = mixed.strategies[0][:, :-1], mixed.probabilities[0]
    promises = content.Game(market, content.PunishUserUtility(content.optimal_criteria(market).scaled(MARGIN)))
    return {
        "specialisation": _spread(plans.sum(axis=1), chances) / _spread(market.users, market.weights),
        "welfare": float(game.average_welfare(profile).mean),
        "spending": float(market.producers * (chances @ market.cost(plans)).mean()),
        "best_post": _best_post(market, plans, chances),
        "promises": float(promises.average_welfare(promises.solve(rng=0).profile).mean),
        "ceiling": content.bounds.welfare_ceiling(market),
    }


def _spread(vectors: Array, chances: Array) -> float:
    """The mean angle between a vector and the mean vector. Each counts by its chance times its length."""
    mean = chances @ vectors
    along = vectors @ mean / np.linalg.norm(mean)
    lengths = np.linalg.norm(vectors, axis=1)
    across = np.sqrt(np.maximum(lengths**2 - along**2, 0))
    return float(np.average(np.arctan2(across, along), weights=chances * lengths))


def _best_post(market: content.Market, plans: Array, chances: Array) -> float:
    """The welfare if each user were shown the post of the round that they like best."""
    enjoyments = plans @ market.users.T
    order = np.argsort(enjoyments, axis=0)
    none_better = np.cumsum(chances[order], axis=0) ** market.producers
    best = (np.diff(none_better, axis=0, prepend=0) * np.take_along_axis(enjoyments, order, axis=0)).sum(axis=0)
    return float(best.mean(axis=0) @ market.weights)


def measure(game: content.Game, profile: Profile, rng: np.random.Generator) -> dict[str, Estimate]:
    """The `summary`, rounded."""
    return {name: Estimate.exactly(round(value, DIGITS)) for name, value in summary(game, profile).items()}
