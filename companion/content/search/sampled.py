"""One producer's problem where payoffs can only be simulated: search on one set of runs, judge on another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from companion import budgets, nash
from companion.content.check import Check, worst
from companion.content.market import Market
from companion.content.play.rounds import Draws
from companion.content.search.feeling import feel_uphill, overshoots
from companion.content.search.openings import best_content, openings, suspect_rounds
from companion.content.search.problem import Deviation
from companion.content.search.tolerance import LATE_STAKE, RAREST_EVENT, ROUNDING, sampled_tolerances, spending
from companion.content.search.variations import Ranked, apart, starts_around
from companion.estimate import Array

SCALINGS = (0.5, 0.9, 1.1, 2)  # of the own strategy
GLARING = 4  # tolerances
CORRECTIONS = (1 / 1.2, 1 / 0.8)  # these are always judged, so that few runs cannot let an error of 20% through


class Gains(NamedTuple):
    """What deviations gained on paired runs, one column a deviation, each in the money of its first round."""

    samples: Array  # one row a run
    swings: Array  # the largest change in earnings in any one run


def ascend(problem: SampledProblem, start: Array, steps: tuple[float, ...] = budgets.ASCENT_STEPS) -> Array:
    """Move from `start` towards the first-order conditions, in ever shorter steps that average the noise away."""
    if problem.stiff:
        count = budgets.FEELING_STEPS * len(steps)
        return feel_uphill([problem.market], lambda plans: problem.benefits(plans[0])[None], start[None], count)[0]
    *_, strategy = nash.adapt(start, lambda now, _: best_content(problem.market, problem.benefits(now)), steps)
    return strategy


@dataclass
class SampledProblem:
    """What strategies would earn `player`, estimated with common random numbers."""

    market: Market
    profile: nash.MixedProfile
    player: int
    job: nash.Job
    each_batch: Callable[..., Iterator[Any]]  # as `Evaluator.each_batch`: some work on fresh random numbers
    shares: Callable[[Array, Draws], Array]  # the producer's in a pure profile, shaped (runs, horizon)
    benefits: Callable[[Array], Array]  # a strategy's marginal benefits, from fresh runs
    far_deviations: Callable[[SampledProblem], list[Deviation]]  # those that small steps would not find
    ascend: Callable[[SampledProblem, Array], Array] = ascend

    def __post_init__(self) -> None:
        self.market = self.market.as_producer(self.player)
        self.own = self.profile.mean[self.player]
        self.tried = 0  # strategies evaluated

    @cached_property
    def stiff(self) -> bool:
        """Whether steps towards the first-order conditions would overshoot."""
        return not self.profile.pure or overshoots(self.market, self.benefits, self.own, self.job.rng)

    def gains(self, deviations: list[Deviation], runs: int) -> Gains:
        """Play each deviation and the own strategy on the same fresh random numbers. Plans are drawn for each run."""
        market, batches = self.market, list[Gains]()

        def on(drawn: Array, draws: Draws) -> Gains:
            own, moved, before = drawn[self.player], drawn.copy(), self.shares(drawn, draws)
            earned, spent = np.zeros((len(deviations), len(draws.uniform))), np.zeros((len(deviations), 1))
            for index, deviation in enumerate(deviations):
                moved[self.player] = strategy = deviation.applied_to(own)
                first, weights = deviation.first, market.discounts[: market.horizon - deviation.first]
                earned[index] = (self.shares(moved, draws) - before)[:, first:] @ weights
                spent[index] = (market.cost(strategy) - market.cost(own))[first:] @ weights
            return Gains((earned - spent).T, np.abs(earned).max(axis=1))

        for rows, drawn in self.profile.drawn(runs, self.job.rng):
            batches += self.each_batch(partial(on, drawn), len(rows), self.job.rng, 1 + len(deviations))
        samples, swings = zip(*batches, strict=True)
        return Gains(np.concatenate(samples), np.max(swings, axis=0))

    def whole_gains(self, plans: Sequence[Array], runs: int) -> Array:
        """Samples of what whole plans gain over the mean of the own plans, so that only the rivals' need be drawn."""
        steady = replace(self, profile=self.profile.replacing(self.player, self.own))
        return self.market.discount * steady.gains([Deviation(0, plan) for plan in plans], runs).samples

    def ranked(self, plans: Sequence[Array], runs: int) -> Ranked:
        """The plans by those gains."""
        values = self.whole_gains(plans, runs).mean(axis=0)
        return [(values[place], plans[place]) for place in np.argsort(-values)]

    def summits(self, climbs: int, suggestions: Sequence[Array] = ()) -> list[Array]:
        """Where so many ascents end, for a profile that mixes."""
        rank = partial(self.ranked, runs=pilot_runs(self.job))
        starts = starts_around(self.market, self.profile, self.player, rank, climbs, self.job.rng, suggestions)
        return [ascend(self, start, budgets.MIXED_ASCENT_STEPS) for start in starts]

    def best_of(self, deviations: list[Deviation]) -> Array:
        """The strategy of the deviation that gains most."""
        gains = self.gains(deviations, pilot_runs(self.job)).samples.mean(axis=0)
        return deviations[gains.argmax()].strategy

    def best_response(self) -> Array:
        """The best whole strategy found."""
        return self.best_of([deviation for deviation in self.finalists() if deviation.first == 0])

    def finalists(self) -> list[Deviation]:
        """The best local deviation, the corrections, and the most promising of the rest by a rough comparison."""
        market, own = self.market, self.own
        local = self.ascend(self, own)
        strategies = [*openings(market, self.profile, self.player, self.job.rng), *(k * own for k in SCALINGS)]
        strategies += list(self.profile.strategies[self.player][: budgets.FINALISTS])
        late = [*np.argsort(-np.abs(market.cost(local) - market.cost(own)))[: budgets.REPAIRS], market.horizon // 2]
        late += suspect_rounds(market, own, self.benefits(own), 1)
        others = [*(Deviation(0, strategy) for strategy in strategies), *self.far_deviations(self)]
        others += [Deviation(int(first), strategy) for first in set(late) for strategy in (local, 0 * own)]
        others = [deviation for deviation in others if (deviation.strategy != own)[deviation.first :].any()]
        self.tried += len(others) + 1

        gains = self.gains(others, pilot_runs(self.job, budgets.ROUGH_SHARE)).samples.mean(axis=0)
        by_stakes = np.argsort(-gains / np.maximum(self.stakes(others), ROUNDING))
        # Relative to its stake, a cheap deviation can outrank the one that gains most.
        richest = (market.discounts[[first for first, _ in others]] * gains).argmax()
        ranking = [richest, *by_stakes[by_stakes != richest]][: budgets.FINALISTS]
        always = [local, *(factor * own for factor in CORRECTIONS if own.any())]
        if not self.profile.pure:
            always += self._best_summits()
        return [*(Deviation(0, strategy) for strategy in always), *(others[i] for i in ranking), *self._slips(local)]

    def _slips(self, local: Array) -> list[Deviation]:
        """The one post, if any, that is far off for its round's stakes. Noise in larger posts would hide it."""
        spent = spending(self.market, self.profile, self.player)
        allowed = sampled_tolerances(self.market, np.maximum(spent, LATE_STAKE * spent[0]), self.job.first_runs)
        errors = self.market.cost(local - self.own) / allowed
        mended, first = self.own.copy(), int(errors.argmax())
        mended[first] = local[first]
        return [Deviation(first, mended)] if errors[first] > GLARING else []

    def _best_summits(self) -> list[Array]:
        """Near a mixed equilibrium many plans earn nearly the same, so a rough comparison cannot pick among them."""
        plans = [*self.summits(budgets.CHECK_CLIMBS.least), *self.profile.strategies[self.player]]
        self.tried += len(plans)
        best = apart(self.market, self.ranked(plans, budgets.CLOSE_RUNS * self.job.runs))
        return [plan for _, plan in best[: budgets.FINALISTS]]

    def stakes(self, deviations: list[Deviation]) -> Array:
        """What the producer spends from each deviation's first round on, with it or without it, whichever is more."""
        market, spent = self.market, spending(self.market, self.profile, self.player)
        deviating = [market.present_values(market.cost(strategy))[first] for first, strategy in deviations]
        return np.maximum(deviating, [max(spent[first], LATE_STAKE * spent[0]) for first, _ in deviations])

    def check(self, tests: int = 1) -> Check:
        """Judge the finalists on fresh runs. The confidence level is shared among `tests` checks like this one."""
        finalists = self.finalists()
        tolerances = sampled_tolerances(self.market, self.stakes(finalists), self.job.first_runs)

        def trial(places: Any, runs: int) -> tuple[Array, Array]:
            gains = self.gains([finalists[place] for place in places], runs)
            return gains.samples, np.maximum(tolerances[places], RAREST_EVENT * gains.swings)

        local, *others = nash.paired_test([(self.player, each) for each in finalists], trial, self.job, tests)
        # A deviation that clearly loses would only lend the report its own, possibly huge, tolerance.
        serious = [local, *(check for check in others if check.bound > 0)]
        return replace(worst(map(self._in_whole_game, serious)), tried=self.tried)

    def _in_whole_game(self, late: nash.Check) -> Check:
        """From a verdict in the money of a deviation's first round."""
        worth = self.market.discount * self.market.discounts[late.deviation.first]
        return Check(
            gain=worth * late.gain,
            player=self.player,
            deviation=late.deviation.applied_to(self.own) if late.gain else self.own,
            bound=worth * late.bound,
            evidence=late.evidence,
            tolerance=late.tolerance,
            confidence=late.confidence,
            margin=worth * late.margin,
            round=late.deviation.first + 1,
            round_gain=late.gain,
            round_bound=late.bound,
            round_tolerance=late.tolerance,
        )


def pilot_runs(job: nash.Job, share: float = budgets.PILOT_SHARE) -> int:
    """The runs of a step that only guides the search."""
    return max(int(share * job.runs), budgets.LEAST_PILOT_RUNS)
