"""Shortcuts for SpotCheck: exact shares, and global best responses from a programme over the chance of survival."""

from collections.abc import Callable, Iterator

import numpy as np

from companion import budgets, require
from companion.compiling import kernel
from companion.content.cost import Cost
from companion.content.market import Market
from companion.content.search.equilibria import EquilibriumSearch
from companion.content.search.problem import Deviation, Findings, Problem
from companion.content.search.tolerance import PURE_TOLERANCE, most_tolerated
from companion.estimate import Array
from companion.nash import Evidence, Job, MixedProfile, Profile
from companion.progress import progress

LONGEST_HORIZON = 20_000
TAIL = 8.5  # standard deviations, beyond which a chance of failing is 0 or 1 to rounding
BEND = np.exp(-0.5) / np.sqrt(2 * np.pi)  # the largest second derivative of the normal distribution function


class Survival:
    """A producer is looked at in a round with chance 1 / producers, whatever has happened to the others."""

    def __init__(
        self, market: Market, threshold: float, noise: float, failure_chance: Callable[[Array], Array]
    ) -> None:
        self.market, self.threshold, self.noise, self.failure_chance = market, threshold, noise, failure_chance
        self._programmes: dict[Cost, Programme] = {}

    def kept(self, efforts: Array) -> Array:
        """The chance that an active producer survives a round."""
        return 1 - self.failure_chance(efforts) / self.market.producers

    def active(self, efforts: Array) -> Array:
        """The chance of being active in each round, for efforts with rounds along the first axis."""
        with np.errstate(under="ignore"):
            return np.concatenate([np.ones_like(efforts[:1]), self.kept(efforts[:-1]).cumprod(axis=0)])

    def shares(self, efforts: Array) -> Array:
        """The chance of being recommended in each round."""
        with np.errstate(under="ignore"):
            return self.active(efforts) / self.market.producers

    def expect(self, profile: Array) -> tuple[Array, Array]:
        efforts = profile[:, :, 0].T
        shares = self.shares(efforts)
        with np.errstate(under="ignore"):
            return shares, (shares * efforts).sum(axis=1)

    def programme(self, player: int, tolerance: float) -> Programme:
        """Solved once for each cost, to the tolerance of the first profile that needs it."""
        market = self.market.as_producer(player)
        if market.cost not in self._programmes:
            self._programmes[market.cost] = Programme(self, market, tolerance / 2)
        return self._programmes[market.cost]

    def problem(self, profile: MixedProfile, player: int, job: Job) -> Problem:
        """It is the same for all producers of one cost, whatever the rivals do."""
        programme = self.programme(player, job.tolerance or most_tolerated(self.market, profile))

        def search(problem: Problem) -> Findings:
            deviations = [Deviation(0, programme.best)]
            for own in problem.support:
                active = self.active(own[:, 0])
                reachable = [programme.value(round, chance) for round, chance in enumerate(active)]
                worst = int((reachable - problem.values(own)).argmax())
                deviations.append(Deviation(worst, programme.follow(worst, active[worst])))
            evidence: Evidence = "bracket" if programme.gap <= problem.tolerance() else "search"
            return Findings(deviations, evidence, programme.ceiling)

        return Problem(self.market, profile, player, job, lambda strategy: self.shares(strategy[:, 0]), search)

    def candidates(self, search: EquilibriumSearch, start: Array | None) -> Iterator[Profile]:
        """So everyone's best response is an equilibrium."""
        tolerance = search.job.tolerance or PURE_TOLERANCE
        yield np.array([self.programme(player, tolerance).best for player in range(self.market.producers)])


class Programme:
    """The best that a producer can do from each round and chance of survival, on a grid of each and of efforts.

    The best value is a maximum of linear functions of that chance, so interpolating it can only overstate it.
    """

    def __init__(self, rule: Survival, market: Market, precision: float) -> None:
        self.rule, self.market = rule, market  # the market as this producer reckons with it
        horizon = self.market.horizon
        if horizon > LONGEST_HORIZON:
            require.refuse("horizon", horizon, f"at most {LONGEST_HORIZON:,} to search for deviations under SpotCheck")
        for points in budgets.EFFORT_POINTS:
            self.efforts, error = self._efforts(points)
            if error <= precision / 2:
                break
        self.kept, self.costs = rule.kept(self.efforts), self.market.cost.of_effort(self.efforts)
        for states in np.unique(np.minimum(budgets.SURVIVAL_POINTS, budgets.SURVIVAL_VALUES // horizon)):
            self._work_backwards(states)
            self.best = self.follow(0, 1.0)
            self.ceiling = self.values[0, -1] + error
            flows = rule.shares(self.best[:, 0]) - self.market.cost(self.best)
            self.gap = self.ceiling - self.market.present_values(flows)[0]
            if self.gap <= max(precision, 2 * error):
                break

    def _efforts(self, points: int) -> tuple[Array, float]:
        """A grid of efforts, and the most that keeping to it can lose.

        Round each effort of a best response up or down at random, keeping its mean. The payoff is linear in each
        round's chance of failing, so only the gaps between chords and curves, for it and for the cost, are lost.
        """
        market, rule = self.market, self.rule
        stake = market.discounts[1:].sum() / market.producers**2  # the most that failing one round's look can cost
        reach = float(np.clip(rule.threshold + TAIL * rule.noise, 0, market.cost.effort_worth(stake)))
        if not rule.noise or not reach:
            return np.unique([0, reach]), 0.0
        risky = np.clip(rule.threshold + rule.noise * np.array([-TAIL, TAIL]), 0, reach)
        efforts = np.union1d(np.linspace(0, reach, points), np.linspace(risky[0], risky[1], points))
        steps = np.diff(efforts)
        with np.errstate(over="ignore", under="ignore"):
            cost_gaps = steps * np.diff(market.cost.slope(efforts)) / 4
            risk_gaps = np.minimum(BEND * (steps / rule.noise) ** 2 / 8, -np.diff(rule.failure_chance(efforts)))
            return efforts, float((cost_gaps + stake * risk_gaps).max() * market.discounts.sum())

    def _work_backwards(self, states: int) -> None:
        market, best = self.market, kernel(best_efforts)
        self.chances = np.linspace(0, 1, states)
        self.values = np.zeros((market.horizon + 1, states))
        for round in progress(range(market.horizon - 1, -1, -1), "working backwards"):
            later = market.discount * self.values[round + 1]
            self.values[round] = self.chances / market.producers + best(later, self.kept, self.costs)

    def value(self, round: int, survival: Array) -> Array:
        """The best value from `round` on, in that round's money."""
        return np.interp(survival, self.chances, self.values[round])

    def follow(self, first: int, survival: float) -> Array:
        """The best strategy from round `first` on, for a producer who reaches it with chance `survival`."""
        strategy = np.zeros((self.market.horizon, 1))
        with np.errstate(under="ignore"):
            for round in range(first, self.market.horizon):
                pick = (self.market.discount * self.value(round + 1, survival * self.kept) - self.costs).argmax()
                strategy[round], survival = self.efforts[pick], survival * self.kept[pick]
        return strategy


def best_efforts(later: Array, kept: Array, costs: Array) -> Array:
    """For each state i, the most that `later[i * kept[j]] - costs[j]` reaches, with `later` interpolated.

    `kept` rises with j and `later` is convex and increasing, so the best j rises with i, and each state need only
    look between its solved neighbours' answers.
    """
    states = len(later)
    values, picks = np.empty(states), np.empty(states, np.int64)
    stride = 1
    while 2 * stride <= states:
        stride *= 2
    while stride:
        for i in range(stride - 1, states, 2 * stride):
            low = picks[i - stride] if i >= stride else 0
            high = picks[i + stride] if i + stride < states else len(costs) - 1
            best, pick = -np.inf, low
            for j in range(low, high + 1):
                at = i * kept[j]
                below = min(int(at), states - 2)
                value = later[below] + (at - below) * (later[below + 1] - later[below]) - costs[j]
                if value > best:
                    best, pick = value, j
            values[i], picks[i] = best, pick
        stride //= 2
    return values
