"""Mixed candidates under any rule, for two or three producers and short games."""

from collections.abc import Iterator

import numpy as np

from companion import budgets
from companion.content.play.evaluator import Evaluator
from companion.content.play.stack import stacked_seconds, stacked_shares
from companion.content.search.general import sampled_problem
from companion.content.search.openings import HARD, MODEST, working
from companion.content.search.opposition import Opposition
from companion.content.search.problem import Findings, Problem
from companion.content.search.replies import against, onto_jumps, outbidding, ranked, summits
from companion.content.search.tolerance import MIXED_TOLERANCE, sampled_tolerances, spending
from companion.content.search.variations import apart
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.draws import picked, rival_draws
from companion.nash.mixing import Classes, Replies
from companion.nash.tabulated import Allowance, tabulated_mixtures

FIRST_EFFORTS = (0, MODEST, 2 * MODEST, HARD)  # shares of the most that could pay
WORTH_ADDING = 0.1  # tolerances that a plan must gain
CLOSE = 5  # tolerances; a smaller gain against a few draws may be mostly their error, so it is judged on all
SAME_SHARES = 1e-9


def mixed_candidates(evaluator: Evaluator, job: Job) -> Iterator[MixedProfile]:
    """Nothing if the game is too large, or if ties decide so much that no short list of plans could do."""
    market = evaluator.market
    if not (2 <= market.producers <= budgets.MOST_MIXERS and market.horizon <= budgets.MOST_MIXED_ROUNDS):
        return
    search = ExactMixing(evaluator, job) if evaluator.exact else SampledMixing(evaluator, job)
    if search.has_hope:
        lists = [_first_plans(evaluator, job, first) for first in search.classes.firsts]
        yield from tabulated_mixtures(search.classes, lists, search.play, search.respond, budgets.TABULATED_STEPS)


class ExactMixing:
    """What `tabulated_mixtures` needs, where payoffs are exact."""

    def __init__(self, evaluator: Evaluator, job: Job) -> None:
        self.evaluator, self.market, self.job = evaluator, evaluator.market, job
        self.classes = Classes(list(zip(self.market.cost_scales.tolist(), _treated_as(evaluator), strict=True)))
        self.allowance = Allowance(budgets.MIXING_SECONDS)
        self.has_hope = _worth_of_a_tie(evaluator) <= budgets.MOST_TIED_PLANS * (job.tolerance or MIXED_TOLERANCE)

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

        draws, climbs, steps = budgets.THOROUGH_REPLY if thorough else budgets.QUICK_REPLY
        rough = against(problem, everyone.thinned(known, draws), steps)
        refuting = [check.deviation for _, check in self.job.failures[-budgets.REMEMBERED_FAILURES :]]
        found = summits(rough, climbs, refuting)
        if thorough and not self.evaluator.shortcuts.smooth:
            found += ranked(rough, [onto_jumps(rough, plan) for _, plan in found[: budgets.POLISHED_PLANS]])
            found.sort(key=lambda pair: -pair[0])
        found = apart(market, found)
        gain = market.discount * found[0][0] - current
        if gain < CLOSE * tolerance:
            gain = market.discount * ranked(problem, [plan for _, plan in found[:2]])[0][0] - current
        better = [plan for value, plan in found if market.discount * value > current + WORTH_ADDING * tolerance]
        return Replies(np.array(better or [found[0][1]]), max(gain, 0), tolerance)


class SampledMixing:
    """The same by simulation."""

    def __init__(self, evaluator: Evaluator, job: Job) -> None:
        self.evaluator, self.market, self.job = evaluator, evaluator.market, job
        symmetric = evaluator.shortcuts.symmetric
        self.classes = Classes(self.market.cost_scales.tolist() if symmetric else range(self.market.producers))
        self.allowance = Allowance(budgets.MIXING_SECONDS)
        self.has_hope = True
        import os

        self.runs = int(job.first_runs / float(os.environ.get("TH", 8)) ** (self.market.producers - 2))
        self.crn = int(os.environ.get("CRN", 0))
        self.luck = list(evaluator.draws(self.runs, job.rng))

    def play(self, profiles: Array) -> Array:
        market, evaluator = self.market, self.evaluator
        self.allowance.spend(len(profiles) * self.runs * evaluator.seconds)
        payoffs = []
        for profile in profiles:
            luck = self.luck if self.crn else evaluator.draws(self.runs, self.job.rng)
            earnings = sum(evaluator.play(profile, draws).earnings.sum(axis=1) for draws in luck) / self.runs
            payoffs.append(market.discount * (earnings - market.cost(profile) @ market.discounts))
        return np.array(payoffs)

    def respond(self, profile: MixedProfile, player: int, payoffs: Array, thorough: bool) -> Replies:
        job = Job(self.job.first_runs, self.job.rng)
        problem = sampled_problem(self.evaluator, profile, player, job)
        market, support = problem.market, profile.strategies[player]
        spent = spending(market, profile, player)[0]
        tolerance = self.job.tolerance or float(sampled_tolerances(market, spent, job.runs))
        refuting = [check.deviation for _, check in self.job.failures[-budgets.REMEMBERED_FAILURES :]]
        summits = problem.summits(16 if thorough else 8, refuting)
        found = problem.ranked([*summits, *support], job.runs * (budgets.CLOSE_RUNS if thorough else 1))
        values = {plan.tobytes(): value for value, plan in found}
        current = profile.probabilities[player] @ [values.pop(plan.tobytes()) for plan in support]
        gain = found[0][0] - current
        better = [
            plan for value, plan in apart(market, [f for f in found if f[1].tobytes() in values]) if value > current
        ]
        print(thorough, len(support), len(better), f"{gain:.2g} {tolerance:.2g}", self.allowance)
        return Replies(np.array(better).reshape(-1, *support.shape[1:]), max(gain, 0), tolerance)


def _first_plans(evaluator: Evaluator, job: Job, player: int) -> Array:
    """A few levels of effort, what the producer played in the failed candidates, and what refuted them."""
    market = evaluator.market.as_producer(player)
    plans = [working(market, share) for share in FIRST_EFFORTS]
    for candidate, check in job.failures:
        plans += [*MixedProfile.of(candidate).strategies[player], check.deviation]
    return np.unique(plans, axis=0)


def _worth_of_a_tie(evaluator: Evaluator) -> float:
    """What a hair more effort earns when all work alike. A plan played with chance p loses about p times that."""
    market = evaluator.market.as_producer(0)
    tied = np.tile(working(market, MODEST), (market.producers, 1, 1))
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
