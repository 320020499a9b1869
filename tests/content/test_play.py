"""Every shortcut for payoffs, welfare and simulation against the general path."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import THREE_USERS, general, market, markets, random_profile, seeds

from companion import content, learning, nash

estimators = st.sampled_from(["linear", "tabular"])


def assert_same_expectations(game, profile):
    plain = content.Game(game.market, general(game.algorithm))
    for call in ("payoffs", "shares", "welfare", "average_welfare"):
        fast, slow = getattr(game, call)(profile), getattr(plain, call)(profile)
        assert fast.exact
        assert slow.exact
        assert fast.mean == pytest.approx(slow.mean, abs=1e-10)


def test_two_rounds_by_hand():
    game = content.Game(market(horizon=2), content.LinHedge(np.log(3), 0.2))
    profile = [[[1], [0.5]], [[0], [0]]]
    assert game.payoffs(profile).mean == pytest.approx([0.9 * (0.5 - 1) + 0.81 * (0.7 - 0.25), 0.45 + 0.81 * 0.3])
    assert game.welfare(profile).mean == pytest.approx([0.5, 0.35])
    assert game.average_welfare(profile).mean == pytest.approx(0.5)


@given(markets(), seeds, st.floats(0, 5))
def test_hedge(market, seed, scale):
    algorithm = content.LinHedge(learning.decaying_rates(market.horizon, scale), 0.1)
    assert_same_expectations(content.Game(market, algorithm), random_profile(market, seed))


def test_hedge_with_more_users_than_one_chunk_holds(monkeypatch):
    monkeypatch.setattr("companion.content.contest.expect.CHUNK_ENTRIES", 5)
    game = content.Game(market(**THREE_USERS), content.LinHedge(1, 0.1))
    assert_same_expectations(game, random_profile(game.market, 0))


@given(markets(producers=(1, 3), horizon=(1, 3)), seeds, estimators)
def test_exp3_exactly(market, seed, estimator):
    algorithm = content.LinEXP3(learning.decaying_rates(market.horizon, 2), 0.1, estimator)
    assert_same_expectations(content.Game(market, algorithm), random_profile(market, seed))


@given(markets(), seeds)
def test_punishments(market, seed):
    rng = np.random.default_rng(seed)
    direction = content.PunishLinDirectionHedge(0.2, rng.random(market.dimensions), 1.5, 0.1)
    along = rng.random((*market.shape[:2], 1)) * direction.direction
    assert_same_expectations(content.Game(market, direction), along)
    criteria = rng.choice([0, 0.1, 0.2], (market.producers, market.dimensions))
    assert_same_expectations(content.Game(market, content.PunishUserUtility(criteria)), random_profile(market, seed))


@given(markets(horizon=(20, 30)), seeds, estimators)
def test_exp3_runs_are_the_general_loops(market, seed, estimator):
    algorithm, profile = content.LinEXP3(0.7, 0.1, estimator), random_profile(market, seed)
    games = content.Game(market, algorithm), content.Game(market, general(algorithm))
    fast, slow = (game.simulate(profile, runs=3, rng=seed) for game in games)
    assert np.array_equal(fast.users, slow.users)
    assert np.array_equal(fast.recommended, slow.recommended)
    assert fast.rewards == pytest.approx(slow.rewards)
    fast, slow = (game.payoffs(profile, runs=3, rng=seed) for game in games)
    assert fast.mean == pytest.approx(slow.mean)
    assert fast.stderr == pytest.approx(slow.stderr, abs=1e-9)


@pytest.mark.parametrize("algorithm", [content.LinHedge(0.7, 0.1), content.LinEXP3(0.7, 0.1)])
def test_compiling_changes_nothing(algorithm):
    setting = market(**THREE_USERS, producers=3, horizon=30)
    games = (content.Game(setting, general(algorithm, compiled)) for compiled in (False, True))
    plain, fast = (game.simulate(random_profile(setting, 0), runs=20, rng=0) for game in games)
    assert np.array_equal(plain.recommended, fast.recommended)


@pytest.mark.parametrize(
    "algorithm",
    [content.LinHedge(2, 0.1), content.LinEXP3(2, 0.1), content.PunishUserUtility([[0.2, 0], [0, 0.2]])],
)
def test_simulation_agrees_with_exact_values(algorithm):
    game = content.Game(market(**THREE_USERS, horizon=4), algorithm)
    strategies = [random_profile(game.market, seed) for seed in (1, 2)]
    mixed = nash.MixedProfile(strategies, [[0.3, 0.7], [0.6, 0.4]])
    history = game.simulate(mixed, runs=2400, rng=0)
    assert history.rewards.mean(axis=0) == pytest.approx(game.welfare(mixed).mean, abs=5 * 0.3 / 49)
    assert (history.recommended == 1).mean(axis=0) == pytest.approx(game.shares(mixed).mean[1], abs=5 * 0.5 / 49)
    assert (history.users == 0).mean() == pytest.approx(0.5, abs=5 * 0.5 / 98)


def test_standard_errors_match_the_spread_between_seeds():
    game = content.Game(market(**THREE_USERS, horizon=20), content.LinEXP3(1, 0.1))
    profile = random_profile(game.market, 0)
    for call, entry in (("payoffs", 0), ("welfare", 9), ("average_welfare", ()), ("shares", (1, 9))):
        estimates = [getattr(game, call)(profile, runs=200, rng=seed)[entry] for seed in range(200)]
        spread = np.std([estimate.mean for estimate in estimates])
        assert np.mean([estimate.stderr for estimate in estimates]) == pytest.approx(spread, rel=0.25)


def test_with_everyone_removed_nobody_is_recommended():
    game = content.Game(market(horizon=3), content.PunishHedge(0.5, 0.1, 0.1))
    history = game.simulate(np.full((2, 3, 1), 0.4), runs=5, rng=0)
    assert (history.recommended[:, 1:] == -1).all()
    assert (history.rewards == [0.4, 0, 0]).all()


@given(st.floats(1e-6, 100), seeds)
def test_rounding_punishes_no_compliant_content(threshold, seed):
    direction = np.random.default_rng(seed).random(3)
    setting = market(np.eye(3), horizon=2)
    made = np.broadcast_to(threshold * direction / np.linalg.norm(direction), setting.shape)
    for algorithm in (
        content.PunishLinDirectionHedge(threshold, direction, 1, 0.1),
        content.PunishUserUtility(made[:, 0] / 3 * 3),
    ):
        assert content.Game(setting, algorithm).shares(made).mean == pytest.approx(0.5)


@pytest.mark.parametrize("estimator", ["linear", "tabular"])
@pytest.mark.parametrize(("horizon", "rate"), [(1_000_000, 1.0), (50, 1e300), (3, 1e300), (50, 0)])
def test_exp3_stays_finite(estimator, horizon, rate):
    game = content.Game(market(**THREE_USERS, horizon=horizon), content.LinEXP3(rate, 0.1, estimator))
    with np.errstate(all="raise"):
        shares = game.shares(random_profile(game.market, 0), runs=2, rng=0).mean
    assert np.abs(shares.sum(axis=0) - 1).max() < 1e-9
    assert shares.min() >= 0.05 - 1e-9
