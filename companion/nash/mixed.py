"""Profiles in which players randomise."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import prod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion import require
from companion.estimate import Array

MOST_COMBINATIONS = 1_000_000
MOST_PRINTED = 4  # groups of players, or numbers in one mixture; more would bury what is printed after them
MOST_NAMED = 2  # players or ranges of players in one label, so that it fits across a phone
BULK = 0.99  # of the chance. Solvers leave many strategies with next to none, so a bare count says little


class MixedProfile:
    """Each player draws one of finitely many strategies, independently and once, before play starts.


    Args:
        strategies: For each player, their strategies stacked along the first axis: shaped (strategies, ...).
        probabilities: For each player, the chance of each strategy, shaped (strategies,) and summing to 1. Strategies
            with chance 0 are dropped.

    Example:
        >>> from companion import nash
        >>> mixed = nash.MixedProfile([[0.0, 1.0], [0.5]], [[0.25, 0.75], [1]])
        >>> mixed.mean
        array([0.75, 0.5 ])
        >>> [(float(chance), profile.tolist()) for chance, profile in mixed.outcomes()]
        [(0.25, [0.0, 0.5]), (0.75, [1.0, 0.5])]
        >>> mixed.replacing(0, 0.2).mean
        array([0.2, 0.5])
    """

    def __init__(self, strategies: Sequence[ArrayLike], probabilities: Sequence[ArrayLike]) -> None:
        if len(strategies) != len(probabilities) or len(strategies) == 0:
            raise ValueError(
                "strategies and probabilities must each have one entry a player, "
                f"got {len(strategies)} and {len(probabilities)}"
            )
        self.strategies: list[Array] = []
        self.probabilities: list[Array] = []
        for player, (options, chances) in enumerate(zip(strategies, probabilities, strict=True)):
            stacked = np.array(options, dtype=float, ndmin=1)
            weights = require.array(f"probabilities[{player}]", chances, (len(stacked),), "(strategies,)")
            if abs(weights.sum() - 1) > 1e-6:
                require.refuse(f"the sum of probabilities[{player}]", weights.sum(), "1")
            self.strategies.append(stacked[weights > 0])
            self.probabilities.append(weights[weights > 0] / weights.sum())

    @classmethod
    def certain(cls, profile: Array) -> MixedProfile:
        """A pure profile, seen as a mixed one.

        Args:
            profile: An array with one row a player.

        Returns:
            A `MixedProfile` in which each player has one strategy.

        Example:
            >>> import numpy as np
            >>> from companion import nash
            >>> nash.MixedProfile.certain(np.array([0.9, 0.8]))
            MixedProfile(player 0: 0.9; player 1: 0.8)
        """
        return cls([strategy[None] for strategy in profile], [[1.0]] * len(profile))

    @classmethod
    def of(cls, profile: Array | MixedProfile) -> MixedProfile:
        """Either kind of profile, as a mixed one.

        Args:
            profile: An array with one row a player, or a `MixedProfile`.

        Returns:
            A `MixedProfile`: the same object, if it was one.

        Example:
            >>> import numpy as np
            >>> from companion import nash
            >>> nash.MixedProfile.of(np.array([0.9, 0.8])).probabilities
            [array([1.]), array([1.])]
        """
        return profile if isinstance(profile, MixedProfile) else cls.certain(profile)

    @property
    def mean(self) -> Array:
        """Each player's expected strategy, shaped like a pure profile."""
        return np.array([np.tensordot(p, s, axes=1) for p, s in zip(self.probabilities, self.strategies, strict=True)])

    @property
    def pure(self) -> bool:
        """Whether every player has only one strategy."""
        return all(len(chances) == 1 for chances in self.probabilities)

    def merged(self) -> MixedProfile:
        """The same profile with each strategy listed once, so that a mixture of copies is seen to be pure.

        Returns:
            A `MixedProfile` in which the chances of equal strategies are added up.

        Example:
            >>> from companion import nash
            >>> nash.MixedProfile([[0.5, 0.5], [0.0, 1.0]], [[0.5, 0.5], [0.5, 0.5]]).merged()
            MixedProfile(player 0: 0.5; player 1: 0 with chance 0.5, 1 with chance 0.5)
        """
        if self.pure:
            return self
        strategies, probabilities = [], []
        for options, chances in zip(self.strategies, self.probabilities, strict=True):
            distinct, places = np.unique(options, axis=0, return_inverse=True)
            strategies.append(distinct)
            probabilities.append(np.bincount(places.ravel(), chances))
        return MixedProfile(strategies, probabilities)

    def groups(self, kinds: Sequence[Hashable] | None = None) -> list[list[int]]:
        """The players who share a mixture: the same strategies with the same chances, listed in the same order.

        Args:
            kinds: One label a player, if those with different labels are to be kept apart.

        Returns:
            One list of players a mixture, in the order of their first players.

        Example:
            >>> from companion import nash
            >>> nash.MixedProfile([[0.0, 1.0], [0.5], [0.0, 1.0]], [[0.5, 0.5], [1], [0.5, 0.5]]).groups()
            [[0, 2], [1]]
        """
        sharing: dict[Hashable, list[int]] = {}
        for player, (options, chances) in enumerate(zip(self.strategies, self.probabilities, strict=True)):
            unsigned = options + 0.0  # -0.0 equals 0.0, but has other bytes
            kind = None if kinds is None else kinds[player]
            sharing.setdefault((kind, unsigned.tobytes(), chances.tobytes()), []).append(player)
        return list(sharing.values())

    def replacing(self, player: int, strategy: Array) -> MixedProfile:
        """The profile in which `player` plays `strategy` for sure.

        Args:
            player: Who changes, counted from 0.
            strategy: Their new strategy, shaped like a row of a pure profile.

        Returns:
            A new `MixedProfile`. The other players keep their mixtures.
        """
        strategies, probabilities = list(self.strategies), list(self.probabilities)
        strategies[player], probabilities[player] = np.asarray(strategy)[None], np.ones(1)
        return MixedProfile(strategies, probabilities)

    def outcomes(self) -> Iterator[tuple[float, Array]]:
        """Every pure profile that can be drawn, with its chance.

        Yields:
            Pairs of a chance and an array with one row a player. There may be at most a million.
        """
        combinations = prod(map(len, self.probabilities))
        if combinations > MOST_COMBINATIONS:
            require.refuse("the number of pure profiles in a mixture", combinations, f"at most {MOST_COMBINATIONS:,}")
        for draw in product(*map(zip, self.probabilities, self.strategies, strict=True)):
            chances, strategies = zip(*draw, strict=True)
            yield prod(chances), np.array(strategies)

    def drawn(self, runs: int, rng: np.random.Generator) -> Iterator[tuple[NDArray[np.intp], Array]]:
        """Let every player draw a strategy for each run, however many pure profiles there could be.

        Args:
            runs: How many times to draw.
            rng: A Generator. A pure profile takes nothing from it.

        Yields:
            For each pure profile that came up, the runs in which it did, and the profile.

        Example:
            >>> import numpy as np
            >>> from companion import nash
            >>> mixed = nash.MixedProfile([[0.0, 1.0], [0.5]], [[0.5, 0.5], [1]])
            >>> [profile.tolist() for runs, profile in mixed.drawn(100, np.random.default_rng(0))]
            [[0.0, 0.5], [1.0, 0.5]]
        """
        if self.pure:
            yield np.arange(runs), self.mean
            return
        picks = np.column_stack([rng.choice(len(chances), runs, p=chances) for chances in self.probabilities])
        draws, places, counts = np.unique(picks, axis=0, return_inverse=True, return_counts=True)
        in_order = np.argsort(places.ravel(), kind="stable")
        for draw, rows in zip(draws, np.split(in_order, counts.cumsum()[:-1]), strict=True):
            yield rows, np.array([options[pick] for options, pick in zip(self.strategies, draw, strict=True)])

    def __len__(self) -> int:
        return len(self.strategies)

    def __repr__(self) -> str:
        groups = self.groups()
        parts = [
            f"{named('player', group)}: {_described(self.strategies[group[0]], self.probabilities[group[0]])}"
            for group in groups[:MOST_PRINTED]
        ]
        if others := sum(map(len, groups[MOST_PRINTED:])):
            parts.append(f"and {others} more {'player' if others == 1 else 'players'}")
        opening = "MixedProfile("
        line = f"{opening}{'; '.join(parts)})"
        return (
            line if len(line) <= np.get_printoptions()["linewidth"] else line.replace("; ", ";\n" + " " * len(opening))
        )


def named(noun: str, players: Sequence[int]) -> str:
    """A short label for players in rising order, such as "producers 0–2, 5" or "producers 0, 2 and 13 more"."""
    ranges = np.split(np.asarray(players), np.flatnonzero(np.diff(players) > 1) + 1)
    listed = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in ranges[:MOST_NAMED])
    others = sum(map(len, ranges[MOST_NAMED:]))
    return f"{noun}{'s' if len(players) > 1 else ''} {listed}" + (f" and {others} more" if others else "")


def likeliest(chances: Array, share: float) -> NDArray[np.intp]:
    """The places of the fewest chances that add up to `share`, the largest first."""
    order = np.argsort(-chances, kind="stable")
    return order[: np.searchsorted(chances[order].cumsum(), share) + 1]


def _described(strategies: Array, chances: Array) -> str:
    """One mixture in a few words: in full if it is a few numbers."""
    count, shape = len(chances), strategies.shape[1:]
    if count == 1:
        return f"1 strategy of shape {shape}" if shape else f"{strategies[0]:.4g}"
    if shape:
        bulk = len(likeliest(chances, BULK))
        return f"{count} strategies of shape {shape}" + (f", {BULK:.0%} on {bulk} of them" if bulk < count else "")
    if count > MOST_PRINTED:
        return (
            f"{count} strategies from {strategies.min():.4g} to {strategies.max():.4g}, mean {chances @ strategies:.4g}"
        )
    return ", ".join(f"{strategies[place]:.4g} with chance {chances[place]:.3g}" for place in strategies.argsort())
