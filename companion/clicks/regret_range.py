"""How low and how high the regret can be among the profiles that pass a check."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from companion.clicks import sampling, upsets
from companion.clicks.deviations import Deviations, rate_noise
from companion.estimate import Array, Estimate
from companion.nash import Equilibrium, MixedProfile
from companion.progress import progress

SWEEPS = 3  # one arm's move shifts what the others can get away with
OFFSETS = np.array([-27, -9, -6, -4, -2, -1, -0.5, 0, 0.5, 1, 2, 4, 6, 9, 27])  # in units of `rate_noise`
FINER = 6  # rates in the gap where passing ends
DOUBT = 1.5  # standard errors in a rate's favour: a range that is too wide misleads less
COMPARED = 5  # rates whose regret is simulated, for each arm and sweep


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
        lowest, *_, highest = sorted(self.regrets * 2, key=lambda regret: regret.mean)
        return (
            f"RegretRange(estimated within the check's tolerance: weak {self.weak:.4g}, strong {self.strong:.4g}; "
            f"at the equilibria that {len(self.equilibria)} of {self.starts} starts led to: "
            f"{lowest:.4g} to {highest:.4g})"
        )


def edge(
    deviations: Deviations, profile: Array, sign: int, runs: int, tolerance: float | None, rng: np.random.Generator
) -> Array:
    """Let each arm in turn take the tolerated rate with the most regret, or with the least if `sign` is -1."""
    market, mechanism, profile = deviations.market, deviations.mechanism, profile.copy()
    for arm in progress(np.tile(np.argsort(-market.values, kind="stable"), SWEEPS), "edges"):
        rates, seed = _tolerated(deviations, profile, arm, runs, tolerance, rng), rng.integers(2**63)
        regrets = []
        for rate in rates:
            trial = MixedProfile.certain(profile).replacing(arm, rate)
            found = sampling.sample(market, mechanism, trial, max(runs // 2, 4), np.random.default_rng(seed))
            regrets.append(found.regrets(market).mean())
        profile[arm] = rates[np.argmax(sign * np.array(regrets))]
    return profile


def _tolerated(
    deviations: Deviations, profile: Array, arm: int, runs: int, tolerance: float | None, rng: np.random.Generator
) -> Array:
    """A few rates, the lowest and the highest among them, at which `arm` is within its tolerance of its best."""
    market, mechanism, certain = deviations.market, deviations.mechanism, MixedProfile.certain(profile)
    clicks = sampling.sample(market, mechanism, certain, max(runs // 20, 4), rng).clicks.mean(axis=0)
    nearby = profile[arm] + rate_noise(clicks[arm]) * OFFSETS
    rates = np.unique([*nearby.clip(0, 1), 0, market.targets[arm], 1])

    def passing(rates: Array, runs: int) -> Any:
        gains, clicks = upsets.gains(market, mechanism, profile, runs, rng, np.full(len(rates), arm), rates)
        means = clicks[arm] + gains.mean(axis=0)
        losses = Estimate.of(gains[:, [means.argmax()]] - gains)
        return np.flatnonzero(losses.mean - DOUBT * losses.stderr <= deviations.tolerances(tolerance, means))

    # Passing ends somewhere between the outermost rates that pass and their neighbours, so look there again.
    inside = passing(rates, max(runs // 4, 4))
    around = rates[np.clip([inside[0] - 1, inside[0], inside[-1], inside[-1] + 1], 0, len(rates) - 1)]
    rates = np.unique([*rates[inside], *np.linspace(around[::2], around[1::2], FINER).ravel()])
    passed = rates[passing(rates, runs)]
    spread = np.linspace(passed[0], passed[-1], COMPARED)
    return np.unique(passed[np.abs(passed - spread[:, None]).argmin(axis=1)])
