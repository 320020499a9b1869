"""The search for a better plan that needs no gradient, and so copes with jumps and flat regions.

1. Scan: try a catalogue of plans, each at many strengths.
2. Graft: take the plans that win most, however dearly. Keep of them only the posts that win something, and play as
   before in the other rounds.
3. Cheapen: take the best plans that win more than before, and look for the cheapest way to win the same.
4. Polish: move the best plan exactly onto the jumps that it lies near.
"""

from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.content.search.descent import DOWNWARDS, EXACT, ROUGH, Descent
from companion.content.search.plans import Catalogue
from companion.content.search.problem import Deviation
from companion.content.search.trials import Aim, Trial, Trials
from companion.estimate import Array

THRIFTS = (1.0, 0.4, 0.1, 0.01, 1e-4)  # what costs count for, when the plans to start from are picked
MIXTURE_STRENGTHS = (0.5, 1, 0.25)  # shares of the most that one post could be worth
ALIKE = 0.02  # plans whose earnings differ by less than this share, round by round, win the same
HIDDEN = 1e-2  # a round discounted by more than this is also searched in its own money


def plan_budget(market: Market, seconds: float) -> int:
    """How many plans to try, if each takes `seconds` nominally: more for longer plans, and fewer if slow."""
    wanted = budgets.BASE_PLANS + budgets.PLANS_AN_ENTRY * market.horizon * market.dimensions
    return min(max(wanted, budgets.FEWEST_PLANS), budgets.PLANS.allows(seconds))


class JumpSearch:
    """One search for plans that beat `own`, among at most `budget` plans."""

    def __init__(
        self, catalogue: Catalogue, shares: Callable[[Array], Array], own: Array, budget: int, rng: np.random.Generator
    ) -> None:
        self.catalogue, self.market, self.budget, self.rng = catalogue, catalogue.market, budget, rng
        self.trials = Trials(self.market, shares)
        self.own, self.payoff = self.trials(own), self.trials.aim()
        self.milestones: list[Trial] = []  # where each descent began and ended

    def run(self, suggestions: Sequence[Array]) -> list[Deviation]:
        """The best whole plan, and the best changes of plan from later rounds. `suggestions` are scanned as well."""
        trials, budget = self.trials, self.budget
        with trials.at_most(budgets.OWN * budget):
            self._from(self.own).economise(self.catalogue.rounds)
        self._scan([*suggestions, *self.catalogue.steady()], budgets.STEADY * budget)
        steady = list(trials.tried.values())
        self._scan(list(self.catalogue.timed()), budgets.TIMED * budget)
        with trials.at_most(budgets.OWN * budget):
            self._burst()
        with trials.at_most(budgets.OWN * budget):
            for plan, strength in zip(self.catalogue.mixtures(), cycle(MIXTURE_STRENGTHS)):
                trials(strength * self.catalogue.strongest * plan)
        # Steady plans seldom rank first, but they are the easiest to improve.
        starts = [*self._starts(steady)[: budgets.STEADY_STARTS], *self._starts(list(trials.tried.values()))]
        for place, start in enumerate(starts):
            spare = (1 - budgets.CHEAPENING - budgets.POLISHING) * budget - len(trials.tried)
            self._graft(
                start, max(spare, budgets.GRAFTING * budget / 2) / min(len(starts) - place, budgets.GRAFTS_AHEAD)
            )
        self._cheapen(budgets.CHEAPENING * budget)
        if self.market.discounts[-1] < HIDDEN:
            self._search_late(budgets.LATE * budget)
        self._polish()
        return self._deviations()

    def glance(self, suggestions: Sequence[Array]) -> float:
        """The best payoff in a short search, which shows whether a long one is worth while. It leaves no trace."""
        brief = JumpSearch(self.catalogue, self.trials.shares, self.own.plan, budgets.GLANCE_PLANS, self.rng)
        with brief.trials.at_most(brief.budget / 2):
            brief._scan([*suggestions, *self.catalogue.steady()], brief.budget / 2)
        with brief.trials.at_most(brief.budget / 2):
            brief._from(brief._best()).economise(self.catalogue.rounds)
        return brief.payoff(brief._best())

    def _from(self, start: Trial, holding: bool = False) -> Descent:
        return Descent(self.trials, start, self.own.plan, holding)

    def _best(self) -> Trial:
        return max(self.trials.tried.values(), key=self.payoff)

    def _scan(self, plans: Sequence[Array], allowance: float) -> None:
        """Each plan at a range of strengths. The first few get the finest grid, to find narrow bands."""
        for place, plan in enumerate(plans):
            share = allowance / len(plans)
            density = budgets.FINE_SCAN if place < budgets.FINELY_SCANNED else budgets.COARSE_SCAN
            count = int(np.clip(density * share, budgets.FEWEST_STRENGTHS, budgets.MOST_STRENGTHS))
            with self.trials.at_most(max(budgets.SCAN_OVERRUN * share, budgets.MOST_STRENGTHS / 2)):
                scales = self.catalogue.scales(plan, count)
                self.trials.best_along(0 * plan, plan, [*scales, 1.0], self.payoff, ROUGH.precision, ROUGH.splits)

    def _burst(self) -> None:
        """In each round, one strong post in place of the producer's own."""
        for post in self.catalogue.main_posts[: budgets.BURST_POSTS]:
            for round in self.catalogue.rounds:
                burst = np.outer(np.arange(self.market.horizon) == round, post)
                base = self.own.plan * (burst == 0)
                scales = self.catalogue.scales(burst, budgets.FEWEST_STRENGTHS)[: budgets.BURST_STRENGTHS]
                self.trials.best_along(base, burst, scales, self.trials.aim(round), ROUGH.precision, ROUGH.splits // 2)

    def _starts(self, tried: Sequence[Trial]) -> list[Trial]:
        """The best plans at each thrift, and then the runners-up, leaving out any that win what an earlier one does.

        Each is judged as if it were grafted onto the own plan wherever it earns less.
        """
        shares = np.maximum([each.shares for each in tried], self.own.shares)
        costs, weights = np.maximum([each.costs for each in tried], self.own.costs), self.payoff.weights
        fresh, places = shares @ weights > (1 + ALIKE) * self.own.shares @ weights, []
        for thrift in (THRIFTS * 2)[: budgets.JUMP_STARTS]:
            if fresh.any():
                places.append(int(np.where(fresh, (shares - thrift * costs) @ weights, -np.inf).argmax()))
                fresh &= np.abs(shares - shares[places[-1]]) @ weights > ALIKE * shares[places[-1]] @ weights
        return [tried[place] for place in places]

    def _graft(self, start: Trial, allowance: float) -> None:
        """Graft `start` onto the own plan, first holding on to all that it wins, and then only to what pays."""
        descent = self._from(start, holding=True)
        with self.trials.at_most(allowance / 4):
            descent.rescale(True, descent.aim(), DOWNWARDS)
            descent.keep_if_better(np.maximum(descent.current.plan, self.own.plan), descent.aim())
        with self.trials.at_most(allowance / 2):
            descent.round_by_round(ROUGH)
        self.milestones += [start, descent.current]
        self._let_go(descent, allowance / 2)

    def _cheapen(self, allowance: float) -> None:
        """Of the milestones that win more than the own plan, take the best few and win the same for less."""
        earned = self.payoff.earnings
        winners = {
            each.plan.tobytes(): each for each in self.milestones if earned(each) > (1 + ALIKE) * earned(self.own)
        }

        def price(winner: Trial) -> float:
            return (self.payoff.costs(winner) - self.payoff.costs(self.own)) / (earned(winner) - earned(self.own))

        for winner in sorted(winners.values(), key=price)[: budgets.CHEAPENED]:
            descent = self._from(winner, holding=True)
            with self.trials.at_most(allowance / budgets.CHEAPENED):
                descent.rescale(True, descent.aim(), EXACT)
                descent.trade(self.rng)
            self._let_go(descent, allowance / budgets.CHEAPENED / 2)

    def _let_go(self, descent: Descent, allowance: float) -> None:
        descent.holding = False
        with self.trials.at_most(allowance):
            descent.graft()
            descent.round_by_round(ROUGH)
        self.milestones.append(descent.current)

    def _search_late(self, allowance: float) -> None:
        """Discounting hides late prizes, so find what wins most in any round, and switch to it as late as pays."""
        patient = Aim(np.ones(self.market.horizon), thrift=THRIFTS[-1])
        descent = self._from(max(self.trials.tried.values(), key=patient))
        with self.trials.at_most(allowance / 2):
            descent.drop_blocks(self.catalogue.rounds, patient)
            descent.rescale(True, patient, ROUGH)
        winner = descent.current.plan
        firsts = np.flatnonzero(np.diff(winner.any(axis=1), prepend=False) & winner.any(axis=1))
        with self.trials.at_most(allowance / 2):
            for first in [*firsts[: budgets.LATE_SWITCHES], *self.catalogue.rounds]:
                for plan in (winner, np.maximum(winner, self.own.plan), 0 * winner):
                    self.trials(Deviation(first, plan).applied_to(self.own.plan))

    def _polish(self) -> None:
        descent, before = self._from(self._best()), -np.inf
        with self.trials.at_most(budgets.POLISHING * self.budget):
            descent.trade(self.rng)
        with self.trials.at_most(max(self.budget - len(self.trials.tried), 2 * budgets.POLISHING * self.budget)):
            while self.payoff(descent.current) > before + 1e-9:
                before = self.payoff(descent.current)
                descent.economise(self.catalogue.rounds)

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
        return [Deviation(0, best.plan), *(deviation for _, deviation in late[: budgets.REPAIRS])]
