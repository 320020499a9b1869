"""The click-bandit without its mechanism: what each arm is worth, for how long, and what the platform wants."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.clicks.utilities import Utility, best_rates, evaluate, tabulate
from companion.estimate import Array

Sampler = Callable[[float, int, np.random.Generator], ArrayLike]
MOST_ARMS = 10_000
TRIAL_REWARDS = 4096


@dataclass(frozen=True, eq=False, repr=False)
class Market:
    """Arms that compete for clicks. `dataclasses.replace` makes a variation.

    Args:
        values: Each arm's mean reward after a click, in [0, 1]; at most 10,000 arms.
        horizon: The number of rounds, at most a billion.
        utility: The platform's gain `u(rate, value)` from showing an arm: `Quadratic`, `Kinked` or any function.
        target: The desired click rate as a function of the value; by default the rate that maximises the utility.
        rewards: `rewards(value, size, rng)` draws rewards in [0, 1] with mean `value`; Bernoulli by default.

    Attributes:
        curve: The desired rate as the screens know it, piecewise linear: the corners' values, then their rates.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> market.targets.round(3)
        array([0.825, 0.77 ])
        >>> market.best_arm, round(market.best_utility, 3)
        (0, 0.591)
    """

    values: Array
    horizon: int
    utility: Utility
    _: KW_ONLY
    target: Callable[[Any], Any] | None = None
    rewards: Sampler | None = None
    curve: Array = field(init=False)

    if TYPE_CHECKING:  # the arguments are looser than the attributes

        def __init__(
            self,
            values: ArrayLike,
            horizon: int,
            utility: Utility,
            *,
            target: Callable[[Any], Any] | None = None,
            rewards: Sampler | None = None,
        ) -> None: ...

    def __init_subclass__(cls) -> None:
        require.not_overridden(cls, Market, require.model_parts(Market))

    def __post_init__(self) -> None:
        values = require.array("values", self.values, (None,), "(arms,)", 0, 1)
        require.count("the number of arms", len(values), high=MOST_ARMS)
        vars(self).update(values=values, horizon=require.count("horizon", self.horizon))
        if not callable(self.utility) or isinstance(self.utility, type):
            require.refuse("utility", self.utility, "Quadratic(penalty), Kinked(slope) or a function u(rate, value)")
        if not (self.target is None or callable(self.target)):
            require.refuse("target", self.target, "a function of the value, or None")
        if not (self.rewards is None or callable(self.rewards)):
            require.refuse("rewards", self.rewards, "a function rewards(value, size, rng), or None")
        curve = tabulate(self.utility, self.target)
        curve.flags.writeable = False
        vars(self).update(curve=curve)
        if self.rewards is not None:
            for arm, value in enumerate(values):
                mean = self.draw_rewards(arm, TRIAL_REWARDS, np.random.default_rng(0)).mean()
                if abs(mean - value) > 3.5 / np.sqrt(TRIAL_REWARDS):  # by Hoeffding, a chance below 1e-10
                    require.refuse(f"the mean of rewards({value:g}, size, rng)", round(mean, 3), f"{value:g}")

    @property
    def arms(self) -> int:
        """How many arms compete."""
        return len(self.values)

    @property
    def shape(self) -> tuple[int]:
        """The shape of a profile: one click rate an arm."""
        return (self.arms,)

    @property
    def gaps(self) -> Array:
        """Δ: how far each value lies below the best, shaped (arms,)."""
        return self.values.max() - self.values

    @property
    def targets(self) -> Array:
        """Each arm's desired click rate, shaped (arms,). This is the honest profile."""
        return self.desired_rate(self.values)

    def desired_rate(self, value: ArrayLike) -> Array:
        """s*(μ), the click rate that the platform desires of an arm with this value. It is read from `curve`.


        Args:
            value: A mean reward in [0, 1], or an array of them.

        Returns:
            Click rates, shaped like `value`.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> market.desired_rate([0.5, 1]).round(3)
            array([0.55, 1.  ])
        """
        return np.interp(np.asarray(value, dtype=float), self.curve[0], self.curve[1])

    def utilities(self, rates: ArrayLike) -> Array:
        """u(sᵢ, μᵢ): what the platform gains from showing each arm.


        Args:
            rates: Click rates, shaped (..., arms), or one rate for every arm.

        Returns:
            Utilities, shaped (..., arms).

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> market.utilities([0.75, 1]).round(4)
            array([0.5625, 0.25  ])
        """
        return evaluate(self.utility, rates, self.values)

    @cached_property
    def _desired_utilities(self) -> Array:
        rates = best_rates(self.utility, self.values) if self.target is None else evaluate(self.target, self.values)
        return self.utilities(rates)

    @property
    def best_arm(self) -> int:
        """The arm that gives most at its desired rate: the one of highest value, if that utility rises with value."""
        return int(np.lexsort((self.values, self._desired_utilities))[-1])

    @property
    def best_utility(self) -> float:
        """U₁, the benchmark of regret: what `best_arm` gives at its desired rate."""
        return float(self._desired_utilities.max())

    def draw_rewards(self, arm: int, size: int, rng: np.random.Generator) -> Array:
        """Rewards of an arm from the market's own sampler. It needs a market that was given `rewards`.


        Args:
            arm: Which arm, counted from 0.
            size: How many rewards.
            rng: A Generator.

        Returns:
            Rewards in [0, 1], shaped (size,).

        Example:
            >>> import numpy as np
            >>> from companion import clicks
            >>> def steady(value, size, rng):
            ...     return np.full(size, value)
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5), rewards=steady)
            >>> market.draw_rewards(1, 3, np.random.default_rng(0))
            array([0.7, 0.7, 0.7])
        """
        assert self.rewards is not None
        drawn = self.rewards(float(self.values[arm]), size, rng)
        return require.array("rewards(value, size, rng)", drawn, (size,), "(size,)", 0, 1)

    def __repr__(self) -> str:
        values = np.array2string(self.values, precision=4, separator=", ", threshold=12)
        return f"Market(values={values}, horizon={self.horizon}, utility={self.utility!r})"


def among(market: Market, arms: Any) -> Market:
    """The market of some of the arms. `replace` would work out the desired curve and try the sampler again."""
    smaller, values = object.__new__(type(market)), market.values[arms]
    values.flags.writeable = False
    vars(smaller).update({part.name: getattr(market, part.name) for part in fields(market)}, values=values)
    return smaller
