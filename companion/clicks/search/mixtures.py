"""Mixed candidates for two or three arms, from a table of their clicks."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from companion import budgets
from companion.clicks.play.sampling import Simulator
from companion.clicks.search.curves import (
    HAIR,
    curve_samples,
    exact_curve,
    peaks,
    rates_in_use,
    rates_to_try,
    rival_draw_count,
)
from companion.clicks.tolerance import default_tolerances, exact_tolerance
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.mixing import Classes, Replies
from companion.nash.tabulated import (
    Allowance,
    Play,
    Respond,
    beyond_doubt,
    gains_over,
    on_more_runs,
    tabulated_mixtures,
)

FIRST_RATES = 9  # evenly spaced
WORTH_ADDING = 0.3  # of the largest gain. Splitting only the worst gaps keeps the rates as few as will do


def exact_mixtures(simulator: Simulator, clicks: Callable[[Array], Array], job: Job) -> Iterator[MixedProfile]:
    """`clicks(rates)` is every arm's expected clicks."""
    search = _Search(simulator, job)

    def play(profiles: Array) -> Array:
        search.allowance.spend(len(profiles) * budgets.ARMS_EXPECT_SECONDS)
        return np.array([clicks(rates) for rates in profiles])

    def respond(profile: MixedProfile, arm: int, payoffs: Array, thorough: bool) -> Replies:
        def samples(rates: Array) -> Array:
            search.allowance.spend(len(rates) * rival_draw_count(profile, arm) * budgets.ARMS_EXPECT_SECONDS)
            return exact_curve(clicks, profile, arm, rates)[None]

        return search.replies(profile, arm, thorough, samples, partial(exact_tolerance, simulator.market, profile))

    if search.fits:
        yield from tabulated_mixtures(search.classes, search.first_lists(), play, respond, budgets.TABULATED_STEPS)


def simulated_mixtures(simulator: Simulator, job: Job) -> Iterator[MixedProfile]:
    """None if a pure candidate may only lack runs."""
    search = _Search(simulator, job)

    def play(runs: int, luck: int, profiles: Array) -> Array:
        search.allowance.spend(len(profiles) * (budgets.CALL + runs * simulator.run_seconds))
        # Each pull is clicked at the arm's rate, so pulls times rates has the mean of the clicks, without their luck.
        return np.array([simulator.sample(rates, runs, luck).pulls.mean(axis=0) for rates in profiles]) * profiles

    def respond(runs: int, profile: MixedProfile, arm: int, payoffs: Array, thorough: bool) -> Replies:
        def samples(rates: Array) -> Array:
            played = runs + budgets.ARMS_ESTIMATES * rival_draw_count(profile, arm)
            search.allowance.spend(len(rates) * played * simulator.run_seconds)
            return curve_samples(simulator, profile, arm, rates, runs, job.rng)

        return search.replies(profile, arm, thorough, samples, partial(default_tolerances, simulator))

    def stage(multiple: float) -> tuple[Play, Respond]:
        runs = int(multiple * job.first_runs)
        return partial(play, runs, int(job.rng.integers(2**63))), partial(respond, runs)

    if search.fits and not any(check.undecided for _, check in job.failures):
        stages = map(stage, budgets.MIXING_RUNS)
        yield from on_more_runs(search.classes, search.first_lists(), stages, budgets.NOISY_TABULATED_STEPS)


class _Search:
    """What the exact and the simulated search share."""

    def __init__(self, simulator: Simulator, job: Job) -> None:
        self.simulator, self.job, self.classes = simulator, job, Classes(simulator.kinds)
        self.allowance = Allowance(budgets.ARMS_MIXING_SECONDS)
        self.fits = 2 <= simulator.market.arms <= budgets.MOST_MIXERS

    def first_lists(self) -> list[Array]:
        grid = np.linspace(0, 1, FIRST_RATES)
        played = [MixedProfile.of(candidate).strategies for candidate, _ in self.job.failures]
        return [np.unique(np.concatenate([grid, *(each[arm] for each in played)])) for arm in self.classes.firsts]

    def replies(
        self,
        profile: MixedProfile,
        arm: int,
        thorough: bool,
        samples: Callable[[Array], Array],
        tolerance: Callable[[Any], Any],
    ) -> Replies:
        """`samples(rates)` estimates the arm's clicks, and `tolerance(clicks)` is the default."""
        own, chances = profile.strategies[arm], profile.probabilities[arm]
        refuting = [check.deviation for _, check in self.job.failures[-budgets.REFUTATIONS :]]
        rates = np.union1d(rates_to_try(self.simulator, profile, thorough), refuting)
        found = samples(np.concatenate([own, rates]))
        gains, clicks = gains_over(chances, found), found[:, : len(own)].mean(axis=0) @ chances
        best = [place for place in peaks(gains.mean) if gains.mean[place] > WORTH_ADDING * gains.mean.max()]
        better = np.setdiff1d(_clear_of_ties(rates[best], rates_in_use(profile)), own)
        return beyond_doubt(better, gains, self.job.tolerance or float(tolerance(clicks)))


def _clear_of_ties(rates: Array, used: Array) -> Array:
    """Move a rate that just wins a tie to the middle of its gap, or rivals would outbid each other hair by hair."""
    above = np.searchsorted(used, rates).clip(1, len(used) - 1)
    low, high = used[above - 1], used[above]
    distances = np.minimum(rates - low, high - rates)
    return np.where((distances > 0) & (distances <= 2 * HAIR), (low + high) / 2, rates)
