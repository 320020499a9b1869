"""A market and the platform's algorithm make a game among the producers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from companion import nash, require
from companion.content.algorithm import Algorithm
from companion.content.audit import require_true_shortcuts
from companion.content.cost import DEAREST
from companion.content.market import Market
from companion.content.play.evaluator import Evaluator
from companion.content.play.outcome import History, Outcome
from companion.content.rehearsal import rehearse
from companion.content.shortcuts import Shortcuts
from companion.content.solver import Solver
from companion.content.unequal import cheapest_cost
from companion.estimate import Array, Estimate, Seed
from companion.inspecting import declared_shortcuts
from companion.nash.game import AnyProfile, new_job

MOST_HISTORY_ENTRIES = 200_000_000  # runs × horizon; 3 GB
NO_SHORTCUTS = Shortcuts()


@dataclass(frozen=True, eq=False)
class Game(nash.Game):
    """The game that `algorithm` sets up in `market`. `nash.Game` gives it `payoffs`, `check` and `solve`.

    A profile is all the content that will be made, shaped (producers, horizon, dimensions), or a `nash.MixedProfile`
    of such strategies. A payoff is Equation (1): recommendations less costs, with round t discounted t times.

    `check` judges the whole game, and the game from each round on. A producer's default tolerance is what an error
    of 10% in their effort would forgo: 1% of what they spend, and less if the cost exponent is below 2. With exact
    payoffs it is at most 1e-6, or 1e-3 for a mixture. With simulated ones it follows the spending still to come, and
    doubles as `runs` falls from 20,000 to 5,000.

    Args:
        market: The users and the producers.
        algorithm: A built-in rule or your own. Your own is first played for a few rounds, to catch slips.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.4, exploration=0))
        >>> profile = game.solve().profile
        >>> game.shares(profile)[0]
        Estimate([0.5, 0.5, 0.5], exact)
        >>> game.welfare(profile), game.average_welfare(profile)
        (Estimate([0.0855, 0.045, 0], exact), Estimate(0.06525, exact))
        >>> game.simulate(profile, runs=5, rng=0).recommended.shape
        (5, 3)
    """

    market: Market
    algorithm: Algorithm

    _axes = ("producers", "horizon", "dimensions")

    def __init_subclass__(cls) -> None:
        require.not_overridden(cls, Game, ["payoffs", "shares"])

    def __post_init__(self) -> None:
        require.instance("market", self.market, Market)
        if not isinstance(self.algorithm, Algorithm):
            require.refuse("algorithm", self.algorithm, "an instance of content.Algorithm")
        require.static_methods("algorithm", self.algorithm, ["choose", "observe", "update"])
        require.number("the algorithm's noise", self.algorithm.noise, 0)
        self.algorithm.require_fit(self.market)
        evaluator = self._evaluator()
        if not evaluator.shortcuts.tested:
            rehearse(self.market, self.algorithm)
            require_true_shortcuts(evaluator)

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """The least and the most worth trying in each entry of a profile. More costs more than it could ever earn."""
        market = self.market
        distinct = range(1 if market.equal_costs else market.producers)
        most = np.array([market.as_producer(producer).affordable_effort for producer in distinct])
        return np.broadcast_to(0.0, market.shape), np.broadcast_to(most[..., None], market.shape)

    def solver(self) -> Solver:
        return Solver(self._evaluator())

    def simulate(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> History:
        """Play the game.

        Args:
            profile: What everyone makes.
            runs: How many times; once by default. Runs × horizon may be at most 200 million.
            rng: A seed or a Generator.

        Returns:
            What happened, round by round.
        """
        most = max(MOST_HISTORY_ENTRIES // self.market.horizon, 1)
        mixed, runs = self._mixed(profile), require.count("runs", 1 if runs is None else runs, high=most)
        return self._evaluator().history(mixed, runs, np.random.default_rng(rng))

    def shares(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """Each producer's chance of being recommended in each round.

        Args:
            profile: What everyone makes.
            runs: How many runs to simulate, where the result is not exact.
            rng: A seed or a Generator.

        Returns:
            An `Estimate` shaped (producers, horizon).
        """
        shares = self._outcome(profile, runs, rng).shares
        return Estimate(shares.mean.T, shares.stderr.T, shares.simulated)

    def welfare(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """The arriving user's expected utility for what they are shown.

        Args:
            profile: What everyone makes.
            runs: How many runs to simulate, where the result is not exact.
            rng: A seed or a Generator.

        Returns:
            An `Estimate` with one entry a round.
        """
        return self._outcome(profile, runs, rng).welfare

    def average_welfare(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """Welfare averaged over every round but the last, or that of the only round.

        Args:
            profile: What everyone makes.
            runs: How many runs to simulate, where the result is not exact.
            rng: A seed or a Generator.

        Returns:
            An `Estimate` of one number.
        """
        return self._outcome(profile, runs, rng).average_welfare

    @cached_property
    def _allowed(self) -> tuple[float, float]:
        return 0.0, cheapest_cost(self.market).effort_worth(10 * DEAREST)  # over the solvers' cap, despite rounding

    def _evaluator(self) -> Evaluator:
        return Evaluator(self.market, self.algorithm, declared_shortcuts(self.algorithm, self.market, NO_SHORTCUTS))

    def _outcome(self, profile: AnyProfile, runs: int | None, rng: Seed) -> Outcome:
        solver = self.solver()
        return solver.evaluator.outcome(self._mixed(profile), new_job(solver, runs, rng, estimate=True))
