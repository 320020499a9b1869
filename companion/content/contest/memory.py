"""How much a post counts in later rounds."""

from typing import NamedTuple

import numpy as np

from companion.content.play.rounds import earlier_totals, fading_sums
from companion.estimate import Array


class Memory(NamedTuple):
    """A post of age 1, 2, ... counts `weights[age - 1]` times, or if that is one number, `weights ** (age - 1)`."""

    weights: float | Array = 1.0

    @property
    def total(self) -> bool:
        """Whether nothing is ever forgotten."""
        return np.ndim(self.weights) == 0 and self.weights == 1

    def remembered(self, content: Array) -> Array:
        """For each round along the first axis, the weighted sum of the content made before it."""
        return earlier_totals(content) if self.total else self.credited(content[::-1], 1.0)[::-1]

    def credited(self, flows: Array, discount: float) -> Array:
        """For each round, the discounted sum of later flows, each weighted by what that round's post counts in it."""
        sums = np.zeros(flows.shape)
        if isinstance(self.weights, np.ndarray):
            for age, weight in enumerate(self.weights[: len(flows) - 1], 1):
                sums[:-age] += discount**age * weight * flows[age:]
        else:
            sums[:-1] = discount * fading_sums(flows[1:], discount * self.weights)
        return sums
