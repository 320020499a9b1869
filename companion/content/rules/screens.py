"""Punishment in one dimension by a platform that sees only what it recommends, and only through noise."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion import require
from companion.content.algorithm import Algorithm
from companion.content.criteria.shares import SLACK
from companion.content.market import Market
from companion.content.rules.evidence_solve import SmoothScreen
from companion.content.rules.spot_solve import Survival
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array

LARGEST_SETTING = 1e6  # far beyond any effort worth making
LEAST_NOISE = 1e-6  # less would be lost in the allowance for rounding


class ScreenState(NamedTuple):
    active: NDArray[np.bool_]
    looks: NDArray[np.int64]  # how often each producer has been recommended
    totals: Array  # the noisy rewards of those looks, summed
    floors: Array  # what the first, second, ... look is judged against


class Screen(Algorithm):
    """Give each round to a uniformly drawn producer, and remove one whose total reward falls below a floor.

    A removed producer's rounds go to nobody, so no payoff depends on a rival. A subclass defines `floors`.

    Example:
        >>> from companion import content
        >>> class MeanAboveHalf(content.Screen):
        ...     compiled = False
        ...     def floors(self, looks):
        ...         return looks / 2
        >>> market = content.Market([[1]], producers=1, horizon=3, discount=0.9, cost_exponent=2)
        >>> content.Game(market, MeanAboveHalf()).shares([[[0.7], [0.2], [0]]])
        Estimate([[1, 1, 0]], exact)
    """

    compiled = True

    @abstractmethod
    def floors(self, looks: Array) -> Array:
        """The screen's standard.

        Args:
            looks: 1, 2, and so on up to the horizon.

        Returns:
            The lowest total reward that survives each of those numbers of looks.
        """

    def require_fit(self, market: Market) -> None:
        if market.dimensions != 1:
            require.refuse("the market's dimensions", market.dimensions, f"1 for {type(self).__name__}")

    def start(self, market: Market) -> ScreenState:
        everyone = market.producers
        floors = self.floors(np.arange(1.0, market.horizon + 1)) - SLACK
        return ScreenState(np.ones(everyone, bool), np.zeros(everyone, np.int64), np.zeros(everyone), floors)

    @staticmethod
    def choose(state: ScreenState, round: int, user: int) -> Array:
        return state.active / len(state.active)

    @staticmethod
    def update(state: ScreenState, round: int, user: int, producer: int, chance: float, reward: float) -> None:
        state.totals[producer] += reward
        state.active[producer] = state.totals[producer] >= state.floors[state.looks[producer]]
        state.looks[producer] += 1


@dataclass(frozen=True, eq=False)
class SpotCheck(Screen):
    """A screen with no memory: one reward below the threshold removes its producer.

    Args:
        threshold: The lowest reward that passes. With noise it may usefully be negative.
        noise: The standard deviation of the Gaussian noise on each reward.

    Example:
        >>> import numpy as np
        >>> from companion import content
        >>> content.SpotCheck(threshold=0.3, noise=0.1).failure_chance(np.array([0.3, 0.5])).round(3)
        array([0.5  , 0.023])
    """

    threshold: float
    noise: float = 0.0

    def __post_init__(self) -> None:
        threshold = require.number("threshold", self.threshold, -LARGEST_SETTING, LARGEST_SETTING)
        if 0 < (noise := require.number("noise", self.noise, 0, LARGEST_SETTING)) < LEAST_NOISE:
            require.refuse("noise", noise, f"0 or at least {LEAST_NOISE:g}")
        vars(self).update(threshold=threshold, noise=noise)

    def floors(self, looks: Array) -> Array:
        return np.full(len(looks), self.threshold)  # here a floor applies to one reward, and not to the total

    @staticmethod
    def update(state: ScreenState, round: int, user: int, producer: int, chance: float, reward: float) -> None:
        state.active[producer] = reward >= state.floors[round]

    def failure_chance(self, efforts: Array) -> Array:
        """The risk of being looked at.

        Args:
            efforts: An array of any shape.

        Returns:
            The chance that one look at each removes its producer.
        """
        from scipy.special import ndtr

        shortfalls = self.threshold - SLACK - efforts
        return ndtr(shortfalls / self.noise) if self.noise else (shortfalls > 0).astype(float)

    def shortcuts(self, market: Market) -> Shortcuts:
        survival = Survival(market, self.threshold, self.noise, self.failure_chance)
        return Shortcuts(
            symmetric=True,
            expect=survival.expect,
            problem=survival.problem,
            candidates=survival.candidates,
            tested=True,
        )


@dataclass(frozen=True, eq=False)
class EvidenceScreen(Screen):
    """As in UCB-S, remove a producer once the confidence interval for their mean effort lies below the target.

    Args:
        target: The effort that is asked for.
        noise: The standard deviation of the Gaussian noise on each reward; at least 1e-6.
        false_removal: A bound on the chance that a producer who always meets the target is ever removed.

    Example:
        >>> import numpy as np
        >>> from companion import content
        >>> content.EvidenceScreen(0.5, noise=0.1, false_removal=0.05).floors(np.array([1, 2, 3])).round(2)
        array([0.21, 0.6 , 1.  ])
    """

    target: float
    noise: float = field()  # required, despite the default that it inherits
    false_removal: float

    def __post_init__(self) -> None:
        vars(self).update(
            target=require.number("target", self.target, 0, LARGEST_SETTING),
            noise=require.number("noise", self.noise, LEAST_NOISE, LARGEST_SETTING),
            false_removal=require.number("false_removal", self.false_removal, 0, 1, ends="(]"),
        )

    def floors(self, looks: Array) -> Array:
        log_odds = np.log(len(looks)) - np.log(self.false_removal)  # a union bound over the looks
        return looks * self.target - self.noise * np.sqrt(2 * log_odds * looks)

    def shortcuts(self, market: Market) -> Shortcuts:
        screen = SmoothScreen(market, self.start(market).floors, self.noise)
        return Shortcuts(symmetric=True, problem=screen.problem, candidates=screen.candidates, tested=True)
