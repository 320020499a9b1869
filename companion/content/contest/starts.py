"""Plans for a climb to start from. A good reply is mostly a plan in use, changed a little or joined to another."""

import numpy as np
from numpy.typing import NDArray

from companion.content.contest.settings import Contest
from companion.content.search.plans import group_directions
from companion.estimate import Array

Indices = NDArray[np.intp]


def fresh_plans(contest: Contest, count: int, rng: np.random.Generator) -> Array:
    """Plans that owe nothing to those in use. They court some group of tastes, at any strength, and some stop early."""
    market, rounds = contest.market, np.arange(contest.market.horizon)[:, None]
    groups = group_directions(market)
    blends = rng.dirichlet(np.full(len(market.users), 0.5), count) @ market.users
    directions = np.where(rng.random((count, 1)) < 0.5, groups[rng.integers(len(groups), size=count)], blends)
    floor = contest.standard.floor if contest.standard else 0
    efforts = np.maximum(contest.useful_effort(1.0)[:, None] * rng.random(count) ** 2, floor)
    efforts *= rounds < rng.integers(1, 2 * market.horizon, count)
    plans = efforts[..., None] * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    plans[:, 0] = 0  # doing nothing is always tried
    return allowed(contest, plans)


def allowed(contest: Contest, plans: Array) -> Array:
    """Under a standard, turn every post that is made into one that meets it."""
    if not contest.standard:
        return plans
    efforts = np.linalg.norm(plans, axis=-1, keepdims=True)
    return np.where(efforts > 0, np.maximum(efforts, contest.standard.floor), 0) * contest.standard.line


def spliced(heads: Array, tails: Array, firsts: Indices) -> Array:
    """Plans that follow `heads` until round `firsts`, and `tails` from then on."""
    return np.where((np.arange(len(heads))[:, None] < firsts)[..., None], heads, tails)


def varied(contest: Contest, pool: Array, count: int, rng: np.random.Generator) -> Array:
    """A fresh plan, one of `pool` made stronger or weaker, or two of them joined: a third of each."""

    def picked() -> Array:
        return pool[:, rng.integers(pool.shape[1], size=count)]

    kinds = (np.arange(count) % 3)[:, None]
    joined = spliced(picked(), picked(), rng.integers(len(pool), size=count))
    scaled = picked() * rng.lognormal(0, 0.3, (count, 1))
    return allowed(contest, np.select([kinds == 0, kinds == 1], [fresh_plans(contest, count, rng), scaled], joined))
