"""Mixed equilibria of infinite games: solve a restricted game, add the strategies that beat it, and repeat."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from companion.estimate import Array
from companion.nash.budget import OutOfWork
from companion.nash.mixed import MixedProfile
from companion.nash.restricted import Restricted, restricted_equilibrium
from companion.progress import progress

AIM = 0.6  # of the tolerance, which leaves room for a check that searches harder
RESTRICTED_PRECISION = 0.1  # of the present gain. Solving more finely is wasted while better strategies are missing
EVEN_SHARE = 0.2  # the most chance that is spread evenly over a new list
RUINED = 100  # tolerances; a thorough search seldom finds so much more than a quick one did
INVISIBLE = 1e-11  # a gain that is discounted so far is lost in the rounding of the restricted game
STALE = 2  # a strategy that falls short by this many times the present gain is dropped
SPARED = 20  # stale strategies that stay listed, and one more each step, or the mixture may repeat old mistakes


class Mixture(NamedTuple):
    """What each player of one class draws from."""

    strategies: Array
    chances: Array


class Replies(NamedTuple):
    """What a search found for one class, against everyone's present mixtures."""

    strategies: Array  # those worth adding to its list, stacked; there may be none
    gain: float  # the most that a player can gain
    tolerance: float
    worth: float = 1.0  # what a unit of that gain is in the money of the restricted game


class Classes:
    """The players, grouped by kind. The players of a class face the same problem, and so can play one mixture."""

    def __init__(self, kinds: Sequence[Hashable]) -> None:
        numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
        self.places = [numbers[kind] for kind in kinds]  # each player's class
        self.firsts: list[int] = np.unique(self.places, return_index=True)[1].tolist()  # each class's first player
        self.sizes = np.bincount(self.places).tolist()

    def profile(self, mixtures: Sequence[Mixture]) -> MixedProfile:
        """The profile in which every player draws from the mixture of their class."""
        strategies, chances = zip(*(mixtures[place] for place in self.places), strict=True)
        return MixedProfile(strategies, chances)


def grow_mixtures(
    lists: Sequence[Array],
    restrict: Callable[[list[Array]], Restricted],
    respond: Callable[[list[Mixture], bool], list[Replies]],
    steps: int,
) -> Iterator[list[Mixture]]:
    """Yield one mixture a class whenever no reply gains enough, and at the end the closest, whatever it concedes.

    `lists` holds each class's first strategies, stacked. `restrict(lists)` is the game on such lists.
    `respond(mixtures, thorough)` searches for better strategies, and is asked to be thorough before a yield. If the
    caller asks for more, its check has failed, so the search goes on to a finer aim. Either function may end it, by
    raising `OutOfWork`.
    """
    closest: list[Mixture] = []
    aim, least = AIM, np.inf
    mixtures = [Mixture(strategies, np.full(len(strategies), 1 / len(strategies))) for strategies in lists]
    gains, precisions = np.ones((2, len(lists)))

    def solved(start: list[Mixture]) -> tuple[list[Mixture], list[Array]]:
        """The restricted game's equilibrium, and how far each strategy falls short of the best in its class."""
        game = restrict([strategies for strategies, _ in start])
        chances, slacks = restricted_equilibrium(game, [chances for _, chances in start], precisions)
        return [Mixture(each.strategies, own) for each, own in zip(start, chances, strict=True)], slacks

    with suppress(OutOfWork, np.linalg.LinAlgError):
        for step in progress(range(steps), "mixing", steps):
            mixtures, slacks = solved(mixtures)
            candidate, replies = mixtures, respond(mixtures, False)
            if _excess(replies) <= aim:
                candidate = solved(list(map(_without_stale, mixtures, slacks, gains, strict=True)))[0]
                replies = respond(candidate, True)
                if _excess(replies) > RUINED:  # a strategy that is rare but needed looks stale too
                    candidate = solved(mixtures)[0]
                    replies = respond(candidate, True)
            if _excess(replies) <= aim:
                yield candidate
                aim, closest, least = aim / 2, [], np.inf
            elif _excess(replies) < least:
                closest, least = candidate, _excess(replies)
            gains = np.array([each.worth * max(each.gain, aim * each.tolerance) for each in replies])
            precisions = RESTRICTED_PRECISION * gains
            if min(each.worth for each in replies) < INVISIBLE:
                break
            mixtures = [_renewed(*each, SPARED + step) for each in zip(mixtures, slacks, gains, replies, strict=True)]
    if closest:
        yield closest


def _without_stale(mixture: Mixture, slacks: Array, gain: float, spared: int = 0) -> Mixture:
    """Drop the strategies that fall well short, but for the best `spared` of them."""
    kept = np.sort(np.argsort(slacks)[: (slacks <= STALE * gain).sum() + spared])
    return Mixture(mixture.strategies[kept], mixture.chances[kept] / mixture.chances[kept].sum())


def _excess(replies: list[Replies]) -> float:
    return max(each.gain / each.tolerance for each in replies)


def _renewed(old: Mixture, slacks: Array, gain: float, replies: Replies, spared: int) -> Mixture:
    """The next list. Newton's method must start well inside, so some chance is spread evenly: what costs `gain`."""
    kept, even = _without_stale(old, slacks, gain, spared), min(gain / max(slacks.mean(), gain), EVEN_SHARE)
    strategies = np.concatenate([kept.strategies, replies.strategies])
    chances = np.append(kept.chances, np.zeros(len(replies.strategies)))
    return Mixture(strategies, (1 - even) * chances + even / len(strategies))
