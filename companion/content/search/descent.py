"""Improves one plan step by step, by changes that need no gradient."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from companion import budgets
from companion.content.search.trials import NO_GAIN, Aim, Trial, Trials
from companion.estimate import Array

QUIET = (0, 0.05, 0.2, 0.5, 1)  # shares of the own post to try in place of a rest
STANDING_OUT = 1.1  # times the median effort
BEND_SIZES = (0.5, 0.15, 0.04)  # shares of the plan, coarse to fine
MOST_REPEATS = 8  # of a bend that keeps gaining


class Care(NamedTuple):
    """How closely a line of plans is searched."""

    scales: tuple[float, ...]  # multiples of the part that is changed; the one just below 1 tests for a jump
    precision: float
    splits: int


ROUGH = Care((0, 0.998, 1, 1.05, 1.5), precision=2e-3, splits=12)
EXACT = Care((0, 0.998, 1 - 1e-10, 1, 1.002, 1.5), precision=2e-10, splits=40)
DOWNWARDS = Care((0.4, 0.7, 0.998, 1), precision=2e-3, splits=12)


class Descent:
    """`current` is the best plan so far on the way from `start`. `own` is the plan to beat.

    A prize may not pay until the plan that wins it has been made cheaper. It is kept meanwhile if the descent is
    `holding` on to its earnings.
    """

    def __init__(self, trials: Trials, start: Trial, own: Array, holding: bool = False) -> None:
        self.trials, self.market, self.current, self.own = trials, trials.market, start, own
        self.holding = holding
        self.rounds, self.topics = np.indices(own.shape)

    def aim(self, first: int = 0) -> Aim:
        """How to judge a change from round `first` on."""
        aim = self.trials.aim(first)
        return replace(aim, held=aim.earnings(self.current)) if self.holding else aim

    def keep_if_better(self, plan: Array, aim: Aim) -> bool:
        """Make `plan` the current one if it is better, and say whether it was."""
        trial = self.trials(plan)
        if better := aim(trial) > aim(self.current) + NO_GAIN:
            self.current = trial
        return better

    def rescale(self, part: Any, aim: Aim, care: Care) -> None:
        """Scale the entries marked in `part` up or down."""
        step = self.current.plan * part
        if step.any():
            best = self.trials.best_along(self.current.plan - step, step, care.scales, aim, *care[1:])
            self.keep_if_better(best.plan, aim)

    def drop_blocks(self, cuts: Sequence[int], aim: Aim) -> None:
        """Stop early or start late at the best of `cuts`, and then rest in any stretch of rounds where that gains."""
        plan, rounds = self.current.plan, self.rounds
        for cut in cuts:
            self.keep_if_better(plan * (rounds <= cut), aim)
            self.keep_if_better(plan * (rounds >= cut), aim)
        for block in _halvings(self.market.horizon):
            self.keep_if_better(self.current.plan * ((rounds < block.start) | (rounds >= block.stop)), aim)

    def economise(self, cuts: Sequence[int]) -> None:
        """One pass of changes, from the whole plan down to single numbers."""
        aim = self.aim()
        self.drop_blocks(cuts, aim)
        self.rescale(True, aim, EXACT)
        for topic in range(self.market.dimensions) if self.market.dimensions > 1 else ():
            self.rescale(self.topics == topic, aim, EXACT)
        self.round_by_round(EXACT)

    def graft(self) -> None:
        """Go back to the own plan in each round where that pays, last round first. What stays wins something."""
        for round in reversed(range(self.market.horizon)):
            plan, aim, post = self.current.plan, self.aim(round), self.rounds == round
            self.keep_if_better(np.where(post, self.own, plan), aim)
            for topic in range(min(self.market.dimensions, budgets.TOPICS)):  # one topic alone may win it
                self.keep_if_better(np.where(post & (self.topics != topic), self.own, plan), aim)

    def round_by_round(self, care: Care) -> None:
        """Change one post at a time. A prize is given up only if it is worth less than that one post costs."""
        for round in range(self.market.horizon):
            aim, post = self.aim(round), self.rounds == round
            for neighbour in (round - 1, round + 1) if round < self.market.horizon - 1 else ():
                self.keep_if_better(np.where(post, self.current.plan[neighbour], self.current.plan), aim)
            if self.current.plan[round].any():
                self.rescale(post, aim, care)
            elif self.own[round].any():  # a rest may only need to be quiet
                best = self.trials.best_along(self.current.plan, self.own * post, QUIET, aim, *care[1:])
                self.keep_if_better(best.plan, aim)
            if np.count_nonzero(self.current.plan[round]) > 1:
                for topic in range(self.market.dimensions):
                    self.rescale(post & (self.topics == topic), aim, care)

    def trade(self, rng: np.random.Generator) -> None:
        """Slide along a jump, where no single number can fall: bend part of the plan, and scale it back onto it."""
        for size in BEND_SIZES:
            for part, bend in self._bends(rng):
                for amount in (size, -size):
                    for _ in range(MOST_REPEATS):
                        if not self._slide(part, amount * bend(self.current.plan), size):
                            break

    def _slide(self, part: Any, change: Array, size: float) -> bool:
        plan, aim = self.current.plan, self.aim()
        bent = np.maximum(plan + change, 0) * part
        scales = (1 - size, 1, 1 + size, 1 + 3 * size)
        best = self.trials.best_along(plan * ~part, bent, scales, aim, size**2 / 50, ROUGH.splits)
        return self.keep_if_better(best.plan, aim)

    def _bends(self, rng: np.random.Generator) -> Iterator[tuple[Any, Callable[[Array], Array]]]:
        """Parts of the plan, each with a change of shape: later against earlier, towards one topic, or at random."""
        efforts = np.linalg.norm(self.current.plan, axis=1)
        if not efforts.any():
            return
        for stretch in _stretches(efforts):
            part = np.isin(self.rounds, stretch)
            yield part, partial(np.multiply, np.interp(self.rounds, stretch[[0, -1]], [-1, 1]))
        whole = self.rounds >= 0
        for topic in np.eye(self.market.dimensions)[: budgets.TOPICS] if self.market.dimensions > 1 else ():
            yield whole, partial(_towards, topic)
        yield whole, partial(np.multiply, rng.normal(size=self.own.shape) / 2)


def _towards(topic: Array, plan: Array) -> Array:
    return np.linalg.norm(plan, axis=1, keepdims=True) * topic / 2


def _stretches(efforts: Array) -> list[Array]:
    """The rounds of any effort, and those of unusual effort, where there are several."""
    found = {tuple(np.flatnonzero(efforts > level)) for level in (0, STANDING_OUT * np.median(efforts))}
    return [np.array(rounds) for rounds in sorted(found, key=len, reverse=True) if len(rounds) > 1]


def _halvings(horizon: int) -> Iterator[range]:
    """The halves of the game, then its quarters, and so on down to single rounds."""
    length = horizon
    while length > 1:
        length = (length + 1) // 2
        yield from (range(first, first + length) for first in range(0, horizon, length))
