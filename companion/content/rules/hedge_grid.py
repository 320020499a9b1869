"""Global best responses along one direction: a dynamic programme on a grid, with a bound on what the grid loses."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from companion import budgets
from companion.compiling import kernel
from companion.content.play.rounds import by_round, earlier_totals
from companion.content.rules.hedge_exact import Rivals
from companion.content.search.problem import Deviation, Findings, lookahead
from companion.estimate import Array

COARSEST_STEP = 0.05
SOFTMAX_BEND = 1 / (6 * np.sqrt(3))  # the largest second derivative of the logistic function


class Grid:
    """The best play of efforts `floor + k * step` along `line`. With a floor, the producer may also give up.

    The state is the effort made so far beyond the floor. Rounds too late to matter are left out and charged to
    the error. `fits` is False when even a useless grid would be too large; otherwise call `solve`. `support` holds the
    producer's own strategies.
    """

    def __init__(self, rivals: Rivals, support: Array, line: Array, floor: float, precision: float) -> None:
        self.rivals, self.support, self.line, self.floor = rivals, support, line, floor
        market = self.market = rivals.market
        self.rounds = min(market.horizon, lookahead(market, precision / 4))
        self.tail = market.discount**self.rounds / (1 - market.discount) if self.rounds < market.horizon else 0.0
        self.reach = np.maximum(rivals.useful_effort(line)[: self.rounds], floor)
        budget = min(budgets.GRID_STATES, budgets.GRID_SHARES / len(rivals.weights))
        self.fits = self.rounds**2 < budget / 8
        finest = max((self.reach - floor).cumsum().sum() / (0.8 * budget), 1e-9)
        steps = np.geomspace(max(finest, COARSEST_STEP), finest, 80)
        self.step = next((step for step in steps if self._loss(step) <= precision * 0.75), finest)
        self.error = self._loss(self.step) + self.tail

    def _loss(self, step: float) -> float:
        """What rounding a best response to the grid can lose. Its gradient is zero, so only curvature counts."""
        cost, rivals = self.market.cost, self.rivals
        with np.errstate(over="ignore", under="ignore"):
            # The cost bends most at one end of the range. Next to zero it may bend without limit, but it is small.
            bend = np.maximum(cost.bend(self.reach + step), cost.bend(max(self.floor, 1e-100)))
            dearer = np.minimum(bend * step**2 / 2, cost.of_effort(step) if cost.exponent < 2 else np.inf)
            share = SOFTMAX_BEND * np.minimum((rivals.rates[: self.rounds] * step) ** 2, 1e100) / 8
            return float(self.market.discounts[: self.rounds] @ ((1 - rivals.exploration) * share + dearer))

    def solve(self) -> Grid:
        """Work backwards, noting on the way what the producer's own strategies leave on the table."""
        market, rivals, step = self.market, self.rivals, self.step
        widths = np.ceil((self.reach - self.floor) / step).astype(int) + 2
        states = 1 + np.concatenate([[0], (widths - 1).cumsum()])
        own = by_round(self.support[:, : self.rounds])
        own_states = earlier_totals(own @ self.line - self.floor) / step
        own_shares = np.array([rivals.shares(strategy)[: self.rounds] for strategy in self.support]).T * rivals.active(
            own
        )
        # What the own strategies make of each round's decision: its cost, and the rounds after it.
        own_values = market.present_values(own_shares - market.cost(own)) - own_shares
        self.shortfalls, self.entries = np.zeros(own_shares.shape), np.zeros(own_shares.shape, int)
        self.targets = []
        values = np.zeros(states[-1])
        for round in reversed(range(self.rounds)):
            later, offers = market.discount * values, np.arange(widths[round])
            for index in np.flatnonzero((own_shares[round] > 0) & (own_states[round] < states[round])):
                state = own_states[round, index]
                nearest = max(int(np.ceil(state - 1e-6)), 0)
                reachable = later[nearest : nearest + len(offers)]
                gains = reachable - self._cost(np.maximum(nearest - state + offers[: len(reachable)], 0))
                self.shortfalls[round, index] = gains.max() - own_values[round, index]
                self.entries[round, index] = nearest + gains.argmax()
            values, targets = kernel(best_steps)(later, self._cost(offers))
            if self.floor:
                targets[values < 0] = -1
                values = np.maximum(values, 0)
            values += rivals.shares_along(self.line, round, round * self.floor + step * np.arange(states[round]))
            self.targets.append(targets)
        self.targets.reverse()
        self.own_states, self.value = own_states, float(values[0])
        return self

    def _cost(self, steps: Array) -> Array:
        return self.market.cost.of_effort(self.floor + self.step * steps)

    def best(self, own: Array) -> Deviation:
        """The best whole strategy on the grid. Rounds that the grid leaves out are as in `own`."""
        return self._follow(own, 0, 0.0, self.targets[0][0])

    def best_late(self, own: Array) -> Deviation:
        """The change of plan, from any round, that gains most in that round's money."""
        first, index = map(int, np.unravel_index(self.shortfalls.argmax(), self.shortfalls.shape))
        if self.shortfalls[first, index] <= 0:
            return self.best(own)
        return self._follow(own, first, self.own_states[first, index], self.entries[first, index])

    def _follow(self, own: Array, first: int, state: float, target: int) -> Deviation:
        strategy = own.copy()
        for round in range(first, self.rounds):
            if target < 0:
                strategy[round:] = 0
                break
            strategy[round] = (self.floor + self.step * max(target - state, 0)) * self.line
            if round + 1 < self.rounds:
                state, target = target, self.targets[round + 1][target]
        return Deviation(first, strategy)

    def findings(self, deviations: list[Deviation], tolerance: float) -> Findings:
        """What a solved grid proves. One too coarse for the tolerance still bounds the gain, but counts as a search."""
        whole = len(self.support) > 1 and self.rounds == self.market.horizon
        ceiling, shortfalls = self.value + self.error, self.shortfalls.T if whole else None
        return Findings(deviations, "bracket" if self.error <= tolerance / 2 else "search", ceiling, shortfalls)


def best_steps(later: Array, costs: Array) -> tuple[Array, NDArray[np.int32]]:
    """For each state i, the most that `later[j] - costs[j - i]` reaches, and the j that does.

    Costs are convex, so j rises with i, and each state need only look between its solved neighbours' answers.
    """
    states = len(later) - len(costs) + 1
    values, targets = np.empty(states), np.empty(states, np.int32)
    stride = 1
    while 2 * stride <= states:
        stride *= 2
    while stride:
        for i in range(stride - 1, states, 2 * stride):
            low = max(i, targets[i - stride]) if i >= stride else i
            high = min(i + len(costs) - 1, targets[i + stride]) if i + stride < states else i + len(costs) - 1
            best, target = -np.inf, low
            for j in range(low, high + 1):
                value = later[np.uint64(j)] - costs[np.uint64(j - i)]
                if value > best:
                    best, target = value, j
            values[i], targets[i] = best, target
        stride //= 2
    return values, targets
