"""A ranking rule in one market."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from companion.content.contest.memory import Memory
from companion.content.market import Market
from companion.content.play.rounds import Mask
from companion.estimate import Array

FASTEST = 1e100  # a faster rate ranks no differently, and its scores could overflow


class Standard(NamedTuple):
    """To stay in, every post must lie along `line` and take at least the effort `floor`."""

    line: Array
    floor: float
    active: Callable[[Array], Mask]  # who is still in, for content with one row a round


@dataclass(frozen=True)
class Contest:
    """Arrays of plans have the rounds along their first axis here: they are shaped (rounds, plans, dimensions)."""

    market: Market
    rates: Array
    exploration: float
    memory: Memory = field(default_factory=Memory)
    slots: Array = field(default_factory=lambda: np.ones(1))  # each place's attention; no more places than producers
    standard: Standard | None = None

    def __post_init__(self) -> None:
        vars(self).update(rates=np.minimum(self.rates, FASTEST))

    @cached_property
    def tastes(self) -> Array:
        """The users as the scores see them. Under a standard, a post that is within rounding of the line is on it."""
        users = self.market.users
        return np.outer(users @ self.standard.line, self.standard.line) if self.standard else users

    def as_producer(self, producer: int) -> Contest:
        """With that producer's cost, and each taste listed once."""
        return replace(self, market=self.market.distinct.as_producer(producer))

    def active(self, content: Array) -> Mask:
        """Whether each plan is still in at the start of each round."""
        return self.standard.active(content) if self.standard else np.ones(content.shape[:-1], bool)

    def scores(self, remembered: Array, rounds: slice = slice(None)) -> Array:
        """What each user makes of each plan's remembered content, times the rate: (rounds, plans, users)."""
        return (self.rates[rounds, None, None] * remembered) @ self.tastes.T

    def pulls(self, slopes: Array, rounds: slice) -> Array:
        """From the slopes of attention in `scores` to the slopes of the share in the remembered content."""
        return (1 - self.exploration) * self.rates[rounds, None, None] * ((slopes * self.market.weights) @ self.tastes)

    @property
    def steepest(self) -> float:
        """The most that attention can rise with a score: the peak of the logistic density, or of Gumbel's."""
        return float(self.slots[0]) * (1 / 4 if len(self.slots) == 1 else float(np.exp(-1)))

    @property
    def sharpest(self) -> float:
        """The most that attention can bend either way: the steepest slope of the same density."""
        return float(self.slots[0]) * (1 / (6 * np.sqrt(3)) if len(self.slots) == 1 else 0.3091)

    def useful_effort(self, appeal: float) -> Array:
        """For each round, the effort beyond which more never pays, if a unit of it scores `appeal` on average."""
        market, rates = self.market, self.rates
        benefit = (1 - self.exploration) * self.steepest * appeal * self.memory.credited(rates, market.discount)
        return np.minimum(market.cost.effort_at_slope(benefit), market.affordable_effort)

    @property
    def floor_is_enough(self) -> bool:
        """Whether there is a standard, and doing more than it asks never pays."""
        if not self.standard:
            return False
        appeal = float(self.market.mean_user @ self.standard.line)
        return bool((self.useful_effort(appeal) <= self.standard.floor).all())
