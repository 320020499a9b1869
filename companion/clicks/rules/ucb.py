"""UCB, and the two mechanisms that add a screen to it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from math import log
from typing import Any, ClassVar, NamedTuple

import numpy as np

from companion import require
from companion.clicks import indices, screens
from companion.clicks.market import Market
from companion.clicks.mechanism import NOBODY, Mechanism, Shortcuts, best_arm
from companion.clicks.play import blocks
from companion.clicks.play.leaders import Leaders, leader, no_leaders, note_change
from companion.compiling import jittable, kernel
from companion.estimate import Array

HIGHEST_FINE = 1e12  # enough for targets of one in a million


class Records(NamedTuple):
    """What UCB knows, one entry an arm, and what a screen needs besides."""

    pulls: Array
    clicks: Array
    rewards: Array
    due: Array  # the pull at which the screen could first object
    indices: Array  # +∞ before the first click, −∞ once removed
    leaders: Leaders
    one_index_moves: bool  # in a round, as `leaders` assumes; a subclass's own `update` may move them all
    formula: indices.Formula
    screen_odds: float
    curve: Array
    uniform_fallback: bool


@jittable
def observe(state: Records, arm: int, clicked: bool, reward: float) -> None:
    """Count a pull, and work out the arm's index once it has had a click."""
    pulls, clicks, rewards = state.pulls[arm] + 1, state.clicks[arm] + clicked, state.rewards[arm] + reward
    state.pulls[arm], state.clicks[arm], state.rewards[arm] = pulls, clicks, rewards
    note_change(state.leaders, arm)
    if clicks > 0:
        state.indices[arm] = indices.index(pulls, clicks, rewards, state.formula, state.curve)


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


@dataclass(frozen=True)
class UCB(Mechanism):
    """Show the arm whose value could be highest, whatever its click rate. Ties are broken at random.

    Args:
        index: After m clicks with rewards summing to r, an arm's "ucb" index is r/m + √(2 ln T / m). The "moss"
            index, r/m + √(ln⁺(T/m) / (2m)), explores far less. The screening theorem is proved only for "ucb".
        fine: This times (m/n − s*(r/m))² is taken off the index of an arm with n pulls. By default it is 0, and
            only then is the click rate ignored. With "moss" and rates of the order of 1, 0.25 works well.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> state = clicks.UCB().start(market)
        >>> clicks.UCB.update(state, 0, arm=0, clicked=True, reward=1.0)
        >>> clicks.UCB.choose(state, 1, draw=0.0)  # arm 1 has had no click yet
        1
    """

    compiled: ClassVar[bool] = True
    index: str = field(default="ucb", kw_only=True)
    fine: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        require.one_of("index", self.index, ("ucb", "moss"))
        vars(self).update(fine=require.number("fine", self.fine, 0, HIGHEST_FINE))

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
        return 4 * log(horizon)

    def start(self, market: Market) -> Records:
        arms, odds = market.arms, self.log_odds(market.horizon)
        pulls, clicks, rewards, due = np.zeros(arms), np.zeros(arms), np.zeros(arms), np.zeros(arms)
        formula = indices.Formula(log(market.horizon), self.index == "moss", self.fine)
        ranking = np.full(arms, np.inf), no_leaders(arms), self.update.__module__ == __name__, formula
        return Records(pulls, clicks, rewards, due, *ranking, odds, market.curve, True)

    @staticmethod
    def choose(state: Records, round: int, draw: float) -> int:
        # The two agree, and the first is quicker. Once all arms are removed, all tie.
        arm = leader(state.leaders, state.indices, draw) if state.one_index_moves else best_arm(state.indices, draw)
        return arm if state.uniform_fallback or state.indices[arm] > -np.inf else NOBODY

    @staticmethod
    def update(state: Records, round: int, arm: int, clicked: bool, reward: float) -> None:
        observe(state, arm, clicked, reward)

    def shortcuts(self, market: Market) -> Shortcuts:
        known = _ucb_shortcuts(self, market, screens.no_screen, screens.box_statistics, box_of=self, removes=False)
        return known if self.fine else replace(known, candidate=lambda: np.ones(market.arms))  # rate 1 is dominant


@dataclass(frozen=True)
class Screening(UCB):
    """The settings that both screens share."""

    false_removal: float | None = None
    fallback: str = "uniform"
    floor: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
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
        index: "ucb" or "moss", as for `UCB`.
        fine: For missing the desired curve, as for `UCB`.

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
        index: "ucb" or "moss", as for `UCB`.
        fine: For missing the desired curve, as for `UCB`.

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


# The rest saves time.


def _ucb_shortcuts(
    rule: UCB, market: Market, screen: Any, statistics: Any, box_of: UCB, removes: bool = True
) -> Shortcuts:
    """What holds for UCB with any screen. A trace shows `statistics`, and the confidence box of `box_of`."""
    fresh = rule.start(market)

    def traced(records: Array) -> tuple[Array, Array, float]:
        statistic, limit = kernel(statistics)(records, fresh.screen_odds, fresh.curve)
        return statistic, np.where(removes, limit, np.inf), box_of.log_odds(market.horizon)

    # The fast path counts successes, so it needs rewards of 0 or 1.
    play = (
        partial(blocks.play, indices.index_over_leap, screen, fresh, market.horizon) if market.rewards is None else None
    )
    return Shortcuts(play=play, threadsafe=True, screen=traced, symmetric=True, smooth=True, tested=True)
