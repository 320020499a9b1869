"""What runs of the game record, and the expectations drawn from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.content.market import Market
from companion.estimate import Array, Estimate

NOBODY = -1


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """What happened, in arrays shaped (runs, horizon).

    Attributes:
        users: Who arrived, as a row number of `market.users`.
        recommended: The producer shown, or -1 for nobody.
        rewards: The user's utility for what they were shown.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=1, horizon=2, discount=0.9, cost_exponent=2)
        >>> content.Game(market, content.LinHedge(1, 0)).simulate([[[0.5], [0.25]]]).rewards
        array([[0.5 , 0.25]])
    """

    users: NDArray[np.int32]
    recommended: NDArray[np.int32]
    rewards: Array

    def __repr__(self) -> str:
        runs, rounds = self.rewards.shape
        return f"History(runs: {runs:,}, rounds: {rounds:,}, mean reward: {self.rewards.mean():.4g})"


class Record(NamedTuple):
    """The arrays that a batch of runs fills. A share is a chance of being recommended."""

    users: NDArray[np.int32]  # (runs, horizon), like the next three
    recommended: NDArray[np.int32]
    rewards: Array
    own_shares: Array  # those of the one producer who was asked about
    earnings: Array  # (producers, runs): shares discounted to round 1
    shares: Array  # (2, horizon, producers): the sums over runs of shares and of their squares

    @classmethod
    def blank(cls, market: Market, runs: int) -> Record:
        shape = (runs, market.horizon)
        return cls(
            np.empty(shape, np.int32),
            np.empty(shape, np.int32),
            np.empty(shape),
            np.empty(shape),
            np.zeros((market.producers, runs)),
            np.zeros((2, market.horizon, market.producers)),
        )


class Outcome(NamedTuple):
    """Everything that payoffs and welfare are read from."""

    shares: Estimate  # (horizon, producers)
    payoffs: Estimate
    welfare: Estimate
    average_welfare: Estimate

    @classmethod
    def exactly(cls, market: Market, costs: Array, shares: Array, welfare: Array) -> Outcome:
        payoffs = _payoffs(market, costs, market.discounts @ shares)
        return cls(*map(Estimate.exactly, (shares, payoffs, welfare, _average(welfare))))

    @classmethod
    def of(cls, market: Market, profile: Array, records: Iterable[Record]) -> Outcome:
        """Averages over runs, holding one batch in memory at a time."""
        shares, rewards = np.zeros((2, market.horizon, market.producers)), np.zeros((2, market.horizon))
        earnings, averages = [], []
        for record in records:
            shares += record.shares
            rewards[0] += record.rewards.sum(axis=0)
            rewards[1] += np.einsum("rt,rt->t", record.rewards, record.rewards)
            earnings.append(record.earnings.T)
            averages.append(_average(record.rewards))
        runs = sum(map(len, averages))

        def from_sums(sums: Array) -> Estimate:
            return Estimate.of_moments(sums[0] / runs, sums[1] / runs - (sums[0] / runs) ** 2, runs)

        payoffs = Estimate.of(_payoffs(market, market.cost(profile), np.concatenate(earnings)))
        return cls(from_sums(shares), payoffs, from_sums(rewards), Estimate.of(np.concatenate(averages)))

    @classmethod
    def mixing(cls, parts: Iterable[tuple[float, Outcome]]) -> Outcome:
        """The weighted sum of independently estimated outcomes."""
        means: list[Array | float] = [0.0] * len(cls._fields)
        variances = list(means)
        for weight, outcome in parts:
            for index, estimate in enumerate(outcome):
                means[index] += weight * estimate.mean
                variances[index] += (weight * estimate.stderr) ** 2
        pairs, simulated = zip(means, variances, strict=True), outcome.payoffs.simulated
        return cls(*(Estimate(mean, np.sqrt(variance), simulated) for mean, variance in pairs))


def _payoffs(market: Market, costs: Array, earnings: Array) -> Array:
    with np.errstate(under="ignore"):
        return market.discount * (earnings - costs @ market.discounts)


def _average(welfare: Array) -> Array:
    # Nobody makes anything in the last round of an equilibrium, so it is left out unless it is the only one.
    return welfare[..., : max(welfare.shape[-1] - 1, 1)].mean(axis=-1)
