"""Each producer's problem in a contest, for checks and best responses."""

from dataclasses import replace

import numpy as np

from companion import budgets
from companion.content.contest.ascent import improved
from companion.content.contest.replies import ReplySearch
from companion.content.contest.rivals import Rivals
from companion.content.play.rounds import by_round
from companion.content.search.problem import Deviation, Findings, Problem
from companion.content.search.stops import best_stops
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.game import distinct_players

POLISHED = 1e-9  # of the tolerance


def problem(rivals: Rivals, profile: MixedProfile, player: int, job: Job) -> Problem:
    """Climb from many starts. Where they apply, a grid bounds the gain, or a stopping rule is exact."""
    market, standard = rivals.contest.market, rivals.contest.standard

    def shares(strategy: Array) -> Array:
        return rivals.shares(strategy[:, None])[:, 0]

    def stops(problem: Problem) -> list[Findings]:
        return [best_stops(problem, standard.floor * standard.line)] if standard else []

    def polished(problem: Problem, start: Deviation) -> Deviation:
        options = [start.strategy]
        for each in stops(problem):
            options.append(Deviation(start.first, each.deviations[0].strategy).applied_to(start.strategy))
        firsts = np.full(len(options), start.first)
        plans = improved(rivals, np.stack(options, 1), firsts, budgets.POLISHING_STEPS, POLISHED * problem.tolerance())
        return Deviation(start.first, plans[:, rivals.values(plans)[start.first].argmax()])

    def search(problem: Problem) -> Findings:
        if standard and (rivals.contest.useful_effort(float(market.mean_user @ standard.line)) <= standard.floor).all():
            return stops(problem)[0]
        pool = np.concatenate([profile.strategies[each] for each in distinct_players(profile, [0] * len(profile))[0]])
        replies = ReplySearch(
            rivals, by_round(problem.support), problem.chances, by_round(pool), problem.tolerance(), job.rng
        )
        replies.thoroughly()
        grid = replies.on_grid()
        found = replies.changes()
        best = [
            np.where(part, found.gains, -np.inf).argmax()
            for part in (found.firsts == 0, found.firsts > 0)
            if part.any()
        ]
        starts = [Deviation(int(found.firsts[place]), found.plans[:, place]) for place in best]
        starts += [problem.switching(*deviation) for each in stops(problem) for deviation in each.deviations]
        problem.tried += replies.tried
        findings = Findings([polished(problem, start) for start in starts], shortfalls=replies.shortfalls.T)
        if not grid:
            return findings
        # A grid that is too coarse for the tolerance still bounds the gain, but counts as a search.
        fine = grid.error <= problem.tolerance() / 2
        return replace(findings, evidence="bracket" if fine else "search", ceiling=grid.value + grid.error)

    return Problem(market, profile, player, job, shares, search, improve=polished)
