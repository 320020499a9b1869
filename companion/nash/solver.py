"""What the front end asks of a game."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Protocol

from companion.estimate import Array, Estimate
from companion.nash.check import Check, Profile
from companion.nash.job import Job
from companion.nash.mixed import MixedProfile


class Solver(Protocol):
    """What `Game` needs to know about a game. Profiles arrive checked, and as a `MixedProfile` even if pure.

    Attributes:
        exact: Whether payoffs are computed without simulation.
        kinds: One label a player. Players with equal labels who play alike face the same problem.
        estimate_runs: The default `runs` of `payoffs`.
        search_runs: The default `runs` of `check`, `solve` and `best_responses`.

    Example:
        One player, who earns x - x² for an effort x. The guide "Your own game" has a solver that simulates.

        >>> import numpy as np
        >>> from companion import estimate, nash
        >>> class Alone:
        ...     exact, kinds, estimate_runs, search_runs = True, [0], 1, 1
        ...     def payoffs(self, profile, job):
        ...         (efforts,), (chances,) = profile.strategies, profile.probabilities
        ...         return estimate.Estimate.exactly([chances @ (efforts - efforts**2)])
        ...     def best_responses(self, profile, players, job):
        ...         return np.array([0.5])
        ...     def check(self, profile, players, job):
        ...         gain = 0.25 - self.payoffs(profile, job).mean[0]
        ...         return nash.Check(gain=gain, player=0, deviation=0.5, bound=gain, evidence="proof", tolerance=1e-9)
        ...     def candidates(self, start, job):
        ...         return [np.array([0.2]), np.array([0.5])]
        >>> class Solitaire(nash.Game):
        ...     limits = np.zeros(1), np.ones(1)
        ...     def solver(self):
        ...         return Alone()
        >>> Solitaire().solve().profile
        array([0.5])
    """

    exact: bool
    kinds: Sequence[Hashable]
    estimate_runs: int

    @property
    def search_runs(self) -> int: ...

    def payoffs(self, profile: MixedProfile, job: Job) -> Estimate:
        """Evaluate a profile.

        Args:
            profile: What everyone plays.
            job: The runs and the random numbers to use.

        Returns:
            Every player's payoff.
        """

    def best_responses(self, profile: MixedProfile, players: list[int], job: Job) -> Array:
        """Search for good strategies.

        Args:
            profile: What everyone plays.
            players: Who is to respond.
            job: The runs and the random numbers to use.

        Returns:
            The best strategy found for each of `players`, one a row.
        """

    def check(self, profile: MixedProfile, players: list[int], job: Job) -> Check:
        """Try to refute a profile.

        Args:
            profile: What everyone plays.
            players: One of each group who face the same problem.
            job: The runs, the random numbers and the caller's tolerance, if any.

        Returns:
            One verdict on all of `players`. `combined` makes it from several.
        """

    def candidates(self, start: Profile | None, job: Job) -> Iterable[Profile]:
        """Propose equilibria.

        Args:
            start: The caller's suggestion, if any.
            job: As for `check`. A generator sees in `job.failures` why its last candidate failed.

        Returns:
            Profiles worth checking, the likeliest first.
        """
