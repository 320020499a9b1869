"""The restricted game of any game with few players, from a table of the payoffs in every draw of listed strategies."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from companion.estimate import Array
from companion.nash.draws import in_order, picked
from companion.nash.mixing import Classes
from companion.nash.restricted import Restricted


class Table:
    """`play(profiles)` gives the payoffs, shaped (profiles, players). No profile is played twice while it is listed.

    Players of one class can swap strategies and payoffs, so of a draw's orders only one is played.
    """

    def __init__(self, classes: Classes, play: Callable[[Array], Array]) -> None:
        self.classes, self.play = classes, play
        players = len(classes.places)
        self.rows: list[dict[bytes, int]] = [{} for _ in classes.sizes]  # where each class's strategies stand
        self.entries = np.empty((*[0] * players, players))  # one axis for each player's strategy, then whose payoff

    def restrict(self, lists: Sequence[Array]) -> Restricted:
        """The game on these lists, one a class."""
        self._fill(lists)
        places, firsts, entries = self.classes.places, self.classes.firsts, self.entries
        ends = np.cumsum([0, *map(len, lists)])
        spans = [slice(ends[place], ends[place + 1]) for place in places]  # each player's part of the chances
        own_entries = {first: entries[..., first].copy() for first in firsts}

        def averaged(player: int, chances: Array, kept: list[int]) -> Array:
            """The player's payoff, by the strategies of the `kept` players, while the others draw."""
            payoffs = np.moveaxis(own_entries[player], kept, range(len(kept)))
            for other in reversed(range(len(places))):
                payoffs = payoffs if other in kept else payoffs @ chances[spans[other]]
            return payoffs

        def payoffs(chances: Array) -> Array:
            return np.concatenate([averaged(first, chances, [first]) for first in firsts])

        def slopes(chances: Array) -> Array:
            found = np.zeros((len(chances), len(chances)))
            for first, rival in product(firsts, range(len(places))):
                if rival != first:
                    found[spans[first], spans[rival]] += averaged(first, chances, [first, rival])
            return found

        return Restricted(payoffs, slopes)

    def among(self, lists: Sequence[Array]) -> Array:
        """The entries for some of the listed strategies, one stack a class."""
        rows = self._rows_of(lists)
        return self.entries[np.ix_(*(rows[place] for place in self.classes.places))]

    def unlisted(self, place: int, strategies: Array) -> Array:
        """Those of the strategies that are not in this class's list."""
        return strategies[np.array([each.tobytes() not in self.rows[place] for each in strategies], bool)]

    def _rows_of(self, lists: Sequence[Array]) -> list[NDArray[np.intp]]:
        """Where each strategy stands in the table, or -1 if it is new."""
        pairs = zip(self.rows, lists, strict=True)
        return [np.array([rows.get(each.tobytes(), -1) for each in strategies]) for rows, strategies in pairs]

    def _fill(self, lists: Sequence[Array]) -> None:
        places = self.classes.places
        # Row -1 is a border of unknown payoffs.
        self.entries = np.pad(self.entries, [*[(0, 1)] * len(places), (0, 0)], constant_values=np.nan)
        self.entries = self.among(lists)
        self.rows = [{each.tobytes(): row for row, each in enumerate(strategies)} for strategies in lists]
        draws = np.argwhere(np.isnan(self.entries[..., 0]))
        draws = draws[(draws == in_order(draws, places)).all(axis=1)]
        if len(draws):
            payoffs = self.play(picked([lists[place] for place in places], draws))
            for order in swaps(places):
                self.entries[tuple(draws[:, order].T)] = payoffs[:, order]


def swaps(places: list[int]) -> Iterator[list[int]]:
    """The orders of the players that keep each in their class."""
    return (list(order) for order in permutations(range(len(places))) if [places[each] for each in order] == places)
