"""Equilibria under EvidenceScreen, from a screen that waits for overwhelming evidence to one that hardly waits."""

import numpy as np

from companion import content
from companion.estimate import Array, Estimate
from companion.nash import Equilibrium

RUNS = 150_000
# A row's seed is its position, so the chances that fill the slider's gaps come after the others.
CHANCES = (1e-8, 1e-5, 1 / 40**2, 0.03, 0.3, 1.0), (1e-7, 1e-6, 1e-4, 2e-3, 5e-3, 0.01, 0.06, 0.1, 0.6)
POINTS = [
    {"discount": discount, "false_removal": false_removal}
    for chances in CHANCES
    for discount in (0.8, 0.9, 0.98)
    for false_removal in chances
]


def game(discount: float, false_removal: float) -> content.Game:
    """Three producers for forty rounds, with noise half as large as the target."""
    market = content.Market([[1]], producers=3, horizon=40, discount=discount, cost_exponent=2)
    return content.Game(market, content.EvidenceScreen(target=0.4, noise=0.2, false_removal=false_removal))


def solve(game: content.Game, rng: np.random.Generator, **point: float) -> Equilibrium:
    """More runs make smoother curves."""
    return game.solve(runs=RUNS, rng=rng)


def measure(game: content.Game, profile: Array, rng: np.random.Generator) -> dict[str, Estimate]:
    """Welfare, and a producer's share of the last round, which shows how many survive."""
    return {
        "average_welfare": game.average_welfare(profile, rng=rng),
        "last_share": game.shares(profile, rng=rng)[0, -1],
    }
