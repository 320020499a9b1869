"""A proof that a pure profile is an equilibrium, at rates so low that every producer's payoff is concave enough.

Change a producer's posts by δ. The share lies at most Σ temptation × |δ|² above its tangent, and the cost at least
Σ stiffness × |δ|² above its own. If the first-order conditions miss by r, no change gains more than the sum over the
rounds of |r|² / (4 × (stiffness - temptation)), discounted.
"""

import numpy as np

from companion.content.contest.expect import benefits
from companion.content.contest.quadrature import FINE
from companion.content.contest.settings import Contest
from companion.content.search.tolerance import ROUNDING
from companion.estimate import Array


def proves(contest: Contest, profile: Array) -> bool:
    """Whether nobody can gain more than rounding, from any round on. False proves nothing."""
    market, efforts, temptations = contest.market, np.linalg.norm(profile, axis=-1), _temptations(contest)
    owns = [contest.as_producer(producer) for producer in range(market.producers)]
    stiffnesses = np.array([_stiffnesses(own, effort) for own, effort in zip(owns, efforts, strict=True)])
    if not (stiffnesses > temptations).all():
        return False
    slopes = np.array([own.market.cost.slope(effort) for own, effort in zip(owns, efforts, strict=True)])
    misses = benefits(contest, profile, FINE) - profile * (slopes / np.where(efforts > 0, efforts, 1))[..., None]
    gains = (misses**2).sum(axis=-1) / (4 * (stiffnesses - temptations))
    return bool(market.present_values(gains.T).max() <= ROUNDING)


def _temptations(contest: Contest) -> Array:
    """Cauchy and Schwarz split the square of the remembered change among the posts that make it up."""
    market, root = contest.market, np.sqrt(contest.market.discount)
    spread = np.linalg.eigvalsh(market.second_moment)[-1]
    total = contest.memory.credited(np.ones(market.horizon), root)[0]
    later_squares = contest.memory.credited(contest.rates**2, root)
    return (1 - contest.exploration) * contest.sharpest * spread * total * later_squares / 2


def _stiffnesses(contest: Contest, efforts: Array) -> Array:
    """Infinite in a round in which nothing is made and nothing could pay."""
    cost, widest = contest.market.cost, np.maximum(efforts, contest.useful_effort(contest.market.agreement))
    with np.errstate(divide="ignore", invalid="ignore"):
        # Below the exponent 2 the cost flattens, so it is measured at the most that any best response spends.
        stiffness = cost.bend(widest) / 2 if cost.exponent < 2 else cost.bend(efforts) / (2 * (cost.exponent - 1))
    return np.where(widest > 0, stiffness, np.inf)
