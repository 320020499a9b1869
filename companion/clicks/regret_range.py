"""How low and how high the regret can be among the profiles that pass a check."""

from dataclasses import dataclass

from companion.estimate import Array, Estimate
from companion.nash import Equilibrium


@dataclass(frozen=True, eq=False, repr=False)
class RegretRange:
    """Estimates of weak and strong regret: the lowest and the highest among the profiles that pass `check`.

    A check has a tolerance, and a weak arm can stray far within it, so the range is wider than that of `regrets`.
    Equilibria that no start led to could make it wider still.

    Attributes:
        equilibria: What `solve` found from each start.
        regrets: Their regrets, with the solver's noise in the standard errors.
        starts: How many starts were tried.
        edges: Profiles around those equilibria in which the arms use up their tolerance to lower the regret, or to
            raise it. They mark where passing ends, and are not themselves checked. The oracles have none.
        edge_regrets: Their regrets.
    """

    equilibria: list[Equilibrium]
    regrets: list[Estimate]
    starts: int
    edges: list[Array]
    edge_regrets: list[Estimate]

    @property
    def weak(self) -> Estimate:
        """The lowest regret found."""
        return min(self.regrets + self.edge_regrets, key=lambda regret: regret.mean)

    @property
    def strong(self) -> Estimate:
        """The highest regret found."""
        return max(self.regrets + self.edge_regrets, key=lambda regret: regret.mean)

    def __repr__(self) -> str:
        ordered = sorted(self.regrets, key=lambda regret: regret.mean)
        return (
            f"RegretRange(estimated within the check's tolerance: weak {self.weak:.4g}, strong {self.strong:.4g}; "
            f"at the equilibria that {len(self.equilibria)} of {self.starts} starts led to: "
            f"{ordered[0]:.4g} to {ordered[-1]:.4g})"
        )
