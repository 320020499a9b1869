"""How much work a step may do. Work is priced in nominal seconds, so that no result depends on the machine."""

from dataclasses import dataclass
from typing import NamedTuple


class Budget(NamedTuple):
    """Nominal time to spend on repeats of one piece of work, such as runs of a simulation.

    Args:
        seconds: The time to spend.
        least: The fewest repeats that are of any use, however slow each is.
        most: The number beyond which more add nothing, however fast each is.

    Example:
        >>> from companion import nash
        >>> nash.Budget(seconds=0.5, least=16, most=20_000).allows(1e-3)
        500
    """

    seconds: float
    least: int
    most: int

    def allows(self, seconds_each: float) -> int:
        """How many repeats fit.

        Args:
            seconds_each: The nominal time of one: a formula in the size of the game, never a measurement.

        Returns:
            A number from `least` to `most`.
        """
        return int(min(max(self.seconds / max(seconds_each, 1e-12), self.least), self.most))


class OutOfWork(Exception):
    """The allowance is spent."""


@dataclass
class Allowance:
    """The nominal seconds that a search has left."""

    seconds: float

    def spend(self, seconds: float) -> None:
        """Raise `OutOfWork` unless they can be paid for."""
        self.seconds -= seconds
        if self.seconds < 0:
            raise OutOfWork
