"""The table of payoffs and the replies from which mixtures grow, where payoffs are simulated."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from companion import budgets
from companion.content.play.evaluator import WIDEST_BATCH, Evaluator
from companion.content.play.rounds import Draws
from companion.content.search.general import sampled_problem
from companion.content.search.tolerance import sampled_tolerances, spending
from companion.content.search.variations import apart
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.budget import Allowance
from companion.nash.mixing import Classes, Replies
from companion.nash.table import swaps
from companion.nash.tabulated import Play, Respond, beyond_doubt, gains_over, on_more_runs


class SampledMixing:
    """What `on_more_runs` needs."""

    def __init__(self, evaluator: Evaluator, job: Job) -> None:
        self.evaluator, self.market, self.job = evaluator, evaluator.market, job
        symmetric = evaluator.shortcuts.symmetric
        self.classes = Classes(self.market.cost_scales.tolist() if symmetric else range(self.market.producers))
        self.orders = list(swaps(self.classes.places))
        self.allowance = Allowance(budgets.MIXING_SECONDS)
        self.run_seconds = evaluator.seconds + budgets.CALL / WIDEST_BATCH

    def candidates(self, lists: list[Array]) -> Iterator[MixedProfile]:
        """None if the allowance would not last."""
        usual_seconds = budgets.USUAL_REPLIES * len(lists) * self._climbing_seconds(budgets.QUICK_CLIMBS)
        if usual_seconds <= self.allowance.seconds:
            stages = (self._on(int(multiple * self.job.first_runs) + 2) for multiple in budgets.MIXING_RUNS)
            for profile in on_more_runs(self.classes, lists, stages, budgets.NOISY_TABULATED_STEPS):
                self.job.runs = self.job.first_runs  # runs that were raised for the last candidate are wasted on this
                yield profile

    def _on(self, runs: int) -> tuple[Play, Respond]:
        luck = list(self.evaluator.draws(runs // len(self.orders) + 1, self.job.rng))
        return partial(self._play, luck, runs), partial(self._respond, runs)

    def _play(self, luck: list[Draws], runs: int, profiles: Array) -> Array:
        """All on the same random numbers. Producers of a class take each other's seats, so that none is luckier."""
        market, earnings = self.market, np.zeros(profiles.shape[:2])
        self.allowance.spend(len(profiles) * runs * self.run_seconds)
        for profile, earned in zip(profiles, earnings, strict=True):
            for order in self.orders:
                records = [self.evaluator.play(profile[order], draws).earnings for draws in luck]
                earned[order] += np.hstack(records).mean(axis=1) / len(self.orders)
        return market.discount * (earnings - [market.cost(profile) @ market.discounts for profile in profiles])

    def _respond(self, runs: int, profile: MixedProfile, player: int, payoffs: Array, thorough: bool) -> Replies:
        job, support = Job(self.job.first_runs, self.job.rng), profile.strategies[player]
        climbs = budgets.THOROUGH_CLIMBS if thorough else budgets.QUICK_CLIMBS
        self.allowance.spend(self._climbing_seconds(climbs) + (climbs + len(support)) * runs * self.run_seconds)
        problem = sampled_problem(self.evaluator, profile, player, job)
        summits = problem.summits(climbs, [check.deviation for _, check in self.job.failures[-budgets.REFUTATIONS :]])
        gains = gains_over(profile.probabilities[player], problem.whole_gains([*support, *summits], runs))
        ranking = [(gains.mean[place], summits[place]) for place in np.argsort(-gains.mean)]
        better = np.reshape(
            [plan for gain, plan in apart(problem.market, ranking) if gain > 0], (-1, *support.shape[1:])
        )
        default = sampled_tolerances(self.market, spending(self.market, profile, player)[0], job.runs)
        return beyond_doubt(better, gains, self.job.tolerance or float(default))

    def _climbing_seconds(self, climbs: int) -> float:
        """A slope takes two passes over a pilot's runs, or two for each producer if it comes from differences."""
        passes = 2 if self.evaluator.shortcuts.sampled_gradient else 2 * self.market.producers
        slopes = climbs * budgets.FEELING_STEPS * len(budgets.MIXED_ASCENT_STEPS)
        return slopes * passes * budgets.PILOT_SHARE * self.job.first_runs * self.run_seconds
