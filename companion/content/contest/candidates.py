"""What `solve` tries in a contest: a pure profile that meets the first-order conditions, and then mixtures."""

from collections.abc import Iterator, Sequence

import numpy as np

from companion import budgets, nash
from companion.content.contest import concavity
from companion.content.contest.expect import benefits
from companion.content.contest.mixtures import MixedSolver
from companion.content.contest.quadrature import FINE, ROUGH, Accuracy
from companion.content.contest.replies import ReplySearch
from companion.content.contest.rivals import rivals_in
from companion.content.contest.settings import Contest
from companion.content.play.rounds import by_round
from companion.content.search.equilibria import SETTLED, EquilibriumSearch
from companion.content.search.openings import best_content
from companion.content.search.stops import staying
from companion.content.search.tolerance import PURE_TOLERANCE
from companion.estimate import Array
from companion.nash import Job, MixedProfile, Profile
from companion.nash.game import distinct_players
from companion.progress import progress

ROUGH_ERROR = 1e-5  # a smaller gain may be the rough quadrature's
NEARLY_SETTLED = 1e-4  # a full step that moves effort further may be leaving an unstable rest point


def candidates(contest: Contest, search: EquilibriumSearch, start: Array | None) -> Iterator[Profile]:
    """A start may lead to an equilibrium in which like producers play unlike roles. Otherwise they play alike."""
    if start is not None and contest.standard:
        yield from search.take_turns(start, budgets.PUNISHMENT_SWEEPS)  # a slope does not say who should leave
    elif start is not None:
        yield stationary(contest, start, [0.5] * budgets.SEASONS.most)
    steps = [1.0] * budgets.FULL_SEASONS + [0.5] * budgets.HALF_SEASONS
    slow = contest.as_producer(int(contest.market.cost_scales.argmin())).floor_is_enough
    for opening in _openings(contest):
        pure = opening if slow else stationary(contest, opening, steps)
        if slow or not _plainly_fails(contest, pure, search.job):
            yield pure
    suggested = None if start is None else MixedProfile.of(search.job.failures[0][0])  # `start` is only its mean
    yield from MixedSolver(contest, search.job).candidates(suggested)
    if not search.job.failures:  # the game is too large to mix in, and the caller is owed a reason
        yield pure


def _openings(contest: Contest) -> Iterator[Array]:
    """No effort. Under a standard, first the cheapest producers meet it, as many as can break even or a few fewer."""
    market, standard = contest.market, contest.standard
    if standard:
        order = np.argsort(market.cost_scales, kind="stable")
        costs = market.cost(np.full((market.producers, 1, 1), standard.floor))[order, 0]
        most = int((costs * np.arange(1, market.producers + 1) <= market.discount * (1 + 1e-9)).sum())
        for stayers in range(most, max(most - budgets.FEWER_STAYERS, 0), -1):
            yield staying(market, (order.argsort() < stayers)[:, None, None] * standard.floor * standard.line)
    yield np.zeros(market.shape)


def stationary(contest: Contest, start: Array, steps: Sequence[float]) -> Array:
    """Iterate the first-order conditions from `start`. Under a standard, everyone stays in as long as there."""
    standard = contest.standard
    players, places = distinct_players(MixedProfile.certain(start), contest.market.cost_scales.tolist())
    markets = [contest.as_producer(player).market for player in players]

    unit = min(market.cost.unit for market in markets)

    def respond(profile: Array, accuracy: Accuracy) -> Array:
        slopes = benefits(contest, profile, accuracy)[players]  # rounding must not tell like producers apart
        if standard:
            slopes = (slopes @ standard.line)[..., None] * standard.line
        best = np.array(list(map(best_content, markets, slopes, strict=True)))[places]
        return (
            np.maximum(best, standard.floor * standard.line) * start.any(axis=-1, keepdims=True) if standard else best
        )

    seasons = nash.adapt(start, lambda profile, _: respond(profile, ROUGH), steps)
    settled = nash.settle(progress(seasons, "adapting", len(steps)), SETTLED * unit)
    # One more full step removes the last trace of the start, and most of the rough quadrature's error.
    response = respond(settled, FINE)
    return response if np.abs(response - settled).max() <= NEARLY_SETTLED * unit else settled


def _plainly_fails(contest: Contest, pure: Array, job: Job) -> bool:
    """Whether a quick search finds a gain. It spares a full check of the many candidates that fail by far."""
    if not contest.standard and (concavity.margins(contest, pure) > 0).all():
        return False
    profile, content, tolerance = MixedProfile.certain(pure), by_round(pure), job.tolerance or PURE_TOLERANCE
    rivals = rivals_in(contest, profile, ROUGH)
    for player in distinct_players(profile, contest.market.cost_scales.tolist())[0]:
        search = ReplySearch(rivals(player), content[:, [player]], np.ones(1), content, tolerance, job.rng)
        search.quickly()
        if search.round_gains[0] > tolerance + ROUGH_ERROR:
            return True
    return False
