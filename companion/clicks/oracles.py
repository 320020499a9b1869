"""Mechanisms that are told every value and click rate, and their games, which need no simulation."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from companion.clicks.market import Market
from companion.clicks.mechanism import Mechanism, best_arm
from companion.clicks.utilities import Kinked, Quadratic, best_rates, evaluate
from companion.estimate import Array
from companion.nash import MixedProfile

TIE = 1e-12  # utilities this close are equal, so that rounding picks no winner


class Oracle(Mechanism):
    """Shows one of its favourite arms, uniformly, in every round."""

    compiled: ClassVar[bool] = True

    @abstractmethod
    def favourites(self, market: Market, rates: Array) -> Array:
        """Whether each arm is shown at all."""

    def start(self, market: Market) -> tuple[Array]:
        return self.start_knowing(market, market.targets)

    def start_knowing(self, market: Market, rates: Array) -> tuple[Array]:
        return (self.favourites(market, rates).astype(float),)

    @staticmethod
    def choose(state: tuple[Array], round: int, draw: float) -> int:
        return best_arm(state[0], draw)


@dataclass(frozen=True)
class ValueOracle(Oracle):
    """Show the arm of highest value."""

    def favourites(self, market: Market, rates: Array) -> Array:
        return market.values == market.values.max()


@dataclass(frozen=True)
class UtilityOracle(Oracle):
    """The poster's oracle: show the arm of highest utility. Ties go to the higher value."""

    def favourites(self, market: Market, rates: Array) -> Array:
        utilities = market.utilities(rates)
        values = np.where(utilities >= utilities.max() - TIE, market.values, -1)
        return values == values.max()


def expectations(market: Market, oracle: Oracle, profile: MixedProfile) -> tuple[Array, float]:
    """Each arm's clicks and the platform's total utility, exactly."""
    clicks, utility = np.zeros(market.arms), 0.0
    for chance, rates in profile.outcomes():
        shown = oracle.favourites(market, rates) > 0
        pulls = chance * market.horizon / shown.sum()
        clicks += pulls * shown * rates
        utility += pulls * market.utilities(rates)[shown].sum()
    return clicks, utility


def highest_rates(market: Market, arm: int, utilities: Array) -> Array:
    """The highest rate at which `arm` still gives each utility; its best rate for those beyond its reach."""
    value = market.values[arm : arm + 1]
    best = best_rates(market.utility, value)[0]
    grid = np.linspace(best, 1, 1025)
    reachable = np.maximum.accumulate(evaluate(market.utility, grid, value)[::-1])[::-1]
    last = np.searchsorted(-reachable, -utilities, side="right") - 1
    low, high = grid[np.maximum(last, 0)], grid[np.minimum(last + 1, len(grid) - 1)]
    for _ in range(45):
        middle = (low + high) / 2
        enough = evaluate(market.utility, middle, value) >= utilities
        low, high = np.where(enough, middle, low), np.where(enough, high, middle)
    return low


def best_response(market: Market, oracle: Oracle, profile: MixedProfile, arm: int) -> tuple[float, float, int]:
    """An arm's best rate, its clicks and the number tried: 1, and the highest that tie or beat a rival's strategy."""
    rivals = [other for other in range(market.arms) if other != arm]
    bids = np.concatenate([[], *(evaluate(market.utility, profile.strategies[j], market.values[j]) for j in rivals)])
    # No bid below the highest that some rival is sure to make can win.
    sure = max((evaluate(market.utility, profile.strategies[j], market.values[j]).min() for j in rivals), default=0)
    bids = bids[bids >= sure]
    rates = np.unique([1.0, *highest_rates(market, arm, np.concatenate([bids, bids + 2 * TIE]))])
    clicks = [expectations(market, oracle, profile.replacing(arm, rate))[0][arm] for rate in rates]
    return float(rates[np.argmax(clicks)]), float(max(clicks)), len(rates)


def candidate(market: Market, oracle: Oracle) -> Array:
    """Under the value oracle all play 1. Otherwise all bid their best, and a sole leader relaxes as far as it can."""
    if type(oracle) is ValueOracle:
        return np.ones(market.arms)
    rates = best_rates(market.utility, market.values)
    leaders = np.flatnonzero(oracle.favourites(market, rates))
    if len(leaders) == 1:
        rates[leaders[0]] = best_response(market, oracle, MixedProfile.certain(rates), leaders[0])[0]
    return rates


def responds_exactly(market: Market, oracle: Oracle) -> bool:
    """Whether `best_response` is exact. Its grid could miss a narrow peak of an unknown utility."""
    return type(oracle) is ValueOracle or type(market.utility) in (Quadratic, Kinked)
