"""The block shortcut: a run of UCB, screened or not, without visiting every round.

An arm's record depends only on its own pulls. So at the first moment when no index exceeds some level, every
arm's record is known whatever the order of play, and each can be taken there alone, in leaps. Lowering the level
until the rounds run out gives the loop's own run, ties included. Only the uniform fallback is replaced by its
expectation. This file is cached on disk, so it calls no other: the index and the screen arrive as pointers.
"""

from math import ceil, inf, log, sqrt
from typing import Any, NamedTuple

import numpy as np

from companion.compiling import jittable, typed_kernel
from companion.estimate import Array

PULLS, CLICKS, REWARDS, DUE, INDEX = range(5)  # an arm's record; a removed arm has index −∞
LEVEL, STEP, USED = range(3)  # the last row of a rung: its level, the step that led there, and the rounds used
Record = tuple[float, float, float, float, float]
FRESH = (0.0, 0.0, 0.0, 1.0, inf)
# These steer the leaps. They change the time that a run takes, and never its result.
RUNGS = 64  # levels at which the records are kept, for deviations to rejoin
TINY = 1e-9
REACH, FIRST_CLICK = 3.0, 0.3  # clicks that lower a mean of m rewards by at most about 1/m; what m = 0 counts as
BOLDER, MEEKER, BOLDEST = 1.1, 0.5, 100.0  # how the reach changes after a leap that holds or fails, and its limit
FEW_ROUNDS, FEW_CLICKS = 4, 100  # an arm; with fewer rounds left, or clicks to come, taking turns is quicker
SHARE_LEFT, TREBLING = 0.6, 0.45  # a step aims at this share of the rounds left, and of a width (about 1 − 1/√3)
BACK_OFF, LEEWAY = 3, 3  # the factor by which too long a step shrinks; standard deviations of room for a mover
# SplitMix64's constants.
STRIDE, MULTIPLIERS = np.uint64(0x9E3779B97F4A7C15), (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))
SHIFTS, SPARE_BITS = (np.uint64(30), np.uint64(27), np.uint64(31)), np.uint64(64 - 53)
SCREEN_TYPE = "int64(float64, float64, float64, float64, float64[:, ::1], boolean)"
FORMULA_TYPE = "Tuple((float64, boolean, float64, float64))"  # an `indices.Formula`, and the curve's steepest slope
INDEX_TYPE = f"UniTuple(float64, 2)(UniTuple(float64, 3), UniTuple(float64, 3), {FORMULA_TYPE}, float64[:, ::1])"
SETTINGS_TYPE = f"Tuple(({FORMULA_TYPE}, float64, float64[:, ::1], float64[::1], float64, boolean))"
RUNS_TYPE = "float64[:, ::1], uint64[:, ::1], int64[::1], float64[::1]"
PLAY_TYPE = f"(FunctionType({INDEX_TYPE}), FunctionType({SCREEN_TYPE}), {SETTINGS_TYPE}, {RUNS_TYPE})"


class Rules(NamedTuple):
    """What stays the same in every run."""

    index: Any
    screen: Any
    formula: Any
    log_odds: float
    curve: Array
    values: Array
    horizon: float
    uniform_fallback: bool


def play(
    index: Any, screen: Any, fresh: Any, horizon: int, rates: Array, values: Array, keys: Any, movers: Any, moves: Array
) -> tuple[Array, ...]:
    """`Shortcuts.play` for UCB with this index, this screen and this `fresh` state."""
    curve, fallback = fresh.curve.copy(), fresh.uniform_fallback
    formula = *fresh.formula, np.abs(np.diff(curve[1]) / np.diff(curve[0])).max()
    settings = formula, fresh.screen_odds, curve, values.copy(), float(horizon), fallback
    pointers = typed_kernel(index, INDEX_TYPE), typed_kernel(screen, SCREEN_TYPE)
    return typed_kernel(_play_runs, PLAY_TYPE)(*pointers, settings, rates, keys, movers, moves)


@jittable
def _bits(key: Any, position: int) -> Any:
    """53 bits of SplitMix64 (Steele, Lea and Flood), which can be read at any position."""
    # The arithmetic is meant to wrap round. In plain Python, `+` and `*` would warn of that.
    mixed = np.add(key, np.multiply(np.uint64(position), STRIDE))
    mixed = np.multiply(mixed ^ (mixed >> SHIFTS[0]), MULTIPLIERS[0])
    mixed = np.multiply(mixed ^ (mixed >> SHIFTS[1]), MULTIPLIERS[1])
    return np.int64((mixed ^ (mixed >> SHIFTS[2])) >> SPARE_BITS)


@jittable
def uniform(key: Any, position: int) -> float:
    """The number in [0, 1) at a position of the stream that `key` names."""
    return _bits(key, position) * 2.0**-53


@jittable
def _successes(key: Any, first: int, count: int, chance: float) -> int:
    """How many of `count` numbers of a stream lie below `chance`."""
    below, total = ceil(chance * 2.0**53), 0
    for offset in range(count):
        total += _bits(key, first + offset) < below
    return total


@jittable
def _read(records: Array, arm: int) -> Record:
    return records[arm, 0], records[arm, 1], records[arm, 2], records[arm, 3], records[arm, 4]


@jittable
def _write(records: Array, arm: int, record: Record) -> None:
    records[arm, 0], records[arm, 1], records[arm, 2], records[arm, 3], records[arm, 4] = record


@jittable
def _copy(source: Array, target: Array) -> None:
    for arm in range(len(source)):
        _write(target, arm, _read(source, arm))


@jittable
def _advance(record: Record, arm: int, rate: float, level: float, most: float, keys: Any, rules: Rules) -> Record:
    """Pull an arm until its index is at most `level`, it is removed, or it has had `most` more pulls."""
    pulls, clicks, rewards, due, index = record
    end, reach, pulls_a_click = pulls + most, REACH, 1 / max(rate, TINY)
    while index > level and pulls < end:
        leap = min(end, due) - pulls
        if level > -inf:  # a guess at how far the index stays above the level
            leap = min(leap, 1 + reach * min(index - level, 1.0) * (clicks + FIRST_CLICK) * pulls_a_click)
        count = int(leap)
        clicked = _successes(keys[2 * arm], int(pulls), count, rate)
        liked = _successes(keys[2 * arm + 1], int(clicks), clicked, rules.values[arm])
        after = pulls + count, clicks + clicked, rewards + liked
        final, lowest = rules.index((pulls, clicks, rewards), after, rules.formula, rules.curve)
        if count > 1 and lowest <= level and level > -inf:  # it may have dipped on the way, so try a shorter leap
            reach *= MEEKER
            continue
        (pulls, clicks, rewards), index, reach = after, final, min(reach * BOLDER, BOLDEST)
        if pulls >= due:
            wait = rules.screen(pulls, clicks, rewards, rules.log_odds, rules.curve, rate < 1)
            due, index = pulls + wait, index if wait else -inf
    return pulls, clicks, rewards, due, index


@jittable
def _take_turn(records: Array, rates: Array, left: float, keys: Any, rules: Rules) -> tuple[float, float]:
    """Play the leader until it is caught up, or one pull of a tie. Returns the rounds used and the second index."""
    leader, top, second, tied = 0, -inf, -inf, 0
    for arm in range(len(records)):
        index = records[arm, INDEX]
        second = max(second, min(top, index))
        if index > top:
            leader, top, tied = arm, index, 0
        tied += index == top
    if tied > 1:
        skip = int(uniform(keys[-1], int(rules.horizon - left)) * tied)
        while skip > 0:
            leader += 1
            skip -= records[leader, INDEX] == top
    level, most = (-inf, 1.0) if tied > 1 else (second, left)
    before = records[leader, PULLS]
    _write(records, leader, _advance(_read(records, leader), leader, rates[leader], level, most, keys, rules))
    return records[leader, PULLS] - before, second


@jittable
def _finish(records: Array, rates: Array, step: float, keys: Any, rules: Rules, trial: Array, ladder: Array) -> int:
    """Play on to the horizon, trying levels `step` apart. Returns how many of them `ladder` has kept."""
    arms, horizon = len(records), rules.horizon
    left, rungs = horizon - records[:, PULLS].sum(), 0
    while left > 0:
        used, second = _take_turn(records, rates, left, keys, rules)
        left -= used
        if used == 0:  # every arm is out
            for arm in range(arms if rules.uniform_fallback else 0):
                records[arm, PULLS] += left / arms
                records[arm, CLICKS] += left / arms * rates[arm]
                records[arm, REWARDS] += left / arms * rates[arm] * rules.values[arm]
            break
        # An arm that is hardly ever clicked would spoil every trial, so each gets its first click by taking turns.
        awaiting_click = second == inf and rates.min() * horizon < FEW_CLICKS
        if left < FEW_ROUNDS * arms or step < TINY or second == -inf or awaiting_click:
            continue
        level, used, narrowest = min(second, 1 + sqrt(2 * log(horizon))) - step, 0.0, inf
        for arm in range(arms):
            record = _advance(_read(records, arm), arm, rates[arm], level, left - used, keys, rules)
            used += record[PULLS] - records[arm, PULLS]
            if record[INDEX] > -inf:
                bonus = record[INDEX] - record[REWARDS] / max(record[CLICKS], 1.0)
                narrowest = min(narrowest, max(bonus, 1 / sqrt(1 + record[CLICKS])))
            _write(trial, arm, record)
        if used >= left:
            step /= BACK_OFF
            continue
        _copy(trial, records)
        left -= used
        # Aim at most of the rounds left, and at no more than trebling any arm's clicks.
        step = min(step * min(2.0, SHARE_LEFT * left / (used + 1)), TREBLING * narrowest)
        step = max(step, 0.5 / horizon)
        if rungs < len(ladder):
            _copy(records, ladder[rungs])
            _write(ladder[rungs], arms, (level, step, horizon - left, 0.0, 0.0))
            rungs += 1
    return rungs


@jittable
def _outlast(records: Array, rates: Array, absent: int, rounds: float, keys: Any, rules: Rules) -> float:
    """How many of `rounds` remain once every arm but `absent` is out. Pulls the arms on as far as needed."""
    rounds -= records[:, PULLS].sum() - records[absent, PULLS]
    for arm in range(len(records)):
        if arm != absent and rounds > 0:
            before = records[arm, PULLS]
            _write(records, arm, _advance(_read(records, arm), arm, rates[arm], -inf, rounds, keys, rules))
            rounds -= records[arm, PULLS] - before
    return max(rounds, 0.0)


def _play_runs(
    index: Any, screen: Any, settings: Any, profiles: Array, keys: Any, movers: Any, moves: Array
) -> tuple[Array, ...]:
    """Each run's counts, and the clicks of arm `movers[j]` had it alone played `moves[j]`."""
    rules, (runs, arms) = Rules(index, screen, *settings), profiles.shape
    counts, moved_clicks = np.empty((3, runs, arms)), np.empty((runs, len(moves)))
    shape = arms, len(FRESH)
    records, trial, lives = np.empty(shape), np.empty(shape), np.empty(shape)
    ladder = np.empty((RUNGS + 1, arms + 1, len(FRESH)))
    for arm in range(arms):
        _write(ladder[0], arm, FRESH)
    _write(ladder[0], arms, (inf, 1.0, 0.0, 0.0, 0.0))
    for run in range(runs):
        streams, rates = keys[run], profiles[run].copy()
        _copy(ladder[0, :arms], records)
        rungs = _finish(records, rates, 1.0, streams, rules, trial, ladder[1:])
        _copy(ladder[rungs, :arms], lives)
        for arm in range(arms):
            for entry in (PULLS, CLICKS, REWARDS):
                counts[entry, run, arm] = records[arm, entry]
        for move in range(len(moves)):
            # The rivals' records at a level stand. Rejoin them at the last rung that the mover reaches in time.
            arm, rate, rung, record = movers[move], moves[move], rungs, FRESH
            if rate == rates[arm]:
                moved_clicks[run, move] = counts[CLICKS, run, arm]
                continue
            while rung > 0:
                room = rules.horizon - ladder[rung, arms, USED] + ladder[rung, arm, PULLS]
                had, got = ladder[rung, arm, PULLS], ladder[rung, arm, CLICKS]
                extra = got / max(rate, TINY) - got / max(rates[arm], TINY)
                if had + extra + LEEWAY * sqrt(abs(extra)) < room:  # a guess, which only saves time
                    record = _advance(FRESH, arm, rate, ladder[rung, arms, LEVEL], room, streams, rules)
                    if record[PULLS] < room:
                        break
                rung, record = rung - 1, FRESH
            if record[INDEX] == -inf:
                left = rules.horizon - record[PULLS]
                spare = _outlast(lives, rates, arm, left, streams, rules) if rules.uniform_fallback else 0.0
                moved_clicks[run, move] = record[CLICKS] + spare / arms * rate
                continue
            _copy(ladder[rung, :arms], records)
            _write(records, arm, record)
            rates[arm] = rate
            _finish(records, rates, ladder[rung, arms, STEP], streams, rules, trial, ladder[:0])
            rates[arm] = profiles[run, arm]
            moved_clicks[run, move] = records[arm, CLICKS]
    return counts[PULLS], counts[CLICKS], counts[REWARDS], moved_clicks
