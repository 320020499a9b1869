"""Shortcuts for EvidenceScreen: simulate one producer alone, in a way that makes the payoff smooth.

A simulated producer is never removed. At each look their chance of surviving it is noted, and the noise is drawn
given that they do (the Geweke-Hajivassiliou-Keane simulator). That is unbiased, sees even unlikely removals in every
run, and has an exact gradient.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from companion.content.check import Check
from companion.content.play.engine import BATCH_ENTRIES, Draws
from companion.content.solve.choice import Deviation
from companion.content.solve.climb import SmoothChoice
from companion.content.solve.sampled import SampledChoice
from companion.content.solve.solver import Solver
from companion.estimate import Array
from companion.nash import MixedProfile, Profile
from companion.progress import progress

TAIL = 30.0  # standard deviations; a chance of surviving further out is 0 to rounding, and must not underflow
SCOUTING_RUNS = 400  # enough to tell one hill from another
MOST_IMPROVEMENTS = 8  # how often a solve moves to the deviation that its check found


class Look(NamedTuple):
    """One round's looks: the runs that have one, and the slopes of its outcome in the producer's total."""

    runs: Any
    safer: Array  # of the logarithm of the chance of surviving
    carried: Array  # of the total afterwards


class ScreenChoice(SampledChoice):
    """The rivals play no part, so only the rounds in which this producer's turn comes up are simulated."""

    def __init__(self, solver: Solver, profile: MixedProfile, player: int) -> None:
        super().__init__(solver.engine, profile, player, solver.runs, solver.rng)
        self.noise, self.floors = self.engine.algorithm.noise, self.engine.algorithm.start(self.market).floors

    def draws(self, runs: int) -> Iterator[Draws]:
        batch = max(BATCH_ENTRIES // self.market.horizon, 1)
        for done in progress(range(0, runs, batch), "simulating"):
            uniform = self.rng.random((self.market.horizon, min(batch, runs - done))).T
            yield Draws(uniform, uniform)  # one number decides whose turn it is, and then the noise

    def shares(self, profile: Array, draws: Draws) -> Array:
        return self.forward(profile[self.player], draws).T

    def forward(self, strategy: Array, draws: Draws, looks: list[Look] | None = None) -> Array:
        """The chance of being recommended, shaped (horizon, runs). `looks` collects what the gradient needs."""
        from scipy.special import ndtr, ndtri

        producers, runs = self.market.producers, len(draws.uniform)
        shares, share = np.empty((self.market.horizon, runs)), np.full(runs, 1 / producers)
        totals, counts = np.zeros(runs), np.zeros(runs, int)
        with np.errstate(under="ignore"):
            for round, uniform in enumerate(draws.uniform.T):
                shares[round] = share
                seen = np.flatnonzero(uniform * producers < 1)
                luck = np.clip(uniform[seen] * producers, 1e-16, 1 - 1e-16)
                floors = self.floors[counts[seen]]
                margins = np.maximum((totals[seen] + strategy[round, 0] - floors) / self.noise, -TAIL)
                survival = ndtr(margins)
                noise = -ndtri(luck * survival)
                share[seen] *= survival
                totals[seen] = floors + self.noise * (margins + noise)
                counts[seen] += 1
                if looks is not None:
                    safer = np.exp(-(margins**2) / 2) / (np.sqrt(2 * np.pi) * survival * self.noise)
                    looks.append(Look(seen, safer, 1 - luck * np.exp((noise**2 - margins**2) / 2)))
        return shares

    def slope(self, strategy: Array, draws: Draws) -> tuple[Array, Array]:
        """Mean shares, and marginal benefits in each round's own money, by one pass forwards and one backwards."""
        looks: list[Look] = []
        shares, benefits = self.forward(strategy, draws, looks), np.zeros_like(strategy)
        later, worth = np.zeros((2, len(draws.uniform)))  # the later shares, and what a higher total adds to them
        with np.errstate(under="ignore"):
            for round, (seen, safer, carried) in reversed(list(enumerate(looks))):
                worth[seen] = safer * later[seen] + carried * worth[seen]
                benefits[round] = worth[seen].sum() / len(worth)
                later, worth = self.market.discount * (later + shares[round]), self.market.discount * worth
        return shares.mean(axis=1), benefits

    def benefits(self, strategy: Array) -> Array:
        return self.slope(strategy, next(self.draws(max(self.runs // 4, 8))))[1]

    def climb(self, start: Array, runs: int) -> Array:
        """The local optimum from `start`, on one set of runs."""
        sample = ScreenSample(self, next(self.draws(max(runs, 8))))
        summit = sample.climb(Deviation(0, start)).strategy
        for first in sample.late_starts():
            summit = sample.improve(summit, first)
        self.tried += sample.tried
        return summit

    def _ascend(self, start: Array, steps: tuple[float, ...]) -> Array:
        return self.climb(start, self.runs // 4)

    def far_deviations(self) -> list[Deviation]:
        """Climbs from coasting, and from keeping up with the floors until the round in which it is best to stop."""
        market, sample = self.market, ScreenSample(self, next(self.draws(SCOUTING_RUNS)))
        pace = max(self.floors[-1] / market.horizon, 0)
        stops = np.unique(np.linspace(1, market.horizon - 1, 8).astype(int))
        found = [self.climb(np.zeros_like(self.own), SCOUTING_RUNS)]
        for effort in (pace, pace + self.noise, pace + 3 * self.noise):
            plans = [effort * (np.arange(market.horizon) < stop)[:, None] for stop in stops]
            found.append(self.climb(max(plans, key=lambda plan: sample.values(plan)[0]), SCOUTING_RUNS))
        return [Deviation(0, strategy) for strategy in found]


class ScreenSample(SmoothChoice):
    """The producer's problem on one fixed set of runs, which can be climbed like an exact one."""

    gradient_seconds = 0.02  # nominal; it allows 50 steps a climb

    def __init__(self, choice: ScreenChoice, draws: Draws) -> None:
        super().__init__(choice.market, choice.profile, choice.player)
        self.choice, self.draws = choice, draws

    def shares(self, strategy: Array) -> Array:
        return self.choice.forward(strategy, self.draws).mean(axis=1)

    def slope(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        shares, benefits = self.choice.slope(strategy, self.draws)
        return shares[rounds], benefits[rounds]


class ScreenSolver(Solver):
    """Every producer faces the same problem, whatever the rivals do. So everyone's best plan is an equilibrium."""

    symmetric = True

    def sampled_choice(self, profile: MixedProfile, player: int) -> ScreenChoice:
        return ScreenChoice(self, profile, player)

    def _everyone(self, start: Array) -> Array:
        """The profile in which all play the local optimum from `start`."""
        choice = ScreenChoice(self, MixedProfile.certain(np.zeros(self.market.shape)), 0)
        return np.tile(choice.climb(start, self.runs), (self.market.producers, 1, 1))

    def refined(self, candidate: Array, check: Check) -> Array:
        return self._everyone(check.deviation)

    def candidates_from(self, start: Array) -> Iterator[Profile]:
        yield self._everyone(start[0])

    def candidates(self) -> Iterator[Profile]:
        choice = ScreenChoice(self, MixedProfile.certain(np.zeros(self.market.shape)), 0)
        hills = choice.far_deviations()
        yield self._everyone(hills[choice.gains(hills, self.runs // 4 + 2).samples.mean(axis=0).argmax()].strategy)
        for _ in range(MOST_IMPROVEMENTS):
            yield self.refined(*self.failures[-1])  # type: ignore[arg-type]
