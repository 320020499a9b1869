"""One producer's problem where payoffs are exact, and the verdict on a strategy for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from companion import budgets
from companion.content.check import Check
from companion.content.market import Market
from companion.content.search.tolerance import ROUNDING, exact_tolerance, most_tolerated, spending
from companion.estimate import Array
from companion.nash import Evidence, Job, MixedProfile


class Deviation(NamedTuple):
    """Play as before until round `first`, counted from 0, and follow `strategy` from then on."""

    first: int
    strategy: Array

    def applied_to(self, own: Array) -> Array:
        return np.concatenate([own[: self.first], self.strategy[self.first :]])


@dataclass
class Findings:
    """What a search for better strategies came up with. At least one deviation starts in the first round."""

    deviations: list[Deviation]
    evidence: Evidence = "search"
    ceiling: float = np.inf  # on the value of any strategy, in round 1's money
    shortfalls: Array | None = None  # for a mixture: what each of its strategies could still gain in each round


class Slope(NamedTuple):
    """`at(strategy, rounds)` gives those rounds' shares, and marginal benefits in each round's own money."""

    at: Callable[[Array, slice], tuple[Array, Array]]
    seconds: float  # nominal; it rations the climbs


@dataclass
class Problem:
    """What any strategy would earn `player` while the others keep to `profile`, and how to look for a good one."""

    market: Market
    profile: MixedProfile
    player: int
    job: Job
    shares: Callable[[Array], Array]  # a strategy's chance of being recommended in each round
    search: Callable[[Problem], Findings]
    slope: Slope | None = None
    improve: Callable[[Problem, Deviation], Deviation] | None = None  # makes a strategy no worse from a round on

    def __post_init__(self) -> None:
        self.market = self.market.as_producer(self.player)
        self.support, self.chances = self.profile.strategies[self.player], self.profile.probabilities[self.player]
        self.own = np.tensordot(self.chances, self.support, axes=1)
        self.tried = 0  # strategies evaluated

    def values(self, strategy: Array) -> Array:
        """For each round, what the strategy earns from then on, in that round's money."""
        self.tried += 1
        return self.market.present_values(self.shares(strategy) - self.market.cost(strategy))

    def benefits(self, strategy: Array) -> Array:
        """What one more unit of content would earn, shaped (horizon, dimensions)."""
        assert self.slope
        return self.slope.at(strategy, slice(0, self.market.horizon))[1]

    def switching(self, first: int, strategy: Array) -> Deviation:
        """The producer's own strategy until round `first` and `strategy` from then on, spelled out in full."""
        return Deviation(first, Deviation(first, strategy).applied_to(self.own))

    def tolerance(self, deviation: Array | None = None) -> float:
        """The caller's, or the default for what is spent on the own strategy or on `deviation`, whichever is more."""
        if self.job.tolerance:
            return self.job.tolerance
        market = self.market
        spent = spending(market, self.profile, self.player)[0]
        if deviation is not None:
            spent = max(spent, market.discounts @ market.cost(deviation))
        return exact_tolerance(market, most_tolerated(market, self.profile), spent)

    def best_response(self) -> Array:
        """The best whole strategy found."""
        found = [strategy for first, strategy in self.search(self).deviations if first == 0]
        best = max(found, key=lambda strategy: self.values(strategy)[0])
        if self.improve:
            # The whole game's payoff is blind to late rounds, so each later stretch is improved in its own money.
            stride = lookahead(self.market, budgets.RESPONSE_BLINDNESS)
            for first in range(stride, self.market.horizon, stride):
                best = self.improve(self, Deviation(first, best)).strategy
        gains = self.values(best) - self.values(self.own)
        return best if gains[0] > -ROUNDING and gains.max() >= ROUNDING else self.own

    def check(self, tests: int = 1) -> Check:
        """Evaluate exactly every deviation that the search finds. No confidence level is shared among `tests`."""
        findings, discount = self.search(self), self.market.discount
        current = self.chances @ [self.values(own) for own in self.support]
        round_gains = np.zeros(len(current))
        if findings.shortfalls is not None:
            round_gains = self.chances @ np.maximum(findings.shortfalls, 0)
        gain, best = 0.0, self.own
        for deviation in findings.deviations:
            first = deviation.first
            outcomes = self.support if first else self.support[:1]
            reached = [self.values(deviation.applied_to(own))[first] for own in outcomes]
            round_gain = (self.chances @ reached if first else reached[0]) - current[first]
            round_gains[first] = max(round_gains[first], round_gain)
            # After round 1 a mixture's deviation is no single strategy, and the whole-game ones cover it.
            total = discount * self.market.discounts[first] * round_gain
            if len(outcomes) == 1 and round_gain >= ROUNDING and total > gain:
                gain, best = total, deviation.applied_to(self.own)
        round_gains[round_gains < ROUNDING] = 0
        tolerance = self.tolerance(best if gain else None)
        return Check(
            gain=float(gain),
            player=self.player,
            deviation=best,
            bound=float(max(gain, discount * (findings.ceiling - current[0]))),
            evidence=findings.evidence,
            tolerance=tolerance,
            tried=self.tried,
            round=int(round_gains.argmax()) + 1,
            round_gain=float(round_gains.max()),
            round_bound=float(round_gains.max()),
            round_tolerance=tolerance,
        )


def lookahead(market: Market, precision: float) -> int:
    """How many rounds it takes until all later ones together are worth less than `precision`."""
    return max(int(np.log(precision * (1 - market.discount)) / np.log(market.discount)) + 1, 2)
