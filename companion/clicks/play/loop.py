"""The one simulation loop, which runs any mechanism, compiled or not, with the same results.

A run has a stream of random numbers for each arm's clicks, one for each arm's rewards and one for the mechanism.
An arm's k-th pull and k-th reward thus use the same numbers whatever anyone plays. The name of the mechanism's
stream also seeds its `rng`, if it asks for one.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np

from companion.clicks.market import Market
from companion.clicks.mechanism import NOBODY, Mechanism, Restarting, fresh_state
from companion.clicks.play import blocks
from companion.compiling import borrower, compiled, has_numba, jittable, once
from companion.estimate import Array

RING = 4096  # a sampler's rewards that are kept for each arm; half are replaced at a time
PAGE = 128  # numbers of a stream that are made at once, which is several times quicker than one by one
PULLS, CLICKS, EARLIER_CLICKS = range(3)  # rows of counts; the last is of clicks before the arm's present pages
_NO_REWARDS = np.empty((0, RING))
_NO_LOG = np.empty(0, int), np.empty(0, bool), np.empty(0)


def stream_keys(market: Market, runs: int, rng: np.random.Generator) -> Any:
    """The names of the streams, one row a run."""
    return rng.integers(2**64, size=(runs, 2 * market.arms + 1), dtype=np.uint64)


def _fill(page: Array, key: Any, first: int) -> None:
    """Fill a page with a stream's numbers from position `first` on."""
    page[:] = cast(Any, blocks.uniform)(key, np.arange(first, first + PAGE))


def _fill_compiled(page: Array, key: Any, first: int) -> None:
    for place in range(PAGE):
        page[place] = blocks.uniform(key, first + place)


jittable(_fill, compiled_as=_fill_compiled)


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


def _never(state: Any) -> bool:
    return False


@once
def _loop(choose: Any, update: Any, outdated: Any, compile: bool) -> Callable[..., int]:
    borrowed = borrower() if compile else tuple
    checked = compiled(_arm_in_range, forceinline=True) if compile else checked_arm
    if compile:
        choose, update, outdated = (compiled(f, forceinline=True, boundscheck=True) for f in (choose, update, outdated))

    def play_rounds(first: int, last: int, state: Any, *arrays: Any) -> int:
        """Returns the next round to play, which is `last` unless the state has become outdated."""
        # The state comes apart, since Numba is slow to find the type of any tuple that has a generator in it.
        state, (rates, values, keys, pages, sampled, counts, log) = borrowed((state, arrays))

        def pick(round: int) -> int:
            if round % PAGE == 0:
                _fill(pages[-1], keys[-1], round)
            return checked(choose(state, round, float(pages[-1, round % PAGE])), len(rates))

        def show(arm: int, round: int) -> None:
            pulls, clicks = counts[PULLS, arm], counts[CLICKS, arm]
            if pulls % PAGE == 0:
                _fill(pages[2 * arm], keys[2 * arm], pulls)
                _fill(pages[2 * arm + 1], keys[2 * arm + 1], clicks)
                counts[EARLIER_CLICKS, arm] = clicks
            clicked = pages[2 * arm, pulls % PAGE] < rates[arm]
            if len(sampled):
                reward = clicked * sampled[arm, clicks % RING]
            else:
                liked = pages[2 * arm + 1, (clicks - counts[EARLIER_CLICKS, arm]) % PAGE] < values[arm]
                reward = 1.0 * (clicked & liked)  # `and` would branch
            counts[PULLS, arm], counts[CLICKS, arm] = pulls + 1, clicks + clicked
            update(state, round, arm, clicked, reward)
            if len(log[0]):
                log[0][round], log[1][round], log[2][round] = arm, clicked, reward

        round, chosen = first, pick(first)
        while True:
            # A loop of its own for each arm's turn lets the processor guess that the turn goes on, and work ahead.
            arm = chosen
            while chosen == arm:
                if arm > NOBODY:
                    show(arm, round)
                round += 1
                if round == last or outdated(state):
                    return round
                chosen = pick(round)

    return compiled(play_rounds) if compile else play_rounds


def run(market: Market, mechanism: Mechanism, rates: Array, keys: Any, log: tuple[Any, ...] = _NO_LOG) -> Any:
    """One run's pulls and clicks, a row each. `log`'s three arrays take each round's arm, click and reward."""
    outdated = mechanism.outdated if isinstance(mechanism, Restarting) else _never
    play_rounds = _loop(mechanism.choose, mechanism.update, outdated, mechanism.compiled and has_numba())
    state, counts = fresh_state(market, mechanism, rates, keys[-1]), np.zeros((3, len(rates)), dtype=np.int64)
    round, pages = 0, np.empty((len(keys), PAGE))
    for last, sampled in _stretches(market, keys, counts[CLICKS]):
        while round < last:
            round = play_rounds(round, last, state, rates, market.values, keys, pages, sampled, counts, log)
            if outdated(state):
                state = cast(Restarting, mechanism).restarted(market, rates, state, seed=[keys[-1], round])
    return counts[:EARLIER_CLICKS]


def _stretches(market: Market, keys: Any, clicks: Any) -> Iterator[tuple[int, Array]]:
    """The end of each stretch of rounds, with enough of a sampler's rewards for it. `clicks` is the running count."""
    if market.rewards is None:
        yield market.horizon, _NO_REWARDS
        return
    generators = [np.random.default_rng(key) for key in keys[1::2]]
    sampled, drawn = np.empty((market.arms, RING)), np.zeros(market.arms, dtype=np.int64)
    for first in range(0, market.horizon, RING // 2):
        last = min(first + RING // 2, market.horizon)
        # Whole halves of the ring are drawn, so that an arm's rewards do not depend on when it is shown.
        for arm in np.flatnonzero(drawn < clicks + last - first):
            size, place = min(RING // 2, market.horizon), drawn[arm] % RING
            sampled[arm, place : place + size] = market.draw_rewards(int(arm), size, generators[arm])
            drawn[arm] += size
        yield last, sampled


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
