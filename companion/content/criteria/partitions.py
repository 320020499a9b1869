"""Every partition of a few users, best first, by dynamic programming over subsets."""

import heapq
from collections.abc import Iterator

import numpy as np

from companion.compiling import kernel
from companion.content.criteria.groups import Audience, Labels, Score
from companion.estimate import Array

MOST_UNCOMPILED_USERS = 9


def ranked_partitions(audience: Audience, score: Score, groups: int) -> Iterator[tuple[float, Labels]]:
    """Each partition into at most `groups` groups, with its worth, in decreasing order. Subsets are bit masks."""
    users, weights = audience
    subsets = np.arange(2 ** len(users))
    members = subsets[:, None] >> np.arange(len(users)) & 1
    weighted = members * weights
    own = score(weighted.sum(axis=1), (weighted @ (users @ users.T) * weighted).sum(axis=1))
    # best[k][subset] is the most that at most k groups make of the subset.
    best = [np.where(subsets == 0, 0, -np.inf), own]
    add_group = _add_group if len(users) <= MOST_UNCOMPILED_USERS else kernel(_add_group)
    groups = min(groups, len(users))
    while len(best) < groups:
        best.append(add_group(own, best[-1]))

    # An entry holds the groups chosen so far and the ranked options for the next, which takes the first user left.
    queue: list[tuple[float, int, tuple[int, ...], Array, Labels]] = []

    def offer(chosen: tuple[int, ...], worths: Array, options: Labels) -> None:
        if len(options):
            heapq.heappush(queue, (-worths[0], -len(chosen), chosen, worths, options))

    def extend(chosen: tuple[int, ...], left: int) -> None:
        first_user = left & -left  # the lowest bit that is set
        options = subsets[(subsets & ~left == 0) & (subsets & first_user > 0)]
        worths = own[list(chosen)].sum() + own[options] + best[groups - len(chosen) - 1][left ^ options]
        order = np.argsort(-worths, kind="stable")[: np.isfinite(worths).sum()]
        offer(chosen, worths[order], options[order])

    extend((), len(subsets) - 1)
    while queue:
        *_, chosen, worths, options = heapq.heappop(queue)
        offer(chosen, worths[1:], options[1:])
        chosen = (*chosen, int(options[0]))
        if left := len(subsets) - 1 - sum(chosen):
            extend(chosen, left)
        else:
            yield float(worths[0]), members[list(chosen)].argmax(axis=0)


def _add_group(own: Array, best: Array) -> Array:
    """The most that each subset is worth with one more group than `best` allows."""
    better = own.copy()
    for subset in range(1, len(own)):
        others = subset & (subset - 1)  # all but the first user, who is in the new group
        rest, most = others, own[subset]
        while rest:
            most = max(most, own[subset ^ rest] + best[rest])
            rest = (rest - 1) & others  # the next smaller subset of the others
        better[subset] = most
    return better
