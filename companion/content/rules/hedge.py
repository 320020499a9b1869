"""LinHedge: exponential weights when the platform sees everything that was made."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.content.algorithm import Algorithm
from companion.content.contest.settings import Contest
from companion.content.contest.shortcuts import contest_shortcuts
from companion.content.market import Market
from companion.content.rules import hedge_proof
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array
from companion.learning import exponential_weights

WORTH_COMPILING = 10_000  # rounds in a batch, which plain Python plays in a fifth of a second


class ExponentialWeights(Algorithm):
    """The two settings that Hedge, EXP3 and their punishing variants share."""

    learning_rate: ArrayLike
    exploration: float
    compiled = True

    def __post_init__(self) -> None:
        rate = self.learning_rate
        if np.isscalar(rate) or rate is None:
            rate = require.number("learning_rate", rate, 0)
        else:
            rate = require.array("learning_rate", rate, (None,), "(horizon,), or be one number")
        vars(self).update(learning_rate=rate, exploration=require.number("exploration", self.exploration, 0, 1))

    def require_fit(self, market: Market) -> None:
        self.rates(market.horizon)

    def rates(self, horizon: int) -> Array:
        """One learning rate a round."""
        rates = np.asarray(self.learning_rate)
        if rates.ndim and len(rates) != horizon:
            raise ValueError(f"learning_rate must be one number or one a round, {horizon} in all, got {len(rates)}")
        return np.full(horizon, rates)


class HedgeState(NamedTuple):
    users: Array
    rates: Array
    exploration: float
    totals: Array  # each producer's content so far, summed


@dataclass(frozen=True, eq=False)
class LinHedge(ExponentialWeights):
    """Recommend by a softmax of what each producer's past content would have been worth to this user.

    Args:
        learning_rate: A number, or one number a round.
        exploration: The chance of a uniform recommendation instead.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> content.Game(market, content.LinHedge(0.4, exploration=0)).solve().profile[0, :, 0].round(4)
        array([0.0855, 0.045 , 0.    ])
    """

    learning_rate: ArrayLike
    exploration: float

    def start(self, market: Market) -> HedgeState:
        totals = np.zeros((market.producers, market.dimensions))
        return HedgeState(market.users, self.rates(market.horizon), self.exploration, totals)

    @staticmethod
    def choose(state: HedgeState, round: int, user: int) -> Array:
        scores = (state.totals * state.users[user]).sum(axis=1)
        return exponential_weights(scores, state.rates[round], state.exploration)

    @staticmethod
    def observe(state: HedgeState, round: int, content: Array) -> None:
        state.totals[:] += content

    def shortcuts(self, market: Market) -> Shortcuts:
        rates = self.rates(market.horizon)
        certified = partial(hedge_proof.certified_candidate, market, rates, self.exploration)
        shortcuts = contest_shortcuts(Contest(market, rates, self.exploration), certified)
        return replace(shortcuts, plain_below=WORTH_COMPILING)
