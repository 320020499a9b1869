"""UCB, and the two mechanisms that add a screen to it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from companion import require
from companion.clicks import screens
from companion.clicks.market import Market
from companion.clicks.mechanism import NOBODY, Mechanism, Shortcuts, best_arm
from companion.clicks.play import blocks
from companion.compiling import jittable, kernel
from companion.estimate import Array
from companion.learning import confidence_width


class Records(NamedTuple):
    """What UCB knows, one entry an arm, and what a screen needs besides."""

    pulls: Array
    clicks: Array
    rewards: Array
    indices: Array  # +∞ before the first click, −∞ once removed
    due: Array  # the pull at which the screen could first object
    lead: Array  # the arm last shown, and the highest index among the rest
    index_odds: float
    screen_odds: float
    curve: Array
    uniform_fallback: bool


@jittable
def observe(state: Records, arm: int, clicked: bool, reward: float) -> None:
    """Count a pull. The index r/m + √(2 ln T / m) moves only at a click."""
    state.pulls[arm] += 1
    if clicked:
        state.clicks[arm] += 1
        state.rewards[arm] += reward
        clicks = state.clicks[arm]
        state.indices[arm] = state.rewards[arm] / clicks + confidence_width(clicks, state.index_odds)


@jittable
def observe_and_screen(state: Records, arm: int, clicked: bool, reward: float, screen: Callable[..., int]) -> None:
    """Count an active arm's pull. `screen` gives the pulls until it could next object, or 0 to remove the arm."""
    if state.indices[arm] == -np.inf:
        return
    observe(state, arm, clicked, reward)
    pulls = state.pulls[arm]
    if pulls >= state.due[arm]:
        wait = screen(pulls, state.clicks[arm], state.rewards[arm], state.screen_odds, state.curve, True)
        state.due[arm] = pulls + wait
        if wait == 0:
            state.indices[arm] = -np.inf


@jittable
def highest_index(state: Records, draw: float) -> int:
    """`best_arm` of the indices. Only the arm last shown has moved, so while it leads there is nothing to search."""
    arm = int(state.lead[0])
    if state.indices[arm] > state.lead[1]:
        return arm
    arm, second = best_arm(state.indices, draw), -np.inf
    for other in range(len(state.indices)):
        second = max(second, state.indices[other] if other != arm else -np.inf)
    state.lead[0], state.lead[1] = arm, second
    return arm


@dataclass(frozen=True)
class UCB(Mechanism):
    """Show the arm whose value could be highest, whatever its click rate. Ties are broken at random.

    After m clicks with rewards summing to r, an arm's index is r/m + √(2 ln T / m).

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> state = clicks.UCB().start(market)
        >>> clicks.UCB.update(state, 0, arm=0, clicked=True, reward=1.0)
        >>> clicks.UCB.choose(state, 1, draw=0.0)  # arm 1 has had no click yet
        1
    """

    compiled: ClassVar[bool] = True

    def log_odds(self, horizon: int) -> float:
        """How sure the confidence intervals are, or under a screen its test: each errs with chance at most e^-log_odds.

        Args:
            horizon: The number of rounds, T.

        Returns:
            For UCB 4 ln T, which makes a half-width √(2 ln T / samples). A screen's follows its `false_removal`.

        Example:
            >>> from companion import clicks
            >>> round(clicks.UCB().log_odds(1000), 2), round(clicks.LikelihoodScreening(0.01).log_odds(1000), 2)
            (27.63, 4.61)
        """
        return 4 * float(np.log(horizon))

    def start(self, market: Market) -> Records:
        pulls, clicks, rewards, due = np.zeros((4, market.arms))
        odds = UCB.log_odds(self, market.horizon), self.log_odds(market.horizon)
        indices, lead = np.full(market.arms, np.inf), np.array([0, np.inf])
        return Records(pulls, clicks, rewards, indices, due, lead, *odds, market.curve, True)

    @staticmethod
    def choose(state: Records, round: int, draw: float) -> int:
        arm = highest_index(state, draw)  # once all are removed, all tie
        return arm if state.uniform_fallback or state.indices[arm] > -np.inf else NOBODY

    @staticmethod
    def update(state: Records, round: int, arm: int, clicked: bool, reward: float) -> None:
        observe(state, arm, clicked, reward)

    def shortcuts(self, market: Market) -> Shortcuts:
        known = _ucb_shortcuts(self, market, screens.no_screen, screens.box_statistics, box_of=self, removes=False)
        return replace(known, candidate=lambda: np.ones(market.arms))  # rate 1 is dominant


@dataclass(frozen=True)
class Screening(UCB):
    """The settings that both screens share."""

    false_removal: float | None = None
    fallback: str = "uniform"
    floor: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        require.one_of("fallback", self.fallback, ("uniform", "nothing"))
        vars(self).update(floor=require.number("floor", self.floor, 0, 1))
        if self.false_removal is not None:
            vars(self).update(false_removal=require.number("false_removal", self.false_removal, 0, 1, ends="()"))

    def start(self, market: Market) -> Records:
        curve = _floored(market.curve, self.floor)
        return super().start(market)._replace(curve=curve, uniform_fallback=self.fallback == "uniform")


def _floored(curve: Array, floor: float) -> Array:
    """The corners of max(floor, s*): those of s*, and one wherever it crosses the floor."""
    values, rates = curve
    if floor <= rates.min():
        return curve
    heights = rates - floor
    crosses = heights[:-1] * heights[1:] < 0
    crossings = values[:-1][crosses] - heights[:-1][crosses] * np.diff(values)[crosses] / np.diff(rates)[crosses]
    corners = np.union1d(values, crossings)
    floored = np.array([corners, np.maximum(np.interp(corners, values, rates), floor)])
    floored.flags.writeable = False  # like a market's curve, so that Numba compiles the loop once for both
    return floored


@dataclass(frozen=True)
class UCBS(Screening):
    """The poster's UCB-S: play UCB, and remove an arm whose confidence box misses the desired curve.

    Args:
        false_removal: A bound, in (0, 1), on the chance that an arm at its desired rate is ever removed.
            By default it is 4/T³, which gives the box the index's width.
        fallback: Once every arm is out, show a "uniform" choice, as in the poster, or "nothing".
        floor: Screen against max(floor, s*), so that an arm that is hardly ever clicked is removed too. It is a
            rate in [0, 1], by default 0. Keep it at or below every arm's target, or honest arms may be removed.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.3], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.UCBS(fallback="nothing"))
        >>> bool(game.payoffs([1], rng=0).mean[0] < 330)  # its target, 0.33, would earn more
        True
    """

    def log_odds(self, horizon: int) -> float:
        if self.false_removal is None:
            return super().log_odds(horizon)
        return float(np.log(4 * horizon) - np.log(self.false_removal))  # a union bound: four sides, T pulls

    @staticmethod
    def update(state: Records, round: int, arm: int, clicked: bool, reward: float) -> None:
        observe_and_screen(state, arm, clicked, reward, screens.box_screen)

    def shortcuts(self, market: Market) -> Shortcuts:
        return _ucb_shortcuts(self, market, screens.box_screen, screens.box_statistics, box_of=self)


@dataclass(frozen=True)
class LikelihoodScreening(Screening):
    """Play UCB, and remove an arm whose record no honest arm would plausibly produce. Not in the poster.

    Args:
        false_removal: A bound, in (0, 1), on the chance that an arm at its desired rate is ever removed.
            By default it is 1/T².
        fallback: Once every arm is out, show a "uniform" choice, as in the poster, or "nothing".
        floor: Screen against max(floor, s*), so that an arm that is hardly ever clicked is removed too. It is a
            rate in [0, 1], by default 0. Keep it at or below every arm's target, or honest arms may be removed.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.3], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.LikelihoodScreening(fallback="nothing"))
        >>> bool(game.payoffs([1], rng=0).mean[0] < 50)  # an arm far above its target, 0.33, is soon out
        True
    """

    def log_odds(self, horizon: int) -> float:
        # ln(1/δ). The test holds at all times at once, so it needs no union bound.
        return float(2 * np.log(horizon) if self.false_removal is None else -np.log(self.false_removal))

    @staticmethod
    def update(state: Records, round: int, arm: int, clicked: bool, reward: float) -> None:
        observe_and_screen(state, arm, clicked, reward, screens.likelihood_screen)

    def shortcuts(self, market: Market) -> Shortcuts:
        return _ucb_shortcuts(self, market, screens.likelihood_screen, screens.likelihood_statistics, box_of=UCBS())


def _ucb_shortcuts(
    rule: UCB, market: Market, screen: Any, statistics: Any, box_of: UCB, removes: bool = True
) -> Shortcuts:
    """What holds for UCB with any screen. A trace shows `statistics`, and the confidence box of `box_of`."""
    fresh = rule.start(market)

    def traced(records: Array) -> tuple[Array, Array, float]:
        statistic, limit = kernel(statistics)(records, fresh.screen_odds, fresh.curve)
        return statistic, np.where(removes, limit, np.inf), box_of.log_odds(market.horizon)

    # The fast path counts successes, so it needs rewards of 0 or 1.
    play = partial(blocks.play, screen, fresh, market.horizon) if market.rewards is None else None
    return Shortcuts(play=play, screen=traced, symmetric=True, smooth=True, tested=True)
