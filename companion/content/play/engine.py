"""Evaluates a profile under any algorithm. Built-in algorithms override parts of it with shortcuts."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from companion import slips
from companion.content.algorithm import Algorithm
from companion.content.market import Market
from companion.content.play.loop import Loops, loops, require_chances
from companion.content.play.outcome import Outcome, Record
from companion.content.play.tree import enumerate_histories, histories
from companion.estimate import Array
from companion.progress import progress

BATCH_ENTRIES = 2**22
MOST_BRANCHES = 1500


class Draws(NamedTuple):
    """The random numbers of a batch of runs, shaped (runs, horizon)."""

    uniform: Array
    noise: Array


class Engine:
    """One algorithm in one market. Budgets of work use nominal seconds, so results never depend on the machine."""

    def __init__(self, market: Market, algorithm: Algorithm) -> None:
        self.market, self.algorithm = market, algorithm
        self.edges = np.concatenate([[0.0], market.weights.cumsum()[:-1], [1.0]])

    @cached_property
    def exact(self) -> bool:
        """Whether `expect` is available."""
        if not self.algorithm.bandit:
            return True
        return not self.algorithm.noise and histories(self.market, self.market.horizon - 1) <= MOST_BRANCHES

    @property
    def run_seconds(self) -> float:
        """The nominal time of one run."""
        return 2e-5 + self.market.horizon * (5e-7 if self.algorithm.compiled else 2e-5)

    @property
    def expect_seconds(self) -> float:
        """The nominal time of `expect`."""
        if self.algorithm.bandit:
            return 6e-5 * histories(self.market, self.market.horizon - 1)
        return 5e-5 + self.run_seconds * len(self.market.distinct.users) / 2  # repeated rows must not thin a search

    def runs_for(self, seconds: float) -> int:
        """How many runs fit in a budget."""
        return int(np.clip(seconds / self.run_seconds, 16, 20_000))

    def loops(self, runs: int) -> Loops:
        """The loops for a job of this many runs."""
        return loops(type(self.algorithm), self.algorithm.compiled)

    def expect(self, profile: Array) -> tuple[Array, Array]:
        """Exact shares (horizon, producers) and welfare (horizon,)."""
        market, content = self.market, by_round(profile)
        if self.algorithm.bandit:
            return enumerate_histories(market, self.algorithm, content)
        shares, welfare = np.empty(content.shape[:2]), np.empty(market.horizon)
        for rounds, table in self._tables(content):
            shares[rounds] = market.weights @ table
            served = table.transpose(0, 2, 1) @ (market.weights[:, None] * market.users)
            welfare[rounds] = (served * content[rounds]).sum(axis=(1, 2))
        return shares, welfare

    def expected_shares(self, profile: Array) -> Array:
        """The shares alone, which is all that a search needs."""
        if self.algorithm.bandit:
            return self.expect(profile)[0]
        return np.concatenate([self.market.weights @ table for _, table in self._tables(by_round(profile))])

    def _tables(self, content: Array) -> Iterator[tuple[slice, Array]]:
        """Under full information, stretch by stretch, the chances shaped (rounds, users, producers)."""
        market, state = self.market, self.algorithm.start(self.market)
        stretch = max(BATCH_ENTRIES // (max(len(market.users), market.dimensions) * market.producers), 1)
        for first in range(0, market.horizon, stretch):
            table = np.empty((min(stretch, market.horizon - first), len(market.users), market.producers))
            with slips.naming_bad_indices(self.algorithm):
                self.loops(len(market.users)).tabulate(state, content, first, table)
            require_chances(table)
            yield slice(first, first + len(table)), table

    @property
    def batch(self) -> int:
        """How many runs go through `play` together."""
        widest = 128 if self.market.horizon <= 2000 else 64  # longer rows of a wide batch outgrow the cache
        return int(np.clip(BATCH_ENTRIES // self.market.horizon, 1, widest))

    def draws(self, runs: int, rng: np.random.Generator) -> Iterator[Draws]:
        """Random numbers, batch by batch. A run's numbers do not depend on the batch size."""
        uniform, normal = map(np.random.default_rng, rng.integers(2**63, size=2))
        for done in progress(range(0, runs, self.batch), "simulating"):
            shape = (min(self.batch, runs - done), self.market.horizon)
            noise = normal.normal(0, self.algorithm.noise, shape) if self.algorithm.noise else np.zeros(shape)
            yield Draws(uniform.random(shape), noise)

    def play(self, profile: Array, draws: Draws, watched: int = 0) -> Record:
        """One run for each row of `draws`."""
        market, content = self.market, by_round(profile)
        record, run = Record.blank(market, len(draws.uniform)), self.loops(len(draws.uniform)).run
        # A round's one uniform draw picks the user, and what is left of it the producer.
        record.users[:] = arrivals = np.searchsorted(self.edges, draws.uniform, side="right") - 1
        picks = (draws.uniform - self.edges[arrivals]) / np.diff(self.edges)[arrivals]
        together = max(BATCH_ENTRIES // (market.horizon * market.producers), 1)
        for first in range(0, len(picks), together):
            rows = slice(first, min(first + together, len(picks)))
            tables = np.empty((rows.stop - first, market.horizon, market.producers))
            with slips.naming_bad_indices(self.algorithm):
                for row, table in enumerate(tables, first):
                    state = self.algorithm.start(market)
                    run(state, content, market.users, picks[row], draws.noise[row], table, record, row)
            require_chances(tables)
            record.watched[rows] = tables[:, :, watched]
            with np.errstate(under="ignore"):
                record.earnings[:, rows] = (market.discounts @ tables).T
                record.shares[:] += tables.sum(axis=0), np.einsum("rtp,rtp->tp", tables, tables)
        return record

    def outcome(self, profile: Array, runs: int, rng: np.random.Generator) -> Outcome:
        """Exact where possible, and otherwise from `runs` runs."""
        if self.exact:
            return Outcome.exactly(self.market, profile, *self.expect(profile))
        return Outcome.of(self.market, profile, (self.play(profile, draws) for draws in self.draws(runs, rng)))


def by_round(profile: Array) -> Array:
    """A read-only copy of a profile, shaped (horizon, producers, dimensions)."""
    content = profile.transpose(1, 0, 2).copy()
    content.flags.writeable = False
    return content
