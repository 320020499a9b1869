"""Everyone's shares, welfare and marginal benefits, in whole-array sums."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from companion import budgets, require
from companion.content.contest.field import Field
from companion.content.contest.places import attention_at
from companion.content.contest.quadrature import FINE, ROUGH, Accuracy, Nodes
from companion.content.contest.settings import Contest
from companion.content.play.rounds import by_round, stretches
from companion.estimate import Array
from companion.learning import exponential_weights
from companion.nash import MixedProfile
from companion.nash.game import distinct_players
from companion.nash.mixing import Classes

CHUNK_ENTRIES = 2**19  # these fit the processor's outer cache
ARRAYS = 3  # that are held at once, for each score or product


def attention(scores: Array, slots: Array, accuracy: Accuracy = FINE) -> tuple[Array, Array]:
    """What each of `scores`, shaped (producers, ...), wins when they are ranked with noise, and its slope."""
    if len(slots) == 1:  # the best noisy score is distributed as the softmax
        softmax = exponential_weights(scores, 1.0)
        return slots[0] * softmax, slots[0] * softmax * (1 - softmax)
    heats = scores.reshape(len(scores), -1)
    tied = Classes([row.tobytes() for row in heats])
    nodes = Nodes(heats[tied.firsts], accuracy, len(scores), len(slots), for_table=False)
    below, there = nodes.distributions(heats[tied.firsts])
    won = there * attention_at(list(below), tied.sizes, slots)
    slopes = won * (1 + np.log(below))  # Gumbel's density, as its centre moves
    return nodes.by_heat(won)[tied.places].reshape(scores.shape), nodes.by_heat(slopes)[tied.places].reshape(
        scores.shape
    )


def expect(contest: Contest, profile: Array) -> tuple[Array, Array]:
    """Shares (horizon, producers) and welfare (horizon,) of a pure profile."""
    market, content, exploration = contest.market, by_round(profile), contest.exploration
    remembered = contest.memory.remembered(content)
    shares, welfare = np.zeros(content.shape[:2]), np.zeros(market.horizon)
    for rounds, active in stretches(contest.active(content)):
        even, past = contest.slots.sum() / active.sum(), remembered[rounds, active]
        if (past == past[:, :1]).all():  # equal records tie for every user, however many there are
            shares[rounds, active], welfare[rounds] = (
                even,
                even * content[rounds, active].sum(axis=1) @ market.mean_user,
            )
            continue
        for some in _chunks(contest, rounds):
            scores = contest.scores(remembered[some, active], some).swapaxes(0, 1)
            won = ((1 - exploration) * attention(scores, contest.slots)[0] + exploration * even) * market.weights
            shares[some, active] = won.sum(axis=2).T
            welfare[some] = np.einsum("ptd,tpd->t", won @ market.users, content[some, active])
    return shares, welfare


def benefits(contest: Contest, profile: Array, accuracy: Accuracy = ROUGH) -> Array:
    """What one more unit of each post of a pure profile would earn, shaped like it. Nobody's removal changes."""
    content = by_round(profile)
    remembered = contest.memory.remembered(content)
    slopes = np.zeros(content.shape)
    for rounds, active in stretches(contest.active(content)):
        for some in _chunks(contest, rounds):
            scores = contest.scores(remembered[some, active], some).swapaxes(0, 1)
            slopes[some, active] = contest.pulls(attention(scores, contest.slots, accuracy)[1].swapaxes(0, 1), some)
    return contest.memory.credited(slopes, contest.market.discount).swapaxes(0, 1)


def _chunks(contest: Contest, rounds: slice) -> Iterator[slice]:
    market = contest.market
    each = len(market.users) * market.producers * (1 if len(contest.slots) == 1 else budgets.NODES_A_SCORE)
    height = max(CHUNK_ENTRIES // each, 1)
    return (slice(first, min(first + height, rounds.stop)) for first in range(rounds.start, rounds.stop, height))


def field_of(contest: Contest, profile: MixedProfile, accuracy: Accuracy) -> tuple[Field, list[Array], Classes]:
    """The profile on the quadrature's nodes, with one class for those who play alike, and each class's chances."""
    alike = Classes(distinct_players(profile, [0] * len(profile))[1])
    lists, chances = ([each[first] for first in alike.firsts] for each in (profile.strategies, profile.probabilities))
    market = contest.market.distinct
    _require_room(sum(map(len, lists)) * market.horizon * len(market.users) * ARRAYS)
    field = Field(replace(contest, market=market), lists, alike.sizes, accuracy)
    _require_room(field.nodes.size * (ARRAYS * len(lists) * len(contest.slots) + accuracy.degree))
    return field, chances, alike


def _require_room(entries: int) -> None:
    name = "the quadrature's size, which grows with horizon × users × places × producers who play differently,"
    require.count(name, entries, high=budgets.QUADRATURE_ENTRIES)


def expect_mixed(contest: Contest, profile: MixedProfile) -> tuple[Array, Array]:
    """The same as `expect`, for mixtures."""
    field, chances, alike = field_of(contest, profile, FINE)
    shares, welfare = field.expect(chances)
    return shares[:, alike.places], welfare
