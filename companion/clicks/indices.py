"""The number by which UCB ranks an arm, from its record (pulls, clicks, sum of rewards).

This file is cached on disk, so it calls no other.
"""

from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from companion.compiling import jittable
from companion.estimate import Array

Record = tuple[float, float, float]
ROUNDING = 1e-12


class Formula(NamedTuple):
    """Which index it is."""

    log_horizon: float
    moss: bool
    fine: float


@jittable
def bonus(clicks: float, formula: Formula) -> float:
    """The benefit of the doubt after m clicks: √(2 ln T / m) for UCB, and √(ln⁺(T/m) / (2m)) for MOSS."""
    if formula.moss:
        return sqrt(max(formula.log_horizon - log(clicks), 0.0) / (2 * clicks))
    return sqrt(2 * formula.log_horizon / clicks)


@jittable
def miss(rate: float, value: float, curve: Array) -> float:
    """How far a click rate lies from the desired rate of a value."""
    piece = min(np.searchsorted(curve[0], value, side="right"), curve.shape[1] - 1) - 1
    along = (value - curve[0, piece]) / (curve[0, piece + 1] - curve[0, piece])
    return abs(rate - curve[1, piece] - along * (curve[1, piece + 1] - curve[1, piece]))


@jittable
def index(pulls: float, clicks: float, rewards: float, formula: Formula, curve: Array) -> float:
    """The mean reward, plus the bonus, minus the fine times the squared miss. It needs at least one click."""
    value = rewards / clicks
    fined = formula.fine * miss(clicks / pulls, value, curve) ** 2 if formula.fine else 0.0
    return value + bonus(clicks, formula) - fined


# The rest saves time: it lets the block shortcut leap over many pulls.


def index_over_leap(
    before: Record, after: Record, settings: tuple[float, bool, float, float], curve: Array
) -> tuple[float, float]:
    """The index at `after`, and a bound below it all the way from `before`, in whatever order the pulls came.

    The `settings` are a `Formula`, followed by the curve's steepest slope.
    """
    formula, steepest, (pulls, clicks, rewards) = Formula(*settings[:3]), settings[3], before
    if after[1] == 0:
        return inf, inf
    final = index(after[0], after[1], after[2], formula, curve)
    if clicks == 0:
        return final, -inf
    shown, clicked, liked = after[0] - pulls, after[1] - clicks, after[2] - rewards
    value, lowest_value = rewards / clicks, rewards / (clicks + clicked - liked)
    lowest = lowest_value + bonus(after[1], formula)
    if formula.fine:
        rate = clicks / pulls
        rate_moves = max(rate * (shown - clicked), (1 - rate) * clicked) / pulls
        value_moves = max(value - lowest_value, (1 - value) * liked / clicks)
        lowest -= formula.fine * (miss(rate, value, curve) + rate_moves + steepest * value_moves) ** 2
    return final, lowest - ROUNDING
