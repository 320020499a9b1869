"""A producer's choice where payoffs can only be simulated: search on one set of runs, judge on another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from companion.content.check import Check, worst
from companion.content.play.engine import Draws, Engine
from companion.content.play.exp3 import Exp3Engine
from companion.content.solve.choice import Deviation, best_content, openings, rival_plans, suspect_rounds
from companion.content.solve.jumps import JumpSearch, plan_budget
from companion.content.solve.plans import Catalogue
from companion.content.solve.tolerance import ROUNDING, share_of_spending, spending
from companion.estimate import Array, Estimate
from companion.nash import MixedProfile, adapt

CONFIDENCE = 0.95
FINALISTS = 4  # chosen by a first, rough comparison
AVERAGING_STEPS = (1, 0.6, 0.5, 0.5, 1 / 3, 1 / 4)
LOOKS = (1, 3, 12)  # the runs added at each look, as multiples of `runs`, for the deviations still in doubt
SCALINGS = (0.5, 0.9, 1.1, 2)  # of the own strategy
CORRECTIONS = (1 / 1.2, 1 / 0.8)  # these are always judged, so that few runs cannot let an error of 20% through
LATE_STAKE = 0.01  # the least that a late round is taken to put at stake, as a share of the whole game's spending
RAREST_EVENT = 1e-4  # a gain that rests on less likely runs is beyond any simulation that we can afford
TRIAL_RUNS = 16  # for each producer, behind every plan in the search for jumps


class Gains(NamedTuple):
    """What deviations gained on paired runs, one column a deviation, each in the money of its first round."""

    samples: Array  # one row a run
    swings: Array  # the largest change in earnings in any one run


class SampledChoice:
    """What strategies would earn `player`, estimated from `runs` runs with common random numbers."""

    def __init__(self, engine: Engine, profile: MixedProfile, player: int, runs: int, rng: np.random.Generator) -> None:
        self.engine, self.market, self.profile, self.player = engine, engine.market, profile, player
        self.runs, self.rng = runs, rng
        self.own = profile.mean[player]
        self.tried = 0  # strategies evaluated

    def benefits(self, strategy: Array) -> Array:
        """Marginal benefits in each round's own money, from fresh runs."""
        benefits = np.zeros_like(strategy)
        # Differences replay each run twice for each number in the strategy, so fewer runs are affordable.
        runs = int(np.clip(self.runs * self.market.producers // strategy.size, 8, max(self.runs, 8)))
        for chance, drawn in self.profile.replacing(self.player, strategy).outcomes():
            for draws in self.draws(runs):
                benefits += chance * self._summed_differences(drawn, draws)
        return benefits / runs

    def _summed_differences(self, profile: Array, draws: Draws) -> Array:
        """Wide central differences, since a small change of content leaves most runs exactly as they were."""
        engine, market, player = self.engine, self.market, self.player
        matters = engine.play(profile, draws).recommended == player
        if engine.algorithm.sees_content:
            matters[:] = True
        width, benefits = max(0.5 * profile[player].mean(), 0.02), np.zeros(profile.shape[1:])
        for round, dimension in np.ndindex(benefits[:-1].shape):
            if not (rows := matters[:, round]).any():
                continue
            at, trial, earned = profile[player, round, dimension], profile.copy(), []
            for trial[player, round, dimension] in (ends := (max(at - width, 0), at + width)):
                shares = engine.play(trial, Draws(draws.uniform[rows], draws.noise[rows]), player).watched
                earned.append(shares[:, round:].sum(axis=0) @ market.discounts[: market.horizon - round])
            benefits[round, dimension] = (earned[1] - earned[0]) / (ends[1] - ends[0])
        return benefits

    def gains(self, deviations: list[Deviation], runs: int) -> Gains:
        """Play each deviation and the own strategy on the same fresh random numbers."""
        market, samples, swings = self.market, [], np.zeros(len(deviations))
        for draws in self.draws(runs):
            earned, spent = np.zeros((len(deviations), len(draws.uniform))), np.zeros((len(deviations), 1))
            for chance, drawn in self.profile.outcomes():
                own = drawn[self.player].copy()
                before = self.shares(drawn, draws)
                for index, deviation in enumerate(deviations):
                    drawn[self.player] = strategy = deviation.applied_to(own)
                    first, weights = deviation.first, chance * market.discounts[: market.horizon - deviation.first]
                    earned[index] += (self.shares(drawn, draws) - before)[:, first:] @ weights
                    spent[index] += (market.cost(strategy) - market.cost(own))[first:] @ weights
            samples.append((earned - spent).T)
            swings = np.maximum(swings, np.abs(earned).max(axis=1))
        return Gains(np.concatenate(samples), swings)

    def draws(self, runs: int) -> Iterator[Draws]:
        """Fresh random numbers, batch by batch."""
        return self.engine.draws(runs, self.rng)

    def shares(self, profile: Array, draws: Draws) -> Array:
        """The producer's chance of being recommended, shaped (runs, horizon)."""
        return self.engine.play(profile, draws, self.player).watched

    def _ascend(self, start: Array, steps: tuple[float, ...]) -> Array:
        *_, strategy = adapt(start, lambda strategy, _: best_content(self.market, self.benefits(strategy)), steps)
        return strategy

    def far_deviations(self) -> list[Deviation]:
        """Deviations that small steps would not find. Any rule may have jumps, so search for those on a few runs."""
        market, outcomes = self.market, list(self.profile.replacing(self.player, self.own).outcomes())
        draws = next(self.draws(TRIAL_RUNS * min(market.producers, 4)))

        def mean_shares(strategy: Array) -> Array:
            for _, drawn in outcomes:
                drawn[self.player] = strategy
            return np.sum([chance * self.shares(drawn, draws).mean(axis=0) for chance, drawn in outcomes], axis=0)

        budget = plan_budget(market, self.engine.run_seconds * len(draws.uniform) * len(outcomes)) // 2
        search = JumpSearch(
            Catalogue(market, self.engine.algorithm, self.player), mean_shares, self.own, budget, self.rng
        )
        found = search.run([self.own, *rival_plans(self.profile, self.player)])
        self.tried += len(search.trials.tried)
        # The best plan on so few runs is partly fitted to their luck, so the plans that led to it go on too.
        return [*found, *(Deviation(0, start.plan) for start in search.milestones)]

    def finalists(self) -> list[Deviation]:
        """The most promising deviations, among them the best local one and the best from a later round."""
        market, own = self.market, self.own
        local = self._ascend(own, AVERAGING_STEPS)
        strategies = [*openings(market, self.profile, self.player, self.rng), *(k * own for k in SCALINGS)]
        strategies += list(self.profile.strategies[self.player][:FINALISTS])
        late = [*np.argsort(-np.abs(market.cost(local) - market.cost(own)))[:2], market.horizon // 2]
        late += suspect_rounds(market, own, self.benefits(own), 1)
        others = [*(Deviation(0, strategy) for strategy in strategies), *self.far_deviations()]
        others += [Deviation(int(first), strategy) for first in set(late) for strategy in (local, 0 * own)]
        others = [deviation for deviation in others if (deviation.strategy != own)[deviation.first :].any()]
        self.tried += len(others) + 1
        gains = self.gains(others, max(self.runs // 8, 8)).samples.mean(axis=0)
        by_stakes = np.argsort(-gains / np.maximum(self.stakes(others), ROUNDING))
        # Relative to its stake, a cheap deviation can outrank the one that gains most.
        richest = (market.discounts[[first for first, _ in others]] * gains).argmax()
        ranking = [richest, *by_stakes[by_stakes != richest]]
        always = [local, *(factor * own for factor in CORRECTIONS if own.any())]
        return [*(Deviation(0, strategy) for strategy in always), *(others[index] for index in ranking[:FINALISTS])]

    def best_response(self) -> Array:
        """The best whole strategy found."""
        whole = [deviation for deviation in self.finalists() if deviation.first == 0]
        return whole[self.gains(whole, max(self.runs // 4, 8)).samples.mean(axis=0).argmax()].strategy

    def stakes(self, deviations: list[Deviation]) -> Array:
        """What the producer spends from each deviation's first round on, with it or without it, whichever is more."""
        market, spent = self.market, spending(self.market, self.profile, self.player)
        deviating = [market.present_values(market.cost(strategy))[first] for first, strategy in deviations]
        return np.maximum(deviating, [max(spent[first], LATE_STAKE * spent[0]) for first, _ in deviations])

    def check(self, tolerance: float | None, players: int, leniency: float) -> Check:
        """Judge the finalists. The confidence level is shared among `players` checks like this one.

        `leniency` multiplies the default tolerance.
        """
        finalists = self.finalists()
        errors = NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / (len(LOOKS) * players * len(finalists)))
        by_stakes = np.maximum(leniency * share_of_spending(self.market) * self.stakes(finalists), ROUNDING)
        samples = [np.empty(0) for _ in finalists]
        swings, doubts = np.zeros(len(finalists)), np.arange(len(finalists))
        for multiple in LOOKS:
            more = self.gains([finalists[index] for index in doubts], multiple * self.runs)
            swings[doubts] = np.maximum(swings[doubts], more.swings)
            for index, column in zip(doubts, more.samples.T, strict=True):
                samples[index] = np.append(samples[index], column)
            means, stderrs = np.array([(each.mean, each.stderr) for each in map(Estimate.of, samples)]).T
            allowed = (
                np.maximum(by_stakes, RAREST_EVENT * swings) if tolerance is None else np.full_like(means, tolerance)
            )
            doubts = np.flatnonzero(means + errors * stderrs > allowed)
            if not doubts.size or (means - errors * stderrs > allowed).any():
                break
        uppers = means + errors * stderrs
        # A deviation that clearly loses would only lend the report its own, possibly huge, tolerance.
        serious = [index for index, upper in enumerate(uppers) if upper > 0 or index == 0]
        verdict = worst(self._verdict(finalists[each], means[each], uppers[each], allowed[each]) for each in serious)
        return replace(verdict, tried=self.tried)

    def _verdict(self, deviation: Deviation, mean: float, upper: float, allowed: float) -> Check:
        worth = self.market.discount * self.market.discounts[deviation.first]
        gain, upper = max(float(mean), 0.0), max(float(upper), 0.0)
        return Check(
            gain=worth * gain,
            player=self.player,
            deviation=deviation.applied_to(self.own) if gain else self.own,
            bound=worth * upper,
            evidence="statistical",
            tolerance=float(allowed),
            confidence=CONFIDENCE,
            margin=worth * (upper - gain),
            round=deviation.first + 1,
            round_gain=gain,
            round_bound=upper,
            round_tolerance=float(allowed),
        )


class SampledExp3Choice(SampledChoice):
    """LinEXP3: smooth, so climbs from far away take the place of the search for jumps."""

    engine: Exp3Engine

    def benefits(self, strategy: Array) -> Array:
        benefits, runs = np.zeros_like(strategy), max(self.runs // 4, 8)
        for chance, drawn in self.profile.replacing(self.player, strategy).outcomes():
            for draws in self.draws(runs):
                benefits += chance * self.engine.summed_benefits(drawn, self.player, draws)
        return benefits / runs

    def far_deviations(self) -> list[Deviation]:
        flat_out = 0.5 * self.market.affordable_effort[:, None] * self.market.mean_direction
        return [Deviation(0, self._ascend(start, AVERAGING_STEPS[:3])) for start in (0 * flat_out, flat_out)]
