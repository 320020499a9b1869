"""One producer's search for better plans, from round 1 and from later rounds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from companion import budgets
from companion.content.contest.ascent import improved, longest_reach, stepped
from companion.content.contest.grid import Grid
from companion.content.contest.rivals import EVERY_ROUND, Rivals
from companion.content.contest.starts import Indices, spliced, varied
from companion.content.search.climb import late_starts
from companion.content.search.openings import first_order_gains
from companion.content.search.problem import Deviation
from companion.estimate import Array

PRECISION = 1e-3  # of the tolerance, for a step of a climb


class Changes(NamedTuple):
    """Plans that follow own plan `sources[k]` until round `firsts[k]`, and what they gain in that round's money."""

    plans: Array
    sources: Indices
    firsts: Indices
    gains: Array


@dataclass
class ReplySearch:
    """The producer draws `own` with these `chances`. `pool` holds everyone's plans, as material for new ones."""

    rivals: Rivals
    own: Array
    chances: Array
    pool: Array
    tolerance: float
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self.contest, self.market = self.rivals.contest, self.rivals.contest.market
        self.values = self.rivals.values(self.own)
        self.shortfalls = np.zeros(self.values.shape)  # the most that each own plan is known to miss from each round on
        self.found: list[Changes] = []
        self.price = budgets.LOOKUP * self.market.horizon * max(len(self.market.users), self.market.dimensions)
        self.likeliest = np.argsort(-self.chances, kind="stable")
        self.tried = 0

    @property
    def round_gains(self) -> Array:
        """What the producer can expect to gain from each round on, in that round's money."""
        return self.shortfalls @ self.chances

    def climb(self, plans: Array, sources: Indices, firsts: Indices, steps: int) -> None:
        """Improve the plans, and note what they gain."""
        plans = improved(self.rivals, plans, firsts, steps, PRECISION * self.tolerance)
        reached = self.rivals.values(plans)[firsts, np.arange(len(firsts))]
        gains = reached - np.where(firsts > 0, self.values[firsts, sources], self.values[0] @ self.chances)
        np.maximum.at(self.shortfalls, (firsts, sources), gains * (firsts > 0))
        # From the first round on, any own plan can be swapped for the best whole plan.
        self.shortfalls[0] = np.maximum(self.shortfalls[0], reached[firsts == 0].max(initial=-np.inf) - self.values[0])
        self.found.append(Changes(plans, sources, firsts, gains))
        self.tried += len(firsts)

    def whole_plans(self, starts: int, steps: int) -> None:
        """Climb from the own plans, and from so many new ones."""
        own = self.own[:, self.likeliest[: budgets.OWN_STARTS.allows(self.price)]]
        plans = np.concatenate([own, varied(self.contest, self.pool, starts, self.rng)], axis=1)
        from_the_start = np.zeros(plans.shape[1], int)
        self.climb(plans, from_the_start, from_the_start, steps)

    def from_best_of(self, plans: Array) -> None:
        """Climb from the most promising of some whole plans."""
        best = np.argsort(-self.rivals.values(plans)[0])[: budgets.THOROUGH_STARTS.allows(self.price)]
        from_the_start = np.zeros(len(best), int)
        self.climb(plans[:, best], from_the_start, from_the_start, budgets.THOROUGH_STEPS)

    def late_changes(self, count: int, steps: int) -> None:
        """Discounting hides late rounds from those climbs, so try about `count` changes of plan from there."""
        batches = self._late_rounds(count)
        for rounds in batches:
            plans = self.likeliest[: max(count // (len(rounds) * len(batches)), 1)]
            sources, firsts = np.repeat(plans, len(rounds)), np.tile(rounds, len(plans))  # each plan from each round
            self.climb(self._best_way_on(self.own[:, sources], firsts), sources, firsts, steps)

    def _late_rounds(self, count: int) -> list[Indices]:
        """Every round at once, or if that is too much, some one by one: spread out, and just before the rate peaks."""
        horizon, rates = self.market.horizon, self.contest.rates
        if horizon <= min(count, budgets.ALL_LATE_ROUNDS):
            return [np.arange(1, horizon)] if horizon > 1 else []
        peaks = 1 + np.flatnonzero((rates[2:] > rates[1:-1]) & (rates[2:] >= np.append(rates[3:], 0)))
        highest = peaks[np.argsort(-rates[peaks + 1])[: budgets.RATE_PEAKS]]
        return [np.array([first]) for first in [*highest, *late_starts(self.market)][:count]]

    def repairs(self, steps: int) -> None:
        """Climb from every own plan, however unlikely, in the rounds whose first-order conditions fail most."""
        sources = np.arange(len(self.chances))
        for first in self._suspects():
            self.climb(self.own, sources, np.full(len(sources), first), steps)

    def _best_way_on(self, heads: Array, firsts: Indices) -> Array:
        """For each plan, the best after a few steps of carrying on, giving up, or following some other plan."""
        ways, places = budgets.LATE_WAYS.allows(self.price), np.arange(len(firsts))
        if ways == 1:
            return heads
        others = self.rng.permutation(varied(self.contest, self.pool, ways * len(firsts), self.rng), axis=1)
        tails = [heads, 0 * heads, *np.split(others, ways, axis=1)][:ways]
        starts = (spliced(heads, tail, firsts) for tail in tails)
        options = np.array([improved(self.rivals, start, firsts, budgets.SCOUTING_STEPS, 0) for start in starts])
        best = np.argmax([self.rivals.values(option)[firsts, places] for option in options], axis=0)
        return options[best, :, places].swapaxes(0, 1)

    def _suspects(self) -> list[int]:
        """The later rounds in which the own plans are furthest, in money, from their first-order conditions."""
        contest, own, active = self.contest, self.own, self.contest.active(self.own)
        pulls = self.rivals.shares_at(contest.memory.remembered(own), EVERY_ROUND)[1]
        benefits = contest.memory.credited(pulls * active[..., None], self.market.discount)
        reach = np.full(len(self.chances), longest_reach(self.market))
        better = stepped(self.rivals, own + reach[:, None] * benefits, reach, EVERY_ROUND)
        better[:-1] *= active[1:, :, None]
        better[-1] = 0
        gains = first_order_gains(self.market, own, better, benefits)
        return (1 + np.argsort(-gains[1:] @ self.chances, kind="stable")[: budgets.REPAIRS]).tolist()

    def on_grid(self) -> Grid | None:
        """Where posts have only one useful direction and nothing is forgotten, a grid covers every plan."""
        contest, tastes = self.contest, self.market.users
        if not contest.memory.total or not (contest.standard or len(tastes) == 1):
            return None
        line, floor = contest.standard[:2] if contest.standard else (tastes[0], 0.0)
        grid = Grid(self.rivals, self.own, line, floor, self.tolerance / 4)
        if not grid.fits:
            return None
        missed = grid.solve().shortfalls
        worst = np.argsort(-(missed * self.chances)[1:].ravel())[: min(budgets.GRID_CHANGES, 2 * len(self.chances))]
        firsts, sources = np.unravel_index(np.append(0, worst + len(self.chances)), missed.shape)
        plans = np.stack(list(map(grid.best_from, firsts, sources, strict=True)), axis=1)
        self.climb(plans, sources, firsts, budgets.THOROUGH_STEPS)
        if grid.rounds == self.market.horizon:  # otherwise its last rounds take no account of those left out
            self.shortfalls = np.maximum(self.shortfalls, missed)
        return grid

    def quickly(self, late: bool = False) -> None:
        """Enough to beat a profile that is far from equilibrium."""
        self.whole_plans(budgets.QUICK_STARTS.allows(self.price), budgets.QUICK_STEPS)
        if late:
            count = budgets.QUICK_LATE_SHARE * budgets.LATE_CHANGES.allows(self.price)
            self.late_changes(int(count), budgets.QUICK_STEPS)
            self.repairs(budgets.SCOUTING_STEPS)

    def thoroughly(self) -> None:
        """As much as a check does, the grid aside."""
        self.whole_plans(budgets.THOROUGH_STARTS.allows(self.price), budgets.THOROUGH_STEPS)
        self.late_changes(budgets.LATE_CHANGES.allows(self.price), budgets.THOROUGH_STEPS)
        self.repairs(budgets.QUICK_STEPS)

    def changes(self) -> Changes:
        """Everything found so far."""
        plans, *rest = zip(*self.found, strict=True)
        return Changes(np.concatenate(plans, axis=1), *map(np.concatenate, rest))

    def best_deviations(self) -> list[Deviation]:
        """The best whole plan, and the best change of plan in a later round, if there is one."""
        found = self.changes()
        parts = found.firsts == 0, found.firsts > 0
        places = [np.where(part, found.gains, -np.inf).argmax() for part in parts if part.any()]
        return [Deviation(int(found.firsts[place]), found.plans[:, place]) for place in places]
