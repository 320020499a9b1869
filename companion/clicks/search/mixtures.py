"""Mixed candidates for two or three arms, from a table of their clicks."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from companion import budgets
from companion.clicks.play.sampling import Simulator
from companion.clicks.search.curves import curve_samples, exact_curve, landmarks, rate_seconds, rival_draw_count
from companion.clicks.tolerance import default_tolerances, exact_tolerance
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.budget import Allowance
from companion.nash.mixing import Classes, Replies
from companion.nash.tabulated import Play, Respond, beyond_doubt, gains_over, on_more_runs, tabulated_mixtures

FIRST_GAPS = 16
ON_GRID = 0.5  # of the largest gain; if the grid offers less, it is too coarse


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

        return search.replies(profile, arm, samples, partial(exact_tolerance, simulator.market, profile))

    if search.fits:
        yield from tabulated_mixtures(search.classes, search.first_lists, play, respond, budgets.TABULATED_STEPS)


def simulated_mixtures(simulator: Simulator, job: Job) -> Iterator[MixedProfile]:
    """None if a pure candidate may only lack runs."""
    search = _Search(simulator, job)

    def play(runs: int, luck: int, profiles: Array) -> Array:
        search.allowance.spend(len(profiles) * (budgets.CALL + runs * simulator.run_seconds))
        # Each pull is clicked at the arm's rate, so pulls times rates has the mean of the clicks, without their luck.
        return np.array([simulator.sample(rates, runs, luck).pulls.mean(axis=0) for rates in profiles]) * profiles

    def respond(runs: int, profile: MixedProfile, arm: int, payoffs: Array, thorough: bool) -> Replies:
        def samples(rates: Array) -> Array:
            search.allowance.spend(len(rates) * rate_seconds(simulator, profile, arm, runs))
            return curve_samples(simulator, profile, arm, rates, runs, job.rng)

        return search.replies(profile, arm, samples, partial(default_tolerances, simulator))

    def stage(multiple: float) -> tuple[Play, Respond]:
        runs = int(multiple * job.first_runs)
        return partial(play, runs, int(job.rng.integers(2**63))), partial(respond, runs)

    if search.fits and not any(check.undecided for _, check in job.failures):
        stages = map(stage, budgets.MIXING_RUNS)
        yield from on_more_runs(search.classes, search.first_lists, stages, budgets.NOISY_TABULATED_STEPS)


class _Search:
    """What the exact and the simulated search share.

    All rates lie on an even grid, which is refined as needed. Where ties matter, best responses would outbid each other
    hair by hair, and uneven gaps leave some rates with far too much chance.
    """

    def __init__(self, simulator: Simulator, job: Job) -> None:
        self.simulator, self.job, self.classes = simulator, job, Classes(simulator.kinds)
        self.allowance = Allowance(budgets.ARMS_MIXING_SECONDS)
        self.fits = 2 <= simulator.market.arms <= budgets.MOST_MIXERS
        self.gaps = FIRST_GAPS
        self.first_lists = [_grid(FIRST_GAPS)] * len(self.classes.sizes)

    def replies(
        self, profile: MixedProfile, arm: int, samples: Callable[[Array], Array], tolerance: Callable[[Any], Any]
    ) -> Replies:
        """`samples(rates)` estimates the arm's clicks, and `tolerance(clicks)` is the default."""
        own, chances = profile.strategies[arm], profile.probabilities[arm]
        refuting = [check.deviation for _, check in self.job.failures[-budgets.REFUTATIONS :]]
        rates = np.unique([*_grid(2 * self.gaps), *landmarks(self.simulator, profile, arm), *refuting])
        found = samples(np.concatenate([own, rates]))
        gains, clicks = gains_over(chances, found), found[:, : len(own)].mean(axis=0) @ chances
        replies, most = beyond_doubt(rates, gains, self.job.tolerance or float(tolerance(clicks))), gains.mean.max()
        on_grid = gains.mean[np.isin(rates, _grid(self.gaps))].max()
        if on_grid < ON_GRID * most and replies.gain > ON_GRID * replies.tolerance:
            self.gaps = min(2 * self.gaps, budgets.ARMS_MOST_GAPS)
        contending = rates[np.isin(rates, _grid(self.gaps)) & (gains.mean >= -abs(most))]
        return replies._replace(strategies=contending)


def _grid(gaps: int) -> Array:
    return np.linspace(0, 1, gaps + 1)
