"""The arms' equilibrium, by damped best responses on ever more runs.

A weak arm's clicks hardly depend on its rate, but the platform's regret does. What decides that rate is rare: its
own removal, or the leader's. So the search stops when the regret is settled, and not when the gains are small.
"""

from typing import Any

import numpy as np

from companion import budgets, nash
from companion.clicks.market import Market
from companion.clicks.play.sampling import Simulator, thinned
from companion.clicks.search import upsets
from companion.clicks.search.responses import best_responses, lowest_rates, rate_noise
from companion.clicks.tolerance import default_tolerances
from companion.estimate import Array
from companion.nash.game import distinct_players
from companion.progress import progress

LOOK_BACK = 4  # seasons over which a drift in the regret would show
OFFSETS = np.array([-9, -3, -1, -1 / 3, 0, 1 / 3, 1, 3, 9])  # the rates that an arm tries, in units of `rate_noise`
PRESENT = 4  # the place of the arm's own rate among them
CLEARLY = 4  # standard errors by which a rate must lose before it is no longer tried
PATIENCE = 0.1  # and the tolerances by which it must, in a season with all the runs; far more in the early ones
TINY = 1e-12


def settle(simulator: Simulator, start: Array, runs: int, rng: np.random.Generator, wide: bool = True) -> Array:
    """A candidate and its replicates, one a row: respond over all rates if `wide`, then locally until settled."""
    clicks = simulator.sample(start, budgets.ARMS_FEWEST_RUNS, rng).clicks.mean(axis=0)
    wide_steps = budgets.ARMS_WIDE_STEPS if wide else ()
    for step in wide_steps:
        profile, few = nash.MixedProfile.certain(start), thinned(runs, budgets.ARMS_WIDE_THINNING)
        arms, places = distinct_players(profile, simulator.kinds)
        best, earned = best_responses(simulator, profile, arms, few, rng, rough=True)
        start, clicks = (1 - step) * start + step * best[places], earned[places]

    settling, played = Settling(simulator, start, clicks, rng), 0.0
    for season, (multiple, step) in enumerate(progress(budgets.ARMS_APPROACH + budgets.ARMS_SETTLING, "seasons"), 1):
        settling.respond(max(budgets.ARMS_FEWEST_RUNS, int(multiple * runs)), step, PATIENCE / multiple**2)
        played += multiple * simulator.search_runs * budgets.ARMS_SEASON_RUNS * len(start)
        seconds = played * simulator.run_seconds
        may_stop = season >= len(budgets.ARMS_APPROACH) + LOOK_BACK and seconds >= budgets.ARMS_LEAST_SECONDS
        if may_stop and (seconds >= budgets.ARMS_MOST_SECONDS or settling.noise() <= budgets.ARMS_PRECISION):
            break
    return settling.profiles


class Settling:
    """A profile on its way to equilibrium, and replicates of it that each see a random half of the runs."""

    def __init__(self, simulator: Simulator, start: Array, clicks: Array, rng: np.random.Generator) -> None:
        self.simulator, self.rng, self.clicks = simulator, rng, clicks
        self.profiles = np.tile(start, (1 + budgets.ARMS_REPLICATES, 1))  # the profile, then its replicates
        self.history, self.responses = [start], np.full(len(start), np.nan)
        self.contending = np.ones((len(start), len(OFFSETS)), bool)

    def respond(self, runs: int, step: float, patience: float) -> None:
        """One season. A rate stays in contention until it clearly loses more than `patience` tolerances."""
        simulator, profile = self.simulator, self.profiles[0]
        arms, kinds = distinct_players(nash.MixedProfile.certain(profile), simulator.kinds)
        rates = profile[arms, None] + rate_noise(simulator, profile, self.clicks)[arms, None] * OFFSETS
        rates = rates.clip(np.minimum(lowest_rates(simulator), profile)[arms, None], 1)
        rows, places = np.nonzero(self.contending[arms])
        gains, clicks = upsets.gains(simulator, profile, runs, self.rng, np.take(arms, rows), rates[rows, places])
        self.clicks = clicks[arms][kinds]
        halves = self.rng.permuted(np.tile(np.arange(runs) % 2, (budgets.ARMS_REPLICATES, 1)), axis=1)
        samples = np.vstack([np.ones(runs), halves])
        allowances = patience * default_tolerances(simulator, self.clicks)[arms]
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
        market, played = self.simulator.market, self.profiles[0]
        regret, *others = (_rough_regret(market, self.clicks, played, rates) for rates in self.profiles)
        drift = _rough_regret(market, self.clicks, played, self.history[-1 - LOOK_BACK]) - regret
        return float(np.sqrt(np.mean((np.array(others) - regret) ** 2) + (drift / 2) ** 2) / max(abs(regret), 1))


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
    pulls = clicks / np.maximum(rates, played / 2 + TINY)
    losses = np.where(pulls > 0, market.best_utility - market.utilities(rates), 0)
    return float(market.horizon * pulls @ losses / max(pulls.sum(), 1))
