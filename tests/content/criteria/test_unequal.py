"""Criteria and welfare bounds when it matters which producer takes which users."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markets import market, seeds
from scipy.optimize import minimize

from companion import content
from companion.content import bounds
from companion.content.criteria import favourites, groups, optimal_criteria, partitions, patterns

ARC = np.array([[1, 0], [8 / 17, 15 / 17], [0, 1]])
scale_lists = st.lists(st.sampled_from([0.2, 1, 1.5, 6, 1e4]), min_size=2, max_size=4)


def random_market(seed, users, scales, cost_exponent=6):
    rng = np.random.default_rng(seed)
    tastes, weights = rng.dirichlet([0.2] * 4, users), rng.dirichlet([1] * users)
    return market(tastes, weights, producers=len(scales), cost_scale=scales, cost_exponent=cost_exponent)


def assert_feasible(setting, criteria):
    costs = setting.cost_scales * np.linalg.norm(criteria.vectors, axis=1) ** setting.cost_exponent
    assert np.all(costs <= setting.discount * setting.weights @ favourites(setting.users, criteria.vectors))
    assert criteria.welfare == pytest.approx(setting.weights @ (setting.users @ criteria.vectors.T).max(axis=1))


def test_the_cheaper_producer_takes_the_larger_audience():
    criteria = optimal_criteria(market(np.eye(2), [3, 1], producers=3, cost_exponent=6, cost_scale=[2, 5, 1]))
    np.testing.assert_allclose(criteria.vectors**6, [[0, 0.225 / 2], [0, 0], [0.675, 0]], atol=1e-9)
    assert (criteria.served_by.tolist(), criteria.exact) == ([2, 0], True)


@given(seeds, scale_lists, st.sampled_from([1.5, 2, 3, 8]))
def test_both_bounds_against_every_assignment_of_users(seed, scales, c):
    setting = random_market(seed, 4, scales, c)
    arrivals = np.eye(len(scales))[list(product(range(len(scales)), repeat=4))] * setting.weights[:, None]
    worths = np.linalg.norm(np.einsum("aup,ud->apd", arrivals, setting.users), axis=2) * (0.9 / np.array(scales)) ** (
        1 / c
    )
    relaxed = (arrivals.sum(axis=1) ** (1 / c) * worths).sum(axis=1).max()
    assert bounds.relaxed_welfare(setting) == pytest.approx(relaxed)
    assert bounds.welfare_ceiling(setting) == pytest.approx(np.linalg.norm(worths, c / (c - 1), axis=1).max())
    criteria = optimal_criteria(setting)
    assert_feasible(setting, criteria)
    assert criteria.exact
    assert criteria.welfare <= relaxed + 1e-12


@pytest.mark.parametrize("fractions", [(1, 0.7, 0.2), (1, 1, 0.5), (1, 0.5, 0.5)])
def test_every_assignment_to_the_cheapest_comes_in_order(fractions):
    setting = random_market(0, 4, [1, 1, 1])
    audience, score = groups.Audience(setting.users, setting.weights), groups.Score(0.25, 1, fractions)
    worths = set()
    for labels in product(range(3), repeat=4):
        if len(set(labels)) == max(labels) + 1:
            mass, moments = audience.groups(np.array(labels))
            worths.add(round((mass**0.25 * np.linalg.norm(moments, axis=1)) @ fractions[: len(mass)], 11))
    ranked = [round(worth, 11) for worth, _ in partitions.ranked_partitions(audience, score, 3)]
    assert list(dict.fromkeys(ranked)) == sorted(worths, reverse=True)


def test_many_tied_assignments_are_not_all_opened(monkeypatch):
    popped, pop = [], partitions.heapq.heappop
    monkeypatch.setattr(partitions.heapq, "heappop", lambda queue: popped.append(1) or pop(queue))
    setting = market(np.eye(9), producers=9, cost_exponent=10, cost_scale=[1] * 8 + [2])
    assert bounds.relaxed_welfare(setting) == pytest.approx(0.1**0.1 * (8 + 2**-0.1) / 9)
    assert len(popped) == 9


def primal_value(setting, pattern):
    arrivals = setting.weights[:, None] * pattern / pattern.sum(axis=1, keepdims=True)
    squared_lengths = (0.9 * arrivals.sum(axis=0) / setting.cost_scales) ** (2 / setting.cost_exponent)

    def slack(flat):
        utilities = ARC @ flat.reshape(2, 2).T
        return np.append((utilities - utilities[:, ::-1])[pattern], squared_lengths - (flat.reshape(2, 2) ** 2).sum(1))

    gains, constraints = (arrivals.T @ ARC).ravel(), {"type": "ineq", "fun": slack}
    return -minimize(lambda x: -gains @ x, [0.1] * 4, bounds=[(0, 2)] * 4, constraints=constraints, tol=1e-13).fun


@pytest.mark.parametrize(("weights", "scales"), [([0.8, 0.02, 0.18], [1, 0.95]), ([0.7, 0.02, 0.28], [1, 1.6])])
def test_branch_and_bound_matches_every_pattern_where_users_choices_bind(weights, scales):
    setting = market(ARC, weights, cost_exponent=3, cost_scale=scales)
    every = (np.array(rows, bool) for rows in product([(1, 0), (0, 1), (1, 1)], repeat=3))
    best = max(primal_value(setting, pattern) for pattern in every if patterns.realisable(ARC, pattern))
    criteria = optimal_criteria(setting)
    assert_feasible(setting, criteria)
    assert criteria.exact
    assert criteria.welfare == pytest.approx(best, abs=1e-7)
    assert criteria.welfare < bounds.relaxed_welfare(setting) - 1e-5


@settings(max_examples=10)
@given(seeds, scale_lists)
def test_local_search_is_feasible_and_its_bound_is_valid(seed, scales):
    setting = random_market(seed, 8, scales)
    exact, ceiling = optimal_criteria(setting), bounds.welfare_ceiling(setting)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(groups, "MOST_EXACT_USERS", 0)
        searched, loose = optimal_criteria(setting), bounds.welfare_ceiling(setting)
    assert_feasible(setting, searched)
    assert bounds.single_producer_welfare(setting) - 1e-9 <= searched.welfare <= exact.bound + 1e-9
    assert min(searched.bound, loose) >= ceiling - 1e-12


def test_a_sampled_audience_gives_the_largest_genre_to_the_cheapest():
    rng = np.random.default_rng(0)
    genres = rng.choice(3, 6000, p=[0.2, 0.5, 0.3])
    tastes = np.eye(3)[genres] + 0.1 * rng.random((len(genres), 3))
    setting = market(tastes, producers=4, cost_exponent=8, cost_scale=[2, 9, 3, 1])
    criteria = optimal_criteria(setting)
    assert_feasible(setting, criteria)
    assert np.array_equal(criteria.served_by, np.array([2, 3, 0])[genres])


@settings(max_examples=5)
@given(seeds, scale_lists)
def test_the_criteria_deliver_their_welfare_in_equilibrium(seed, scales):
    setting = random_market(seed, 4, scales)
    criteria = optimal_criteria(setting)
    game = content.Game(setting, content.PunishUserUtility(criteria.scaled(0.01)))
    welfare = game.average_welfare(game.solve().profile).mean
    assert 0.99 * criteria.welfare - 1e-9 <= welfare <= bounds.welfare_ceiling(setting)
