"""The default tolerances of the producers' check. Each follows what its producer spends."""

import numpy as np

from companion.content.cost import Cost
from companion.content.market import Market
from companion.estimate import Array
from companion.nash import MixedProfile

ROUNDING = 1e-13  # a smaller gain is an error of arithmetic
PURE_TOLERANCE = 1e-6
MIXED_TOLERANCE = 1e-3  # a finite mixture only approximates a continuous one
FULLY_MIXED = 0.01  # strategies that differ by this share of their size count as a true mixture
LEAST_SHARE = 2e-4  # of spending
LATE_STAKE = 0.01  # the least that a late round is taken to put at stake, as a share of the whole game's spending
RAREST_EVENT = 1e-4  # a gain that rests on less likely runs is beyond any simulation that we can afford
AMPLE_RUNS = 20_000  # with fewer, a simulated check's tolerance widens, at most twofold


def spending(market: Market, profile: MixedProfile, player: int) -> Array:
    """For each round, what a producer expects to spend from then on, in that round's money."""
    cost = market.as_producer(player).cost
    return market.present_values(profile.probabilities[player] @ cost(profile.strategies[player]))


def share_of_spending(market: Market) -> float:
    """What an error of 10% in effort forgoes, as a share of spending, up to 1%. An error of 20% forgoes four times it.

    With marginal benefits fixed, the loss is the gap between the cost and its tangent. That vanishes
    with linear cost, where the curvature comes from the rule, so there is a floor.
    """
    cost = Cost(market.cost_exponent)  # a share does not depend on the scale
    return float(np.clip(cost.of_effort(1.1) - 1 - 0.1 * cost.slope(1.0), LEAST_SHARE, 0.01))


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


def sampled_tolerances(market: Market, spent: Array, runs: int) -> Array:
    """The same where payoffs are simulated."""
    leniency = np.clip(np.sqrt(AMPLE_RUNS / runs), 1, 2)
    return np.maximum(leniency * share_of_spending(market) * spent, ROUNDING)
