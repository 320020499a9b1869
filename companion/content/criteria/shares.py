"""Who serves each user, given the criteria, and what each producer can then afford."""

from collections.abc import Iterator

import numpy as np

from companion.content.criteria.groups import ranks
from companion.content.market import Market
from companion.content.unequal import cheapest_cost, reaches
from companion.estimate import Array

SLACK = 1e-9  # utilities this close count as tied
CLEAR_LEAD = 100 * SLACK  # a lead that survives rounding and Theorem 7's scaling
ROUNDING = 1e-13  # utilities this close are equal but for rounding
BATCH_UTILITIES = 2**17  # a megabyte of floats


def favourites(users: Array, vectors: Array) -> Array:
    """Algorithm 3's choice: the chance that each user is sent to each producer, shaped (users, producers)."""
    utilities = users @ vectors.T
    best = utilities >= utilities.max(axis=1, keepdims=True) - SLACK
    return best / best.sum(axis=1, keepdims=True)


def user_batches(users: int, producers: int) -> Iterator[slice]:
    """Slices of the users, each small enough for its utilities to fit in the processor's cache."""
    step = max(1, BATCH_UTILITIES // producers)
    return (slice(start, start + step) for start in range(0, users, step))


def largest_feasible(market: Market, vectors: Array) -> tuple[float, Array]:
    """The welfare and vectors of the largest multiple of `vectors` that is feasible in the design problem.

    The vectors come back in the order of their producers, the cheapest first, and the other producers are idle. A
    near-tie counts against everyone in it, so the result stays feasible wherever a tie ends and a lead begins.
    """
    secure = np.zeros(len(vectors))  # the share of arrivals that each producer is sure of
    welfare = 0.0
    for batch in user_batches(len(market.users), len(vectors)):
        utilities, weights = vectors @ market.users[batch].T, market.weights[batch]
        best = utilities.max(axis=0)
        rivals = (utilities >= best - CLEAR_LEAD).sum(axis=0) + (market.producers - len(vectors)) * (best <= CLEAR_LEAD)
        secure += (utilities >= best - ROUNDING) @ (weights / rivals)
        welfare += float(weights @ best)
    lengths = np.linalg.norm(vectors, axis=1)
    wanted = (secure > 0) & (lengths > 0)
    if not wanted.all():
        return largest_feasible(market, vectors[wanted]) if wanted.any() else (0.0, vectors[wanted])
    room = cheapest_cost(market).effort_worth(market.discount * secure) / lengths
    reach = reaches(market)[ranks(room)]  # the vector that is hardest to afford goes to the cheapest producer
    factor = np.min(room * reach) * (1 - ROUNDING)
    return float(factor * welfare), factor * vectors[np.argsort(-reach, kind="stable")]
