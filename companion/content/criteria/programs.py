"""Programs (5) and (6): the best criteria for PunishUserUtility, and their limit as effort becomes cheap."""

from collections.abc import Iterator

import numpy as np

from companion import require
from companion.content.criteria.groups import (
    LIMIT,
    Audience,
    Score,
    ceiling_bound,
    limit_bound,
    one_group_is_best,
    ranks,
)
from companion.content.criteria.partitions import ranked_partitions
from companion.content.criteria.patterns import best_pattern, pattern_of, solve_pattern
from companion.content.criteria.result import EXACT_WITHIN, Criteria
from companion.content.criteria.search import SAMPLE, choose, good_partitions, lloyd
from companion.content.criteria.shares import largest_feasible
from companion.content.market import Market
from companion.content.unequal import cheapest_cost
from companion.estimate import Array, Seed


@require.takes(Market)
def optimal_criteria(market: Market, rng: Seed = 0) -> Criteria:
    """The design problem: the criteria that give users most, among those that every producer can afford.

    Exact for one producer, a cost exponent of at most 2, or up to 16 distinct users (unless several have almost no
    weight; `.exact` tells). Beyond that a local search, seeded by `rng`, uses up to 1,000 producers. The vectors are
    always feasible and the bound always valid.

    If costs differ, it also chooses who takes which users, and each producer can afford their own criterion.

    Args:
        market: The audience, the number of producers, the discount and the cost. The horizon plays no part.
        rng: A seed or a Generator, for the local search.

    Returns:
        `Criteria`, with one vector a producer. `PunishUserUtility` takes their `scaled(margin)`.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> content.optimal_criteria(market)
        Criteria(welfare 0.819036, exact;
                 2 of 2 producers in use, with shares [0.5, 0.5])
    """
    cost = cheapest_cost(market)
    bound = cost.effort_worth(market.discount) * market.agreement
    welfare, vectors = largest_feasible(market, bound / market.agreement * market.mean_direction[None])
    if not one_group_is_best(market):
        audience = Audience.of(market)
        if audience.small:
            welfare, vectors, bound = best_pattern(market, audience)
        else:
            bound = ceiling_bound(market)
        if bound - welfare > EXACT_WITHIN * cost.effort_worth(1):
            found = (largest_feasible(market, candidate) for candidate in _candidates(market, audience, rng))
            welfare, vectors = max((welfare, vectors), *found, key=lambda pair: pair[0])
    # The vectors are in order of their producers' costs. Among equals, the longest goes to the first producer.
    scales = np.sort(market.cost_scales)[: len(vectors)]
    vectors = vectors[np.lexsort((-np.linalg.norm(vectors, axis=1).round(9), scales))]
    return _criteria(market, _padded(market, vectors, 0.0)[ranks(market.cost_scales)], welfare, bound)


@require.takes(Market)
def limit_welfare(market: Market, rng: Seed = 0) -> Criteria:
    """The cheap-effort problem: the unit vectors that give users most. It is weighted spherical k-means.

    Exact for one producer, a producer for each user, or up to 16 distinct users; by local search beyond. Producers
    that are not needed repeat the last vector.

    Args:
        market: Only its audience and its number of producers matter. In the limit, cost scales make no difference.
        rng: A seed or a Generator, for the local search.

    Returns:
        `Criteria`, with one unit vector a producer. Their `welfare` is the limit G.

    Example:
        >>> from companion import content
        >>> users = [[1, 0], [1, 1], [0, 1]]
        >>> market = content.Market(users, producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.limit_welfare(market).welfare, 3)
        0.949
    """
    audience = Audience.of(market)
    mass, moments = best_groups(market, audience, LIMIT, rng)
    vectors = LIMIT.vectors(mass, moments)[np.argsort(-mass, kind="stable")]
    if len(vectors) == len(audience.users):
        return _criteria(market, _padded(market, vectors, vectors[-1]), 1.0, 1.0)
    served = audience.groups(choose(audience.users, vectors))[1]
    welfare = float(np.sum(served * vectors[: len(served)]))
    exact = audience.small or market.producers == 1
    return _criteria(market, _padded(market, vectors, vectors[-1]), welfare, welfare if exact else limit_bound(market))


def best_groups(market: Market, audience: Audience, score: Score, rng: Seed = 0) -> tuple[Array, Array]:
    """The masses and moments of the partition worth most: exactly for a small audience, else the best found."""
    if market.producers == 1:
        return np.ones(1), market.mean_user[None]
    if score == LIMIT and market.producers >= len(audience.users):
        return audience.groups(np.arange(len(audience.users)))
    if audience.small:
        return audience.groups(next(ranked_partitions(audience, score, market.producers))[1])
    labels = good_partitions(audience, score, market.producers, np.random.default_rng(rng))[0]
    return audience.groups(lloyd(_single_precision(audience), score, labels, steps=10))


def _candidates(market: Market, audience: Audience, rng: Seed) -> Iterator[Array]:
    """Criteria from good partitions, repaired where users would not choose the group that they were put in."""
    score, scale = Score.relaxation(market), cheapest_cost(market).effort_worth(market.discount)
    partitions = good_partitions(audience, score, market.producers, np.random.default_rng(rng))
    coarse = _single_precision(audience)
    for labels in partitions[:5]:
        if len(labels) * (labels.max() + 1) <= 2 * SAMPLE:
            producers = ranks(-score.matched_fractions(*audience.groups(labels)))
            yield solve_pattern(market, audience, pattern_of(producers[labels]), steps=200)[1]
        yield scale * score.vectors(*coarse.groups(lloyd(coarse, score, labels, steps=20)))


def _single_precision(audience: Audience) -> Audience:
    """Lloyd's steps run twice as fast, and whatever they find is then measured in double precision."""
    return Audience(audience.users.astype(np.float32), audience.weights) if len(audience.users) > SAMPLE else audience


def _padded(market: Market, vectors: Array, spare: Array | float) -> Array:
    return np.vstack([vectors, np.full((market.producers - len(vectors), market.dimensions), spare)])


def _criteria(market: Market, vectors: Array, welfare: float, bound: float) -> Criteria:
    vectors.flags.writeable = False
    return Criteria(vectors, welfare, max(bound, welfare), market)
