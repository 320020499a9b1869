"""The attention that a noisy score wins, from the chance that each rival's is below it.

A rival who is below with chance F is the polynomial F + (1 - F) y. In the product of all rivals' polynomials, the
coefficient of y ** r is the chance that exactly r are ahead. Only as many coefficients as there are places matter.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import comb

import numpy as np

from companion.estimate import Array


def attention_at(below: Sequence[Array], counts: Sequence[int], slots: Array) -> list[Array]:
    """For one producer of each class, the attention won at each node.

    `below[c]` is the chance that a producer of class c is below each node, and there are `counts[c]` of them.
    """
    places = len(slots)
    whole = [_ahead(chance, count, places) for chance, count in zip(below, counts, strict=True)]
    nobody = np.ones((1, len(below[0])))

    def times(first: Array, second: Array) -> Array:
        product = np.zeros((min(len(first) + len(second) - 1, places), first.shape[1]))
        for power, coefficient in enumerate(second):
            product[power : power + len(first)] += coefficient * first[: places - power]
        return product

    # Products from both ends leave out each class in turn, with no division.
    before = accumulate(whole[:-1], times, initial=nobody)
    after = list(accumulate(whole[:0:-1], times, initial=nobody))[::-1]
    won = []
    for chance, count, earlier, later in zip(below, counts, before, after, strict=True):
        rivals = times(earlier, later)
        if count > 1:
            rivals = times(rivals, _ahead(chance, count - 1, places))
        won.append(slots[: len(rivals)] @ rivals)
    return won


def attention_slopes(below: Sequence[Array], counts: Sequence[int], slots: Array, own: int) -> list[Array]:
    """How the attention that class `own` wins at each node changes with each class's chance of being below it."""
    rivals = [count - (place == own) for place, count in enumerate(counts)]
    # Passing one rival means moving up one place, from wherever the other rivals put the producer.
    steps = slots - np.append(slots[1:], 0)
    return [count * won for count, won in zip(rivals, attention_at(below, rivals, steps), strict=True)]


def _ahead(below: Array, count: int, places: int) -> Array:
    """The chances that 0, 1, ... of `count` like rivals are ahead."""
    return np.array(
        [
            float(comb(count, ahead)) * (1 - below) ** ahead * below ** (count - ahead)
            for ahead in range(min(count + 1, places))
        ]
    )
