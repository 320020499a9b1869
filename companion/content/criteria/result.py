"""What programs (5) and (6) return."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from companion import require
from companion.content.criteria.shares import favourites, user_batches
from companion.content.market import Market
from companion.estimate import Array

EXACT_WITHIN = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class Criteria:
    """A feasible solution of the design or cheap-effort problem, and how far from the optimum it can be.

    Attributes:
        vectors: One criterion a producer, shaped (producers, dimensions). Producers that are not needed are the
            dearest, and among equals the last.
        welfare: What users get when each is served its favourite vector.
        bound: No feasible vectors give more.
        market: The market that they were computed for.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], [3, 2], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> criteria = content.optimal_criteria(market)
        >>> criteria.served_by.tolist(), criteria.shares.round(3).tolist(), criteria.exact
        ([0, 1], [0.6, 0.4], True)
        >>> criteria.scaled(margin=0.01).round(3)
        array([[0.849, 0.   ],
               [0.   , 0.767]])
    """

    vectors: Array
    welfare: float
    bound: float
    market: Market

    @property
    def exact(self) -> bool:
        """Whether `welfare` is proved to be within a millionth of the optimum."""
        return self.bound - self.welfare <= EXACT_WITHIN * max(self.bound, 1)

    @cached_property
    def served_by(self) -> NDArray[np.intp]:
        """The producer that each of `market.users` is sent to, shaped (users,). In a tie it is the first."""
        users = self.market.users
        batches = user_batches(len(users), len(self.vectors))
        return np.concatenate([favourites(users[batch], self.vectors).argmax(axis=1) for batch in batches])

    @cached_property
    def shares(self) -> Array:
        """The fraction of all arrivals that each producer gets, shaped (producers,)."""
        users, weights = self.market.users, self.market.weights
        batches = user_batches(len(users), len(self.vectors))
        return np.sum([weights[batch] @ favourites(users[batch], self.vectors) for batch in batches], axis=0)

    def scaled(self, margin: float) -> Array:
        """Theorem 7's criteria, `(1 - margin) * vectors`: the margin makes complying strictly better than leaving.

        Args:
            margin: The fraction ε by which to ask for less, in (0, 1).

        Returns:
            Criteria for `PunishUserUtility`, shaped (producers, dimensions).
        """
        return (1 - require.number("margin", margin, 0, 1, ends="()")) * self.vectors

    def __repr__(self) -> str:
        quality = "exact" if self.exact else f"the optimum is at most {self.bound:.6g}"
        serving = self.shares[self.shares > 0]
        shares = np.array2string(serving, separator=", ", threshold=8, formatter={"all": "{:.3g}".format})
        return (
            f"Criteria(welfare {self.welfare:.6g}, {quality};\n"
            f"         {len(serving)} of {len(self.vectors)} producers in use, with shares {shares})"
        )
