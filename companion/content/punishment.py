"""Algorithms 1 to 3: recommend only producers who have never fallen short of a standard."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion import require
from companion.content.algorithm import Algorithm
from companion.content.criteria.shares import SLACK, favourites
from companion.content.hedge import ExponentialWeights
from companion.content.market import Market
from companion.estimate import Array
from companion.learning import exponential_weights

Mask = NDArray[np.bool_]
LOWEST_THRESHOLD = 1e-6  # well clear of the slack allowed for rounding


class Roster(NamedTuple):
    algorithm: Punishment
    market: Market
    active: Mask
    totals: Array  # each producer's content so far, summed


class Punishment(Algorithm):
    """Removal for good after one failure. A variant says what complies, and how the survivors share the users."""

    compiled = False

    @abstractmethod
    def complies(self, market: Market, content: Array, producers: Any) -> Mask:
        """Whether each piece of content meets its producer's standard, give or take rounding."""

    @abstractmethod
    def share(self, state: Roster, round: int, user: int) -> Array:
        """The chances of the active producers."""

    def start(self, market: Market) -> Roster:
        return Roster(self, market, np.ones(market.producers, bool), np.zeros((market.producers, market.dimensions)))

    @staticmethod
    def choose(state: Roster, round: int, user: int) -> Array:
        chances = np.zeros(len(state.active))
        if state.active.any():
            chances[state.active] = state.algorithm.share(state, round, user)
        return chances

    @staticmethod
    def observe(state: Roster, round: int, content: Array) -> None:
        state.active[:] &= state.algorithm.complies(state.market, content, slice(None))
        state.totals[:] += content

    def active(self, market: Market, content: Array, producers: Any = slice(None)) -> Mask:
        """Who is still in at the start of each round, for content with rounds along the first axis."""
        clean = np.logical_and.accumulate(self.complies(market, content, producers))
        return np.concatenate([np.ones_like(clean[:1]), clean[:-1]])


@dataclass(frozen=True, eq=False)
class PunishLinDirectionHedge(Punishment, ExponentialWeights):
    """Algorithm 2: LinHedge among the producers whose content has always been good enough and on topic.

    Args:
        threshold: The least effort that keeps a producer in; at least 1e-6.
        direction: The one direction that content may take. It is scaled to unit length.
        learning_rate: A number, or one number a round.
        exploration: The chance of a uniform recommendation among the active producers.
    """

    threshold: float
    direction: ArrayLike
    learning_rate: ArrayLike
    exploration: float

    def __post_init__(self) -> None:
        super().__post_init__()
        direction = require.array("direction", self.direction, (None,), "(dimensions,)")
        if not direction.any():
            require.refuse("direction", self.direction, "other than all zero")
        direction = direction / direction.max()
        threshold = require.number("threshold", self.threshold, LOWEST_THRESHOLD)
        vars(self).update(threshold=threshold, direction=direction / np.linalg.norm(direction))

    def require_fit(self, market: Market) -> None:
        super().require_fit(market)
        require.array("direction", self.direction, (market.dimensions,), "(dimensions,)")

    def complies(self, market: Market, content: Array, producers: Any) -> Mask:
        effort = np.linalg.norm(content, axis=-1, keepdims=True)
        off_topic = np.abs(content - effort * np.asarray(self.direction)).max(axis=-1)
        return (effort[..., 0] >= self.threshold - SLACK) & (off_topic <= SLACK * np.maximum(effort[..., 0], 1))

    def share(self, state: Roster, round: int, user: int) -> Array:
        scores = state.totals[state.active] @ state.market.users[user]
        rates = np.asarray(self.learning_rate)
        return exponential_weights(scores, rates[round] if rates.ndim else rates, self.exploration)


@dataclass(frozen=True, eq=False)
class PunishHedge(PunishLinDirectionHedge):
    """Algorithm 1: Hedge among the producers whose effort has never been below `threshold`, in one dimension."""

    direction: ArrayLike = field(default=(1.0,), init=False, repr=False)

    def require_fit(self, market: Market) -> None:
        if market.dimensions != 1:
            require.refuse("the market's dimensions", market.dimensions, "1 (or use PunishLinDirectionHedge)")
        super().require_fit(market)


@dataclass(frozen=True, eq=False)
class PunishUserUtility(Punishment):
    """Algorithm 3: each producer promises a vector, gets the users who like it best, and must deliver as much.

    Args:
        criteria: The promises, shaped (producers, dimensions), such as `optimal_criteria(market).scaled(0.01)`.
    """

    criteria: Array

    def __post_init__(self) -> None:
        vars(self).update(criteria=require.array("criteria", self.criteria, (None, None), "(producers, dimensions)"))

    def cheapest(self, market: Market) -> Array:
        """Program (21): each producer's cheapest compliant content, their criterion's projection on the users' cone."""
        from scipy.optimize import nnls

        return np.array([nnls(market.users.T, criterion)[0] @ market.users for criterion in self.criteria])

    def require_fit(self, market: Market) -> None:
        require.array("criteria", self.criteria, (market.producers, market.dimensions), "(producers, dimensions)")

    def complies(self, market: Market, content: Array, producers: Any) -> Mask:
        surplus = content - self.criteria[producers]
        # Producers mostly repeat themselves, so a large audience is consulted once for each distinct surplus.
        distinct, index = np.unique(surplus.reshape(-1, market.dimensions), axis=0, return_inverse=True)
        worst = np.array([(market.users @ row).min() for row in distinct])
        return (worst >= -SLACK)[index].reshape(surplus.shape[:-1])

    def share(self, state: Roster, round: int, user: int) -> Array:
        return favourites(state.market.users[[user]], self.criteria[state.active])[0]


@require.takes(Market)
def survivors(market: Market, threshold: float) -> int:
    """How many producers stay in a pure equilibrium when extra effort never pays: as many as can break even."""
    cost = float(market.cost([require.number("threshold", threshold, 0, ends="()")]))
    return int(min(market.discount / max(cost, 1e-100) + 1e-9, market.producers))
