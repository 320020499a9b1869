"""One producer's problem with the rivals held fixed, and the verdict on a strategy for it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from companion.content.check import Check
from companion.content.market import Market
from companion.content.solve.plans import group_directions
from companion.content.solve.tolerance import ROUNDING, exact_tolerance, most_tolerated, spending
from companion.estimate import Array
from companion.nash import Evidence, MixedProfile

STEEPEST = 1e100  # larger marginal benefits, at absurd learning rates, would overflow
MOST_RIVALS = 6  # whose strategies a search starts from


class Deviation(NamedTuple):
    """Play as before until round `first`, counted from 0, and follow `strategy` from then on."""

    first: int
    strategy: Array

    def applied_to(self, own: Array) -> Array:
        return np.concatenate([own[: self.first], self.strategy[self.first :]])


@dataclass
class Findings:
    """What a search for better strategies came up with."""

    deviations: list[Deviation]
    evidence: Evidence = "search"
    ceiling: float = np.inf  # on the value of any strategy, in round 1's money
    shortfalls: Array | None = None  # for a mixture: what each of its strategies could still gain in each round


class Choice(ABC):
    """What any strategy would earn `player` while the others keep to `profile`."""

    def __init__(self, market: Market, profile: MixedProfile, player: int) -> None:
        self.market, self.profile, self.player = market, profile, player
        self.support, self.probabilities = profile.strategies[player], profile.probabilities[player]
        self.own = np.tensordot(self.probabilities, self.support, axes=1)
        self.tried = 0  # strategies evaluated

    @abstractmethod
    def shares(self, strategy: Array) -> Array:
        """The chance of being recommended in each round."""

    @abstractmethod
    def search(self, tolerance: float, rng: np.random.Generator) -> Findings:
        """Look for better strategies. At least one deviation starts in the first round."""

    def values(self, strategy: Array) -> Array:
        """For each round, what the strategy earns from then on, in that round's money."""
        self.tried += 1
        return self.market.present_values(self.shares(strategy) - self.market.cost(strategy))

    def tolerance(self, given: float | None, deviation: Array | None = None) -> float:
        """`given`, or the default for what is spent on the own strategy or on `deviation`, whichever costs more."""
        if given is not None:
            return given
        market = self.market
        spent = spending(market, self.profile, self.player)[0]
        if deviation is not None:
            spent = max(spent, market.discounts @ market.cost(deviation))
        return exact_tolerance(market, most_tolerated(market, self.profile), spent)

    def best_response(self, tolerance: float | None, rng: np.random.Generator) -> Array:
        """The best whole strategy found."""
        findings = self.search(self.tolerance(tolerance), rng)
        found = [strategy for first, strategy in findings.deviations if first == 0]
        best = max(found, key=lambda strategy: self.values(strategy)[0])
        # The whole game's payoff is blind to late rounds, so each later stretch is improved in its own money.
        stride = lookahead(self.market, 1e-3)
        for first in range(stride, self.market.horizon, stride):
            best = self.improve(best, first)
        gains = self.values(best) - self.values(self.own)
        return best if gains[0] > -ROUNDING and gains.max() >= ROUNDING else self.own

    def improve(self, strategy: Array, first: int) -> Array:
        """`strategy`, made no worse from round `first` on."""
        return strategy

    def check(self, tolerance: float | None, rng: np.random.Generator) -> Check:
        """Evaluate exactly every deviation that the search finds."""
        findings, discount = self.search(self.tolerance(tolerance), rng), self.market.discount
        current = self.probabilities @ [self.values(own) for own in self.support]
        round_gains = np.zeros(len(current))
        if findings.shortfalls is not None:
            round_gains = self.probabilities @ np.maximum(findings.shortfalls, 0)
        gain, best = 0.0, self.own
        for deviation in findings.deviations:
            first = deviation.first
            outcomes = self.support if first else self.support[:1]
            reached = [self.values(deviation.applied_to(own))[first] for own in outcomes]
            round_gain = (self.probabilities @ reached if first else reached[0]) - current[first]
            round_gains[first] = max(round_gains[first], round_gain)
            # After round 1 a mixture's deviation is no single strategy, and the whole-game ones cover it.
            total = discount * self.market.discounts[first] * round_gain
            if len(outcomes) == 1 and round_gain >= ROUNDING and total > gain:
                gain, best = total, deviation.applied_to(self.own)
        round_gains[round_gains < ROUNDING] = 0
        tolerance = self.tolerance(tolerance, best if gain else None)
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


def best_content(market: Market, benefits: Array) -> Array:
    """The content, round by round, that would be best if marginal benefits stayed as they are."""
    benefits = np.clip(benefits, 0, STEEPEST)
    size = np.hypot.reduce(benefits, axis=-1)
    effort = np.minimum(market.effort_for(size), market.affordable_effort)
    with np.errstate(under="ignore"):
        return benefits / np.where(size > 0, size, 1)[..., None] * effort[..., None]


def suspect_rounds(market: Market, own: Array, benefits: Array, count: int) -> list[int]:
    """The rounds in which content is furthest, in money, from meeting its first-order condition."""
    better, benefits = best_content(market, benefits), np.clip(benefits, -STEEPEST, STEEPEST)
    gains = ((better - own) * benefits).sum(axis=-1) - market.cost(better) + market.cost(own)
    return [int(round) for round in np.argsort(-gains, kind="stable")[:count]]


def lookahead(market: Market, precision: float) -> int:
    """How many rounds it takes until all later ones together are worth less than `precision`."""
    return max(int(np.log(precision * (1 - market.discount)) / np.log(market.discount)) + 1, 2)


def openings(market: Market, profile: MixedProfile, player: int, rng: np.random.Generator) -> list[Array]:
    """Strategies to search from: give up, outbid a rival, work flat out, specialise, or drop some tastes."""
    own, flat_out = profile.mean[player], market.affordable_effort[:, None]
    directions = [market.mean_direction, *market.distinct.users[:3]][: 4 if len(market.distinct.users) > 1 else 1]
    efforts = np.linalg.norm(own, axis=1, keepdims=True)
    return [
        np.zeros_like(own),
        *(rival + 0.01 * flat_out * market.mean_direction for rival in rival_plans(profile, player)),
        *(level * flat_out * direction for direction in directions for level in (0.15, 0.5)),
        0.5 * flat_out * rng.random(own.shape),
        *(efforts * direction for direction in group_directions(market)[1:] if efforts.any()),
    ]


def rival_plans(profile: MixedProfile, player: int) -> list[Array]:
    """The rivals' distinct strategies, or their means if they mix; of many, a selection from least to most effort."""
    plans = sorted(np.unique(np.delete(profile.mean, player, axis=0), axis=0), key=np.sum)
    return [
        plans[place] for place in np.unique(np.linspace(0, len(plans) - 1, min(len(plans), MOST_RIVALS)).astype(int))
    ]
