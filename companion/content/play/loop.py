"""The round-by-round loops that run any algorithm, compiled or not, with the same results."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from companion.compiling import compiled, kernel
from companion.content.algorithm import Algorithm
from companion.content.play.outcome import NOBODY, Record
from companion.estimate import Array

NOT_CHANCES = "choose must return one chance a producer, none negative or NaN, that sum to at most 1"
MOST_CHANCE = 1 + 1e-9


def checked(chances: Array, producers: int) -> Array:
    """`chances`, once they are known to be chances."""
    chances = np.asarray(chances)
    if chances.shape != (producers,) or not (chances.min() >= 0 and chances.sum() <= MOST_CHANCE):
        raise ValueError(NOT_CHANCES)
    return chances


def _locate(edges: Array, draw: float) -> tuple[int, float]:
    """A round's one uniform draw picks the user, and what is left of it the producer."""
    user = int(np.searchsorted(edges, draw, side="right")) - 1
    return user, (draw - edges[user]) / (edges[user + 1] - edges[user])


def _recommend(
    chances: Array, pick: float, posts: Array, taste: Array, discount: float, earnings: Array, shares: Array
) -> tuple[int, float]:
    """Add a round's chances to the sums, and return who is shown and the reward."""
    earnings += discount * chances
    sums, squares = shares[0], shares[1]
    sums += chances
    squares += chances * chances
    producer = int(np.searchsorted(chances.cumsum(), pick, side="right"))
    return (producer, (taste * posts[producer]).sum()) if producer < len(chances) else (NOBODY, 0.0)


class Loops(NamedTuple):
    run: Callable[..., None]
    tabulate: Callable[..., None]


@cache
def loops(kind: type[Algorithm], compile: bool) -> Loops:
    """The loops of one kind of algorithm."""

    def prepare(function: Callable[..., Any], compiler: Callable[..., Any] = compiled) -> Callable[..., Any]:
        return compiler(function, boundscheck=True) if compile else function

    choose, observe, update = prepare(kind.choose), prepare(kind.observe), prepare(kind.update)
    # Array arithmetic is slow to compile, so it is kept apart from the algorithm, where it can be cached on disk.
    check, locate, recommend = (prepare(step, kernel) for step in (checked, _locate, _recommend))

    def run(
        state: Any,
        content: Array,
        users: Array,
        edges: Array,
        discounts: Array,
        draws: Array,
        noise: Array,
        watched: int,
        record: Record,
        row: int,
    ) -> None:
        """Fill one row of `record`."""
        earnings = record.earnings[:, row]
        for round in range(len(content)):
            posts, shares = content[round], record.shares[:, round]
            user, pick = locate(edges, draws[round])
            chances = check(choose(state, round, user), len(posts))
            record.watched[row, round] = chances[watched]
            producer, reward = recommend(chances, pick, posts, users[user], discounts[round], earnings, shares)
            if producer != NOBODY:
                update(state, round, user, producer, chances[producer], reward + noise[round])
            observe(state, round, posts)
            record.users[row, round] = user
            record.recommended[row, round] = producer
            record.rewards[row, round] = reward

    def tabulate(state: Any, content: Array, first: int, table: Array) -> None:
        """Under full information, fill in every user's chances in the rounds from `first` on, one row a round."""
        _, users, producers = table.shape
        for row in range(len(table)):
            for user in range(users):
                chances = np.asarray(choose(state, first + row, user))
                if chances.shape != (producers,):
                    raise ValueError(NOT_CHANCES)
                table[row, user] = chances
            observe(state, first + row, content[first + row])

    return Loops(prepare(run), prepare(tabulate))
