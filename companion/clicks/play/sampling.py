"""Many runs of a game and of deviations from it, and what they cost."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil, inf
from typing import Any, NamedTuple

import numpy as np

from companion import budgets, cores, slips
from companion.clicks.market import Market
from companion.clicks.mechanism import Mechanism, Shortcuts
from companion.clicks.play import loop
from companion.estimate import Array, Seed
from companion.nash import MixedProfile, Profile
from companion.progress import progress


class Runs(NamedTuple):
    """One row a run. `moved_clicks` has one column a deviation, and the others one an arm."""

    rates: Array
    pulls: Array
    clicks: Array
    rewards: Array  # their sums, which only a fast path keeps
    moved_clicks: Array

    def regrets(self, market: Market) -> Array:
        """Each run's strategic regret."""
        utilities = np.where(self.pulls > 0, market.utilities(self.rates), 0)
        return market.horizon * market.best_utility - (self.pulls * utilities).sum(axis=1)


@dataclass(frozen=True)
class Simulator:
    """A game as the solvers and searches see it: by its mechanism's shortcuts if it has them, or else by the loop."""

    market: Market
    mechanism: Mechanism
    shortcuts: Shortcuts

    @property
    def kinds(self) -> Sequence[Hashable]:
        """One label an arm. Arms with equal labels are treated alike."""
        return self.market.values.tolist() if self.shortcuts.symmetric else range(self.market.arms)

    @property
    def run_seconds(self) -> float:
        """The nominal time of one run."""
        horizon = self.market.horizon
        if self.shortcuts.play:
            return (budgets.ARMS_FAST_START + budgets.ARMS_FAST_ROUND * horizon) * budgets.ARMS_ROUND_SECONDS
        rounds = budgets.ARMS_RUN_START + horizon * (1 if self.mechanism.compiled else budgets.ARMS_PLAIN_ROUND)
        if self.market.rewards is not None:
            rounds += budgets.ARMS_SAMPLED_REWARD * (horizon + loop.RING * self.market.arms)
        seconds = rounds * budgets.ARMS_ROUND_SECONDS
        if self.mechanism.asks_for_rng:
            each_sample = budgets.COMPILED_SAMPLE if self.mechanism.compiled else budgets.PLAIN_SAMPLE
            seconds += budgets.RNG_START + horizon * self.market.arms * each_sample
        return seconds

    @property
    def compiled_seconds(self) -> float:
        """How long a simulation stays in compiled code at a time."""
        if self.shortcuts.play:
            return inf if self.shortcuts.threadsafe else 0
        if not self.mechanism.compiled:
            return 0
        stretch = self.market.horizon if self.market.rewards is None else min(self.market.horizon, loop.RING // 2)
        return stretch * budgets.ARMS_ROUND_SECONDS

    @property
    def _solve_seconds(self) -> float:
        """The nominal time of a solve, for each of its `runs`."""
        return budgets.ARMS_SOLVE_RUNS * max(self.market.arms, 2) * self.run_seconds

    @property
    def search_runs(self) -> int:
        """The default runs of a check's first look. Searches use fixed shares of them."""
        return budgets.ARMS_SOLVE.allows(self._solve_seconds)

    @property
    def effort(self) -> float:
        """The share of the usual runs that a solve has time for."""
        return min(1.0, budgets.ARMS_SOLVE.seconds / (budgets.ARMS_SOLVE.most * self._solve_seconds))

    def sample(
        self, profile: Profile, runs: int, rng: Seed, movers: Any = (), moves: Any = (), values: Array | None = None
    ) -> Runs:
        """Play `runs` runs, and each again on the same random numbers with arm `movers[j]` at rate `moves[j]`.

        A fast path can draw the rewards with other `values` than the market's.
        """
        movers, moves, rng = np.array(movers, dtype=np.int64), np.array(moves, dtype=float), np.random.default_rng(rng)
        rates, keys = draw_rates(MixedProfile.of(profile), runs, rng), loop.stream_keys(self.market, runs, rng)
        values = self.market.values if values is None else values
        play = self.shortcuts.play or partial(loop.play, self.market, self.mechanism)

        def play_batch(batch: tuple[Array, Any]) -> tuple[Array, ...]:
            with slips.naming_bad_indices(self.mechanism):
                return play(batch[0], values, batch[1], movers, moves)

        seconds = (1 + len(moves)) * self.run_seconds
        plan = cores.Plan(runs * seconds, self.compiled_seconds)
        size = min(budgets.ARMS_BATCH.allows(seconds), ceil(runs / plan.parts))
        batches = [(rates[first : first + size], keys[first : first + size]) for first in range(0, runs, size)]
        found = progress(plan.results(play_batch, batches), "runs", len(batches))
        pulls, clicks, rewards, moved_clicks = (
            np.concatenate(parts, dtype=float) for parts in zip(*found, strict=True)
        )
        return Runs(rates, pulls, clicks, rewards, moved_clicks)


def draw_rates(profile: MixedProfile, runs: int, rng: np.random.Generator) -> Array:
    """One pure profile a run."""
    pairs = zip(profile.strategies, profile.probabilities, strict=True)
    return np.column_stack([rng.choice(s, runs, p=p) if len(s) > 1 else np.repeat(s, runs) for s, p in pairs])


def thinned(runs: int, factor: int) -> int:
    """The runs of a step that needs `factor` times fewer."""
    return max(runs // factor, budgets.ARMS_FEWEST_RUNS)
