"""A market and the platform's algorithm make a game among the producers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.content.algorithm import Algorithm
from companion.content.check import Check
from companion.content.exp3 import LinEXP3
from companion.content.hedge import LinHedge
from companion.content.market import Market
from companion.content.partial import EvidenceScreen, SpotCheck
from companion.content.play.engine import Engine
from companion.content.play.exp3 import Exp3Engine
from companion.content.play.full_information import CriteriaEngine, HedgeEngine
from companion.content.play.outcome import History, Outcome
from companion.content.punishment import PunishHedge, PunishLinDirectionHedge, PunishUserUtility
from companion.content.rehearsal import rehearse
from companion.content.solve.screen import ScreenSolver
from companion.content.solve.shortcuts import CriteriaSolver, Exp3Solver, HedgeSolver, PunishedHedgeSolver
from companion.content.solve.solver import Solver
from companion.content.solve.spot import SpotEngine, SpotSolver
from companion.estimate import Array, Estimate, Seed
from companion.nash import Equilibrium, MixedProfile, Profile

MOST_HISTORY_ENTRIES = 200_000_000

# Looked up by exact type: a subclass may behave differently, so it takes the general path.
SHORTCUTS: dict[type[Algorithm], tuple[Any, type[Solver]]] = {
    LinHedge: (HedgeEngine, HedgeSolver),
    LinEXP3: (Exp3Engine, Exp3Solver),
    PunishHedge: (HedgeEngine, PunishedHedgeSolver),
    PunishLinDirectionHedge: (HedgeEngine, PunishedHedgeSolver),
    PunishUserUtility: (CriteriaEngine, CriteriaSolver),
    SpotCheck: (SpotEngine, SpotSolver),
    EvidenceScreen: (Engine, ScreenSolver),
}


@dataclass(frozen=True, eq=False)
class Game:
    """The game that `algorithm` sets up in `market`.

    A profile is all the content that will be made, shaped (producers, horizon, dimensions), or a
    `nash.MixedProfile` of such strategies. Results are exact where that is possible. Elsewhere they come from
    `runs` simulations, by default as many as a budget of work allows, and `rng` is a seed or a Generator.
    """

    market: Market
    algorithm: Algorithm

    def __init_subclass__(cls) -> None:
        require.not_overridden(cls, Game, ["payoffs", "shares"])

    def __post_init__(self) -> None:
        require.instance("market", self.market, Market)
        if not isinstance(self.algorithm, Algorithm):
            require.refuse("algorithm", self.algorithm, "an instance of content.Algorithm")
        require.static_methods("algorithm", self.algorithm, ["choose", "observe", "update"])
        require.number("the algorithm's noise", self.algorithm.noise, 0)
        self.algorithm.require_fit(self.market)
        if type(self.algorithm) not in SHORTCUTS:
            rehearse(self.market, self.algorithm)

    def simulate(self, profile: ArrayLike | MixedProfile, *, runs: int | None = None, rng: Seed = None) -> History:
        """What happened, round by round, in each of `runs` runs: one by default."""
        mixed, generator, horizon = self._checked(profile), np.random.default_rng(rng), self.market.horizon
        runs = require.count("runs", 1 if runs is None else runs, high=max(MOST_HISTORY_ENTRIES // horizon, 1))
        shape, outcomes = (runs, horizon), list(mixed.outcomes())
        history = History(np.empty(shape, np.int32), np.empty(shape, np.int32), np.empty(shape))
        chances = [chance for chance, _ in outcomes]
        drawn = generator.choice(len(outcomes), runs, p=chances) if len(outcomes) > 1 else np.zeros(runs, int)
        for index in np.unique(drawn):
            rows = np.flatnonzero(drawn == index)
            for draws in self._engine.draws(len(rows), generator):
                batch, rows = np.split(rows, [len(draws.uniform)])
                record = self._engine.play(outcomes[index][1], draws)
                history.users[batch], history.recommended[batch], history.rewards[batch] = record[:3]
        return history

    def payoffs(self, profile: ArrayLike | MixedProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """Equation (1): each producer's recommendations less costs, with round t discounted t times."""
        return self._outcome(profile, runs, rng).payoffs

    def shares(self, profile: ArrayLike | MixedProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """Each producer's chance of being recommended in each round, shaped (producers, horizon)."""
        shares = self._outcome(profile, runs, rng).shares
        return Estimate(shares.mean.T, shares.stderr.T, shares.simulated)

    def welfare(self, profile: ArrayLike | MixedProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """The arriving user's expected utility for what they are shown, one entry a round."""
        return self._outcome(profile, runs, rng).welfare

    def average_welfare(
        self, profile: ArrayLike | MixedProfile, *, runs: int | None = None, rng: Seed = None
    ) -> Estimate:
        """Welfare averaged over every round but the last, or that of the only round."""
        return self._outcome(profile, runs, rng).average_welfare

    def check(
        self,
        profile: ArrayLike | MixedProfile,
        *,
        runs: int | None = None,
        rng: Seed = None,
        tolerance: float | None = None,
    ) -> Check:
        """Look for a producer who gains by deviating, in the whole game or from any round on.

        Each producer's default tolerance is what an error of 10% in their effort would forgo: 1% of what they spend,
        and less if the cost exponent is below 2. With exact payoffs it is at most 1e-6, or 1e-3 for a mixture. With
        simulated ones it follows the spending still to come, and doubles as `runs` falls from 20,000 to 5,000.
        Deviations still in doubt after `runs` runs get up to 16 times as many.
        """
        return self._solver(runs, rng, tolerance).check(self._checked(profile))

    def best_responses(self, profile: ArrayLike | MixedProfile, *, runs: int | None = None, rng: Seed = None) -> Array:
        """For each producer, the best strategy found while the others keep to `profile`."""
        solver, mixed = self._solver(runs, rng, None), self._checked(profile)
        return np.array(solver.for_each(mixed, lambda player: solver.best_response(mixed, player), "responding"))

    def best_response(
        self, profile: ArrayLike | MixedProfile, player: int, *, runs: int | None = None, rng: Seed = None
    ) -> Array:
        """The same for one producer."""
        player = require.count("player", player, 0, self.market.producers - 1)
        return self._solver(runs, rng, None).best_response(self._checked(profile), player)

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """The least and the most worth trying in each entry of a profile. More costs more than it could ever earn."""
        shape = self.market.shape
        return np.broadcast_to(0.0, shape), np.broadcast_to(self.market.affordable_effort[:, None], shape)

    def solve(
        self,
        start: ArrayLike | MixedProfile | None = None,
        *,
        runs: int | None = None,
        rng: Seed = None,
        tolerance: float | None = None,
    ) -> Equilibrium:
        """An equilibrium that has passed `check`, near `start` if there is one. Others may exist.

        Where a simulated check is undecided or only just fails, it refines the candidate on up to 64 times the runs.

        Raises:
            nash.NoEquilibriumFound: If no candidate passes.
        """
        solver = self._solver(runs, rng, tolerance)
        suggestion = None if start is None else self._checked(start)

        def candidates() -> Iterator[Profile]:
            if suggestion is not None:
                yield suggestion if isinstance(start, MixedProfile) else suggestion.mean
                yield from solver.candidates_from(suggestion.mean)
            yield from solver.candidates()

        return solver.solve(candidates())

    @cached_property
    def _engine(self) -> Engine:
        return SHORTCUTS.get(type(self.algorithm), (Engine, Solver))[0](self.market, self.algorithm)

    def _solver(self, runs: int | None, rng: Seed, tolerance: float | None) -> Solver:
        return SHORTCUTS.get(type(self.algorithm), (Engine, Solver))[1](
            self._engine,
            None if runs is None else require.count("runs", runs, 2, 10**8),
            # Local searches draw their starts from it too, and exact results should not vary from call to call.
            np.random.default_rng(0 if rng is None and self._engine.exact else rng),
            None if tolerance is None else require.number("tolerance", tolerance, 1e-12),
        )

    def _outcome(self, profile: ArrayLike | MixedProfile, runs: int | None, rng: Seed) -> Outcome:
        engine, generator = self._engine, np.random.default_rng(rng)
        total = engine.runs_for(0.5) if runs is None else require.count("runs", runs, 2, 10**8)
        return Outcome.mixing(
            (chance, engine.outcome(pure, max(round(chance * total), 2), generator))
            for chance, pure in self._checked(profile).outcomes()
        )

    def _checked(self, profile: ArrayLike | MixedProfile) -> MixedProfile:
        market = self.market
        highest = 1e101 ** (1 / market.cost_exponent)  # costs stay finite
        if not isinstance(profile, MixedProfile):
            axes = "(producers, horizon, dimensions)"
            return MixedProfile.certain(require.array("profile", profile, market.shape, axes, high=highest))
        if len(profile) != market.producers:
            require.refuse("the profile's number of players", len(profile), str(market.producers))
        for player, strategies in enumerate(profile.strategies):
            shape, axes = (len(strategies), *market.shape[1:]), "(strategies, horizon, dimensions)"
            require.array(f"profile.strategies[{player}]", strategies, shape, axes, high=highest)
        return profile.merged()
