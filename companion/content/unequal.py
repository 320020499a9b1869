"""What bounds and criteria ask of a market whose producers' costs may differ."""

import numpy as np

from companion.content.cost import Cost
from companion.content.market import Market
from companion.estimate import Array


def cheapest_cost(market: Market) -> Cost:
    """The cost of the producer who can afford most."""
    return Cost(market.cost_exponent, float(np.min(market.cost_scale)))


def dearest_cost(market: Market) -> Cost:
    """The cost of the producer who can afford least."""
    return Cost(market.cost_exponent, float(np.max(market.cost_scale)))


def reaches(market: Market) -> Array:
    """The effort that money buys each producer, as a share of what it buys the cheapest; the largest first."""
    scales = np.sort(market.cost_scales)
    return (scales[0] / scales) ** (1 / market.cost_exponent)


def require_equal_costs(market: Market, result: str) -> None:
    """Refuse a market for which `result` is not proved."""
    if not market.equal_costs:
        raise ValueError(f"{result} needs equal costs, but the market's cost_scale differs between producers")
