"""The table of payoffs and the replies from which mixtures grow, where payoffs are exact."""

from collections.abc import Iterator
from math import prod

import numpy as np

from companion import budgets
from companion.content.play.evaluator import Evaluator
from companion.content.play.stack import stacked_seconds, stacked_shares
from companion.content.search.openings import HARD, MODEST, working
from companion.content.search.opposition import Opposition
from companion.content.search.problem import Findings, Problem
from companion.content.search.replies import against, onto_jumps, outbidding, ranked, summits
from companion.content.search.tolerance import MIXED_TOLERANCE
from companion.content.search.variations import apart
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.budget import Allowance
from companion.nash.draws import picked, rival_draws
from companion.nash.mixing import Classes, Replies
from companion.nash.tabulated import tabulated_mixtures

WORTH_ADDING = 0.1  # tolerances that a plan must gain
CLOSE = 5  # tolerances; a smaller gain against a few draws may be mostly their error, so it is judged on all
SAME_SHARES = 1e-9


class ExactMixing:
    """What `tabulated_mixtures` needs, where payoffs are exact."""

    def __init__(self, evaluator: Evaluator, job: Job) -> None:
        self.evaluator, self.market, self.job = evaluator, evaluator.market, job
        self.classes = Classes(list(zip(self.market.cost_scales.tolist(), _treated_as(evaluator), strict=True)))
        self.allowance = Allowance(budgets.MIXING_SECONDS)

    def candidates(self, lists: list[Array]) -> Iterator[MixedProfile]:
        """None if ties decide so much that no short list of plans could do."""
        if _worth_of_a_tie(self.evaluator) > budgets.MOST_TIE_WORTH * (self.job.tolerance or MIXED_TOLERANCE):
            return
        for profile in tabulated_mixtures(self.classes, lists, self.play, self.respond, budgets.TABULATED_STEPS):
            draws = prod(map(len, profile.probabilities))
            if (seconds := len(profile) * draws * stacked_seconds(self.evaluator)) > budgets.MIXING_SECONDS:
                return  # its check would take too long
            yield profile
            self.allowance.seconds -= seconds + budgets.FAILED_CHECK_SECONDS

    def play(self, profiles: Array) -> Array:
        market = self.market
        self.allowance.spend(len(profiles) * stacked_seconds(self.evaluator))
        costs = [market.as_producer(each).cost(profiles[:, each]) for each in range(market.producers)]
        return market.discount * market.discounts @ (stacked_shares(self.evaluator, profiles) - np.stack(costs, -1))

    def respond(self, profile: MixedProfile, player: int, payoffs: Array, thorough: bool) -> Replies:
        chances, picks = rival_draws(profile, player, self.classes.places)
        known = np.moveaxis(payoffs, player, 0)[:, *np.delete(picks, player, axis=1).T]
        everyone = Opposition(self.evaluator, player, chances, picked(profile.strategies, picks), self.allowance.spend)
        problem = Problem(self.market, profile, player, self.job, everyone.shares, lambda _: Findings([]))
        market, tolerance = problem.market, problem.tolerance()
        current = problem.chances @ known @ chances

        climbs = budgets.THOROUGH_CLIMBS if thorough else budgets.QUICK_CLIMBS
        draws, steps = budgets.THOROUGH_REPLY if thorough else budgets.QUICK_REPLY
        rough = against(problem, everyone.thinned(known, max(draws, len(known))), steps)
        refuting = [check.deviation for _, check in self.job.failures[-budgets.REFUTATIONS :]]
        found = summits(rough, climbs, refuting)
        if thorough and not self.evaluator.shortcuts.smooth:
            found += ranked(rough, [onto_jumps(rough, plan) for _, plan in found[: budgets.POLISHED_PLANS]])
            found.sort(key=lambda pair: -pair[0])
        found = apart(market, found)
        gain = market.discount * found[0][0] - current
        if gain < CLOSE * tolerance:
            gain = market.discount * ranked(problem, [plan for _, plan in found[:2]])[0][0] - current
        better = [plan for value, plan in found if market.discount * value > current + WORTH_ADDING * tolerance]
        return Replies(np.array(better or [found[0][1]]), max(float(gain), 0), tolerance)


def _worth_of_a_tie(evaluator: Evaluator) -> float:
    """What a hair more effort earns when all work alike. A plan played with chance p loses about p times that."""
    market = evaluator.market.as_producer(0)
    tied = np.broadcast_to(working(market, MODEST)[0], market.shape)  # a bandit compares posts of different rounds
    ahead = np.array([outbidding(market, tied[0]), *tied[1:]])
    return float(market.discounts @ (evaluator.expected_shares(ahead) - evaluator.expected_shares(tied))[:, 0])


def _treated_as(evaluator: Evaluator) -> list[int]:
    """For each producer, the first whom the rule seems to treat alike. Only the search relies on it, not the check."""
    market, rng = evaluator.market, np.random.default_rng(0)
    if evaluator.shortcuts.symmetric:
        return [0] * market.producers
    profiles = np.array([share * rng.random(market.shape) for share in (MODEST, HARD, 1)])
    shares = stacked_shares(evaluator, profiles)

    def alike(one: int, other: int) -> bool:
        order = np.arange(market.producers)
        order[[one, other]] = other, one
        return bool(np.abs(stacked_shares(evaluator, profiles[:, order]) - shares[..., order]).max() <= SAME_SHARES)

    return [next(first for first in range(each + 1) if alike(first, each)) for each in range(market.producers)]
