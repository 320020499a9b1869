"""The one simulation loop, which runs any mechanism, compiled or not, with the same results.

A run has a stream of random numbers for each arm's clicks, one for each arm's rewards and one for the mechanism.
An arm's k-th pull and k-th reward thus use the same numbers whatever anyone plays. The name of the mechanism's
stream also seeds its `rng`, if it asks for one.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, cast

import numpy as np

from companion.clicks.market import Market
from companion.clicks.mechanism import NOBODY, Mechanism, fresh_state
from companion.clicks.play import blocks
from companion.compiling import borrower, compiled, has_numba
from companion.estimate import Array

RING = 4096  # a sampler's rewards that are kept for each arm; half are replaced at a time
PAGE = 256  # random numbers that plain Python makes at once
_NO_REWARDS = np.empty((0, RING))
_NO_LOG = np.empty(0, int), np.empty(0, bool), np.empty(0)


def stream_keys(market: Market, runs: int, rng: np.random.Generator) -> Any:
    """The names of the streams, one row a run."""
    return rng.integers(2**64, size=(runs, 2 * market.arms + 1), dtype=np.uint64)


@lru_cache(maxsize=256)
def _page(key: Any, number: int) -> list[float]:
    return cast(Any, blocks.uniform)(key, np.arange(number * PAGE, (number + 1) * PAGE)).tolist()


def _paged_uniform(key: Any, position: int) -> float:
    """`blocks.uniform` for plain Python, where one number at a time would cost more than a mechanism's round."""
    number, place = divmod(int(position), PAGE)
    return _page(key, number)[place]


def checked_arm(arm: Any, arms: int) -> int:
    """What `choose` returned, once it is known to be an arm or `NOBODY`."""
    if not isinstance(arm, int | np.integer) or isinstance(arm, bool) or not NOBODY <= arm < arms:
        raise ValueError(f"choose must return an arm's number from 0 to {arms - 1}, or NOBODY, got {arm!r}")
    return int(arm)


def _arm_in_range(arm: int, arms: int) -> int:
    """The part of `checked_arm` that is left once Numba has fixed the type."""
    if not NOBODY <= arm < arms:
        raise ValueError("choose must return an arm from 0 to market.arms - 1, or NOBODY, got", arm)
    return arm


@cache
def _loop(choose: Any, update: Any, compile: bool) -> Callable[..., None]:
    borrowed = borrower() if compile else tuple
    uniform = blocks.uniform if compile else _paged_uniform
    checked = compiled(_arm_in_range, forceinline=True) if compile else checked_arm
    if compile:
        choose, update = (compiled(method, forceinline=True, boundscheck=True) for method in (choose, update))

    def play_rounds(first: int, last: int, state: Any, *arrays: Any) -> None:
        # The state comes apart, since Numba is slow to find the type of any tuple that has a generator in it.
        state, (rates, values, keys, sampled, counts, log) = borrowed((state, arrays))
        for round in range(first, last):
            arm = checked(choose(state, round, uniform(keys[-1], round)), len(rates))
            if arm == NOBODY:
                continue
            pulls, clicks = counts[0, arm], counts[1, arm]
            clicked = uniform(keys[2 * arm], pulls) < rates[arm]
            if len(sampled):
                reward = clicked * sampled[arm, clicks % RING]
            else:
                reward = 1.0 * (clicked & (uniform(keys[2 * arm + 1], clicks) < values[arm]))  # `and` would branch
            counts[0, arm], counts[1, arm] = pulls + 1, clicks + clicked
            update(state, round, arm, clicked, reward)
            if len(log[0]):
                log[0][round], log[1][round], log[2][round] = arm, clicked, reward

    return compiled(play_rounds) if compile else play_rounds


def run(market: Market, mechanism: Mechanism, rates: Array, keys: Any, log: tuple[Any, ...] = _NO_LOG) -> Any:
    """One run's pulls and clicks, a row each. `log`'s three arrays take each round's arm, click and reward."""
    play_rounds = _loop(mechanism.choose, mechanism.update, mechanism.compiled and has_numba())
    state, counts = fresh_state(market, mechanism, rates, keys[-1]), np.zeros((2, market.arms), dtype=np.int64)
    if market.rewards is None:
        play_rounds(0, market.horizon, state, rates, market.values, keys, _NO_REWARDS, counts, log)
        return counts
    generators = [np.random.default_rng(key) for key in keys[1::2]]
    sampled, drawn = np.empty((market.arms, RING)), np.zeros(market.arms, dtype=np.int64)
    for first in range(0, market.horizon, RING // 2):
        last = min(first + RING // 2, market.horizon)
        # Whole halves of the ring are drawn, so that an arm's rewards do not depend on when it is shown.
        for arm in np.flatnonzero(drawn < counts[1] + last - first):
            size, place = min(RING // 2, market.horizon), drawn[arm] % RING
            sampled[arm, place : place + size] = market.draw_rewards(int(arm), size, generators[arm])
            drawn[arm] += size
        play_rounds(first, last, state, rates, market.values, keys, sampled, counts, log)
    return counts


def play(
    market: Market, mechanism: Mechanism, rates: Array, values: Array, keys: Any, movers: Any, moves: Array
) -> tuple[Array, ...]:
    """What `Shortcuts.play` does, for any mechanism. It keeps to the market's own values, and sums no rewards."""
    pulls, clicks, rewards = np.full((3, *rates.shape), np.nan)
    moved_clicks = np.empty((len(rates), len(moves)))
    for row, (played, streams) in enumerate(zip(rates, keys, strict=True)):
        pulls[row], clicks[row] = run(market, mechanism, played, streams)
        for move, (arm, rate) in enumerate(zip(movers, moves, strict=True)):
            moved = played.copy()
            moved[arm] = rate
            earned = clicks[row] if rate == played[arm] else run(market, mechanism, moved, streams)[1]
            moved_clicks[row, move] = earned[arm]
    return pulls, clicks, rewards, moved_clicks
