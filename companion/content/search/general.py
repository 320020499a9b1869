"""One producer's problem under any algorithm. Without a declared gradient, slopes come from differences."""

from functools import partial

import numpy as np

from companion import budgets
from companion.content.play.evaluator import Evaluator
from companion.content.play.rounds import Draws
from companion.content.search.climb import climb, climb_from_many_starts
from companion.content.search.jumps import JumpSearch, plan_budget
from companion.content.search.openings import HARD, rival_plans, working
from companion.content.search.opposition import Opposition
from companion.content.search.plans import Catalogue
from companion.content.search.problem import Deviation, Findings, Problem
from companion.content.search.replies import problem_against_mixtures, ranked
from companion.content.search.sampled import SampledProblem, ascend, pilot_runs
from companion.content.search.tolerance import PURE_TOLERANCE
from companion.estimate import Array
from companion.nash import Job, MixedProfile

LEAST_WIDTH = 0.02  # of a difference of simulated payoffs


def exact_problem(evaluator: Evaluator, profile: MixedProfile, player: int, job: Job) -> Problem:
    """Climb from many starts and, unless the rule is smooth, search for jumps."""
    market, opposition = evaluator.market.as_producer(player), Opposition.of(evaluator, profile, player)
    if not evaluator.shortcuts.gradient:
        draws = min(len(opposition.chances), budgets.CHECK_DRAWS)
        _require_quick(evaluator, opposition.slope.seconds * draws / len(opposition.chances))
    if not profile.pure:
        return problem_against_mixtures(opposition, profile, job)

    def search(problem: Problem) -> Findings:
        climbed = climb_from_many_starts(problem).deviations
        if evaluator.shortcuts.smooth:
            return Findings(climbed)
        value, summit = ranked(problem, [plan for first, plan in climbed if first == 0])[0]
        catalogue = Catalogue(market, evaluator.algorithm, player)
        jumps = JumpSearch(catalogue, opposition.shares, problem.own, plan_budget(market, opposition.seconds), job.rng)
        suggestions = [summit, problem.own, *rival_plans(profile, player)]
        # Once `solve` has rejected a candidate, one more that a climb refutes is searched in full only if jumps matter.
        refuted = market.discount * (value - jumps.payoff(jumps.own)) > problem.tolerance(summit)
        if job.failures and refuted and jumps.glance(suggestions) <= value + PURE_TOLERANCE:
            return Findings(climbed)
        jumped = jumps.run(suggestions)
        problem.tried += len(jumps.trials.tried)
        quits = [Deviation(first, np.zeros_like(problem.own)) for first in range(market.horizon)]
        return Findings([*climbed, *jumped, climb(problem, jumped[0]), *quits])

    return Problem(market, profile, player, job, opposition.shares, search, opposition.slope, improve=climb)


def sampled_problem(evaluator: Evaluator, profile: MixedProfile, player: int, job: Job) -> SampledProblem:
    """The same by simulation."""
    market, gradient = evaluator.market.as_producer(player), evaluator.shortcuts.sampled_gradient
    runs, entries = pilot_runs(job), market.horizon * market.dimensions
    plays = 2 if gradient else 2 * entries
    if not gradient:
        # Differences replay each run twice for each number in the strategy, so they get fewer runs.
        gradient, runs = partial(_summed_differences, evaluator), pilot_runs(job, min(market.producers / entries, 1))
        _require_quick(evaluator, 2 * budgets.LEAST_PILOT_RUNS * evaluator.seconds * entries)

    def shares(pure: Array, draws: Draws) -> Array:
        return evaluator.play(pure, draws, player).own_shares

    def benefits(strategy: Array) -> Array:
        total = np.zeros_like(strategy)
        for rows, drawn in profile.replacing(player, strategy).drawn(runs, job.rng):
            for part in evaluator.each_batch(partial(gradient, drawn, player), len(rows), job.rng, plays):
                total += part
        return total / runs

    def far_ascents(problem: SampledProblem) -> list[Deviation]:
        return [Deviation(0, ascend(problem, working(market, share), budgets.FAR_ASCENT_STEPS)) for share in (0, HARD)]

    def jumps(problem: SampledProblem) -> list[Deviation]:
        draws = next(evaluator.draws(min(budgets.JUMP_RUNS * market.producers, budgets.MOST_JUMP_RUNS), job.rng))
        count = len(draws.uniform)
        groups = list(profile.replacing(player, problem.own).drawn(count, job.rng))

        def mean_shares(strategy: Array) -> Array:
            total = np.zeros(market.horizon)
            for rows, drawn in groups:
                drawn[player] = strategy
                total += shares(drawn, Draws(draws.uniform[rows], draws.noise[rows])).sum(axis=0)
            return total / count

        plans = plan_budget(market, evaluator.seconds * count) // 2
        search = JumpSearch(Catalogue(market, evaluator.algorithm, player), mean_shares, problem.own, plans, job.rng)
        found = search.run([problem.own, *rival_plans(profile, player)])
        problem.tried += len(search.trials.tried)
        # The best plan on so few runs is partly fitted to their luck, so the plans that led to it go on too.
        return [*found, *(Deviation(0, milestone.plan) for milestone in search.milestones)]

    far = far_ascents if evaluator.shortcuts.smooth else jumps
    return SampledProblem(market, profile, player, job, evaluator.each_batch, shares, benefits, far)


def _summed_differences(evaluator: Evaluator, profile: Array, player: int, draws: Draws) -> Array:
    """Wide central differences, since a small change of content leaves most runs exactly as they were."""
    market = evaluator.market
    matters = (evaluator.play(profile, draws).recommended == player) | evaluator.algorithm.sees_content
    width, benefits = max(profile[player].mean() / 2, LEAST_WIDTH), np.zeros(profile.shape[1:])
    for round, dimension in np.ndindex(benefits[:-1].shape):
        rows = matters[:, round]
        if not rows.any():
            continue
        now, moved, earned = profile[player, round, dimension], profile.copy(), []
        low, high = max(now - width, 0), now + width
        for end in (low, high):
            moved[player, round, dimension] = end
            shares = evaluator.play(moved, Draws(draws.uniform[rows], draws.noise[rows]), player).own_shares
            earned.append(shares[:, round:].sum(axis=0) @ market.discounts[: market.horizon - round])
        benefits[round, dimension] = (earned[1] - earned[0]) / (high - low)
    return benefits


def _require_quick(evaluator: Evaluator, slope_seconds: float) -> None:
    market = evaluator.market
    problems = len(np.unique(market.cost_scales)) if evaluator.shortcuts.symmetric else market.producers
    if problems * slope_seconds > budgets.LONGEST_SLOPE_SECONDS:
        compiling = "" if evaluator.algorithm.compiled else ", set `compiled = True` on the algorithm"
        raise ValueError(
            f"horizon {market.horizon:,} is too long to search for deviations under "
            f"{type(evaluator.algorithm).__name__} in this market; shorten it{compiling}, or declare a gradient in "
            "its `shortcuts`"
        )
