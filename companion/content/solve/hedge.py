"""A producer's choice under LinHedge, where the rivals matter only through one number a round and a user."""

from __future__ import annotations

import numpy as np

from companion import require
from companion.content.play.engine import by_round
from companion.content.play.full_information import HedgeEngine, earlier_totals, spells
from companion.content.solve.choice import Deviation, Findings
from companion.content.solve.climb import SmoothChoice
from companion.content.solve.grid import Grid
from companion.estimate import Array
from companion.learning import scaled_lead
from companion.nash import MixedProfile

MOST_CASES = 50_000_000


class HedgeChoice(SmoothChoice):
    """The producer's softmax weight is a logistic function of their lead over the best rival.

    A case is one kind of user meeting one draw of the rivals' strategies.
    """

    def __init__(self, engine: HedgeEngine, profile: MixedProfile, player: int) -> None:
        super().__init__(engine.market.distinct, profile, player)
        market, self.rates, self.exploration = self.market, engine.rates, engine.algorithm.exploration
        draws = list(profile.replacing(player, self.own).outcomes())
        size = market.horizon * len(market.users) * len(draws)
        require.count("horizon × users × rivals' strategies, to look for deviations,", size, high=MOST_CASES)
        self.users = np.tile(market.users, (len(draws), 1))
        self.weights = np.outer([chance for chance, _ in draws], market.weights).ravel()
        self.leaders = np.zeros((market.horizon, len(self.weights)))  # the best rival's score
        self.crowds = np.zeros_like(self.leaders)  # the rivals' total weight, where the best one's is 1
        self.explored = np.zeros(market.horizon)  # the share that exploration brings
        for index, (chance, drawn) in enumerate(draws):
            rivals = by_round(np.delete(drawn, player, axis=0))
            active, totals = engine.active(rivals), earlier_totals(rivals)
            self.explored += chance * self.exploration / (1 + active.sum(axis=1))
            for rounds, present in spells(active):
                self._summarise(totals[rounds, present].transpose(1, 0, 2), rounds, index)
        self.gradient_seconds = 1e-4 + 3e-8 * min(market.horizon, 300) * len(self.weights)

    def _summarise(self, totals: Array, rounds: slice, index: int) -> None:
        users = self.market.users.T
        cases = slice(index * users.shape[1], (index + 1) * users.shape[1])
        leaders, crowds = self.leaders[rounds, cases], self.crowds[rounds, cases]
        if (totals == totals[:1]).all():
            leaders[:], crowds[:] = totals[0] @ users, len(totals)
            return
        for rival in totals:  # one at a time, to keep memory flat in the number of producers
            np.maximum(leaders, rival @ users, out=leaders)
        for rival in totals:
            crowds += np.exp(scaled_lead(rival @ users - leaders, self.rates[rounds, None]))

    def _softmax(self, scores: Array, rounds: slice | int) -> Array:
        rivals = np.exp(scaled_lead(self.leaders[rounds] - scores, self.rates[rounds, None]))
        return 1 / (1 + self.crowds[rounds] * rivals)

    def _shares(self, softmax: Array, rounds: slice | int) -> Array:
        return (1 - self.exploration) * softmax @ self.weights + self.explored[rounds]

    def shares(self, strategy: Array) -> Array:
        totals = earlier_totals(strategy.swapaxes(0, -2)).swapaxes(0, -2)  # a stack of strategies works too
        return self._shares(self._softmax(totals @ self.users.T, slice(None)), slice(None))

    def shares_along(self, line: Array, round: int, totals: Array) -> Array:
        """The share in one round after each of several total efforts along `line`."""
        parts = np.array_split(totals, 1 + len(totals) * len(self.weights) // 2**14)  # each fits the cache
        reach = self.users @ line
        return np.concatenate([self._shares(self._softmax(part[:, None] * reach, round), round) for part in parts])

    def slope(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        totals = strategy[: rounds.start].sum(axis=0) + earlier_totals(strategy[rounds])
        softmax = self._softmax(totals @ self.users.T, rounds)
        slopes = (softmax * (1 - softmax) * self.weights) @ self.users * self.rates[rounds, None]
        return self._shares(softmax, rounds), (1 - self.exploration) * self.market.later_values(slopes)

    def useful_effort(self, line: Array) -> Array:
        """For each round, the effort along `line` beyond which more never pays: the softmax's slope is at most ¼."""
        market = self.market
        benefit = (1 - self.exploration) * (market.mean_user @ line) * market.later_values(self.rates) / 4
        return np.minimum(market.effort_for(benefit), market.affordable_effort)

    def bracket(self, grid: Grid, tolerance: float, deviations: list[Deviation]) -> Findings:
        """What a solved grid proves. One too coarse for the tolerance still bounds the gain, but counts as a search."""
        whole = len(self.support) > 1 and grid.rounds == self.market.horizon
        evidence = "bracket" if grid.error <= tolerance / 2 else "search"
        return Findings(deviations, evidence, grid.value + grid.error, grid.shortfalls.T if whole else None)  # type: ignore[arg-type]

    def search(self, tolerance: float, rng: np.random.Generator) -> Findings:
        users = self.market.users
        if len(users) > 1 or not (grid := Grid(self, users[0], 0.0, tolerance / 4)).affordable:
            return super().search(tolerance, rng)
        grid.solve()
        deviations = [self.climb(grid.best()), self.climb(grid.best_late()), *self.repairs()]
        if grid.rounds < self.market.horizon or grid.error > tolerance / 2:
            deviations += super().search(tolerance, rng).deviations
        return self.bracket(grid, tolerance, deviations)
