"""Every partition of a few users, best first, by dynamic programming over subsets."""

import heapq
from collections.abc import Iterator

import numpy as np

from companion.compiling import kernel
from companion.content.criteria.groups import Audience, Labels, Score
from companion.estimate import Array

MOST_UNCOMPILED_USERS = 9


def ranked_partitions(audience: Audience, score: Score, groups: int) -> Iterator[tuple[float, Labels]]:
    """Each partition into at most `groups` groups, with its worth, in decreasing order. Subsets are bit masks.

    Group 0 goes to the cheapest producer, and so on. So if costs differ, a partition comes up in several orders.
    """
    users, weights = audience
    subsets = np.arange(2 ** len(users))
    members = subsets[:, None] >> np.arange(len(users)) & 1
    weighted = members * weights
    own = score(weighted.sum(axis=1), (weighted @ (users @ users.T) * weighted).sum(axis=1))
    groups = min(groups, len(users))
    fractions = score.best_fractions(groups)
    alike = fractions == fractions[-1]  # from such a producer on, the order of the groups does not matter
    # best[k][subset] is the most that the last k producers make of the subset.
    best = [np.where(subsets == 0, 0, -np.inf), fractions[-1] * own]
    add_group = _add_group if len(users) <= MOST_UNCOMPILED_USERS else kernel(_add_group)
    for producer in range(groups - 2, 0, -1):
        best.append(add_group(fractions[producer] * own, best[-1], alike[producer]))

    # An entry holds the groups chosen so far and the ranked options for the next.
    queue: list[tuple[float, int, tuple[int, ...], Array, Labels]] = []

    def offer(chosen: tuple[int, ...], worths: Array, options: Labels) -> None:
        if len(options):
            heapq.heappush(queue, (-worths[0], -len(chosen), chosen, worths, options))

    def extend(chosen: tuple[int, ...], left: int, promised: float | None = None) -> None:
        producer = len(chosen)
        needed = left & -left if alike[producer] else left  # the first user left, who is the lowest bit, or else any
        options = subsets[(subsets & ~left == 0) & (subsets & needed > 0)]
        worths = fractions[producer] * own[options] + best[groups - producer - 1][left ^ options]
        if promised is not None:  # keep it to the last bit, or rounding would have every tied branch opened first
            worths = promised + (worths - worths.max())
        order = np.argsort(-worths, kind="stable")[: np.isfinite(worths).sum()]
        offer(chosen, worths[order], options[order])

    extend((), len(subsets) - 1)
    while queue:
        *_, chosen, worths, options = heapq.heappop(queue)
        offer(chosen, worths[1:], options[1:])
        chosen = (*chosen, int(options[0]))
        if left := len(subsets) - 1 - sum(chosen):
            extend(chosen, left, worths[0])
        else:
            yield float(worths[0]), members[list(chosen)].argmax(axis=0)


def _add_group(own: Array, best: Array, alike: bool) -> Array:
    """The most that each subset is worth with one more group than `best` allows."""
    better = own.copy()
    for subset in range(1, len(own)):
        others = subset & (subset - 1) if alike else subset  # among equals, the new group may as well take the first
        rest, most = others, own[subset]
        while rest:
            most = max(most, own[subset ^ rest] + best[rest])
            rest = (rest - 1) & others  # the next smaller subset of the others
        better[subset] = most
    return better
