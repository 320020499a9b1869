"""The solver of a game whose mechanism declares each arm's expected pulls, as the oracles do. It simulates nothing."""

from collections.abc import Iterator

import numpy as np

from companion import budgets, nash, require
from companion.clicks.search.responses import scanned_rates
from companion.clicks.solver import Solver
from companion.clicks.tolerance import EXACT_TOLERANCE
from companion.estimate import Array, Estimate
from companion.nash import Check, Job, MixedProfile, Profile


class ExactSolver(Solver):
    """The `nash.Solver` of a game with `Shortcuts.pulls`."""

    exact = True

    def payoffs(self, profile: MixedProfile, job: Job) -> Estimate:
        return Estimate.exactly(self._clicks(profile))

    def payoff_curve(self, profile: MixedProfile, arm: int, rates: Array, job: Job) -> Estimate:
        return Estimate.exactly([self._clicks(profile.replacing(arm, rate))[arm] for rate in rates])

    def regret(self, profile: MixedProfile, job: Job) -> Estimate:
        utility = 0.0
        for chance, rates in profile.outcomes():
            pulls = self._pulls(rates)
            utility += chance * pulls @ np.where(pulls > 0, self.market.utilities(rates), 0)
        return Estimate.exactly(self.market.horizon * self.market.best_utility - utility)

    def best_responses(self, profile: MixedProfile, players: list[int], job: Job) -> Array:
        return np.array([self._best_response(profile, arm, job)[0] for arm in players])

    def check(self, profile: MixedProfile, players: list[int], job: Job) -> Check:
        """Compare each arm's clicks with those of its best response."""
        proved, clicks, checks = self.shortcuts.proves and self.shortcuts.responses, self._clicks(profile), []
        tolerance = job.tolerance or EXACT_TOLERANCE * self.market.horizon
        for arm in players:
            rate, most, tried = self._best_response(profile, arm, job)
            gain = max(float(most - clicks[arm]), 0.0)
            check = Check(
                gain=gain,
                player=arm,
                deviation=rate,
                bound=gain if proved else np.inf,
                evidence="proof" if proved else "search",
                tolerance=tolerance,
                tried=tried,
            )
            checks.append(check)
        return nash.combined(checks)

    def candidates(self, start: Profile | None, job: Job) -> Iterator[Array]:
        """The mechanism's own candidate, then `start`, then wherever best responses in turn lead from there."""
        if self.shortcuts.candidate:
            yield self._declared_candidate()
        first = self.market.targets if start is None else MixedProfile.of(start).mean
        yield first

        def respond(rates: Array, arm: int) -> float:
            return self._best_response(MixedProfile.certain(rates), arm, job)[0]

        yield nash.settle(nash.take_turns(first, respond, np.ones(budgets.ARMS_EXACT_SEASONS)), precision=0)

    def _best_response(self, profile: MixedProfile, arm: int, job: Job) -> tuple[float, float, int]:
        """An arm's best rate, its clicks, and how many rates were tried."""
        if self.shortcuts.responses:
            rates = require.array("the responses", self.shortcuts.responses(profile, arm), (None,), "(rates,)", 0, 1)
        else:
            rates = np.union1d(np.linspace(0, 1, budgets.ARMS_EXACT_RATES), scanned_rates(self.simulator, profile))
        clicks = self.payoff_curve(profile, arm, rates, job).mean
        return float(rates[clicks.argmax()]), clicks.max(), len(rates)

    def _clicks(self, profile: MixedProfile) -> Array:
        return np.sum([chance * self._pulls(rates) * rates for chance, rates in profile.outcomes()], axis=0)

    def _pulls(self, rates: Array) -> Array:
        assert self.shortcuts.pulls
        return require.array("pulls(rates)", self.shortcuts.pulls(rates), self.market.shape, "(arms,)")
