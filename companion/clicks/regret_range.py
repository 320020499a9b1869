"""How low and how high the regret can be among the profiles that pass a check."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from companion import budgets
from companion.clicks.play.sampling import Simulator, thinned
from companion.clicks.search import upsets
from companion.clicks.search.responses import rate_noise
from companion.clicks.tolerance import default_tolerances
from companion.estimate import Array, Estimate
from companion.nash import Equilibrium, Job, MixedProfile
from companion.progress import progress

OFFSETS = np.array([-27, -9, -6, -4, -2, -1, -0.5, 0, 0.5, 1, 2, 4, 6, 9, 27])  # in units of `rate_noise`
DOUBT = 1.5  # standard errors in a rate's favour: a range that is too wide misleads less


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
            raise it. They mark where passing ends, and are not themselves checked. The oracles have none, and nor
            do mixed equilibria.
        edge_regrets: Their regrets.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> span = clicks.Game(market, clicks.UtilityOracle()).regret_range(starts=2)
        >>> span.weak, len(span.equilibria)
        (Estimate(76.125, exact), 2)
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


def edge(simulator: Simulator, profile: Array, sign: int, job: Job) -> Array:
    """Let each arm in turn take the tolerated rate with the most regret, or with the least if `sign` is -1."""
    market, profile, runs = simulator.market, profile.copy(), thinned(job.runs, budgets.ARMS_EDGE_THINNING["regret"])
    for arm in progress(np.tile(np.argsort(-market.values, kind="stable"), budgets.ARMS_EDGE_SWEEPS), "edges"):
        rates, luck = _tolerated(simulator, profile, arm, job), int(job.rng.integers(2**63))
        trials = [MixedProfile.certain(profile).replacing(arm, rate) for rate in rates]
        regrets = np.array([simulator.sample(trial, runs, luck).regrets(market).mean() for trial in trials])
        profile[arm] = rates[np.argmax(sign * regrets)]
    return profile


def _tolerated(simulator: Simulator, profile: Array, arm: int, job: Job) -> Array:
    """A few rates, the lowest and the highest among them, at which `arm` is within its tolerance of its best."""
    clicks = simulator.sample(profile, thinned(job.runs, budgets.ARMS_EDGE_THINNING["clicks"]), job.rng).clicks
    nearby = profile[arm] + rate_noise(simulator, profile, clicks.mean(axis=0))[arm] * OFFSETS
    rates = np.unique([*nearby.clip(0, 1), 0, simulator.market.targets[arm], 1])

    def passing(rates: Array, runs: int) -> Any:
        gains, clicks = upsets.gains(simulator, profile, runs, job.rng, np.full(len(rates), arm), rates)
        means = clicks[arm] + gains.mean(axis=0)
        losses = Estimate.of(gains[:, [means.argmax()]] - gains)
        tolerances = default_tolerances(simulator, means) if job.tolerance is None else job.tolerance
        return np.flatnonzero(losses.mean - DOUBT * losses.stderr <= tolerances)

    # Passing ends somewhere between the outermost rates that pass and their neighbours, so look there again.
    inside = passing(rates, thinned(job.runs, budgets.ARMS_EDGE_THINNING["passing"]))
    around = rates[np.clip([inside[0] - 1, inside[0], inside[-1], inside[-1] + 1], 0, len(rates) - 1)]
    rates = np.unique([*rates[inside], *np.linspace(around[::2], around[1::2], budgets.ARMS_EDGE_FINER).ravel()])
    passed = rates[passing(rates, job.runs)]
    spread = np.linspace(passed[0], passed[-1], budgets.ARMS_EDGE_COMPARED)
    return np.unique(passed[np.abs(passed - spread[:, None]).argmin(axis=1)])
