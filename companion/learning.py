"""The pieces that learning algorithms are made of. Each works in plain and in compiled rules."""

from typing import Any

import numpy as np

from companion import require
from companion.compiling import jittable
from companion.estimate import Array

# A weight below e^-200 changes no sum, and stopping there avoids overflow and underflow at any rate.
LOWEST_EXPONENT = -200.0


def _largest(scores: Array) -> Array:
    return scores.max(axis=0)


jittable(_largest, compiled_as=lambda scores: scores.max())  # Numba's max takes no axis


@jittable
def scaled_lead(lead: Any, rate: Any) -> Any:
    """`rate * lead`, held within ±200 so that its exponential neither overflows nor underflows.


    Args:
        lead: A difference of scores: a number or an array.
        rate: The learning rate, at least 0: a number, or an array that broadcasts with `lead`.

    Returns:
        The product, in the shape of both.

    Example:
        >>> import numpy as np
        >>> from companion import learning
        >>> learning.scaled_lead(np.array([-1e9, 3]), rate=0.5)
        array([-200. ,    1.5])
    """
    limit = -LOWEST_EXPONENT / np.maximum(rate, 1e-300)
    return rate * np.minimum(np.maximum(lead, -limit), limit)


@jittable
def exponential_weights(scores: Array, rate: Any, exploration: float = 0.0) -> Array:
    """Hedge's chances: a softmax of `rate * scores` along the first axis, mixed with a uniform choice.

    Args:
        scores: An array shaped (options, ...). In a compiled rule it must be shaped (options,).
        rate: The learning rate, at least 0: a number, or an array that broadcasts with `scores`.
        exploration: The chance of the uniform choice, in [0, 1].

    Returns:
        Chances shaped like `scores`, which sum to 1 along the first axis.

    Example:
        >>> import numpy as np
        >>> from companion import learning
        >>> learning.exponential_weights(np.array([1.0, 0.0]), rate=2, exploration=0.1).round(3)
        array([0.843, 0.157])
    """
    weights = np.exp(scaled_lead(scores - _largest(scores), rate))
    return (1 - exploration) * weights / weights.sum(axis=0) + exploration / len(scores)


def decaying_rates(horizon: int, scale: float = 1.0) -> Array:
    """The schedule `scale / √t` for t = 1, ..., horizon.

    Args:
        horizon: The number of rounds.
        scale: The first round's rate; at least 0.

    Returns:
        One learning rate a round, shaped (horizon,).

    Example:
        >>> from companion import learning
        >>> learning.decaying_rates(4).round(3)
        array([1.   , 0.707, 0.577, 0.5  ])
    """
    rounds = np.arange(1, require.count("horizon", horizon, high=10**8) + 1)
    return require.number("scale", scale, 0) / np.sqrt(rounds)


@jittable
def confidence_width(samples: Any, log_odds: float) -> Any:
    """Hoeffding: a mean of `samples` values in [0, 1] exceeds the truth by this with chance at most e^-log_odds.

    Args:
        samples: How many values were averaged: a positive number, or an array of them.
        log_odds: ln(1/δ), where δ is the chance that is allowed for a larger error.

    Returns:
        The width √(log_odds / (2 × samples)), shaped like `samples`.

    Example:
        >>> import math
        >>> from companion import learning
        >>> round(float(learning.confidence_width(100, math.log(1 / 0.05))), 3)
        0.122
    """
    return np.sqrt(log_odds / (2 * samples))
