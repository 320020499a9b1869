"""The default tolerances of the producers' check. Each follows what its producer spends."""

import numpy as np

from companion.content.market import Market
from companion.estimate import Array
from companion.nash import MixedProfile

ROUNDING = 1e-13  # a smaller gain is an error of arithmetic
PURE_TOLERANCE = 1e-6
MIXED_TOLERANCE = 1e-3  # a finite mixture only approximates a continuous one
FULLY_MIXED = 0.01  # strategies that differ by this share of their size count as a true mixture


def spending(market: Market, profile: MixedProfile, player: int) -> Array:
    """For each round, what a producer expects to spend from then on, in that round's money."""
    return market.present_values(profile.probabilities[player] @ market.cost(profile.strategies[player]))


def share_of_spending(market: Market) -> float:
    """What an error of 10% in effort forgoes, as a share of spending, up to 1%. An error of 20% forgoes four times it.

    With marginal benefits fixed, scaling the best effort by k loses k^c − 1 − c(k − 1) of its cost. That vanishes
    with linear cost, where the curvature comes from the rule, so there is a floor.
    """
    exponent = min(market.cost_exponent, 2)
    return max(1.1**exponent - 1 - 0.1 * exponent, 2e-4)


def most_tolerated(market: Market, profile: MixedProfile) -> float:
    """The cap on tolerances where payoffs are exact. It rises smoothly, so that near copies count as pure."""
    spread = 0.0
    for strategies, chances, mean in zip(profile.strategies, profile.probabilities, profile.mean, strict=True):
        if len(chances) > 1 and (size := np.linalg.norm(mean, axis=-1) @ market.discounts) > 0:
            spread = max(spread, chances @ np.linalg.norm(strategies - mean, axis=-1) @ market.discounts / size)
    return float(np.clip(MIXED_TOLERANCE * spread / FULLY_MIXED, PURE_TOLERANCE, MIXED_TOLERANCE))


def exact_tolerance(market: Market, cap: float, spent: float) -> float:
    """The gain that counts as none for a producer who spends `spent`; the cap if what is at stake is mere rounding."""
    stake = share_of_spending(market) * spent
    return cap if stake < ROUNDING else min(stake, cap)
