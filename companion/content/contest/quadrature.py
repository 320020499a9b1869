"""Integrals over a noisy score, by the trapezoid rule. Its error falls geometrically, as the integrand is analytic.

A *heat* is one contest: one user in one round. The nodes of all heats lie end to end in one array.
"""

from typing import NamedTuple

import numpy as np

from companion.estimate import Array

LEFT_TAIL = 3.6  # Gumbel noise is lower than minus this with chance 1e-16
FARTHEST = -4.0, 60.0  # noise beyond these has no chance that matters, and its exponentials stay in range


class Accuracy(NamedTuple):
    step: float  # between nodes, with one place. The error is about 10 exp(-π² / step)
    margin: float  # tails are taken as exponential from this far out. The error is about exp(-2 margin)
    degree: int  # of the polynomials between nodes, where attention is tabulated


ROUGH = Accuracy(step=0.6, margin=8, degree=5)  # about 1e-6, for searching
FINE = Accuracy(step=0.3, margin=16, degree=10)  # about 1e-13, for what is reported


def gumbel(noise: Array) -> tuple[Array, Array]:
    """The distribution function and the density of standard Gumbel noise."""
    tail = np.exp(-np.clip(noise, *FARTHEST))
    below = np.exp(-tail)
    return below, tail * below


class Nodes:
    """Evenly spaced nodes around `scores`, which are shaped (plans, heats). A `Table` needs them to reach further.

    Scores that are far apart get separate *runs* of nodes, so a fast rate adds no empty stretches.
    """

    def __init__(self, scores: Array, accuracy: Accuracy, producers: int, places: int, for_table: bool) -> None:
        self.step = accuracy.step / places ** (1 / 3)  # the score in a later place varies less
        self.crowding = np.log(producers)  # about how far the best of them rises above one
        self.before = LEFT_TAIL + accuracy.margin * for_table
        after = self.crowding + accuracy.margin * (1 + for_table)
        ranked = np.sort(scores.T, axis=1)
        gaps, edge = np.diff(ranked, axis=1) > 4 * accuracy.margin + 2 * self.crowding, np.ones((len(ranked), 1), bool)
        opening, closing = np.hstack([edge, gaps]), np.hstack([gaps, edge])
        self.heats, self.run_heats = len(ranked), np.nonzero(opening)[0]
        self.lows, self.highs = ranked[opening], ranked[closing]  # each run's scores lie between these
        self.lengths = np.ceil((self.highs - self.lows + self.before + after) / self.step).astype(int) + 1
        self.firsts, self.size = self.lengths.cumsum() - self.lengths, int(self.lengths.sum())

    def spread(self, by_heat: Array) -> Array:
        """From one entry a heat to one a node."""
        return np.repeat(by_heat[self.run_heats], self.lengths)

    def noises(self, scores: Array) -> Array:
        """The noise that takes each score to each node of its heat, shaped (plans, nodes)."""
        heights = self.step * (np.arange(self.size) - np.repeat(self.firsts, self.lengths)) - self.before
        return heights - np.repeat(scores[:, self.run_heats] - self.lows, self.lengths, axis=1)

    def distributions(self, scores: Array) -> tuple[Array, Array]:
        """For each plan and node, the chance that the noisy score is below the node, and that it is there."""
        below, density = gumbel(self.noises(scores))
        density *= self.step
        # A run's last node stands for the exponential tail too, as far as the next run.
        distances = np.append(np.diff(self.lows), 0) - self.step * (self.lengths - 1)
        distances[np.diff(self.run_heats, append=self.heats) > 0] = np.inf
        density[:, self.firsts + self.lengths - 1] *= np.expm1(-distances) / np.expm1(-self.step)
        return below, density

    def by_heat(self, terms: Array) -> Array:
        """Sum the last axis over each heat's nodes."""
        return np.add.reduceat(terms, self.firsts[np.diff(self.run_heats, prepend=-1) > 0], axis=-1)
