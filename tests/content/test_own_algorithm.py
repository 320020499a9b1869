"""The general path, for algorithms that a reader writes."""

import numpy as np
import pytest
from markets import THREE_USERS, CompiledEpsilonGreedy, EpsilonGreedy, MyHedge, gain_of, general, market, random_profile

from companion import content, nash


def test_a_hand_written_hedge_agrees_with_the_built_in_one():
    setting = market(**THREE_USERS, horizon=5)
    mine, built_in = content.Game(setting, MyHedge(0.7, 0.1)), content.Game(setting, content.LinHedge(0.7, 0.1))
    profile = random_profile(setting, 0)
    histories = [game.simulate(profile, runs=20, rng=0) for game in (mine, built_in)]
    assert np.array_equal(histories[0].recommended, histories[1].recommended)
    assert mine.payoffs(profile).mean == pytest.approx(built_in.payoffs(profile).mean)
    assert mine.check(profile).gain == pytest.approx(built_in.check(profile).gain, abs=1e-7)
    assert mine.solve().profile == pytest.approx(built_in.solve().profile, abs=1e-5)


def test_the_general_check_finds_the_deviation_from_a_failing_candidate():
    candidate = content.bounds.symmetric_candidate(content.Game(market(), content.LinHedge(2, 0.1)))
    assert content.Game(market(), MyHedge(2, 0.1)).check(candidate).gain == pytest.approx(2.587862, abs=1e-5)


def test_the_general_solver_finds_a_threshold():
    game = content.Game(market(horizon=4), general(content.PunishHedge(0.6, 0.1, 0.1)))
    assert game.solve().profile[:, :, 0] == pytest.approx(np.array([[0.6, 0.6, 0.6, 0]] * 2), abs=1e-5)


@pytest.mark.slow
def test_the_general_solver_finds_a_simulated_equilibrium():
    setting, algorithm = market(horizon=15), content.LinEXP3(0.25, 0.1)
    found = content.Game(setting, general(algorithm, compiled=True)).solve(rng=0, runs=1000)
    assert found.check.evidence == "statistical"
    assert found.profile == pytest.approx(content.Game(setting, algorithm).solve(rng=0).profile, abs=0.02)


def test_epsilon_greedy_by_hand():
    game = content.Game(market(horizon=2), EpsilonGreedy(0.2))
    # Producer 0 leads after being drawn, and ties otherwise.
    assert game.shares([[[0.5], [0]], [[0], [0]]]).mean[0] == pytest.approx([0.5, 0.5 * 0.9 + 0.5 * 0.5])


@pytest.mark.parametrize("horizon", [4, 20])
def test_under_epsilon_greedy_a_little_effort_beats_none(horizon):
    game = content.Game(market(horizon=horizon), CompiledEpsilonGreedy(0.2))
    check = game.check(idle := np.zeros(game.market.shape), runs=500, rng=0)
    assert not check.holds
    plain = gain_of(game, idle, check.player, check.deviation, runs=2000, rng=1)
    assert plain == pytest.approx(check.gain, rel=0.15)


def test_epsilon_greedy_has_no_pure_equilibrium_and_its_ties_rule_out_a_short_mixture():
    with pytest.raises(nash.NoEquilibriumFound) as failure:
        content.Game(market(horizon=3), EpsilonGreedy(0.2)).solve()
    assert failure.value.check.gain > 0.01


def test_noise_reaches_the_algorithm_but_not_the_user():
    noisy = EpsilonGreedy(0.2)
    noisy.noise = 0.5
    game = content.Game(market(horizon=2), noisy)
    profile = [[[0.5], [0]], [[0], [0]]]
    share = game.shares(profile, runs=4000, rng=0)[0, 1]
    below_zero = 0.158655  # a standard normal's chance of falling below -1
    assert share.mean == pytest.approx(0.5 * (0.9 - 0.8 * below_zero) + 0.5 * 0.5, abs=5 * share.stderr)
    assert set(game.simulate(profile, runs=20, rng=0).rewards.ravel()) == {0, 0.5}


@pytest.mark.parametrize("chances", [[0.7, 0.7], [1.0], [np.nan, 0], [-0.1, 1]])
def test_chances_that_are_not_chances_are_refused(chances):
    class Broken(MyHedge):
        @staticmethod
        def choose(state, round, user):
            return np.array(chances)

    with pytest.raises(ValueError, match="choose must return"):
        content.Game(market(), Broken(1, 0)).payoffs(np.zeros((2, 10, 1)))


def test_a_search_that_would_take_hours_is_refused():
    game = content.Game(market(horizon=5000), MyHedge(0.1, 0.1))
    with pytest.raises(ValueError, match="compiled = True"):
        game.solve()


def test_a_method_that_takes_self_is_refused():
    class Forgetful(MyHedge):
        def observe(self, state, round, content):
            pass

    with pytest.raises(ValueError, match="observe must be a @staticmethod"):
        content.Game(market(), Forgetful(1, 0))


def test_chances_may_come_as_a_list():
    class Uniform(EpsilonGreedy):
        @staticmethod
        def choose(state, round, user):
            return [0.5, 0.5]

    game = content.Game(market(horizon=3), Uniform(0))
    assert game.shares(np.zeros((2, 3, 1))).mean == pytest.approx(0.5)
    assert set(game.simulate(np.zeros((2, 3, 1)), runs=20, rng=0).recommended.ravel()) == {0, 1}
