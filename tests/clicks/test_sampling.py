"""The block shortcut against the loop, and the compiled loop against the plain one, run for run."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import clicks, nash
from companion.clicks.play import leaders
from companion.clicks.play.sampling import Simulator
from companion.inspecting import declared_shortcuts
from companion.results.tables import clicks_rare

QUADRATIC = clicks.Quadratic(5)
LEARNERS = [clicks.UCB(), clicks.UCBS(0.1, "nothing"), clicks.LikelihoodScreening(fallback="nothing")]
THRIFTY = [
    clicks.UCB(index="moss"),
    clicks.UCB(fine=3),
    clicks.UCBS(0.1, "nothing", index="moss", fine=1, floor=0.2),
    clicks.LikelihoodScreening(fallback="nothing", index="moss", fine=0.25),
]
HUMP = clicks.Market([0.8, 0.6, 0.5], 3000, QUADRATIC, target=lambda value: 3 * value * (1 - value))
chances = st.sampled_from([0.0, 0.01, 0.3, 0.5, 0.55, 0.75, 0.9, 1.0])


def through_the_loop(mechanism, compiled=True):
    return type("Subclass", (type(mechanism),), {"compiled": compiled})(**vars(mechanism))


def beta_rewards(value, size, rng):
    return rng.beta(4 * value, 4 * (1 - value), size)


def both_ways(market, mechanism, rates, runs, seed=0):
    profile = nash.MixedProfile.certain(np.array(rates))
    moves = np.repeat(range(market.arms), 4), np.clip([[0, s - 0.02, s + 0.02, 1] for s in rates], 0, 1).ravel()
    rules = mechanism, through_the_loop(mechanism)
    pair = [Simulator(market, rule, declared_shortcuts(rule, market, clicks.Shortcuts())) for rule in rules]
    assert [each.shortcuts.play is not None for each in pair] == [True, False]
    found = [each.sample(profile, runs, seed, *moves) for each in pair]
    return [each._replace(rewards=None) for each in found]  # only the shortcut keeps those


@pytest.mark.parametrize("mechanism", LEARNERS + THRIFTY, ids=repr)
@settings(max_examples=100)
@given(st.lists(st.tuples(chances, chances), min_size=1, max_size=6), st.sampled_from([1, 2, 7, 60, 500, 4000]))
def test_the_shortcut_replays_the_loop(mechanism, arms, horizon):
    values, rates = zip(*arms, strict=True)
    np.testing.assert_equal(*both_ways(clicks.Market(values, horizon, QUADRATIC), mechanism, rates, 3, horizon))


@pytest.mark.parametrize("mechanism", LEARNERS + THRIFTY, ids=repr)
def test_the_shortcut_replays_long_runs_and_curved_targets(mechanism):
    long = clicks.Market([0.75, 0.725, 0.7], 50_000, QUADRATIC)
    np.testing.assert_equal(*both_ways(long, mechanism, [0.85, 0.85, 0.85], 5))
    np.testing.assert_equal(*both_ways(HUMP, mechanism, HUMP.targets + 0.15, 5))


@pytest.mark.parametrize("index", ["ucb", "moss"])
def test_the_shortcut_replays_rare_clicks(index):
    rare, mechanism = clicks_rare.market(0.01, 400_000), clicks.LikelihoodScreening(fallback="nothing", index=index)
    np.testing.assert_equal(*both_ways(rare, mechanism, 1.2 * rare.targets, 2))


def test_a_leader_that_is_looked_at_after_every_pull_still_finishes():
    """Thousands of leaps in a row succeed, and the reach must not grow without limit."""
    perfect = clicks.Market([1, 0.99], 60_000, QUADRATIC)
    np.testing.assert_equal(*both_ways(perfect, THRIFTY[-1], [0.9999, 0.99], 2))


@given(st.lists(st.sampled_from([-np.inf, 0.0, 1.0, 2.0, 3.0, np.inf]), min_size=40, max_size=80), st.integers(1, 12))
def test_keeping_the_leaders_chooses_what_a_full_search_does(new_scores, arms):
    scores, kept = np.full(arms, np.inf), leaders.no_leaders(arms)
    for score, draw in zip(new_scores, np.random.default_rng(arms).random(80), strict=False):
        arm = leaders.leader(kept, scores, draw)
        assert arm == clicks.best_arm(scores, draw)
        changed = arm if 0.1 < draw < 0.9 else (arm + 1) % arms
        leaders.note_change(kept, changed)
        scores[changed] = score


def test_the_shortcut_gives_the_uniform_fallback_its_expectation():
    short, plain = both_ways(clicks.Market([0.3, 0.25], 3000, QUADRATIC), clicks.UCBS(), [0.9, 0.7], 200)
    for errors in (short.clicks - plain.clicks, short.moved_clicks - plain.moved_clicks):
        assert errors.any()
        assert np.all(np.abs(errors.mean(axis=0)) <= 5 * errors.std(axis=0) / np.sqrt(200))


@pytest.mark.parametrize("rewards", [None, beta_rewards])
@pytest.mark.parametrize("mechanism", LEARNERS)
def test_the_loop_gives_the_same_run_compiled_or_not(mechanism, rewards):
    market = clicks.Market([0.6, 0.6, 0.3], 5000, QUADRATIC, rewards=rewards)
    games = [clicks.Game(market, through_the_loop(mechanism, compiled)) for compiled in (True, False)]
    np.testing.assert_equal(*(vars(game.simulate([0.7, 0.9, 1.0], rng=0)) for game in games))


def test_a_samplers_rewards_are_fresh_and_do_not_depend_on_the_rates():
    game = clicks.Game(clicks.Market([0.6, 0.3], 20_000, QUADRATIC, rewards=beta_rewards), clicks.UCB())
    runs = [game.simulate([rate, 0.5], rng=0) for rate in (0.5, 1.0)]
    few, many = (run.rewards[run.clicks & (run.arms == 0)] for run in runs)
    assert len(np.unique(many)) == len(many) > len(few) > 5000
    assert np.array_equal(few, many[: len(few)])
    assert many.mean() == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize("mechanism", [LEARNERS[1], through_the_loop(LEARNERS[1])])
def test_memory_does_not_grow_with_the_horizon(mechanism):
    peaks = []
    for horizon in (1000, 1000, 1_000_000):
        game = clicks.Game(clicks.Market([0.7, 0.6], horizon, QUADRATIC), mechanism)
        tracemalloc.start()
        game.regret(game.market.targets, runs=2, rng=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 10_000
