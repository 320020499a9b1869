"""Algorithms 1 to 3: recommend only producers who have never fallen short of a standard."""

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.content.algorithm import Algorithm
from companion.content.contest.settings import Contest, Standard
from companion.content.contest.shortcuts import contest_shortcuts
from companion.content.criteria.shares import SLACK, favourites
from companion.content.market import Market
from companion.content.play.rounds import Mask
from companion.content.rules import punishment_solve
from companion.content.rules.hedge import ExponentialWeights
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array
from companion.learning import exponential_weights

LOWEST_THRESHOLD = 1e-6  # well clear of the slack allowed for rounding


class PunishmentState(NamedTuple):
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
    def share(self, state: PunishmentState, round: int, user: int) -> Array:
        """The chances of the active producers."""

    def start(self, market: Market) -> PunishmentState:
        return PunishmentState(
            self, market, np.ones(market.producers, bool), np.zeros((market.producers, market.dimensions))
        )

    @staticmethod
    def choose(state: PunishmentState, round: int, user: int) -> Array:
        chances = np.zeros(len(state.active))
        if state.active.any():
            chances[state.active] = state.algorithm.share(state, round, user)
        return chances

    @staticmethod
    def observe(state: PunishmentState, round: int, content: Array) -> None:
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

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> rule = content.PunishLinDirectionHedge(0.5, [3, 4], learning_rate=0.1, exploration=0.1)
        >>> content.Game(market, rule).solve().profile[0, 0].round(3)
        array([0.3, 0.4])
        >>> rule.complies(market, [[0.6, 0.8], [0.8, 0.6]], slice(None)), rule.share(rule.start(market), 0, 0)
        (array([ True, False]), array([0.5, 0.5]))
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
        """Whether posts are good enough and on topic.

        Args:
            market: The market.
            content: Posts of any leading shape, with dimensions along the last axis.
            producers: Who made them: a number, or `slice(None)` if the axis before the last runs over everyone.

        Returns:
            True or False for each post, give or take rounding.
        """
        effort = np.linalg.norm(content, axis=-1, keepdims=True)
        off_topic = np.abs(content - effort * np.asarray(self.direction)).max(axis=-1)
        return (effort[..., 0] >= self.threshold - SLACK) & (off_topic <= SLACK * np.maximum(effort[..., 0], 1))

    def share(self, state: PunishmentState, round: int, user: int) -> Array:
        """Hedge among the survivors.

        Args:
            state: What `start` returned, with at least one producer still in.
            round: The round, from 0.
            user: Who has arrived.

        Returns:
            One chance for each producer who is still in.
        """
        scores = state.totals[state.active] @ state.market.users[user]
        rates = np.asarray(self.learning_rate)
        return exponential_weights(scores, rates[round] if rates.ndim else rates, self.exploration)

    def shortcuts(self, market: Market) -> Shortcuts:
        standard = Standard(np.asarray(self.direction), self.threshold, partial(self.active, market))
        return contest_shortcuts(Contest(market, self.rates(market.horizon), self.exploration, standard=standard))


@dataclass(frozen=True, eq=False)
class PunishHedge(PunishLinDirectionHedge):
    """Algorithm 1: Hedge among the producers whose effort has never been below `threshold`, in one dimension.

    Args:
        threshold: The least effort that keeps a producer in; at least 1e-6.
        learning_rate: A number, or one number a round.
        exploration: The chance of a uniform recommendation among the active producers.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> content.Game(market, content.PunishHedge(0.5, 0.1, 0.1)).solve().profile[0, :, 0]
        array([0.5, 0.5, 0. ])
    """

    direction: ArrayLike = field(default=(1.0,), init=False, repr=False)

    shortcuts = PunishLinDirectionHedge.shortcuts  # they are never inherited

    def require_fit(self, market: Market) -> None:
        if market.dimensions != 1:
            require.refuse("the market's dimensions", market.dimensions, "1 (or use PunishLinDirectionHedge)")
        super().require_fit(market)


@dataclass(frozen=True, eq=False)
class PunishUserUtility(Punishment):
    """Algorithm 3: each producer promises a vector, gets the users who like it best, and must deliver as much.

    Args:
        criteria: The promises, shaped (producers, dimensions), such as `optimal_criteria(market).scaled(0.01)`.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> rule = content.PunishUserUtility([[0.5, 0], [0, 0.5]])
        >>> game = content.Game(market, rule)
        >>> game.average_welfare(game.solve().profile), rule.cheapest(market)[0].round(3)
        (Estimate(0.5, exact), array([0.5, 0. ]))
        >>> rule.complies(market, [[0.6, 0], [0.6, 0]], slice(None)), rule.share(rule.start(market), 0, 1)
        (array([ True, False]), array([0., 1.]))
    """

    criteria: Array

    def __post_init__(self) -> None:
        vars(self).update(criteria=require.array("criteria", self.criteria, (None, None), "(producers, dimensions)"))

    def cheapest(self, market: Market) -> Array:
        """Program (21): each producer's cheapest compliant content.

        Args:
            market: Its users decide what counts as keeping a promise.

        Returns:
            Each criterion's projection on the users' cone, shaped (producers, dimensions).
        """
        if market.dimensions == 2:
            return np.array([_nearest_in_wedge(market.users, criterion) for criterion in self.criteria])
        from scipy.optimize import nnls

        return np.array([nnls(market.users.T, criterion)[0] @ market.users for criterion in self.criteria])

    def require_fit(self, market: Market) -> None:
        require.array("criteria", self.criteria, (market.producers, market.dimensions), "(producers, dimensions)")

    def complies(self, market: Market, content: Array, producers: Any) -> Mask:
        """Whether posts give every user at least what was promised.

        Args:
            market: The market.
            content: Posts of any leading shape, with dimensions along the last axis.
            producers: Who made them: a number, or `slice(None)` if the axis before the last runs over everyone.

        Returns:
            True or False for each post, give or take rounding.
        """
        surplus = content - self.criteria[producers]
        # Producers mostly repeat themselves, so a large audience is consulted once for each distinct surplus.
        distinct, index = np.unique(surplus.reshape(-1, market.dimensions), axis=0, return_inverse=True)
        worst = np.array([(market.users @ row).min() for row in distinct])
        return (worst >= -SLACK)[index].reshape(surplus.shape[:-1])

    def share(self, state: PunishmentState, round: int, user: int) -> Array:
        """The user goes to the survivor whose promise they like best.

        Args:
            state: What `start` returned, with at least one producer still in.
            round: The round, from 0.
            user: Who has arrived.

        Returns:
            One chance for each producer who is still in.
        """
        return favourites(state.market.users[[user]], self.criteria[state.active])[0]

    def shortcuts(self, market: Market) -> Shortcuts:
        promises = punishment_solve.Promises(market, self)
        return Shortcuts(expect=promises.expect, problem=promises.problem, candidates=promises.candidates, tested=True)


def _nearest_in_wedge(users: Array, criterion: Array) -> Array:
    """In the plane the users' cone is a wedge, and a criterion outside it is projected on the nearer edge."""
    angles, own = np.arctan2(users[:, 1], users[:, 0]), np.arctan2(criterion[1], criterion[0])
    if angles.min() <= own <= angles.max():
        return criterion
    edge = users[np.abs(angles - own).argmin()]
    return (edge @ criterion) * edge
