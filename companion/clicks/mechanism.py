"""The interface of every mechanism, built in or a user's own."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from companion.clicks.market import Market
from companion.compiling import jittable
from companion.estimate import Array
from companion.inspecting import started, takes_rng
from companion.nash import MixedProfile

NOBODY = -1  # what `choose` returns to recommend nothing
Screen = Callable[[Array], tuple[Array, Array, float]]


@dataclass(frozen=True, kw_only=True)
class Shortcuts:
    """What `Mechanism.shortcuts` returns. Whatever is left out takes the general path.

    `Game` compares `expect` with some played runs, and refuses it if they plainly differ. The rest is taken on trust.
    To test it, compare the game with that of an empty subclass, which has no shortcuts.

    Args:
        expect: `expect(rates)` returns each arm's expected pulls over the horizon. Both are shaped (arms,). Payoffs,
            regret and checks are then exact, and only `simulate` plays rounds.
        responses: With `expect`: `responses(profile, arm)` returns the rates worth trying against a
            `nash.MixedProfile`. Without it, a check searches a grid of 1,025 rates and the numbers in the mechanism.
        proves: The `responses` always include a best one, so a check is a proof.
        candidate: `candidate()` returns the profile that `solve` checks first, shaped (arms,).
        symmetric: Arms of equal value that play alike are treated alike, so one search serves them all.
        smooth: Payoffs have no jumps or narrow peaks, and a rate below the target gains next to nothing. A simulated
            search then leaves out its scan.
        play: A faster loop. `play(rates, values, keys, movers, moves)` gets one row of rates and of random keys a run,
            and the arms' values. It returns the pulls, clicks and summed rewards, each shaped (runs, arms), and the
            clicks of arm `movers[j]` had it alone played `moves[j]`, shaped (runs, moves).
        threadsafe: `play` runs in compiled code and keeps nothing between calls, so threads can share out the runs.
        screen: For `Game.trace`. `screen(records)` gets rows of (pulls, clicks, summed rewards). It returns each row's
            statistic, each row's limit, and the `log_odds` of the confidence box to draw.
        tested: The mechanism has tests of its own, so `Game` does not rehearse it.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> class First(clicks.ValueOracle):
        ...     def shortcuts(self, market):
        ...         return clicks.Shortcuts(expect=lambda rates: [market.horizon, 0], tested=True)
        >>> clicks.Game(market, First()).payoffs([0.9, 0.8])
        Estimate([900, 0], exact)
    """

    expect: Callable[[Array], ArrayLike] | None = None
    responses: Callable[[MixedProfile, int], ArrayLike] | None = None
    proves: bool = False
    candidate: Callable[[], ArrayLike] | None = None
    symmetric: bool = False
    smooth: bool = False
    play: Callable[..., tuple[Array, ...]] | None = None
    threadsafe: bool = False
    screen: Screen | None = None
    tested: bool = False


class Mechanism(ABC):
    """A rule for showing arms. Subclass it with `start`, `choose` and `update`, in plain NumPy.

    For more random numbers than `choose`'s one `draw`, write `def start(self, market, rng)`. Each run then gets a
    fresh NumPy `Generator`, seeded from the call's seed, to keep in the state and draw from in any method. No other
    generator is allowed.

    Attributes:
        compiled: Set it to True in the class to have Numba compile `choose` and `update`; the results stay the same.
            They may then call only NumPy and functions marked `companion.compiling.jittable`, and give the
            methods of `rng` numbers as parameters, not arrays.

    Example:
        >>> import numpy as np
        >>> from companion import clicks
        >>> class LeastIgnored(clicks.Mechanism):
        ...     def start(self, market):
        ...         return (np.zeros(market.arms),)
        ...     @staticmethod
        ...     def choose(state, round, draw):
        ...         return clicks.best_arm(-state[0], draw)
        ...     @staticmethod
        ...     def update(state, round, arm, clicked, reward):
        ...         state[0][arm] += not clicked
        >>> market = clicks.Market([0.75, 0.7], 10, clicks.Quadratic(5))
        >>> int(clicks.Game(market, LeastIgnored()).simulate([0, 1], rng=0).arms[0, -1])
        1

        Thompson sampling, for rewards of 0 or 1:

        >>> class Thompson(clicks.Mechanism):
        ...     def start(self, market, rng):
        ...         return np.ones(market.arms), np.ones(market.arms), rng
        ...     @staticmethod
        ...     def choose(state, round, draw):
        ...         liked, disliked, rng = state
        ...         return rng.beta(liked, disliked).argmax()
        ...     @staticmethod
        ...     def update(state, round, arm, clicked, reward):
        ...         state[0][arm] += reward
        ...         state[1][arm] += clicked - reward
        >>> market = clicks.Market([0.9, 0.1], 200, clicks.Quadratic(5))
        >>> bool(clicks.Game(market, Thompson()).payoffs([1, 1], runs=10, rng=0).mean[0] > 180)
        True
    """

    compiled: ClassVar[bool] = False

    @abstractmethod
    def start(self, market: Market) -> Any:
        """Begin a run. Add an argument named `rng` to be given the run's random generator.

        Args:
            market: The market. A learner should not read its `values`.

        Returns:
            A fresh state: a tuple or NamedTuple of arrays, numbers and perhaps `rng`.
        """

    def start_knowing(self, market: Market, rates: Array) -> Any:
        """An oracle overrides this to be told the click rates. It then replaces `start`, and may also take `rng`.

        Args:
            market: The market.
            rates: The arms' click rates in this run, shaped (arms,).

        Returns:
            A fresh state; by default that of `start`.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.UtilityOracle().start_knowing(market, [1, 0.77])  # it will show arm 1
            (array([0., 1.]),)
        """
        return self.start(market)

    @staticmethod
    @abstractmethod
    def choose(state: Any, round: int, draw: float) -> int:
        """Pick the arm to show. It may note its decision in the state, but must not count or learn.

        Args:
            state: What `start` returned.
            round: The round, counted from 0.
            draw: A number uniform on [0, 1), for breaking ties or exploring.

        Returns:
            An arm, counted from 0, or `NOBODY`.
        """

    @staticmethod  # noqa: B027
    def update(state: Any, round: int, arm: int, clicked: bool, reward: float) -> None:
        """Learn from a round by changing the state's arrays in place. It is not called if nobody was shown.

        Args:
            state: What `start` returned.
            round: The round, counted from 0.
            arm: The arm shown.
            clicked: Whether it was clicked.
            reward: The reward that followed, in [0, 1]; 0 without a click.
        """

    def shortcuts(self, market: Market) -> Shortcuts:
        """What this class knows about its own game. It is never inherited, since a subclass may change the rule.

        Args:
            market: The market, so that the mechanism can leave out what does not hold there.

        Returns:
            The `Shortcuts`; by default none.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.UtilityOracle().shortcuts(market).proves
            True
        """
        return Shortcuts()

    @property
    def asks_for_rng(self) -> bool:
        """Whether what begins a run takes an `rng`, so that the mechanism may draw random numbers."""
        return takes_rng(self.start_knowing if _is_oracle(self) else self.start)


class Restarting(Mechanism):
    """A mechanism that now and then needs a new state, which compiled code cannot make. The loop stops for it."""

    @staticmethod
    @abstractmethod
    def outdated(state: Any) -> bool:
        """Whether the last `update` has made a new state necessary."""

    @abstractmethod
    def restarted(self, market: Market, rates: Array, state: Any, seed: Any) -> Any:
        """The state with which the run goes on."""


def fresh_state(market: Market, mechanism: Mechanism, rates: Array, seed: Any) -> Any:
    """The state with which a run at these rates begins."""
    if _is_oracle(mechanism):
        return started(mechanism.start_knowing, market, rates, seed=seed)
    return started(mechanism.start, market, seed=seed)


def _is_oracle(mechanism: Mechanism) -> bool:
    return type(mechanism).start_knowing is not Mechanism.start_knowing


@jittable
def best_arm(scores: Array, draw: float) -> int:
    """The arm with the highest score, with ties broken at random. It works in plain and in compiled mechanisms.

    Args:
        scores: One number an arm, shaped (arms,).
        draw: The number in [0, 1) that `choose` was given. It picks uniformly among ties.

    Returns:
        An arm, counted from 0.

    Example:
        >>> from companion import clicks
        >>> clicks.best_arm([3, 1, 3], 0.2), clicks.best_arm([3, 1, 3], 0.7)
        (0, 2)
    """
    best, top, tied = 0, scores[0], 1
    for arm in range(1, len(scores)):
        score = scores[arm]
        tied = 1 if score > top else tied + (score == top)
        best = arm if score > top else best
        top = score if score > top else top
    skip = int(draw * tied) if tied > 1 else 0
    while skip > 0:
        best += 1
        skip -= int(scores[best] == top)
    return best
