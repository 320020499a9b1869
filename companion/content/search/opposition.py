"""What any strategy earns one producer against what the rivals may draw, where payoffs are exact."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from companion import require
from companion.content.play.evaluator import Evaluator
from companion.content.play.stack import stacked_seconds, stacked_shares
from companion.content.search.problem import Slope
from companion.estimate import Array
from companion.nash import MixedProfile
from companion.nash.draws import picked, rival_draws, stand_ins
from companion.nash.game import distinct_players
from companion.nash.mixed import MOST_COMBINATIONS

NUDGE = 1e-7  # about the square root of rounding, which is best for a difference of exact payoffs


@dataclass(frozen=True)
class Opposition:
    """Pure profiles with their chances. The producer's own row in them is replaced by each strategy tried."""

    evaluator: Evaluator
    player: int
    chances: Array
    profiles: Array
    spend: Callable[[float], None] = lambda seconds: None  # is told the nominal time of each piece of work

    @classmethod
    def of(cls, evaluator: Evaluator, profile: MixedProfile, player: int) -> Opposition:
        """Every draw of the rivals."""
        if profile.pure:
            return cls(evaluator, player, np.ones(1), profile.mean[None])
        count = np.prod(np.delete([float(len(chances)) for chances in profile.probabilities], player))
        if count > MOST_COMBINATIONS:
            require.refuse("the number of pure profiles in a mixture", int(count), f"at most {MOST_COMBINATIONS:,}")
        kinds = [0] * len(profile) if evaluator.shortcuts.symmetric else range(len(profile))
        chances, picks = rival_draws(profile, player, distinct_players(profile, kinds)[1])
        return cls(evaluator, player, chances, picked(profile.strategies, picks))

    def thinned(self, known: Array, most: int) -> Opposition:
        """At most `most` draws that stand in for all. `known` is as for `stand_ins`."""
        chances = stand_ins(self.chances, known, most)
        return replace(self, chances=chances[chances > 0], profiles=self.profiles[chances > 0])

    @property
    def seconds(self) -> float:
        """The nominal time of `shares`."""
        draws = len(self.chances)
        return max(self.evaluator.seconds, draws * stacked_seconds(self.evaluator))

    @property
    def slope(self) -> Slope:
        """By the declared gradient, or else by differences."""
        market = self.evaluator.market
        if self.evaluator.shortcuts.gradient:
            return Slope(self._by_gradient, 2 * self.seconds)  # one pass forwards and one backwards
        return Slope(self._by_differences, self.seconds * market.horizon * market.dimensions)

    def shares_by_draw(self, strategy: Array, first: int = 0) -> Array:
        """The strategy's shares from round `first` on, shaped (draws, rounds)."""
        self.spend(self.seconds)
        self.profiles[:, self.player] = strategy
        return stacked_shares(self.evaluator, self.profiles, first)[..., self.player]

    def shares(self, strategy: Array, first: int = 0) -> Array:
        """Their mean over the draws."""
        return self.chances @ self.shares_by_draw(strategy, first)

    def _by_differences(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        discounts = self.evaluator.market.discounts
        before, benefits = self.shares(strategy)[rounds], np.zeros_like(strategy[rounds])
        for offset, dimension in np.ndindex(benefits[:-1].shape):
            nudged, round = strategy.copy(), rounds.start + offset
            nudged[round, dimension] += NUDGE
            change = self.shares(nudged, round + 1)[: len(before) - offset - 1] - before[offset + 1 :]
            benefits[offset, dimension] = discounts[1 : len(change) + 1] @ change / NUDGE
        return before, benefits

    def _by_gradient(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        gradient = self.evaluator.shortcuts.gradient
        assert gradient
        self.spend(2 * self.seconds)
        self.profiles[:, self.player] = strategy
        shares, benefits = zip(*(gradient(profile, self.player) for profile in self.profiles), strict=True)
        return (self.chances @ shares)[rounds], np.tensordot(self.chances, benefits, axes=1)[rounds]
