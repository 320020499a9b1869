"""Mixed equilibria of a contest, in which producers of equal cost draw from one mixture."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from companion import budgets
from companion.content.contest.field import Field
from companion.content.contest.quadrature import ROUGH
from companion.content.contest.replies import ReplySearch
from companion.content.contest.rivals import tabulated_rivals
from companion.content.contest.settings import Contest
from companion.content.contest.starts import Indices, fresh_plans
from companion.content.play.rounds import by_round
from companion.content.search.tolerance import exact_tolerance, most_tolerated
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.mixing import Classes, Mixture, Replies, grow_mixtures
from companion.nash.restricted import Restricted

FIRST_PLANS = 12
WORTHWHILE = 0.1  # a newcomer gains at least this share of what the best one does
HOPELESS = 0.01  # of the usual tolerance
APART = 0.5


class MixedSolver:
    """The two steps that `grow_mixtures` repeats."""

    def __init__(self, contest: Contest, job: Job) -> None:
        self.contest, self.job = replace(contest, market=contest.market.distinct), job
        self.classes = Classes(contest.market.cost_scales.tolist())
        self.owns = [contest.as_producer(first) for first in self.classes.firsts]
        self.late = False

    def candidates(self) -> Iterator[MixedProfile]:
        """Each one that the search cannot beat, and at last the closest."""
        lists = [fresh_plans(own, FIRST_PLANS, self.job.rng).swapaxes(0, 1) for own in self.owns]
        return map(self.classes.profile, grow_mixtures(lists, self.restrict, self.respond, budgets.MIXING_STEPS))

    def restrict(self, lists: list[Array]) -> Restricted:
        """The game on these plans."""
        self.field = Field(self.contest, lists, self.classes.sizes, ROUGH)
        costs = [own.market.cost(plans) @ own.market.discounts for own, plans in zip(self.owns, lists, strict=True)]
        return self.field.restricted(np.concatenate(costs))

    def respond(self, mixtures: list[Mixture], thorough: bool) -> list[Replies]:
        """Better plans for each class. The mixtures are over the latest restricted game's lists."""
        field, replies = self.field, []
        cap = most_tolerated(self.contest.market, self.classes.profile(mixtures))
        self.late |= thorough
        for own, mixture, won in zip(self.owns, mixtures, field.attention([m.chances for m in mixtures]), strict=True):
            market, plans, chances = own.market, by_round(mixture.strategies), mixture.chances
            tolerance = self.job.tolerance or exact_tolerance(
                market, cap, float(market.discounts @ market.cost(plans) @ chances)
            )
            if (
                not thorough
            ):  # traces of stale plans may be all that a hopeless class spends, and they go before a check
                tolerance = max(tolerance, self.job.tolerance or HOPELESS * cap)
            search = ReplySearch(
                tabulated_rivals(own, field, field.table(won)), plans, chances, field.content, tolerance, self.job.rng
            )
            if thorough:
                search.thoroughly()
                search.on_grid()
            else:
                search.whole_plans(budgets.QUICK_STARTS.allows(search.price), budgets.QUICK_STEPS)
                if self.late:
                    search.late_changes(budgets.LATE_CHANGES.allows(search.price) // 8, budgets.QUICK_STEPS)
            gains = search.round_gains
            replies.append(Replies(_newcomers(search), gains.max(), tolerance, market.discounts[gains.argmax()]))
        return replies


def _newcomers(search: ReplySearch) -> Array:
    """The best whole plans, and the best changes of plan in any round that still misses the tolerance."""
    found, market = search.changes(), search.market
    whole = np.where(found.firsts == 0, found.gains + search.values[0] @ search.chances - search.values[0].max(), 0)
    late = (
        found.gains
        * search.chances[found.sources]
        * (search.round_gains[found.firsts] > search.tolerance / 4)
        * (found.firsts > 0)
    )
    places: list[int] = []
    for merits, gains in [(whole, whole), (late, found.gains * market.discounts[found.firsts])]:
        ranked = np.argsort(-merits)[: (merits > WORTHWHILE * merits.max()).sum()]
        count = max(budgets.NEWCOMERS, len(search.chances) // 4)
        places += ranked[_distinct(found.plans[:, ranked], count, market.discounts, APART * gains[ranked])].tolist()
    return found.plans[:, places].swapaxes(0, 1)


def _distinct(plans: Array, count: int, discounts: Array, apart: Array) -> Indices:
    """The places of up to `count` of `plans`, in their order, that are not near copies of an earlier one."""
    points = (plans * np.sqrt(discounts)[:, None, None]).swapaxes(0, 1)
    left, places = np.ones(len(points), bool), []
    while left.any() and len(places) < count:
        places.append(best := int(left.argmax()))
        left &= ((points - points[best]) ** 2).sum(axis=(1, 2)) > apart[best]
    return np.array(places, int)
