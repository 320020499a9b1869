"""Best responses and candidates under punishment: comply for some rounds, then give up."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np

from companion import budgets, require
from companion.content.criteria.shares import favourites
from companion.content.market import Market
from companion.content.play.rounds import Mask, by_round, stretches
from companion.content.rules.hedge_exact import Race, Rivals
from companion.content.rules.hedge_grid import Grid
from companion.content.rules.hedge_proof import symmetric_effort
from companion.content.search.climb import climb
from companion.content.search.equilibria import EquilibriumSearch
from companion.content.search.openings import suspect_rounds
from companion.content.search.problem import Deviation, Findings, Problem
from companion.estimate import Array
from companion.nash import Job, MixedProfile, Profile


@require.takes(Market)
def survivors(market: Market, threshold: float) -> int:
    """How many producers stay in a pure equilibrium when extra effort never pays.

    Args:
        market: A market under PunishHedge or PunishLinDirectionHedge.
        threshold: The effort that keeps a producer in; above 0.

    Returns:
        As many as can break even, up to all.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=10, horizon=5, discount=0.9, cost_exponent=2)
        >>> content.bounds.survivors(market, threshold=0.5)
        3
    """
    cost = float(market.cost.of_effort(require.number("threshold", threshold, 0, ends="()")))
    return int(min(market.discount / max(cost, 1e-100) + 1e-9, market.producers))


def best_stops(problem: Problem, cheapest: Array) -> Findings:
    """The exact best response when doing more than the least that complies never pays."""
    market = problem.market
    compliant = np.tile(cheapest, (market.horizon, 1))
    cost, shares = float(market.cost(cheapest)), problem.shares(compliant).tolist()
    values, worth_staying = [0.0] * (market.horizon + 1), np.zeros(market.horizon, bool)
    for round in reversed(range(market.horizon)):
        staying = market.discount * values[round + 1] - cost
        values[round], worth_staying[round] = shares[round] + max(staying, 0), staying > 0

    def plan(first: int) -> Deviation:
        last = first + worth_staying[first:].argmin()
        return Deviation(first, compliant * (np.arange(market.horizon) < last)[:, None])

    # A producer who is out has no share, and can at best make nothing.
    still_in = np.array([problem.shares(own) > 0 for own in problem.support])
    shortfalls = still_in * values[:-1] - [problem.values(own) for own in problem.support]
    worst = int(shortfalls.max(axis=0).argmax())
    deviations = [plan(0), plan(worst), Deviation(worst, np.zeros_like(compliant))]
    return Findings(deviations, "proof", values[0], shortfalls)


def staying(market: Market, content: Array) -> Array:
    """The profile that makes `content` until the last round, in which nothing is left to earn."""
    return content * (np.arange(market.horizon) < market.horizon - 1)[:, None]


def hedge_problem(race: Race, line: Array, threshold: float, profile: MixedProfile, player: int, job: Job) -> Problem:
    """Under the punishing Hedges, where compliant content lies along `line`."""
    rivals = Rivals(race, profile, player)

    def shares(strategy: Array) -> Array:
        return rivals.shares(strategy) * race.active(strategy)

    @cache
    def stops() -> Findings:
        return best_stops(problem, threshold * line)

    def polish(deviation: Deviation) -> Deviation:
        if race.active(deviation.strategy).all():
            return climb(problem, deviation, line, threshold, stop=race.market.horizon - 1)
        return deviation  # the slope takes no account of a removal

    def improve(problem: Problem, start: Deviation) -> Deviation:
        least = stops().deviations[0].strategy
        options = (
            start._replace(strategy=plan).applied_to(start.strategy) for plan in (start.strategy, least, 0 * least)
        )
        polished = (polish(Deviation(start.first, option)) for option in options)
        return max(polished, key=lambda option: problem.values(option.strategy)[start.first])

    def search(problem: Problem) -> Findings:
        if (rivals.useful_effort(line) <= threshold).all():
            return stops()
        # Below the threshold's marginal cost, a benefit leaves effort at the threshold.
        binding = np.maximum(problem.benefits(problem.own) @ line, race.market.cost.slope(threshold))[:, None] * line
        suspects = suspect_rounds(problem.market, problem.own, binding, budgets.REPAIRS)
        starts = [Deviation(first, problem.own) for first in suspects]
        grid = Grid(rivals, problem.support, line, threshold, problem.tolerance() / 4)
        if grid.fits:
            starts += [grid.solve().best(problem.own), grid.best_late(problem.own)]
        starts += stops().deviations[:2]
        deviations = [*stops().deviations, *(polish(problem.switching(*start)) for start in starts)]
        return grid.findings(deviations, problem.tolerance()) if grid.fits else Findings(deviations)

    problem = Problem(rivals.market, profile, player, job, shares, search, rivals.slope, improve)
    return problem


def hedge_candidates(
    race: Race, line: Array, threshold: float, search: EquilibriumSearch, start: Array | None
) -> Iterator[Profile]:
    """As many producers stay as can break even. Failing that they take turns, since no slope is of use."""
    market, most = race.market, survivors(race.market, threshold)
    if start is not None:
        yield from search.take_turns(start, budgets.PUNISHMENT_SWEEPS)
    for stayers in range(most, max(most - budgets.FEWER_STAYERS, 0), -1):
        effort = symmetric_effort(market, race.rates, race.exploration, stayers, float(market.mean_user @ line))
        effort = np.maximum(np.minimum(effort, market.affordable_effort), threshold)
        yield staying(market, np.multiply.outer(np.outer(np.arange(market.producers) < stayers, effort), line))
    yield np.zeros(market.shape)
    yield from search.take_turns(np.zeros(market.shape), budgets.PUNISHMENT_SWEEPS)


class Promises:
    """PunishUserUtility in one market. Its recommendations depend only on who is still in."""

    def __init__(self, market: Market, rule: Any) -> None:
        self.market, self.rule = market, rule
        self._audiences: dict[bytes, tuple[Array, Array]] = {}
        self._presence: tuple[MixedProfile, MixedProfile] | None = None

    @cached_property
    def cheapest(self) -> Array:
        return self.rule.cheapest(self.market)

    def audiences(self, active: Mask) -> tuple[Array, Array]:
        """Each producer's share of the users, and those users' weighted sum, when `active` are in."""
        if (key := active.tobytes()) not in self._audiences:
            market = self.market
            served = favourites(market.users, self.rule.criteria[active]).T * market.weights
            masses, moments = np.zeros(market.producers), np.zeros((market.producers, market.dimensions))
            masses[active], moments[active] = served.sum(axis=1), served @ market.users
            self._audiences[key] = masses, moments
        return self._audiences[key]

    def presence(self, profile: MixedProfile) -> MixedProfile:
        """The profile with, in place of each strategy, the rounds for which it stays in."""
        if self._presence is None or self._presence[0] is not profile:
            plans = enumerate(profile.strategies)
            active = [self.rule.active(self.market, by_round(strategies), producer).T for producer, strategies in plans]
            self._presence = profile, MixedProfile(active, profile.probabilities)
        return self._presence[1]

    def expect(self, profile: Array) -> tuple[Array, Array]:
        content = by_round(profile)
        shares, welfare = np.zeros(content.shape[:2]), np.zeros(len(content))
        for rounds, active in stretches(self.rule.active(self.market, content)):
            shares[rounds], moments = self.audiences(active)
            welfare[rounds] = np.einsum("tpd,pd->t", content[rounds], moments)
        return shares, welfare

    def problem(self, profile: MixedProfile, player: int, job: Job) -> Problem:
        offered = np.zeros(self.market.horizon)
        for chance, active in self.presence(profile).replacing(player, np.ones(self.market.horizon)).outcomes():
            for rounds, present in stretches(active.T > 0):
                offered[rounds] += chance * self.audiences(present)[0][player]

        def shares(strategy: Array) -> Array:
            return offered * self.rule.active(self.market, strategy, player)

        return Problem(self.market, profile, player, job, shares, lambda own: best_stops(own, self.cheapest[player]))

    def candidates(self, search: EquilibriumSearch, start: Array | None) -> Iterator[Profile]:
        """Everyone complies as cheaply as they can, unless some would rather leave."""
        if start is not None:
            yield from search.take_turns(start, budgets.PUNISHMENT_SWEEPS)
        everyone = staying(self.market, self.cheapest[:, None])
        yield everyone
        yield from search.take_turns(everyone, budgets.PUNISHMENT_SWEEPS)
