"""A rule that asks for `rng` gets seeded random numbers, in both games. Thompson sampling is the example."""

import random
from collections import defaultdict
from math import comb, exp, lgamma

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr

from companion import budgets, clicks, content, nash
from companion.content.play import evaluator
from companion.content.play.rounds import Draws

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

ARMS, RATES = clicks.Market([0.7, 0.4], 12, clicks.Quadratic(5)), [0.6, 0.9]
PRODUCERS = content.Market([[1]], producers=2, horizon=5, discount=0.9, cost_exponent=2)
POSTS = np.array([[0.9, 0.7, 0.8, 0.5, 0], [0.1, 0.4, 0.2, 0.3, 0]])[..., None]
STANDARD_ERRORS = 4
DICE = np.random.default_rng(0)
seeds = st.integers(0, 2**32)


class ArmsThompson(clicks.Mechanism):
    def start(self, market, rng):
        return np.ones((2, market.arms)), np.zeros(market.arms), rng

    @staticmethod
    def choose(state, round, draw):
        counts, samples, rng = state
        for arm in range(len(samples)):
            samples[arm] = rng.beta(counts[0, arm], counts[1, arm])  # noting these is no slip
        return clicks.best_arm(samples, draw)

    @staticmethod
    def update(state, round, arm, clicked, reward):
        state[0][0, arm] += reward
        state[0][1, arm] += clicked - reward


class ProducersThompson(content.Algorithm):
    def start(self, market, rng):
        return np.ones((2, market.producers)), rng

    @staticmethod
    def choose(state, round, user):
        counts, rng = state
        first = rng.beta(counts[0, 0], counts[1, 0]) > rng.beta(counts[0, 1], counts[1, 1])
        return np.array([1.0 * first, 1.0 - first])

    @staticmethod
    def update(state, round, user, producer, chance, reward):
        counts, rng = state
        counts[0 if rng.random() < reward else 1, producer] += 1


class Blurred(content.Algorithm):
    """Full information, and a single draw in each run: a head start for producer 0."""

    def start(self, market, rng):
        return (np.array([rng.normal(), 0]),)

    @staticmethod
    def choose(state, round, user):
        return 1.0 * (state[0] == state[0].max())

    @staticmethod
    def observe(state, round, posts):
        state[0][:] += posts[:, 0]


def game_with(base, **members):
    """A game under `base` with some members replaced."""
    rule = type("Mine", (base,), members)()
    return clicks.Game(ARMS, rule) if base is ArmsThompson else content.Game(PRODUCERS, rule)


def shown(game, rng, runs=20):
    if isinstance(game, clicks.Game):
        return game.simulate(RATES, runs=runs, rng=rng).arms
    return game.simulate(POSTS, runs=runs, rng=rng).recommended


def exact_thompson_shares(outcomes):
    """The chances of being shown, by following every posterior. `outcomes[t][i]` has i's chances of a 1 and a 0."""

    def log_beta(a, b):
        return lgamma(a) + lgamma(b) - lgamma(a + b)

    def first_wins(a, b, c, d):
        # The second sample's distribution function is a binomial tail, whose terms have beta integrals.
        n = c + d - 1
        return sum(comb(n, k) * exp(log_beta(a + k, b + n - k) - log_beta(a, b)) for k in range(c, n + 1))

    shares, posteriors = np.zeros((2, len(outcomes))), {(1, 1, 1, 1): 1.0}
    for round, chances in enumerate(outcomes):
        later = defaultdict(float)
        for counts, reach in posteriors.items():
            first = first_wins(*counts)
            for player, share in enumerate(reach * np.array([first, 1 - first])):
                shares[player, round] += share
                later[counts] += share * (1 - sum(chances[player]))
                for place, chance in enumerate(chances[player], 2 * player):
                    later[(*counts[:place], counts[place] + 1, *counts[place + 1 :])] += share * chance
        posteriors = later
    return shares


def exact_clicks(rates):
    chances = [(rate * value, rate * (1 - value)) for rate, value in zip(rates, ARMS.values, strict=True)]
    return exact_thompson_shares([chances] * ARMS.horizon).sum(axis=1) * rates


def exact_payoffs(posts):
    efforts = posts[..., 0]
    shares = exact_thompson_shares(np.stack([efforts.T, 1 - efforts.T], axis=-1))
    return (shares - efforts**2) @ 0.9 ** np.arange(1, PRODUCERS.horizon + 1)


def assert_near(estimate, truth):
    assert not estimate.exact
    assert (np.abs(estimate.mean - truth) <= STANDARD_ERRORS * estimate.stderr).all()


both_games = pytest.mark.parametrize("base", [ArmsThompson, ProducersThompson])


def test_thompson_sampling_among_arms_has_the_exact_payoffs():
    assert_near(game_with(ArmsThompson).payoffs(RATES, runs=4000, rng=0), exact_clicks(RATES))


def test_thompson_sampling_among_producers_has_the_exact_payoffs():
    """The game is short enough for its histories to be enumerated, were the rule not random."""
    assert_near(game_with(ProducersThompson).payoffs(POSTS, runs=4000, rng=0), exact_payoffs(POSTS))


def test_full_information_is_simulated_too():
    leads = np.cumsum([0, *(POSTS[0] - POSTS[1])[:-1, 0]])
    assert_near(game_with(Blurred).shares(POSTS, runs=3000, rng=0)[0], ndtr(leads))


def test_a_check_among_arms_finds_a_true_gain():
    check = game_with(ArmsThompson).check(RATES, runs=40, rng=0)
    moved = np.where(np.arange(2) == check.player, check.deviation, RATES)
    assert not check.holds
    assert check.evidence == "statistical"
    assert abs(check.gain - (exact_clicks(moved) - exact_clicks(RATES))[check.player]) <= check.margin


def test_a_check_among_producers_finds_a_true_gain():
    game = game_with(ProducersThompson, shortcuts=lambda self, market: content.Shortcuts(smooth=True, symmetric=True))
    profile = np.full(PRODUCERS.shape, 0.6)
    check, moved = game.check(profile, runs=100, rng=0), profile.copy()
    moved[check.player] = check.deviation
    assert not check.holds
    assert check.evidence == "statistical"
    assert abs(check.gain - (exact_payoffs(moved) - exact_payoffs(profile))[check.player]) <= check.margin


@both_games
def test_compiling_changes_nothing(base):
    assert np.array_equal(shown(game_with(base, compiled=True), 0, runs=200), shown(game_with(base), 0, runs=200))


@both_games
@settings(max_examples=5)
@given(seed=seeds)
def test_each_run_has_its_own_stream_whatever_the_batches(base, seed):
    firsts = []

    def start(self, market, rng):
        firsts.append(rng.random())
        return base.start(self, market, rng)

    def streams(seed):
        firsts.clear()
        game.payoffs(RATES if base is ArmsThompson else POSTS, runs=10, rng=seed)
        return list(firsts)

    game = game_with(base, start=start)
    usual = streams(seed)
    assert len({*usual, *streams(seed + 1)}) == 20
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluator, "WIDEST_BATCH", 3)
        patch.setattr(budgets, "ARMS_BATCH", nash.Budget(1, least=3, most=3))
        assert streams(seed) == usual


def test_an_arms_deviation_meets_the_same_luck():
    game = game_with(ArmsThompson)
    curve = game.payoff_curve(RATES, 0, [RATES[0], RATES[0] + 1e-9], runs=50, rng=0).mean
    assert curve[0] == curve[1]


def test_a_producers_deviation_meets_the_same_luck_in_any_selection_of_runs():
    player = game_with(ProducersThompson).solver().evaluator
    draws, rows = next(player.draws(50, np.random.default_rng(0))), np.arange(50) % 3 == 1
    some = player.play(POSTS + 1e-9, Draws(draws.uniform[rows], draws.noise[rows]))
    assert np.array_equal(some.recommended, player.play(POSTS, draws).recommended[rows])


def test_the_generator_knows_nothing_of_who_arrives():
    market = content.Market(np.eye(2), producers=2, horizon=2, discount=0.9, cost_exponent=2)
    played = content.Game(market, Blurred()).simulate(np.zeros(market.shape), runs=2000, rng=0)
    assert abs(np.corrcoef(played.users[:, 0], played.recommended[:, 0])[0, 1]) < STANDARD_ERRORS / np.sqrt(2000)


def test_an_oracle_may_ask():
    def start_knowing(self, market, rates, rng):
        return ArmsThompson.start(self, market, rng)

    oracle = game_with(ArmsThompson, start=lambda self, market: None, start_knowing=start_knowing)
    assert oracle.mechanism.asks_for_rng
    assert np.array_equal(shown(oracle, 0), shown(game_with(ArmsThompson), 0))


@both_games
def test_the_generators_offspring_are_seeded_too(base):
    game = game_with(base, start=lambda self, market, rng: base.start(self, market, rng.spawn(1)[0]))
    assert np.array_equal(shown(game, 0), shown(game, 0))


@both_games
@pytest.mark.parametrize("asks", [False, True])
@pytest.mark.parametrize(
    "other", [lambda: np.random, lambda: DICE, np.random.default_rng, lambda: np.random.default_rng(0)]
)
def test_any_other_generator_is_refused_and_the_error_says_how_to_ask(base, asks, other):
    def start(self, market):
        return base.start(self, market, other())

    with pytest.raises(ValueError, match=r"random numbers of its own.*def start\(self, market, rng\)"):
        game_with(base, start=(lambda self, market, rng: start(self, market)) if asks else start)


@both_games
def test_a_global_draw_beside_rng_is_refused(base):
    def choose(state, *rest):
        random.random()
        return base.choose(state, *rest)

    with pytest.raises(ValueError, match="random numbers of its own"):
        game_with(base, choose=staticmethod(choose))


@both_games
def test_another_name_for_rng_is_explained(base):
    with pytest.raises(ValueError, match=r"start takes `generator`.*def start\(self, market, rng\)"):
        game_with(base, start=lambda self, market, generator: None)


@both_games
def test_learning_in_choose_is_still_a_slip(base):
    def choose(state, *rest):
        state[0][0, 0] += 1
        return base.choose(state, *rest)

    with pytest.raises(ValueError, match=r"choose change[sd] the state"):
        game_with(base, choose=staticmethod(choose))


@both_games
def test_drawing_is_not_taken_for_reacting(base):
    with pytest.warns(UserWarning, match="never reacted"):
        game_with(base, update=staticmethod(lambda *arguments: None))


def test_a_declared_expectation_is_compared_with_many_draws():
    def declaring(head_start):
        def expect(profile):
            first = ndtr(np.cumsum([0, *(profile[0] - profile[1])[:-1, 0]]) + head_start)
            shares = np.column_stack([first, 1 - first])
            return shares, (shares * profile[..., 0].T).sum(axis=1)

        return game_with(Blurred, shortcuts=lambda self, market: content.Shortcuts(expect=expect))

    assert declaring(0).payoffs(POSTS).exact
    with pytest.raises(ValueError, match="declares `expect`"):
        declaring(1)
