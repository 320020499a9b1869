"""Candidates for an equilibrium: let the producers adapt to each other until nothing moves."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from companion import budgets, nash
from companion.content.check import Check
from companion.content.market import Market
from companion.content.search.feeling import feel_uphill
from companion.content.search.openings import best_content, working
from companion.content.search.problem import Problem
from companion.content.search.sampled import SampledProblem
from companion.estimate import Array
from companion.nash import Job, MixedProfile, Profile
from companion.nash.game import distinct_players
from companion.progress import progress

AnyProblem = Problem | SampledProblem
SETTLED = 1e-8  # a season that moves no effort by more ends the iteration
SAME = 10 * SETTLED  # profiles this close are the same rest point
OPENING = 0.05  # of the most effort that could pay. Many rules have a jump at zero, so the iteration starts clear of it
LEADING, TRAILING = 1.2, 0.2  # multiples of the symmetric effort in an uneven start
NEAR_MISS = 3  # tolerances; a candidate that gains less may be off only by the noise in finding it


@dataclass
class EquilibriumSearch:
    """The ways to move a profile towards equilibrium, within one call of `solve`."""

    market: Market
    job: Job
    kinds: Sequence[Hashable]  # as in `nash.Solver`
    exact: bool
    problem: Callable[[MixedProfile, int], AnyProblem]

    @property
    def last_check(self) -> Check:
        """Why the latest candidate failed."""
        check = self.job.failures[-1][1]
        assert isinstance(check, Check)
        return check

    @property
    def nearly_passed(self) -> bool:
        """Whether the latest candidate may have failed only through noise."""
        check = self.last_check
        return not self.exact and (check.undecided or check.round_gain <= NEAR_MISS * check.round_tolerance)

    def everyone(self, strategy: Array) -> Array:
        """The profile in which all play `strategy`."""
        return np.tile(strategy, (self.market.producers, 1, 1))

    def working(self, share: float) -> Array:
        """The profile in which each courts the mean user, with this share of the most effort that could pay them."""
        return np.array([working(self.market.as_producer(each), share) for each in range(self.market.producers)])

    def stationary(self, start: Array, *, alike: bool = False, steps: Sequence[float] = budgets.NOISY_STEPS) -> Array:
        """Iterate the first-order conditions from `start`; if `alike`, producers of equal cost copy each other."""
        kinds = self.market.cost_scales.tolist() if alike else self.kinds

        def respond(profile: Array, season: int) -> Array:
            mixed = MixedProfile.certain(profile)
            players, places = distinct_players(mixed, kinds)
            problems = (self.problem(mixed, player) for player in players)
            return np.array([best_content(each.market, each.benefits(each.own)) for each in problems])[places]

        first = self.problem(MixedProfile.certain(start), 0)
        if isinstance(first, SampledProblem):
            return nash.settle(progress(nash.adapt(start, respond, steps), "adapting", len(steps)), 0)
        assert first.slope
        steps = [0.5] * budgets.SEASONS.allows(first.slope.seconds)
        if alike:
            steps.insert(0, 1.0)  # among tied producers, one full step often lands on the answer
        settled = nash.settle(progress(nash.adapt(start, respond, steps), "adapting", len(steps)), SETTLED)
        # Half steps leave a trace of the start, which is all that a producer who should make nothing would spend.
        response = respond(settled, 0)
        return response if np.abs(response - settled).max() <= SAME else settled

    def felt(self, start: Array) -> Array:
        """The same for simulated payoffs at rates so fast that such steps overshoot. Like producers stay alike."""
        players, places = distinct_players(MixedProfile.certain(start), self.market.cost_scales.tolist())

        def benefits(plans: Array) -> Array:
            mixed = MixedProfile.certain(plans[places])
            return np.array([self.problem(mixed, each).benefits(plans[places[each]]) for each in players])

        markets = [self.market.as_producer(player) for player in players]
        return feel_uphill(markets, benefits, start[players], budgets.FELT_SEASONS)[places]

    def take_turns(self, start: Array, sweeps: int) -> Iterator[Array]:
        """The profile after each sweep in which the producers, one at a time, switch to a best response."""

        def respond(profile: Array, player: int) -> Array:
            return self.problem(MixedProfile.certain(profile), player).best_response()

        previous = start
        for profile in nash.take_turns(start, respond, [1] * sweeps):
            if np.array_equal(profile, previous):
                return
            yield profile
            previous = profile

    def uneven_starts(self, symmetric: Array) -> Iterator[Array]:
        """Profiles from which asymmetric equilibria are found: some hold back, or each courts a different user."""
        market = self.market.distinct
        for leaders in sorted({1, 2, 3, market.producers // 2, market.producers - 1}, reverse=True):
            if 0 < leaders < market.producers:
                efforts = np.where(np.arange(market.producers) < leaders, LEADING, TRAILING)
                yield efforts[:, None, None] * symmetric
        if len(market.users) > 1:
            tastes = np.resize(np.arange(len(market.users)), market.producers)
            yield np.linalg.norm(symmetric, axis=-1, keepdims=True) * market.users[tastes, None]


def general_candidates(search: EquilibriumSearch, start: Array | None) -> Iterator[Profile]:
    """Profiles worth checking under any rule. A simulated near miss is refined on more runs."""
    for candidate, felt in _first_attempts(search, start):
        yield candidate
        while search.nearly_passed and search.job.raise_runs():
            candidate = search.felt(candidate) if felt else search.stationary(candidate, steps=budgets.REFINING_STEPS)
            yield candidate


def _first_attempts(search: EquilibriumSearch, start: Array | None) -> Iterator[tuple[Array, bool]]:
    """Each with whether it was `felt`."""
    if start is not None:
        yield search.stationary(start), False
    symmetric = search.stationary(search.working(OPENING), alike=True)
    yield symmetric, False
    if not search.exact:
        yield search.felt(search.working(OPENING)), True
    yield from ((profile, False) for profile in _uneven_attempts(search, symmetric))


def _uneven_attempts(search: EquilibriumSearch, symmetric: Array) -> Iterator[Array]:
    if list(search.kinds) == search.market.cost_scales.tolist():  # only their costs tell the producers apart
        yield from map(search.stationary, search.uneven_starts(symmetric))
    else:
        yield search.everyone(search.last_check.deviation)  # as when all meet one bar
        uneven = search.stationary(symmetric)
        if np.abs(uneven - symmetric).max() > SAME:
            yield uneven
    yield from search.take_turns(symmetric, budgets.SWEEPS if search.exact else 1)
