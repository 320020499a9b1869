"""Where to look for a better plan against rivals who mix. Payoffs then have many hills, of nearly one height."""

from collections.abc import Callable, Sequence

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.content.search.plans import group_directions
from companion.content.search.problem import Deviation
from companion.estimate import Array
from companion.nash import MixedProfile

Ranked = list[tuple[float, Array]]  # plans with their values, the best first
SCATTER = 0.5  # of the logarithm of a round's effort, in a plan that is varied
NEAR_COPY = 0.02  # of the most effort that could pay


def starts_around(
    market: Market,
    profile: MixedProfile,
    player: int,
    rank: Callable[[Sequence[Array]], Ranked],
    count: int,
    rng: np.random.Generator,
    suggestions: Sequence[Array] = (),
) -> list[Array]:
    """Up to half are own plans, a quarter the best suggestions or variations on anyone's, and the rest at random."""
    odds = np.sqrt(profile.probabilities[player])  # a rare plan is nearly as likely to be misplaced as a common one
    in_use = rng.choice(profile.strategies[player], min(count // 2, len(odds)), replace=False, p=odds / odds.sum())
    varied = variations(market, np.concatenate(profile.strategies), budgets.VARIATIONS_A_CLIMB * count, rng)
    best = apart(market, rank([*varied, *suggestions]))[: count // 4]
    return [*in_use, *(plan for _, plan in best), *varied][:count]


def variations(market: Market, plans: Array, count: int, rng: np.random.Generator) -> Array:
    """Starts for a climb: two plans spliced or averaged, one with other efforts or another direction, or a new one."""
    directions, found = group_directions(market), []
    for _ in range(count):
        one, other = plans[rng.integers(len(plans), size=2)]
        direction, cut = directions[rng.integers(len(directions))], int(rng.integers(market.horizon))
        fresh = rng.random() ** 2 * market.affordable_effort[:, None] * direction  # mostly well below the most
        options = [
            Deviation(cut, other).applied_to(one),
            (one + other) / 2,
            one * rng.lognormal(0, SCATTER, (market.horizon, 1)),
            np.linalg.norm(one, axis=1, keepdims=True) * direction,
            Deviation(cut, fresh).applied_to(one),
            Deviation(cut, 0 * one).applied_to(fresh),
            fresh,
        ]
        found.append(options[rng.integers(len(options))])
    return np.array(found)


def apart(market: Market, plans: Ranked) -> Ranked:
    """The plans without the near copies of better ones."""
    kept: Ranked = []
    reach = (NEAR_COPY * market.affordable_effort[0]) ** 2
    for value, plan in plans:
        if all(market.discounts @ ((plan - other) ** 2).sum(axis=1) > reach for _, other in kept):
            kept.append((value, plan))
    return kept
