"""Local search for a best response, where payoffs are exact."""

from __future__ import annotations

from abc import abstractmethod

import numpy as np

from companion.content.solve.choice import Choice, Deviation, Findings, lookahead, openings, suspect_rounds
from companion.estimate import Array


class SmoothChoice(Choice):
    """A choice with a gradient."""

    gradient_seconds = 0.0  # nominal; it rations the search

    @abstractmethod
    def slope(self, strategy: Array, rounds: slice) -> tuple[Array, Array]:
        """For those rounds, the shares, and the marginal benefits of content in each round's own money."""

    def benefits(self, strategy: Array) -> Array:
        """What one more unit of content would earn, shaped (horizon, dimensions)."""
        return self.slope(strategy, slice(0, self.market.horizon))[1]

    def climb(
        self, start: Deviation, line: Array | None = None, floor: float = 0, stop: int | None = None
    ) -> Deviation:
        """Improve a whole strategy from its `first` round to `stop`, optionally along `line` and above `floor`."""
        from scipy.optimize import minimize

        market, first, strategy = self.market, start.first, start.strategy.copy()
        last = min(first + lookahead(market, 1e-10), market.horizon)
        free = slice(first, last if stop is None else min(stop, last))
        if free.stop <= first:
            return start
        basis = np.eye(market.dimensions) if line is None else line[None]
        discounts = market.discounts[: last - first]
        # In these units the discounted cost curves equally in every round, which the optimiser needs.
        units = np.sqrt(discounts[: free.stop - first, None]) * np.ones(len(basis))
        ceilings = np.maximum(market.affordable_effort[free, None], floor) * units
        best: tuple[float, Array] = (np.inf, strategy[free].copy())

        def loss(point: Array) -> tuple[float, Array]:
            nonlocal best
            self.tried += 1
            strategy[free] = content = point.reshape(units.shape) / units @ basis
            shares, benefits = self.slope(strategy, slice(first, last))
            efforts = np.clip(np.linalg.norm(content, axis=1, keepdims=True), 0, 1e50 ** (1 / market.cost_exponent))
            value = float(discounts @ shares - discounts[: len(content)] @ efforts[:, 0] ** market.cost_exponent)
            benefits = benefits[: len(content)]
            # At zero the cost rises along whichever direction is taken, and the useful one is the benefit's.
            heading = np.where(efforts > 0, content, np.maximum(benefits, 1e-150))
            heading /= np.hypot.reduce(heading, axis=1, keepdims=True)
            marginal_costs = market.cost_exponent * efforts ** (market.cost_exponent - 1) * heading
            best = min(best, (-value, content), key=lambda found: found[0])
            return -value, ((marginal_costs - benefits) @ basis.T * units).ravel()

        steps = int(np.clip(1 / max(self.gradient_seconds, 1e-9), 4, 300))
        with np.errstate(under="ignore"):
            minimize(
                loss,
                np.clip(strategy[free] @ basis.T * units, floor * units, ceilings).ravel(),
                jac=True,
                method="L-BFGS-B",
                bounds=np.column_stack([floor * units.ravel(), ceilings.ravel()]),
                options={"ftol": 1e-13, "gtol": 1e-7, "maxfun": steps, "maxls": min(steps, 20)},
            )
        strategy[free] = best[1]
        return Deviation(first, strategy)

    def improve(self, strategy: Array, first: int) -> Array:
        return self.climb(Deviation(first, strategy)).strategy

    def switching(self, first: int, strategy: Array) -> Deviation:
        """A start for `climb`: the producer's own strategy until round `first`, and `strategy` from then on."""
        return Deviation(first, Deviation(first, strategy).applied_to(self.own))

    def late_starts(self) -> list[int]:
        """Rounds that a search from round 1 would neglect, since discounting hides them."""
        stride = max(lookahead(self.market, 0.1 / (1 - self.market.discount)), self.market.horizon // 6)
        return list(range(stride, self.market.horizon - 1, stride))

    def repairs(self) -> list[Deviation]:
        """Climbs from the rounds whose first-order conditions fail most."""
        suspects = suspect_rounds(self.market, self.own, self.benefits(self.own), 2)
        return [self.climb(Deviation(first, self.own)) for first in suspects]

    def search(self, tolerance: float, rng: np.random.Generator) -> Findings:
        strategies = openings(self.market, self.profile, self.player, rng)
        climbs = int(np.clip(0.1 / max(self.gradient_seconds, 1e-9), 2, len(strategies)))
        ranked = sorted(strategies, key=lambda strategy: -self.values(strategy)[0])
        starts = [Deviation(0, strategy) for strategy in [self.own, *ranked[:climbs]]]
        extremes = [strategies[0], 0.5 * self.market.affordable_effort[:, None] * self.market.mean_direction]
        starts += [self.switching(first, strategy) for first in self.late_starts()[:climbs] for strategy in extremes]
        return Findings([*map(self.climb, starts), *self.repairs()])
