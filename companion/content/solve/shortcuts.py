"""What the solver knows about each built-in algorithm."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from companion.content.check import Check
from companion.content.exp3 import LinEXP3
from companion.content.play.exp3 import Exp3Engine
from companion.content.play.full_information import CriteriaEngine, HedgeEngine
from companion.content.punishment import PunishLinDirectionHedge, survivors
from companion.content.solve import certificate
from companion.content.solve.choice import Choice
from companion.content.solve.general import Exp3Choice
from companion.content.solve.grid import Grid
from companion.content.solve.hedge import HedgeChoice
from companion.content.solve.sampled import SampledChoice, SampledExp3Choice
from companion.content.solve.solver import Solver
from companion.content.solve.stopping import CriteriaChoice, PunishedHedgeChoice
from companion.content.solve.tolerance import MIXED_TOLERANCE, PURE_TOLERANCE
from companion.estimate import Array
from companion.nash import MixedProfile, Profile, double_oracle


class HedgeSolver(Solver):
    """LinHedge: the certified candidate, then asymmetric profiles, then mixtures."""

    engine: HedgeEngine
    symmetric = True

    @cached_property
    def candidate(self) -> Array:
        return certificate.candidate(self.market, self.engine.rates, self.engine.algorithm.exploration)

    @property
    def seasons(self) -> int:
        return int(np.clip(0.5 / self.engine.expect_seconds, 15, 600))

    def choice(self, profile: MixedProfile, player: int) -> Choice:
        return HedgeChoice(self.engine, profile, player)

    def check(self, profile: MixedProfile) -> Check:
        strategy = self.candidate[0]
        if all(np.allclose(own, strategy, rtol=1e-12, atol=0) for own in profile.strategies) and certificate.certifies(
            self.market, self.engine.rates, self.engine.algorithm.exploration
        ):
            return Check.proved(strategy, self.tolerance or PURE_TOLERANCE)
        return super().check(profile)

    def candidates(self) -> Iterator[Profile]:
        market = self.market
        yield self.candidate
        if market.producers == 2 and len(market.distinct.users) == 1:
            yield from self._mixtures()
        # Two producers face the same marginal benefits, so with curved costs no other pure equilibrium exists.
        if market.producers > 2 or market.cost_exponent == 1:
            plausible = np.minimum(self.candidate, market.affordable_effort[:, None])
            yield from map(self.stationary, self.uneven_starts(plausible))
            yield from map(self.stationary, self.take_turns(plausible, 2))

    def _mixtures(self) -> Iterator[MixedProfile]:
        """Adding the rival's cost to each payoff changes no incentive, and makes the game constant-sum."""
        market, line = self.market, self.market.distinct.users[0]
        tolerance = MIXED_TOLERANCE if self.tolerance is None else self.tolerance
        nothing = np.zeros(market.shape[1:])
        if not Grid(HedgeChoice(self.engine, MixedProfile.certain(self.candidate), 0), line, 0.0, tolerance).affordable:
            return

        def against(strategies: Array, chances: Array) -> HedgeChoice:
            return HedgeChoice(self.engine, MixedProfile([nothing[None], strategies], [[1], chances]), 0)

        def gains(strategy: Array, others: Array) -> Array:
            rival = against(strategy[None], np.ones(1))
            surplus = rival.shares(others) - 0.5
            return (surplus - market.cost(others) + market.cost(strategy)) @ market.discounts

        def respond(strategies: Array, chances: Array, precision: float) -> Array:
            return Grid(against(strategies, chances), line, 0.0, precision).solve().best().strategy

        targets = tolerance / 2.0 ** np.arange(
            1, 11
        )  # a mixture that is nearly pure, or spends little, is held to less
        rounds = int(np.clip(20_000 / market.horizon, 20, 1500))
        for strategies, chances in double_oracle(nothing, gains, respond, targets, rounds):
            yield MixedProfile([strategies] * 2, [chances] * 2)


class Exp3Solver(Solver):
    """LinEXP3: the general method, with gradients from one backward pass."""

    engine: Exp3Engine
    symmetric = True

    def __init__(self, engine: Exp3Engine, runs: int | None, rng: np.random.Generator, tolerance: float | None) -> None:
        assert isinstance(engine.algorithm, LinEXP3)
        if engine.algorithm.estimator == "linear":  # the tabular one tells repeated rows apart
            engine = Exp3Engine(engine.market.distinct, engine.algorithm)
        super().__init__(engine, runs, rng, tolerance)

    @property
    def seasons(self) -> int:
        return int(np.clip(1 / self.engine.expect_seconds, 30, 200))

    def choice(self, profile: MixedProfile, player: int) -> Choice:
        return Exp3Choice(self.engine, profile, player)

    def sampled_choice(self, profile: MixedProfile, player: int) -> SampledChoice:
        return SampledExp3Choice(self.engine, profile, player, self.runs, self.rng)


class PunishmentSolver(Solver):
    """What the three punishments share: no gradient is of use, so producers take turns."""

    def candidates_from(self, start: Array) -> Iterator[Profile]:
        return self.take_turns(start, 8)

    def staying(self, content: Array) -> Array:
        """The profile that makes `content` until the last round, in which nothing is left to earn."""
        return content * (np.arange(self.market.horizon) < self.market.horizon - 1)[:, None]


class PunishedHedgeSolver(PunishmentSolver):
    """PunishHedge and PunishLinDirectionHedge: as many producers stay as can break even."""

    engine: HedgeEngine
    symmetric = True

    def choice(self, profile: MixedProfile, player: int) -> Choice:
        return PunishedHedgeChoice(self.engine, profile, player)

    def candidates(self) -> Iterator[Profile]:
        market, algorithm = self.market, self.engine.algorithm
        assert isinstance(algorithm, PunishLinDirectionHedge)
        line = np.asarray(algorithm.direction)
        most = survivors(market, algorithm.threshold)
        for stayers in range(most, max(most - 4, 0), -1):
            effort = certificate.symmetric_effort(
                market, self.engine.rates, algorithm.exploration, stayers, market.mean_user @ line
            )
            effort = np.maximum(np.minimum(effort, market.affordable_effort), algorithm.threshold)
            yield self.staying(np.multiply.outer(np.outer(np.arange(market.producers) < stayers, effort), line))
        yield (nothing := np.zeros(market.shape))
        yield from self.take_turns(nothing, 6)


class CriteriaSolver(PunishmentSolver):
    """PunishUserUtility: everyone complies as cheaply as they can, unless some would rather leave."""

    engine: CriteriaEngine
    _presence: tuple[MixedProfile, MixedProfile] | None = None

    @cached_property
    def cheapest(self) -> Array:
        return self.engine.algorithm.cheapest(self.market)

    def choice(self, profile: MixedProfile, player: int) -> Choice:
        if self._presence is None or self._presence[0] is not profile:
            active = [
                self.engine.algorithm.active(self.market, strategies.transpose(1, 0, 2), producer).T
                for producer, strategies in enumerate(profile.strategies)
            ]
            self._presence = profile, MixedProfile(active, profile.probabilities)
        return CriteriaChoice(self.engine, profile, player, self._presence[1], self.cheapest[player])

    def candidates(self) -> Iterator[Profile]:
        yield (everyone := self.staying(self.cheapest[:, None]))
        yield from self.take_turns(everyone, 8)
