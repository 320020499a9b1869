"""The largest gain that counts as none, unless the caller says otherwise."""

import numpy as np

from companion.clicks.market import Market
from companion.clicks.play.sampling import Simulator
from companion.estimate import Array
from companion.nash import MixedProfile

STAKE = 0.02  # the share of its own clicks that an arm may leave on the table
LEAST_TOLERANCE = 0.05  # clicks; it decides only for an arm that is hardly ever clicked
EXACT_TOLERANCE = 1e-6  # clicks a round, where payoffs are exact: it allows only for rounding
MIXED_STAKE = 0.01  # of its clicks, where those are exact and arms mix. If ties matter, this takes about 100 rates
FULLY_MIXED = 0.01  # rates that differ from their mean by this much count as a true mixture


def default_tolerances(simulator: Simulator, clicks: Array) -> Array:
    """What arms with these clicks may gain: 2% of them, up to √T / 10, and more if runs are too dear to resolve it."""
    most = np.sqrt(simulator.market.horizon) / 10
    return np.clip(STAKE * clicks, LEAST_TOLERANCE, most) / np.sqrt(simulator.effort)


def exact_tolerance(market: Market, profile: MixedProfile, clicks: float) -> float:
    """The same where payoffs are exact. It rises smoothly as arms mix, so that near copies count as pure."""
    mixtures = zip(profile.strategies, profile.probabilities, profile.mean, strict=True)
    spread = max(chances @ np.abs(rates - mean) for rates, chances, mean in mixtures)
    return float(max(EXACT_TOLERANCE * market.horizon, MIXED_STAKE * clicks * min(spread / FULLY_MIXED, 1)))
