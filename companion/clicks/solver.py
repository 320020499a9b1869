"""The solver of any mechanism's game, by simulation: what it estimates, what it checks and what it proposes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from companion import budgets, nash, require
from companion.clicks.play.sampling import Simulator, thinned
from companion.clicks.search.curves import curve_samples, peaks, rate_seconds, rates_to_check
from companion.clicks.search.mixtures import simulated_mixtures
from companion.clicks.search.responses import best_responses, rate_noise, scanned_rates
from companion.clicks.search.settling import settle
from companion.clicks.search.starting import declared_candidates, first_rates, search_runs
from companion.clicks.tolerance import default_tolerances
from companion.estimate import Array, Estimate
from companion.nash import Check, Job, MixedProfile, Profile

MOST_ENTRIES = 100_000_000  # in the arrays of one call
FEWEST_SEARCH_RUNS, MOST_SEARCH_RUNS = 10, 100_000
NEAR = 0.05  # a better rate within this distance is on the same hill


class Solver:
    """The `nash.Solver` of a game whose payoffs are simulated."""

    exact = False

    def __init__(self, simulator: Simulator) -> None:
        self.simulator, self.market, self.shortcuts = simulator, simulator.market, simulator.shortcuts
        self.kinds, self.estimate_runs = simulator.kinds, budgets.ARMS_ESTIMATE.allows(simulator.run_seconds)

    @property
    def search_runs(self) -> int:
        return search_runs(self.simulator)

    def payoffs(self, profile: MixedProfile, job: Job) -> Estimate:
        return Estimate.of(self.simulator.sample(profile, self._runs_that_fit(job), job.rng).clicks)

    def payoff_curve(self, profile: MixedProfile, arm: int, rates: Array, job: Job) -> Estimate:
        runs, movers = self._runs_that_fit(job, len(rates)), np.full(len(rates), arm)
        return Estimate.of(self.simulator.sample(profile, runs, job.rng, movers, rates).moved_clicks)

    def regret(self, profile: MixedProfile, job: Job) -> Estimate:
        return Estimate.of(self.simulator.sample(profile, self._runs_that_fit(job), job.rng).regrets(self.market))

    def best_responses(self, profile: MixedProfile, players: list[int], job: Job) -> Array:
        return best_responses(self.simulator, profile, players, _search_runs(job), job.rng)[0]

    def check(self, profile: MixedProfile, players: list[int], job: Job) -> Check:
        """Test rates that span [0, 1], surround each arm's own, and include its best in a pilot search."""
        if not profile.pure and self._can_meet_every_draw(profile, players, job):
            return nash.combined(self._check_mixture(profile, arm, job, len(players)) for arm in players)
        pilot_runs = thinned(_search_runs(job), budgets.ARMS_PILOT_THINNING)
        best, clicks = best_responses(self.simulator, profile, players, pilot_runs, job.rng)
        deviations = []
        for arm, pilot, earned in zip(players, best, clicks, strict=True):
            own, target = profile.probabilities[arm] @ profile.strategies[arm], self.market.targets[arm]
            nearby = own + rate_noise(self.simulator, profile.mean, earned)[arm] * np.array(budgets.ARMS_CHECK_NEARBY)
            below = [target * share for share in budgets.ARMS_CHECK_BELOW]
            above = [target + (1 - target) * share for share in budgets.ARMS_CHECK_ABOVE]
            deviations += [(arm, float(rate)) for rate in np.unique(np.clip([pilot, *nearby, *below, *above, 1], 0, 1))]
        movers, moves = np.array([arm for arm, _ in deviations]), np.array([rate for _, rate in deviations])
        tolerances = None

        def trial(places: Any, runs: int) -> tuple[Array, Array]:
            nonlocal tolerances
            found = self.simulator.sample(profile, runs, job.rng, movers[places], moves[places])
            if tolerances is None:  # the first look fixes them
                tolerances = default_tolerances(self.simulator, found.clicks.mean(axis=0))
            return found.moved_clicks - found.clicks[:, movers[places]], tolerances[movers[places]]

        verdict = nash.combined(nash.paired_test(deviations, trial, job))
        return replace(verdict, tried=verdict.tried + len(players) * len(scanned_rates(self.simulator, profile)))

    def candidates(self, start: Profile | None, job: Job) -> Iterator[Profile]:
        """The mechanism's own candidate, those of a search from `start` or the targets, and then mixtures."""
        yield from declared_candidates(self.simulator, start)
        yield from self._search(first_rates(self.simulator, start), job)
        for mixture in simulated_mixtures(self.simulator, job):
            job.runs = job.first_runs
            yield mixture

    def _can_meet_every_draw(self, profile: MixedProfile, players: list[int], job: Job) -> bool:
        """If not, the rivals' rates are drawn run by run, and the pilot sees less."""
        simulator, runs = self.simulator, _search_runs(job)
        seconds = (
            len(rates_to_check(simulator, profile, arm)) * rate_seconds(simulator, profile, arm, runs)
            for arm in players
        )
        return sum(seconds) <= budgets.ARMS_MIXED_PILOT_SECONDS

    def _check_mixture(self, profile: MixedProfile, arm: int, job: Job, tests: int) -> Check:
        """Against a mixture the clicks have many peaks of nearly one height. A pilot finds the highest."""
        simulator, own, chances = self.simulator, profile.strategies[arm], profile.probabilities[arm]

        def samples(rates: Array, runs: int) -> Array:
            return curve_samples(simulator, profile, arm, np.concatenate([own, rates]), runs, job.rng)

        rates = rates_to_check(simulator, profile, arm)
        clicks, curve = np.split(samples(rates, max(_search_runs(job), job.runs)).mean(axis=0), [len(own)])
        finalists = rates[peaks(curve)[: budgets.ARMS_PEAKS]]

        def trial(places: Any, runs: int) -> tuple[Array, Array]:
            found, others = np.split(samples(finalists[places], runs), [len(own)], axis=1)
            return others - (found @ chances)[:, None], default_tolerances(simulator, clicks @ chances)

        verdict = nash.combined(nash.paired_test([(arm, float(rate)) for rate in finalists], trial, job, tests))
        return replace(verdict, tried=len(rates))

    def _search(self, start: Array, job: Job) -> Iterator[Array]:
        """Let the arms settle. On failure follow the deviation found, and try rate 1, where being removed may pay."""
        yield self._settled(start, job, wide=True)
        for _ in range(budgets.ARMS_RESTARTS):
            moved, distance = _last_deviation(job)
            yield self._settled(moved, job, wide=distance > NEAR)
        job.runs, job.replicates = job.first_runs, ()
        yield _last_deviation(job)[0]  # at a jump in the payoff, no average of responses will do
        yield np.ones(self.market.arms)

    def _settled(self, start: Array, job: Job, wide: bool) -> Array:
        job.runs = _search_runs(job)  # runs that were raised for the last candidate are wasted on a new one
        profile, *replicates = settle(self.simulator, start, job.runs, job.rng, wide)
        job.replicates = tuple(replicates)
        return profile

    def _runs_that_fit(self, job: Job, rates: int = 1) -> int:
        return require.count("runs", job.runs, high=MOST_ENTRIES // (3 * self.market.arms + rates))


def _search_runs(job: Job) -> int:
    return require.count("runs", job.first_runs, FEWEST_SEARCH_RUNS, MOST_SEARCH_RUNS)


def _last_deviation(job: Job) -> tuple[Array, float]:
    """The last failed candidate after the deviation that its check found, and how far that moves."""
    candidate, check = job.failures[-1]
    moved = np.array(candidate)
    moved[check.player] = check.deviation
    return moved, np.abs(moved - candidate).max()
