"""A climb for noisy slopes that change too fast for steps towards the first-order conditions, which would overshoot."""

from collections.abc import Callable, Sequence

import numpy as np

from companion.content.cost import TINY
from companion.content.market import Market
from companion.content.search.openings import best_content, working
from companion.estimate import Array

FIRST_STRIDE, LEAST_START = 0.3, 0.05  # of the number that moves, or of this share of the most that could pay
LONGER, SHORTER = 1.2, 0.6
PROBE = 1.5  # times the own effort, to see how the best reply answers
OVERREACTION = 0.5  # as a share of that change; at 1, full steps stop converging


def overshoots(market: Market, benefits: Callable[[Array], Array], own: Array, rng: np.random.Generator) -> bool:
    """Whether marginal benefits change too fast for marginal costs. `benefits` draws from `rng`."""
    if market.cost.linear:
        return True
    probe, luck = PROBE * own + working(market, LEAST_START) * (not own.any()), rng.bit_generator.state
    before, after = (best_content(market, benefits(strategy)) for strategy in (own, probe))
    rng.bit_generator.state = luck  # asking changes no seeded result where the answer is no
    moved, answered = (market.discounts @ (change**2).sum(axis=1) for change in (probe - own, after - before))
    return bool(answered > OVERREACTION**2 * moved)


def feel_uphill(markets: Sequence[Market], benefits: Callable[[Array], Array], start: Array, steps: int) -> Array:
    """Move each number by a stride of its own, which grows while its slope keeps its sign and shrinks when it turns.

    This is Riedmiller and Braun's Rprop, which needs no model of the curvature. `start` holds one strategy for each of
    `markets`, which have their producers' costs, and `benefits` gives the marginal benefits of such a stack.
    """
    most = np.array([market.affordable_effort for market in markets])[..., None]
    plans, last = start, np.zeros(start.shape)
    strides = FIRST_STRIDE * np.maximum(start, LEAST_START * most)
    for _ in range(steps):
        earned, efforts = benefits(plans), np.linalg.norm(plans, axis=-1, keepdims=True)
        costs = np.array([market.cost.slope(effort) for market, effort in zip(markets, efforts, strict=True)])
        # At zero the cost rises along whichever direction is taken, and the useful one is the benefit's.
        heading = np.where(efforts > 0, plans, np.maximum(earned, TINY))
        signs = np.sign(earned - costs * heading / np.hypot.reduce(heading, axis=-1, keepdims=True))
        signs[(plans == 0) & (signs < 0)] = 0
        strides = strides * np.select([signs * last > 0, signs * last < 0], [LONGER, SHORTER], 1)
        plans, last = np.clip(plans + signs * strides, 0, most), signs
    return plans
