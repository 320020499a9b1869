"""Plans worth trying when nothing is known about a rule: which posts to make, how strong, and in which rounds."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.estimate import Array
from companion.inspecting import mentioned_arrays, started

SPANS = (2, 3, 5, 8, 13)  # the lengths of streak to try, each about half as long again as the last
JUST_OVER = 1 + 1e-12  # a level must be reached despite rounding


def groups(tastes: int) -> list[list[int]]:
    """Groups of tastes to cater for, by their places from the commonest: all, all but one, one, then the rest."""
    everyone = list(range(tastes))

    def in_order() -> Iterator[tuple[int, ...]]:
        yield tuple(everyone)
        for place in everyone[: budgets.TOPICS]:
            yield (*everyone[: tastes - place - 1], *everyone[tastes - place :])
            yield (place,)
        yield from (tuple(everyone[:count]) for count in range(2, min(tastes, budgets.TOPICS)))
        for size in range(2, min(tastes, 6)):
            yield from combinations(everyone[:6], size)

    return [list(group) for group in dict.fromkeys(in_order()) if group][: budgets.GROUPS]


def group_directions(market: Market) -> Array:
    """For each group of tastes, the unit post that pleases it most on average."""
    tastes = market.distinct
    sums = [tastes.weights[group] @ tastes.users[group] for group in groups(len(tastes.users))]
    return _distinct(_unit(np.array(sums)))


def reaching_posts(market: Market) -> Array:
    """For each group of tastes, the cheapest post that gives everyone in it a utility of at least 1."""
    from scipy.optimize import nnls

    users, posts = market.distinct.users, []
    for group in groups(len(users)):
        # Lawson and Hanson's least-distance programme: the post is read off a non-negative least-squares residual.
        system = np.vstack([users[group].T, np.ones(len(group))])
        target = np.append(np.zeros(market.dimensions), 1)
        residual = system @ nnls(system, target)[0] - target
        posts.append(np.maximum(-residual[:-1] / residual[-1], 0))
    return np.array(posts)


class Catalogue:
    """The plans for one producer in one game. The numbers that the rule mentions are where its jumps mostly lie."""

    def __init__(self, market: Market, algorithm: Any, player: int) -> None:
        self.market, self.player = market, player
        self.mentions = [
            numbers
            for numbers in mentioned_arrays(algorithm, started(algorithm.start, market, seed=0))
            if numbers.size and np.isfinite(numbers).all() and numbers.min() >= 0 and numbers.any()
        ]
        self.working = (np.arange(market.horizon) < market.horizon - 1).astype(float)
        self.strongest = float(market.affordable_effort[0])

    @cached_property
    def levels(self) -> Array:
        """The numbers that the rule mentions, if a post or a whole plan could afford to reach them."""
        numbers = [each for numbers in self.mentions if numbers.size <= budgets.MENTIONS for each in numbers.ravel()]
        reachable = [each for each in numbers if 1e-6 <= each <= self.strongest * self.market.horizon]
        return np.array(list(dict.fromkeys(reachable))[: budgets.MENTIONS]) * JUST_OVER

    @cached_property
    def rounds(self) -> list[int]:
        """The rounds in which to try a burst or a stop: all, or the first, some later and those the rule mentions."""
        last = self.market.horizon - 1
        if last <= budgets.BURST_ROUNDS:
            return list(range(last))
        spread = [*range(budgets.BURST_ROUNDS // 3), *np.linspace(0, last - 1, 2 * budgets.BURST_ROUNDS // 3)]
        named = [level + shift for level in self.levels for shift in (-1, 0) if level > 1]
        return sorted({int(round) for round in [*spread, *named] if round < last})

    @cached_property
    def named_posts(self) -> Array:
        """The vectors that the rule mentions, other than the users."""
        market = self.market
        tables = [each for each in self.mentions if each.ndim in (1, 2) and each.shape[-1] == market.dimensions]
        tables = [each for each in tables if not np.array_equal(each, market.users) and each is not market.weights]
        # The producer's own row of a table comes first.
        rows = [
            row for each in tables for row in np.roll(np.atleast_2d(each), -self.player, axis=0)[: budgets.MENTIONS]
        ]
        return _distinct(np.array([row for row in rows if row.any()]).reshape(-1, market.dimensions))[
            : budgets.MENTIONS
        ]

    @cached_property
    def main_posts(self) -> Array:
        """Something for everyone, and what the rule names. These are tried with every timing."""
        market = self.market
        return _distinct(np.vstack([market.mean_direction, np.ones(market.dimensions), _unit(self.named_posts[:2])]))

    @cached_property
    def posts(self) -> Array:
        """Every post to try, in units in which a level is likely to be stated: length, utility or amount of a topic."""
        market = self.market
        topics = np.eye(market.dimensions)[np.argsort(-market.mean_user, kind="stable")[: budgets.TOPICS]]
        scored = [market.mean_direction / market.agreement, np.ones(market.dimensions) / market.dimensions]
        named = [*self.named_posts, *_unit(self.named_posts)]
        even = _unit(np.ones((1, market.dimensions)))
        return _distinct(np.vstack([self.main_posts, *named, reaching_posts(market), topics, *scored, even]))

    def steady(self) -> Iterator[Array]:
        """Each post in every round but the last."""
        return (np.outer(self.working, post) for post in self.posts)

    def mixtures(self) -> Iterator[Array]:
        """The same for unit posts scattered over all directions, in case one that nobody names is required."""
        dimensions = self.market.dimensions
        if dimensions > 1:
            for post in _unit(np.abs(np.random.default_rng(0).normal(size=(budgets.MIXTURES, dimensions)))):
                yield np.outer(self.working, post)

    def timed(self) -> Iterator[Array]:
        """The main posts with other timings, then turns among the tastes, then what the rule spells out."""
        market, rounds = self.market, np.arange(self.market.horizon)
        timings = [rounds == 0, (rounds + 1) / market.horizon, 1 - rounds / market.horizon]
        timings += [rounds % period == phase for period in (2, 3) for phase in range(period)]
        timings += [rounds % period != period - 1 for period in (3, 4)]
        for count in SPANS:
            timings += [rounds < count, self._cheapest_total(count), rounds * (rounds <= count)]
        timings += [numbers for numbers in self.mentions if numbers.shape == (market.horizon,)][: budgets.MENTIONS]
        for timing in _distinct(np.array(timings, dtype=float) * self.working):
            yield from (np.outer(timing, post) for post in self.main_posts)
        cycles = market.distinct.users[: budgets.TOPICS], np.eye(market.dimensions)[: budgets.TOPICS]
        for cycle in cycles if market.dimensions > 1 else ():
            for length in sorted({2, len(cycle)}):
                for phase in range(min(length, 3)):
                    yield self.working[:, None] * cycle[(rounds + phase) % min(length, len(cycle))]
        whole = (each for each in self.mentions if each.shape in (market.shape, market.shape[1:]))
        for each in islice(whole, budgets.MENTIONS):
            yield self.working[:, None] * (each[self.player] if each.ndim == 3 else each)

    def _cheapest_total(self, count: int) -> Array:
        """The cheapest way to total 1 over the first `count` rounds: later effort is discounted, so it is larger."""
        market, rounds = self.market, np.arange(self.market.horizon)
        last = min(count, max(market.horizon - 1, 1)) - 1
        efforts = market.discount ** (np.abs(last - rounds) / max(market.cost.exponent - 1, 0.05)) * (rounds <= last)
        return efforts / efforts.sum()

    def scales(self, plan: Array, count: int) -> Array:
        """Multiples of `plan` to try: `count` up to the most that one post could be worth, and the rule's levels."""
        top = self.strongest / max(float(np.linalg.norm(plan, axis=1).max()), 1e-12)
        grid = top * (np.arange(count + 1) / count) ** 2
        return np.unique([*grid, *self.levels[self.levels <= top]])


def _unit(posts: Array) -> Array:
    return posts / np.linalg.norm(posts, axis=1, keepdims=True)


def _distinct(rows: Iterable[Array]) -> Array:
    """The rows other than zero, each once, in their order."""
    stacked = np.asarray(rows)
    firsts = np.sort(np.unique(stacked.round(9), axis=0, return_index=True)[1])
    return stacked[firsts[stacked[firsts].any(axis=1)]]
