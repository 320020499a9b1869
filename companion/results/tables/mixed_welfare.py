"""LinHedge with one taste as the learning rate rises: the symmetric equilibrium, pure at first and then mixed."""

from typing import Any

import numpy as np

from companion import content
from companion.estimate import Estimate
from companion.nash import Equilibrium, MixedProfile, Profile

RATES = (0.125, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 8.0, 16.0)
CROWD_RATES = (0.125, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 4.0, 16.0)  # fewer, since fast rows are large
DECIMALS = 4  # of a saved effort. This halves the file; with three, some rows would fail their check
POINTS = [
    {"horizon": horizon, "learning_rate": rate, "producers": producers}
    for horizon, producers, rates in [
        (10, 2, RATES),
        (30, 2, [rate for rate in RATES if rate <= 4]),
        *((10, producers, CROWD_RATES) for producers in (3, 5, 10)),
    ]
    for rate in rates
]


def game(horizon: int, learning_rate: float, producers: int = 2) -> content.Game:
    """One kind of user, so a post is just an effort."""
    market = content.Market([[1]], producers=producers, horizon=horizon, discount=0.9, cost_exponent=2)
    return content.Game(market, content.LinHedge(learning_rate, exploration=0.1))


def solve(game: content.Game, rng: np.random.Generator, **point: Any) -> Equilibrium:
    """A mixture's efforts are rounded, and then checked again."""
    found = game.solve(rng=rng)
    if not isinstance(found.profile, MixedProfile):
        return found
    rounded = MixedProfile([plans.round(DECIMALS) for plans in found.profile.strategies], found.profile.probabilities)
    return Equilibrium(rounded, game.check(rounded, rng=rng))


def measure(game: content.Game, profile: Profile, rng: np.random.Generator) -> dict[str, Estimate]:
    """What users and producers get. Neither is simulated."""
    return {"average_welfare": game.average_welfare(profile), "payoffs": game.payoffs(profile)}
