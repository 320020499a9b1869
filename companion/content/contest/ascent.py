"""Climbs from many plans at once, each to the top of its own hill."""

import numpy as np
from numpy.typing import NDArray

from companion.content.contest.rivals import Rivals
from companion.content.cost import TINY
from companion.content.market import Market
from companion.content.play.rounds import Mask
from companion.content.search.climb import NEGLIGIBLE
from companion.content.search.problem import lookahead
from companion.estimate import Array

# The reach is the effort moved for each unit of benefit. Benefits grow with the rate, so the first is divided by it.
FIRST_REACH, LONGEST_REACH = 0.2, 1e6
STRIDING, BACKING_OFF = 4, 0.25  # the most that the next reach may be, after a step that gains and one that loses
LEVEL = 1e-3  # of the precision. A climb ends at once where the square of the slope is smaller
PATIENCE = 3  # steps in a row that gain next to nothing, since the reach varies from step to step


def ascend(rivals: Rivals, plans: Array, firsts: NDArray[np.intp], steps: int, precision: float) -> Array:
    """Improve each plan from its own first round on, until steps gain less than `precision` in that round's money.

    A step moves towards the marginal benefit and is drawn back by the cost. How far it reaches follows how fast the
    benefit fell along the step before (Barzilai and Borwein's rule). Under a standard, no plan leaves or rejoins.
    """
    contest, market, plans = rivals.contest, rivals.contest.market, plans.copy()
    rounds = slice(int(firsts.min()), min(int(firsts.max()) + lookahead(market, NEGLIGIBLE), market.horizon))
    ages = np.arange(rounds.start, rounds.stop)[:, None] - firsts
    weights = np.where(ages >= 0, market.discounts[np.maximum(ages, 0)], 0)
    active = contest.active(plans)
    # A post earns something only if its producer is still in for the next round.
    useful = np.concatenate([active[1:], np.zeros_like(active[:1])])[rounds]
    active, posts, free = active[rounds], plans[rounds], ((ages >= 0) & useful)[..., None]
    posts[(ages >= 0) & ~useful] = 0
    # Only the rounds in view are worked through, so what is remembered from before them is added in.
    carried = contest.memory.remembered(plans[: rounds.stop])[rounds] - contest.memory.remembered(posts)

    def evaluate(trial: Array, which: NDArray[np.intp]) -> tuple[Array, Array]:
        shares, pulls = rivals.shares_at(carried[:, which] + contest.memory.remembered(trial), rounds)
        flows = shares * active[:, which] - market.cost(trial)
        benefits = contest.memory.credited(pulls * active[:, which, None], market.discount)
        return (weights[:, which] * flows).sum(axis=0), benefits

    climbing = np.arange(len(firsts))
    values, benefits = evaluate(posts, climbing)
    unit, longest = market.cost.unit, longest_reach(market)
    reaches = np.full(len(firsts), min(FIRST_REACH * unit / max(contest.rates.max(), TINY), longest))
    idle = np.zeros(len(firsts))
    for _ in range(steps):
        now, slope, reach = posts[:, climbing], benefits[:, climbing], reaches[climbing]
        trial = np.where(free[:, climbing], stepped(rivals, now + reach[:, None] * slope, reach, rounds), now)
        reached, new_slope = evaluate(trial, climbing)
        moved = trial - now
        distance = np.einsum("tp,tpd,tpd->p", weights[:, climbing], moved, moved)
        bend = np.einsum("tp,tpd,tpd->p", weights[:, climbing], moved, slope - new_slope)
        gains = reached - values[climbing]
        reaches[climbing] = _next_reach(reach, gains >= 0, distance, np.maximum(bend, distance / longest))
        better = climbing[gains >= 0]
        posts[:, better], benefits[:, better] = trial[:, gains >= 0], new_slope[:, gains >= 0]
        values[better] = reached[gains >= 0]
        idle[climbing] = np.where(np.abs(gains) <= precision, idle[climbing] + 1, 0)
        level = distance * (unit / np.minimum(reach, unit**2)) ** 2 <= LEVEL * precision
        climbing = climbing[(idle[climbing] < PATIENCE) & ~level]
        if not climbing.size:
            break
    return plans


def _next_reach(reach: Array, gained: Mask, distance: Array, bend: Array) -> Array:
    """The reach at which the benefit, falling as it just did, would be used up; but no leap from the last one."""
    ideal = distance / (bend + TINY)
    return np.maximum(np.minimum(ideal, np.where(gained, STRIDING, BACKING_OFF) * reach), TINY)


def longest_reach(market: Market) -> float:
    """A step this long goes all the way to the first-order conditions."""
    return LONGEST_REACH * market.cost.unit**2


def stepped(rivals: Rivals, wanted: Array, reach: Array, rounds: slice) -> Array:
    """The allowed posts that best balance their cost against their distance from `wanted`."""
    market, standard = rivals.contest.market, rivals.contest.standard
    if standard:
        wanted = (wanted @ standard.line)[..., None] * standard.line
    size = np.sqrt(np.einsum("tpd,tpd->tp", wanted, wanted))
    effort = np.minimum(market.cost.effort_near(size, reach), market.affordable_effort[rounds, None])
    if standard:
        return np.maximum(effort, standard.floor)[..., None] * standard.line
    return wanted * (effort / np.maximum(size, TINY))[..., None]


def improved(rivals: Rivals, plans: Array, firsts: NDArray[np.intp], steps: int, precision: float) -> Array:
    """Ascend. Under a standard, then leave as soon as staying does not pay, and ascend again."""
    plans = ascend(rivals, plans, firsts, steps, precision)
    if not rivals.contest.standard:
        return plans
    market, rounds = rivals.contest.market, np.arange(len(plans))[:, None]
    shares, costs = rivals.shares(plans), market.cost(plans)
    leaving, later = np.zeros(shares.shape, bool), np.zeros(len(firsts))
    for round in reversed(range(firsts.min(), len(plans))):
        staying = market.discount * later - costs[round]
        leaving[round], later = staying <= 0, shares[round] + np.maximum(staying, 0)
    gone = np.logical_or.accumulate(leaving & (rounds >= firsts))[..., None]
    return ascend(rivals, plans * ~gone, firsts, steps, precision) if (plans * gone).any() else plans
