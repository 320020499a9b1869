"""Better plans against rivals who mix, where payoffs are exact. Search against a few draws, and judge on all."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.content.search.climb import climb, climb_from_many_starts
from companion.content.search.descent import Descent
from companion.content.search.jumps import JumpSearch, plan_budget
from companion.content.search.openings import openings, working
from companion.content.search.opposition import Opposition
from companion.content.search.plans import Catalogue
from companion.content.search.problem import Deviation, Findings, Problem
from companion.content.search.trials import Trials
from companion.content.search.variations import Ranked, apart, starts_around
from companion.estimate import Array
from companion.nash import Job, MixedProfile

HAIR = 1e-9  # enough to win a tie


def against(problem: Problem, opposition: Opposition, steps: int) -> Problem:
    """The same producer's problem against other draws, with climbs of about `steps` steps."""
    slope = opposition.slope._replace(seconds=budgets.CLIMB_STEPS.seconds / steps)
    return replace(problem, shares=opposition.shares, slope=slope)


def ranked(problem: Problem, plans: Sequence[Array]) -> Ranked:
    """Each plan with its value in round 1's money, the best first."""
    return sorted(((problem.values(plan)[0], plan) for plan in plans), key=lambda pair: -pair[0])


def summits(problem: Problem, climbs: int, more_starts: Sequence[Array] = ()) -> Ranked:
    """Where so many climbs end, `ranked`."""
    rank, rng = partial(ranked, problem), problem.job.rng
    starts = starts_around(problem.market, problem.profile, problem.player, rank, climbs, rng, more_starts)
    return ranked(problem, [climb(problem, Deviation(0, start)).strategy for start in starts])


def onto_jumps(problem: Problem, plan: Array) -> Array:
    """Improve a plan without slopes, since a climb stops short at a jump."""
    trials = Trials(problem.market, problem.shares)
    descent = Descent(trials, trials(plan), plan)
    with trials.at_most(budgets.POLISHING_PLANS):
        descent.economise(range(min(problem.market.horizon - 1, budgets.BURST_ROUNDS)))
    problem.tried += len(trials.tried)
    return descent.current.plan


def outbidding(market: Market, plan: Array) -> Array:
    """A plan that beats `plan` by a hair."""
    return plan + working(market, HAIR)


def problem_against_mixtures(opposition: Opposition, profile: MixedProfile, job: Job) -> Problem:
    """The problem that a check of a mixed profile solves."""
    player = opposition.player
    in_use = {plan.tobytes(): opposition.shares_by_draw(plan) for plan in profile.strategies[player]}

    def shares(strategy: Array) -> Array:
        known = in_use.get(strategy.tobytes())
        return opposition.shares(strategy) if known is None else opposition.chances @ known

    search = partial(_search, opposition=opposition, known=np.hstack(list(in_use.values())).T)
    return Problem(opposition.evaluator.market, profile, player, job, shares, search, opposition.slope, improve=climb)


def _search(problem: Problem, opposition: Opposition, known: Array) -> Findings:
    """`known` holds the shares of the plans in use, as for `stand_ins`."""
    market, few = problem.market, opposition.thinned(known, max(budgets.CHECK_DRAWS, 2 * len(problem.support)))
    steps = budgets.CHECK_STEPS.allows(few.slope.seconds)
    rough = against(problem, few, steps)
    found, ties = climb_from_many_starts(rough).deviations, []
    if not opposition.evaluator.shortcuts.smooth:
        found += _jumps(rough, opposition.thinned(known, budgets.JUMP_DRAWS))
        found += [Deviation(first, np.zeros_like(problem.own)) for first in range(market.horizon)]
        likeliest = _likeliest_rival_plans(problem.profile, problem.player)[: budgets.TIES.allows(opposition.seconds)]
        ties = [Deviation(0, outbidding(market, plan)) for plan in likeliest]
    whole = [plan for first, plan in found if first == 0]
    starts = [*whole, *openings(market, problem.profile, problem.player, problem.job.rng)]
    climbed = summits(rough, budgets.CHECK_CLIMBS.allows(steps * few.slope.seconds), starts)
    finalists = [plan for _, plan in apart(market, ranked(rough, [*whole, *(plan for _, plan in climbed)]))]
    finalists = finalists[: budgets.JUDGED_PLANS]
    if not opposition.evaluator.shortcuts.smooth:
        finalists += [onto_jumps(rough, plan) for plan in finalists[: budgets.POLISHED_PLANS]]
    best = climb(problem, Deviation(0, ranked(problem, finalists)[0][1]))
    late = _gaining_late(rough, [each for each in found if each.first])
    problem.tried += rough.tried
    return Findings([best, *ties, *late])


def _jumps(problem: Problem, fewest: Opposition) -> list[Deviation]:
    """Look for prizes. Those that a climb would miss show against any rivals, so very few draws will do."""
    market, likeliest = problem.market, problem.support[np.argsort(-problem.chances)]
    catalogue = Catalogue(market, fewest.evaluator.algorithm, problem.player)
    plans = min(plan_budget(market, fewest.seconds), budgets.MIXED_JUMP_PLANS.allows(fewest.seconds))
    search = JumpSearch(catalogue, fewest.shares, likeliest[0], plans, problem.job.rng)
    rivals = _likeliest_rival_plans(problem.profile, problem.player)
    found = search.run([*likeliest[: budgets.RIVALS], *rivals[: budgets.RIVALS]])
    problem.tried += len(search.trials.tried)
    # The best plan is fitted to these draws, so the plans that led to it go on too.
    return [*found, *(Deviation(0, milestone.plan) for milestone in search.milestones)]


def _likeliest_rival_plans(profile: MixedProfile, player: int) -> list[Array]:
    rivals = [each for each in range(len(profile)) if each != player]
    pairs = [
        pair for each in rivals for pair in zip(profile.probabilities[each], profile.strategies[each], strict=True)
    ]
    return list({plan.tobytes(): plan for _, plan in sorted(pairs, key=lambda pair: -pair[0])}.values())


def _gaining_late(problem: Problem, deviations: list[Deviation]) -> list[Deviation]:
    """Those that seem to gain. Each must be tried after every plan in use, which against all the draws is slow."""
    current = problem.chances @ [problem.values(own) for own in problem.support]

    def gain(deviation: Deviation) -> float:
        reached = problem.chances @ [problem.values(deviation.applied_to(own)) for own in problem.support]
        return (reached - current)[deviation.first]

    return [deviation for deviation in deviations if gain(deviation) > 0]
