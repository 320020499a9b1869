"""The game that a mechanism sets up among the arms."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from companion import nash, require
from companion.clicks import history, oracles, sampling, solver
from companion.clicks.deviations import Deviations
from companion.clicks.history import History, Trace
from companion.clicks.learners import UCB
from companion.clicks.market import Market
from companion.clicks.mechanism import Mechanism
from companion.clicks.oracles import UtilityOracle, ValueOracle
from companion.clicks.regret_range import RegretRange, edge
from companion.clicks.rehearsal import rehearse
from companion.estimate import Array, Estimate, Seed
from companion.nash import Check, Equilibrium, MixedProfile

AnyProfile = ArrayLike | MixedProfile
MOST_ENTRIES = 100_000_000
MOST_STRATEGIC_ARMS = 200
ESTIMATE_RUNS, ESTIMATE_ROUNDS = 1000, 2e8


@dataclass(frozen=True)
class Game:
    """A market under a mechanism. A profile is one click rate an arm, or a `nash.MixedProfile`.

    `runs` is the number of simulated runs, by default what a budget of work allows, and `rng` is a seed or a
    Generator. The built-in oracles' games are computed exactly. Deviations are searched for up to 200 arms.
    """

    market: Market
    mechanism: Mechanism

    def __init_subclass__(cls) -> None:
        require.not_overridden(cls, Game, ["payoffs"])

    def __post_init__(self) -> None:
        require.instance("market", self.market, Market)
        if not isinstance(self.mechanism, Mechanism):
            require.refuse("mechanism", self.mechanism, "an instance of a clicks.Mechanism, such as clicks.UCBS()")
        require.static_methods("mechanism", self.mechanism, ["choose", "update"])
        if not self._oracle and type(self.mechanism) not in sampling.SCREENS:
            rehearse(self.market, self.mechanism)

    def simulate(self, profile: AnyProfile, *, runs: int | None = 1, rng: Seed = None) -> History:
        """What happens, round by round. Runs × horizon may be at most 100 million."""
        runs = require.count("runs", 1 if runs is None else runs)
        require.count("runs × horizon", runs * self.market.horizon, high=MOST_ENTRIES)
        return history.simulate(self.market, self.mechanism, self._mixed(profile), runs, np.random.default_rng(rng))

    def trace(self, played: History, arm: int, run: int = 0) -> Trace:
        """An arm's confidence box and the screen's statistic over one run of `simulate`, and its removal."""
        require.built_in("the mechanism of a trace", self.mechanism, sampling.SCREENS)
        assert isinstance(self.mechanism, UCB)
        if not isinstance(played, History):
            require.refuse("played", played, "the History that simulate returns")
        if (played.rates.shape[1], played.arms.shape[1]) != (self.market.arms, self.market.horizon):
            require.refuse("played", played, "a History of this game, with its arms and horizon")
        run = require.count("run", run, 0, len(played.arms) - 1)
        return history.trace(self.market, self.mechanism, played, self._arm(arm), run)

    def payoffs(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """Each arm's expected clicks."""
        mixed, runs = self._mixed(profile), self._estimate_runs(runs)
        if oracle := self._oracle:
            return Estimate.exactly(oracles.expectations(self.market, oracle, mixed)[0])
        return Estimate.of(self._sample(mixed, runs, rng).clicks)

    def regret(self, profile: AnyProfile | Equilibrium, *, runs: int | None = None, rng: Seed = None) -> Estimate:
        """Strategic regret: T times `market.best_utility`, minus the utility of the arms shown. Nothing shown gives 0.

        Args:
            profile: A profile, or the `Equilibrium` that `solve` returned. The standard error then also covers the
                solver's own noise: how far the regret would move if it ran again on other random numbers.
            runs: How many runs to simulate.
            rng: A seed or a Generator.

        Example:
            >>> from companion.clicks import Quadratic
            >>> game = Game(Market([0.75, 0.7], 1000, Quadratic(5)), UtilityOracle())
            >>> game.regret(game.solve())
            Estimate(76.125, exact)
        """
        replicates = profile.replicates if isinstance(profile, Equilibrium) else ()
        mixed = self._mixed(profile.profile if isinstance(profile, Equilibrium) else profile)
        runs, generator = self._estimate_runs(runs), np.random.default_rng(rng)
        if oracle := self._oracle:
            benchmark = self.market.horizon * self.market.best_utility
            return Estimate.exactly(benchmark - oracles.expectations(self.market, oracle, mixed)[1])
        estimate = Estimate.of(self._sample(mixed, runs, generator).regrets(self.market))
        if not replicates:
            return estimate
        luck, runs = int(generator.integers(2**63)), min(runs, ESTIMATE_RUNS)  # the same luck for each, so it cancels
        own, *others = (
            self._sample(each, runs, luck).regrets(self.market).mean()
            for each in [mixed, *map(self._mixed, replicates)]
        )
        noise = np.sqrt(np.mean((np.array(others) - own) ** 2))
        return Estimate(estimate.mean, np.hypot(estimate.stderr, noise), simulated=True)

    def payoff_curve(
        self, profile: AnyProfile, arm: int, rates: ArrayLike, *, runs: int | None = None, rng: Seed = None
    ) -> Estimate:
        """An arm's clicks at each of `rates` while its rivals keep to `profile`, on common random numbers."""
        mixed, arm = self._mixed(profile), self._arm(arm)
        moves = require.array("rates", rates, (None,), "(rates,)", 0, 1)
        runs = self._estimate_runs(runs, len(moves))
        if self._oracle:
            return Estimate.exactly([self.payoffs(mixed.replacing(arm, rate)).mean[arm] for rate in moves])
        return Estimate.of(self._sample(mixed, runs, rng, [arm] * len(moves), moves).moved_clicks)

    def best_responses(self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None) -> Array:
        """Each arm's best rate against the others' part of `profile`, as far as the runs can tell."""
        mixed, runs = self._mixed(profile), self._search_runs(runs)
        if self._oracle:
            return self._oracle_responses(mixed)[0]
        return self._deviations.best_responses(mixed, runs, np.random.default_rng(rng))[0]

    def best_response(self, profile: AnyProfile, arm: int, *, runs: int | None = None, rng: Seed = None) -> float:
        """The same for one arm."""
        mixed, arm, runs = self._mixed(profile), self._arm(arm), self._search_runs(runs)
        if oracle := self._oracle:
            return oracles.best_response(self.market, oracle, mixed, arm)[0]
        return float(self._deviations.best_responses(mixed, runs, np.random.default_rng(rng), only=arm)[0][0])

    @property
    def limits(self) -> tuple[Array, Array]:
        """The least and the most that each entry of a profile can be."""
        return np.zeros(self.market.shape), np.ones(self.market.shape)

    def check(
        self, profile: AnyProfile, *, runs: int | None = None, rng: Seed = None, tolerance: float | None = None
    ) -> Check:
        """Whether any arm gains more than `tolerance` clicks by another rate in [0, 1].

        Deviations still in doubt after `runs` runs get up to 32 times as many. An arm's default tolerance is 2%
        of its clicks, up to √T / 10, or more for a mechanism too slow to resolve that; for the oracles it is T / 10⁶.
        """
        mixed, runs, tolerance = self._mixed(profile), self._search_runs(runs), self._tolerance(tolerance)
        if not self._oracle:
            return self._deviations.check(mixed, runs, tolerance, np.random.default_rng(rng))
        assert tolerance is not None
        rates, clicks, tried = self._oracle_responses(mixed)
        gains = np.maximum(clicks - self.payoffs(mixed).mean, 0)
        arm, exact = int(gains.argmax()), oracles.responds_exactly(self.market, self._oracle)
        return Check(
            gain=float(gains[arm]),
            player=arm,
            deviation=float(rates[arm]),
            bound=float(gains[arm]) if exact else np.inf,
            evidence="proof" if exact else "search",
            tolerance=tolerance,
            tried=int(tried.sum()),
        )

    def solve(
        self,
        start: AnyProfile | None = None,
        *,
        runs: int | None = None,
        rng: Seed = None,
        tolerance: float | None = None,
    ) -> Equilibrium:
        """A pure profile that passes `check`, sought from `start` or the targets. It need not be the only one.

        Raises `nash.NoEquilibriumFound` otherwise. UCB and the oracles try their known equilibrium first.
        """
        first = None if start is None else self._mixed(start, "start").mean
        runs, tolerance = self._search_runs(runs), self._tolerance(tolerance)
        if oracle := self._oracle:
            candidates = [oracles.candidate(self.market, oracle), *([] if first is None else [first])]
            return nash.first_equilibrium(candidates, partial(self.check, tolerance=tolerance))
        return solver.solve(self._deviations, first, runs, tolerance, np.random.default_rng(rng))

    def regret_range(
        self, starts: int = 4, *, runs: int | None = None, rng: Seed = None, tolerance: float | None = None
    ) -> RegretRange:
        """Estimate weak and strong regret: solve from several starts, then go as far from each as `check` allows.

        The starts are the targets, rate 1 and random rates between. The other arguments are those of `solve`.
        """
        generator, targets = np.random.default_rng(rng), self.market.targets
        starts = require.count("starts", starts, high=1000)
        profiles = [targets, np.ones_like(targets), *(generator.uniform(targets, 1) for _ in range(starts - 2))]
        equilibria, failures = [], []
        for start in profiles[:starts]:
            try:
                equilibria.append(self.solve(start, runs=runs, rng=generator, tolerance=tolerance))
            except nash.NoEquilibriumFound as failure:
                failures.append(failure)
        if not equilibria:
            raise min(failures, key=lambda failure: failure.check.excess)
        regrets = [self.regret(found, rng=generator) for found in equilibria]
        if self._oracle:  # their tolerance allows only for rounding
            return RegretRange(equilibria, regrets, starts, [], [])
        by_regret = [equilibria[index].profile for index in np.argsort([regret.mean for regret in regrets])]
        search = self._search_runs(runs), self._tolerance(tolerance), generator
        edges = [edge(self._deviations, by_regret[0], -1, *search), edge(self._deviations, by_regret[-1], 1, *search)]
        return RegretRange(equilibria, regrets, starts, edges, [self.regret(each, rng=generator) for each in edges])

    @property
    def _oracle(self) -> oracles.Oracle | None:
        mechanism = self.mechanism
        return mechanism if type(mechanism) is UtilityOracle or type(mechanism) is ValueOracle else None

    @cached_property
    def _deviations(self) -> Deviations:
        return Deviations(self.market, self.mechanism)

    def _oracle_responses(self, mixed: MixedProfile) -> Array:
        assert self._oracle
        return np.array([oracles.best_response(self.market, self._oracle, mixed, arm) for arm in range(len(mixed))]).T

    def _sample(
        self, mixed: MixedProfile, runs: int, rng: Seed, movers: ArrayLike = (), moves: ArrayLike = ()
    ) -> sampling.Runs:
        return sampling.sample(self.market, self.mechanism, mixed, runs, np.random.default_rng(rng), movers, moves)

    def _mixed(self, profile: AnyProfile, name: str = "profile") -> MixedProfile:
        if not isinstance(profile, MixedProfile):
            return MixedProfile.certain(require.array(name, profile, self.market.shape, "(arms,)", 0, 1))
        if len(profile) != self.market.arms:
            require.refuse(f"the number of players in {name}", len(profile), f"{self.market.arms}, one an arm")
        for arm, rates in enumerate(profile.strategies):
            require.array(f"{name}.strategies[{arm}]", rates, (None,), "(rates,)", 0, 1)
        return profile.merged()

    def _arm(self, arm: int) -> int:
        return require.count("arm", arm, 0, self.market.arms - 1)

    def _estimate_runs(self, runs: int | None, rates: int = 1) -> int:
        if runs is None:
            share = sampling.affordable(self.market, self.mechanism, ESTIMATE_RUNS * rates, ESTIMATE_ROUNDS)
            runs = max(10, int(ESTIMATE_RUNS * share / min(rates, 4)))
        return require.count("runs", runs, high=MOST_ENTRIES // (3 * self.market.arms + rates))

    def _search_runs(self, runs: int | None) -> int:
        require.count("the number of arms in a search for deviations", self.market.arms, high=MOST_STRATEGIC_ARMS)
        return self._deviations.default_runs if runs is None else require.count("runs", runs, 10, 100_000)

    def _tolerance(self, tolerance: float | None) -> float | None:
        if tolerance is not None:
            return require.number("tolerance", tolerance, 0)
        return self.market.horizon * 1e-6 if self._oracle else None
