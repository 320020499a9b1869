"""The search for a better plan that needs no gradient, and so copes with jumps and flat regions.

1. Scan: try a catalogue of plans, each at many strengths.
2. Economise: take the plans that win most, however dearly, and cut their costs. At first costs count for little, so
   only waste goes. Then they count in full, and prizes that do not pay go too.
3. Polish: move the best plan exactly onto the jumps that it lies near.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from companion.content.market import Market
from companion.content.solve.choice import Deviation
from companion.content.solve.plans import Catalogue
from companion.content.solve.trials import NO_GAIN, Aim, Trial, Trials
from companion.estimate import Array

THRIFTS = (1.0, 0.4, 0.1, 0.01, 1e-4)  # what costs count for, when the plans to start from are picked
STARTS = 6
LONGEST_SECONDS = 15
HIDDEN = 1e-2  # a round discounted by more than this is also searched in its own money
# The parts of the budget. What one stage leaves over goes to the later ones.
OWN, STEADY, TIMED, ECONOMISING, TRADING = 0.1, 0.2, 0.2, 0.3, 0.1


def plan_budget(market: Market, seconds: float) -> int:
    """How many plans to try, if each takes `seconds` nominally: more for longer plans, and fewer if slow."""
    wanted = np.clip(1500 + 150 * market.horizon * market.dimensions, 2500, 12_000)
    return int(np.clip(LONGEST_SECONDS / seconds, 400, wanted))


class Care(NamedTuple):
    """How closely a line of plans is searched."""

    scales: tuple[float, ...]  # multiples of the part that is changed; the one just below 1 tests for a jump
    precision: float
    splits: int


ROUGH = Care((0, 0.998, 1, 1.05, 1.5), precision=2e-3, splits=12)
EXACT = Care((0, 0.998, 1 - 1e-10, 1, 1.002, 1.5), precision=2e-10, splits=40)


class JumpSearch:
    """One search for plans that beat `own`, among at most `budget` plans."""

    def __init__(
        self, catalogue: Catalogue, shares: Callable[[Array], Array], own: Array, budget: int, rng: np.random.Generator
    ) -> None:
        self.catalogue, self.market, self.budget, self.rng = catalogue, catalogue.market, budget, rng
        self.trials = Trials(self.market, shares)
        self.own = self.current = self.trials(own)
        self.payoff = self.trials.aim()
        self.milestones: list[Trial] = []  # where each descent began and ended

    def run(self, suggestions: Sequence[Array]) -> list[Deviation]:
        """The best whole plan, and the best changes of plan from later rounds. `suggestions` are scanned as well."""
        trials, budget = self.trials, self.budget
        with trials.at_most(OWN * budget):
            self._economise(1.0, EXACT)
        self._scan([*suggestions, *self.catalogue.steady()], STEADY * budget)
        self._scan(list(self.catalogue.timed()), TIMED * budget)
        with trials.at_most(OWN * budget):
            self._burst()
        with trials.at_most(OWN * budget):
            for plan, strength in zip(self.catalogue.mixtures(), cycle((0.5, 1, 0.25))):
                trials(strength * self.catalogue.strongest * plan)
        starts = self._starts()
        for place, (start, thrift) in enumerate(starts):
            spare = max((1 - 2 * TRADING) * budget - len(trials.tried), ECONOMISING * budget / 2)
            self._descend(start, thrift, spare / min(len(starts) - place, 3))
        if self.market.discounts[-1] < HIDDEN:
            self._search_late(ECONOMISING * budget / 2)
        self.current = self._best()
        with trials.at_most(TRADING * budget):
            self._trade()
        with trials.at_most(max(budget - len(trials.tried), 2 * TRADING * budget)):
            while self._economise(1.0, EXACT):
                pass
        return self._deviations()

    def _best(self) -> Trial:
        return max(self.trials.tried.values(), key=self.payoff)

    def _scan(self, plans: Sequence[Array], allowance: float) -> None:
        """Each plan at a range of strengths. The first few get the finest grid, to find narrow bands."""
        for place, plan in enumerate(plans):
            share = allowance / len(plans)
            count = int(np.clip(share * (2 if place < 3 else 0.4), 3, 60))
            with self.trials.at_most(max(3 * share, 30)):
                scales = self.catalogue.scales(plan, count)
                self.trials.best_along(0 * plan, plan, [*scales, 1.0], self.payoff, ROUGH.precision, ROUGH.splits)

    def _burst(self) -> None:
        """In each round, one strong post in place of the producer's own, and one with nothing around it."""
        for post in self.catalogue.main_posts[:2]:
            for round in self.catalogue.rounds:
                burst = np.outer(np.arange(self.market.horizon) == round, post)
                base = self.own.plan * (burst == 0)
                scales = self.catalogue.scales(burst, 3)[:8]
                self.trials.best_along(base, burst, scales, self.trials.aim(round), ROUGH.precision, ROUGH.splits // 2)

    def _starts(self) -> list[tuple[Trial, float]]:
        """The best plans at each thrift, and then the runners-up, leaving out any that win what an earlier one does."""
        tried = list(self.trials.tried.values())
        shares, costs = np.array([each.shares for each in tried]), np.array([each.costs for each in tried])
        weights = self.payoff.weights
        fresh = np.ones(len(tried), bool)
        starts: list[tuple[Trial, float]] = []
        for thrift in THRIFTS * 2:
            if len(starts) < STARTS and fresh.any():
                best = np.where(fresh, (shares - thrift * costs) @ weights, -np.inf).argmax()
                starts.append((tried[best], thrift))
                fresh &= np.abs(shares - shares[best]) @ weights > 0.02 * shares[best] @ weights
        return starts

    def _descend(self, start: Trial, thrift: float, allowance: float) -> None:
        """Economise from `start`, with costs counting for ever more."""
        self.current = start
        for weight in sorted({thrift / 2, 0.5, 1.0} if thrift < 0.5 else {0.5, 1.0}):
            with self.trials.at_most(allowance / 3):
                self._economise(weight, ROUGH)
        self.milestones += [start, self.current]

    def _search_late(self, allowance: float) -> None:
        """Discounting hides late prizes, so find what wins most in any round, and switch to it as late as pays."""
        patient = Aim(np.ones(self.market.horizon), thrift=THRIFTS[-1])
        self.current = max(self.trials.tried.values(), key=patient)
        with self.trials.at_most(allowance / 2):
            self._drop_blocks(patient)
            self._improve(np.ones_like(self.own.plan, bool), patient, ROUGH)
        winner = self.current.plan
        firsts = np.flatnonzero(np.diff(winner.any(axis=1), prepend=False) & winner.any(axis=1))
        with self.trials.at_most(allowance / 2):
            for first in [*firsts[:8], *self.catalogue.rounds]:
                for plan in (winner, np.maximum(winner, self.own.plan), 0 * winner):
                    self.trials(Deviation(first, plan).applied_to(self.own.plan))

    def _economise(self, thrift: float, care: Care) -> bool:
        """One pass of changes to `current`, from the whole plan down to single numbers. Says whether it gained."""
        before, aim, market = self.current, self.trials.aim(0, thrift), self.market
        rounds, topics = np.indices(before.plan.shape)
        self._drop_blocks(aim)
        for part in [rounds >= 0, *(topics == topic for topic in range(market.dimensions) if market.dimensions > 1)]:
            self._improve(part, aim, care)
        for round in range(market.horizon):
            aim = self.trials.aim(round, thrift)
            for neighbour in (round - 1, round + 1) if round < market.horizon - 1 else ():
                plan = self.current.plan
                self._keep_if_better(np.where(rounds == round, plan[neighbour], plan), aim)
            self._improve(rounds == round, aim, care)
            if np.count_nonzero(self.current.plan[round]) > 1:
                for topic in range(market.dimensions):
                    self._improve((rounds == round) & (topics == topic), aim, care)
        return self.payoff(self.current) > self.payoff(before) + 1e-9

    def _drop_blocks(self, aim: Aim) -> None:
        """Stop early or start late, whichever is best, and then rest in any stretch of rounds where that gains."""
        plan, rounds = self.current.plan, np.arange(self.market.horizon)[:, None]
        for cut in self.catalogue.rounds:
            self._keep_if_better(plan * (rounds <= cut), aim)
            self._keep_if_better(plan * (rounds >= cut), aim)
        for block in _halvings(self.market.horizon):
            self._keep_if_better(self.current.plan * ((rounds < block.start) | (rounds >= block.stop)), aim)

    def _improve(self, part: Any, aim: Aim, care: Care) -> None:
        """Scale the entries marked in `part` up or down."""
        step = self.current.plan * part
        if step.any():
            best = self.trials.best_along(self.current.plan - step, step, care.scales, aim, *care[1:])
            self._keep_if_better(best.plan, aim)

    def _keep_if_better(self, plan: Array, aim: Aim) -> bool:
        trial = self.trials(plan)
        if better := aim(trial) > aim(self.current) + NO_GAIN:
            self.current = trial
        return better

    def _trade(self) -> None:
        """Slide along a jump, where no single number can fall: bend the plan, then scale it back onto the jump."""
        if not self.current.plan.any():
            return
        for size in (0.5, 0.15, 0.04):
            for bend in self._bends():
                for sign in (size, -size):
                    for _ in range(8):  # repeated for as long as it gains
                        bent = np.maximum(self.current.plan + sign * bend(self.current.plan), 0)
                        scales = (1 - size, 1, 1 + size, 1 + 3 * size)
                        best = self.trials.best_along(0 * bent, bent, scales, self.payoff, size**2 / 50, ROUGH.splits)
                        if not self._keep_if_better(best.plan, self.payoff):
                            break

    def _bends(self) -> Iterator[Callable[[Array], Array]]:
        """Changes of a plan's shape: later against earlier, one topic against the rest, and one at random."""
        busy = np.flatnonzero(self.current.plan.any(axis=1))
        if len(busy) > 1:
            ramp = np.interp(np.arange(self.market.horizon), busy[[0, -1]], [-1, 1])[:, None]
            yield lambda plan: ramp * plan
        for topic in np.eye(self.market.dimensions)[:8] if self.market.dimensions > 1 else ():
            yield lambda plan, topic=topic: np.linalg.norm(plan, axis=1, keepdims=True) * topic / 2  # type: ignore[misc]
        noise = self.rng.normal(size=self.own.plan.shape)
        yield lambda plan: noise * plan / 2

    def _deviations(self) -> list[Deviation]:
        best = self._best()
        for decimals in (8, 4, 2):  # bisection ends a hair above a level such as 0.4
            tidy = self.trials(best.plan.round(decimals))
            best = tidy if self.payoff(tidy) >= self.payoff(best) else best
        own_flows, late = self.own.shares - self.own.costs, []
        for trial in self.trials.tried.values():
            if first := int((trial.plan != self.own.plan).any(axis=1).argmax()):
                changes = (trial.shares - trial.costs - own_flows)[first:]
                late.append((self.market.discounts[: len(changes)] @ changes, Deviation(first, trial.plan)))
        late.sort(key=lambda pair: -pair[0])
        return [Deviation(0, best.plan), *(deviation for _, deviation in late[:2])]


def _halvings(horizon: int) -> Iterator[range]:
    """The halves of the game, then its quarters, and so on down to single rounds."""
    length = horizon
    while length > 1:
        length = (length + 1) // 2
        yield from (range(first, first + length) for first in range(0, horizon, length))
