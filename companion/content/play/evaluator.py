"""Evaluates a profile: by the algorithm's shortcut where it has one, and else by playing its rounds."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from companion import budgets, cores, slips
from companion.content.algorithm import Algorithm
from companion.content.market import Market
from companion.content.play.loop import Loops, loops, require_chances
from companion.content.play.outcome import History, Outcome, Record
from companion.content.play.rounds import BATCH_ENTRIES, Draws, arrival_edges, by_round
from companion.content.play.tree import enumerate_histories, histories
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array
from companion.inspecting import started
from companion.nash import Job, MixedProfile
from companion.progress import progress

WIDEST_BATCH = 128  # runs; enough to fill the processor's vectors
LONG_HORIZON = 2000  # longer rows of the widest batch outgrow the cache


class Evaluator:
    """One algorithm in one market, with the shortcuts that it may use."""

    def __init__(self, market: Market, algorithm: Algorithm, shortcuts: Shortcuts) -> None:
        self.market, self.algorithm, self.shortcuts = market, algorithm, shortcuts

    @property
    def exact(self) -> bool:
        """Whether `expect` is available."""
        if self.shortcuts.expect:
            return True
        if self.algorithm.asks_for_rng:
            return False
        if not self.algorithm.bandit:
            return True
        few = histories(self.market, self.market.horizon - 1) <= budgets.MOST_BRANCHES
        return few and not self.algorithm.noise and not self.shortcuts.play

    @property
    def seconds(self) -> float:
        """The nominal time of `expect` if it is available, and else of one run."""
        if self.shortcuts.seconds:
            return self.shortcuts.seconds
        if not self.exact:
            return self._run_seconds
        if self.algorithm.bandit:
            return budgets.BRANCH * histories(self.market, self.market.horizon - 1)
        tastes = len(self.market.distinct.users)  # repeated rows must not thin a search
        return budgets.CALL / 2 + self._run_seconds * tastes / 2

    @property
    def _run_seconds(self) -> float:
        """The nominal time of one run."""
        if self.shortcuts.play and self.shortcuts.seconds and not self.exact:
            return self.shortcuts.seconds
        each_round = budgets.COMPILED_ROUND if self.algorithm.compiled else budgets.PLAIN_ROUND
        run = budgets.PLAIN_ROUND + self.market.horizon * each_round
        if self.algorithm.asks_for_rng:
            each_sample = budgets.COMPILED_SAMPLE if self.algorithm.compiled else budgets.PLAIN_SAMPLE
            run += budgets.RNG_START + self.market.horizon * self.market.producers * each_sample
        return run

    def outcome(self, profile: MixedProfile, job: Job) -> Outcome:
        """Exact where possible, and otherwise from about `job.runs` runs."""
        market = self.market
        if self.shortcuts.expect_mixed and not profile.pure:
            mixtures = enumerate(zip(profile.strategies, profile.probabilities, strict=True))
            costs = [chances @ market.as_producer(producer).cost(plans) for producer, (plans, chances) in mixtures]
            return Outcome.exactly(market, np.array(costs), *self.shortcuts.expect_mixed(profile))

        def of_pure(pure: Array, runs: int) -> Outcome:
            if self.exact:
                return Outcome.exactly(market, market.cost(pure), *self.expect(pure))
            return Outcome.of(market, pure, self.each_batch(partial(self.play, pure), runs, job.rng))

        parts = ((chance, of_pure(pure, max(round(chance * job.runs), 2))) for chance, pure in profile.outcomes())
        return Outcome.mixing(parts)

    def expect(self, profile: Array) -> tuple[Array, Array]:
        """Exact shares (horizon, producers) and welfare (horizon,)."""
        if self.shortcuts.expect:
            return self.shortcuts.expect(profile)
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
        if self.shortcuts.expect or self.algorithm.bandit:
            return self.expect(profile)[0]
        return np.concatenate([self.market.weights @ table for _, table in self._tables(by_round(profile))])

    def _tables(self, content: Array) -> Iterator[tuple[slice, Array]]:
        """Under full information, stretch by stretch, the chances shaped (rounds, users, producers)."""
        market, state = self.market, self.algorithm.start(self.market)
        stretch = max(BATCH_ENTRIES // (max(len(market.users), market.dimensions) * market.producers), 1)
        for first in range(0, market.horizon, stretch):
            table = np.empty((min(stretch, market.horizon - first), len(market.users), market.producers))
            with slips.naming_bad_indices(self.algorithm):
                self._loops(len(market.users)).tabulate(state, content, first, table)
            require_chances(table)
            yield slice(first, first + len(table)), table

    def _loops(self, runs: int) -> Loops:
        worth_compiling = runs * self.market.horizon >= self.shortcuts.plain_below
        return loops(type(self.algorithm), self.algorithm.compiled and worth_compiling)

    @property
    def _batch(self) -> int:
        """How many runs are played together."""
        widest = WIDEST_BATCH if self.market.horizon <= LONG_HORIZON else WIDEST_BATCH // 2
        return max(min(BATCH_ENTRIES // self.market.horizon, widest, self.shortcuts.batch or widest), 1)

    def each_batch[Result](
        self, work: Callable[[Draws], Result], runs: int, rng: np.random.Generator, plays: int = 1
    ) -> Iterator[Result]:
        """`work(draws)` for each batch in order, on all the cores. It plays its batch about `plays` times."""
        if self.shortcuts.play:
            stretch = self._batch * self._run_seconds
        else:
            stretch = self._run_seconds if self.algorithm.compiled else 0
        seconds = plays * runs * self._run_seconds if runs > self._batch else 0
        return cores.Plan(seconds, stretch).results(work, self.draws(runs, rng))

    def draws(self, runs: int, rng: np.random.Generator) -> Iterator[Draws]:
        """Random numbers, batch by batch. A run's numbers do not depend on the batch size."""
        horizon, deviation, batch = self.market.horizon, self.algorithm.noise, self._batch
        uniform, normal = map(np.random.default_rng, rng.integers(2**63, size=2))
        for done in progress(range(0, runs, batch), "simulating"):
            shape = (min(batch, runs - done), horizon)
            yield Draws(uniform.random(shape), normal.normal(0, deviation, shape) if deviation else np.zeros(shape))

    def play(self, profile: Array, draws: Draws, player: int = 0) -> Record:
        """One run for each row of `draws`. The record keeps `player`'s share in every round."""
        if self.shortcuts.play:
            return self.shortcuts.play(profile, draws, player)
        market, content, edges = self.market, by_round(profile), arrival_edges(self.market.weights)
        record, run = Record.blank(market, len(draws.uniform)), self._loops(len(draws.uniform)).run
        # A round's one uniform draw picks the user, and what is left of it the producer.
        record.users[:] = arrivals = np.searchsorted(edges, draws.uniform, side="right") - 1
        picks = (draws.uniform - edges[arrivals]) / np.diff(edges)[arrivals]
        together = max(BATCH_ENTRIES // (market.horizon * market.producers), 1)
        for first in range(0, len(picks), together):
            rows = slice(first, min(first + together, len(picks)))
            tables = np.empty((rows.stop - first, market.horizon, market.producers))
            with slips.naming_bad_indices(self.algorithm):
                for row, table in enumerate(tables, first):
                    state = started(self.algorithm.start, market, seed=draws.seed(row))
                    run(state, content, market.users, picks[row], draws.noise[row], table, record, row)
            require_chances(tables)
            record.own_shares[rows] = tables[:, :, player]
            with np.errstate(under="ignore"):
                record.earnings[:, rows] = (market.discounts @ tables).T
                record.shares[:] += tables.sum(axis=0), np.einsum("rtp,rtp->tp", tables, tables)
        return record

    def history(self, profile: MixedProfile, runs: int, rng: np.random.Generator) -> History:
        """Draw a pure profile for each run, play it, and keep everything."""
        shape = runs, self.market.horizon
        history = History(np.empty(shape, np.int32), np.empty(shape, np.int32), np.empty(shape))
        for rows, pure in profile.drawn(runs, rng):
            for record in self.each_batch(partial(self.play, pure), len(rows), rng):
                batch, rows = np.split(rows, [len(record.users)])
                history.users[batch], history.recommended[batch], history.rewards[batch] = record[:3]
        return history
