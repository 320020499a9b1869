"""What one call of `check`, `solve` or `best_responses` has to work with."""

from functools import cached_property

import numpy as np

from companion.estimate import Array, Seed
from companion.nash.check import Check, Profile


class Job:
    """The checked arguments of one call, and what it has found so far. `Game` makes it and hands it to the solver.

    Args:
        runs: The runs behind each estimate. `solve` raises it while a check needs more.
        rng: A seed or a Generator.
        tolerance: The caller's, or None for the game's own default.
        most_runs: How far `runs` may be raised.

    Attributes:
        first_runs: `runs` before it was raised.
        failures: Each candidate that `solve` has rejected, with its check, the latest last.
        replicates: A solver may set them before it yields a candidate. See `Equilibrium`.

    Example:
        >>> from companion import nash
        >>> job = nash.Job(runs=100, rng=0, most_runs=400)
        >>> job.raise_runs(), job.raise_runs(), job.runs
        (True, False, 400)
    """

    def __init__(self, runs: int, rng: Seed, tolerance: float | None = None, most_runs: int = 0) -> None:
        self.runs = self.first_runs = runs
        self.tolerance, self.most_runs, self._seed = tolerance, most_runs, rng
        self.failures: list[tuple[Profile, Check]] = []
        self.replicates: tuple[Array, ...] = ()

    @cached_property
    def rng(self) -> np.random.Generator:
        """The only source of random numbers."""
        return np.random.default_rng(self._seed)

    def raise_runs(self) -> bool:
        """Quadruple `runs`, which halves every standard error.

        Returns:
            False if that would exceed `most_runs`, and then nothing changes.
        """
        if 4 * self.runs > self.most_runs:
            return False
        self.runs *= 4
        return True
