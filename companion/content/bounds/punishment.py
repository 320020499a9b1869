"""When punishment holds effort at its threshold."""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.content.bounds.effort import rates_ahead
from companion.content.game import Game
from companion.content.market import Market
from companion.content.rules.punishment import PunishHedge, PunishLinDirectionHedge
from companion.content.rules.punishment_solve import survivors
from companion.content.unequal import cheapest_cost, dearest_cost

__all__ = ["break_even_threshold", "extra_effort_ratio", "sufficient_horizon", "survivors"]


@require.takes(Market)
def break_even_threshold(market: Market) -> float:
    """Theorems 4 and 5: the effort that costs exactly what an equal share of the next round is worth.

    Args:
        market: Its discount β, its number of producers P and its cost matter. If costs differ the dearest counts,
            so that every producer can afford a lower threshold.

    Returns:
        The effort whose cost is β / P.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> round(content.bounds.break_even_threshold(market), 3)
        0.671
    """
    return dearest_cost(market).effort_worth(market.discount / market.producers)


@require.takes(Game)
def extra_effort_ratio(game: Game) -> float:
    """The most that effort above the threshold can earn, over the least it costs. Below 1, Lemma 17 holds.

    Args:
        game: A game under `PunishHedge` or `PunishLinDirectionHedge`. If costs differ the cheapest counts, whose
            ratio is the largest.

    Returns:
        The ratio, in the round in which it is largest.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.PunishHedge(0.5, learning_rate=0.1, exploration=0.1))
        >>> round(content.bounds.extra_effort_ratio(game), 3)
        0.038
    """
    algorithm, market = game.algorithm, game.market
    require.built_in("the game's algorithm", algorithm, [PunishHedge, PunishLinDirectionHedge])
    assert isinstance(algorithm, PunishLinDirectionHedge)
    return _price_ratio(market, algorithm) * float(rates_ahead(game).max())


@require.takes(Market)
def sufficient_horizon(
    market: Market, threshold: float, exploration: float, *, scale: float = 1.0, direction: ArrayLike | None = None
) -> int:
    """Theorems 4 and 5's "T sufficiently large": from this horizon on, `extra_effort_ratio` is below 1.

    The learning rate is `scale / √T`, and the direction by default the mean user's. The market's own horizon
    plays no part.

    Args:
        market: The audience, the discount and the cost. If costs differ the cheapest counts.
        threshold: The least effort that escapes punishment.
        exploration: The chance of a uniform recommendation, in [0, 1].
        scale: The learning rate times √T; at least 0.
        direction: The direction that posts must take, shaped (dimensions,).

    Returns:
        A number of rounds. It is 1 if every horizon will do.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> content.bounds.sufficient_horizon(market, threshold=0.2, exploration=0.1)
        18
    """
    line = market.mean_direction if direction is None else direction
    algorithm = PunishLinDirectionHedge(threshold, line, require.number("scale", scale, 0), exploration)
    algorithm.require_fit(market)
    discount = market.discount
    limit = _price_ratio(market, algorithm) * scale * discount / (1 - discount)

    def ratio(horizon: int) -> float:
        return limit * (1 - discount ** (horizon - 1)) / horizon**0.5

    # The ratio rises with the horizon to one peak, and then falls.
    peak = bisect_left(range(int(3 / (1 - discount)) + 3), True, 1, key=lambda T: ratio(T + 1) <= ratio(T))
    if ratio(peak) < 1:
        return 1
    if limit > 1e9:  # too many horizons to search, and at so late a one the ratio is limit / √T
        return int(limit**2) + 1
    return bisect_left(range(int(limit**2) + 2), True, peak, key=lambda T: ratio(T) < 1)


def _price_ratio(market: Market, algorithm: PunishLinDirectionHedge) -> float:
    benefit = (1 - algorithm.exploration) * float(market.mean_user @ np.asarray(algorithm.direction)) / 4
    return benefit / max(float(cheapest_cost(market).slope(algorithm.threshold)), 1e-100)
