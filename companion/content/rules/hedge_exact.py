"""Hedge's shares in whole-array sums: everyone's, and one producer's with its slope. Some producers may be out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from companion import budgets, require
from companion.content.market import Market
from companion.content.play.rounds import Mask, by_round, earlier_totals, stretches
from companion.content.search.problem import Slope
from companion.estimate import Array
from companion.learning import exponential_weights, scaled_lead
from companion.nash import MixedProfile

CHUNK_ENTRIES = 2**19  # these fit the processor's outer cache
CACHED_ENTRIES = 2**14  # and these its inner one
MOST_CASES = 50_000_000
FELT_ROUNDS = 300  # about how far a climb looks ahead


def nobody_is_removed(content: Array) -> Mask:
    return np.ones(content.shape[:-1], bool)


class Race(NamedTuple):
    """Hedge's settings in one market. `active(content)` says who is in, for content with one row a round."""

    market: Market
    rates: Array
    exploration: float
    active: Callable[[Array], Mask] = nobody_is_removed


def expect(race: Race, profile: Array) -> tuple[Array, Array]:
    """Shares (horizon, producers) and welfare (horizon,)."""
    market, content = race.market, by_round(profile)
    totals = earlier_totals(content)
    shares, welfare = np.zeros(content.shape[:2]), np.zeros(market.horizon)
    for rounds, active in stretches(race.active(content)):
        made, past = content[rounds, active], totals[rounds, active]
        if (past == past[:, :1]).all():  # equal records tie for every user, however many there are
            shares[rounds, active], welfare[rounds] = 1 / active.sum(), made.mean(axis=1) @ market.mean_user
            continue
        for some, users in _chunks(len(made), len(market.users), int(active.sum())):
            scores = past[some].transpose(1, 0, 2) @ market.users[users].T
            chances = exponential_weights(scores, race.rates[rounds][some, None], race.exploration)
            chances *= market.weights[users]
            shares[rounds][some, active] += chances.sum(axis=2).T
            welfare[rounds][some] += np.einsum("ptd,tpd->t", chances @ market.users[users], made[some])
    return shares, welfare


def _chunks(rounds: int, users: int, producers: int) -> Iterator[tuple[slice, slice]]:
    width = min(users, max(CHUNK_ENTRIES // producers, 1))
    height = max(CHUNK_ENTRIES // (width * producers), 1)
    for first in range(0, rounds, height):
        for user in range(0, users, width):
            yield slice(first, first + height), slice(user, user + width)


class Rivals:
    """All that matters of a producer's rivals: their softmax weight is a logistic function of the lead over the best.

    A case is one kind of user meeting one draw of the rivals' strategies.
    """

    def __init__(self, race: Race, profile: MixedProfile, player: int) -> None:
        market = self.market = race.market.distinct
        self.rates, self.exploration, self.active = race.rates, race.exploration, race.active
        draws = list(profile.replacing(player, profile.strategies[player][0]).outcomes())
        size = market.horizon * len(market.users) * len(draws)
        require.count("horizon × users × rivals' strategies, to look for deviations,", size, high=MOST_CASES)
        self.users = np.tile(market.users, (len(draws), 1))
        self.weights = np.outer([chance for chance, _ in draws], market.weights).ravel()
        self.leaders = np.zeros((market.horizon, len(self.weights)))  # the best rival's score
        self.crowds = np.zeros_like(self.leaders)  # the rivals' total weight, where the best one's is 1
        self.explored = np.zeros(market.horizon)  # the share that exploration brings
        for index, (chance, drawn) in enumerate(draws):
            rivals = by_round(np.delete(drawn, player, axis=0))
            active, totals = race.active(rivals), earlier_totals(rivals)
            self.explored += chance * self.exploration / (1 + active.sum(axis=1))
            for rounds, present in stretches(active):
                self._summarise(totals[rounds, present].transpose(1, 0, 2), rounds, index)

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
        parts = np.array_split(totals, 1 + len(totals) * len(self.weights) // CACHED_ENTRIES)
        reach = self.users @ line
        return np.concatenate([self._shares(self._softmax(part[:, None] * reach, round), round) for part in parts])

    @property
    def slope(self) -> Slope:
        entries = min(self.market.horizon, FELT_ROUNDS) * len(self.weights)
        return Slope(self._slope_at, budgets.CALL + budgets.ENTRY * entries)

    def _slope_at(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        totals = strategy[: rounds.start].sum(axis=0) + earlier_totals(strategy[rounds])
        softmax = self._softmax(totals @ self.users.T, rounds)
        slopes = (softmax * (1 - softmax) * self.weights) @ self.users * self.rates[rounds, None]
        return self._shares(softmax, rounds), (1 - self.exploration) * self.market.later_values(slopes)

    def useful_effort(self, line: Array) -> Array:
        """For each round, the effort along `line` beyond which more never pays: the softmax's slope is at most ¼."""
        market = self.market
        benefit = (1 - self.exploration) * (market.mean_user @ line) * market.later_values(self.rates) / 4
        return np.minimum(market.cost.effort_at_slope(benefit), market.affordable_effort)
