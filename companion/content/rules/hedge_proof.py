"""LinHedge's symmetric candidate in closed form, and a linear-time proof that it is an equilibrium."""

from collections.abc import Callable
from functools import cache

import numpy as np

from companion.content.market import Market
from companion.estimate import Array


def symmetric_effort(market: Market, rates: Array, exploration: float, producers: int, appeal: float) -> Array:
    """The effort that meets the first-order condition when `producers` tie and a unit of it scores `appeal`."""
    slope = (producers - 1) / producers**2
    effort = market.cost.effort_at_slope((1 - exploration) * slope * appeal * market.later_values(rates))
    return np.minimum(effort, market.cost.largest_effort)


def candidate(market: Market, rates: Array, exploration: float) -> Array:
    """The only profile that can be a symmetric pure equilibrium: with linear cost, no effort at all."""
    if market.cost.linear:
        return np.zeros(market.shape)
    effort = symmetric_effort(market, rates, exploration, market.producers, market.agreement)
    with np.errstate(under="ignore"):
        return np.tile(effort[:, None] * market.mean_direction, (market.producers, 1, 1))


def certified_candidate(market: Market, rates: Array, exploration: float) -> Array | None:
    """The candidate, if it is proved to be an equilibrium."""
    proved = market.equal_costs and certifies(market, rates, exploration)
    return candidate(market, rates, exploration) if proved else None


def certifies(market: Market, rates: Array, exploration: float) -> bool:
    """Whether the cost provably curves up faster than the share can. False proves nothing."""
    if market.producers == 1 or exploration == 1 or not rates[1:].any():
        return True
    if market.cost.linear:
        most_benefit = (1 - exploration) * steepest_chord(market.producers) * market.later_values(rates).max()
        return bool(most_benefit * market.agreement <= market.cost.common_scale)
    spread = np.linalg.eigvalsh(market.second_moment)[-1]
    with np.errstate(over="ignore", under="ignore"):
        temptations = ((1 - exploration) * sharpest_bend(market.producers) * spread * rates**2 / 2).tolist()
    stiffnesses = _stiffness(market, rates, exploration).tolist()
    temptation = temptations[-1]
    for round in reversed(range(market.horizon - 1)):
        carried = market.discount * temptation
        if not carried < stiffnesses[round]:
            return False
        temptation = temptations[round] + carried / (1 - carried / stiffnesses[round])
    return True


def _stiffness(market: Market, rates: Array, exploration: float) -> Array:
    """For each round, an m such that the cost of a best response lies m |change|² or more above its tangent."""
    exponent, producers = market.cost.exponent, market.producers
    effort = symmetric_effort(market, rates, exploration, producers, market.agreement)
    if exponent >= 2:
        modulus = exponent - 1 if market.dimensions == 1 else exponent / 2
    elif producers == 2:
        modulus = exponent * (exponent - 1) / 2
    else:
        # The cost flattens as effort grows, so it is measured at the most that any best response spends.
        slopes = 4 * (producers - 1) / producers**2
        ratio = slopes ** (1 / (exponent - 1))
        modulus = (1 - ratio * slopes - exponent * slopes * (1 - ratio)) / (1 - ratio) ** 2
        effort = symmetric_effort(market, rates, exploration, 2, market.agreement)
    with np.errstate(divide="ignore", over="ignore", under="ignore"):
        return np.where(effort > 0, market.cost.common_scale * modulus * effort ** (exponent - 2), np.inf)


@cache
def steepest_chord(producers: int) -> float:
    """L_P: the most softmax weight that a unit of lead over tied rivals can buy, on average."""
    return max(_supremum(lambda lead: _rise(lead, producers) / lead, producers), (producers - 1) / producers**2)


@cache
def sharpest_bend(producers: int) -> float:
    """κ_P: the least κ for which the softmax weight stays within κ lead² / 2 above its tangent at a tie."""
    slope = (producers - 1) / producers**2
    return _supremum(lambda lead: 2 * (_rise(lead, producers) - slope * lead) / lead**2, producers)


def _rise(lead: Array, producers: int) -> Array:
    return (producers - 1) * np.expm1(lead) / (producers * (np.exp(lead) + producers - 1))


def _supremum(function: Callable[[Array], Array], producers: int) -> float:
    low, high = -10.01, 10 + 2 * np.log(producers)
    for _ in range(3):  # each zoom narrows the one peak a hundredfold
        leads = np.linspace(low, high, 200)
        peak = int((values := function(leads)).argmax())
        low, high = leads[max(peak - 1, 0)], leads[min(peak + 1, 199)]
    return float(values[peak])
