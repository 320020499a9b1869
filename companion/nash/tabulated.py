"""The mixing loop for a game that can only be played: its payoffs are tabulated, and its work is rationed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod

import numpy as np

from companion.estimate import Array, Estimate
from companion.nash.budget import OutOfWork
from companion.nash.mixed import MixedProfile
from companion.nash.mixing import Classes, Mixture, Replies, grow_mixtures
from companion.nash.restricted import Restricted, restricted_equilibrium
from companion.nash.table import Table

FINE = 1e-7  # of the largest payoff. Solved this finely, a restricted game leaves poor strategies next to no chance
NEGLIGIBLE = 1e-4  # of the largest chance. Every strategy that is kept makes each search and each check slower
MOST_DRAWS = 2_000_000  # in the table, which with its copies then takes about 200 MB
EVEN_SHARE = 0.1  # of the chances that Newton's method starts from, which must be well above zero
PATIENCE = 20  # steps without halving the gain, after which the search is given up
DOUBT = 2  # standard errors; a smaller gain may be the luck of the best among several replies

Play = Callable[[Array], Array]  # as for `Table`
# `respond(profile, player, payoffs, thorough)`. The payoffs are the player's, with one axis for each player's mixture.
Respond = Callable[[MixedProfile, int, Array, bool], Replies]


def tabulated_mixtures(
    classes: Classes, lists: Sequence[Array], play: Play, respond: Respond, steps: int
) -> Iterator[MixedProfile]:
    """Yield a profile whenever no reply gains enough, and last the closest since then.

    `play` or `respond` may end the search early, by raising `OutOfWork`.
    """
    search = _Search(Table(classes, play), respond)
    for _ in grow_mixtures(lists, search.restrict, search.replies, steps):
        yield from search.hand_out()


def on_more_runs(
    classes: Classes, lists: Sequence[Array], stages: Iterable[tuple[Play, Respond]], steps: int
) -> Iterator[MixedProfile]:
    """The same by simulation. Each stage has more runs than the last, starts from its mixtures, and yields once."""
    for play, respond in stages:
        if not (found := next(tabulated_mixtures(classes, lists, play, respond, steps), None)):
            return
        yield found
        lists = [found.strategies[first] for first in classes.firsts]


def gains_over(chances: Array, samples: Array) -> Estimate:
    """What strategies gain over a mixture. `samples` has one row a run, and the mixture's strategies' columns first."""
    own, others = np.split(samples, [len(chances)], axis=1)
    gains = others - (own @ chances)[:, None]
    return Estimate.of(gains) if len(gains) > 1 else Estimate.exactly(gains[0])


def beyond_doubt(strategies: Array, gains: Estimate, tolerance: float) -> Replies:
    """Replies with only the gain that noise cannot explain, and a tolerance that the runs can resolve."""
    doubts = DOUBT * gains.stderr
    return Replies(strategies, max(float((gains.mean - doubts).max()), 0), max(tolerance, float(doubts.mean())))


class _Search:
    """What `grow_mixtures` asks of a game. It keeps the closest profile that has not been handed out."""

    game: Restricted

    def __init__(self, table: Table, respond: Respond) -> None:
        self.table, self.classes, self.respond = table, table.classes, respond
        self.closest: MixedProfile | None = None
        self.least = np.inf  # the closest's gain, in tolerances
        self.to_beat, self.waited = np.inf, 0

    def restrict(self, lists: list[Array]) -> Restricted:
        if self.waited >= PATIENCE or prod(len(lists[place]) for place in self.classes.places) > MOST_DRAWS:
            raise OutOfWork
        self.game = self.table.restrict(lists)
        return self.game

    def replies(self, mixtures: list[Mixture], thorough: bool) -> list[Replies]:
        short = self._shortened(mixtures)
        profile, payoffs = self.classes.profile(short), self.table.among([each.strategies for each in short])
        found = [self.respond(profile, first, payoffs[..., first], thorough) for first in self.classes.firsts]
        excess = max(each.gain / each.tolerance for each in found)
        if thorough or excess < self.least:
            self.closest, self.least = profile, excess
        self.to_beat, self.waited = (excess / 2, 0) if excess <= self.to_beat else (self.to_beat, self.waited + 1)
        # A class that is content must keep its spare strategies while another moves, or they chase each other.
        return [
            Replies(self.table.unlisted(place, each.strategies), excess * each.tolerance, each.tolerance)
            for place, each in enumerate(found)
        ]

    def hand_out(self) -> list[MixedProfile]:
        taken, self.closest, self.least = self.closest, None, np.inf
        self.to_beat = np.inf  # a check that fails shows a gain that the replies missed
        return [taken.merged()] if taken else []

    def _shortened(self, mixtures: list[Mixture]) -> list[Mixture]:
        start = [(1 - EVEN_SHARE) * chances + EVEN_SHARE / len(chances) for _, chances in mixtures]
        precisions = np.full(len(start), FINE * np.abs(self.table.entries).max() or FINE)
        short, (solved, _) = [], restricted_equilibrium(self.game, start, precisions)
        for (strategies, _), chances in zip(mixtures, solved, strict=True):
            kept = chances > NEGLIGIBLE * chances.max()
            short.append(Mixture(strategies[kept], chances[kept] / chances[kept].sum()))
        return short
