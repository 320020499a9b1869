"""Global best responses along one direction: a dynamic programme on a grid, with a bound on what the grid loses."""

import numpy as np
from numpy.typing import NDArray

from companion import budgets
from companion.content.contest.rivals import CACHED_ENTRIES, Rivals
from companion.content.play.rounds import earlier_totals
from companion.content.search.problem import lookahead
from companion.estimate import Array

COARSEST_STEP, FINEST_STEP = 0.05, 1e-9
GIVE_UP = -1  # in place of a state
USELESS = 0.1  # a grid that can lose more than this tells nothing
NOISE = 4 * np.finfo(float).eps  # a value that rises by a smaller share of itself is flat


class Grid:
    """The best play of efforts `floor + k * step` along `line`. With a floor, the producer may also give up.

    The state is the effort made so far beyond the floor. Rounds too late to matter are left out and charged to
    the error. `fits` is False when any useful grid would be too large; otherwise call `solve`. `support` holds the
    producer's own plans. Nothing may be forgotten, or the effort so far would not be the state.
    """

    def __init__(self, rivals: Rivals, support: Array, line: Array, floor: float, precision: float) -> None:
        self.rivals, self.support, self.line, self.floor = rivals, support, line, floor
        market = self.market = rivals.contest.market
        self.rounds = min(market.horizon, lookahead(market, precision / 4))
        self.tail = market.discount**self.rounds / (1 - market.discount) if self.rounds < market.horizon else 0.0
        self.reach = np.maximum(rivals.contest.useful_effort(float(market.mean_user @ line))[: self.rounds], floor)
        budget = min(budgets.GRID_STATES, budgets.GRID_SHARES / len(market.users))
        finest = max((self.reach - floor).cumsum().sum() / (0.8 * budget), FINEST_STEP * market.cost.unit)
        steps = np.geomspace(max(finest, COARSEST_STEP * market.cost.unit), finest, 80)
        self.step = next((step for step in steps if self._loss(step) <= precision * 0.75), finest)
        self.error = self._loss(self.step) + self.tail
        self.fits = self.rounds**2 < budget / 8 and self._loss(self.step) < USELESS

    def _loss(self, step: float) -> float:
        """What rounding a best response to the grid can lose. Its gradient is zero, so only curvature counts."""
        cost, contest = self.market.cost, self.rivals.contest
        with np.errstate(over="ignore", under="ignore"):
            # The cost bends most at one end of the range. Next to zero it may bend without limit, but it is small.
            bend = np.maximum(cost.bend(self.reach + step), cost.bend(max(self.floor, 1e-100)))
            dearer = np.minimum(bend * step**2 / 2, cost.of_effort(step) if cost.exponent < 2 else np.inf)
            share = contest.sharpest * np.minimum((contest.rates[: self.rounds] * step) ** 2, 1e100) / 8
            return float(self.market.discounts[: self.rounds] @ ((1 - contest.exploration) * share + dearer))

    def solve(self) -> Grid:
        """Work backwards. `value` is then the best payoff on the grid, in round 1's money.

        `targets[round][state]` is the state to move to. For each round and own plan, `shortfalls` is what that plan
        misses from there on, and `entries` the state at which it should join the grid.
        """
        market, step, own = self.market, self.step, self.support[: self.rounds]
        widths = np.ceil((self.reach - self.floor) / step).astype(int) + 2
        states = 1 + np.concatenate([[0], (widths - 1).cumsum()])
        self.own_states = earlier_totals(own @ self.line - self.floor) / step
        own_shares = self.rivals.shares(self.support)[: self.rounds]
        # What the own plans make of each round's decision: its cost, and the rounds after it.
        own_values = market.present_values(own_shares - market.cost(own)) - own_shares
        self.shortfalls, self.entries = np.zeros(own_shares.shape), np.zeros(own_shares.shape, int)
        self.targets = []
        values = np.zeros(states[-1])
        for round in reversed(range(self.rounds)):
            later, offers = market.discount * values, np.arange(widths[round])
            for index in np.flatnonzero((own_shares[round] > 0) & (self.own_states[round] < states[round])):
                value, self.entries[round, index] = self._best_entry(later, offers, self.own_states[round, index])
                self.shortfalls[round, index] = value - own_values[round, index]
            values, targets = best_steps(later, self._cost(offers))
            if self.floor:
                targets[values < 0] = GIVE_UP
                values = np.maximum(values, 0)
            values += self._shares(round, round * self.floor + step * np.arange(states[round]))
            self.targets.append(targets)
        self.targets.reverse()
        self.value = float(values[0])
        return self

    def _best_entry(self, later: Array, offers: NDArray[np.int_], state: float) -> tuple[float, int]:
        """From a state between the grid's points, the most that a step onto the grid is worth, and where it leads."""
        nearest = max(int(np.ceil(state - 1e-6)), 0)
        reachable = later[nearest : nearest + len(offers)]
        values = reachable - self._cost(np.maximum(nearest - state + offers[: len(reachable)], 0))
        return (0.0, GIVE_UP) if self.floor and values.max() < 0 else (values.max(), nearest + int(values.argmax()))

    def _cost(self, steps: Array) -> Array:
        return self.market.cost.of_effort(self.floor + self.step * steps)

    def _shares(self, round: int, totals: Array) -> Array:
        """The share in one round after each of several total efforts."""
        parts = np.array_split(totals, 1 + len(totals) * len(self.market.users) // CACHED_ENTRIES)
        rounds = slice(round, round + 1)
        return np.concatenate([self.rivals.shares_at(part[None, :, None] * self.line, rounds)[0][0] for part in parts])

    def best_from(self, first: int, index: int) -> Array:
        """Own plan `index` until round `first`, and then the best play on the grid, as far as the grid reaches."""
        plan, state, target = self.support[:, index].copy(), self.own_states[first, index], self.entries[first, index]
        if first == 0:
            target = self.targets[0][0]
        for round in range(first, self.rounds):
            if target == GIVE_UP:
                plan[round:] = 0
                break
            plan[round] = (self.floor + self.step * max(target - state, 0)) * self.line
            if round + 1 < self.rounds:
                state, target = target, self.targets[round + 1][target]
        return plan


def best_steps(later: Array, costs: Array) -> tuple[Array, NDArray[np.int32]]:
    """For each state i, the most that `later[j] - costs[j - i]` reaches, and a j that does.

    Only a j that is as good as both its neighbours can be best: the step k = j - i must be long enough that
    later[j + 1] - later[j] ≤ costs[k + 1] - costs[k], and short enough that later[j] - later[j - 1] ≥ costs[k] -
    costs[k - 1]. Costs are convex, so that is one range of steps. On a smooth `later` it holds about one for each j.
    """
    states, dearer, rises = len(later) - len(costs) + 1, np.maximum.accumulate(np.diff(costs)), np.diff(later)
    stops = np.searchsorted(dearer, rises - NOISE * np.abs(later[1:]))  # from so many steps on, one more does not pay
    shortest, longest = np.append(stops, 0), np.append(len(costs) - 1, stops)
    ends = np.arange(len(later))
    shortest, longest = np.maximum(shortest, ends - states + 1), np.minimum(longest, ends)
    counts = np.maximum(longest - shortest + 1, 0)
    values, targets = np.full(states, -np.inf), np.zeros(states, np.int32)
    for some in np.split(
        ends, np.searchsorted(counts.cumsum(), np.arange(CACHED_ENTRIES, counts.sum(), CACHED_ENTRIES))
    ):
        repeats = counts[some]
        reached = np.repeat(some, repeats)
        steps = np.arange(len(reached)) + np.repeat(shortest[some] - repeats.cumsum() + repeats, repeats)
        starts, worth = reached - steps, later[reached] - costs[steps]
        np.maximum.at(values, starts, worth)
        best = worth == values[starts]
        targets[starts[best]] = reached[best]
    return values, targets
