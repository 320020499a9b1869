"""Checks and candidate equilibria for any algorithm. Built-in algorithms override parts of it with shortcuts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from companion.content.check import Check, worst
from companion.content.play.engine import Engine
from companion.content.solve.choice import Choice, best_content
from companion.content.solve.climb import SmoothChoice
from companion.content.solve.general import GeneralChoice
from companion.content.solve.sampled import SampledChoice
from companion.estimate import Array
from companion.nash import Equilibrium, MixedProfile, NoEquilibriumFound, Profile, adapt, settle, take_turns
from companion.progress import progress

LONGEST_GRADIENT_SECONDS = 20
NOISY_STEPS = (1, *[0.5] * 5, *(1 / np.arange(2, 16)))  # close in, then average the noise away
REFINING_STEPS = tuple(1 / np.arange(2, 8))
SETTLED = 1e-8  # a season that moves no effort by more ends the iteration
AMPLE_RUNS = 20_000  # with fewer, a simulated check's default tolerance widens, at most twofold
MOST_RUNS = 64  # a solve quadruples its runs up to this many times the usual number, or the caller's if more
NEAR_MISS = 3  # tolerances; a candidate that gains less may be off only by the noise in finding it

Answer = TypeVar("Answer")


class Solver:
    """One call of `check`, `solve` or `best_responses`."""

    symmetric = False  # whether producers who play alike are known to be treated alike

    def __init__(self, engine: Engine, runs: int | None, rng: np.random.Generator, tolerance: float | None) -> None:
        self.engine, self.market, self.rng, self.tolerance = engine, engine.market, rng, tolerance
        self.runs = runs or engine.runs_for(0.25)
        self.leniency = float(np.clip(np.sqrt(AMPLE_RUNS / self.runs), 1, 2))
        self.most_runs = MOST_RUNS * max(self.runs, engine.runs_for(0.25))
        self.failures: list[tuple[Profile, Check]] = []

    def choice(self, profile: MixedProfile, player: int) -> Choice:
        """One producer's problem, where payoffs are exact."""
        choice = GeneralChoice(self.engine, profile, player)
        self._require_small(choice.gradient_seconds)
        return choice

    def sampled_choice(self, profile: MixedProfile, player: int) -> SampledChoice:
        """The same where they are simulated."""
        self._require_small(16 * self.engine.run_seconds * self.market.horizon * self.market.dimensions)
        return SampledChoice(self.engine, profile, player, self.runs, self.rng)

    def _require_small(self, gradient_seconds: float) -> None:
        if gradient_seconds > LONGEST_GRADIENT_SECONDS:
            remedy = "" if self.engine.algorithm.compiled else ", or set `compiled = True` on the algorithm"
            raise ValueError(
                f"horizon {self.market.horizon:,} is too long to search for deviations under "
                f"{type(self.engine.algorithm).__name__} in this market; shorten it{remedy}"
            )

    def representatives(self, profile: MixedProfile) -> list[int]:
        """For each producer, the first one who faces the same problem."""
        if not self.symmetric:
            return list(range(len(profile)))
        seen: dict[bytes, int] = {}
        plays = (s.tobytes() + p.tobytes() for s, p in zip(profile.strategies, profile.probabilities, strict=True))
        return [seen.setdefault(play, player) for player, play in enumerate(plays)]

    def for_each(self, profile: MixedProfile, answer: Callable[[int], Answer], label: str) -> list[Answer]:
        """`answer(player)` for every producer, computed once for those who face the same problem."""
        representatives = self.representatives(profile)
        answers = {player: answer(player) for player in progress(sorted(set(representatives)), label)}
        return [answers[player] for player in representatives]

    def check(self, profile: MixedProfile) -> Check:
        """Look for a producer who gains by deviating."""
        players = sorted(set(self.representatives(profile)))

        def check_one(player: int) -> Check:
            if self.engine.exact:
                return self.choice(profile, player).check(self.tolerance, self.rng)
            return self.sampled_choice(profile, player).check(self.tolerance, len(players), self.leniency)

        return worst(map(check_one, progress(players, "checking producers")))

    def solve(self, candidates: Iterable[Profile]) -> Equilibrium:
        """The first candidate that passes. A simulated near miss is refined and checked again on more runs."""
        for candidate in candidates:
            while not (check := self.check(MixedProfile.of(candidate))):
                self.failures.append((candidate, check))
                near = check.undecided or check.round_gain <= NEAR_MISS * check.round_tolerance
                if self.engine.exact or not near or 4 * self.runs > self.most_runs:
                    break
                self.runs *= 4
                if not isinstance(candidate, MixedProfile) and check.round_gain > check.round_tolerance:
                    candidate = self.refined(candidate, check)
            else:
                return Equilibrium(candidate, check)
        raise NoEquilibriumFound(*min(self.failures, key=lambda failure: failure[1].excess))

    def refined(self, candidate: Array, check: Check) -> Array:
        """A candidate that just failed `check`, improved with the runs now allowed."""
        return self.stationary(candidate, steps=REFINING_STEPS)

    def best_response(self, profile: MixedProfile, player: int) -> Array:
        """The best strategy found for one producer."""
        if self.engine.exact:
            return self.choice(profile, player).best_response(self.tolerance, self.rng)
        return self.sampled_choice(profile, player).best_response()

    def benefits(self, profile: MixedProfile, player: int) -> Array:
        """One producer's marginal benefits, each in its own round's money."""
        choice = self.choice(profile, player) if self.engine.exact else self.sampled_choice(profile, player)
        assert isinstance(choice, SmoothChoice | SampledChoice)
        return choice.benefits(choice.own)

    def stationary(self, start: Array, *, alike: bool = False, steps: Sequence[float] = NOISY_STEPS) -> Array:
        """Iterate the first-order conditions from `start`; if `alike`, everyone copies producer 0."""

        def respond(profile: Array, season: int) -> Array:
            mixed = MixedProfile.certain(profile)
            players = [0] * len(profile) if alike else self.representatives(mixed)
            benefits = {player: self.benefits(mixed, player) for player in sorted(set(players))}
            return best_content(self.market, np.array([benefits[player] for player in players]))

        if not self.engine.exact:
            return settle(progress(adapt(start, respond, steps), "adapting", len(steps)), 0)
        steps = [1.0] * alike + [0.5] * self.seasons
        settled = settle(progress(adapt(start, respond, steps), "adapting", len(steps)), SETTLED)
        # Half steps leave a trace of the start, which is all that a producer who should make nothing would spend.
        response = respond(settled, 0)
        return response if np.abs(response - settled).max() <= 10 * SETTLED else settled

    @property
    def seasons(self) -> int:
        """How many steps `stationary` may take with exact payoffs."""
        return int(np.clip(3 / (self.engine.expect_seconds * self.market.horizon * self.market.dimensions), 15, 200))

    def take_turns(self, start: Array, sweeps: int) -> Iterator[Array]:
        """The profile after each sweep in which the producers, one at a time, switch to a best response."""

        def respond(profile: Array, player: int) -> Array:
            return self.best_response(MixedProfile.certain(profile), player)

        for profile in take_turns(start, respond, [1] * sweeps):
            if np.array_equal(profile, start):
                return
            yield (start := profile)

    def uneven_starts(self, symmetric: Array) -> Iterator[Array]:
        """Profiles from which asymmetric equilibria are found: some hold back, or each courts a different user."""
        market = self.market.distinct
        for leaders in sorted({1, 2, 3, market.producers // 2, market.producers - 1}, reverse=True):
            if 0 < leaders < market.producers:
                efforts = np.where(np.arange(market.producers) < leaders, 1.2, 0.2)
                yield efforts[:, None, None] * symmetric
        if len(market.users) > 1:
            tastes = np.resize(np.arange(len(market.users)), market.producers)
            yield np.linalg.norm(symmetric, axis=-1, keepdims=True) * market.users[tastes, None]

    def candidates_from(self, start: Array) -> Iterator[Profile]:
        """Candidates near a profile that the caller suggests."""
        yield self.stationary(start)

    def candidates(self) -> Iterator[Profile]:
        """Profiles worth checking, the most likely first."""
        # Zero content is where many algorithms have a jump, so the iteration starts clear of it.
        modest = 0.05 * self.market.affordable_effort[:, None] * self.market.mean_direction
        symmetric = self.stationary(np.tile(modest, (self.market.producers, 1, 1)), alike=True)
        yield symmetric
        if self.symmetric:
            yield from map(self.stationary, self.uneven_starts(symmetric))
        else:
            yield np.tile(self.failures[-1][1].deviation, (self.market.producers, 1, 1))  # as when all meet one bar
            if np.abs((uneven := self.stationary(symmetric)) - symmetric).max() > 10 * SETTLED:
                yield uneven
        yield from self.take_turns(symmetric, 4 if self.engine.exact else 1)
