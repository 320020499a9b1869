"""The producers' mixtures on the quadrature's nodes. Nothing here lists the profiles that can be drawn."""

from collections.abc import Sequence

import numpy as np

from companion.content.contest.places import attention_at, attention_slopes
from companion.content.contest.quadrature import Accuracy, Nodes
from companion.content.contest.settings import Contest
from companion.content.contest.table import Table
from companion.content.play.rounds import BATCH_ENTRIES, by_round
from companion.estimate import Array
from companion.nash.restricted import Restricted

FELT = 1e-3  # Newton's method leaves out nodes at which the plans differ less


class Field:
    """`counts[c]` producers draw from `lists[c]`, which is shaped (plans, horizon, dimensions).

    Each round has one heat a user and one more for exploration, in which everyone who is in scores zero.
    """

    def __init__(self, contest: Contest, lists: Sequence[Array], counts: Sequence[int], accuracy: Accuracy) -> None:
        self.contest, self.lists, self.counts, self.accuracy = contest, lists, counts, accuracy
        market, self.content = contest.market, by_round(np.concatenate(lists))
        ends = np.cumsum([len(plans) for plans in lists])
        self.rows = [slice(end - len(plans), end) for plans, end in zip(lists, ends, strict=True)]
        self.scores = np.pad(contest.scores(contest.memory.remembered(self.content)), [(0, 0), (0, 0), (0, 1)])
        self.active, self.heats = (
            contest.active(self.content),
            np.arange(self.scores[:, 0].size).reshape(market.horizon, 1, -1),
        )
        self.weights = np.append((1 - contest.exploration) * market.weights, contest.exploration)
        self.nodes = Nodes(_by_plan(self.scores), accuracy, sum(counts), len(contest.slots), for_table=True)
        self._below: Array | None = None  # a restricted game holds these for every plan, and `attention` reuses them

    def attention(self, chances: Sequence[Array]) -> list[Array]:
        """For one producer of each class, the attention won at each node."""
        below, batch = np.zeros((len(self.rows), self.nodes.size)), max(BATCH_ENTRIES // 16 // self.nodes.size, 1)
        for total, rows, own in zip(below, self.rows, chances, strict=True):
            if self._below is not None:
                total += own @ self._below[rows]
                continue
            for first in range(0, len(own), batch):
                some = own[first : first + batch]
                total += some @ self._distributions(slice(rows.start + first, rows.start + first + len(some)))[0]
        return attention_at(list(below), self.counts, self.contest.slots)

    def table(self, won: Array) -> Table:
        """From one class's `attention`, what any score wins."""
        return Table(self.nodes, won, self.accuracy)

    def expect(self, chances: Sequence[Array]) -> tuple[Array, Array]:
        """The shares of one producer of each class, shaped (horizon, classes), and welfare, (horizon,)."""
        market, shares, welfare = self.contest.market, [], np.zeros(self.contest.market.horizon)
        tastes = np.vstack([market.users, market.mean_user])
        for table, rows, own, count in zip(
            map(self.table, self.attention(chances)), self.rows, chances, self.counts, strict=True
        ):
            won = table(self.scores[:, rows], self.heats)[0] * self.active[:, rows, None] * self.weights
            shares.append(won.sum(axis=2) @ own)
            welfare += count * (won @ tastes * self.content[:, rows]).sum(axis=2) @ own
        return np.transpose(shares), welfare

    def _distributions(self, plans: slice) -> tuple[Array, Array]:
        """A producer who is out is below every node."""
        return self.nodes.distributions(_by_plan(np.where(self.active[:, plans, None], self.scores[:, plans], -np.inf)))

    def restricted(self, costs: Array) -> Restricted:
        """The game on these lists, with each plan's discounted costs. Payoffs are in round 1's money."""
        nodes, rows, counts, slots = self.nodes, self.rows, self.counts, self.contest.slots
        below, worth = self._distributions(slice(None))
        self._below = below
        worth *= nodes.spread(np.outer(self.contest.market.discounts, self.weights).ravel())

        def by_class(chances: Array) -> list[Array]:
            return [chances[own] @ below[own] for own in rows]

        def payoffs(chances: Array) -> Array:
            won = attention_at(by_class(chances), counts, slots)
            return np.concatenate([worth[own] @ at_nodes for own, at_nodes in zip(rows, won, strict=True)]) - costs

        # Chances sum to 1, so a node that all plans are below, or none, cannot move a payoff.
        felt = np.ptp(below, axis=0) > FELT
        felt_worth, felt_below = worth[:, felt], below[:, felt]

        def slopes(chances: Array) -> Array:
            classes, result = [each[felt] for each in by_class(chances)], np.zeros((len(costs), len(costs)))
            for place, own in enumerate(rows):
                for other, change in zip(rows, attention_slopes(classes, counts, slots, place), strict=True):
                    result[own, other] = (felt_worth[own] * change) @ felt_below[other].T
            return result

        return Restricted(payoffs, slopes)


def _by_plan(scores: Array) -> Array:
    """From (rounds, plans, users) to (plans, heats)."""
    return scores.transpose(1, 0, 2).reshape(scores.shape[1], -1)
