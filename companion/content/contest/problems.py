"""Each producer's problem in a contest, for checks and best responses."""

from dataclasses import replace
from functools import partial

import numpy as np

from companion import budgets
from companion.content.contest.ascent import improved
from companion.content.contest.replies import ReplySearch
from companion.content.contest.rivals import Rivals
from companion.content.contest.watching import News, tell
from companion.content.play.rounds import by_round
from companion.content.search.openings import openings
from companion.content.search.problem import Deviation, Findings, Problem
from companion.content.search.stops import best_stops
from companion.estimate import Array
from companion.nash import Job, MixedProfile

POLISHED = 1e-9  # of the tolerance


def problem(rivals: Rivals, profile: MixedProfile, player: int, job: Job) -> Problem:
    """What any plan would earn `player`, and how to look for a good one."""

    def shares(strategy: Array) -> Array:
        return rivals.shares(strategy[:, None])[:, 0]

    search, improve = partial(_search, rivals), partial(_improved, rivals)
    return Problem(rivals.contest.market, profile, player, job, shares, search, improve=improve)


def _search(rivals: Rivals, problem: Problem) -> Findings:
    """Climb from many starts. Where they apply, a stopping rule is exact, or a grid bounds the gain."""
    standard, profile, tolerance, rng = rivals.contest.standard, problem.profile, problem.tolerance(), problem.job.rng
    stops = best_stops(problem, standard.floor * standard.line) if standard else Findings([])
    if rivals.contest.floor_is_enough:
        return stops
    tell(News("checking"))
    pool = by_round(np.concatenate([profile.strategies[group[0]] for group in profile.groups()]))
    replies = ReplySearch(rivals, by_round(problem.support), problem.chances, pool, tolerance, rng)
    grid = replies.on_grid()
    bracketed = grid is not None and grid.error <= tolerance / 2
    if not (grid and bracketed and grid.rounds == problem.market.horizon):
        replies.thoroughly()
        far = [stops.deviations[0].strategy] if standard else openings(problem.market, profile, problem.player, rng)
        replies.from_best_of(np.stack(far, axis=1))
    problem.tried += replies.tried
    polished = [_polished(rivals, problem, [plan], first) for first, plan in replies.best_deviations()]
    findings = Findings([*polished, *stops.deviations], shortfalls=replies.shortfalls.T)
    if not grid:
        return findings
    # A grid that is too coarse for the tolerance still bounds the gain, but counts as a search.
    return replace(findings, evidence="bracket" if bracketed else "search", ceiling=grid.value + grid.error)


def _improved(rivals: Rivals, problem: Problem, start: Deviation) -> Deviation:
    """Under a standard a climb never stays in for longer, so the best stop is tried too."""
    options, standard = [start.strategy], rivals.contest.standard
    if standard:
        least = best_stops(problem, standard.floor * standard.line).deviations[0].strategy
        options.append(Deviation(start.first, least).applied_to(start.strategy))
    return _polished(rivals, problem, options, start.first)


def _polished(rivals: Rivals, problem: Problem, options: list[Array], first: int) -> Deviation:
    """The best of the plans, once each has been climbed to the very top from round `first` on."""
    firsts = np.full(len(options), first)
    plans = improved(rivals, np.stack(options, 1), firsts, budgets.POLISHING_STEPS, POLISHED * problem.tolerance())
    return Deviation(first, plans[:, rivals.values(plans)[first].argmax()])
