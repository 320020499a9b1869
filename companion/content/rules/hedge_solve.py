"""LinHedge's best responses and candidates: the closed form, then mixtures or uneven profiles."""

from collections.abc import Iterator

import numpy as np

from companion import budgets
from companion.content.rules.hedge_exact import Race, Rivals
from companion.content.rules.hedge_grid import Grid
from companion.content.search.climb import climb, climb_from_many_starts, repairs
from companion.content.search.equilibria import EquilibriumSearch
from companion.content.search.problem import Findings, Problem
from companion.content.search.tolerance import MIXED_TOLERANCE
from companion.estimate import Array
from companion.nash import Job, MixedProfile, Profile, double_oracle


def problem(race: Race, profile: MixedProfile, player: int, job: Job) -> Problem:
    """With one taste a grid covers every plan. Otherwise climb from many starts."""
    rivals = Rivals(race, profile, player)

    def search(problem: Problem) -> Findings:
        tastes, tolerance = rivals.market.users, problem.tolerance()
        if len(tastes) > 1 or not (grid := Grid(rivals, problem.support, tastes[0], 0.0, tolerance / 4)).fits:
            return climb_from_many_starts(problem)
        grid.solve()
        starts = grid.best(problem.own), grid.best_late(problem.own)
        deviations = [*(climb(problem, start) for start in starts), *repairs(problem)]
        if grid.rounds < race.market.horizon or grid.error > tolerance / 2:
            deviations += climb_from_many_starts(problem).deviations
        return grid.findings(deviations, tolerance)

    return Problem(rivals.market, profile, player, job, rivals.shares, search, rivals.slope, improve=climb)


def candidates(race: Race, symmetric: Array, search: EquilibriumSearch, start: Array | None) -> Iterator[Profile]:
    """`symmetric` is the only profile that can be a symmetric pure equilibrium."""
    market = race.market
    if start is not None:
        yield search.stationary(start)
    yield symmetric
    if market.producers == 2 and len(market.distinct.users) == 1:
        yield from _mixtures(race, search.job.tolerance or MIXED_TOLERANCE)
    # Two producers face the same marginal benefits, so with curved costs no other pure equilibrium exists.
    if market.producers > 2 or market.cost.linear:
        plausible = np.minimum(symmetric, market.affordable_effort[:, None])
        yield from map(search.stationary, search.uneven_starts(plausible))
        yield from map(search.stationary, search.take_turns(plausible, budgets.HEDGE_SWEEPS))


def _mixtures(race: Race, tolerance: float) -> Iterator[MixedProfile]:
    """Adding the rival's cost to each payoff changes no incentive, and makes the game constant-sum."""
    market, line = race.market, race.market.distinct.users[0]
    nothing = np.zeros(market.shape[1:])

    def against(strategies: Array, chances: Array) -> Rivals:
        return Rivals(race, MixedProfile([nothing[None], strategies], [[1], chances]), 0)

    def grid(strategies: Array, chances: Array, precision: float) -> Grid:
        return Grid(against(strategies, chances), nothing[None], line, 0.0, precision)

    def gains(strategy: Array, others: Array) -> Array:
        surplus = against(strategy[None], np.ones(1)).shares(others) - 0.5
        return (surplus - market.cost(others) + market.cost(strategy)) @ market.discounts

    def respond(strategies: Array, chances: Array, precision: float) -> Array:
        return grid(strategies, chances, precision).solve().best(nothing).strategy

    if grid(nothing[None], np.ones(1), tolerance).fits:
        targets = tolerance / 2.0 ** np.arange(1, budgets.MIXING_TARGETS + 1)
        steps = budgets.MIXING_STEPS.allows(market.horizon)
        for strategies, chances in double_oracle(nothing, gains, respond, targets, steps):
            yield MixedProfile([strategies] * 2, [chances] * 2)
