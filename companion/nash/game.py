"""The front end of every game. What is particular to a game is in its `Solver`.

It checks the arguments, skips players who are alike, and lets no candidate through without a check.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from companion import require
from companion.estimate import Array, Estimate, Seed
from companion.nash.check import Check, Equilibrium, Profile, first_equilibrium
from companion.nash.job import Job
from companion.nash.mixed import MixedProfile
from companion.nash.solver import Solver

AnyProfile = ArrayLike | MixedProfile
MOST_RUNS = 10**8
MOST_RAISE = 64  # `solve` may spend this many times the usual runs, or the caller's if more
LEAST_TOLERANCE = 1e-12  # a smaller gain is rounding


class Game(ABC):
    """The base of every game. A subclass supplies `limits` and `solver`, and gets the other calls.

    A profile is an array with one row a player, shaped like `limits`, or a `MixedProfile` of such rows. Results are
    exact where the solver allows. Elsewhere they come from simulation, and these arguments matter:

    - `runs`: how many runs stand behind an estimate; by default what a budget of work allows.
    - `rng`: a seed or a Generator.

    Example:
        >>> from companion import clicks, nash
        >>> game = clicks.Game(clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5)), clicks.UCB())
        >>> isinstance(game, nash.Game), game.solver().exact
        (True, False)
    """

    _axes: ClassVar[tuple[str, ...]] = ("players", "...")  # what errors call a profile's axes

    @property
    @abstractmethod
    def limits(self) -> tuple[Array, Array]:
        """The least and the most worth trying in each entry of a profile."""

    @abstractmethod
    def solver(self) -> Solver:
        """What works out this game's answers. Each call makes its own.

        Returns:
            A `Solver`. It may remember what it has worked out.
        """

    def payoffs(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """What each player can expect.

        Args:
            profile: What everyone plays.
            runs: How many runs to simulate, where payoffs are not exact.
            rng: A seed or a Generator.

        Returns:
            An `Estimate` with one entry a player.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.Game(market, clicks.ValueOracle()).payoffs([0.9, 0.8])
            Estimate([900, 0], exact)
        """
        solver = self.solver()
        return solver.payoffs(self._mixed(profile), new_job(solver, runs, rng, estimate=True))

    def best_responses(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> Array:
        """For each player, the best strategy found while the others keep to `profile`.

        Args:
            profile: What everyone plays.
            runs: The runs behind each comparison, where payoffs are not exact.
            rng: A seed or a Generator.

        Returns:
            An array shaped like a pure profile.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> float(clicks.Game(market, clicks.ValueOracle()).best_responses([0.9, 0.8])[0])
            1.0
        """
        solver, mixed = self.solver(), self._mixed(profile)
        players, places = distinct_players(mixed, solver.kinds)
        return solver.best_responses(mixed, players, new_job(solver, runs, rng))[places]

    def best_response(self, profile: AnyProfile, player: int, *, runs: int | None = None, rng: Seed = None) -> Any:
        """The same for one player.

        Args:
            profile: What everyone plays.
            player: Who responds, counted from 0.
            runs: As for `best_responses`.
            rng: A seed or a Generator.

        Returns:
            One strategy, shaped like a row of a profile.

        Example:
            >>> import numpy as np
            >>> from companion import content
            >>> market = content.Market([[1]], producers=2, horizon=2, discount=0.8, cost_exponent=2)
            >>> content.Game(market, content.LinHedge(0.1, 0)).best_response(np.zeros(market.shape), 0).round(3)
            array([[0.01],
                   [0.  ]])
        """
        solver, mixed = self.solver(), self._mixed(profile)
        player = require.count("player", player, 0, len(mixed) - 1)
        return solver.best_responses(mixed, [player], new_job(solver, runs, rng))[0]

    def check(
        self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None, tolerance: float | None = None
    ) -> Check:
        """Look for a player who gains by deviating alone.

        Args:
            profile: What everyone plays.
            runs: The runs of a simulated check's first look. Deviations still in doubt get up to 32 times as many.
            rng: A seed or a Generator.
            tolerance: The largest gain that counts as none. Each game's default follows what is at stake.

        Returns:
            A `Check`, which is true only if the profile holds.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.Game(market, clicks.ValueOracle()).check([0.9, 0.8])
            Check(fails by proof: player 0 gains 100, bound 100; tolerance 0.001)
        """
        solver = self.solver()
        return _check(solver, self._mixed(profile), new_job(solver, runs, rng, tolerance))

    def solve(
        self,
        start: AnyProfile | None = None,
        *,
        runs: int | None = None,
        rng: Seed = None,
        tolerance: float | None = None,
    ) -> Equilibrium:
        """Find a profile that passes `check`. Others may exist.

        Args:
            start: A profile to begin from.
            runs: As for `check`. Where a check only lacks runs, they are raised up to 64-fold.
            rng: A seed or a Generator.
            tolerance: As for `check`.

        Returns:
            An `Equilibrium`: the profile, and the check that it passed.

        Raises:
            NoEquilibriumFound: If no candidate passes.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.Game(market, clicks.UtilityOracle()).solve().profile.round(3)
            array([0.948, 0.77 ])
        """
        solver = self.solver()
        job = new_job(solver, runs, rng, tolerance)

        def judge(candidate: Profile) -> Check:
            check = _check(solver, MixedProfile.of(candidate), job)
            while check.needs_more_runs and job.raise_runs():
                check = _check(solver, MixedProfile.of(candidate), job)
            if not check.holds:
                job.failures.append((candidate, check))
            return check

        suggestion: Profile | None = None
        if start is not None:
            mixed = self._mixed(start, "start")
            suggestion = mixed if isinstance(start, MixedProfile) else mixed.mean
        found = first_equilibrium(solver.candidates(suggestion, job), judge)
        return Equilibrium(found.profile, found.check, job.replicates)

    @cached_property
    def _allowed(self) -> tuple[float, float]:
        """The range outside which an entry of a profile is refused."""
        low, high = self.limits
        return float(low.min()), float(high.max())

    def _mixed(self, profile: AnyProfile, name: str = "profile") -> MixedProfile:
        """The profile, checked and with each strategy listed once."""
        shape, axes = self.limits[0].shape, self._axes
        if not isinstance(profile, MixedProfile):
            return MixedProfile.certain(require.array(name, profile, shape, _in_words(axes), *self._allowed))
        if len(profile) != shape[0]:
            require.refuse(f"the number of players in {name}", len(profile), str(shape[0]))
        for player, strategies in enumerate(profile.strategies):
            words = _in_words(("strategies", *axes[1:]))
            require.array(
                f"{name}.strategies[{player}]", strategies, (len(strategies), *shape[1:]), words, *self._allowed
            )
        return profile.merged()


def distinct_players(profile: MixedProfile, kinds: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    """The first player to face each distinct problem, and for every player the place of theirs in that list."""
    groups = profile.groups(kinds)
    places = {player: place for place, group in enumerate(groups) for player in group}
    return [group[0] for group in groups], [places[player] for player in range(len(profile))]


def _check(solver: Solver, profile: MixedProfile, job: Job) -> Check:
    return solver.check(profile, distinct_players(profile, solver.kinds)[0], job)


def new_job(solver: Solver, runs: int | None, rng: Seed, tolerance: float | None = None, estimate: bool = False) -> Job:
    """A caller's arguments, checked. A search compares runs and needs two, while one makes an `estimate`."""
    usual_runs, fewest = (solver.estimate_runs, 1) if estimate else (solver.search_runs, 2)
    runs = usual_runs if runs is None else require.count("runs", runs, fewest, MOST_RUNS)
    if tolerance is not None:
        tolerance = max(require.number("tolerance", tolerance, 0), LEAST_TOLERANCE)
    # A search draws its starts at random too, and exact results should not vary from call to call.
    return Job(
        runs, 0 if rng is None and solver.exact else rng, tolerance, most_runs=MOST_RAISE * max(runs, usual_runs)
    )


def _in_words(axes: tuple[str, ...]) -> str:
    return f"({', '.join(axes)}{',' if len(axes) == 1 else ''})"
