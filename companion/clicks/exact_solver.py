"""The solver of a game whose mechanism declares each arm's expected pulls, as the oracles do. It simulates nothing."""

from collections.abc import Iterator

import numpy as np

from companion import budgets, nash, require
from companion.clicks.play.sampling import Simulator
from companion.clicks.search.curves import exact_curve, rates_to_check
from companion.clicks.search.mixtures import exact_mixtures
from companion.clicks.search.responses import scanned_rates
from companion.clicks.search.starting import declared_candidates, first_rates, search_runs
from companion.clicks.tolerance import exact_tolerance
from companion.estimate import Array, Estimate
from companion.nash import Check, Job, MixedProfile, Profile


class ExactSolver:
    """The `nash.Solver` of a game with `Shortcuts.expect`."""

    exact, estimate_runs = True, 1

    def __init__(self, simulator: Simulator) -> None:
        self.simulator, self.market, self.shortcuts = simulator, simulator.market, simulator.shortcuts
        self.kinds = simulator.kinds

    @property
    def search_runs(self) -> int:
        return search_runs(self.simulator)

    def payoffs(self, profile: MixedProfile, job: Job) -> Estimate:
        return Estimate.exactly(sum(chance * self._clicks(rates) for chance, rates in profile.outcomes()))

    def payoff_curve(self, profile: MixedProfile, arm: int, rates: Array, job: Job) -> Estimate:
        return Estimate.exactly(exact_curve(self._clicks, profile, arm, rates))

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

    def candidates(self, start: Profile | None, job: Job) -> Iterator[Profile]:
        """The mechanism's own, `start` or the targets, wherever best responses in turn lead, and then mixtures."""

        def respond(rates: Array, arm: int) -> float:
            return self._check_arm(MixedProfile.certain(rates), arm, job).deviation

        yield from declared_candidates(self.simulator, start)
        yield (rates := first_rates(self.simulator, start))
        yield nash.settle(nash.take_turns(rates, respond, np.ones(budgets.ARMS_EXACT_SEASONS)), precision=0)
        yield from exact_mixtures(self.simulator, self._clicks, job)

    def _check_arm(self, profile: MixedProfile, arm: int, job: Job) -> Check:
        """Compare an arm's clicks with those at the best of the declared responses, or else of a fine grid."""
        if self.shortcuts.responses:
            rates = require.array("the responses", self.shortcuts.responses(profile, arm), (None,), "(rates,)", 0, 1)
        else:
            rates = np.union1d(np.linspace(0, 1, budgets.ARMS_EXACT_RATES), scanned_rates(self.simulator, profile))
            if not profile.pure:
                rates = np.union1d(rates, rates_to_check(self.simulator, profile, arm))
        clicks = self.payoffs(profile, job).mean[arm]
        gains = exact_curve(self._clicks, profile, arm, rates) - clicks
        gain, proved = max(float(gains.max()), 0.0), self.shortcuts.proves and self.shortcuts.responses is not None
        return Check(
            gain=gain,
            player=arm,
            deviation=float(rates[gains.argmax()]),
            bound=gain if proved else np.inf,
            evidence="proof" if proved else "search",
            tolerance=job.tolerance or exact_tolerance(self.market, profile, clicks),
            tried=len(rates),
        )

    def _clicks(self, rates: Array) -> Array:
        return self._pulls(rates) * rates

    def _pulls(self, rates: Array) -> Array:
        assert self.shortcuts.expect
        return require.array("expect(rates)", self.shortcuts.expect(rates), self.market.shape, "(arms,)")
