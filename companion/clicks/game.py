"""The game that a mechanism sets up among the arms. `nash.Game` supplies payoffs, best responses, check and solve."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from companion import budgets, nash, require
from companion.clicks import history
from companion.clicks.exact_solver import ExactSolver
from companion.clicks.history import History, Trace
from companion.clicks.market import Market
from companion.clicks.mechanism import Mechanism, Shortcuts
from companion.clicks.play.sampling import Simulator
from companion.clicks.regret_range import RegretRange, edge
from companion.clicks.rehearsal import rehearse, require_true_expectation
from companion.clicks.solver import MOST_ENTRIES, Solver
from companion.estimate import Array, Estimate, Seed
from companion.inspecting import declared_shortcuts
from companion.nash import Equilibrium
from companion.nash.game import AnyProfile, new_job

MOST_STARTS = 1000


@dataclass(frozen=True)
class Game(nash.Game):
    """A market under a mechanism. A profile is one click rate an arm, shaped (arms,), or a `nash.MixedProfile`.

    `payoffs`, which are expected clicks, `best_responses`, `check` and `solve` come from `nash.Game`. They are exact
    for the oracles, and otherwise simulated. Deviations are searched for up to 200 arms, with 10 to 100,000 `runs`.
    `solve` looks for a pure profile and then, among two or three arms, for a mixed one.

    An arm's default tolerance is 2% of its clicks, from 0.05 up to √T / 10, or more for a mechanism too slow to resolve
    that. Where payoffs are exact it is T / 10⁶, or 1% of its clicks if arms mix.

    Args:
        market: The arms, the horizon T and the platform's utility.
        mechanism: How arms are shown: a built-in one such as `UCBS()`, or your own `Mechanism`.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.UtilityOracle())
        >>> game.solve().profile.round(3)
        array([0.948, 0.77 ])
    """

    market: Market
    mechanism: Mechanism
    _axes: ClassVar[tuple[str, ...]] = ("arms",)

    def __init_subclass__(cls) -> None:
        require.not_overridden(cls, Game, ["payoffs"])

    def __post_init__(self) -> None:
        require.instance("market", self.market, Market)
        if not isinstance(self.mechanism, Mechanism):
            require.refuse("mechanism", self.mechanism, "an instance of a clicks.Mechanism, such as clicks.UCBS()")
        require.static_methods("mechanism", self.mechanism, ["choose", "update"])
        shortcuts = self._shortcuts
        if not shortcuts.tested:
            rehearse(self.market, self.mechanism)
            if shortcuts.expect:
                require_true_expectation(self.market, self.mechanism, shortcuts.expect)

    @property
    def limits(self) -> tuple[Array, Array]:
        """The least and the most that each arm's rate can be: zeros and ones, each shaped (arms,)."""
        return np.zeros(self.market.shape), np.ones(self.market.shape)

    def solver(self) -> Solver | ExactSolver:
        """What works out this game's answers. `payoffs`, `check` and the other calls each make one.

        Returns:
            An exact `nash.Solver` if the mechanism's `Shortcuts` have `expect`, and otherwise one that simulates.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.Game(market, clicks.ValueOracle()).solver().exact
            True
        """
        simulator = Simulator(self.market, self.mechanism, self._shortcuts)
        return ExactSolver(simulator) if simulator.shortcuts.expect else Solver(simulator)

    def simulate(self, profile: AnyProfile, *, runs: int | None = 1, rng: Seed = None) -> History:
        """What happens, round by round.

        Args:
            profile: One click rate an arm, shaped (arms,), or a `nash.MixedProfile`.
            runs: How many runs. Runs × horizon may be at most 100 million.
            rng: A seed or a Generator.

        Returns:
            A `History`, with one row a run.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 4, clicks.Quadratic(5))
            >>> clicks.Game(market, clicks.ValueOracle()).simulate([1, 1], rng=0).arms
            array([[0, 0, 0, 0]])
        """
        runs = require.count("runs", 1 if runs is None else runs)
        require.count("runs × horizon", runs * self.market.horizon, high=MOST_ENTRIES)
        return history.simulate(self.market, self.mechanism, self._mixed(profile), runs, np.random.default_rng(rng))

    def trace(self, played: History, arm: int, run: int = 0) -> Trace:
        """An arm's confidence box and the screen's statistic over one run, and its removal.

        The mechanism must declare a `screen` in its `Shortcuts`, as `UCB`, `UCBS` and `LikelihoodScreening` do.

        Args:
            played: What this game's `simulate` returned.
            arm: Which arm, counted from 0.
            run: Which of the runs, counted from 0.

        Returns:
            A `Trace`, with one entry a pull.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.3, 0.2], 1000, clicks.Quadratic(5))
            >>> game = clicks.Game(market, clicks.UCBS())
            >>> game.trace(game.simulate([1, 0.22], rng=0), arm=0).removal is None  # its target is 0.33
            False
        """
        screen = self._shortcuts.screen
        if screen is None:
            raise ValueError(
                "the mechanism of a trace must declare a `screen`, as UCB, UCBS and LikelihoodScreening do, "
                f"got {type(self.mechanism).__name__}: another rule, or a subclass for which this is not proved"
            )
        size = self.market.arms, self.market.horizon
        if not isinstance(played, History) or (played.rates.shape[1], played.arms.shape[1]) != size:
            require.refuse("played", played, "a History of this game, as its simulate returns")
        return history.trace(screen, played, self._arm(arm), require.count("run", run, 0, len(played.arms) - 1))

    def regret(self, profile: AnyProfile | Equilibrium, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """Strategic regret: T times `market.best_utility`, minus the utility of the arms shown. Nothing shown gives 0.

        Args:
            profile: A profile, or the `Equilibrium` that `solve` returned. The standard error then also covers the
                solver's own noise: how far the regret would move if it ran again on other random numbers. For a mixed
                equilibrium that noise is not known, and is left out.
            runs: How many runs to simulate; by default what a budget of work allows.
            rng: A seed or a Generator.

        Returns:
            An `Estimate` of one number.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> game = clicks.Game(market, clicks.UtilityOracle())
            >>> game.regret(game.solve())
            Estimate(76.125, exact)
        """
        replicates = profile.replicates if isinstance(profile, Equilibrium) else ()
        mixed = self._mixed(profile.profile if isinstance(profile, Equilibrium) else profile)
        solver = self.solver()
        job = new_job(solver, runs, rng, estimate=True)
        estimate = solver.regret(mixed, job)
        if estimate.exact or not replicates:
            return estimate
        luck, runs = int(job.rng.integers(2**63)), min(job.runs, budgets.ARMS_ESTIMATE.most)  # shared luck cancels
        others = np.array([self.regret(each, runs=runs, rng=luck).mean for each in replicates])
        noise = np.sqrt(np.mean((others - self.regret(mixed, runs=runs, rng=luck).mean) ** 2))
        return Estimate(estimate.mean, np.hypot(estimate.stderr, noise), simulated=True)

    def payoff_curve(
        self, profile: AnyProfile, arm: int, rates: ArrayLike, *, runs: int | None = None, rng: Seed = None
    ) -> Estimate:
        """An arm's clicks at each of `rates` while its rivals keep to `profile`, on common random numbers.

        Args:
            profile: One click rate an arm, shaped (arms,), or a `nash.MixedProfile`.
            arm: The arm that varies its rate, counted from 0.
            rates: The rates to try, in [0, 1], shaped (rates,).
            runs: The runs behind each point; by default what a budget of work allows.
            rng: A seed or a Generator.

        Returns:
            An `Estimate` shaped (rates,).

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.Game(market, clicks.UtilityOracle()).payoff_curve(market.targets, 0, [0.8, 0.9, 1])
            Estimate([800, 900, 0], exact)
        """
        solver, moves = self.solver(), require.array("rates", rates, (None,), "(rates,)", 0, 1)
        allowed = budgets.ARMS_ESTIMATE.allows(len(moves) * solver.simulator.run_seconds)
        usual = max(allowed // min(len(moves), budgets.ARMS_CURVE_THINNING), budgets.ARMS_ESTIMATE.least)
        job = new_job(solver, usual if runs is None else runs, rng, estimate=True)
        return solver.payoff_curve(self._mixed(profile), self._arm(arm), moves, job)

    def best_response(self, profile: AnyProfile, arm: int, *, runs: int | None = None, rng: Seed = None) -> float:
        """One arm's best rate while the others keep to `profile`, as far as the runs can tell.

        Args:
            profile: One click rate an arm, shaped (arms,), or a `nash.MixedProfile`.
            arm: Who responds, counted from 0.
            runs: The runs behind each comparison, where payoffs are not exact.
            rng: A seed or a Generator.

        Returns:
            A rate in [0, 1].

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> round(clicks.Game(market, clicks.UtilityOracle()).best_response(market.targets, arm=0), 3)
            0.948
        """
        return float(super().best_response(profile, self._arm(arm), runs=runs, rng=rng))

    def regret_range(
        self, starts: int = 4, *, runs: int | None = None, rng: Seed = None, tolerance: float | None = None
    ) -> RegretRange:
        """Estimate weak and strong regret: solve from several starts, then go as far from each as `check` allows.

        Args:
            starts: How many, at most 1,000: the targets, rate 1, and then random rates between.
            runs: As for `solve`.
            rng: A seed or a Generator.
            tolerance: As for `solve`.

        Returns:
            A `RegretRange`.

        Raises:
            NoEquilibriumFound: If no start leads to an equilibrium.

        Example:
            >>> from companion import clicks
            >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
            >>> clicks.Game(market, clicks.UtilityOracle()).regret_range(starts=2).strong
            Estimate(76.125, exact)
        """
        generator, targets = np.random.default_rng(rng), self.market.targets
        starts = require.count("starts", starts, high=MOST_STARTS)
        profiles = [targets, np.ones_like(targets), *(generator.uniform(targets, 1) for _ in range(starts - 2))]
        equilibria, failures = [], []
        for start in profiles[:starts]:
            try:
                equilibria.append(self.solve(start, runs=runs, rng=generator, tolerance=tolerance))
            except nash.NoEquilibriumFound as failure:
                failures.append(failure)
        if not equilibria:
            raise min(failures, key=lambda failure: failure.check.excess)
        regrets, solver, edges = [self.regret(found, rng=generator) for found in equilibria], self.solver(), []
        if not solver.exact:  # an exact check leaves no room to stray
            means, job = [regret.mean for regret in regrets], new_job(solver, runs, generator, tolerance)
            ends = {-1: equilibria[np.argmin(means)], 1: equilibria[np.argmax(means)]}
            edges = [edge(solver.simulator, end.mixed.mean, sign, job) for sign, end in ends.items() if end.mixed.pure]
        return RegretRange(equilibria, regrets, starts, edges, [self.regret(each, rng=generator) for each in edges])

    @property
    def _shortcuts(self) -> Shortcuts:
        return declared_shortcuts(self.mechanism, self.market, Shortcuts())

    def _arm(self, arm: int) -> int:
        return require.count("arm", arm, 0, self.market.arms - 1)
