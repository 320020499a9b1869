"""What a screen can get from producers whom it sees only when it recommends them. None of this is in the paper."""

import numpy as np

from companion import require
from companion.content.market import Market
from companion.content.unequal import dearest_cost
from companion.estimate import Array

__all__ = ["best_fear", "best_screen_slope", "look_discount", "screened_effort_budget", "spot_check_thresholds"]


@require.takes(Market)
def look_discount(market: Market) -> float:
    """ρ: the expected discount over the wait for a producer's next look.

    Args:
        market: Its producers are taken to be recommended equally often.

    Returns:
        A number in (0, 1), at most the market's discount.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> round(content.bounds.look_discount(market), 3)
        0.818
    """
    return market.discount / (market.producers * (1 - market.discount) + market.discount)


@require.takes(Market)
def spot_check_thresholds(market: Market) -> Array:
    """For each round, the threshold below which producers meet a noiseless SpotCheck in that round.

    Args:
        market: The market in which `SpotCheck` would run. If costs differ the dearest counts, so that all meet it.

    Returns:
        One effort a round, shaped (horizon,). The last is 0.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> content.bounds.spot_check_thresholds(market).round(3)
        array([0.571, 0.474, 0.   ])
    """
    undetected, rounds_left = market.discount * (1 - 1 / market.producers), np.arange(market.horizon)[::-1]
    with np.errstate(under="ignore"):
        stakes = look_discount(market) / market.producers * (1 - undetected**rounds_left)
    return dearest_cost(market).effort_worth(stakes)


@require.takes(Market)
def screened_effort_budget(market: Market, noise: float) -> float:
    """The most that a best response's marginal costs, k c p^(c-1), add up to over the game under any noisy screen.

    Args:
        market: A market whose cost exponent is above 1. The bound is the same for every cost scale k.
        noise: The standard deviation of the noise in each reward; positive.

    Returns:
        A bound on the sum over all rounds. It grows only as √(ln T).

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> round(content.bounds.screened_effort_budget(market, noise=5), 2)
        13.34
    """
    require.number("cost_exponent", market.cost_exponent, 1, ends="()")
    scale = require.number("noise", noise, 0, ends="()") * market.producers * (1 - market.discount) ** 2
    return float(market.discount * np.sqrt(2 * np.log(market.horizon)) / scale)


@require.takes(Market)
def best_fear(market: Market, target: float, noise: float, false_removal: float) -> float:
    """A bound on E[β^τ], where τ is the round in which a producer who makes nothing is removed.

    It holds for every screen that removes a producer who makes `target` with chance at most `false_removal`.

    Args:
        market: Only its discount β and its number of producers matter.
        target: The quality that the screen asks for; positive.
        noise: The standard deviation of the noise in each reward; positive.
        false_removal: The most chance of ever removing a producer who makes `target`, in (0, 1].

    Returns:
        A number from 0 to `look_discount`. The larger it is, the sooner an idle producer can be removed.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> round(content.bounds.best_fear(market, target=0.3, noise=0.3, false_removal=0.05), 3)
        0.424
    """
    hurry = _hurry(market, target, noise)
    chance = require.number("false_removal", false_removal, 0, 1, ends="(]")
    return min(chance ** (hurry / (hurry + target / 2)), look_discount(market))


@require.takes(Market)
def best_screen_slope(market: Market, target: float, noise: float) -> float:
    """How fast the floor rises in the screens that attain the trade of `best_fear`: safety against early removal.


    Args:
        market: Only its discount and its number of producers matter.
        target: The quality that the screen asks for; positive.
        noise: The standard deviation of the noise in each reward; positive.

    Returns:
        The rise with each look of the floor under a producer's total reward. It is below `target / 2`, and can
        be negative.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> round(content.bounds.best_screen_slope(market, target=0.3, noise=0.3), 3)
        0.09
    """
    return -_hurry(market, target, noise) + target / 2


def _hurry(market: Market, target: float, noise: float) -> float:
    """λσ²/q, where λ = ln(1/ρ): what the wait for one more look costs, in units of reward."""
    variance = require.number("noise", noise, 0, ends="()") ** 2
    return float(-np.log(look_discount(market)) * variance / require.number("target", target, 0, ends="()"))
