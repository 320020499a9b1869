"""The two tests of an arm's record (pulls, clicks, sum of rewards) against the desired curve.

One pull moves a statistic only so far, so each screen also says how many pulls its verdict is sure to last, and
is not run again before then. That changes no removal. This file is cached on disk, so it calls no other.
"""

from math import inf, log, sqrt

import numpy as np

from companion.compiling import jittable
from companion.estimate import Array

TINY = 1e-15
SAFETY = 0.999  # keeps a wait short of its bound, whatever the rounding
NEVER = 2**40  # more pulls than any horizon has
NEWTON_STEPS, NEWTON_ERROR = 100, 1e-10  # bisection alone needs 50; the error is twice that left in the statistic
LEAST_GROWTH = 1e-6  # of a statistic in one pull, so that every wait is finite
EDGE = 1e-6  # the share of a bracket, at each end, in which a Newton step counts as outside it


@jittable
def _piece(curve: Array, value: float) -> int:
    """The piece of the curve that holds `value`."""
    low, high = 0, curve.shape[1] - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if curve[0, middle] <= value else (low, middle)
    return low


@jittable
def _steepness(curve: Array, piece: int) -> float:
    return (curve[1, piece + 1] - curve[1, piece]) / (curve[0, piece + 1] - curve[0, piece])


@jittable
def desired_range(curve: Array, low: float, high: float) -> tuple[float, float, float]:
    """The desired rates of all the values in an interval.

    Args:
        curve: The desired curve s*, as in `market.curve`: its corners' values, then their rates, shaped (2, corners).
        low: The lowest value, in [0, 1].
        high: The highest value, from `low` to 1.

    Returns:
        The least and the most that s* takes on [low, high], and its steepest slope there.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> [round(float(number), 2) for number in clicks.screens.desired_range(market.curve, 0.5, 0.6)]
        [0.55, 0.66, 1.1]
    """
    least, most, steepest = inf, -inf, 0.0
    for piece in range(_piece(curve, low), _piece(curve, high) + 1):
        slope, corner = _steepness(curve, piece), curve[0, piece]
        left = curve[1, piece] + slope * (max(low, corner) - corner)
        right = curve[1, piece] + slope * (min(high, curve[0, piece + 1]) - corner)
        least, most, steepest = min(least, left, right), max(most, left, right), max(steepest, abs(slope))
    return least, most, steepest


@jittable
def box_test(pulls: float, clicks: float, rewards: float, log_odds: float, curve: Array) -> tuple[float, float, float]:
    """UCB-S's test: whether the confidence box around an arm's mean reward and click rate misses the desired curve.

    Args:
        pulls: How often the arm was shown, n; at least 1.
        clicks: How often it was clicked, m.
        rewards: The sum of the rewards that followed, r.
        log_odds: Each side of the box errs with chance at most e^-log_odds. `UCBS.log_odds` gives it.
        curve: The desired curve s*, as in `market.curve`: its corners' values, then their rates, shaped (2, corners).

    Returns:
        How far the click rate lies from every plausible s*(μ), which is negative among them; how far it may lie before
        the arm is removed; and the steepest slope of s* over the plausible μ.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> distance, limit, slope = clicks.screens.box_test(1000, 900, 450, 18, market.curve)
        >>> round(float(distance), 3), round(limit, 3)
        (0.24, 0.095)
    """
    low, high = 0.0, 1.0
    if clicks > 0:
        width = sqrt(log_odds / (2 * clicks))
        low, high = max(0.0, rewards / clicks - width), min(1.0, rewards / clicks + width)
    least, most, steepest = desired_range(curve, low, high)
    return max(clicks / pulls - most, least - clicks / pulls), sqrt(log_odds / (2 * pulls)), steepest


@jittable
def _surprise(total: float, count: float, mean: float) -> float:
    """count · kl(total / count, mean)."""
    surprise = 0.0
    if total > 0:
        surprise += total * log(total / (count * mean)) if mean > 0 else inf
    if count > total:
        surprise += (count - total) * log((count - total) / (count * (1 - mean))) if mean < 1 else inf
    return surprise


@jittable
def _surprise_slopes(total: float, count: float, mean: float) -> tuple[float, float]:
    """The first two derivatives of `_surprise` in the mean."""
    hit, miss = 1 / max(mean, TINY), 1 / max(1 - mean, TINY)
    return (count - total) * miss - total * hit, (count - total) * miss**2 + total * hit**2


@jittable
def _fit_piece(pulls: float, clicks: float, rewards: float, curve: Array, piece: int) -> tuple[float, float]:
    """The likeliest value on one piece, with its desired rate. The objective is convex there."""
    low, high, slope = curve[0, piece], curve[0, piece + 1], _steepness(curve, piece)
    for end in range(2):
        value, rate = curve[0, piece + end], curve[1, piece + end]
        tilt = slope * _surprise_slopes(clicks, pulls, rate)[0] + _surprise_slopes(rewards, clicks, value)[0]
        if (end == 0 and tilt >= 0) or (end == 1 and tilt <= 0):
            return value, rate
    # Newton's method from the least-squares fit, with bisection whenever it leaves the bracket.
    value = (rewards + slope * (clicks - pulls * (curve[1, piece] - slope * low))) / (clicks + slope**2 * pulls)
    for _ in range(NEWTON_STEPS):
        if not low + EDGE * (high - low) < value < high - EDGE * (high - low):
            value = (low + high) / 2
        rate = curve[1, piece] + slope * (value - curve[0, piece])
        click_tilt, click_bend = _surprise_slopes(clicks, pulls, rate)
        reward_tilt, reward_bend = _surprise_slopes(rewards, clicks, value)
        tilt, bend = slope * click_tilt + reward_tilt, slope**2 * click_bend + reward_bend
        if tilt**2 <= NEWTON_ERROR * bend or high - low < TINY:
            break
        low, high = (low, value) if tilt > 0 else (value, high)
        value -= tilt / bend
    return value, rate


@jittable
def likelihood_fit(pulls: float, clicks: float, rewards: float, curve: Array) -> tuple[float, float, float]:
    """The honest arm that best explains a record: the least over μ of n·kl(m/n, s*(μ)) + m·kl(r/m, μ).

    Args:
        pulls: How often the arm was shown, n; at least 1.
        clicks: How often it was clicked, m.
        rewards: The sum of the rewards that followed, r.
        curve: The desired curve s*, as in `market.curve`: its corners' values, then their rates, shaped (2, corners).

    Returns:
        That least number, which is the screen's statistic, and the μ and s*(μ) that attain it.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> [round(float(number), 2) for number in clicks.screens.likelihood_fit(1000, 900, 450, market.curve)]
        [135.45, 0.69, 0.76]
    """
    seen_rate, seen_value = clicks / pulls, rewards / max(clicks, 1.0)
    least, best_value, best_rate = inf, 0.0, 0.0
    home = _piece(curve, seen_value)
    for direction in (1, -1):
        piece = home if direction == 1 else home - 1
        while 0 <= piece < curve.shape[1] - 1:
            # Pinsker's inequality rules out most pieces without a logarithm.
            floor = 2 * clicks * max(0.0, curve[0, piece] - seen_value, seen_value - curve[0, piece + 1]) ** 2
            if floor >= least:
                break
            left, right = curve[1, piece], curve[1, piece + 1]
            if floor + 2 * pulls * max(0.0, min(left, right) - seen_rate, seen_rate - max(left, right)) ** 2 < least:
                value, rate = _fit_piece(pulls, clicks, rewards, curve, piece)
                misfit = _surprise(clicks, pulls, rate) + _surprise(rewards, clicks, value)
                if misfit < least:
                    least, best_value, best_rate = misfit, value, rate
            piece += direction
    return least, best_value, best_rate


@jittable
def likelihood_limit(pulls: float, clicks: float, log_odds: float) -> float:
    """The most that the statistic of `likelihood_fit` may reach before the arm is removed.

    Args:
        pulls: How often the arm was shown, n; at least 1.
        clicks: How often it was clicked, m.
        log_odds: By Ville's inequality, an honest arm ever exceeds the limit with chance at most e^-log_odds.

    Returns:
        log_odds + ½ ln(16·n·max(m, 1)).

    Example:
        >>> from companion import clicks
        >>> round(clicks.screens.likelihood_limit(1000, 900, log_odds=10), 2)
        18.24
    """
    return log_odds + log(16 * pulls * max(clicks, 1.0)) / 2


# The rest saves time: how long each verdict is sure to last, and the tests of a whole trace at once.


@jittable
def box_screen(pulls: float, clicks: float, rewards: float, log_odds: float, curve: Array, can_miss: bool) -> int:
    """0 if the confidence box has left the curve, or else the number of pulls until it next could."""
    distance, limit, steepest = box_test(pulls, clicks, rewards, log_odds, curve)
    if distance > limit:
        return 0
    if clicks == 0:
        return 1
    # Counted in clicks and rewards, a pull moves each centre by at most 1, and the widths only grow.
    return 1 + int(SAFETY * min((limit - distance) / (1 / pulls + steepest / clicks), sqrt(log_odds * clicks / 2)))


@jittable
def _growth(total: float, count: float, mean: float) -> tuple[float, float]:
    """(a, b) such that k more successes add at most a·k + b·k²/2 to `_surprise`."""
    scale = 1 / (count * max(mean, TINY))
    return total * scale - 1, (1 - total / count) * scale


@jittable
def _steps_within(slack: float, linear: float, square: float) -> float:
    """The k at which linear·k + square·k²/2 reaches `slack`."""
    return 2 * slack / max(linear + sqrt(linear**2 + 2 * square * slack), LEAST_GROWTH)


@jittable
def likelihood_screen(
    pulls: float, clicks: float, rewards: float, log_odds: float, curve: Array, can_miss: bool
) -> int:
    """0 if no honest arm explains the record, or else the number of pulls until that could first change."""
    statistic, value, rate = likelihood_fit(pulls, clicks, rewards, curve)
    slack = likelihood_limit(pulls, clicks, log_odds) - statistic
    if slack < 0:
        return 0
    if clicks == 0 or (can_miss and rate >= 1) or not 0 < value < 1:
        return 1
    # At the fitted value the objective is convex in the record, so the worst pulls to come are all of one kind.
    click, miss = _growth(clicks, pulls, rate), _growth(pulls - clicks, pulls, 1 - rate)
    good, bad = _growth(rewards, clicks, value), _growth(clicks - rewards, clicks, 1 - value)
    all_missed = _steps_within(slack, miss[0], miss[1]) if can_miss else inf
    all_good = _steps_within(slack, click[0] + good[0], click[1] + good[1])
    all_bad = _steps_within(slack, click[0] + bad[0], click[1] + bad[1])
    return 1 + int(SAFETY * min(all_missed, all_good, all_bad))


def no_screen(pulls: float, clicks: float, rewards: float, log_odds: float, curve: Array, can_miss: bool) -> int:
    """UCB never looks."""
    return NEVER


def box_statistics(records: Array, log_odds: float, curve: Array) -> Array:
    """The box test's distance and its limit, for each row (pulls, clicks, rewards)."""
    found = np.empty((2, len(records)))
    for row, (pulls, clicks, rewards) in enumerate(records):
        found[0, row], found[1, row], _ = box_test(pulls, clicks, rewards, log_odds, curve)
    return found


def likelihood_statistics(records: Array, log_odds: float, curve: Array) -> Array:
    """The same for the likelihood test."""
    found = np.empty((2, len(records)))
    for row, (pulls, clicks, rewards) in enumerate(records):
        found[0, row] = likelihood_fit(pulls, clicks, rewards, curve)[0]
        found[1, row] = likelihood_limit(pulls, clicks, log_odds)
    return found
