"""Closed forms: the oracles' regrets, what a screen lets through, and the lower bounds."""

from math import ceil, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.clicks.market import Market
from companion.clicks.rules.oracles import highest_rates
from companion.clicks.utilities import best_rates
from companion.estimate import Array


@require.takes(Market)
def value_oracle_regret(market: Market) -> float:
    """T·(U₁ − u(1, μ*)): the value oracle ignores click rates, so the arms that it shows play 1."""
    return market.horizon * float(market.best_utility - market.utilities(1.0)[market.values.argmax()])


def _runner_up_utility(market: Market) -> float:
    utilities = market.utilities(best_rates(market.utility, market.values))
    return float(np.delete(utilities, market.best_arm).max(initial=-np.inf))


@require.takes(Market)
def utility_oracle_rate(market: Market) -> float:
    """The highest rate at which the best arm still matches the most that any rival can offer."""
    return float(highest_rates(market, market.best_arm, np.array([_runner_up_utility(market)]))[0])


@require.takes(Market)
def utility_oracle_regret(market: Market) -> float:
    """The poster's proposition: T·min(U₁ − U₂, U₁ − u(1, μ*)), where U₂ is the most that a rival can offer."""
    if (lead := market.best_utility - _runner_up_utility(market)) < -1e-9:
        require.refuse("the best arm's lead in utility, U₁ − U₂,", lead, "at least 0 for this proposition")
    return market.horizon * min(max(lead, 0.0), float(market.best_utility - market.utilities(1.0)[market.best_arm]))


@require.takes(Market)
def steepest_slope(market: Market) -> float:
    """H, the Lipschitz constant of the desired curve."""
    return float(np.abs(np.diff(market.curve[1]) / np.diff(market.curve[0])).max())


@require.takes(Market)
def clicks_before_caught(market: Market, distance: ArrayLike) -> Any:
    """1 + 8(1 + H)² ln T / d²: the most clicks that UCB-S allows an arm d off target, while its intervals cover."""
    distances = require.array("distance", np.ravel(distance), (None,), "(distances,)", -1, 1)
    with np.errstate(divide="ignore"):
        clicks = 1 + 8 * (1 + steepest_slope(market)) ** 2 * log(market.horizon) / distances**2
    return clicks.reshape(np.shape(distance))[()]


@require.takes(Market)
def false_removal(market: Market) -> float:
    """4/T³: a bound on the chance that UCB-S, as defined, ever removes a given arm on target."""
    return min(1.0, 4 / market.horizon**3)


@require.takes(Market)
def removal_pays(market: Market) -> bool:
    """Whether every target is below 1/K, so that at long horizons a uniform fallback offers more than honesty."""
    return bool(market.arms * market.targets.max() < 1)


@require.takes(Market)
def exaggeration_scale(market: Market) -> Array:
    """The poster's equilibrium theorem without its constant: max(√(K ln T / T), Δᵢ), one entry an arm."""
    return np.maximum(regret_scale(market) / market.horizon, market.gaps)


@require.takes(Market)
def regret_scale(market: Market) -> float:
    """The poster's bound on UCB-S's strong regret without its constant: √(KT ln T)."""
    return sqrt(market.arms * market.horizon * log(market.horizon))


def fixed_rates_lower_bound(arms: int, horizon: int) -> float:
    """√(KT)/18: with u = sμ and every rate 1, each mechanism has this much regret on some market."""
    arms = require.count("arms", arms, 2)
    return sqrt(arms * require.count("horizon", horizon, arms)) / 18


def two_arm_lower_bound(horizon: int) -> float:
    """√T/13: with u = sμ and two strategic arms, each mechanism has this much weak regret on some market."""
    return sqrt(require.count("horizon", horizon, 4)) / 13


def two_arm_bayes_regret(gap: float, horizon: int) -> float:
    """The least mean regret when two arms at rate 1 have values ½ ± gap/2 in random order."""
    gap, seen = require.number("gap", gap, 0, 1), np.arange(1, require.count("horizon", horizon, high=10**7))
    from scipy.special import bdtr

    right = (1 + gap) / 2
    misled = (bdtr(seen // 2, seen, right) + bdtr((seen - 1) // 2, seen, right)) / 2  # a tied vote counts half
    return gap * float(0.5 + misled.sum())


def claim_pulls(arms: int, horizon: int) -> int:
    """N = ⌈4 ln(KT)⌉: the pulls with which the claiming mechanism opens. It needs K ≥ 3 and T ≥ 8KN."""
    arms = require.count("arms", arms, 3)
    pulls = ceil(4 * log(arms * require.count("horizon", horizon)))
    require.count("horizon", horizon, 8 * arms * pulls)
    return pulls


def claim_regret(arms: int, horizon: int) -> int:
    """4N(K − 1) + 1: with u = sμ, a bound on the claiming mechanism's weak regret on every market."""
    return 4 * claim_pulls(arms, horizon) * (arms - 1) + 1
