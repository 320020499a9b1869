"""Players who adapt from one season, a whole play of the game, to the next. The solvers iterate through here too."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.estimate import Array, Estimate, Seed
from companion.nash.check import Check
from companion.progress import progress

MOST_PATH_ENTRIES = 100_000_000
LONGEST_PERIOD = 100


class Playable(Protocol):
    """What the dynamics ask of a game. `content.Game` and `clicks.Game` provide it for any algorithm."""

    @property
    def limits(self) -> tuple[Array, Array]: ...
    def payoffs(self, profile: Array, *, runs: int | None, rng: Seed) -> Estimate: ...
    def best_responses(self, profile: Array, *, runs: int | None, rng: Seed) -> Array: ...
    def best_response(self, profile: Array, player: int, /, *, runs: int | None, rng: Seed) -> Array | float: ...
    def check(self, profile: Array, *, runs: int | None, rng: Seed, tolerance: float | None) -> Check: ...


@dataclass(frozen=True, eq=False, repr=False)
class Path:
    """Where play went, season by season. Coming to rest does not make an equilibrium.

    Attributes:
        game: The game that was played.
        profiles: `profiles[n]` is the profile after n seasons. Shaped (seasons + 1, players, ...).

    Example:
        >>> import numpy as np
        >>> from companion import content, nash
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(1, exploration=0.1))
        >>> path = nash.best_response_path(game, np.zeros(market.shape), seasons=3)
        >>> path.distances(game.solve().profile).round(2)
        array([0.19, 0.  , 0.  , 0.  ])
        >>> path.period(precision=0.01)
        1
        >>> path.gains().round(3)
        array([0.041, 0.   , 0.   , 0.   ])
    """

    game: Playable
    profiles: Array

    @property
    def last(self) -> Array:
        """The profile after the last season, shaped (players, ...)."""
        return self.profiles[-1]

    def distances(self, profile: ArrayLike) -> Array:
        """For each season from 0, the largest difference between an entry of its profile and that of `profile`.

        Args:
            profile: A pure profile, such as an equilibrium's.

        Returns:
            Distances, shaped (seasons + 1,).
        """
        target = require.array("profile", profile, self.last.shape, "(players, ...)", low=-np.inf)
        return np.abs(self.profiles - target).reshape(len(self.profiles), -1).max(axis=1)

    def period(self, precision: float = 1e-6) -> int | None:
        """The length of a cycle that the path ends by going round twice.


        Args:
            precision: Two profiles count as equal if no entry differs by more.

        Returns:
            A number of seasons up to 100. It is 1 for a path at rest, and None if there is no such cycle.
        """
        precision, profiles = require.number("precision", precision, 0), self.profiles
        for length in range(1, min(len(profiles) // 2, LONGEST_PERIOD) + 1):
            if all(
                np.abs(profiles[-back] - profiles[-back - length]).max() <= precision for back in range(1, length + 1)
            ):
                return length
        return None

    def gains(
        self, every: int = 1, *, runs: int | None = None, rng: Seed = None, tolerance: float | None = None
    ) -> Array:
        """The gain of the best deviation that the game's `check` finds, in seasons 0, `every`, 2 × `every`, ...

        Args:
            every: The number of seasons from one check to the next.
            runs: The runs behind each check, where payoffs are simulated.
            rng: A seed or a Generator.
            tolerance: The largest gain that counts as none; by default the game's own.

        Returns:
            One gain a check, shaped (seasons // every + 1,).
        """
        profiles = self.profiles[:: require.count("every", every)]
        generator = None if rng is None else np.random.default_rng(rng)
        checks = (self.game.check(profile, runs=runs, rng=generator, tolerance=tolerance) for profile in profiles)
        return np.array([check.gain for check in progress(checks, "checking seasons", len(profiles))])

    def __repr__(self) -> str:
        period, move = self.period(), np.abs(self.last - self.profiles[-2]).max()
        ending = "still moving" if period is None else "at rest" if period == 1 else f"in a cycle of {period}"
        return f"Path(seasons: {len(self.profiles) - 1}, players: {len(self.last)}, {ending}, last move {move:.3g})"


def best_response_path(
    game: Playable,
    start: ArrayLike,
    seasons: int,
    *,
    step: ArrayLike = 1.0,
    in_turn: bool = False,
    runs: int | None = None,
    rng: Seed = None,
) -> Path:
    """Each season, every player moves a share `step` of the way to a best response.


    Args:
        game: Any game, such as a `content.Game` or a `clicks.Game`.
        start: A pure profile, with one row a player.
        seasons: How many; seasons × the entries of a profile may be at most 100 million.
        step: A number in [0, 1], or one a season.
        in_turn: Whether players move one by one, from player 0 on, each seeing the moves before theirs.
        runs: The runs behind each response, where payoffs are simulated.
        rng: A seed or a Generator.

    Returns:
        A `Path` that begins at `start`.

    Example:
        >>> from companion import clicks, nash
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.ValueOracle())
        >>> nash.best_response_path(game, [0.6, 0.8], seasons=3, step=0.5).profiles[:, 0].round(3)
        array([0.6 , 0.8 , 0.9 , 0.95])
    """
    first, steps = _checked(game, start, seasons, step, highest_step=1)
    generator = None if rng is None else np.random.default_rng(rng)  # an exact game then gives one result
    if in_turn:
        later = take_turns(first, lambda now, player: game.best_response(now, player, runs=runs, rng=generator), steps)
    else:
        later = adapt(first, lambda now, _: game.best_responses(now, runs=runs, rng=generator), steps)
    return _record(game, first, later, len(steps))


def gradient_path(
    game: Playable,
    start: ArrayLike,
    seasons: int,
    *,
    step: ArrayLike,
    probe: float,
    runs: int | None = None,
    rng: Seed = None,
) -> Path:
    """Each season, every player climbs the slope of their own payoff, as measured by two trials.


    Args:
        game: Any game, such as a `content.Game` or a `clicks.Game`. Strategies stay within its `limits`.
        start: A pure profile, with one row a player.
        seasons: How many; seasons × the entries of a profile may be at most 100 million.
        step: A move is `step` times the slope. A number or one a season, in units of strategy² / payoff.
        probe: How far each trial moves each entry of a strategy, up or down at random; positive.
        runs: The runs behind each trial, where payoffs are simulated.
        rng: A seed or a Generator.

    Returns:
        A `Path` that begins at `start`.

    Example:
        >>> from companion import clicks, nash
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.ValueOracle())
        >>> nash.gradient_path(game, [0.6, 0.8], seasons=3, step=1e-4, probe=0.01, rng=0).profiles[:, 0].round(3)
        array([0.6, 0.7, 0.8, 0.9])
    """
    first, steps = _checked(game, start, seasons, step, highest_step=np.inf)
    probe, generator = require.number("probe", probe, 1e-12), np.random.default_rng(rng)

    def climb(profile: Array, season: int) -> Array:
        slopes = [trial_gradient(game, profile, player, probe, runs, generator) for player in range(len(profile))]
        return np.clip(profile + steps[season] * np.array(slopes), *game.limits)

    return _record(game, first, adapt(first, climb, np.ones(len(steps))), len(steps))


def trial_gradient(
    game: Playable, profile: Array, player: int, probe: float, runs: int | None, rng: np.random.Generator
) -> Array:
    """A noisy gradient of a player's own payoff, from two trials."""
    low, high = game.limits
    nudge = np.zeros(profile.shape)
    nudge[player] = rng.choice([-probe, probe], profile.shape[1:])
    one = np.clip(profile + nudge, low, high)
    other = np.clip(profile - nudge, low, high)
    luck = int(rng.integers(2**63))  # the same in both trials
    first = game.payoffs(one, runs=runs, rng=luck).mean
    second = game.payoffs(other, runs=runs, rng=luck).mean
    span = (one - other)[player]
    return (first - second)[player] / np.where(span == 0, np.inf, span)


def adapt(start: Array, respond: Callable[[Array, int], Array], steps: Iterable[float]) -> Iterator[Array]:
    """The profile after each season, in which all move a share `step` of the way to `respond(profile, season)`.

    Args:
        start: A pure profile, with one row a player.
        respond: `respond(profile, season)` returns the profile to move towards. Seasons count from 0.
        steps: One share in [0, 1] a season. They may go on for ever.

    Yields:
        One profile a step, shaped like `start`, which is not itself yielded.

    Example:
        >>> import numpy as np
        >>> from companion import nash
        >>> def cournot(outputs, season):
        ...     return (1 - outputs[::-1]) / 2
        >>> [profile.tolist() for profile in nash.adapt(np.zeros(2), cournot, steps=[1, 1])]
        [[0.5, 0.5], [0.25, 0.25]]
    """
    profile = start
    for season, step in enumerate(steps):
        profile = (1 - step) * profile + step * respond(profile, season)
        yield profile


def take_turns(start: Array, respond: Callable[[Array, int], Array | float], steps: Iterable[float]) -> Iterator[Array]:
    """The profile after each season, in which the players move one by one, each seeing the moves before theirs.


    Args:
        start: A pure profile of floats, with one row a player.
        respond: `respond(profile, player)` returns the strategy that `player` moves towards.
        steps: For each season, the share of the way that each player moves, in [0, 1].

    Yields:
        One profile a step, shaped like `start`, which is not itself yielded.

    Example:
        >>> import numpy as np
        >>> from companion import nash
        >>> def cournot(outputs, player):
        ...     return (1 - outputs[1 - player]) / 2
        >>> [profile.tolist() for profile in nash.take_turns(np.zeros(2), cournot, steps=[1, 1])]
        [[0.5, 0.25], [0.375, 0.3125]]
    """
    profile = start
    for step in steps:
        profile = profile.copy()
        for player in range(len(profile)):
            profile[player] = (1 - step) * profile[player] + step * respond(profile, player)
        yield profile


def settle(profiles: Iterable[Array], precision: float) -> Array:
    """The first profile within `precision` of the one before it, or else the last.

    Args:
        profiles: At least one profile, as `adapt` and `take_turns` yield them.
        precision: The largest change in any entry that counts as none.

    Returns:
        That profile. It has not been checked, so it need not be an equilibrium.

    Example:
        >>> import numpy as np
        >>> from companion import nash
        >>> profiles = nash.adapt(np.zeros(2), lambda outputs, season: (1 - outputs[::-1]) / 2, steps=np.ones(100))
        >>> nash.settle(profiles, precision=1e-6).round(3)
        array([0.333, 0.333])
    """
    previous = np.array(np.inf)
    for profile in profiles:
        if np.abs(profile - previous).max() <= precision:
            break
        previous = profile
    return profile


def _checked(
    game: Playable, start: ArrayLike, seasons: int, step: ArrayLike, highest_step: float
) -> tuple[Array, Array]:
    if not hasattr(game, "limits"):
        require.refuse("game", game, "a content.Game or a clicks.Game")
    first = require.array("start", start, game.limits[0].shape, "(players, ...)", low=-np.inf)
    game.payoffs(first, runs=2, rng=0)  # only the game knows which strategies it allows
    seasons = require.count("seasons", seasons, high=max(MOST_PATH_ENTRIES // first.size, 1))
    if np.isscalar(step):
        return first, np.full(seasons, require.number("step", step, 0, highest_step))
    return first, require.array("step", step, (seasons,), "(seasons,)", 0, highest_step)


def _record(game: Playable, first: Array, later: Iterable[Array], seasons: int) -> Path:
    return Path(game, np.array([first, *progress(later, "seasons", seasons)]))
