"""Who stays under a threshold, and the shortcuts of PunishUserUtility."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from companion import budgets, require
from companion.content.criteria.shares import favourites
from companion.content.market import Market
from companion.content.play.rounds import Mask, by_round, stretches
from companion.content.search.equilibria import EquilibriumSearch
from companion.content.search.problem import Problem
from companion.content.search.stops import best_stops, staying
from companion.estimate import Array
from companion.nash import Job, MixedProfile, Profile


@require.takes(Market)
def survivors(market: Market, threshold: float) -> int:
    """How many producers stay in a pure equilibrium when extra effort never pays.

    Args:
        market: A market under PunishHedge or PunishLinDirectionHedge, with equal costs.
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
