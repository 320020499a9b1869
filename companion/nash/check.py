"""What an equilibrium is here: a profile together with the search for deviations that it survived."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from companion.estimate import Array
from companion.nash.mixed import MixedProfile

Evidence = Literal["proof", "bracket", "statistical", "search"]
Profile = Array | MixedProfile
WEAKEST_FIRST = ("search", "statistical", "bracket", "proof")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Check:
    """The outcome of looking for a player who gains by deviating alone. It is true only if it `holds`.

    Attributes:
        gain: What the best deviation found adds to its player's payoff; 0 if none adds anything. Where some
            players pass and others do not, it is the best among those who do not.
        player: Who makes that deviation, counted from 0.
        deviation: The strategy they switch to.
        bound: No deviation gains more; infinite when no bound is known. With statistical evidence it
            covers the deviations tried, at the level `confidence`.
        evidence: "proof" (a sufficient condition or an exact best response), "bracket" (a grid with an
            error bound), "statistical" (fresh random numbers) or "search" (many strategies tried).
        tolerance: The largest gain that counts as none. By default each player has their own, which follows what
            they have at stake. This is `player`'s, or the largest if the check holds.
        confidence: The level of a statistical bound, else None.
        margin: With statistical evidence, how far the true gain of `deviation` may lie from `gain` at that level.
        tried: How many strategies were evaluated, over all players. A search is only as good as this is large.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> check = clicks.Game(market, clicks.ValueOracle()).check([0.9, 0.8])
        >>> check.holds, check.evidence, check.player, round(check.gain)
        (False, 'proof', 0, 100)
    """

    gain: float
    player: int
    deviation: Any
    bound: float
    evidence: Evidence
    tolerance: float
    confidence: float | None = None
    margin: float = 0.0
    tried: int = 0

    @property
    def excess(self) -> float:
        """The number that `holds` compares with the tolerance: the bound, or for a search the gain."""
        return self.gain if self.evidence == "search" else max(self.gain, self.bound)

    @property
    def holds(self) -> bool:
        """Whether the profile is an equilibrium, up to the tolerance and as far as the evidence goes."""
        return bool(self.excess <= self.tolerance)

    @property
    def undecided(self) -> bool:
        """Whether it falls short only because the bound is wide: no deviation is shown to gain over the tolerance."""
        return not self.holds and self.gain - self.margin <= self.tolerance

    @property
    def needs_more_runs(self) -> bool:
        """Whether a simulated check falls short although every estimated gain is within the tolerance."""
        return self.evidence == "statistical" and not self.holds and self.gain <= self.tolerance

    def __bool__(self) -> bool:
        return self.holds

    def _findings(self) -> list[str]:
        found = f"player {self.player} gains {self.gain:.3g}" if self.gain > 0 else "no gain found"
        if self.tried and self.evidence in ("search", "statistical"):
            found += f" among {self.tried:,} {'strategy' if self.tried == 1 else 'strategies'} tried"
        level = "" if self.confidence is None else f" at {self.confidence:.0%} confidence"
        return [found, f"bound {self.bound:.3g}{level}" if np.isfinite(self.bound) else "no bound"]

    def __repr__(self) -> str:
        verdict = "holds" if self.holds else "undecided" if self.undecided else "fails"
        method = "simulation" if self.evidence == "statistical" else self.evidence
        return f"Check({verdict} by {method}: {', '.join(self._findings())}; tolerance {self.tolerance:.3g})"


def combined[AnyCheck: Check](checks: Iterable[AnyCheck]) -> AnyCheck:
    """One check from several, each with its own tolerance. It holds only if all do, and reports the worst.

    Args:
        checks: At least one `Check`, such as one a player.

    Returns:
        The worst of them, with the largest bound, the weakest evidence and the total of the strategies tried.

    Example:
        >>> from companion import nash
        >>> proved = nash.Check(gain=0, player=0, deviation=0.5, bound=0, evidence="proof", tolerance=0.01)
        >>> beaten = nash.Check(gain=0.2, player=1, deviation=0.7, bound=0.3, evidence="bracket", tolerance=0.01)
        >>> nash.combined([proved, beaten])
        Check(fails by bracket: player 1 gains 0.2, bound 0.3; tolerance 0.01)
    """
    checks = list(checks)
    leader = max(checks, key=lambda check: (not check.holds and not check.undecided, not check.holds, check.gain))
    return replace(
        leader,
        bound=max(check.bound for check in checks),
        evidence=min((check.evidence for check in checks), key=WEAKEST_FIRST.index),
        tolerance=max(check.tolerance for check in checks) if leader.holds else leader.tolerance,
        tried=sum(check.tried for check in checks),
    )


@dataclass(frozen=True, eq=False, repr=False)
class Equilibrium:
    """A profile, one strategy a player, and the check that it passed.

    Attributes:
        profile: An array with one row a player, or a `MixedProfile`.
        check: The `Check` that it passed.
        replicates: Other profiles that the solver's random numbers might as well have led to. They scatter about
            `profile` as it does about the true equilibrium. The click-bandit's solver gives them.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> found = clicks.Game(market, clicks.UtilityOracle()).solve()
        >>> found.profile.round(3), found.check.holds
        (array([0.948, 0.77 ]), True)
    """

    profile: Any
    check: Check
    replicates: tuple[Array, ...] = ()

    @property
    def mixed(self) -> MixedProfile:
        """The profile as a mixture, whether or not anyone randomises."""
        return MixedProfile.of(self.profile)

    def __repr__(self) -> str:
        if isinstance(self.profile, MixedProfile):
            shown = repr(self.profile)
        elif self.profile.ndim == 1:
            shown = np.array2string(self.profile, precision=4, separator=", ", threshold=12)
        else:
            shown = f"pure profile of shape {self.profile.shape}"
        opening = "Equilibrium("
        return f"{opening}{shown},\n{self.check})".replace("\n", "\n" + " " * len(opening))


class NoEquilibriumFound(RuntimeError):
    """No candidate passed its check. An equilibrium may still exist.

    Attributes:
        candidate: The profile that came closest. `solve(start=candidate)` goes on from there.
        check: The `Check` that says how it fails.

    Example:
        >>> import numpy as np
        >>> from companion import clicks, nash
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.ValueOracle())
        >>> try:
        ...     nash.first_equilibrium(np.array([[0.5, 0.8], [0.9, 0.8]]), game.check)
        ... except nash.NoEquilibriumFound as failure:
        ...     print(failure.candidate, round(failure.check.gain))
        [0.9 0.8] 100
    """

    def __init__(self, candidate: Profile, check: Check) -> None:
        super().__init__(candidate, check)
        self.candidate = candidate
        self.check = check

    def __str__(self) -> str:
        advice = "; more `runs` may decide it" if self.check.undecided and self.check.confidence else ""
        return f"no candidate passed its check, though an equilibrium may exist; the closest has {self.check}{advice}"


def first_equilibrium(candidates: Iterable[Profile], check: Callable[[Profile], Check]) -> Equilibrium:
    """The first candidate whose check holds; later ones are never computed.


    Args:
        candidates: At least one profile, the likeliest first. A generator will do.
        check: `check(profile)` returns a `Check`, as a game's own `check` does.

    Returns:
        An `Equilibrium`: that candidate and its check.

    Raises:
        NoEquilibriumFound: If none holds.

    Example:
        >>> import numpy as np
        >>> from companion import clicks, nash
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.ValueOracle())
        >>> nash.first_equilibrium(np.array([[0.9, 0.8], [1.0, 0.8]]), game.check).profile
        array([1. , 0.8])
    """
    failures = []
    for candidate in candidates:
        outcome = check(candidate)
        if outcome.holds:
            return Equilibrium(candidate, outcome)
        failures.append((candidate, outcome))
    raise NoEquilibriumFound(*min(failures, key=lambda failure: failure[1].excess))
