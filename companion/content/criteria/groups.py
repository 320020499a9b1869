"""Groups of users, and the three ways in which a partition into groups is scored."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.content.market import Market
from companion.content.unequal import cheapest_cost, reaches
from companion.estimate import Array

Labels = NDArray[np.intp]  # each user's group, numbered from 0

MOST_EXACT_USERS = 16  # the exact search takes 3^users steps a group
LONG_LIST = 2000  # users; finding the duplicates among more is slow, so a sample first shows whether it is worthwhile
SAMPLED_USERS = 500


class Audience(NamedTuple):
    """Users and their weights."""

    users: Array
    weights: Array

    @classmethod
    def of(cls, market: Market) -> Audience:
        """A market's users, with duplicates merged unless a long list starts with few of them."""
        sample = market.users[:SAMPLED_USERS].round(12)
        if len(market.users) > LONG_LIST and len(np.unique(sample, axis=0)) > SAMPLED_USERS / 2:
            return cls(market.users, market.weights)
        _, first, kind = np.unique(market.users.round(12), axis=0, return_index=True, return_inverse=True)
        return cls(market.users[first], np.bincount(kind.ravel(), market.weights).astype(float))

    @property
    def small(self) -> bool:
        """Whether every partition can be considered."""
        return len(self.users) <= MOST_EXACT_USERS

    def groups(self, labels: Labels) -> tuple[Array, Array]:
        """The mass w and the moment m = E[u; u in the group] of each group, empty ones included."""
        mass, weights = np.bincount(labels, self.weights).astype(float), self.weights.astype(self.users.dtype)
        if self.small:  # a sparse matrix pays only for many users, so a few need no SciPy
            return mass, ((labels == np.arange(len(mass))[:, None]) * weights @ self.users).astype(float)
        from scipy.sparse import csc_array

        members = csc_array((weights, labels, np.arange(len(labels) + 1)))
        return mass, (members @ self.users).astype(float)


class Score(NamedTuple):
    """A group is worth `w ** mass_power * |m| ** length_power`, and a partition the sum over its groups.

    If costs differ, that is a group's worth with the cheapest producer, and each other producer makes a fixed fraction
    of it. The sum is then largest when the groups worth most go to the cheapest producers.
    """

    mass_power: float
    length_power: float
    fractions: tuple[float, ...] = ()  # one a producer, the cheapest first; none if costs are equal

    @classmethod
    def relaxation(cls, market: Market) -> Score:
        """Each producer spends what its own group pays; the best total is J / β^(1/c)."""
        return cls(1 / market.cost_exponent, 1)._with_costs(market)

    @classmethod
    def ceiling(cls, market: Market) -> Score:
        """All producers share one budget; the best total is Y^c′. For c > 1."""
        return cls(0, market.cost_exponent / (market.cost_exponent - 1))._with_costs(market)

    def _with_costs(self, market: Market) -> Score:
        return self if market.equal_costs else self._replace(fractions=tuple(reaches(market) ** self.length_power))

    def __call__(self, mass: Array, squared_length: Array) -> Array:
        return np.maximum(mass, 0) ** self.mass_power * np.maximum(squared_length, 0) ** (self.length_power / 2)

    def best_fractions(self, groups: int) -> Array:
        """The fractions of the cheapest producers, who are the only ones worth using for so many groups."""
        return np.array(self.fractions[:groups]) if self.fractions else np.ones(groups)

    def matched_fractions(self, mass: Array, moments: Array) -> Array:
        """For each group, the fraction of the producer who takes it."""
        return self.best_fractions(len(mass))[ranks(-self(mass, np.square(moments).sum(axis=1)))]

    def total(self, mass: Array, moments: Array) -> float:
        """The worth of a partition."""
        return float((self.matched_fractions(mass, moments) * self(mass, np.square(moments).sum(axis=1))).sum())

    def vectors(self, mass: Array, moments: Array) -> Array:
        """The content that earns each non-empty group its worth, which is ⟨m, content⟩."""
        mass, moments = mass[mass > 0], moments[mass > 0]
        means = moments / mass[:, None]  # a rare group's moment may be too small to square
        lengths = np.linalg.norm(means, axis=1)
        stretches = mass**self.mass_power * (mass * lengths) ** (self.length_power - 1) / lengths
        return means * (self.matched_fractions(mass, moments) * stretches)[:, None]


LIMIT = Score(0, 1)  # effort is free up to length 1; the best total is G


def ranks(values: Array) -> Labels:
    """Each value's place from the smallest, counted from 0. Equal values keep their order."""
    return np.argsort(np.argsort(values, kind="stable"))


def one_group_is_best(market: Market) -> bool:
    """Specialisation needs two producers and c > 2. Dearer rivals only add to the case for the cheapest alone."""
    return market.producers == 1 or market.cost_exponent <= 2


def limit_bound(market: Market) -> float:
    """√Z, at least G: Z is |E[u]|² plus the P - 1 largest eigenvalues of the users' covariance."""
    if market.producers > min(market.users.shape):
        return 1.0
    spread = (market.users - market.mean_user) * np.sqrt(market.weights)[:, None]
    variances = np.linalg.eigvalsh(spread.T @ spread if len(spread) > market.dimensions else spread @ spread.T)
    return min(1.0, float(np.sqrt(market.agreement**2 + variances[::-1][: market.producers - 1].sum())))


def ceiling_bound(market: Market) -> float:
    """β^(1/c) |E[u]|^(2/c) Z^(1/2 - 1/c), at least the ceiling when c ≥ 2."""
    effort = cheapest_cost(market).effort_worth(market.discount * market.agreement**2)
    return effort * limit_bound(market) ** (1 - 2 / market.cost_exponent)
