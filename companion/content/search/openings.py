"""Where a local search begins: first-order conditions, and a few strategies that are far apart."""

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.content.search.plans import group_directions
from companion.estimate import Array
from companion.nash import MixedProfile

STEEPEST = 1e100  # larger marginal benefits, at absurd learning rates, would overflow
# Shares of the most effort that could ever pay.
OUTBIDDING, MODEST, HARD = 0.01, 0.15, 0.5


def best_content(market: Market, benefits: Array) -> Array:
    """The content, round by round, that would be best if marginal benefits stayed as they are."""
    benefits = np.clip(benefits, 0, STEEPEST)
    size = np.hypot.reduce(benefits, axis=-1)
    effort = np.minimum(market.cost.effort_at_slope(size), market.affordable_effort)
    with np.errstate(under="ignore"):
        return benefits / np.where(size > 0, size, 1)[..., None] * effort[..., None]


def first_order_gains(market: Market, own: Array, better: Array, benefits: Array) -> Array:
    """What each better post would gain over the own one, if marginal benefits stayed as they are."""
    earned = ((better - own) * np.clip(benefits, -STEEPEST, STEEPEST)).sum(axis=-1)
    return earned - market.cost(better) + market.cost(own)


def suspect_rounds(market: Market, own: Array, benefits: Array, count: int) -> list[int]:
    """The rounds in which content is furthest, in money, from meeting its first-order condition."""
    gains = first_order_gains(market, own, best_content(market, benefits), benefits)
    return [int(round) for round in np.argsort(-gains, kind="stable")[:count]]


def working(market: Market, share: float) -> Array:
    """The strategy that courts the mean user with this share of the most effort that could ever pay."""
    return share * market.affordable_effort[:, None] * market.mean_direction


def openings(market: Market, profile: MixedProfile, player: int, rng: np.random.Generator) -> list[Array]:
    """Strategies to search from: give up, outbid a rival, work hard, specialise, or drop some tastes."""
    own, flat_out, tastes = profile.mean[player], market.affordable_effort[:, None], market.distinct.users
    directions = [market.mean_direction, *(tastes[: budgets.COURTED_TASTES] if len(tastes) > 1 else [])]
    efforts = np.linalg.norm(own, axis=1, keepdims=True)
    return [
        np.zeros_like(own),
        *(rival + working(market, OUTBIDDING) for rival in rival_plans(profile, player)),
        *(share * flat_out * direction for direction in directions for share in (MODEST, HARD)),
        HARD * flat_out * rng.random(own.shape),
        *(efforts * direction for direction in group_directions(market)[1:] if efforts.any()),
    ]


def rival_plans(profile: MixedProfile, player: int) -> list[Array]:
    """The rivals' distinct strategies, or their means if they mix; of many, a selection from least to most effort."""
    plans = sorted(np.unique(np.delete(profile.mean, player, axis=0), axis=0), key=np.sum)
    places = np.linspace(0, len(plans) - 1, min(len(plans), budgets.RIVALS)).astype(int)
    return [plans[place] for place in np.unique(places)]
