"""Tries plans under a rule whose payoffs may jump, remembers them, and finds the best along a line of plans."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from companion.content.market import Market
from companion.estimate import Array

NO_GAIN = 1e-13  # less is rounding
SMOOTH_WIDTH = 1 / 8  # of the scale; a narrower interval is split again only if it seems to hold a jump
AVERSION = 100  # keeps a prize even while the plan that wins it costs a hundred times as much
LOPSIDED = 0.62  # the part of an interval's change in earnings that marks one half as holding a jump


class Trial(NamedTuple):
    """A plan, with the producer's share and cost in each round."""

    plan: Array
    shares: Array
    costs: Array


@dataclass(frozen=True)
class Aim:
    """How plans are compared: by earnings minus `thrift` times costs, with each round weighted by `weights`.

    A fall in earnings below `held` counts many times over, so that a prize is kept while it is made cheaper.
    """

    weights: Array
    thrift: float = 1.0
    held: float = 0.0

    def earnings(self, trial: Trial) -> float:
        earned = float(self.weights @ trial.shares)
        return earned - AVERSION * max(self.held - earned, 0)

    def costs(self, trial: Trial) -> float:
        return self.thrift * float(self.weights @ trial.costs)

    def __call__(self, trial: Trial) -> float:
        return self.earnings(trial) - self.costs(trial)


class OutOfTrials(Exception):
    """The present allowance is spent."""


class Trials:
    """Every plan tried so far. `shares(plan)` is the chance of being recommended in each round."""

    def __init__(self, market: Market, shares: Callable[[Array], Array]) -> None:
        self.market, self.shares = market, shares
        self.tried: dict[bytes, Trial] = {}
        self.limit = np.inf

    def __call__(self, plan: Array) -> Trial:
        if (key := plan.tobytes()) not in self.tried:
            if len(self.tried) >= self.limit:
                raise OutOfTrials
            self.tried[key] = Trial(plan, self.shares(plan), self.market.cost(plan))
        return self.tried[key]

    @contextmanager
    def at_most(self, count: float) -> Iterator[None]:
        """Cut the enclosed work short after `count` new plans. What it has tried by then is kept."""
        outer, self.limit = self.limit, min(self.limit, len(self.tried) + count)
        with suppress(OutOfTrials):
            yield
        self.limit = outer

    def aim(self, first: int = 0) -> Aim:
        """The payoff from round `first` on, in that round's money."""
        return Aim(np.concatenate([np.zeros(first), self.market.discounts[: self.market.horizon - first]]))

    def best_along(
        self, base: Array, step: Array, scales: Iterable[float], aim: Aim, precision: float, splits: int
    ) -> Trial:
        """The best of the plans `base + scale * step`, by bisection between `scales` wherever that could pay.

        Between two neighbours a plan can hope for the higher of their earnings at the lower of their costs. The
        interval with the highest hope is split first, at most `splits` in all, down to a relative `precision`.
        """
        found: dict[float, tuple[float, float, Trial]] = {}
        hopes: list[tuple[float, float, float]] = []

        def attempt(scale: float) -> float:
            trial = self(base + scale * step)
            found[scale] = aim.earnings(trial), aim.costs(trial), trial
            return found[scale][0] - found[scale][1]

        def consider(low: float, high: float) -> None:
            if high - low > precision * high:
                hope = max(found[low][0], found[high][0]) - min(found[low][1], found[high][1])
                heapq.heappush(hopes, (-hope, low, high))

        values = {scale: attempt(scale) for scale in sorted(scales)}
        for low, high in pairwise(values):
            consider(low, high)
        for _ in range(splits):
            if not hopes or -hopes[0][0] <= max(values.values()) + NO_GAIN:
                break
            _, low, high = heapq.heappop(hopes)
            # Next to zero the jump may be at any scale, as when the least effort breaks a tie.
            middle = (low + high) / 2 if low else high / 4
            values[middle] = attempt(middle)
            changes = [abs(found[middle][0] - found[end][0]) for end in (low, high)]
            for half, change in zip([(low, middle), (middle, high)], changes, strict=True):
                if high - low > SMOOTH_WIDTH * high or change > LOPSIDED * sum(changes):
                    consider(*half)
        if (top := _parabola_top(values)) is not None:
            values[top] = attempt(top)
        return found[max(values, key=values.__getitem__)][2]


def _parabola_top(values: dict[float, float]) -> float | None:
    """Where a smooth payoff would peak, judging by the best scale and its neighbours."""
    scales = sorted(values)
    best = max(range(len(scales)), key=lambda place: values[scales[place]])
    if best in (0, len(scales) - 1):
        return None
    low, middle, high = scales[best - 1 : best + 2]
    rise, fall = (values[middle] - values[low]) / (middle - low), (values[middle] - values[high]) / (high - middle)
    return (low + middle) / 2 + (high - low) / 2 * rise / (rise + fall) if rise + fall > 0 else None
