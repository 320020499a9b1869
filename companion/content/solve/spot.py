"""Shortcuts for SpotCheck: exact shares, and global best responses from a programme over the chance of survival."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from companion import require
from companion.content.partial import SpotCheck
from companion.content.play.engine import Engine
from companion.content.solve.choice import Choice, Deviation, Findings
from companion.content.solve.solver import Solver
from companion.content.solve.tolerance import most_tolerated
from companion.estimate import Array
from companion.nash import MixedProfile, Profile
from companion.progress import progress

LONGEST_HORIZON = 20_000
MOST_VALUES = 20_000_000
TAIL = 8.5  # standard deviations, beyond which a chance of failing is 0 or 1 to rounding
BEND = np.exp(-0.5) / np.sqrt(2 * np.pi)  # the largest second derivative of the normal distribution function


class SpotEngine(Engine):
    """A producer is looked at in a round with chance 1 / producers, whatever has happened to the others."""

    algorithm: SpotCheck
    exact = True

    def kept(self, efforts: Array) -> Array:
        """The chance that an active producer survives a round."""
        return 1 - self.algorithm.failure_chance(efforts) / self.market.producers

    def survival(self, efforts: Array) -> Array:
        """The chance of being active in each round, for efforts with rounds along the first axis."""
        with np.errstate(under="ignore"):
            return np.concatenate([np.ones_like(efforts[:1]), self.kept(efforts[:-1]).cumprod(axis=0)])

    def shares(self, efforts: Array) -> Array:
        """The chance of being recommended in each round."""
        with np.errstate(under="ignore"):
            return self.survival(efforts) / self.market.producers

    def expect(self, profile: Array) -> tuple[Array, Array]:
        shares = self.shares(efforts := profile[:, :, 0].T)
        with np.errstate(under="ignore"):
            return shares, (shares * efforts).sum(axis=1)


class Programme:
    """The best that a producer can do from each round and chance of survival, on a grid of each and of efforts.

    The best value is a maximum of linear functions of that chance, so interpolating it can only overstate it.
    """

    def __init__(self, engine: SpotEngine, precision: float) -> None:
        self.engine, self.market = engine, engine.market
        horizon = self.market.horizon
        if horizon > LONGEST_HORIZON:
            require.refuse("horizon", horizon, f"at most {LONGEST_HORIZON:,} to search for deviations under SpotCheck")
        for doublings in range(6, 18):
            self.efforts, error = self._efforts(2**doublings)
            if error <= precision / 2:
                break
        self.kept, self.costs = engine.kept(self.efforts), self.market.cost(self.efforts[:, None])
        for states in np.unique(np.minimum(4 ** np.arange(4, 9), MOST_VALUES // horizon)):
            self._work_backwards(states)
            self.best = self.follow(0, 1.0)
            self.ceiling = self.values[0, -1] + error
            flows = engine.shares(self.best[:, 0]) - self.market.cost(self.best)
            self.gap = self.ceiling - self.market.present_values(flows)[0]
            if self.gap <= max(precision, 2 * error):
                break

    def _efforts(self, points: int) -> tuple[Array, float]:
        """A grid of efforts, and the most that keeping to it can lose.

        Round each effort of a best response up or down at random, keeping its mean. The payoff is linear in each
        round's chance of failing, so only the gaps between chords and curves, for it and for the cost, are lost.
        """
        market, rule, exponent = self.market, self.engine.algorithm, self.market.cost_exponent
        stake = market.discounts[1:].sum() / market.producers**2  # the most that failing one round's look can cost
        reach = float(np.clip(rule.threshold + TAIL * rule.noise, 0, stake ** (1 / exponent)))
        if not rule.noise or not reach:
            return np.unique([0, reach]), 0.0
        risky = np.clip(rule.threshold + rule.noise * np.array([-TAIL, TAIL]), 0, reach)
        efforts = np.union1d(np.linspace(0, reach, points), np.linspace(risky[0], risky[1], points))
        steps = np.diff(efforts)
        with np.errstate(over="ignore", under="ignore"):
            cost_gaps = steps * np.diff(exponent * efforts ** (exponent - 1)) / 4
            risk_gaps = np.minimum(BEND * (steps / rule.noise) ** 2 / 8, -np.diff(rule.failure_chance(efforts)))
            return efforts, float((cost_gaps + stake * risk_gaps).max() * market.discounts.sum())

    def _work_backwards(self, states: int) -> None:
        from companion.content.solve.spot_kernel import best_efforts

        market = self.market
        self.chances = np.linspace(0, 1, states)
        self.values = np.zeros((market.horizon + 1, states))
        for round in progress(range(market.horizon - 1, -1, -1), "working backwards"):
            later = market.discount * self.values[round + 1]
            self.values[round] = self.chances / market.producers + best_efforts(later, self.kept, self.costs)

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


class SpotChoice(Choice):
    """The same problem for every producer, whatever the rivals do."""

    def __init__(self, programme: Programme, profile: MixedProfile, player: int) -> None:
        super().__init__(programme.market, profile, player)
        self.programme = programme

    def shares(self, strategy: Array) -> Array:
        return self.programme.engine.shares(strategy[:, 0])

    def search(self, tolerance: float, rng: np.random.Generator) -> Findings:
        programme, deviations = self.programme, [Deviation(0, self.programme.best)]
        for own in self.support:
            survival = programme.engine.survival(own[:, 0])
            reachable = [programme.value(round, chance) for round, chance in enumerate(survival)]
            worst = int((reachable - self.values(own)).argmax())
            deviations.append(Deviation(worst, programme.follow(worst, survival[worst])))
        return Findings(deviations, "bracket" if programme.gap <= tolerance else "search", programme.ceiling)


class SpotSolver(Solver):
    """A best response is best against any rivals, so everyone playing it is an equilibrium."""

    engine: SpotEngine
    symmetric = True
    _programme: Programme | None = None

    def programme(self, profile: MixedProfile) -> Programme:
        """Solved once a call, to the tolerance of the first profile that needs it."""
        tolerance = self.tolerance or most_tolerated(self.market, profile)
        self._programme = self._programme or Programme(self.engine, tolerance / 2)
        return self._programme

    def choice(self, profile: MixedProfile, player: int) -> Choice:
        return SpotChoice(self.programme(profile), profile, player)

    def candidates_from(self, start: Array) -> Iterator[Profile]:
        return self.candidates()

    def candidates(self) -> Iterator[Profile]:
        nothing = np.zeros(self.market.shape)
        yield nothing + self.programme(MixedProfile.certain(nothing)).best
