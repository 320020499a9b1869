"""What users can get in equilibrium, from the least that punishment secures to the most that any platform can."""

import numpy as np

from companion import require
from companion.content.bounds.effort import any_effort
from companion.content.bounds.punishment import break_even_threshold
from companion.content.criteria.groups import Audience, Score, ceiling_bound, one_group_is_best
from companion.content.criteria.programs import best_groups
from companion.content.market import Market
from companion.content.unequal import cheapest_cost, require_equal_costs

__all__ = [
    "ceiling_is_exact",
    "critical_angle",
    "direction_welfare",
    "relaxed_welfare",
    "rotation_welfare",
    "round_ceiling",
    "single_producer_welfare",
    "two_user_welfare",
    "welfare_ceiling",
]


@require.takes(Market)
def direction_welfare(market: Market, margin: float = 0.0) -> float:
    """Corollary 6: welfare before round T under PunishLinDirectionHedge along E[u], with ε = `margin`.

    Args:
        market: Any market. If costs differ the dearest counts, since all must meet one threshold.
        margin: The fraction by which the threshold lies below `break_even_threshold`, in [0, 1).

    Returns:
        The welfare of each round but the last.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.bounds.direction_welfare(market, margin=0.01), 3)
        0.573
    """
    kept = 1 - require.number("margin", margin, 0, 1, ends="[)")
    return kept * break_even_threshold(market) * market.agreement


@require.takes(Market)
def single_producer_welfare(market: Market) -> float:
    """Proposition 8: β^(1/c) |E[u]|, the value in the design problem of giving everyone to one producer.

    Args:
        market: Any market. Its number of producers plays no part. If costs differ the cheapest is chosen.

    Returns:
        The welfare of one round, which `optimal_criteria` matches or beats.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.bounds.single_producer_welfare(market), 3)
        0.689
    """
    return cheapest_cost(market).effort_worth(market.discount) * market.agreement


def critical_angle(cost_exponent: float) -> float:
    """Proposition 11: the angle, in radians, beyond which two equally likely users are better served apart.

    Args:
        cost_exponent: The market's c; at least 1.

    Returns:
        The angle. Users are at most π/2 apart, so it can be exceeded only if c > 2.

    Example:
        >>> import math
        >>> from companion import content
        >>> round(math.degrees(content.bounds.critical_angle(4)), 1)
        65.5
    """
    return float(2 * np.arccos(2 ** (-1 / require.number("cost_exponent", cost_exponent, 1))))


@require.takes(Market)
def two_user_welfare(market: Market) -> float:
    """Proposition 11: the value of the design problem for two equally likely users and at least two producers.

    Args:
        market: A market with two users of equal weight, and two producers or more, of equal cost.

    Returns:
        The welfare of one round: the better of sharing one producer and having one each.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.bounds.two_user_welfare(market), 3)
        0.819
    """
    require_equal_costs(market, "Proposition 11")
    if len(market.weights) != 2 or np.ptp(market.weights) > 1e-12:
        require.refuse("market.weights", market.weights.tolist(), "two equal numbers for Proposition 11")
    require.count("market.producers", market.producers, low=2)
    return max(single_producer_welfare(market), market.cost.effort_worth(market.discount / 2))


@require.takes(Market)
def round_ceiling(market: Market) -> float:
    """Proposition 12: no single round of any equilibrium, under any algorithm, has more welfare.

    Args:
        market: Only its discount and its cost matter. If costs differ the cheapest counts.

    Returns:
        A bound on the welfare of one round. It equals `any_effort`.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.bounds.round_ceiling(market), 3)
        1.732
    """
    return any_effort(market)  # a user gets no more than the effort that went in


@require.takes(Market)
def relaxed_welfare(market: Market) -> float:
    """J, the design problem with users assigned and not choosing. An upper bound on J unless `ceiling_is_exact`.

    Args:
        market: Any market. Each producer spends what their own group pays, at their own cost.

    Returns:
        A welfare between that of `optimal_criteria` and `welfare_ceiling`.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.bounds.relaxed_welfare(market), 3)
        0.819
    """
    if one_group_is_best(market) or not (audience := Audience.of(market)).small:
        return welfare_ceiling(market)
    score = Score.relaxation(market)
    return cheapest_cost(market).effort_worth(market.discount) * score.total(*best_groups(market, audience, score))


@require.takes(Market)
def welfare_ceiling(market: Market) -> float:
    """C: no equilibrium under any algorithm has more welfare on average over rounds 1 to T - 1.

    Unless `ceiling_is_exact`, this is an upper bound on C from the users' covariance: still valid, but loose.

    With cost scales k_j, the budget is Σ k_j |p_j|^c ≤ β. So Hölder's inequality gives the same C, with each group's
    |m_j| multiplied by k_j^(-1/c). The loose bound gives every producer the cheapest cost.

    Args:
        market: Any market.

    Returns:
        A bound on average welfare.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.bounds.welfare_ceiling(market), 3)
        0.819
    """
    return _shared_budget(market)[0] if ceiling_is_exact(market) else ceiling_bound(market)


@require.takes(Market)
def ceiling_is_exact(market: Market) -> bool:
    """Whether `welfare_ceiling` is C itself: for one producer, c ≤ 2, or up to 16 distinct users.

    Args:
        market: Any market.

    Returns:
        True if the ceiling is computed exactly, and False if it is only bounded from above.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> content.bounds.ceiling_is_exact(market)
        True
    """
    return one_group_is_best(market) or Audience.of(market).small


@require.takes(Market)
def rotation_welfare(market: Market) -> float:
    """β^((k-1)/c) C (T-k)/(T-1): average welfare as ε → 0 when k producers take turns with the ceiling's k groups.

    Unless `ceiling_is_exact`, the groups come from a local search, so the value is attainable but may not be the best.

    Args:
        market: A market with at least two rounds, and equal costs, since each producer serves every group in turn.

    Returns:
        Welfare averaged over rounds 1 to T - 1.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> round(content.bounds.rotation_welfare(market), 3)
        0.709
    """
    require_equal_costs(market, "the rotation")
    welfare, groups = _shared_budget(market)
    paid_rounds = max(market.horizon - groups, 0) / (require.count("market.horizon", market.horizon, low=2) - 1)
    return market.discount ** ((groups - 1) / market.cost_exponent) * welfare * paid_rounds


def _shared_budget(market: Market) -> tuple[float, int]:
    """β^(1/c) Y, and the number of groups in Y's partition."""
    if one_group_is_best(market):
        return single_producer_welfare(market), 1
    score = Score.ceiling(market)
    mass, moments = best_groups(market, Audience.of(market), score)
    worth = score.total(mass, moments) ** (1 / score.length_power)
    return cheapest_cost(market).effort_worth(market.discount) * worth, len(mass)
