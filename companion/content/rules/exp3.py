"""LinEXP3: exponential weights when the platform sees only how the recommended content went down."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion import budgets, require
from companion.content.market import Market
from companion.content.play.tree import histories
from companion.content.rules.exp3_batch import Batches
from companion.content.rules.hedge import ExponentialWeights
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array
from companion.learning import exponential_weights

LEAST_EXPLORATION = 1e-100  # importance weights are at most producers / exploration, and must stay finite


class Exp3State(NamedTuple):
    columns: NDArray[np.int64]  # for each user, the columns of `totals` that concern them
    reads: Array  # the weights of those columns in the user's score
    writes: Array  # what one unit of reward from the user adds to them
    rates: Array
    exploration: float
    totals: Array  # one row a producer: the estimates so far, summed


@dataclass(frozen=True, eq=False)
class LinEXP3(ExponentialWeights):
    """LinHedge with each producer's content replaced by an unbiased estimate from bandit feedback.

    Args:
        learning_rate: A number, or one number a round.
        exploration: The chance of a uniform recommendation instead; above 0.
        estimator: "linear" estimates the content vector, so one user's reward moves every user's score, some
            of them down. "tabular" keeps one score a user, which never falls.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=2, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinEXP3(1, exploration=0.1))
        >>> game.shares([[[0.5], [0]], [[0], [0]]]).mean.round(3)
        array([[0.5  , 0.604],
               [0.5  , 0.396]])
    """

    learning_rate: ArrayLike
    exploration: float
    estimator: str = "linear"

    def __post_init__(self) -> None:
        super().__post_init__()
        require.number("exploration", self.exploration, LEAST_EXPLORATION, 1)
        require.one_of("estimator", self.estimator, ["linear", "tabular"])

    def start(self, market: Market) -> Exp3State:
        kinds = len(market.users)
        if self.estimator == "linear":
            columns = np.tile(np.arange(market.dimensions), (kinds, 1))
            reads, writes = market.users.copy(), market.users @ market.inverse_second_moment
        else:
            columns = np.arange(kinds).reshape(kinds, 1)
            reads, writes = np.ones((kinds, 1)), (1 / market.weights).reshape(kinds, 1)
        totals = np.zeros((market.producers, columns.max() + 1))
        return Exp3State(columns, reads, writes, self.rates(market.horizon), self.exploration, totals)

    @staticmethod
    def choose(state: Exp3State, round: int, user: int) -> Array:
        scores = (state.totals[:, state.columns[user]] * state.reads[user]).sum(axis=1)
        return exponential_weights(scores, state.rates[round], state.exploration)

    @staticmethod
    def update(state: Exp3State, round: int, user: int, producer: int, chance: float, reward: float) -> None:
        state.totals[producer][state.columns[user]] += state.writes[user] * reward / chance

    def shortcuts(self, market: Market) -> Shortcuts:
        batches = Batches(market, self.start(market))
        simulating = Shortcuts(
            symmetric=True,
            smooth=True,
            seconds=batches.run_seconds,
            play=batches.play,
            sampled_gradient=batches.sampled_gradient,
            batch=batches.most_runs,
            tested=True,
        )
        merged = market.distinct if self.estimator == "linear" else market  # only the tabular one tells copies apart
        count = histories(merged, market.horizon)
        if count * market.horizon > budgets.MOST_REPLAYED_ROUNDS:
            return simulating
        replays, seconds = Batches(merged, self.start(merged)), budgets.CALL + 2 * batches.run_seconds * count
        return replace(simulating, seconds=seconds, expect=replays.expect, gradient=replays.gradient)
