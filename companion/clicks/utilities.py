"""What the platform gains from showing an arm, and the click rate that it therefore desires."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.estimate import Array

Utility = Callable[[Any, Any], Any]
TABLE_POINTS = 1025
TABLE_ERROR = 1e-4  # how far a table may stray from the target at those points
FIRST_GRID = 257  # rates; enough to find the highest of several peaks
FINER_GRID = 9  # rates around the best so far, which quarters the spacing
REFINEMENTS = 20  # they bring the spacing down to rounding


@dataclass(frozen=True)
class Quadratic:
    """The poster's example, u(s, μ) = sμ − penalty·(s − μ)².

    Call it as `utility(rate, value)`, on numbers or on arrays that broadcast together.


    Args:
        penalty: How much the platform minds a click rate s that differs from the value μ; positive.

    Example:
        >>> from companion import clicks
        >>> utility = clicks.Quadratic(penalty=5)
        >>> round(float(utility(0.6, 0.5)), 3), utility.slope
        (0.25, 1.1)
    """

    penalty: float

    def __post_init__(self) -> None:
        vars(self).update(penalty=require.number("penalty", self.penalty, 0, ends="(]"))

    @property
    def slope(self) -> float:
        """The desired click rate is min(1, slope·μ)."""
        return 1 + 1 / (2 * self.penalty)

    def __call__(self, rate: Any, value: Any) -> Any:
        return np.multiply(rate, value) - self.penalty * np.subtract(rate, value) ** 2


@dataclass(frozen=True)
class Kinked:
    """u(s, μ) = sμ − |s − slope·μ|, under which even a small exaggeration costs. It desires min(1, slope·μ).

    Call it as `utility(rate, value)`, on numbers or on arrays that broadcast together.


    Args:
        slope: The desired click rate s for each unit of value μ; positive.

    Example:
        >>> from companion import clicks
        >>> clicks.Kinked(slope=1)([0.5, 0.6], 0.5).round(3)
        array([0.25, 0.2 ])
    """

    slope: float

    def __post_init__(self) -> None:
        vars(self).update(slope=require.number("slope", self.slope, 0, ends="(]"))

    def __call__(self, rate: Any, value: Any) -> Any:
        return np.multiply(rate, value) - np.abs(rate - np.multiply(self.slope, value))


def evaluate(function: Callable[..., Any], *arguments: ArrayLike) -> Array:
    """`function` at every entry of the broadcast arguments, even if it was written for single numbers."""
    arrays = np.broadcast_arrays(*(np.asarray(argument, dtype=float) for argument in arguments))
    try:
        return np.broadcast_to(np.asarray(function(*arrays), dtype=float), arrays[0].shape)
    except TypeError, ValueError:
        return np.vectorize(function, otypes=[float])(*arrays)


def _known_slope(utility: Utility) -> float | None:
    """The slope of s*, where it has a closed form. A subclass may compute any utility, so it has none."""
    return utility.slope if type(utility) is Quadratic or type(utility) is Kinked else None


def best_rates(utility: Utility, values: Array) -> Array:
    """s*(μ) for each value: the best of a grid of rates, on ever finer grids. Ties go to the higher rate."""
    if slope := _known_slope(utility):
        return np.minimum(1.0, slope * values)
    low, high = np.zeros(len(values)), np.ones(len(values))
    for refinement in range(REFINEMENTS + 1):
        points = FINER_GRID if refinement else FIRST_GRID
        rates = np.linspace(high, low, points)
        gains = evaluate(utility, rates, values)
        if (bad := np.isnan(gains) | (gains == np.inf)).any():
            row, column = np.argwhere(bad)[0]
            require.refuse(f"utility({rates[row, column]:g}, {values[column]:g})", gains[row, column], "a number")
        best, spacing = rates[gains.argmax(axis=0), np.arange(len(values))], (high - low) / (points - 1)
        low, high = np.maximum(best - spacing, 0), np.minimum(best + spacing, 1)
    return best


def tabulate(utility: Utility, target: Callable[[Any], Any] | None) -> Array:
    """The corners of a piecewise linear s*: values in the first row and desired rates in the second."""
    if target is None and (slope := _known_slope(utility)):
        values = np.unique([0, min(1, 1 / slope), 1.0])
        return np.array([values, np.where(values >= 1 / slope, 1.0, best_rates(utility, values))])
    values = np.linspace(0, 1, TABLE_POINTS)
    rates = best_rates(utility, values) if target is None else evaluate(target, values)
    if (bad := ~((rates >= 0) & (rates <= 1))).any():
        require.number(f"target({values[bad.argmax()]:g})", rates[bad.argmax()], 0, 1)
    corners = [0, len(values) - 1]  # few corners make a fast screen
    while (error := np.abs(np.interp(values, values[corners], rates[corners]) - rates)).max() > TABLE_ERROR:
        corners = sorted([*corners, int(error.argmax())])
    return np.array([values[corners], rates[corners]])
