"""The solver of a game whose mechanism declares each arm's expected pulls, as the oracles do. It simulates nothing."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from companion import budgets, nash, require
from companion.clicks.search.responses import scanned_rates
from companion.clicks.solver import Solver
from companion.clicks.tolerance import EXACT_TOLERANCE
from companion.estimate import Array, Estimate
from companion.nash import Check, Job, MixedProfile


class ExactSolver(Solver):
    """The `nash.Solver` of a game with `Shortcuts.expect`."""

    exact = True

    def payoffs(self, profile: MixedProfile, job: Job) -> Estimate:
        return Estimate.exactly(self._clicks(profile))

    def payoff_curve(self, profile: MixedProfile, arm: int, rates: Array, job: Job) -> Estimate:
        return Estimate.exactly([self._clicks(profile.replacing(arm, rate))[arm] for rate in rates])

    def regret(self, profile: MixedProfile, job: Job) -> Estimate:
        utility = 0.0
        for chance, rates in profile.outcomes():
            pulls = self._pulls(rates)
            utility += chance * np.sum(pulls * np.where(pulls > 0, self.market.utilities(rates), 0))
        return Estimate.exactly(self.market.horizon * self.market.best_utility - utility)

    def best_responses(self, profile: MixedProfile, players: list[int], job: Job) -> Array:
        return np.array([self._check_arm(profile, arm, job).deviation for arm in players])

    def check(self, profile: MixedProfile, players: list[int], job: Job) -> Check:
        return nash.combined(self._check_arm(profile, arm, job) for arm in players)

    def _search(self, start: Array, job: Job) -> Iterator[Array]:
        """`start` itself, and then wherever best responses in turn lead from there."""

        def respond(rates: Array, arm: int) -> float:
            return self._check_arm(MixedProfile.certain(rates), arm, job).deviation

        yield start
        yield nash.settle(nash.take_turns(start, respond, np.ones(budgets.ARMS_EXACT_SEASONS)), precision=0)

    def _check_arm(self, profile: MixedProfile, arm: int, job: Job) -> Check:
        """Compare an arm's clicks with those at the best of the declared responses, or else of a fine grid."""
        if self.shortcuts.responses:
            rates = require.array("the responses", self.shortcuts.responses(profile, arm), (None,), "(rates,)", 0, 1)
        else:
            rates = np.union1d(np.linspace(0, 1, budgets.ARMS_EXACT_RATES), scanned_rates(self.simulator, profile))
        gains = self.payoff_curve(profile, arm, rates, job).mean - self._clicks(profile)[arm]
        gain, proved = max(float(gains.max()), 0.0), self.shortcuts.proves and self.shortcuts.responses is not None
        return Check(
            gain=gain,
            player=arm,
            deviation=float(rates[gains.argmax()]),
            bound=gain if proved else np.inf,
            evidence="proof" if proved else "search",
            tolerance=job.tolerance or EXACT_TOLERANCE * self.market.horizon,
            tried=len(rates),
        )

    def _clicks(self, profile: MixedProfile) -> Any:
        return sum(chance * self._pulls(rates) * rates for chance, rates in profile.outcomes())

    def _pulls(self, rates: Array) -> Array:
        assert self.shortcuts.expect
        return require.array("expect(rates)", self.shortcuts.expect(rates), self.market.shape, "(arms,)")
