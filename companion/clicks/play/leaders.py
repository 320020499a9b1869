"""A quicker `best_arm`, for scores of which mostly only the last one chosen changes.

While that arm stays ahead there is nothing to search. Ties are common among many arms, so those who tied with it are
kept too, and all the scores are searched only once that pack has fallen behind.
"""

from typing import Any, NamedTuple

import numpy as np

from companion.compiling import jittable
from companion.estimate import Array

ARM, PLACE, SIZE = range(3)
SMALL = 5  # a pack of up to this size is closed up in a fixed number of steps, which a processor can foresee


class Leaders(NamedTuple):
    """Whole numbers are unsigned, which spares compiled code a test for negative indices."""

    pack: Any  # the arms that had the highest score at the last search and have not fallen behind, in order
    chosen: Any  # the last arm chosen, its place in the pack, and the pack's size
    level: Array  # one number: the second highest score at that search, which is the highest if there was a tie


def no_leaders(arms: int) -> Leaders:
    """A pack of one that is sure to fall behind, so that the first choice makes a search."""
    return Leaders(np.zeros(arms + SMALL, np.uint32), np.array([0, 0, 1], np.uint32), np.full(1, np.inf))


@jittable
def leader(leaders: Leaders, scores: Array, draw: float) -> int:
    """What `best_arm(scores, draw)` returns."""
    pack, chosen, level = leaders
    score = scores[chosen[ARM]]
    if score > level[0]:
        return int(chosen[ARM])
    place, size = int(chosen[PLACE]), int(chosen[SIZE])
    if size == 1:
        size = _search(leaders, scores)
    elif score < level[0]:
        for to in range(max(size, SMALL) - 1):
            pack[to] = pack[to + (to >= place)]
        size -= 1
        if size == 1:  # the last of the pack leads alone, even at that level
            level[0] = np.nextafter(level[0], -np.inf)
    chosen[PLACE], chosen[SIZE] = int(draw * size), size
    chosen[ARM] = pack[chosen[PLACE]]
    return int(chosen[ARM])


@jittable
def note_change(leaders: Leaders, arm: int) -> None:
    """This arm's score is to change. If it is not the last one chosen, the next choice must make a search."""
    if arm != leaders.chosen[ARM]:
        leaders.chosen[SIZE], leaders.level[0] = 1, np.inf


@jittable
def _search(leaders: Leaders, scores: Array) -> int:
    """Gather a new pack, and return its size."""
    top, second, size = -np.inf, -np.inf, np.uint64(0)
    for arm in range(len(scores)):
        top, second = max(top, scores[arm]), max(second, min(top, scores[arm]))
    for arm in range(len(scores)):
        leaders.pack[size] = arm  # the next arm overwrites it unless it counts
        size += np.uint64(scores[arm] == top)
    leaders.level[0] = second
    return int(size)
