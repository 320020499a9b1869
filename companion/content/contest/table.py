"""The attention that any score wins against fixed rivals, tabulated once for all heats."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import polynomial
from numpy.typing import NDArray

from companion.content.contest.quadrature import LEFT_TAIL, Accuracy, Nodes, gumbel
from companion.estimate import Array

RIGHT_TAIL = 32  # Gumbel noise is higher than this with chance 1e-14
PART = 1024  # windows copied at a time, which fit the cache


class Table:
    """Between two nodes, attention is a polynomial in the score. Far from all rivals it nears its limit exponentially.

    `won` is the attention at each node, without noise.
    """

    def __init__(self, nodes: Nodes, won: Array, accuracy: Accuracy) -> None:
        self.nodes, self.margin, step = nodes, accuracy.margin, nodes.step
        left, right = int(np.ceil(LEFT_TAIL / step)), int(np.ceil(RIGHT_TAIL / step))
        fits = _node_weights(np.arange(-left, right + 1), step, accuracy.degree)
        # Each interval sums over a window of nodes. Every run gets copies of its last node, so that a window never
        # reaches into the next run, and that moves where each run starts.
        ends = np.repeat(nodes.firsts + nodes.lengths, right)
        padded = np.insert(won, ends, won[ends - 1])
        windows = sliding_window_view(np.pad(padded, (left, 0)), left + right + 1)
        self.coefficients = np.hstack([fits @ part.copy().T for part in np.array_split(windows, 1 + len(won) // PART)])
        self.firsts = nodes.firsts + right * np.arange(len(nodes.firsts))
        # A score belongs to the nearest run of its heat. Complex numbers sort by heat first, and then by score.
        shared = np.diff(nodes.run_heats) == 0
        self.borders = nodes.run_heats[:-1] + 1j * np.where(shared, (nodes.highs[:-1] + nodes.lows[1:]) / 2, 1e300)

    def __call__(self, scores: Array, heats: NDArray[np.intp]) -> tuple[Array, Array]:
        """The attention won, and its slope in the score. `heats` broadcasts with `scores`."""
        nodes = self.nodes
        runs = heats if len(nodes.lows) == nodes.heats else np.searchsorted(self.borders, heats + 1j * scores)
        heights = scores - nodes.lows[runs]
        inside = np.clip(heights, -self.margin, (nodes.highs - nodes.lows)[runs] + nodes.crowding + self.margin)
        position = (inside + nodes.before) / nodes.step
        intervals = position.astype(int)
        offset = position - intervals - 0.5
        intervals += self.firsts[runs]
        value, slope = self.coefficients[-1].take(intervals), np.zeros(scores.shape)
        for coefficients in self.coefficients[-2::-1]:  # Horner's rule, for the polynomial and its derivative
            slope *= offset
            slope += value
            value *= offset
            value += coefficients.take(intervals)
        slope = np.maximum(slope / nodes.step, 0)
        beyond = heights - inside
        fading = np.exp(-np.minimum(np.abs(beyond), 200))
        return value + np.sign(beyond) * slope * (1 - fading), slope * fading


def _node_weights(places: NDArray[np.int_], step: float, degree: int) -> Array:
    """The weight of a node so many places along, as a polynomial in the score's offset from its interval's middle."""
    offsets = np.cos(np.linspace(0, np.pi, degree + 1)) / 2  # Chebyshev's points, at which a fit is nearly the best
    return np.asarray(
        polynomial.polyfit(offsets, step * gumbel(step * (places - 0.5 - offsets[:, None]))[1], degree), float
    )
