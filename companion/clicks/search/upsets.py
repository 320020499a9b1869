"""Gains from deviating, with the rare runs in which a screen removes the leaders made common and weighted down.

Such an upset hands the remaining rounds to the weak arms. It happens in about one run of a hundred, and yet makes up
most of a weak arm's incentive. So each run gets a twin in which the leaders are clicked a little more and enjoyed a
little less, and both are weighted by their likelihood (importance sampling from an even mixture).
"""

from typing import Any

import numpy as np

from companion.clicks.market import Market
from companion.clicks.play.sampling import Runs, Simulator
from companion.estimate import Array

LEADING = 0.25  # an arm leads if it has this share of the pulls of the arm with most
TILT = 1.8  # standard errors by which a twin's leaders seem to exaggerate more; they keep 2 to 3 from removal
SLOPE_SPAN = 0.02  # how far below a value the desired curve's slope is measured: about as far as a twin's value moves
TINY = 1e-9


def gains(
    simulator: Simulator, profile: Array, runs: int, rng: np.random.Generator, arms: Any, moves: Array
) -> tuple[Array, Array]:
    """Samples of what arm `arms[j]` gains at rate `moves[j]`, shaped (runs, deviations), and each arm's clicks."""
    from scipy.special import expit

    plain = simulator.sample(profile, runs, rng, arms, moves)
    samples, pulls = plain.moved_clicks - plain.clicks[:, arms], plain.pulls.mean(axis=0)
    leading = pulls >= LEADING * pulls.max()
    weak = ~leading[arms]
    if weak.any() and simulator.shortcuts.play:
        rates, values = _tilted(simulator.market, profile, np.where(leading, pulls, np.inf))
        twins = simulator.sample(rates, runs, rng, arms[weak], moves[weak], values)

        def weights(found: Runs) -> Array:
            log_ratio = _log_ratio(found.clicks, found.pulls, rates, profile)
            log_ratio += _log_ratio(found.rewards, found.clicks, values, simulator.market.values)
            return expit(-log_ratio)[:, None]

        twin_gains = twins.moved_clicks - twins.clicks[:, arms[weak]]
        samples[:, weak] = weights(plain) * samples[:, weak] + weights(twins) * twin_gains
    return samples, plain.clicks.mean(axis=0)


def _tilted(market: Market, rates: Array, pulls: Array) -> tuple[Array, Array]:
    """The likeliest rates and values at which arms with these pulls lie `TILT` standard errors further off target."""
    values = market.values
    slopes = (market.desired_rate(values) - market.desired_rate(values - SLOPE_SPAN)) / SLOPE_SPAN
    rate_variances = rates * (1 - rates) / pulls
    value_variances = values * (1 - values) / (pulls * np.maximum(rates, TINY))
    scales = TILT / np.maximum(np.sqrt(rate_variances + slopes**2 * value_variances), TINY)
    # Half way to 0 or 1 is the limit, so that a twin can show all that a plain run can.
    return (
        np.minimum(rates + scales * rate_variances, (1 + rates) / 2),
        np.clip(values - scales * slopes * value_variances, values / 2, (1 + values) / 2),
    )


def _log_ratio(successes: Array, trials: Array, tilted: Array, true: Array) -> Array:
    """For each run, the logarithm of how much likelier the arms' counts are at the `tilted` chances."""
    from scipy.special import xlogy

    moved = tilted != true
    successes, failures = successes[:, moved], (trials - successes)[:, moved]
    tilted, true = tilted[moved], true[moved]
    return (xlogy(successes, tilted / true) + xlogy(failures, (1 - tilted) / (1 - true))).sum(axis=1)
