"""Looking for an arm's best rate by simulation, and the statistical check that none gains."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import stdtrit

from companion.clicks import sampling
from companion.clicks.market import Market
from companion.clicks.mechanism import Mechanism
from companion.estimate import Array
from companion.inspecting import mentioned_arrays
from companion.nash import Check, MixedProfile
from companion.nash.check import combined

CONFIDENCE = 0.95
LOOKS = 5  # a check doubles its runs at most this often, for the deviations still in doubt
SOLVING_LOOKS = 9  # and this often inside `solve`, which should not give up on a verdict that is only undecided
STAKE = 0.02  # the share of its own clicks that an arm may leave on the table
LEAST_TOLERANCE = 0.05  # clicks; it decides only for an arm that is hardly ever clicked
SCANNED_RATES = 33  # the even grid on which an unknown mechanism is searched for jumps and narrow peaks
MOST_LANDMARKS = 12
SOLVE_RUNS = 25_000  # about how many runs a solve gives each arm, deviations included
SOLVE_ROUNDS = 2e9  # the budget of a solve, in rounds of a compiled loop


@dataclass(frozen=True)
class Deviations:
    """The deviations of a game's arms, compared on common random numbers."""

    market: Market
    mechanism: Mechanism

    @property
    def effort(self) -> float:
        """The share of the usual runs that the budget of work allows."""
        return sampling.affordable(self.market, self.mechanism, SOLVE_RUNS * max(self.market.arms, 2), SOLVE_ROUNDS)

    @property
    def default_runs(self) -> int:
        """The runs of a check's first look; searches use a fixed share of them."""
        return max(20, int(1000 * self.effort))

    def tolerances(self, tolerance: float | None, clicks: Array) -> Array:
        """What arms with these clicks may gain: `tolerance`, or by default 2% of their clicks, up to √T / 10.

        The default is wider where the budget allows too few runs to resolve that.
        """
        if tolerance is not None:
            return np.full(len(clicks), tolerance)
        return np.clip(STAKE * clicks, LEAST_TOLERANCE, np.sqrt(self.market.horizon) / 10) / np.sqrt(self.effort)

    @cached_property
    def landmarks(self) -> Array:
        """The rates that an unknown mechanism's settings and code mention, since its payoffs may jump there."""
        mentions = mentioned_arrays(self.mechanism, self.mechanism.start_knowing(self.market, self.market.targets))
        numbers = np.concatenate([[], *(array.ravel() for array in mentions if array.size <= MOST_LANDMARKS)])
        return np.array(list(dict.fromkeys(numbers[(numbers > 0) & (numbers < 1)]))[:MOST_LANDMARKS])

    def _scan(self, profile: MixedProfile, arms: Any) -> Array:
        """More rates for each of `arms` to try under an unknown mechanism: a grid, its landmarks and the rivals'."""
        if type(self.mechanism) in sampling.SCREENS:
            return np.empty((len(arms), 0))
        marks = np.unique([*self.landmarks, *profile.mean[np.argsort(-self.market.values)[:3]]])
        between = (marks[1:] + marks[:-1]) / 2
        rates = np.concatenate([np.linspace(0, 1, SCANNED_RATES), marks, between])
        return np.tile(rates, (len(arms), 1))

    @property
    def lowest(self) -> Array:
        """The lowest rates worth a search. Under the built-in learners, less than the target gains next to nothing."""
        return self.market.targets if type(self.mechanism) in sampling.SCREENS else np.zeros(self.market.arms)

    def kinds(self, profile: MixedProfile) -> tuple[Any, Any]:
        """One arm of each kind, and each arm's kind. Built-in learners treat equal arms that play alike the same."""
        if type(self.mechanism) in sampling.SCREENS and all(len(s) == 1 for s in profile.strategies):
            traits = np.column_stack([self.market.values, profile.mean])
            return np.unique(traits, axis=0, return_index=True, return_inverse=True)[1:]
        return np.arange(self.market.arms), np.arange(self.market.arms)

    def best_of(
        self, profile: MixedProfile, arms: Any, rates: Array, runs: int, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """For each of `arms`, the best in its row of `rates` and the clicks it earns. Ties go to the higher rate."""
        pairs = np.column_stack([np.repeat(arms, rates.shape[1]), rates.ravel()])
        distinct, places = np.unique(pairs, axis=0, return_inverse=True)
        found = sampling.sample(self.market, self.mechanism, profile, runs, rng, *distinct.T)
        clicks = found.moved_clicks.mean(axis=0)[places].reshape(rates.shape)
        most = clicks.max(axis=1)
        return np.where(clicks == most[:, None], rates, 0).max(axis=1), most

    def best_responses(
        self, profile: MixedProfile, runs: int, rng: np.random.Generator, rough: bool = False, only: int | None = None
    ) -> tuple[Array, Array]:
        """Each arm's best rate and its clicks, or `only` one's, from a grid up to 1 and then ever finer grids."""
        arms, kinds = self.kinds(profile) if only is None else (np.array([only]), [0])
        lowest, targets = self.lowest[arms, None], self.market.targets[arms, None]
        above = targets + (1 - targets) * np.linspace(0, 1, 8) ** 1.5  # payoffs peak most sharply near the target
        below = lowest + (targets - lowest) * np.array([0.3, 0.6, 0.85])
        rates = np.column_stack([below, above[:, :-1], np.ones(len(arms)), profile.mean[arms]])
        if not rough:
            rates = np.column_stack([rates, self._scan(profile, arms)])
        seed = rng.integers(2**63)
        best, clicks = self.best_of(profile, arms, rates, runs, np.random.default_rng(seed))
        for _ in range(1 if rough else 2 if type(self.mechanism) in sampling.SCREENS else 4):
            centre = best[:, None]
            under = np.where(rates < centre, rates, np.minimum(lowest, centre)).max(axis=1, keepdims=True)
            over = np.where(rates > centre, rates, 1).min(axis=1, keepdims=True)
            thirds = np.array([1, 2]) / 3
            finer = np.column_stack([centre, centre + (under - centre) * thirds, centre + (over - centre) * thirds])
            best, clicks = self.best_of(profile, arms, finer, runs, np.random.default_rng(seed))
            rates = np.column_stack([rates, finer])
        return best[kinds], clicks[kinds]

    def check(
        self, profile: MixedProfile, runs: int, tolerance: float | None, rng: np.random.Generator, looks: int = LOOKS
    ) -> Check:
        """Paired gains on fresh random numbers, with a Bonferroni bound over the deviations and the looks.

        The deviations span [0, 1], surround each arm's own rate and include its best response in a pilot search.
        The bound rests on a normal approximation, which can miss events too rare to show up in the runs.
        """
        arms = self.kinds(profile)[0]
        best, clicks = self.best_responses(profile, max(4, runs // 10), rng)
        targets = self.market.targets[arms, None]
        rates = np.column_stack(
            [
                best[arms],
                profile.mean[arms, None] + rate_noise(clicks[arms, None]) * np.array([-3, -1, 1, 3]),
                targets * np.array([0.5, 0.9]),
                targets + (1 - targets) * np.array([0, 0.25, 0.5, 0.75]),
                np.ones(len(arms)),
            ]
        ).clip(0, 1)
        pairs = np.unique(np.column_stack([np.repeat(arms, rates.shape[1]), rates.ravel()]), axis=0)
        movers, moves = pairs[:, 0].astype(int), pairs[:, 1]
        count, total, squares = np.zeros((3, len(moves)))
        doubtful = np.ones(len(moves), dtype=bool)
        for look in range(looks + 1):
            more = runs * 2 ** max(0, look - 1)
            found = sampling.sample(self.market, self.mechanism, profile, more, rng, movers[doubtful], moves[doubtful])
            if look == 0:
                allowed = self.tolerances(tolerance, found.clicks.mean(axis=0))[movers]
            gains = found.moved_clicks - found.clicks[:, movers[doubtful]]
            count[doubtful] += more
            total[doubtful] += gains.sum(axis=0)
            squares[doubtful] += (gains**2).sum(axis=0)
            mean = total / count
            stderr = np.sqrt(np.maximum(squares / count - mean**2, 0) / (count - 1))
            margin = stderr * stdtrit(count - 1, 1 - (1 - CONFIDENCE) / (len(moves) * (looks + 1)))
            doubtful &= mean + margin > allowed
            # More runs are no use to a profile that plainly fails, or past the usual looks to one that seems to.
            if not doubtful.any() or (mean - (look < LOOKS) * margin > allowed).any():
                break
        bounds = np.maximum(mean + margin, 0)
        verdict = combined(
            Check(
                gain=max(0.0, float(mean[index])),
                player=int(movers[index]),
                deviation=float(moves[index]),
                bound=float(bounds[index]),
                evidence="statistical",
                tolerance=float(allowed[index]),
                confidence=CONFIDENCE,
                margin=float(margin[index]),
            )
            for index in np.argsort(-mean, kind="stable")
        )
        return replace(verdict, tried=len(moves) + len(arms) * self._scan(profile, arms).shape[1])


def rate_noise(clicks: Array) -> Array:
    """About how finely this many clicks reveal a rate, and so the scale on which a payoff bends."""
    return 0.5 / np.sqrt(clicks + 25)
