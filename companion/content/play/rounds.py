"""Small tools for arrays that have one row a round."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.estimate import Array

Mask = NDArray[np.bool_]
BATCH_ENTRIES = 2**22  # numbers held at once, 32 MB


class Draws(NamedTuple):
    """The random numbers of a batch of runs, shaped (runs, horizon)."""

    uniform: Array
    noise: Array

    def seed(self, row: int) -> int:
        """A seed that goes wherever this run's numbers go. NumPy hashes it, so its stream is unrelated to them."""
        return int(self.uniform[row, 0] * 2**53)  # all the bits of a float


def by_round(profile: Array) -> Array:
    """A read-only copy of a profile, shaped (horizon, producers, dimensions)."""
    content = profile.transpose(1, 0, 2).copy()
    content.flags.writeable = False
    return content


def earlier_totals(content: Array) -> Array:
    """For each round along the first axis, the sum of the content made before it."""
    totals = np.zeros(content.shape)
    np.cumsum(content[:-1], axis=0, out=totals[1:])
    return totals


def fading_sums(flows: ArrayLike, ratio: float) -> Array:
    """For each round along the first axis, the sum of the flows from then on, each later round `ratio` times less."""
    sums = np.array(flows, dtype=float)
    # Doubling the span takes a few whole-array steps, where a loop over the rounds would take one each.
    span = 1
    with np.errstate(under="ignore"):
        while span < len(sums) and ratio**span > 1e-100:
            sums[:-span] += ratio**span * sums[span:]
            span *= 2
    return sums


def stretches(active: Mask) -> Iterator[tuple[slice, Mask]]:
    """The stretches of rounds in which the same producers, at least one, are in."""
    changes = np.flatnonzero((active[1:] != active[:-1]).any(axis=1)) + 1
    for first, last in pairwise([0, *changes, len(active)]):
        if active[first].any():
            yield slice(first, last), active[first]


def arrival_edges(weights: Array) -> Array:
    """A round's uniform draw brings user k if it lies between edges k and k + 1."""
    return np.concatenate([[0.0], weights.cumsum()[:-1], [1.0]])
