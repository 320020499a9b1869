"""LinEXP3's shortcuts: many runs at once, exact sums at tiny horizons, and gradients by one backward pass."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.content.market import Market
from companion.content.play.outcome import Record
from companion.content.play.rounds import BATCH_ENTRIES, Draws, arrival_edges, by_round
from companion.content.search.openings import STEEPEST
from companion.estimate import Array

HISTORIES_AT_ONCE = 1000


class Batches:
    """Gives what the general loop gives from the rule's fresh `state`, on the same random numbers."""

    def __init__(self, market: Market, state: Any) -> None:
        self.market, self.state, self.edges = market, tuple(state), arrival_edges(market.weights)
        self.exploration = state.exploration
        self.run_seconds = market.horizon * (15 + market.producers * (1 + market.dimensions / 4)) * 1e-9  # nominal
        self.most_runs = max(BATCH_ENTRIES // (state.totals.size + market.horizon * market.producers // 4), 1)

    def play(self, profile: Array, draws: Draws, player: int) -> Record:
        record = Record.blank(self.market, len(draws.uniform))
        self._forward(profile, record, draws.uniform, player, taped=False)
        return record

    def sampled_gradient(self, profile: Array, player: int, draws: Draws) -> Array:
        record = Record.blank(self.market, len(draws.uniform))
        tape = self._forward(profile, record, draws.uniform, player, taped=True)
        return self._backward(record, tape, np.ones(len(draws.uniform)), player)

    def expect(self, profile: Array) -> tuple[Array, Array]:
        shares, welfare = np.zeros((self.market.horizon, self.market.producers)), np.zeros(self.market.horizon)
        for record, tape, mass in self._replay(profile, 0):
            shares += self._chances(tape @ mass, mass.sum())
            welfare += mass @ record.rewards
        return shares, welfare

    def gradient(self, profile: Array, player: int) -> tuple[Array, Array]:
        shares, benefits = np.zeros(self.market.horizon), np.zeros(profile.shape[1:])
        for record, tape, mass in self._replay(profile, player):
            shares += mass @ record.own_shares
            benefits += self._backward(record, tape, mass, player)
        return shares, benefits

    @cached_property
    def _every_history(self) -> list[tuple[NDArray[np.int64], NDArray[np.int64], Array]]:
        """In batches: who arrives, who is recommended, and the chance of those arrivals."""
        market = self.market
        options = len(market.users) * market.producers
        digits = np.arange(options**market.horizon)[:, None] // options ** np.arange(market.horizon) % options
        parts = np.array_split(digits, len(digits) // HISTORIES_AT_ONCE + 1)
        batches = [np.divmod(part, market.producers) for part in parts]
        return [(users, shown, market.weights[users].prod(axis=1)) for users, shown in batches]

    def _replay(self, profile: Array, player: int) -> Iterator[tuple[Record, Array, Array]]:
        rounds = np.arange(self.market.horizon)
        for users, shown, mass in self._every_history:
            record = Record.blank(self.market, len(mass))
            record.users[:], record.recommended[:] = users, shown
            tape = self._forward(profile, record, None, player, taped=True)
            with np.errstate(under="ignore"):
                mass = mass * self._chances(tape[rounds, shown, np.arange(len(mass))[:, None]], 1).prod(axis=1)
            yield record, tape, mass

    def _chances(self, weights: Array, mass: float) -> Array:
        return (1 - self.exploration) * weights + mass * self.exploration / self.market.producers

    def _forward(self, profile: Array, record: Record, uniform: Array | None, player: int, *, taped: bool) -> Array:
        from companion.content.rules.exp3_kernel import forward  # loads Numba

        market = self.market
        tape = np.empty((market.horizon if taped else 1, market.producers, len(record.users)))
        draws = record.rewards if uniform is None else uniform
        arguments = (by_round(profile), market.users, self.edges, market.discounts, draws, uniform is None, player)
        forward(self.state, *arguments, tuple(record), tape)
        return tape

    def _backward(self, record: Record, tape: Array, mass: Array, player: int) -> Array:
        from companion.content.rules.exp3_kernel import backward

        benefits = backward(self.state, self.market.users, self.market.discount, player, tuple(record), tape, mass)
        return np.nan_to_num(benefits).clip(-STEEPEST, STEEPEST)  # at absurd rates the chain rule overflows
