"""Mechanisms that are told every value and click rate, and their games, which need no simulation."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from companion.clicks.market import Market
from companion.clicks.mechanism import Mechanism, Shortcuts, best_arm
from companion.clicks.utilities import Kinked, Quadratic, best_rates, evaluate
from companion.estimate import Array
from companion.nash import MixedProfile

TIE = 1e-12  # utilities this close are equal, so that rounding picks no winner
GRID_RATES, HALVINGS = 1025, 45  # the halvings take a step of the grid below rounding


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

    def _pulls(self, market: Market, rates: Array) -> Array:
        shown = self.favourites(market, rates)
        return shown * market.horizon / shown.sum()

    def _exact_shortcuts(self, market: Market, **more: Any) -> Shortcuts:
        return Shortcuts(expect=partial(self._pulls, market), symmetric=True, tested=True, **more)


@dataclass(frozen=True)
class ValueOracle(Oracle):
    """Show the arm of highest value, whatever its click rate. Its game is computed exactly.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> clicks.Game(market, clicks.ValueOracle()).solve().profile
        array([1., 1.])
    """

    def favourites(self, market: Market, rates: Array) -> Array:
        """The arms of highest value.

        Args:
            market: The market.
            rates: The arms' click rates, shaped (arms,).

        Returns:
            True for each arm that is shown, shaped (arms,).

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.ValueOracle().favourites(market, [1, 0.77])
            array([ True, False])
        """
        return market.values == market.values.max()

    def shortcuts(self, market: Market) -> Shortcuts:
        ones = np.ones(market.arms)  # no rate changes who is shown, so 1 is best
        return self._exact_shortcuts(market, responses=lambda profile, arm: [1], candidate=lambda: ones, proves=True)


@dataclass(frozen=True)
class UtilityOracle(Oracle):
    """The poster's oracle: show the arm of highest utility. Ties go to the higher value.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> clicks.Game(market, clicks.UtilityOracle()).payoffs([1, 0.77])  # arm 0 overdoes it
        Estimate([0, 770], exact)
    """

    def favourites(self, market: Market, rates: Array) -> Array:
        """Of the arms of highest utility, those of highest value.

        Args:
            market: The market.
            rates: The arms' click rates, shaped (arms,).

        Returns:
            True for each arm that is shown, shaped (arms,).

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.UtilityOracle().favourites(market, [1, 0.77])
            array([False,  True])
        """
        utilities = market.utilities(rates)
        values = np.where(utilities >= utilities.max() - TIE, market.values, -1)
        return values == values.max()

    def shortcuts(self, market: Market) -> Shortcuts:
        responses, candidate = partial(_winning_rates, market), partial(self._equilibrium, market)
        one_peak = type(market.utility) in (Quadratic, Kinked)  # a grid could miss a narrow peak of any other
        return self._exact_shortcuts(market, responses=responses, candidate=candidate, proves=one_peak)

    def _equilibrium(self, market: Market) -> Array:
        """All offer their best, and a sole leader then raises its rate as far as it can while it is still shown."""
        rates = best_rates(market.utility, market.values)
        leaders = self.favourites(market, rates)
        if leaders.sum() > 1:
            return rates
        leader = int(leaders.argmax())
        options = _winning_rates(market, MixedProfile.certain(rates), leader)
        profiles = [np.where(leaders, rate, rates) for rate in options]
        return max(profiles, key=lambda profile: (self._pulls(market, profile) * profile)[leader])


def _winning_rates(market: Market, profile: MixedProfile, arm: int) -> Array:
    """Rate 1, and the highest rates at which `arm` ties with or beats each utility that a rival may offer."""
    rivals = [other for other in range(market.arms) if other != arm]
    offers = [evaluate(market.utility, profile.strategies[rival], market.values[rival]) for rival in rivals]
    certain = max((offer.min() for offer in offers), default=0)  # nothing below this can win
    bids = np.array([bid for offer in offers for bid in offer if bid >= certain])
    return np.unique([1.0, *highest_rates(market, arm, np.concatenate([bids, bids + 2 * TIE]))])


def highest_rates(market: Market, arm: int, utilities: Array) -> Array:
    """The highest rate at which `arm` still gives each utility; its best rate for those beyond its reach."""
    value = market.values[arm : arm + 1]
    best = best_rates(market.utility, value)[0]
    grid = np.linspace(best, 1, GRID_RATES)
    reachable = np.maximum.accumulate(evaluate(market.utility, grid, value)[::-1])[::-1]
    last = np.searchsorted(-reachable, -utilities, side="right") - 1
    low, high = grid[np.maximum(last, 0)], grid[np.minimum(last + 1, len(grid) - 1)]
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        enough = evaluate(market.utility, middle, value) >= utilities
        low, high = np.where(enough, middle, low), np.where(enough, high, middle)
    return low
