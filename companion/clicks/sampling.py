"""Many runs of a game and of deviations from it, by the block shortcut where it applies and else by the loop."""

import warnings
from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from companion import slips
from companion.clicks import blocks, loop, screens
from companion.clicks.learners import UCB, UCBS, LikelihoodScreening
from companion.clicks.market import Market
from companion.clicks.mechanism import Mechanism
from companion.compiling import kernel
from companion.estimate import Array
from companion.nash import MixedProfile
from companion.progress import progress

# By exact type: a subclass may have changed the rule.
SCREENS: dict[type, Any] = {
    UCB: screens.no_screen,
    UCBS: screens.box_screen,
    LikelihoodScreening: screens.likelihood_screen,
}
BATCH_ROUNDS = 2e8  # compiled work between chances to show progress or be interrupted
PLAIN_SLOWDOWN = 400


class Runs(NamedTuple):
    """One row a run. `moved_clicks` has one column a deviation, and the others one an arm."""

    rates: Array
    pulls: Array
    clicks: Array
    rewards: Array  # their sums, which only the block shortcut keeps
    moved_clicks: Array

    def regrets(self, market: Market) -> Array:
        """Each run's strategic regret."""
        utilities = np.where(self.pulls > 0, market.utilities(self.rates), 0)
        return market.horizon * market.best_utility - (self.pulls * utilities).sum(axis=1)


def has_shortcut(market: Market, mechanism: Mechanism) -> bool:
    """Whether the block shortcut plays this game."""
    return type(mechanism) in SCREENS and market.rewards is None


def run_cost(market: Market, mechanism: Mechanism) -> float:
    """What one run costs, in rounds of a compiled loop."""
    if has_shortcut(market, mechanism):
        return 0.02 * market.horizon + 500
    cost = market.horizon * (1 if mechanism.compiled else PLAIN_SLOWDOWN) + 1000
    if market.rewards is not None:
        cost += 4 * (market.horizon + loop.STRETCH * market.arms)
    return cost


def affordable(market: Market, mechanism: Mechanism, runs: int, rounds: float) -> float:
    """The share of `runs` that costs no more than `rounds` rounds of a compiled loop."""
    return min(1.0, rounds / (runs * run_cost(market, mechanism)))


def draw_rates(profile: MixedProfile, runs: int, rng: np.random.Generator) -> Array:
    """One pure profile a run."""
    pairs = zip(profile.strategies, profile.probabilities, strict=True)
    return np.column_stack([rng.choice(s, runs, p=p) if len(s) > 1 else np.repeat(s, runs) for s, p in pairs])


def sample(
    market: Market,
    mechanism: Mechanism,
    profile: MixedProfile,
    runs: int,
    rng: np.random.Generator,
    movers: Any = (),
    moves: Any = (),
    values: Array | None = None,
) -> Runs:
    """Play `runs` runs, and each again on the same random numbers with arm `movers[j]` at rate `moves[j]`.

    The block shortcut can draw the rewards with other `values` than the market's.
    """
    movers, moves = np.array(movers, dtype=np.int64), np.array(moves, dtype=float)
    rates, keys = draw_rates(profile, runs, rng), loop.stream_keys(market, runs, rng)
    pulls, clicks, rewards = np.full((3, *rates.shape), np.nan)
    found = Runs(rates, pulls, clicks, rewards, np.empty((runs, len(moves))))
    size = max(1, int(runs * affordable(market, mechanism, runs * (1 + len(moves)), BATCH_ROUNDS / 4)))
    play = (
        partial(_by_blocks, market.values if values is None else values)
        if has_shortcut(market, mechanism)
        else _by_loop
    )
    firsts: Iterator[int] = iter([0]) if size >= runs else progress(range(0, runs, size), "runs")
    for first in firsts:
        batch = slice(first, first + size)
        with slips.naming_bad_indices(mechanism):
            play(market, mechanism, keys[batch], movers, moves, Runs(*(part[batch] for part in found)))
    return found


def _by_loop(market: Market, mechanism: Mechanism, keys: Any, movers: Any, moves: Array, found: Runs) -> None:
    for run, (rates, streams) in enumerate(zip(found.rates, keys, strict=True)):
        found.pulls[run], found.clicks[run] = loop.run(market, mechanism, rates, streams)
        for move, (arm, rate) in enumerate(zip(movers, moves, strict=True)):
            moved = rates.copy()
            moved[arm] = rate
            clicks = found.clicks[run] if rate == rates[arm] else loop.run(market, mechanism, moved, streams)[1]
            found.moved_clicks[run, move] = clicks[arm]


def _by_blocks(
    values: Array, market: Market, mechanism: Any, keys: Any, movers: Any, moves: Array, found: Runs
) -> None:
    state, horizon = mechanism.start(market), float(market.horizon)
    play, screen = _kernels(SCREENS[type(mechanism)])
    rules = state.screen_odds, market.curve.copy(), values.copy(), horizon, state.uniform_fallback
    play(screen, *rules, found.rates, keys, movers, moves, *found[1:])


@cache
def _kernels(screen: Any) -> tuple[Any, Any]:
    """The shortcut and a screen, compiled apart so that each can be cached on disk."""
    from numba import NumbaExperimentalFeatureWarning, types

    number, row, table = types.float64, types.float64[::1], types.float64[:, ::1]
    verdict = types.int64(number, number, number, number, table, types.boolean)
    rules = types.FunctionType(verdict), number, table, row, number, types.boolean
    runs = table, types.uint64[:, ::1], types.int64[::1], row, table, table, table, table
    kernels = kernel(blocks.play), kernel(screen)
    for function, signature in zip(kernels, (types.void(*rules, *runs), verdict), strict=True):
        if not function.signatures:
            with warnings.catch_warnings(action="ignore", category=NumbaExperimentalFeatureWarning):
                function.compile(signature)
            function.disable_compile()
    return kernels
