"""Mixed equilibria of a contest, in which producers of equal cost draw from one mixture."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from companion import budgets
from companion.content.contest.field import Field
from companion.content.contest.quadrature import ROUGH
from companion.content.contest.replies import ReplySearch
from companion.content.contest.rivals import Rivals, tabulated_rivals
from companion.content.contest.settings import Contest
from companion.content.contest.starts import fresh_plans
from companion.content.contest.watching import News, tell
from companion.content.play.rounds import by_round
from companion.content.search.tolerance import exact_tolerance, most_tolerated
from companion.estimate import Array
from companion.nash import Job, MixedProfile
from companion.nash.budget import Allowance, OutOfWork
from companion.nash.mixing import Classes, Mixture, Replies, grow_mixtures
from companion.nash.restricted import Restricted

WORTHWHILE = 0.1  # a newcomer gains at least this share of what the best one does
APART = 0.5  # two newcomers are near copies if their squared distance is below this multiple of the gain
SCORES_APART = 2  # unless their scores differ by about this much, which the ranking notices
LATE_ATTENTION = 1 / 4  # of the tolerance: a later round that misses more gets newcomers of its own
HOPELESS = 0.01  # of the usual tolerance: the least that a class is held to until its stale plans are dropped


class MixedSolver:
    """The two steps that `grow_mixtures` repeats."""

    field: Field  # of the latest restricted game

    def __init__(self, contest: Contest, job: Job) -> None:
        self.contest, self.job = replace(contest, market=contest.market.distinct), job
        self.classes = Classes(contest.market.cost_scales.tolist())
        self.own_contests = [contest.as_producer(first) for first in self.classes.firsts]
        self.allowance = Allowance(budgets.CONTEST_SECONDS)
        self.nearly_done = False  # from then on, every step looks at the late rounds too

    def candidates(self, start: MixedProfile | None) -> Iterator[MixedProfile]:
        """Each profile that the search cannot beat, and at last the closest."""
        lists = [fresh_plans(own, budgets.FIRST_PLANS, self.job.rng).swapaxes(0, 1) for own in self.own_contests]
        if start:
            known = (start.strategies[first] for first in self.classes.firsts)
            lists = [np.concatenate(both) for both in zip(lists, known, strict=True)]
        return map(self.classes.profile, grow_mixtures(lists, self.restrict, self.respond, budgets.CONTEST_STEPS))

    def restrict(self, lists: list[Array]) -> Restricted:
        """The game on these plans."""
        market, plans = self.contest.market, sum(map(len, lists))
        if plans * market.horizon * len(market.users) > budgets.RESTRICTED_ENTRIES / budgets.NODES_A_SCORE:
            raise OutOfWork
        self.field = Field(self.contest, lists, self.classes.sizes, ROUGH)
        if plans * self.field.nodes.size > budgets.RESTRICTED_ENTRIES:
            raise OutOfWork
        costs = [own.market.cost(listed) for own, listed in zip(self.own_contests, lists, strict=True)]
        game = self.field.restricted(np.concatenate(costs) @ market.discounts)
        class_pairs, nodes = len(lists) ** 2 * len(self.contest.slots), self.field.nodes.size
        self.allowance.spend(budgets.ENTRY * plans * nodes)

        def slopes(chances: Array) -> Array:
            self.allowance.spend(
                budgets.PLAN_PAIR * plans**2 * (nodes + plans) + budgets.CLASS_PAIR * class_pairs * nodes
            )
            return game.slopes(chances)

        return Restricted(game.payoffs, slopes)

    def respond(self, mixtures: list[Mixture], thorough: bool) -> list[Replies]:
        """Better plans for each class."""
        field, cap = self.field, most_tolerated(self.contest.market, self.classes.profile(mixtures))
        self.nearly_done |= thorough
        attention = field.attention([mixture.chances for mixture in mixtures])
        replies = [
            self._replies(tabulated_rivals(own, field, field.table(won)), mixture, cap, thorough)
            for own, mixture, won in zip(self.own_contests, mixtures, attention, strict=True)
        ]
        tell(News("mixing", max(float(each.gain / each.tolerance) for each in replies)))
        return replies

    def _replies(self, rivals: Rivals, mixture: Mixture, cap: float, thorough: bool) -> Replies:
        market, plans = rivals.contest.market, by_round(mixture.strategies)
        spent = float(market.discounts @ market.cost(plans) @ mixture.chances)
        tolerance = self.job.tolerance or max(exact_tolerance(market, cap, spent), 0 if thorough else HOPELESS * cap)
        search = ReplySearch(rivals, plans, mixture.chances, self.field.content, tolerance, self.job.rng)
        if thorough:
            search.thoroughly()
            search.on_grid()
        else:
            search.quickly(late=self.nearly_done)
        self.allowance.spend(search.tried * search.price * budgets.QUICK_STEPS)
        gains = search.round_gains
        return Replies(_newcomers(search), gains.max(), tolerance, market.discounts[gains.argmax()])


def _newcomers(search: ReplySearch) -> Array:
    """The best whole plans, and the best changes of plan in the later rounds that still miss."""
    found, discounts, unit = search.changes(), search.market.discounts, search.market.cost.unit
    over_the_list = found.gains + search.values[0] @ search.chances - search.values[0].max()
    whole = np.where(found.firsts == 0, over_the_list, 0)
    wanted = (found.firsts > 0) & (search.round_gains[found.firsts] > LATE_ATTENTION * search.tolerance)
    late = np.where(wanted, found.gains * search.chances[found.sources], 0)
    points = (found.plans * np.sqrt(discounts)[:, None, None] / unit).swapaxes(0, 1)
    count = max(budgets.NEWCOMERS, int(budgets.GROWTH * len(search.chances)))
    told_apart = (SCORES_APART / max(search.contest.rates.max() * unit, 1)) ** 2
    places = _best_distinct(points, whole, np.minimum(APART * whole, told_apart), count)
    places += _best_distinct(points, late, np.minimum(APART * found.gains * discounts[found.firsts], told_apart), count)
    return found.plans[:, places].swapaxes(0, 1)


def _best_distinct(points: Array, merits: Array, apart: Array, count: int) -> list[int]:
    """The places of up to `count` worthwhile points, the best first, leaving out near copies of a better one."""
    left = np.argsort(-merits)[: (merits > WORTHWHILE * merits.max()).sum()]
    places: list[int] = []
    while left.size and len(places) < count:
        places.append(best := int(left[0]))
        left = left[((points[left] - points[best]) ** 2).sum(axis=(1, 2)) > apart[best]]
    return places
