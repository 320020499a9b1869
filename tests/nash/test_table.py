"""The table of payoffs, and the draws that it is made of, each against listing every pure profile."""

from math import comb, prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.nash.draws import picked, rival_draws, stand_ins
from companion.nash.mixing import Classes, Mixture
from companion.nash.table import Table

KINDS = st.sampled_from([[0, 0], [0, 1], [0, 0, 0], [0, 1, 0], [0, 1, 1], [0, 1, 2], [0, 1, 0, 1]])
SEEDS = st.integers(0, 2**32 - 1)


def contest(kinds, profiles):
    strengths = np.exp(profiles * (1 + np.array(kinds)))
    return strengths / strengths.sum(axis=-1, keepdims=True) - profiles**2


def random_mixtures(classes, rng):
    return [
        Mixture(rng.random(count), rng.dirichlet(np.ones(count))) for count in rng.integers(1, 4, len(classes.sizes))
    ]


def plain_payoff(kinds, profile, player, strategy):
    return sum(chance * contest(kinds, pure)[player] for chance, pure in profile.replacing(player, strategy).outcomes())


@settings(max_examples=25)
@given(KINDS, SEEDS)
def test_payoffs_and_slopes_are_right_after_the_lists_change(kinds, seed):
    rng, classes, played = np.random.default_rng(seed), Classes(kinds), []
    table = Table(classes, lambda profiles: played.append(len(profiles)) or contest(kinds, profiles))
    mixtures = random_mixtures(classes, rng)
    table.restrict([np.append(rng.random(), each.strategies[:0:-1]) for each in mixtures])
    played.clear()
    game, profile = table.restrict([each.strategies for each in mixtures]), classes.profile(mixtures)

    def multisets(missing):
        pairs = zip(mixtures, classes.sizes, strict=True)
        return prod(comb(len(each.chances) - missing + size - 1, size) for each, size in pairs)

    assert sum(played) == multisets(0) - multisets(1)
    chances = np.concatenate([each.chances for each in mixtures])
    wanted = [
        plain_payoff(kinds, profile, first, each) for first in classes.firsts for each in profile.strategies[first]
    ]
    assert game.payoffs(chances) == pytest.approx(wanted)
    step = 1e-5 * rng.normal(size=len(chances))
    change = (game.payoffs(chances + step) - game.payoffs(chances - step)) / 2
    assert game.slopes(chances) @ step == pytest.approx(change, abs=1e-11)


@settings(max_examples=25)
@given(KINDS, SEEDS)
def test_merged_draws_give_the_same_payoff(kinds, seed):
    rng, classes = np.random.default_rng(seed), Classes(kinds)
    profile, player = classes.profile(random_mixtures(classes, rng)), int(rng.integers(len(kinds)))
    chances, picks = rival_draws(profile, player, classes.places)
    payoff = chances @ contest(kinds, picked(profile.strategies, picks))[:, player]
    assert payoff == pytest.approx(plain_payoff(kinds, profile, player, profile.strategies[player][0]))


@settings(max_examples=25)
@given(SEEDS)
def test_a_few_draws_stand_in_for_all_even_between_the_known_strategies(seed):
    rng = np.random.default_rng(seed)
    rivals, chances = np.exp(4 * rng.random((300, 2))).sum(axis=1), rng.dirichlet(np.ones(300))
    shares = 1 / (1 + np.exp(-4 * np.linspace(0, 1, 29))[:, None] * rivals)
    weights = stand_ins(chances, shares[::2], 12)
    assert weights.min() >= 0
    assert np.count_nonzero(weights) <= 12
    assert shares @ weights == pytest.approx(shares @ chances, abs=1e-5)


def test_stand_ins_cope_with_payoffs_that_no_draw_changes():
    assert stand_ins(np.full(20, 0.05), np.zeros((3, 20)), 5).sum() == pytest.approx(1)
