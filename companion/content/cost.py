"""What content costs, with the derivatives and inverses that the solvers need."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.estimate import Array

DEAREST = 1e100  # no effort is worth so much, and sums of such costs stay finite
TINY = 1e-100  # keeps a quotient of zeros at zero
NEWTON_STEPS, CLOSE = 20, 1 - 1e-5  # three or four are usual, and the last one squares the error


@dataclass(frozen=True)
class Cost:
    """A market's `cost`: content of length, or *effort*, e costs scale * e ** exponent. Call it on content.

    Args:
        exponent: At least 1.
        scale: A number above 0, or one a producer. If they differ, only a whole profile, shaped (producers, horizon,
            dimensions), has a cost, and the rest is asked of `market.as_producer(producer).cost`.

    Example:
        >>> from companion import content
        >>> cost = content.Cost(exponent=2)
        >>> float(cost([3, 4])), float(cost.of_effort(5)), float(cost.effort_worth(25))
        (25.0, 25.0, 5.0)
        >>> float(cost.slope(5)), float(cost.effort_at_slope(10)), float(cost.bend(5))
        (10.0, 5.0, 2.0)
    """

    exponent: float
    scale: float | tuple[float, ...] = 1.0

    def __post_init__(self) -> None:
        scales = [require.number("scale", each, 0, ends="()") for each in np.ravel(self.scale).tolist()]
        scale = scales[0] if len(set(scales)) == 1 else tuple(scales)
        vars(self).update(exponent=require.number("exponent", self.exponent, 1), scale=scale)

    def __call__(self, content: ArrayLike) -> Array:
        """What each piece of content costs; dimensions run along the last axis."""
        efforts = np.linalg.norm(content, axis=-1)
        if isinstance(self.scale, tuple) and efforts.shape[:-1] == (len(self.scale),):  # a whole profile
            return np.array(self.scale)[:, None] * Cost(self.exponent).of_effort(efforts)
        return self.of_effort(efforts)

    @property
    def common_scale(self) -> float:
        """The scale that all producers share. Whatever needs equal costs asks for it, and so refuses unequal ones."""
        if isinstance(self.scale, tuple):
            raise ValueError(
                "this needs equal costs, but the market's cost_scale differs between producers; "
                "market.as_producer(producer) is the market in which all have that producer's cost"
            )
        return self.scale

    def of_effort(self, effort: ArrayLike) -> Any:
        """What effort costs.

        Args:
            effort: A number or an array, as for `slope` and `bend`.

        Returns:
            The cost of each entry.
        """
        with np.errstate(under="ignore"):
            return self.common_scale * np.power(effort, self.exponent)

    def slope(self, effort: ArrayLike) -> Any:
        """The marginal cost.

        Args:
            effort: A number or an array.

        Returns:
            The first derivative at each entry.
        """
        with np.errstate(under="ignore"):
            return self.common_scale * self.exponent * np.power(effort, self.exponent - 1.0)

    def bend(self, effort: ArrayLike) -> Any:
        """How fast the marginal cost rises.

        Args:
            effort: A number or an array, above 0 if the exponent is below 2.

        Returns:
            The second derivative at each entry.
        """
        with np.errstate(over="ignore", under="ignore"):
            return self.common_scale * self.exponent * (self.exponent - 1) * np.power(effort, self.exponent - 2.0)

    def effort_worth(self, money: Any) -> Any:
        """The inverse of `of_effort`.

        Args:
            money: A number or an array.

        Returns:
            The effort that costs exactly that much.
        """
        return (money / self.common_scale) ** (1 / self.exponent)

    def effort_at_slope(self, benefit: ArrayLike) -> Array:
        """The inverse of `slope`.

        Args:
            benefit: What one more unit of effort earns; a number or an array.

        Returns:
            The effort whose marginal cost equals it. With linear cost that is 0 or infinite.
        """
        ratio = np.asarray(benefit) / (self.common_scale * self.exponent)
        if self.linear:
            return np.where(ratio < 1, 0.0, np.inf)
        with np.errstate(over="ignore", under="ignore"):
            return ratio ** (1 / (self.exponent - 1))

    def effort_near(self, wanted: Array, reach: Array) -> Array:
        """The effort e that minimises its cost plus (e - wanted)² / (2 × reach): a step of a climb that heeds the cost.

        Args:
            wanted: Efforts of at least 0, in an array.
            reach: Numbers above 0, in an array that broadcasts with `wanted`.

        Returns:
            The efforts at which e + reach × slope(e) = wanted, or 0 where there is none.

        Example:
            >>> import numpy as np
            >>> from companion import content
            >>> content.Cost(exponent=3).effort_near(np.array([4.0]), reach=np.array([1.0]))
            array([1.])
        """
        if self.linear:
            return np.maximum(wanted - reach * self.common_scale, 0)
        effort = np.minimum(wanted, self.effort_at_slope(wanted / reach))
        for _ in range(NEWTON_STEPS):  # in the logarithm of effort, where they close in from above
            braking = reach * self.slope(effort) + TINY
            ratio = np.minimum(wanted / (effort + braking), 1)
            effort = effort * ratio ** ((effort + braking) / (effort + (self.exponent - 1) * braking))
            if self.exponent == 2 or ((ratio > CLOSE) | (effort == 0)).all():
                break
        return effort

    @property
    def linear(self) -> bool:
        """Whether every unit of effort costs the same."""
        return self.exponent == 1

    @property
    def unit(self) -> float:
        """The effort that costs 1. Searches measure their steps in it, so that the scale changes no verdict."""
        return float(self.effort_worth(1.0))

    @property
    def largest_effort(self) -> float:
        """An effort far beyond any equilibrium, whose cost is still finite."""
        return self.effort_worth(DEAREST)
