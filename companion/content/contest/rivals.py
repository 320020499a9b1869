"""What any plan earns one producer, while the rivals keep to theirs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from companion import require
from companion.content.contest.expect import field_of
from companion.content.contest.field import Field
from companion.content.contest.quadrature import FINE, Accuracy
from companion.content.contest.settings import Contest
from companion.content.contest.table import Table
from companion.content.play.rounds import by_round, stretches
from companion.estimate import Array
from companion.learning import LOWEST_EXPONENT, scaled_lead
from companion.nash import MixedProfile

EVERY_ROUND = slice(None)
CACHED_ENTRIES = 2**14  # these fit the processor's inner cache
MOST_HEATS = 50_000_000


class Rivals(NamedTuple):
    """All that matters of a producer's rivals."""

    contest: Contest  # with that producer's cost
    won: Callable[[Array, slice], tuple[Array, Array]]  # for some rounds' scores, the attention and its slope
    explored: Array  # for each round, the share that exploration brings

    def shares_at(self, remembered: Array, rounds: slice) -> tuple[Array, Array]:
        """The shares (rounds, plans) of producers who are still in, and their slopes in the remembered content."""
        contest, market = self.contest, self.contest.market
        shares, pulls = np.empty(remembered.shape[:2]), np.empty(remembered.shape)
        first, height = rounds.start or 0, max(CACHED_ENTRIES // (len(shares[0]) * len(market.users)), 1)
        for row in range(0, len(shares), height):
            rows = slice(row, min(row + height, len(shares)))
            some = slice(first + rows.start, first + rows.stop)
            won, slopes = self.won(contest.scores(remembered[rows], some), some)
            shares[rows], pulls[rows] = won @ market.weights, contest.pulls(slopes, some)
        return (1 - contest.exploration) * shares + self.explored[rounds, None], pulls

    def shares(self, plans: Array) -> Array:
        """Each plan's share in each round, shaped (horizon, plans)."""
        return self.shares_at(self.contest.memory.remembered(plans), EVERY_ROUND)[0] * self.contest.active(plans)

    def values(self, plans: Array) -> Array:
        """What each plan earns from each round on, in that round's money, shaped (horizon, plans)."""
        market = self.contest.market
        return market.present_values(self.shares(plans) - market.cost(plans))


def rivals_in(contest: Contest, profile: MixedProfile, accuracy: Accuracy = FINE) -> Callable[[int], Rivals]:
    """A function that gives any producer's rivals: in closed form where there is one, and else by the quadrature."""
    if profile.pure and len(contest.slots) == 1:
        return lambda player: _softmax_rivals(contest.as_producer(player), np.delete(profile.mean, player, axis=0))
    field, chances, alike = field_of(contest, profile, accuracy)
    won = field.attention(chances)
    return lambda player: tabulated_rivals(contest.as_producer(player), field, field.table(won[alike.places[player]]))


def tabulated_rivals(contest: Contest, field: Field, table: Table) -> Rivals:
    """Rivals who may mix, and compete for any number of places."""
    explored = table(np.zeros(len(field.heats)), field.heats[:, 0, -1])[0]
    return Rivals(
        contest, lambda scores, rounds: table(scores, field.heats[rounds, :, :-1]), contest.exploration * explored
    )


def _softmax_rivals(contest: Contest, plans: Array) -> Rivals:
    """Rivals with one plan each, and one place. Its attention is a logistic function of the lead over their best."""
    market, content = contest.market, by_round(plans)
    shape = market.horizon, 1, len(market.users)
    require.count("horizon × users, to look for deviations,", shape[0] * shape[2], high=MOST_HEATS)
    leaders, crowds = np.zeros(shape), np.zeros(shape)  # the best score, and all weights where the best one's is 1
    active, remembered = contest.active(content), contest.memory.remembered(content)
    for rounds, present in stretches(active):
        past = remembered[rounds, present]
        copies = present.sum() if (past == past[:, :1]).all() else 1
        distinct = np.split(past[:, ::copies], present.sum() // copies, axis=1)
        for rival in distinct:  # one at a time, to keep memory flat in the number of producers
            np.maximum(leaders[rounds], contest.scores(rival, rounds), out=leaders[rounds])
        for rival in distinct:
            crowds[rounds] += copies * np.exp(scaled_lead(contest.scores(rival, rounds) - leaders[rounds], 1.0))

    def won(scores: Array, rounds: slice) -> tuple[Array, Array]:
        softmax = 1 / (
            1 + crowds[rounds] * np.exp(np.clip(leaders[rounds] - scores, LOWEST_EXPONENT, -LOWEST_EXPONENT))
        )
        attention = contest.slots[0] * softmax
        return attention, attention * (1 - softmax)

    return Rivals(contest, won, contest.slots[0] * contest.exploration / (1 + active.sum(axis=1)))
