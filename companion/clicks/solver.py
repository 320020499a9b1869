"""The arms' equilibrium, by damped best responses on ever more runs.

A weak arm's clicks hardly depend on its rate, but the platform's regret does. What decides that rate is rare: its
own removal, or the leader's. So the search stops when the regret is settled, and not when the gains are small.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from companion import nash
from companion.clicks import sampling, upsets
from companion.clicks.deviations import SOLVE_ROUNDS, SOLVING_LOOKS, Deviations, rate_noise
from companion.clicks.learners import UCB
from companion.clicks.market import Market
from companion.estimate import Array
from companion.nash import Equilibrium, MixedProfile
from companion.progress import progress

WIDE_STEPS = (1.0, 0.7, 0.5, 0.5)
# Each season's runs, as a multiple of `runs`, and its step. Weak arms overreact to each other, since each would
# like to outlast the rest, so the later steps are short. They also average about seven seasons' noise.
APPROACH = [(1 / 16, 0.6)] * 6 + [(1 / 8, 0.5), (1 / 4, 0.4), (1 / 4, 0.33)]
SETTLING = [(multiple, 0.25) for multiple in (1 / 2, 1, 2, 4) for _ in range(4)]
LOOK_BACK = 4  # seasons over which a drift in the regret would show
OFFSETS = np.array([-9, -3, -1, -1 / 3, 0, 1 / 3, 1, 3, 9])  # the rates that an arm tries, in units of `rate_noise`
PRESENT = 4  # the place of the arm's own rate among them
CLEARLY = 4  # standard errors by which a rate must lose before it is no longer tried
REPLICATES = 8
PRECISION = 0.01  # the noise in the regret at which the search stops; it is overstated, so results agree to 3%
LEAST_EFFORT = 0.04  # of the budget, about a second: the noise is itself only estimated
MOST_EFFORT = 0.5  # the rest is left for the check
TRIALS = 10  # about how many runs each arm needs for one of a season's
NEAR = 0.05  # a better rate within this distance is on the same hill


class Settling:
    """A profile on its way to equilibrium, and replicates of it that each see a random half of the runs."""

    def __init__(self, deviations: Deviations, start: Array, clicks: Array, rng: np.random.Generator) -> None:
        self.deviations, self.rng, self.clicks = deviations, rng, clicks
        self.profiles = np.tile(start, (1 + REPLICATES, 1))  # the profile, then its replicates
        self.history, self.responses = [start], np.full(len(start), np.nan)
        self.contending = np.ones((len(start), len(OFFSETS)), bool)

    def respond(self, runs: int, step: float, patience: float) -> None:
        """One season. A rate stays in contention until it clearly loses more than `patience` tolerances."""
        deviations, profile = self.deviations, self.profiles[0]
        arms, kinds = deviations.kinds(MixedProfile.certain(profile))
        rates = profile[arms, None] + rate_noise(self.clicks[arms, None]) * OFFSETS
        rates = rates.clip(np.minimum(deviations.lowest, profile)[arms, None], 1)
        rows, places = np.nonzero(self.contending[arms])
        gains, clicks = upsets.gains(
            deviations.market, deviations.mechanism, profile, runs, self.rng, arms[rows], rates[rows, places]
        )
        self.clicks = clicks[arms][kinds]
        samples = np.vstack([np.ones(runs), self.rng.permuted(np.tile(np.arange(runs) % 2, (REPLICATES, 1)), axis=1)])
        allowances = patience * deviations.tolerances(None, self.clicks)[arms]
        responses, contending = np.empty((len(samples), len(arms))), np.empty(rates.shape, bool)
        for row in range(len(arms)):
            tried, own_gains = places[rows == row], gains[:, rows == row]
            responses[:, row] = [_peak(rates[row, tried], curve) for curve in samples @ own_gains]
            contending[row] = _contenders(tried, own_gains, allowances[row])
        responses, self.contending = responses[:, kinds], contending[kinds]
        # Damped steps would only ever approach a limit such as rate 1.
        steps = np.where(responses[0] == self.responses, 1.0, step)
        self.profiles, self.responses = (1 - steps) * self.profiles + steps * responses, responses[0]
        self.history.append(self.profiles[0])

    def noise(self) -> float:
        """About how far the regret may still be off, as a share of it: the replicates' scatter and the recent drift."""
        market, profile = self.deviations.market, self.profiles[0]
        regret, *others = (
            _rough_regret(market, self.clicks, profile, p) for p in (*self.profiles, self.history[-1 - LOOK_BACK])
        )
        errors = np.array(others) - regret
        return float(np.sqrt(np.mean(errors[:-1] ** 2) + errors[-1] ** 2 / 4) / max(abs(regret), 1))


def _peak(rates: Array, clicks: Array) -> float:
    """The best of some rising rates, moved to the top of the parabola through it and its neighbours. Ties go up."""
    rates, firsts = np.unique(rates, return_index=True)
    clicks = clicks[firsts]
    best = np.flatnonzero(clicks == clicks.max())[-1]
    if best in (0, len(rates) - 1):
        return float(rates[best])
    rates, clicks = rates[best - 1 : best + 2], clicks[best - 1 : best + 2]
    slopes, middles = np.diff(clicks) / np.diff(rates), (rates[1:] + rates[:-1]) / 2
    return float(np.interp(0, -slopes, middles))


def _contenders(tried: Any, clicks: Array, allowance: float) -> Any:
    """Which offsets to try next: those that did not clearly lose, and the neighbours of the best and the present."""
    best = clicks.mean(axis=0).argmax()
    losses = clicks[:, [best]] - clicks
    close = losses.mean(axis=0) <= CLEARLY * losses.std(axis=0) / np.sqrt(len(clicks)) + allowance
    places = np.arange(len(OFFSETS))
    wanted = np.isin(places, tried[close]) | (np.abs(places - tried[best]) <= 1)
    # Where the payoff is flat over whole steps on both sides, thirds of a step add only noise.
    flat = wanted[: PRESENT - 1].sum() > 1 and wanted[PRESENT + 2 :].sum() > 1
    wanted[PRESENT - 1 : PRESENT + 2] = not flat, True, not flat
    return wanted


def _rough_regret(market: Market, clicks: Array, played: Array, rates: Array) -> float:
    """The regret at `rates` near those `played`, if a learner shares out clicks as before. It needs no simulation."""
    pulls = clicks / np.maximum(rates, played / 2 + 1e-12)
    losses = np.where(pulls > 0, market.best_utility - market.utilities(rates), 0)
    return float(market.horizon * pulls @ losses / max(pulls.sum(), 1))


def search(deviations: Deviations, start: Array, runs: int, rng: np.random.Generator, wide: bool = True) -> Array:
    """A candidate and its replicates, one a row: respond over all rates if `wide`, then locally until settled."""
    clicks = sampling.sample(deviations.market, deviations.mechanism, MixedProfile.certain(start), 4, rng).clicks.mean(
        0
    )

    def respond_widely(profile: Array, season: int) -> Array:
        best, clicks[:] = deviations.best_responses(MixedProfile.certain(profile), max(4, runs // 40), rng, rough=True)
        return best

    if wide:
        *_, start = nash.adapt(start, respond_widely, WIDE_STEPS)
    settling, work = Settling(deviations, start, clicks, rng), 0.0
    for season, (multiple, step) in enumerate(progress(APPROACH + SETTLING, "seasons"), 1):
        settling.respond(max(4, int(multiple * runs)), step, patience=0.1 / multiple**2)
        work += multiple * deviations.default_runs * TRIALS * len(start)
        spent = work * sampling.run_cost(deviations.market, deviations.mechanism) / SOLVE_ROUNDS
        if (
            season >= len(APPROACH) + LOOK_BACK
            and spent >= LEAST_EFFORT
            and (spent >= MOST_EFFORT or settling.noise() <= PRECISION)
        ):
            break
    return settling.profiles


def solve(
    deviations: Deviations, start: Array | None, runs: int, tolerance: float | None, rng: np.random.Generator
) -> Equilibrium:
    """Search from `start`; on failure follow the deviation found, and try rate 1, where being removed may pay."""
    attempts: list[Equilibrium] = []  # whether or not they hold

    def candidates() -> Iterator[Array]:
        ones = np.ones((1, deviations.market.arms))
        if type(deviations.mechanism) is UCB:
            yield ones  # dominant
        yield search(deviations, deviations.market.targets if start is None else start, runs, rng)
        for _ in range(2):
            moved = _deviated(attempts[-1])
            yield search(deviations, moved, runs, rng, wide=bool(abs(moved - attempts[-1].profile).max() > NEAR))
        yield _deviated(attempts[-1])[None]  # at a jump in the payoff, no average of responses will do
        yield ones

    for profile, *replicates in candidates():
        check = deviations.check(MixedProfile.certain(profile), runs, tolerance, rng, SOLVING_LOOKS)
        attempts.append(Equilibrium(profile, check, tuple(replicates)))
        if check.holds:
            return attempts[-1]
    closest = min(attempts, key=lambda attempt: attempt.check.excess)
    raise nash.NoEquilibriumFound(closest.profile, closest.check)


def _deviated(attempt: Equilibrium) -> Array:
    moved = attempt.profile.copy()
    moved[attempt.check.player] = attempt.check.deviation
    return moved
