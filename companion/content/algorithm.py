"""The interface of every platform algorithm, built in or your own."""

from abc import ABC, abstractmethod
from typing import Any

from companion.content.market import Market
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array
from companion.inspecting import takes_rng


class Algorithm(ABC):
    """How a platform recommends and learns: a few plain NumPy functions over an explicit state.

    In each round a user arrives, `choose` gives the chances from which one producer is drawn, and then the
    platform learns. With full information it defines `observe`, and payoffs are exact. With bandit feedback it
    defines `update`. Rounds, users and producers count from 0, and a user is a row number of `market.users`.

    For random numbers, write `def start(self, market, rng)`. Each run then gets a fresh NumPy `Generator`, seeded
    from the call's seed, to keep in the state and draw from in any method. No other generator is allowed. Payoffs
    are then simulated even with full information, so return chances instead where you can work them out.

    Attributes:
        compiled: Set to True to have Numba compile the static methods. The state must then be a tuple or a
            named tuple of arrays, numbers and perhaps `rng`. Its methods then take numbers as parameters, not arrays.
        noise: The standard deviation of Gaussian noise on the reward that `update` sees.

    Example:
        >>> import numpy as np
        >>> from companion import content
        >>> class LastPost(content.Algorithm):
        ...     def start(self, market):
        ...         return np.ones(market.producers)
        ...     @staticmethod
        ...     def choose(state, round, user):
        ...         return state / state.sum()
        ...     @staticmethod
        ...     def observe(state, round, content):
        ...         state[:] = 1 + content[:, 0]
        >>> market = content.Market([[1]], producers=2, horizon=2, discount=0.9, cost_exponent=2)
        >>> content.Game(market, LastPost()).shares([[[2], [0]], [[0], [0]]])[0]
        Estimate([0.5, 0.75], exact)

        Follow the leader, with scores that are blurred afresh in each round:

        >>> class BlurredLeader(content.Algorithm):
        ...     def start(self, market, rng):
        ...         return np.zeros(market.producers), rng
        ...     @staticmethod
        ...     def choose(state, round, user):
        ...         scores, rng = state
        ...         blurred = scores + rng.standard_normal(len(scores))
        ...         return 1.0 * (blurred == blurred.max())
        ...     @staticmethod
        ...     def observe(state, round, content):
        ...         state[0][:] += content[:, 0]
        >>> content.Game(market, BlurredLeader()).shares([[[2], [0]], [[0], [0]]], runs=500, rng=0).mean[0].round(1)
        array([0.5, 0.9])
    """

    compiled = False
    noise = 0.0

    @abstractmethod
    def start(self, market: Market) -> Any:
        """Begin a run. Add an argument named `rng` to be given the run's random generator.

        Args:
            market: The market that the run is in.

        Returns:
            A fresh state: the settings, and the arrays that learning changes in place.
        """

    @staticmethod
    @abstractmethod
    def choose(state: Any, round: int, user: int) -> Array:
        """Decide whom to show.

        Args:
            state: What `start` returned. It must not be changed here, except by drawing from its `rng`.
            round: The round, from 0.
            user: Who has arrived.

        Returns:
            Each producer's chance, shaped (producers,). What they leave of 1 goes to nobody.
        """

    @staticmethod  # noqa: B027
    def observe(state: Any, round: int, content: Array) -> None:
        """Full information: learn from what everyone made.

        Args:
            state: To be changed in place.
            round: The round that has just ended.
            content: Its posts, read-only and shaped (producers, dimensions).
        """

    @staticmethod  # noqa: B027
    def update(state: Any, round: int, user: int, producer: int, chance: float, reward: float) -> None:
        """Bandit feedback: learn from the one recommendation. Not called if nobody was shown.

        Args:
            state: To be changed in place.
            round: The round that has just ended.
            user: Who arrived.
            producer: Who was shown.
            chance: The chance that `choose` gave them.
            reward: The user's utility, plus any noise.

        Example:
            >>> from companion import content
            >>> rule = content.LinEXP3(1, exploration=0.1)
            >>> state = rule.start(content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2))
            >>> rule.update(state, round=0, user=0, producer=1, chance=0.5, reward=0.3)
            >>> rule.choose(state, round=1, user=0).round(2)
            array([0.37, 0.63])
        """

    def require_fit(self, market: Market) -> None:  # noqa: B027
        """Optional: raise ValueError if the settings do not suit the market.

        Args:
            market: That of the `Game` being made.

        Example:
            >>> from companion import content
            >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
            >>> content.LinHedge([0.2, 0.1], exploration=0).require_fit(market)
            Traceback (most recent call last):
            ValueError: learning_rate must be one number or one a round, 3 in all, got 2
        """

    def shortcuts(self, market: Market) -> Shortcuts:
        """Optional: say what is known about this rule. A subclass never inherits it, since it may have broken it.

        Args:
            market: The market to be solved, so that a shortcut can be declined where it does not hold.

        Returns:
            The `Shortcuts` for one call. They may remember what they work out.

        Example:
            >>> from companion import content
            >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
            >>> content.LinHedge(0.1, exploration=0).shortcuts(market).symmetric
            True
        """
        return Shortcuts()

    @property
    def bandit(self) -> bool:
        """Whether what is learned depends on who arrived and who was recommended."""
        return type(self).update is not Algorithm.update

    @property
    def sees_content(self) -> bool:
        """Whether the algorithm has full information."""
        return type(self).observe is not Algorithm.observe

    @property
    def asks_for_rng(self) -> bool:
        """Whether `start` takes an `rng`, so that the algorithm may draw random numbers."""
        return takes_rng(self.start)
