"""The one statistical test: whether deviations gain, judged on runs that are played with and without them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.estimate import Array
from companion.nash.check import Check
from companion.nash.job import Job

CONFIDENCE = 0.95
LOOKS = (1, 1, 2, 4, 8, 16)  # the runs added at each look, as multiples of `job.runs`: the total doubles


def paired_test(
    deviations: Sequence[tuple[int, Any]],
    trial: Callable[[NDArray[np.intp], int], tuple[Array, ArrayLike]],
    job: Job,
    tests: int = 1,
) -> list[Check]:
    """Bound each deviation's gain, adding runs for those still in doubt until all pass or one plainly fails.

    The bounds hold together with 95% confidence (Bonferroni, over deviations and looks). They rest on a normal
    approximation, which can miss events too rare to show up in the runs.

    Args:
        deviations: Pairs of a player and a strategy. Choose them on other random numbers than `trial` uses.
        trial: `trial(places, runs)` plays fresh runs with and without the deviations at those places in the list,
            on the same random numbers. It returns the gains, shaped (runs, places), and the default tolerance: one
            number, or one a place. The largest that a deviation is ever given counts.
        job: Its `runs` are the first look's, and its `tolerance`, if any, replaces the default.
        tests: How many calls like this one share the confidence level.

    Returns:
        One `Check` a deviation. `combined` makes one verdict of them.

    Example:
        >>> from companion import nash
        >>> job = nash.Job(runs=400, rng=0)
        >>> def trial(places, runs):
        ...     return job.rng.normal([-1, 1], 1, (runs, 2))[:, places], 0.1
        >>> [check.holds for check in nash.paired_test([(0, "rest"), (0, "push")], trial, job)]
        [True, False]
    """
    from scipy.special import stdtrit

    level = 1 - (1 - CONFIDENCE) / (tests * len(deviations) * len(LOOKS))
    counts, totals, squares, tolerances = np.zeros((4, len(deviations)))
    in_doubt = np.arange(len(deviations))
    for multiple in LOOKS:
        gains, default = trial(in_doubt, multiple * job.runs)
        counts[in_doubt] += len(gains)
        totals[in_doubt] += gains.sum(axis=0)
        squares[in_doubt] += (gains**2).sum(axis=0)
        tolerances[in_doubt] = np.maximum(tolerances[in_doubt], job.tolerance or default)

        means = totals / counts
        variances = np.maximum(squares / counts - means**2, 0)
        margins = np.sqrt(variances / (counts - 1)) * stdtrit(counts - 1, level)
        in_doubt = np.flatnonzero(means + margins > tolerances)
        if not in_doubt.size or (means - margins > tolerances).any():
            break
    return [
        Check(
            gain=max(float(mean), 0.0),
            player=player,
            deviation=strategy,
            bound=max(float(mean + margin), 0.0),
            evidence="statistical",
            tolerance=float(tolerance),
            confidence=CONFIDENCE,
            margin=float(margin),
            tried=1,
        )
        for (player, strategy), mean, margin, tolerance in zip(deviations, means, margins, tolerances, strict=True)
    ]
