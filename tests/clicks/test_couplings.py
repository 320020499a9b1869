"""The two couplings behind the screening theorem, run by run, each beside a case in which its claim must fail."""

from dataclasses import replace
from functools import cache
from itertools import count

import numpy as np
import pytest

from companion import clicks
from companion.estimate import Estimate

# The exempt arm. Rewards have a density, so that no tie makes the rivals' order depend on the round's own draw.

SMOOTH = clicks.Market(
    [0.45, 0.4, 0.35], 700, clicks.Quadratic(5), rewards=lambda value, size, rng: 2 * value * rng.random(size)
)


class Exempt(clicks.LikelihoodScreening):
    """Arm 0 is never screened."""

    compiled = False

    @staticmethod
    def update(state, round, arm, clicked, reward):
        (clicks.LikelihoodScreening if arm else clicks.UCB).update(state, round, arm, clicked, reward)


class Real(clicks.LikelihoodScreening):
    compiled = False


class Collective(Real):
    """Not a screen in the theorem's sense: arm 1 leaves with arm 0, whatever its own record."""

    @staticmethod
    def update(state, round, arm, clicked, reward):
        Real.update(state, round, arm, clicked, reward)
        if state.indices[0] == -np.inf:
            state.indices[1] = -np.inf


def shown(mechanism, rates):
    """The arm shown in each round of some runs. The seed fixes every arm's clicks and rewards in advance."""
    return clicks.Game(SMOOTH, mechanism).simulate(rates, runs=4, rng=0).arms


def rivals_keep_their_sequence(real, exempt):
    """Whether the rivals' pulls in the exempt run are how theirs begin in a real run with no fallback."""
    with_exempt, with_real = exempt[exempt > 0], real[real > 0]
    return np.array_equal(with_exempt, with_real[: len(with_exempt)])


@pytest.mark.parametrize("rates", [[1, 0.44, 0.385], [1, 0.9, 0.8], [0.05, 1, 0.6], [0.495, 1, 1]], ids=str)
def test_exemption_only_interrupts_the_rivals(rates):
    runs = (shown(rule, rates) for rule in (Real(fallback="nothing", floor=0.3), Exempt(floor=0.3)))
    for real, exempt in zip(*runs, strict=True):
        last = np.flatnonzero(real == 0)[-1]
        assert np.array_equal(real[: last + 1], exempt[: last + 1])
        assert rivals_keep_their_sequence(real, exempt)
        forfeited, fallback = (exempt == 0).sum() - (real == 0).sum(), (real == clicks.NOBODY).sum()
        assert fallback <= forfeited
        assert (forfeited == 0) == (rates[0] == 0.495)  # only the honest arm is never removed


def test_that_needs_each_arm_to_be_judged_by_its_own_record():
    runs = (shown(rule, [1, 0.44, 0.385]) for rule in (Collective(fallback="nothing"), Exempt()))
    assert not any(map(rivals_keep_their_sequence, *runs, strict=True))


# Exaggeration buys few clicks. This is the proof's own construction, and shares no code with the package.

HORIZON, VALUE, TARGET, RATE, RUNS = 60, 0.5, 0.5, 0.7, 1500


def indices(rng, length):
    """An arm's index after 0, 1, 2, ... clicks. Rewards are 0 or 1 and values equal, so ties are common."""
    clicked = np.arange(1, length)
    return [np.inf, *((rng.random(length - 1) < VALUE).cumsum() / clicked + np.sqrt(2 * np.log(HORIZON) / clicked))]


def walk(own, rival, coin, rate):
    """Yield the misses before each click, the rival's pulls so far and the round. The rival plays rate 1."""
    m = j = n = 0
    for round in count(1):
        if own[m] < rival[n] or (own[m] == rival[n] and coin("tie", m, j, n) < 0.5):
            n += 1
        elif coin("click", m, j) < rate:
            yield j, n, round
            m, j = m + 1, 0
        else:
            j += 1


def coupled_runs(rng):
    """One pair of runs on the same random numbers, at `RATE` and at `TARGET`."""
    own, rival, coin = indices(rng, 2 * HORIZON), indices(rng, 20 * HORIZON), cache(lambda *state: rng.random())
    high, low = (walk(own, rival, coin, rate) for rate in (RATE, TARGET))
    fast = []
    while (click := next(high))[2] <= HORIZON:
        fast.append(click)
    slow = [next(low) for _ in fast]
    lowest = int(np.argmin(own[: len(fast)]))
    return {
        "clicks": len(fast),
        "honest clicks": sum(round <= HORIZON for _, _, round in slow),
        "extra pulls": sum(j for j, _, _ in slow) - sum(j for j, _, _ in fast),
        "lost": slow[lowest][0] != fast[lowest][0],
        "extra rival pulls": slow[-1][1] - fast[-1][1],
    }


@pytest.fixture(scope="module")
def pairs():
    rng = np.random.default_rng(0)
    runs = [coupled_runs(rng) for _ in range(RUNS)]
    return {name: np.array([run[name] for run in runs]) for name in runs[0]}


def has_mean(samples, mean):
    estimate = Estimate.of(1.0 * samples)
    return abs(estimate.mean - mean) < 4 * estimate.stderr


def test_each_coupled_run_is_a_run_of_the_game(pairs):
    game = clicks.Game(clicks.Market([VALUE, VALUE], HORIZON, clicks.Kinked(1)), clicks.UCB())
    expected = game.payoff_curve([TARGET, 1], 0, [RATE, TARGET], runs=50_000, rng=0).mean
    assert has_mean(pairs["clicks"], expected[0])
    assert has_mean(pairs["honest clicks"], expected[1])


def test_the_rivals_get_further_only_if_the_click_at_the_lowest_index_is_lost(pairs):
    kept = ~pairs["lost"]
    assert (pairs["extra rival pulls"][kept] == 0).all()
    assert (pairs["clicks"] - pairs["honest clicks"] <= pairs["extra pulls"])[kept].all()
    assert (pairs["extra rival pulls"][~kept] > 0).any()  # so the proof cannot do without its second case


def test_lost_clicks_are_as_rare_and_as_cheap_as_the_proof_says(pairs):
    share = (RATE - TARGET) / RATE
    assert has_mean(pairs["lost"], share)
    assert has_mean(pairs["extra pulls"] - pairs["clicks"] * share / TARGET, 0)


class PerPull(clicks.UCB):
    """Ranks by reward per pull, so that a higher rate raises the index."""

    compiled = False

    @staticmethod
    def update(state, round, arm, clicked, reward):
        clicks.UCB.update(state, round, arm, True, reward)


def test_exaggeration_buys_few_clicks_only_because_the_index_ignores_misses():
    market = replace(SMOOTH, values=[1, 1, 1, 1], horizon=4000, utility=clicks.Kinked(0.9), rewards=None)
    limit = 2 * market.horizon * 0.1 / 0.9
    for mechanism, within in ((clicks.UCB(), True), (PerPull(), False)):
        honest, exaggerating = (
            clicks.Game(market, mechanism).payoff_curve(market.targets, 0, [0.9, 1], runs=4, rng=0).mean
        )
        assert (0 < exaggerating - honest <= limit) == within
