"""Ranking: LinHedge with a memory that can fade, and a feed with several places."""

from dataclasses import dataclass
from functools import partial
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.content.contest.expect import attention
from companion.content.contest.memory import Memory
from companion.content.contest.settings import FASTEST, Contest
from companion.content.contest.shortcuts import contest_shortcuts
from companion.content.market import Market
from companion.content.rules import hedge_proof
from companion.content.rules.hedge import ExponentialWeights
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array

MOST_SLOTS = 100  # the work grows with their square
MOST_SLATES = 1e300  # ways to choose who fills them, which must be a floating-point number
ROUNDING = 1e-9


class RankingState(NamedTuple):
    users: Array
    rates: Array
    exploration: float
    slots: Array
    weights: Array  # of each row of `recent`
    fading: float  # what the oldest row keeps of itself in a round
    recent: Array  # everyone's posts, the latest first; with a fading memory, one row that sums them all


@dataclass(frozen=True, eq=False)
class Ranking(ExponentialWeights):
    """Score each producer by what their remembered posts are worth to this user, add noise, and fill the places.

    The noise is standard Gumbel, and is added to the score times the rate. A producer's share is the attention that
    they can expect. With the defaults this is `LinHedge`.

    Args:
        learning_rate: A number, or one number a round.
        exploration: The chance of a random order instead.
        memory: A number ρ from 0 to 1, so that the last post counts 1, the one before ρ, then ρ², and so on. Or one
            weight for each age, the last post first: `[1, 1, 1]` is a window of three. Older posts count for nothing.
        slots: The attention that each place gets, the top first. It never rises, and sums to at most 1. At most 100
            places; those beyond the number of producers stay empty.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=3, horizon=4, discount=0.9, cost_exponent=2, cost_scale=[1, 1, 2])
        >>> feed = content.Ranking(0.5, exploration=0.1, memory=0.5, slots=[0.7, 0.3])
        >>> content.Game(market, feed).solve().profile[:, 0, 0].round(3)
        array([0.058, 0.058, 0.029])
    """

    learning_rate: ArrayLike
    exploration: float
    memory: ArrayLike = 1
    slots: ArrayLike = (1,)

    compiled = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if np.isscalar(self.memory) or self.memory is None:
            vars(self).update(memory=require.number("memory", self.memory, 0, 1))
        else:
            vars(self).update(memory=require.array("memory", self.memory, (None,), "(ages,), or be one number", 0, 1e6))
        slots = require.array("slots", self.slots, (None,), "(places,), with one share of attention a place")
        require.count("the number of slots", len(slots), high=MOST_SLOTS)
        if (np.diff(slots) > 0).any() or not 0 < slots.sum() <= 1 + ROUNDING:
            require.refuse(
                "slots", slots.tolist(), "shares of attention that never rise, with a sum above 0 and at most 1"
            )
        vars(self).update(slots=slots)

    def require_fit(self, market: Market) -> None:
        super().require_fit(market)
        places = len(self._filled(market))
        if comb(market.producers, places) > MOST_SLATES:
            require.refuse("the number of slots", places, f"smaller for {market.producers:,} producers")

    def start(self, market: Market) -> RankingState:
        memory = np.asarray(self.memory)
        weights, fading = (memory[: market.horizon], 0.0) if memory.ndim else (np.ones(1), float(memory))
        recent = np.zeros((len(weights), market.producers, market.dimensions))
        rates = np.minimum(self.rates(market.horizon), FASTEST)
        return RankingState(market.users, rates, self.exploration, self._filled(market), weights, fading, recent)

    @staticmethod
    def choose(state: RankingState, round: int, user: int) -> Array:
        scores = state.rates[round] * (state.weights @ (state.recent @ state.users[user]))
        ranked, shuffled = attention(scores, state.slots)[0], state.slots.sum() / len(scores)
        return (1 - state.exploration) * ranked + state.exploration * shuffled

    @staticmethod
    def observe(state: RankingState, round: int, content: Array) -> None:
        state.recent[1:] = state.recent[:-1]
        state.recent[0] = state.fading * state.recent[0] + content

    def shortcuts(self, market: Market) -> Shortcuts:
        memory = Memory(self.memory)  # type: ignore[arg-type]
        contest = Contest(market, self.rates(market.horizon), self.exploration, memory, self._filled(market))
        if memory.total and contest.slots.tolist() == [1]:
            return contest_shortcuts(
                contest, partial(hedge_proof.certified_candidate, market, contest.rates, self.exploration)
            )
        return contest_shortcuts(contest)

    def _filled(self, market: Market) -> Array:
        """The places that somebody takes and somebody looks at."""
        return np.trim_zeros(np.asarray(self.slots)[: market.producers], "b")
