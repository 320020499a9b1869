"""One round of the dynamic programme over the chance of survival. Self-contained, so Numba's disk cache is safe."""

import numpy as np

from companion.compiling import kernel
from companion.estimate import Array


@kernel
def best_efforts(later: Array, kept: Array, costs: Array) -> Array:
    """For each state i, the most that `later[i * kept[j]] - costs[j]` reaches, with `later` interpolated.

    `kept` rises with j and `later` is convex and increasing, so the best j rises with i, and each state need only
    look between its solved neighbours' answers.
    """
    states = len(later)
    values, picks = np.empty(states), np.empty(states, np.int64)
    stride = 1
    while 2 * stride <= states:
        stride *= 2
    while stride:
        for i in range(stride - 1, states, 2 * stride):
            low = picks[i - stride] if i >= stride else 0
            high = picks[i + stride] if i + stride < states else len(costs) - 1
            best, pick = -np.inf, low
            for j in range(low, high + 1):
                at = i * kept[j]
                below = min(int(at), states - 2)
                value = later[below] + (at - below) * (later[below + 1] - later[below]) - costs[j]
                if value > best:
                    best, pick = value, j
            values[i], picks[i] = best, pick
        stride //= 2
    return values
