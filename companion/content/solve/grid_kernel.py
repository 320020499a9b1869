"""One round of the dynamic programme over cumulative effort. Self-contained, so Numba's disk cache is safe."""

import numpy as np
from numpy.typing import NDArray

from companion.compiling import kernel
from companion.estimate import Array


@kernel
def best_steps(later: Array, costs: Array) -> tuple[Array, NDArray[np.int32]]:
    """For each state i, the most that `later[j] - costs[j - i]` reaches, and the j that does.

    Costs are convex, so j rises with i, and each state need only look between its solved neighbours' answers.
    """
    states = len(later) - len(costs) + 1
    values, targets = np.empty(states), np.empty(states, np.int32)
    stride = 1
    while 2 * stride <= states:
        stride *= 2
    while stride:
        for i in range(stride - 1, states, 2 * stride):
            low = max(i, targets[i - stride]) if i >= stride else i
            high = min(i + len(costs) - 1, targets[i + stride]) if i + stride < states else i + len(costs) - 1
            best, target = -np.inf, low
            for j in range(low, high + 1):
                value = later[np.uint64(j)] - costs[np.uint64(j - i)]
                if value > best:
                    best, target = value, j
            values[i], targets[i] = best, target
        stride //= 2
    return values, targets
