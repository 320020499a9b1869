"""What a screen can get from producers whom it sees only when it recommends them. None of this is in the paper."""

import numpy as np

from companion import require
from companion.content.market import Market
from companion.estimate import Array

__all__ = ["best_fear", "best_screen_slope", "look_discount", "screened_effort_budget", "spot_check_thresholds"]


@require.takes(Market)
def look_discount(market: Market) -> float:
    """ρ: the expected discount over the wait for a producer's next look."""
    return market.discount / (market.producers * (1 - market.discount) + market.discount)


@require.takes(Market)
def spot_check_thresholds(market: Market) -> Array:
    """For each round, the threshold below which producers meet a noiseless SpotCheck in that round."""
    undetected, rounds_left = market.discount * (1 - 1 / market.producers), np.arange(market.horizon)[::-1]
    with np.errstate(under="ignore"):
        stakes = look_discount(market) / market.producers * (1 - undetected**rounds_left)
    return market.cost.effort_worth(stakes)


@require.takes(Market)
def screened_effort_budget(market: Market, noise: float) -> float:
    """The most that a best response's marginal costs, c p^(c-1), add up to over the game under any noisy screen."""
    require.number("cost_exponent", market.cost_exponent, 1, ends="()")
    scale = require.number("noise", noise, 0, ends="()") * market.producers * (1 - market.discount) ** 2
    return float(market.discount * np.sqrt(2 * np.log(market.horizon)) / scale)


@require.takes(Market)
def best_fear(market: Market, target: float, noise: float, false_removal: float) -> float:
    """A bound on E[β^τ], where τ is the round in which a producer who makes nothing is removed.

    It holds for every screen that removes a producer who makes `target` with chance at most `false_removal`.
    """
    hurry = _hurry(market, target, noise)
    chance = require.number("false_removal", false_removal, 0, 1, ends="(]")
    return min(chance ** (hurry / (hurry + target / 2)), look_discount(market))


@require.takes(Market)
def best_screen_slope(market: Market, target: float, noise: float) -> float:
    """The screens that trade those two errors best have floors that rise by this much with each look."""
    return -_hurry(market, target, noise) + target / 2


def _hurry(market: Market, target: float, noise: float) -> float:
    """λσ²/q, where λ = ln(1/ρ): what the wait for one more look costs, in units of reward."""
    variance = require.number("noise", noise, 0, ends="()") ** 2
    return float(-np.log(look_discount(market)) * variance / require.number("target", target, 0, ends="()"))
