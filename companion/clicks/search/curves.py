"""An arm's clicks against rivals who mix, and the rates at which to look for more."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from companion import budgets
from companion.clicks.play.sampling import Simulator
from companion.clicks.search.responses import scanned_rates
from companion.estimate import Array
from companion.nash import MixedProfile

HAIR = 1e-6  # enough to win a tie
THIRDS = np.array([1, 2]) / 3  # of a gap; no grid of the solver's has them


def exact_curve(clicks: Callable[[Array], Array], profile: MixedProfile, arm: int, rates: Array) -> Array:
    """The arm's expected clicks at each rate. `clicks(rates)` is every arm's in a pure profile."""
    curve = np.zeros(len(rates))
    for chance, drawn in profile.replacing(arm, np.zeros(())).outcomes():
        moved = np.where(np.arange(len(drawn)) == arm, rates[:, None], drawn)
        curve += chance * np.array([clicks(each)[arm] for each in moved])
    return curve


def curve_samples(
    simulator: Simulator, profile: MixedProfile, arm: int, rates: Array, runs: int, rng: np.random.Generator
) -> Array:
    """Independent estimates of the clicks at each rate, one a row, from about `runs` runs in all.

    What the rivals draw would make most of the noise. So each estimate meets every draw, in proportion to its chance.
    """
    samples, movers = np.zeros((budgets.ARMS_ESTIMATES, len(rates))), np.full(len(rates), arm)
    for chance, drawn in profile.replacing(arm, rates[0]).outcomes():
        repeats = int(np.ceil(chance * runs / len(samples)))
        clicks = simulator.sample(drawn, repeats * len(samples), rng, movers, rates).moved_clicks
        samples += chance * clicks.reshape(repeats, *samples.shape).mean(axis=0)
    return samples


def rate_seconds(simulator: Simulator, profile: MixedProfile, arm: int, runs: int) -> float:
    """The nominal time that `curve_samples` takes for each rate."""
    return (runs + budgets.ARMS_ESTIMATES * rival_draw_count(profile, arm)) * simulator.run_seconds


def rival_draw_count(profile: MixedProfile, arm: int) -> float:
    """How many pure profiles the rivals can make."""
    return float(np.prod(np.delete([float(len(chances)) for chances in profile.probabilities], arm)))


def landmarks(simulator: Simulator, profile: MixedProfile, arm: int) -> Array:
    """Where the arm's clicks may jump: the `scanned_rates`, and a hair to each side of what any rival may play."""
    if simulator.shortcuts.smooth:
        return np.empty(0)
    offers = np.concatenate([[], *(rates for rival, rates in enumerate(profile.strategies) if rival != arm)])
    return np.unique([*scanned_rates(simulator, profile), *offers - HAIR, *offers + HAIR]).clip(0, 1)


def rates_to_check(simulator: Simulator, profile: MixedProfile, arm: int) -> Array:
    """Those, a grid, and the rates at and between all that are in use."""
    used = np.unique([0, 1, *np.concatenate(profile.strategies)])
    between = used[:-1, None] + np.diff(used)[:, None] * THIRDS
    grid = np.linspace(0, 1, budgets.ARMS_SCANNED_RATES)
    return np.unique([*landmarks(simulator, profile, arm), *grid, *between.ravel(), *used])


def peaks(values: Array) -> NDArray[np.intp]:
    """The places of a curve's local maxima, the highest first."""
    padded = np.pad(values, 1, constant_values=-np.inf)
    places = np.flatnonzero((values >= padded[:-2]) & (values > padded[2:]))
    return places[np.argsort(-values[places], kind="stable")]
