"""Default tolerances follow what each producer has at stake."""

import numpy as np
import pytest
from markets import THREE_USERS, MyHedge, general, market

from companion import content, nash
from companion.content.rules.evidence_solve import SmoothScreen
from companion.content.solver import Solver

GAMES = {
    "LinHedge, very slow": (market(**THREE_USERS), content.LinHedge(1e-4, 0.1)),
    "LinHedge, nearly linear cost": (market(cost_exponent=1.2), content.LinHedge(0.05, 0.1)),
    "own, very slow": (market(horizon=4), MyHedge(1e-3, 0.1)),
    "LinEXP3, exact": (market(horizon=4), content.LinEXP3(1e-3, 0.1)),
    "LinEXP3": (market(np.eye(3), producers=5, discount=0.8), content.LinEXP3(0.05, 0.1)),
    "LinEXP3, flat cost": (market(np.eye(2), horizon=20, cost_exponent=1.3), content.LinEXP3(0.05, 0.1)),
    "LinEXP3, steep cost": (market(horizon=20, cost_exponent=8), content.LinEXP3(0.05, 0.1)),
    "SpotCheck": (market(), content.SpotCheck(-0.75, 0.2)),
    "EvidenceScreen": (market(producers=5, horizon=30), content.EvidenceScreen(0.145, 0.143, 0.05)),
}


@pytest.mark.parametrize("name", GAMES)
def test_an_equilibrium_a_fifth_off_does_not_hold(name):
    game = content.Game(*GAMES[name])
    profile = game.solve(rng=0).profile
    assert not game.check(0.8 * profile, rng=1)
    assert not game.check(1.2 * profile, rng=1)


def test_few_runs_do_not_let_a_profile_a_fifth_off_hold():
    game = content.Game(*GAMES["LinEXP3"])
    profile = game.solve(rng=0).profile
    assert not any(game.check(scale * profile, runs=50, rng=seed) for scale in (0.8, 1.2) for seed in range(5))


class Favouring(MyHedge):
    """Producer 1's content counts for a ten-thousandth of producer 0's."""

    @staticmethod
    def observe(state, round, content):
        state[1][:] += state[0] @ content.T * [1, 1e-4]


def test_a_producer_who_spends_little_is_held_to_their_own_stakes():
    game = content.Game(market(horizon=3), Favouring(0.5, 0.1))
    profile = game.solve().profile
    check = game.check(profile * [[[1]], [[1.2]]])
    assert (check.holds, check.player) == (False, 1)
    assert check.gain < 1e-9


@pytest.mark.parametrize("difference", [0, 1e-9])
def test_a_mixture_of_near_copies_is_judged_as_pure(difference):
    game = content.Game(market(), content.LinHedge(0.3, 0.1))
    strategy = 0.99 * game.solve().profile[0]
    check = game.check(nash.MixedProfile([[strategy, strategy + difference]] * 2, [[0.5, 0.5]] * 2))
    assert check.gain < 1e-3
    assert (check.holds, check.tolerance) == (False, 1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_solve_spends_more_runs_when_it_is_only_undecided(seed, monkeypatch):
    checks, check = [], Solver.check

    def recorded(solver, profile, players, job):
        checks.append((job.runs, check(solver, profile, players, job)))
        return checks[-1][1]

    monkeypatch.setattr(Solver, "check", recorded)
    found = content.Game(market(horizon=20), content.LinEXP3(0.5, 0.1)).solve(runs=30, rng=seed, tolerance=5e-4)
    (first_runs, first), *_, (last_runs, _) = checks
    assert not first.holds
    assert last_runs >= 4 * first_runs
    assert found.check.bound <= 5e-4


@pytest.mark.parametrize("seed", range(12))
def test_an_evidence_screen_always_solves(seed):
    rng = np.random.default_rng(seed)
    setting = market(
        producers=rng.integers(1, 7),
        horizon=rng.integers(2, 31),
        discount=rng.uniform(0.7, 0.98),
        cost_exponent=rng.choice([1, 1.5, 2, 4]),
    )
    rule = content.EvidenceScreen(rng.uniform(0.05, 0.5), 10 ** rng.uniform(-2, -0.5), 10 ** rng.uniform(-3, 0))
    game = content.Game(setting, rule)
    profile = game.solve(rng=seed).profile
    plain = game.payoffs(profile, runs=4000, rng=0)[0]
    for other in (0 * profile, 0.5 * profile, 2 * profile, 0 * profile + rule.target):
        moved = game.payoffs(other, runs=4000, rng=0)[0]
        assert moved.mean <= plain.mean + 4 * np.hypot(plain.stderr, moved.stderr) + 1e-9


@pytest.mark.parametrize("noise", [0.02, 0.3])
def test_the_screens_smooth_runs_agree_with_plain_ones_and_with_their_own_gradient(noise):
    setting, rule = market(producers=3, horizon=12), content.EvidenceScreen(0.4, noise, 0.5)
    profile = np.random.default_rng(0).uniform(0.25, 0.45, setting.shape)
    screen = SmoothScreen(setting, rule.start(setting).floors, noise)
    draws = next(screen.draws(40_000, np.random.default_rng(0)))
    shares, benefits = screen.slope(profile[0], draws)
    plain = content.Game(setting, general(rule, compiled=True)).shares(profile, runs=20_000, rng=1)[0]
    assert np.all(np.abs(shares - plain.mean) <= 5 * plain.stderr + 1e-4)
    assert shares[-1] < 0.99 / 3
    for round in (0, 5):
        nudged = screen.slope(profile[0] + 1e-7 * (np.arange(12) == round)[:, None], draws)[0]
        slope = (nudged - shares)[round:] @ setting.discounts[: 12 - round] / 1e-7
        assert benefits[round, 0] == pytest.approx(slope, rel=1e-3)
