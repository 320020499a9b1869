"""The design problem for a few users, by branch and bound over patterns.

A pattern is a Boolean array (users, producers) that marks each user's favourites. It fixes every producer's share, and
what is left of the design problem is convex. Its columns are the cheapest producers, in order of cost.
"""

import heapq
from collections.abc import Iterator
from itertools import count, product

import numpy as np
from numpy.typing import NDArray

from companion.content.criteria.groups import Audience, Labels, Score
from companion.content.criteria.partitions import ranked_partitions
from companion.content.criteria.shares import CLEAR_LEAD, largest_feasible
from companion.content.market import Market
from companion.content.unequal import cheapest_cost, reaches
from companion.estimate import Array

Pattern = NDArray[np.bool_]

MOST_PATTERNS = 200  # 20 usually suffice; users of almost no weight can multiply them without end
NEGLIGIBLE = 2e-7  # a gain in welfare too small to search for, well within what `Criteria.exact` promises
INFEASIBLE = 2  # a status of SciPy's `linprog`


def pattern_of(labels: Labels) -> Pattern:
    """The pattern of a partition, in which nobody is tied."""
    return np.asarray(labels[:, None] == np.arange(labels.max() + 1))


def solve_pattern(market: Market, audience: Audience, pattern: Pattern, steps: int = 500) -> tuple[float, Array]:
    """A bound on the welfare of criteria with this pattern, and criteria that approach it.

    It minimises the Lagrangian dual, with a price on each user's preference for its favourite over each rival. Any
    prices give a valid bound, so an early stop can loosen the bound but cannot break it.
    """
    from scipy.optimize import Bounds, minimize

    users, weights = audience
    arrivals = weights[:, None] * pattern / pattern.sum(axis=1, keepdims=True)
    mass = arrivals.sum(axis=0)
    lengths = cheapest_cost(market).effort_worth(market.discount * mass) * reaches(market)[: len(mass)]
    favourite = np.arange(len(users)), pattern.argmax(axis=1)
    margins = 2 * CLEAR_LEAD * ~pattern

    def best_at(prices: Array) -> tuple[float, Array]:
        pull = arrivals - prices
        pull[favourite] += prices.sum(axis=1)
        moments = np.maximum(pull.T @ users, 0)
        sizes = np.linalg.norm(moments, axis=1)
        return float(lengths @ sizes), moments * (lengths / np.maximum(sizes, 1e-150))[:, None]

    # Prices are scaled by the lighter side's mass, or a rare group would make the problem stiff.
    units = np.sqrt(np.minimum(mass, mass[favourite[1], None]))

    def dual(flat: Array) -> tuple[float, Array]:
        prices = units * flat.reshape(pattern.shape)
        value, vectors = best_at(prices)
        utilities = users @ vectors.T
        leads = utilities[favourite][:, None] - utilities
        return value - np.sum(prices * margins), (units * (leads - margins)).ravel()

    signs = Bounds(np.where(pattern, -np.inf, 0).ravel(), np.inf)
    options = {"maxiter": steps, "ftol": 0, "gtol": 1e-11}
    found = minimize(dual, np.zeros(pattern.size), jac=True, method="L-BFGS-B", bounds=signs, options=options)
    return best_at(units * found.x.reshape(pattern.shape))


def realisable(users: Array, pattern: Pattern) -> bool:
    """Whether some criteria have exactly this pattern. Signs are free: adding one vector to all changes no choice."""
    from scipy.optimize import linprog

    spanned = np.linalg.qr(users.T).R.T
    producers = np.eye(pattern.shape[1])
    leads = np.einsum("ujk,ud->ujkd", producers[pattern.argmax(axis=1), None] - producers, spanned)
    leads = leads.reshape(*pattern.shape, -1)
    ahead, level = leads[~pattern], leads[pattern]
    found = linprog(np.zeros(leads.shape[-1]), -ahead, -np.ones(len(ahead)), level, np.zeros(len(level)), (None, None))
    return bool(found.status != INFEASIBLE)  # only a proof of infeasibility discards a pattern


def best_pattern(market: Market, audience: Audience) -> tuple[float, Array, float]:
    """The welfare and vectors of the best criteria, and a bound on the supremum of the design problem."""
    score, scale = Score.relaxation(market), cheapest_cost(market).effort_worth(market.discount)
    negligible = cheapest_cost(market).effort_worth(1) * NEGLIGIBLE
    partitions = ranked_partitions(audience, score, market.producers)
    welfare, vectors = largest_feasible(market, scale * market.mean_direction[None])
    queue: list[tuple[float, int, Pattern]] = []
    order = count()  # breaks ties in the queue, as patterns cannot be compared
    seen: set[bytes] = set()
    bound = welfare

    def queue_partition() -> None:
        if ranked := next(partitions, None):
            worth, labels = ranked
            heapq.heappush(queue, (-scale * worth, next(order), pattern_of(labels)))

    queue_partition()
    for _ in range(MOST_PATTERNS):
        if not queue or -queue[0][0] <= welfare + negligible:
            break
        *_, pattern = heapq.heappop(queue)
        most, candidate = solve_pattern(market, audience, pattern)
        welfare, vectors = max((welfare, vectors), largest_feasible(market, candidate), key=lambda found: found[0])
        if most <= welfare + negligible or realisable(audience.users, pattern):
            bound = max(bound, most)
        if pattern.sum() == len(pattern):  # nobody is tied, so it was a partition, and the next is due
            queue_partition()
        for worth, tied in _ties(audience, score, pattern, above=welfare / scale):
            if (key := tied.tobytes()) not in seen:
                seen.add(key)
                heapq.heappush(queue, (-scale * worth, next(order), tied))
    return welfare, vectors, max(bound, welfare, -queue[0][0] if queue else 0)


def _ties(audience: Audience, score: Score, pattern: Pattern, above: float) -> Iterator[tuple[float, Pattern]]:
    """The patterns worth more than `above` in which one more user is tied.

    Worth is convex in one user's split, so some way of untying a user never lowers it, and every pattern is reached
    through patterns worth at least as much. A producer that is nobody's sole favourite can be dropped at no loss.
    """
    users, weights = audience
    sole = pattern & (pattern.sum(axis=1, keepdims=True) == 1)
    gram, fractions = users @ users.T, score.best_fractions(pattern.shape[1])
    for user, producer in np.argwhere(sole & (sole.sum(axis=0) > 1)):
        rows = np.array(list(product([False, True], repeat=pattern.shape[1])))
        rows = rows[rows[:, producer] & (rows.sum(axis=1) > 1)]
        tied = np.repeat(pattern[None], len(rows), axis=0)
        tied[:, user] = rows
        arrivals = weights[:, None] * tied / tied.sum(axis=2, keepdims=True)
        worths = score(arrivals.sum(axis=1), (gram @ arrivals * arrivals).sum(axis=1)) @ fractions
        yield from zip(worths[worths > above], tied[worths > above], strict=True)
