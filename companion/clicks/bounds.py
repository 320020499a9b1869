"""Closed forms: the oracles' regrets, what a screen lets through, the screening theorem, and the lower bounds."""

from math import ceil, log, sqrt
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.clicks.game import Game
from companion.clicks.market import Market
from companion.clicks.rules.oracles import highest_rates
from companion.clicks.rules.ucb import UCBS, LikelihoodScreening, Screening
from companion.clicks.utilities import Kinked, Quadratic, best_rates
from companion.estimate import Array

ROUNDING = 1e-12  # a target is computed, so a number typed to equal it may differ by this much


@require.takes(Market)
def value_oracle_regret(market: Market) -> float:
    """T·(U₁ − u(1, μ*)): the value oracle ignores click rates, so the arms that it shows play 1.

    Args:
        market: Any click-bandit market.

    Returns:
        The regret over all rounds in equilibrium under `ValueOracle`.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> round(clicks.bounds.value_oracle_regret(market), 1)
        153.1
    """
    return market.horizon * float(market.best_utility - market.utilities(1.0)[market.values.argmax()])


def _runner_up_utility(market: Market) -> float:
    utilities = market.utilities(best_rates(market.utility, market.values))
    return float(np.delete(utilities, market.best_arm).max(initial=-np.inf))


@require.takes(Market)
def utility_oracle_rate(market: Market) -> float:
    """The highest rate at which the best arm still matches the most that any rival can offer.

    Args:
        market: Any click-bandit market.

    Returns:
        A click rate: what the best arm plays in equilibrium under `UtilityOracle`.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> round(clicks.bounds.utility_oracle_rate(market), 3)
        0.948
    """
    return float(highest_rates(market, market.best_arm, np.array([_runner_up_utility(market)]))[0])


@require.takes(Market)
def utility_oracle_regret(market: Market) -> float:
    """The poster's proposition: T·min(U₁ − U₂, U₁ − u(1, μ*)), where U₂ is the most that a rival can offer.

    Args:
        market: A market in which no rival can offer more than the best arm does at its desired rate.

    Returns:
        The regret over all rounds in equilibrium under `UtilityOracle`.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> round(clicks.bounds.utility_oracle_regret(market), 2)
        76.13
    """
    if (lead := market.best_utility - _runner_up_utility(market)) < -1e-9:
        require.refuse("the best arm's lead in utility, U₁ − U₂,", lead, "at least 0 for this proposition")
    return market.horizon * min(max(lead, 0.0), float(market.best_utility - market.utilities(1.0)[market.best_arm]))


@require.takes(Market)
def steepest_slope(market: Market) -> float:
    """H, the Lipschitz constant of the desired curve.

    Args:
        market: Only its `curve` matters.

    Returns:
        The most that the desired click rate changes for each unit of value.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> round(clicks.bounds.steepest_slope(market), 3)
        1.1
    """
    return float(np.abs(np.diff(market.curve[1]) / np.diff(market.curve[0])).max())


@require.takes(Market)
def clicks_before_caught(market: Market, distance: ArrayLike) -> Any:
    """1 + 8(1 + H)² ln T / d²: the most clicks that UCB-S allows an arm d off target, while its intervals cover.

    Args:
        market: It gives the horizon T and the `steepest_slope` H.
        distance: How far the arm's rate lies from its target, in [-1, 1]: a number, or an array of any shape.

    Returns:
        A number of clicks, shaped like `distance`. It is infinite at distance 0.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> clicks.bounds.clicks_before_caught(market, [0.2, 0.4]).round()
        array([6094., 1524.])
    """
    distances = require.array("distance", np.ravel(distance), (None,), "(distances,)", -1, 1)
    with np.errstate(divide="ignore"):
        clicks = 1 + 8 * (1 + steepest_slope(market)) ** 2 * log(market.horizon) / distances**2
    return clicks.reshape(np.shape(distance))[()]


@require.takes(Market)
def false_removal(market: Market) -> float:
    """4/T³: a bound on the chance that UCB-S, as defined, ever removes a given arm on target.

    Args:
        market: Only its horizon T matters.

    Returns:
        A chance, at most 1.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> print(f"{clicks.bounds.false_removal(market):.1e}")
        4.0e-09
    """
    return min(1.0, 4 / market.horizon**3)


@require.takes(Market)
def removal_pays(market: Market) -> bool:
    """Whether every target is below 1/K, so that at long horizons a uniform fallback offers more than honesty.

    Args:
        market: Its number of arms K and their targets matter.

    Returns:
        True if an equal share of the rounds at click rate 1 beats every round at the target, for every arm.

    Example:
        >>> from companion import clicks
        >>> clicks.bounds.removal_pays(clicks.Market([0.3, 0.2], 1000, clicks.Quadratic(5)))
        True
    """
    return bool(market.arms * market.targets.max() < 1)


@require.takes(Market)
def exaggeration_scale(market: Market) -> Array:
    """The poster's equilibrium theorem without its constant: max(√(K ln T / T), Δᵢ), one entry an arm.

    Args:
        market: It gives the number of arms K, the horizon T and the gaps Δ.

    Returns:
        The order of each arm's distance from its target in equilibrium under `UCBS`, shaped (arms,).

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> clicks.bounds.exaggeration_scale(market).round(3)
        array([0.118, 0.118])
    """
    return np.maximum(regret_scale(market) / market.horizon, market.gaps)


@require.takes(Market)
def regret_scale(market: Market) -> float:
    """The poster's bound on UCB-S's strong regret without its constant: √(KT ln T).

    Args:
        market: It gives the number of arms K and the horizon T.

    Returns:
        The order of the regret over all rounds.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> round(clicks.bounds.regret_scale(market), 1)
        117.5
    """
    return sqrt(market.arms * market.horizon * log(market.horizon))


def _covered_screen(game: Game) -> Screening:
    """The game's mechanism, if it is one that the corollaries of the screening theorem cover."""
    require.built_in("the mechanism", game.mechanism, (UCBS, LikelihoodScreening))
    screen, market = cast(Screening, game.mechanism), game.market
    if screen.index != "ucb":
        require.refuse("index", screen.index, '"ucb" for this theorem')
    if screen.fine:
        require.refuse("fine", screen.fine, "0 for this theorem")
    if market.rewards is not None:
        require.refuse("the market's rewards", market.rewards, "None for this theorem: a sampler's may be dependent")
    horizon = require.count("horizon", market.horizon, 4)
    if screen.false_removal is not None and not false_removal(market) <= screen.false_removal <= 1 / horizon:
        require.refuse("false_removal", screen.false_removal, "from 4/T³ to 1/T for this theorem")
    if screen.floor > market.targets.min() * (1 + ROUNDING):
        require.refuse("floor", screen.floor, f"at most the lowest target, {market.targets.min():g}, for this theorem")
    return screen


@require.takes(Game)
def sharpness(game: Game) -> float:
    """A = 17(1 + H)²/s₀²: an arm d off target gets at most A ln T / d² pulls up to its removal, but for a chance 1/T.

    Args:
        game: A game of at least 4 rounds with rewards 0 or 1, under `UCBS` or `LikelihoodScreening`, with a
            `false_removal` from 4/T³ to 1/T, as both defaults are. The screen's curve must stay above some s₀ > 0,
            which its `floor` ensures. That may not exceed any arm's target.

    Returns:
        The constant A.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> round(clicks.bounds.sharpness(clicks.Game(market, clicks.UCBS(floor=0.5))), 1)
        299.9
    """
    floor = max(_covered_screen(game).floor, float(game.market.curve[1].min()))
    if floor == 0:
        require.refuse("floor", floor, "positive for this theorem, since the desired curve reaches 0")
    return 17 * (1 + steepest_slope(game.market)) ** 2 / floor**2


def _theorem_constant(game: Game) -> float:
    """C = 60√(A/κ)/τ, where τ is the lowest target and κ is the share of its pay that the fallback withholds."""
    sharp, lowest, arms = sharpness(game), float(game.market.targets.min()), game.market.arms
    uniform = _covered_screen(game).fallback == "uniform"
    if uniform and arms * lowest <= 1:
        require.refuse("arms × the lowest target", arms * lowest, 'above 1 for this theorem, or fallback="nothing"')
    margin = 1 - 1 / (arms * lowest) if uniform else 1
    return 60 * sqrt(sharp / margin) / lowest


@require.takes(Game)
def exaggeration_bound(game: Game) -> Array:
    """The screening theorem: no equilibrium puts an arm further than C·max(√(K ln T / T), Δᵢ) from its target.

    The constant shows an order of growth only. Up to half a million rounds the bound is above 1, and says nothing.

    Args:
        game: As for `sharpness`. With the uniform fallback, every target must also exceed 1/K.

    Returns:
        One bound an arm, shaped (arms,).

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 10**9, clicks.Quadratic(5))
        >>> clicks.bounds.exaggeration_bound(clicks.Game(market, clicks.UCBS(floor=0.5))).round(2)
        array([  0.46, 113.94])
    """
    return _theorem_constant(game) * exaggeration_scale(game.market)


def _lipschitz(market: Market) -> float:
    """L for a built-in utility: on the unit square it bounds |u| and both of its slopes."""
    utility = market.utility
    if type(utility) is not Quadratic and type(utility) is not Kinked:
        require.refuse("lipschitz", None, "a number, unless the utility is Quadratic or Kinked")
    return 1 + 2 * utility.penalty if isinstance(utility, Quadratic) else 1 + max(1, utility.slope)


@require.takes(Game)
def strong_regret_bound(game: Game, lipschitz: float | None = None) -> float:
    """The screening theorem: no equilibrium has more regret than (13 + H)·L·C·√(KT ln T)/τ², for the lowest target τ.

    The constant shows an order of growth only. Up to ten million rounds, no mechanism could lose this much.

    Args:
        game: As for `exaggeration_bound`. No arm may offer more at its target than the arm of highest value does.
        lipschitz: L, a bound on |u| and on its slope in each argument. It is taken on trust, and is not needed for
            `Quadratic` or `Kinked`.

    Returns:
        A bound on the regret over all rounds.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> print(f"{clicks.bounds.strong_regret_bound(clicks.Game(market, clicks.UCBS(floor=0.5))):.1e}")
        7.0e+07
    """
    constant, market = _theorem_constant(game), game.market
    if market.gaps[market.best_arm] > 0:
        require.refuse("the arm that offers most", market.best_arm, "one of highest value for this theorem")
    steepness = _lipschitz(market) if lipschitz is None else require.number("lipschitz", lipschitz, 0, ends="(]")
    lowest = float(market.targets.min())
    return (13 + steepest_slope(market)) * steepness * constant * regret_scale(market) / lowest**2


def fixed_rates_lower_bound(arms: int, horizon: int) -> float:
    """√(KT)/18: with u = sμ and every rate 1, each mechanism has this much regret on some market.

    It also bounds both screens' strong regret under u = sμ, and any mechanism's weak regret under
    u = sμ − λ(1 − s) with λ ≥ √(KT)/4.

    Args:
        arms: K; at least 2.
        horizon: T; at least K.

    Returns:
        A lower bound on the regret over all rounds.

    Example:
        >>> from companion import clicks
        >>> round(clicks.bounds.fixed_rates_lower_bound(arms=4, horizon=10_000), 2)
        11.11
    """
    arms = require.count("arms", arms, 2)
    return sqrt(arms * require.count("horizon", horizon, arms)) / 18


def two_arm_lower_bound(horizon: int) -> float:
    """√T/13: with u = sμ and two strategic arms, each mechanism has this much weak regret on some market.

    Args:
        horizon: T; at least 4.

    Returns:
        A lower bound on the regret over all rounds.

    Example:
        >>> from companion import clicks
        >>> round(clicks.bounds.two_arm_lower_bound(10_000), 2)
        7.69
    """
    return sqrt(require.count("horizon", horizon, 4)) / 13


def two_arm_bayes_regret(gap: float, horizon: int) -> float:
    """The least mean regret when two arms at rate 1 have values ½ ± gap/2 in random order.

    Args:
        gap: The better value less the worse, in [0, 1].
        horizon: The number of rounds, at most ten million.

    Returns:
        The regret over all rounds, averaged over the two orders.

    Example:
        >>> from companion import clicks
        >>> round(clicks.bounds.two_arm_bayes_regret(gap=0.01, horizon=10_000), 2)
        25.8
    """
    gap, seen = require.number("gap", gap, 0, 1), np.arange(1, require.count("horizon", horizon, high=10**7))
    # The best rule follows the majority of the evidence seen, and tosses a coin at a tie. A vote cast at a tie lowers
    # the chance of being misled by gap/2. Votes that make a tie help as often as they hurt, and no others matter.
    pairs = np.arange(1, len(seen) // 2 + 1)
    tied = np.append(1, np.cumprod((1 - gap**2) * (1 - 1 / (2 * pairs))))  # the chance of a tie after 0, 2, 4... votes
    misled = 0.5 - gap / 2 * tied.cumsum()[(seen - 1) // 2]
    return gap * float(0.5 + misled.sum())


def claim_pulls(arms: int, horizon: int) -> int:
    """N = ⌈4 ln(KT)⌉: the pulls with which the claiming mechanism opens. It needs K ≥ 3 and T ≥ 8KN.

    Args:
        arms: K.
        horizon: T.

    Returns:
        N, a number of pulls.

    Example:
        >>> from companion import clicks
        >>> clicks.bounds.claim_pulls(arms=3, horizon=10_000)
        42
    """
    arms = require.count("arms", arms, 3)
    pulls = ceil(4 * log(arms * require.count("horizon", horizon)))
    require.count("horizon", horizon, 8 * arms * pulls)
    return pulls


def claim_regret(arms: int, horizon: int) -> int:
    """4N(K − 1) + 1: with u = sμ, a bound on the claiming mechanism's weak regret on every market.

    Args:
        arms: K; at least 3.
        horizon: T; at least 8KN, where N is `claim_pulls`.

    Returns:
        A bound on the regret over all rounds.

    Example:
        >>> from companion import clicks
        >>> clicks.bounds.claim_regret(arms=3, horizon=10_000)
        337
    """
    return 4 * claim_pulls(arms, horizon) * (arms - 1) + 1
