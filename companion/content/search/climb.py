"""Local search for a best response, where payoffs are exact and have a slope."""

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.content.search.openings import HARD, openings, suspect_rounds, working
from companion.content.search.problem import Deviation, Findings, Problem, lookahead
from companion.estimate import Array

NEGLIGIBLE = 1e-10  # rounds that are together worth less are left as they are
STOPPING = {"ftol": 1e-13, "gtol": 1e-7}  # as close to rounding as the optimiser gets reliably
LINE_STEPS = 20  # SciPy's own default


def climb(
    problem: Problem, start: Deviation, line: Array | None = None, floor: float = 0, stop: int | None = None
) -> Deviation:
    """Improve a whole strategy from its `first` round to `stop`, optionally along `line` and above `floor`."""
    from scipy.optimize import minimize

    market, slope, first, strategy = problem.market, problem.slope, start.first, start.strategy.copy()
    assert slope
    last = min(first + lookahead(market, NEGLIGIBLE), market.horizon)
    free = slice(first, last if stop is None else min(stop, last))
    if free.stop <= first:
        return start
    basis = np.eye(market.dimensions) if line is None else line[None]
    discounts = market.discounts[: last - first]
    # In these units the discounted cost curves equally in every round, which the optimiser needs.
    units = np.sqrt(discounts[: free.stop - first, None]) * np.ones(len(basis))
    ceilings = np.maximum(market.affordable_effort[free, None], floor) * units
    best_value, best = -np.inf, strategy[free].copy()

    def loss(point: Array) -> tuple[float, Array]:
        nonlocal best_value, best
        problem.tried += 1
        strategy[free] = content = point.reshape(units.shape) / units @ basis
        shares, benefits = slope.at(strategy, slice(first, last))
        efforts = np.minimum(np.linalg.norm(content, axis=1, keepdims=True), market.cost.largest_effort)
        value = float(discounts @ shares - discounts[: len(content)] @ market.cost.of_effort(efforts[:, 0]))
        if value > best_value:
            best_value, best = value, content
        # At zero the cost rises along whichever direction is taken, and the useful one is the benefit's.
        benefits = benefits[: len(content)]
        heading = np.where(efforts > 0, content, np.maximum(benefits, 1e-150))
        heading /= np.hypot.reduce(heading, axis=1, keepdims=True)
        return -value, ((market.cost.slope(efforts) * heading - benefits) @ basis.T * units).ravel()

    steps = budgets.CLIMB_STEPS.allows(slope.seconds)
    with np.errstate(under="ignore"):
        minimize(
            loss,
            np.clip(strategy[free] @ basis.T * units, floor * units, ceilings).ravel(),
            jac=True,
            method="L-BFGS-B",
            bounds=np.column_stack([floor * units.ravel(), ceilings.ravel()]),
            options={**STOPPING, "maxfun": steps, "maxls": min(steps, LINE_STEPS)},
        )
    strategy[free] = best
    return Deviation(first, strategy)


def late_starts(market: Market) -> list[int]:
    """Rounds that a search from round 1 would neglect, since discounting hides them."""
    fading = lookahead(market, budgets.LATE_START_FADE / (1 - market.discount))
    stride = max(fading, market.horizon // budgets.LATE_STARTS)
    return list(range(stride, market.horizon - 1, stride))


def repairs(problem: Problem) -> list[Deviation]:
    """Climbs from the rounds whose first-order conditions fail most."""
    suspects = suspect_rounds(problem.market, problem.own, problem.benefits(problem.own), budgets.REPAIRS)
    return [climb(problem, Deviation(first, problem.own)) for first in suspects]


def climb_from_many_starts(problem: Problem) -> Findings:
    """Climb from the own strategy, from the best openings, and from giving up or working hard late in the game."""
    assert problem.slope
    market, count = problem.market, budgets.CLIMBS.allows(problem.slope.seconds)
    strategies = openings(market, problem.profile, problem.player, problem.job.rng)
    ranked = sorted(strategies, key=lambda strategy: -problem.values(strategy)[0])
    starts = [Deviation(0, strategy) for strategy in [problem.own, *ranked[:count]]]
    for first in late_starts(market)[:count]:
        starts += [problem.switching(first, working(market, share)) for share in (0, HARD)]
    return Findings([*(climb(problem, start) for start in starts), *repairs(problem)])
