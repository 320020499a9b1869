"""What `nash.Game` asks of the producers' game. Each answer is the algorithm's shortcut, or else the general path."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np

from companion import budgets
from companion.content.check import Check, worst
from companion.content.play.evaluator import Evaluator
from companion.content.search import general
from companion.content.search.equilibria import AnyProblem, EquilibriumSearch, general_candidates
from companion.content.search.mixtures import mixed_candidates
from companion.content.search.tolerance import PURE_TOLERANCE
from companion.estimate import Array, Estimate
from companion.nash import Job, MixedProfile, Profile
from companion.progress import progress


class Solver:
    """A `nash.Solver`."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.market, self.shortcuts = evaluator, evaluator.market, evaluator.shortcuts
        self.exact = evaluator.exact
        self.kinds: Sequence[Hashable] = (
            self.market.cost_scales.tolist() if self.shortcuts.symmetric else range(self.market.producers)
        )
        run_seconds = 0.0 if self.exact else evaluator.seconds
        self.estimate_runs = budgets.ESTIMATE_RUNS.allows(run_seconds)
        self.search_runs = budgets.SEARCH_RUNS.allows(run_seconds)

    def problem(self, profile: MixedProfile, player: int, job: Job) -> AnyProblem:
        """One producer's problem, with the rivals held fixed."""
        if self.shortcuts.problem:
            return self.shortcuts.problem(profile, player, job)
        if self.exact:
            return general.exact_problem(self.evaluator, profile, player, job)
        return general.sampled_problem(self.evaluator, profile, player, job)

    def payoffs(self, profile: MixedProfile, job: Job) -> Estimate:
        return self.evaluator.outcome(profile, job).payoffs

    def best_responses(self, profile: MixedProfile, players: list[int], job: Job) -> Array:
        return np.array([self.problem(profile, each, job).best_response() for each in progress(players, "responding")])

    def check(self, profile: MixedProfile, players: list[int], job: Job) -> Check:
        if self.shortcuts.proves and self.shortcuts.proves(profile):
            return Check.proved(profile.strategies[0][0], job.tolerance or PURE_TOLERANCE)
        problems = (self.problem(profile, player, job) for player in progress(players, "checking producers"))
        return worst(problem.check(tests=len(players)) for problem in problems)

    def candidates(self, start: Profile | None, job: Job) -> Iterator[Profile]:
        if start is not None:
            yield start
        search = EquilibriumSearch(self.market, job, self.kinds, self.exact, partial(self.problem, job=job))
        propose = self.shortcuts.candidates or general_candidates
        yield from propose(search, None if start is None else MixedProfile.of(start).mean)
        if not self.shortcuts.candidates:
            yield from mixed_candidates(self.evaluator, job)
