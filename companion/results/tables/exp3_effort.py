"""Equilibria under LinEXP3 in one dimension, from slow learning to fast, on five times the usual runs."""

import numpy as np

from companion import content
from companion.estimate import Array, Estimate
from companion.nash import Equilibrium

RUNS = 100_000
# A row's seed is its position, so the rates that fill the slider's gaps come after the others.
RATES = (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 2.0), (0.12, 0.15, 0.25, 0.4, 0.6, 0.85, 1.2, 1.5)
POINTS = [
    {"producers": producers, "learning_rate": rate} for rates in RATES for producers in (2, 3, 5) for rate in rates
]


def game(producers: int, learning_rate: float) -> content.Game:
    """Thirty rounds for one kind of user, for whom the two estimators agree."""
    market = content.Market([[1]], producers=producers, horizon=30, discount=0.9, cost_exponent=2)
    return content.Game(market, content.LinEXP3(learning_rate, exploration=0.1))


def solve(game: content.Game, rng: np.random.Generator, **point: float) -> Equilibrium:
    """More runs make smoother curves."""
    return game.solve(runs=RUNS, rng=rng)


def measure(game: content.Game, profile: Array, rng: np.random.Generator) -> dict[str, Estimate]:
    """Welfare, and the payoff of a producer who stops working, which changes if the algorithm does."""
    idle = profile.copy()
    idle[0] = 0
    return {
        "average_welfare": game.average_welfare(profile, rng=rng),
        "idle_payoff": game.payoffs(idle, rng=rng)[0],
    }
