"""What one call of `check`, `solve` or `best_responses` has to work with."""

from dataclasses import dataclass, field

import numpy as np

from companion.estimate import Array
from companion.nash.check import Check, Profile


@dataclass
class Job:
    """The checked arguments of one call, and what it has found so far. `Game` makes it and hands it to the solver.

    Args:
        runs: The runs behind each estimate. `solve` raises it while a check needs more.
        rng: The only source of random numbers.
        tolerance: The caller's, or None for the game's own default.
        most_runs: How far `runs` may be raised.

    Attributes:
        first_runs: `runs` before it was raised.
        failures: Each candidate that `solve` has rejected, with its check, the latest last.
        replicates: A solver may set them before it yields a candidate. See `Equilibrium`.

    Example:
        >>> job = Job(runs=100, rng=np.random.default_rng(0), most_runs=400)
        >>> job.raise_runs(), job.raise_runs(), job.runs
        (True, False, 400)
    """

    runs: int
    rng: np.random.Generator
    tolerance: float | None = None
    most_runs: int = 0
    first_runs: int = field(init=False)
    failures: list[tuple[Profile, Check]] = field(init=False, default_factory=list)
    replicates: tuple[Array, ...] = field(init=False, default=())

    def __post_init__(self) -> None:
        self.first_runs = self.runs

    def raise_runs(self) -> bool:
        """Quadruple `runs`, which halves every standard error.

        Returns:
            False if that would exceed `most_runs`, and then nothing changes.

        Example:
            >>> Job(runs=100, rng=np.random.default_rng(0)).raise_runs()
            False
        """
        if 4 * self.runs > self.most_runs:
            return False
        self.runs *= 4
        return True
