"""Either screen around any learner.

A learner has no way to be told that an arm is out. So at a removal it starts again in the market of the surviving
arms, and is taken through everything that has happened to them. To the learner, the removed arm never existed.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from companion import require
from companion.clicks.market import Market, among
from companion.clicks.mechanism import NOBODY, Mechanism, Restarting, Shortcuts, fresh_state
from companion.clicks.rules.ucb import UCBS, LikelihoodScreening, Records, Screening
from companion.compiling import compiled, jittable, once
from companion.estimate import Array

LONGEST = 100_000_000  # rounds; each is remembered, in 13 bytes
ANY_DRAW = 0.5


class State(NamedTuple):
    """The screen's records of all the arms, the learner's state, and what is needed to make that afresh."""

    records: Records
    learning: Any
    survivors: Any  # the arms that the learner knows, in its order
    places: Any  # each arm's place among them, or NOBODY
    outdated: Any  # one truth value
    lost: Any  # one number: the rounds that went to removed arms, which the learner's own count leaves out
    shown: Any  # round by round, as are the next two
    clicked: Any
    rewards: Array


def screened(learner: Mechanism, screen: Screening | None = None) -> Mechanism:
    """Put a screen around a learner, which then chooses only among the arms that have not been removed.

    At a removal the learner is started again on a market of the surviving arms, perhaps only one. It is taken through
    their past rounds by `choose` and `update`, with arms and rounds numbered afresh from 0. So `update` must learn
    about the arm that it is given, even if `choose` picked another, and no setting may have one entry an arm. The
    horizon may be at most 100 million rounds.

    Args:
        learner: Any `Mechanism`, your own or a built-in one. The result is compiled if the learner is.
        screen: A `UCBS` or, by default, a `LikelihoodScreening`. Its `false_removal`, `fallback` and `floor` apply.

    Returns:
        A `Mechanism`, with the attributes `learner` and `screen`.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.4, 0.3], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.screened(clicks.ValueOracle()))
        >>> game.simulate([1, 0.33], rng=0).arms[0, [0, -1]]  # the better arm exaggerates, and is removed
        array([0, 1])
    """
    screen = LikelihoodScreening() if screen is None else screen
    if not isinstance(learner, Mechanism) or isinstance(learner, Restarting):
        require.refuse("learner", learner, "an instance of a clicks.Mechanism that `screened` has not wrapped yet")
    require.static_methods("learner", learner, ["choose", "update"])
    require.built_in("screen", screen, (UCBS, LikelihoodScreening))
    if screen.index != "ucb" or screen.fine:
        require.refuse("screen", screen, "given no index and no fine, since the learner ranks the arms")
    return _around(learner.choose, learner.update, screen.update, learner.compiled)(learner, screen)


@dataclass(frozen=True, repr=False)
class Screened(Restarting):
    """All that does not depend on which learner and which screen it is."""

    learner: Mechanism
    screen: Screening

    def __reduce__(self) -> tuple[Any, ...]:
        return screened, (self.learner, self.screen)

    def __repr__(self) -> str:
        return f"screened({self.learner!r}, {self.screen!r})"

    @property
    def asks_for_rng(self) -> bool:
        return self.learner.asks_for_rng

    def start(self, market: Market) -> State:
        return self.start_knowing(market, market.targets)

    def start_knowing(self, market: Market, rates: Array, rng: np.random.Generator | None = None) -> State:
        rounds, everyone = (
            require.count("a screened learner's horizon", market.horizon, high=LONGEST),
            np.arange(market.arms),
        )
        learning, lost = fresh_state(market, self.learner, rates, rng), np.zeros(1, np.int64)
        past = np.full(rounds, NOBODY, np.int32), np.empty(rounds, bool), np.empty(rounds)
        return State(self.screen.start(market), learning, everyone, everyone, np.zeros(1, bool), lost, *past)

    @staticmethod
    def outdated(state: State) -> bool:
        return state.outdated[0]

    def restarted(self, market: Market, rates: Array, state: State, seed: Any) -> State:
        survivors, places = np.flatnonzero(state.records.indices > -np.inf), np.full(market.arms, NOBODY)
        places[survivors] = range(len(survivors))
        state = state._replace(survivors=survivors, places=places, outdated=np.zeros(1, bool))
        if len(survivors):
            state = state._replace(learning=fresh_state(among(market, survivors), self.learner, rates[survivors], seed))
            (compiled(self.relearn) if self.compiled else self.relearn)(state)
        return state

    @staticmethod
    def relearn(state: State) -> None:
        """Take a fresh learner through the survivors' past rounds."""
        raise NotImplementedError


@once
def _around(pick: Any, learn: Any, test: Any, compile: bool) -> type[Screened]:
    """The class for one learner's methods and one screen's. Numba compiles them into its own."""
    pick, learn, test = jittable(pick), jittable(learn), jittable(test)

    class ScreenedLearner(Screened):
        compiled = compile

        @staticmethod
        def choose(state: State, round: int, draw: float) -> int:
            if state.outdated[0]:
                raise ValueError("a screened learner must be played by a Game, which restarts it after a removal")
            if len(state.survivors) == 0:
                return int(draw * len(state.places)) if state.records.uniform_fallback else NOBODY
            place = pick(state.learning, round - state.lost[0], draw)
            if not NOBODY <= place < len(state.survivors):
                raise ValueError("a screened learner must choose among the arms of the market that `start` was given")
            return NOBODY if place == NOBODY else state.survivors[place]

        @staticmethod
        def update(state: State, round: int, arm: int, clicked: bool, reward: float) -> None:
            if state.places[arm] == NOBODY:  # shown by the fallback
                return
            state.shown[round], state.clicked[round], state.rewards[round] = arm, clicked, reward
            learn(state.learning, round - state.lost[0], state.places[arm], clicked, reward)
            test(state.records, round, arm, clicked, reward)
            state.outdated[0] = state.records.indices[arm] == -np.inf

        @staticmethod
        def relearn(state: State) -> None:
            state.lost[0] = 0
            for round, arm in enumerate(state.shown):
                if arm == NOBODY:
                    continue
                place, own_round = state.places[arm], round - state.lost[0]
                if place == NOBODY:
                    state.lost[0] += 1
                else:
                    pick(state.learning, own_round, ANY_DRAW)  # it may note something that its update needs
                    learn(state.learning, own_round, place, state.clicked[round], state.rewards[round])

        def shortcuts(self, market: Market) -> Shortcuts:
            return Shortcuts(screen=self.screen.shortcuts(market).screen)

    return ScreenedLearner
