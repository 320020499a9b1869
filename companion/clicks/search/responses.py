"""An arm's best rate by simulation: a grid, and then ever finer grids, all on the same random numbers."""

from typing import Any

import numpy as np

from companion import budgets
from companion.clicks.mechanism import fresh_state
from companion.clicks.play.sampling import Simulator
from companion.estimate import Array
from companion.inspecting import mentioned_arrays
from companion.nash import MixedProfile

CROWDING = 1.5  # the grid is densest near the target, where payoffs peak most sharply
RARE, RAREST = 0.25, 1e-6  # below the first, rates are searched in proportion to their size, down to the second
PRIOR_CLICKS = 25  # keeps `rate_noise` at most 0.1 for an arm that is hardly ever clicked


def best_responses(
    simulator: Simulator, profile: MixedProfile, arms: Any, runs: int, rng: np.random.Generator, rough: bool = False
) -> tuple[Array, Array]:
    """The best rate of each of `arms`, and the clicks that it earns. A `rough` search looks for no jumps."""
    lowest, targets = lowest_rates(simulator)[arms, None], simulator.market.targets[arms, None]
    above = targets + (1 - targets) * np.linspace(0, 1, budgets.ARMS_RATES_ABOVE)[:-1] ** CROWDING
    below = lowest + (targets - lowest) * budgets.ARMS_SHARES_BELOW
    rates = np.column_stack([below, above, just_above(targets[:, 0]), np.ones(len(arms)), profile.mean[arms]])
    zooms = budgets.ARMS_ZOOMS_ROUGH
    if not rough:
        rates = np.column_stack([rates, np.tile(scanned_rates(simulator, profile), (len(arms), 1))])
        zooms = budgets.ARMS_ZOOMS_SMOOTH if simulator.shortcuts.smooth else budgets.ARMS_ZOOMS_JUMPY
    luck, thirds = int(rng.integers(2**63)), np.array([1, 2]) / 3
    best, clicks = _best_of(simulator, profile, arms, rates, runs, luck)
    for _ in range(zooms):
        centre = best[:, None]
        under = np.where(rates < centre, rates, np.minimum(lowest, centre)).max(axis=1, keepdims=True)
        over = np.where(rates > centre, rates, 1).min(axis=1, keepdims=True)
        finer = np.column_stack([centre, centre + (under - centre) * thirds, centre + (over - centre) * thirds])
        best, clicks = _best_of(simulator, profile, arms, finer, runs, luck)
        rates = np.column_stack([rates, finer])
    return best, clicks


def _best_of(
    simulator: Simulator, profile: MixedProfile, arms: Any, rates: Array, runs: int, luck: int
) -> tuple[Array, Array]:
    """For each of `arms`, the best in its row of `rates` and the clicks it earns. Ties go to the higher rate."""
    pairs = np.column_stack([np.repeat(arms, rates.shape[1]), rates.ravel()])
    distinct, places = np.unique(pairs, axis=0, return_inverse=True)
    found = simulator.sample(profile, runs, luck, movers=distinct[:, 0], moves=distinct[:, 1])
    clicks = found.moved_clicks.mean(axis=0)[places].reshape(rates.shape)
    most = clicks.max(axis=1)
    return np.where(clicks == most[:, None], rates, 0).max(axis=1), most


def scanned_rates(simulator: Simulator, profile: MixedProfile) -> Array:
    """More rates to try where payoffs may jump: a grid, the numbers that the mechanism mentions, and the rivals'."""
    if simulator.shortcuts.smooth:
        return np.empty(0)
    market, mechanism, most = simulator.market, simulator.mechanism, budgets.ARMS_LANDMARKS
    arrays = mentioned_arrays(mechanism, fresh_state(market, mechanism, market.targets, seed=0))
    mentioned = [number for array in arrays if array.size <= most for number in array.flat if 0 < number < 1]
    rivals = profile.mean[np.argsort(-market.values)[: budgets.ARMS_RIVALS]]
    marks = np.unique([*list(dict.fromkeys(mentioned))[:most], *rivals])
    return np.concatenate([np.linspace(0, 1, budgets.ARMS_SCANNED_RATES), marks, (marks[1:] + marks[:-1]) / 2])


def lowest_rates(simulator: Simulator) -> Array:
    """Each arm's lowest rate that is worth a search."""
    return simulator.market.targets if simulator.shortcuts.smooth else np.zeros(simulator.market.arms)


def just_above(targets: Array) -> Array:
    """If any target is rare, multiples of each, one row a target. An even grid would step over them all."""
    multiples = budgets.ARMS_RARE_MULTIPLES if targets.min() < RARE else ()
    return np.minimum(np.outer(targets, multiples), 1)


def rate_noise(simulator: Simulator, rates: Array, clicks: Array) -> Array:
    """About how finely each arm's clicks reveal its rate, and so the scale on which its payoff bends."""
    sizes = np.clip(np.maximum(rates, simulator.market.targets), RAREST, RARE) / RARE
    return 0.5 * sizes / np.sqrt(clicks + PRIOR_CLICKS)
