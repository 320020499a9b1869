"""The round-by-round loops that run any algorithm, compiled or not, with the same results."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from companion.compiling import compiled, kernel, once
from companion.content.algorithm import Algorithm
from companion.content.play.outcome import NOBODY, Record
from companion.estimate import Array

NOT_CHANCES = "choose must return one chance a producer, none negative or NaN, that sum to at most 1"
MOST_CHANCE = 1 + 1e-9


def require_chances(chances: Array) -> None:
    """Raise ValueError unless every row along the last axis holds chances."""
    if not (chances.min() >= 0 and chances.sum(axis=-1).max() <= MOST_CHANCE):
        raise ValueError(NOT_CHANCES)


def store(chances: Array, row: Array) -> None:
    """Copy what `choose` returned into `row`, if it has the right shape."""
    chances = np.asarray(chances)
    if chances.shape != row.shape:
        raise ValueError(NOT_CHANCES)
    row[:] = chances


def _recommend(chances: Array, pick: float, posts: Array, taste: Array) -> tuple[int, float]:
    """Who is shown, given a uniform `pick`, and the reward."""
    for producer in range(len(chances)):
        pick -= chances[producer]
        if pick < 0:
            return producer, (taste * posts[producer]).sum()
    return NOBODY, 0.0


class Loops(NamedTuple):
    run: Callable[..., None]
    tabulate: Callable[..., None]


@once
def loops(kind: type[Algorithm], compile: bool) -> Loops:
    """The loops of one kind of algorithm."""

    def prepare(function: Callable[..., Any], compiler: Callable[..., Any] = compiled) -> Callable[..., Any]:
        return compiler(function, boundscheck=True) if compile else function

    choose, observe, update = prepare(kind.choose), prepare(kind.observe), prepare(kind.update)
    # Array arithmetic is slow to compile, so it is kept apart from the algorithm, where it can be cached on disk.
    keep, recommend = prepare(store, kernel), prepare(_recommend, kernel)

    def run(
        state: Any, content: Array, users: Array, picks: Array, noise: Array, table: Array, record: Record, row: int
    ) -> None:
        """Play the users in one row of `record`. Fill in who is shown, the rewards, and each round's chances."""
        arrivals, recommended, rewards = record.users[row], record.recommended[row], record.rewards[row]
        for round in range(len(content)):
            posts, user = content[round], int(arrivals[round])
            chances = table[round]
            keep(choose(state, round, user), chances)
            producer, reward = recommend(chances, picks[round], posts, users[user])
            if producer != NOBODY:
                update(state, round, user, producer, chances[producer], reward + noise[round])
            observe(state, round, posts)
            recommended[round], rewards[round] = producer, reward

    def tabulate(state: Any, content: Array, first: int, table: Array) -> None:
        """Under full information, fill in every user's chances in the rounds from `first` on, one row a round."""
        for row in range(len(table)):
            for user in range(table.shape[1]):
                keep(choose(state, first + row, user), table[row, user])
            observe(state, first + row, content[first + row])

    return Loops(prepare(run), prepare(tabulate))
