"""The producers' game without its algorithm: who watches, who produces, for how long and at what cost."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.content.cost import Cost
from companion.content.play.rounds import fading_sums
from companion.estimate import Array

MOST_PROFILE_ENTRIES = 50_000_000
COST_SCALES = 1e-6, 1e6  # beyond these, efforts or their costs are lost in rounding


@dataclass(frozen=True, eq=False, repr=False)
class Market:
    """An audience and the producers who compete for it. `dataclasses.replace` makes a variation.

    Args:
        users: One non-negative row a kind of user. A user is a direction, so rows are scaled to unit length.
        weights: How often each arrives, scaled to sum to 1; equal by default. Users of weight 0 are dropped.
        producers: How many compete.
        horizon: The number of rounds. Producers × horizon × dimensions may be at most 50 million.
        discount: What a producer would pay today for 1 in the next round, in (0, 1).
        cost_exponent: Content `p` costs `cost_scale * |p| ** cost_exponent`; at least 1.
        cost_scale: A number from 1e-6 to 1e6, or one a producer.

    Example:
        >>> from companion import content
        >>> market = content.Market([[2, 0], [0, 1]], [3, 1], producers=2, horizon=3, discount=0.5, cost_exponent=2)
        >>> market.shape, market.mean_user
        ((2, 3, 2), array([0.75, 0.25]))
        >>> market.present_values([1, 1, 1]), market.later_values([1, 1, 1])
        (array([1.75, 1.5 , 1.  ]), array([0.75, 0.5 , 0.  ]))
        >>> float(market.effort_for(0.6))
        0.3
    """

    users: Array
    weights: Array = None  # type: ignore[assignment]
    _: KW_ONLY
    producers: int
    horizon: int
    discount: float
    cost_exponent: float
    cost_scale: float | Array = 1.0

    if TYPE_CHECKING:  # the arguments are looser than the attributes

        def __init__(
            self,
            users: ArrayLike,
            weights: ArrayLike | None = None,
            *,
            producers: int,
            horizon: int,
            discount: float,
            cost_exponent: float,
            cost_scale: ArrayLike = 1.0,
        ) -> None: ...

    def __init_subclass__(cls) -> None:
        require.not_overridden(cls, Market, require.model_parts(Market))

    def __post_init__(self) -> None:
        users = require.array("users", self.users, (None, None), "(users, dimensions)")
        given = np.ones(len(users)) if self.weights is None else self.weights
        weights = require.array("weights", given, (len(users),), "(users,)")
        if not (longest := users.max(axis=1, keepdims=True)).all():
            raise ValueError(f"users[{longest.argmin()}] is all zero, but a user must have a direction")
        if not weights.any():
            raise ValueError("weights are all zero, but some user must arrive")
        # Dividing by the largest entry first keeps squares and sums within floating point.
        users, weights = (users / longest)[weights > 0], weights[weights > 0] / weights.max()
        users /= np.linalg.norm(users, axis=1, keepdims=True)
        weights /= weights.sum()
        users.flags.writeable = weights.flags.writeable = False
        vars(self).update(
            users=users,
            weights=weights,
            producers=require.count("producers", self.producers),
            horizon=require.count("horizon", self.horizon, high=10**18),
            discount=require.number("discount", self.discount, 0, 1, ends="()"),
            cost_exponent=require.number("cost_exponent", self.cost_exponent, 1),
        )
        if np.isscalar(self.cost_scale) or self.cost_scale is None:
            vars(self).update(cost_scale=require.number("cost_scale", self.cost_scale, *COST_SCALES))
        else:
            scales = require.array("cost_scale", self.cost_scale, (self.producers,), "(producers,)", *COST_SCALES)
            vars(self).update(cost_scale=scales)
        if self.producers * self.horizon * self.dimensions > MOST_PROFILE_ENTRIES:
            raise ValueError(
                f"producers × horizon × dimensions must be at most {MOST_PROFILE_ENTRIES:,} to fit in memory, "
                f"got {self.producers:,} × {self.horizon:,} × {self.dimensions:,}"
            )

    @property
    def dimensions(self) -> int:
        """The length of a user or a piece of content."""
        return self.users.shape[1]

    @property
    def shape(self) -> tuple[int, int, int]:
        """The shape of a profile: (producers, horizon, dimensions)."""
        return self.producers, self.horizon, self.dimensions

    @cached_property
    def distinct(self) -> Market:
        """The same market with each taste listed once, the commonest first, however the audience was written."""
        _, firsts, tastes = np.unique(self.users.round(12), axis=0, return_index=True, return_inverse=True)
        weights = np.bincount(tastes.ravel(), self.weights)
        order = np.argsort(-weights.round(12), kind="stable")
        names = "producers", "horizon", "discount", "cost_exponent", "cost_scale"
        return Market(self.users[firsts[order]], weights[order], **{name: getattr(self, name) for name in names})

    @cached_property
    def cost_scales(self) -> Array:
        """Each producer's `cost_scale`, shaped (producers,)."""
        return np.broadcast_to(self.cost_scale, self.producers)

    @property
    def equal_costs(self) -> bool:
        """Whether all producers have the same cost."""
        return not isinstance(self.cost.scale, tuple)

    def as_producer(self, producer: int) -> Market:
        """The market as one producer reckons with it. A rival's cost never enters anyone else's payoff.

        Args:
            producer: Counted from 0.

        Returns:
            The same market, but with that producer's cost for everyone.

        Example:
            >>> from companion import content
            >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.5, cost_exponent=2, cost_scale=[1, 4])
            >>> float(market.as_producer(1).cost([0.5])), market.equal_costs
            (1.0, False)
        """
        scale = self.cost_scales[require.count("producer", producer, 0, self.producers - 1)]
        return self if self.equal_costs else replace(self, cost_scale=scale)

    @cached_property
    def mean_user(self) -> Array:
        """E[u]. It is shorter than 1 unless everyone has the same taste."""
        return self.weights @ self.users

    @cached_property
    def agreement(self) -> float:
        """|E[u]|: the welfare that one unit of effort buys when everyone gets the same content."""
        return float(np.linalg.norm(self.mean_user))

    @cached_property
    def mean_direction(self) -> Array:
        """E[u] at unit length."""
        return self.mean_user / self.agreement

    @cached_property
    def second_moment(self) -> Array:
        """E[u uᵀ]."""
        return (self.users.T * self.weights) @ self.users

    @cached_property
    def inverse_second_moment(self) -> Array:
        """The pseudo-inverse of E[u uᵀ]."""
        return np.asarray(np.linalg.pinv(self.second_moment, rcond=1e-13, hermitian=True), float)

    @cached_property
    def discounts(self) -> Array:
        """discount ** k for k = 0, ..., horizon - 1, set to 0 from 1e-100 down so that nothing underflows."""
        exponents = np.arange(self.horizon) * np.log(self.discount)
        return np.exp(exponents, out=np.zeros(self.horizon), where=exponents > -230)

    def present_values(self, flows: ArrayLike) -> Array:
        """What flows are worth from each round on.

        Args:
            flows: One entry, or one row, a round.

        Returns:
            For each round, the discounted sum from then on, in that round's own money. The shape is that of `flows`.
        """
        return fading_sums(flows, self.discount)

    def later_values(self, flows: ArrayLike) -> Array:
        """The same for the flows after each round.

        Args:
            flows: One entry, or one row, a round.

        Returns:
            An array shaped like `flows`, whose last row is 0.
        """
        values = self.present_values(flows)
        return np.concatenate([self.discount * values[1:], np.zeros_like(values[:1])])

    @cached_property
    def cost(self) -> Cost:
        """The `Cost`. `market.cost(content)` is what each piece of content costs."""
        return Cost(self.cost_exponent, tuple(np.ravel(self.cost_scale)))

    def effort_for(self, benefit: ArrayLike) -> Array:
        """The best effort against a fixed marginal benefit.

        Args:
            benefit: What one more unit of effort earns; a number or an array.

        Returns:
            The effort whose marginal cost equals it. With linear cost that is 0 or infinite.
        """
        return self.cost.effort_at_slope(benefit)

    @cached_property
    def affordable_effort(self) -> Array:
        """For each round, the effort that costs as much as winning every later round would earn."""
        return self.cost.effort_worth(self.later_values(np.ones(self.horizon)))

    def __repr__(self) -> str:
        scales = np.array2string(
            np.asarray(self.cost_scale), separator=", ", formatter={"all": "{:g}".format}, threshold=6
        )
        scaled = "" if self.cost.scale == 1 else f", cost_scale={scales}"
        return (
            f"Market(users: {len(self.users)} × {self.dimensions}, producers={self.producers}, "
            f"horizon={self.horizon}, discount={self.discount:g}, cost_exponent={self.cost_exponent:g}{scaled})"
        )
