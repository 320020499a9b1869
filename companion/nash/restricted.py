"""Equilibria of the game in which each class of players is restricted to a finite list of strategies.

The players of a class are interchangeable and draw from one mixture. All lists are laid end to end in one array.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from companion.estimate import Array

NEWTON_STEPS = 40  # about ten are usual
SHRINKING = 0.2  # what a step aims to leave of the products of chance and slack
TO_BOUNDARY = 0.95  # of the way to a zero chance or slack, at most
# Where classes spur each other on, Newton's step can be cut short again and again. Making the chances sluggish, by
# these multiples of the largest gain, turns it into a step of natural selection, which carries them past such a place.
SHORT, DAMPINGS = 0.2, (0, 0.1, 1, 10)


class Restricted(NamedTuple):
    """A restricted game. Both functions take every listed strategy's chance, shaped (strategies,)."""

    payoffs: Callable[[Array], Array]  # what each strategy earns a player of its class, while the rest draw
    slopes: Callable[[Array], Array]  # their derivatives: one row a payoff, one column a chance


def restricted_equilibrium(
    game: Restricted, start: Sequence[Array], precisions: Array
) -> tuple[list[Array], list[Array]]:
    """Chances at which no class gains more than its precision by any listed strategy, or the closest, and slacks.

    A strategy's slack is what it earns less than the best of its class. In equilibrium each strategy has no chance or
    no slack. Newton's method shrinks the products of the two together, and keeps both above zero on the way. For
    each strategy, with `values` the best payoffs of the classes, its step solves

        slack + loosening = value + raise - (payoff + slopes @ moves)
        (chance + move) × (slack + loosening) = the product aimed at, to first order

    and the moves of a class sum to zero. `wanted` is the slack that would give that product at the present chance.
    """
    sizes = [len(chances) for chances in start]
    classes, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
    members = (classes[:, None] == np.arange(len(sizes))).astype(float)
    chances = np.concatenate(start)
    payoffs = game.payoffs(chances)

    def gains() -> Array:
        return np.maximum.reduceat(payoffs, firsts) - (chances * payoffs) @ members

    values = np.maximum.reduceat(payoffs, firsts) + gains() + precisions
    slacks = values[classes] - payoffs
    closest, least = (chances, payoffs), np.inf
    for _ in range(NEWTON_STEPS):
        if (excess := (gains() / precisions).max()) < least:
            closest, least = (chances, payoffs), excess
        if excess <= 1:
            break
        products = np.maximum(SHRINKING * (chances * slacks) @ members, precisions / 4) / sizes
        wanted = products[classes] / chances
        slopes, misses = game.slopes(chances), np.append(payoffs + wanted - values[classes], np.zeros(len(sizes)))
        for damping in DAMPINGS:
            inertia = slacks + damping * gains().max()
            newton = np.block(
                [[np.diag(inertia / chances) - slopes, members], [members.T, np.zeros((len(sizes),) * 2)]]
            )
            moves, raises = np.split(np.linalg.solve(newton, misses), [len(chances)])
            loosenings = wanted - slacks - slacks * moves / chances
            length = TO_BOUNDARY / max((-moves / chances).max(), (-loosenings / slacks).max(), TO_BOUNDARY)
            if length >= SHORT:
                break
        chances, slacks, values = chances + length * moves, slacks + length * loosenings, values + length * raises
        payoffs = game.payoffs(chances)
    chances, payoffs = closest
    return np.split(chances, firsts[1:]), [own.max() - own for own in np.split(payoffs, firsts[1:])]
