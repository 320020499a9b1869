"""The front end and the statistical test that every game shares."""

import numpy as np
import pytest

from companion import clicks, content, nash
from companion.estimate import Estimate


class Matching(nash.Game):
    """Each player loses their squared distance from a target, which is seen through noise."""

    def __init__(self, targets, guesses, noise=0.0):
        self.kinds, self.guesses, self.noise, self.checked = targets, guesses, noise, []

    @property
    def limits(self):
        return np.zeros(len(self.kinds)), np.ones(len(self.kinds))

    def solver(self):
        return MatchingSolver(self)


class MatchingSolver:
    exact, estimate_runs, search_runs = False, 100, 100

    def __init__(self, game):
        self.game, self.kinds, self.targets = game, game.kinds, np.array(game.kinds)

    def payoffs(self, profile, job):
        return Estimate.exactly(-((profile.mean - self.targets) ** 2))

    def best_responses(self, profile, players, job):
        return self.targets[players]

    def check(self, profile, players, job):
        self.game.checked.append((players, job.runs))
        gains = -self.payoffs(profile, job).mean[players]

        def trial(places, runs):
            return gains[places] + self.game.noise * np.resize([1, -1], (runs, 1)), 0.01

        return nash.combined(nash.paired_test([(each, self.targets[each]) for each in players], trial, job))

    def candidates(self, start, job):
        yield from map(np.array, self.game.guesses)
        mended = job.failures[-1][0].copy()
        mended[job.failures[-1][1].player] = job.failures[-1][1].deviation
        yield mended


def test_players_who_are_alike_are_checked_once():
    game = Matching([0.2, 0.5, 0.2, 0.2], [])
    assert game.check([0.2, 0.5, 0.9, 0.2]).player == 2
    assert game.checked == [([0, 1, 2], 100)]
    assert game.best_responses([0, 0, 0, 0]).tolist() == game.kinds


def test_a_solver_sees_why_its_candidate_failed():
    assert Matching([0.2, 0.5], [[0.2, 0.9]]).solve().profile.tolist() == [0.2, 0.5]
    with pytest.raises(nash.NoEquilibriumFound):
        Matching([0.2, 0.5], [[0.9, 0.9]]).solve()


def test_solve_raises_the_runs_while_only_the_bound_is_wide():
    game = Matching([0.2], [[0.2]], noise=0.6)
    assert game.solve(rng=0).check.bound <= 0.01
    assert [runs for _, runs in game.checked] == [100, 400, 1600]


def test_the_test_keeps_its_confidence_level():
    def holds(gain, seed):
        job = nash.Job(20, np.random.default_rng(seed))
        checks = nash.paired_test([(0, None)], lambda _, runs: (job.rng.normal(gain, 1, (runs, 1)), 0.2), job)
        return checks[0].holds

    assert sum(holds(0.2001, seed) for seed in range(1000)) <= 50
    assert sum(holds(0, seed) for seed in range(1000)) >= 950


GAMES = [
    content.Game(content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2), content.LinHedge(1, 0)),
    clicks.Game(clicks.Market([0.7, 0.6], 100, clicks.Quadratic(5)), clicks.UCB()),
    Matching([0.2, 0.5], []),
]


@pytest.mark.parametrize("game", GAMES, ids=["content", "clicks", "own"])
def test_every_game_takes_and_refuses_the_same_arguments(game):
    profile = game.limits[0] + 0.1
    assert not game.check(profile, tolerance=0, rng=0)
    for arguments, cause in [({"tolerance": -1}, "tolerance"), ({"runs": 1}, "runs"), ({"runs": 2.5}, "runs")]:
        with pytest.raises(ValueError, match=cause):
            game.check(profile, **arguments)
    with pytest.raises(ValueError, match="start must have shape"):
        game.solve(profile[:1])
