"""Shortcuts for EvidenceScreen: simulate one producer alone, in a way that makes the payoff smooth.

A simulated producer is never removed. At each look their chance of surviving it is noted, and the noise is drawn
given that they do (the Geweke-Hajivassiliou-Keane simulator). That is unbiased, sees even unlikely removals in every
run, and has an exact gradient.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.content.play.rounds import BATCH_ENTRIES, Draws
from companion.content.search.climb import climb, climb_from_many_starts, late_starts
from companion.content.search.equilibria import EquilibriumSearch
from companion.content.search.problem import Deviation, Problem, Slope
from companion.content.search.sampled import SampledProblem, pilot_runs
from companion.estimate import Array
from companion.nash import Job, MixedProfile, Profile
from companion.nash.game import distinct_players
from companion.progress import progress

TAIL = 30.0  # standard deviations; a chance of surviving further out is 0 to rounding, and must not underflow
MARGINS = (0, 1, 3)  # standard deviations above the floors' pace, from which to climb


class Look(NamedTuple):
    """One round's looks: the runs that have one, and the slopes of its outcome in the producer's total."""

    runs: Any
    safer: Array  # of the logarithm of the chance of surviving
    carried: Array  # of the total afterwards


class SmoothScreen:
    """The rivals play no part, so only the rounds in which one producer's turn comes up are simulated."""

    def __init__(self, market: Market, floors: Array, noise: float) -> None:
        self.market, self.floors, self.noise = market, floors, noise

    def draws(self, runs: int, rng: np.random.Generator) -> Iterator[Draws]:
        batch = max(BATCH_ENTRIES // self.market.horizon, 1)
        for done in progress(range(0, runs, batch), "simulating"):
            uniform = rng.random((self.market.horizon, min(batch, runs - done))).T
            yield Draws(uniform, uniform)  # one number decides whose turn it is, and then the noise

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

    def problem(self, profile: MixedProfile, player: int, job: Job) -> SampledProblem:
        return SampledProblem(
            self.market,
            profile,
            player,
            job,
            each_batch=lambda work, runs, rng, plays: map(work, self.draws(runs, rng)),
            shares=lambda pure, draws: self.forward(pure[player], draws).T,
            benefits=lambda strategy: self.slope(strategy, next(self.draws(pilot_runs(job), job.rng)))[1],
            far_deviations=self._hills,
            ascend=lambda problem, start: self._summit(problem, start, pilot_runs(job)),
        )

    def _on_fixed_runs(self, problem: SampledProblem, runs: int) -> Problem:
        """The producer's problem on one set of runs, which can be climbed like an exact one."""
        draws = next(self.draws(runs, problem.job.rng))

        def shares(strategy: Array) -> Array:
            return self.forward(strategy, draws).mean(axis=1)

        def slope_at(strategy: Array, rounds: slice) -> tuple[Array, Array]:
            shares, benefits = self.slope(strategy, draws)
            return shares[rounds], benefits[rounds]

        slope = Slope(slope_at, budgets.SCREEN_SLOPE_SECONDS)
        return Problem(self.market, problem.profile, problem.player, problem.job, shares, climb_from_many_starts, slope)

    def _summit(self, problem: SampledProblem, start: Array, runs: int) -> Array:
        """The local optimum from `start`."""
        fixed, strategy = self._on_fixed_runs(problem, max(runs, budgets.LEAST_PILOT_RUNS)), start
        for first in [0, *late_starts(self.market)]:
            strategy = climb(fixed, Deviation(first, strategy)).strategy
        problem.tried += fixed.tried
        return strategy

    def _hills(self, problem: SampledProblem) -> list[Deviation]:
        """Climbs from coasting, and from keeping up with the floors until the round in which it is best to stop."""
        horizon, fixed = self.market.horizon, self._on_fixed_runs(problem, budgets.SCOUTING_RUNS)
        pace, starts = max(self.floors[-1] / horizon, 0), [np.zeros_like(problem.own)]
        stops = np.unique(np.linspace(1, horizon - 1, budgets.SCOUTED_STOPS).astype(int))
        for margin in MARGINS:
            plans = [(pace + margin * self.noise) * (np.arange(horizon) < stop)[:, None] for stop in stops]
            starts.append(max(plans, key=lambda plan: fixed.values(plan)[0]))
        return [Deviation(0, self._summit(problem, start, budgets.SCOUTING_RUNS)) for start in starts]

    def candidates(self, search: EquilibriumSearch, start: Array | None) -> Iterator[Profile]:
        """Producers of one cost face one problem, whatever the rivals do. So their best plans are an equilibrium."""
        job, idle = search.job, MixedProfile.certain(np.zeros(self.market.shape))
        players, places = distinct_players(idle, search.kinds)
        problems = [self.problem(idle, player, job) for player in players]
        if start is not None:
            yield np.array([self._summit(each, start[each.player], job.runs) for each in problems])[places]
        plans = np.array([self._summit(each, each.best_of(self._hills(each)), job.runs) for each in problems])
        yield plans[places]
        for _ in range(budgets.SCREEN_IMPROVEMENTS * len(players)):
            if search.nearly_passed:
                job.raise_runs()
            place = places[search.last_check.player]
            plans[place] = self._summit(problems[place], search.last_check.deviation, job.runs)
            yield plans[places]
