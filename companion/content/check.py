"""A check of the producers' game, which also judges every round in its own money."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from companion import nash
from companion.estimate import Array
from companion.nash.check import combined


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Check(nash.Check):
    """A `nash.Check` that discounting cannot fool: late rounds count for as much as early ones.

    Attributes:
        round: The round, counted from 1, from which a change of plan gains most in that round's money.
        round_gain: That gain. `bound` does not cover it.
        round_bound: With statistical evidence the upper confidence limit on it, and otherwise the gain itself.
        round_tolerance: What `round_bound` may be. A statistical check's default shrinks with the costs still
            to come, and then the worst round is the one that comes closest to its own tolerance.

    Example:
        >>> import numpy as np
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> wasteful = np.zeros(market.shape)
        >>> wasteful[0, 2] = 0.5  # nothing is left to earn in the last round
        >>> check = content.Game(market, content.LinHedge(0, 0)).check(wasteful)
        >>> check.holds, check.round, round(check.round_gain, 3)
        (False, 3, 0.25)
    """

    round: int = 1
    round_gain: float = 0.0
    round_bound: float = 0.0
    round_tolerance: float

    @classmethod
    def proved(cls, strategy: Array, tolerance: float) -> Self:
        """The check of a profile that a theorem shows to be an equilibrium.

        Args:
            strategy: What producer 0 plays, shaped (horizon, dimensions).
            tolerance: The tolerance to report.

        Returns:
            A check that holds by proof.

        Example:
            >>> from companion import content
            >>> content.Check.proved([[0.5], [0]], 1e-6)
            Check(holds by proof: no gain found, bound 0; tolerance 1e-06)
        """
        nothing = nash.Check(gain=0.0, player=0, deviation=strategy, bound=0.0, evidence="proof", tolerance=tolerance)
        return cls(**vars(nothing), round_tolerance=tolerance)

    @property
    def excess(self) -> float:
        return max(super().excess, self.round_bound * self.tolerance / self.round_tolerance)

    @property
    def undecided(self) -> bool:
        return super().undecided and not self._fails_in_round

    @property
    def needs_more_runs(self) -> bool:
        return super().needs_more_runs and self.round_gain <= self.round_tolerance

    @property
    def _fails_in_round(self) -> bool:
        margin = self.round_bound - self.round_gain
        return self.round_gain - margin > self.round_tolerance

    def _findings(self) -> list[str]:
        findings = super()._findings()
        if self.round_gain and self.round > 1:
            allowed = "" if self.round_tolerance == self.tolerance else f" ({self.round_tolerance:.3g} allowed)"
            findings.append(f"{self.round_gain:.3g} from round {self.round} in its own money{allowed}")
        return findings


def worst(checks: Iterable[Check]) -> Check:
    """One check from several, each with its own tolerances. The round reported is the one that fares worst."""
    checks = list(checks)
    by_round = max(checks, key=lambda c: (c._fails_in_round, c.round_bound / c.round_tolerance))
    return replace(
        combined(checks),
        round=by_round.round,
        round_gain=by_round.round_gain,
        round_bound=by_round.round_bound,
        round_tolerance=by_round.round_tolerance,
    )
