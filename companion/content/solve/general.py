"""A producer's choice where payoffs are exact but have no special form."""

from __future__ import annotations

import numpy as np

from companion.content.play.engine import Engine
from companion.content.play.exp3 import Exp3Engine
from companion.content.solve.choice import Deviation, Findings, rival_plans
from companion.content.solve.climb import SmoothChoice
from companion.content.solve.jumps import JumpSearch, plan_budget
from companion.content.solve.plans import Catalogue
from companion.estimate import Array
from companion.nash import MixedProfile

NUDGE = 1e-7


class GeneralChoice(SmoothChoice):
    """Any algorithm. Its payoffs may jump, so the search also tries moves that need no gradient."""

    def __init__(self, engine: Engine, profile: MixedProfile, player: int) -> None:
        super().__init__(engine.market, profile, player)
        self.engine, self.draws = engine, list(profile.replacing(player, self.own).outcomes())
        self.value_seconds = engine.expect_seconds * len(self.draws)
        self.gradient_seconds = self.value_seconds * self.own.size

    def against_rivals(self, strategy: Array) -> list[tuple[float, Array]]:
        """Each pure profile that `strategy` can be part of, with its chance."""
        for _, drawn in self.draws:
            drawn[self.player] = strategy
        return self.draws

    def shares(self, strategy: Array) -> Array:
        shares = np.zeros(len(strategy))
        for chance, drawn in self.against_rivals(strategy):
            shares += chance * self.engine.expected_shares(drawn)[:, self.player]
        return shares

    def slope(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        shares, benefits = self.shares(strategy)[rounds], np.zeros_like(strategy[rounds])
        for offset, dimension in np.ndindex(benefits[:-1].shape):
            nudged = strategy.copy()
            nudged[rounds.start + offset, dimension] += NUDGE
            change = (self.shares(nudged)[rounds] - shares)[offset:]
            benefits[offset, dimension] = self.market.discounts[: len(change)] @ change / NUDGE
        return shares, benefits

    def search(self, tolerance: float, rng: np.random.Generator) -> Findings:
        climbed = super().search(tolerance, rng).deviations
        summit = max((each.strategy for each in climbed if each.first == 0), key=lambda plan: self.values(plan)[0])
        catalogue = Catalogue(self.market, self.engine.algorithm, self.player)
        jumps = JumpSearch(catalogue, self.shares, self.own, plan_budget(self.market, self.value_seconds), rng)
        jumped = jumps.run([summit, *self.support[:8], *rival_plans(self.profile, self.player)])
        self.tried += len(jumps.trials.tried)
        quits = [Deviation(first, np.zeros_like(self.own)) for first in range(self.market.horizon)]
        return Findings([*climbed, *jumped, self.climb(jumped[0]), *quits])


class Exp3Choice(GeneralChoice):
    """LinEXP3 at a tiny horizon: smooth, with an exact gradient."""

    engine: Exp3Engine

    def __init__(self, engine: Exp3Engine, profile: MixedProfile, player: int) -> None:
        super().__init__(engine, profile, player)
        self.gradient_seconds = 2 * self.value_seconds

    def slope(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        shares, benefits = np.zeros(len(strategy)), np.zeros_like(strategy)
        for chance, drawn in self.against_rivals(strategy):
            part = self.engine.exact_gradient(drawn, self.player)
            shares += chance * part[0]
            benefits += chance * part[1]
        return shares[rounds], benefits[rounds]

    search = SmoothChoice.search
