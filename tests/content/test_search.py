"""The search for deviations, against plans that are known to be better."""

import numpy as np
import pytest
from bank import BANK, Gate
from fresh_bank import FRESH
from hypothesis import given
from hypothesis import strategies as st
from markets import gain_of, general, market, markets, seeds

from companion import content, nash
from companion.content import bounds
from companion.content.search import plans
from companion.content.search.trials import Trials

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize("name", BANK)
def test_no_planted_plan_gets_past_the_check(name):
    game, profile, plan = BANK[name]()
    planted, check = gain_of(game, profile, 0, plan, rng=0), game.check(profile, rng=0)
    assert planted > 0
    assert not check.holds
    assert not check.undecided
    if check.evidence == "search":
        assert check.gain >= planted * (1 - 1e-6)
        assert gain_of(game, profile, check.player, check.deviation) == pytest.approx(check.gain, rel=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("name", FRESH)
def test_no_plan_of_the_second_bank_gets_past_the_check(name):
    game, profile, player, plan = FRESH[name]()
    check = game.check(profile, rng=0)
    assert gain_of(game, profile, player, plan, rng=0) > 0.01
    assert not check.holds
    assert not check.undecided
    assert gain_of(game, profile, check.player, check.deviation, rng=1) > 0.005


@pytest.mark.parametrize("seed", range(4))
def test_a_quality_bar_has_no_false_equilibrium(seed):
    rng = np.random.default_rng(seed)
    bar, setting = rng.uniform(0.2, 0.6), market(np.eye(3), rng.uniform(1, 4, 3), horizon=2)
    game = content.Game(setting, Gate(lambda posts, taste: posts[-1] @ taste >= bar))
    profile = game.solve().profile
    # Only the bar or nothing is worth making in a topic, so these are all the plans that matter.
    for player, *post in np.ndindex(2, 2, 2, 2):
        assert gain_of(game, profile, player, [bar * np.array(post), [0, 0, 0]]) <= 1e-9


def test_a_subclass_finds_the_direction_that_its_settings_require():
    rule, setting = content.PunishLinDirectionHedge(0.3, [2, 1], 0.1, 0.1), market(np.eye(2), horizon=4)
    found = content.Game(setting, general(rule)).solve()
    assert found.profile == pytest.approx(content.Game(setting, rule).solve().profile, abs=1e-6)


@pytest.mark.parametrize(("discount", "rate"), [(0.95, 2.03), (0.999, 1.94)])
def test_dropping_one_taste_beats_linhedges_candidate(discount, rate):
    setting = market(np.eye(6), [3, 5, 5, 5, 5, 5], horizon=12, discount=discount, cost_exponent=10)
    game = content.Game(setting, content.LinHedge(rate, 0.1))
    candidate = bounds.symmetric_candidate(game)
    planted = gain_of(game, candidate, 0, candidate[0] * [0.12, 1.12, 1.09, 1.09, 1.09, 1.09])
    other = gain_of(game, candidate, 0, candidate[0] * [1.12, 1.09, 1.09, 1.09, 1.09, 0.12])
    assert game.check(candidate).gain >= max(planted, other) > 1e-4


def test_a_search_says_how_much_it_tried():
    calls = []

    def passes(posts, taste):
        calls.append(len(posts))
        return posts[-1, 0] >= 5

    game = content.Game(market(horizon=2), Gate(passes))
    calls.clear()
    check = game.check(np.zeros(game.market.shape))
    assert f"among {check.tried:,} strategies tried" in repr(check)
    assert 100 < check.tried <= len(calls) / 2


@given(st.floats(0.001, 0.94))
def test_bisection_lands_on_a_jump(level):
    trials = Trials(market(horizon=2), lambda plan: np.array([0, plan[0, 0] >= level]))
    best = trials.best_along(np.zeros((2, 1)), np.array([[1.0], [0]]), [0, 1], trials.aim(), 1e-10, 60)
    assert level <= best.plan[0, 0] <= level + 1e-7


@given(markets(dimensions=(2, 3)), seeds)
def test_a_reaching_post_is_the_cheapest_that_reaches_its_group(market, seed):
    users, rng = market.distinct.users, np.random.default_rng(seed)
    for group, post in zip(plans.groups(len(users)), plans.reaching_posts(market), strict=True):
        assert (users[group] @ post).min() == pytest.approx(1)
        others = rng.random((200, market.dimensions))
        assert np.linalg.norm(post) <= (np.linalg.norm(others, axis=1) / (others @ users[group].T).min(axis=1)).min()


@pytest.mark.parametrize(
    "rule",
    [content.LinHedge(1.94, 0.1), content.LinEXP3(1, 0.1), Gate(lambda posts, taste: posts[-1] @ taste >= 0.6)],
    ids=["LinHedge", "LinEXP3", "own"],
)
def test_a_verdict_does_not_depend_on_how_the_game_is_written(rule):
    settings = {"horizon": 3, "cost_exponent": 4}
    weighted = content.Game(market(np.eye(3), [3, 5, 5], **settings), rule)
    rows = np.random.default_rng(0).permutation(np.repeat(np.eye(3), [3, 5, 5], axis=0))
    repeated = content.Game(market(7 * rows, **settings), rule)
    profile = bounds.symmetric_candidate(content.Game(weighted.market, content.LinHedge(1.94, 0.1)))
    copies = nash.MixedProfile([[strategy] * 2 for strategy in profile], [[0.3, 0.7]] * 2)
    first, *others = weighted.check(profile), repeated.check(profile), weighted.check(copies)
    for other in others:
        assert (other.holds, other.evidence, other.tolerance) == (first.holds, first.evidence, first.tolerance)
        assert other.gain == pytest.approx(first.gain, abs=1e-8)


def test_repeated_rows_do_not_hide_a_deviation_under_linhedge():
    setting = market(np.repeat(np.eye(3), [3, 5, 5], axis=0), cost_exponent=4)
    games = [
        content.Game(each, content.LinHedge(1.94, 0.1))
        for each in (setting, market(np.eye(3), [3, 5, 5], cost_exponent=4))
    ]
    gains = [game.check(bounds.symmetric_candidate(game)).gain for game in games]
    assert gains[0] == pytest.approx(gains[1], abs=1e-9)
    assert gains[0] > 1e-6
