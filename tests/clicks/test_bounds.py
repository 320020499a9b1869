from dataclasses import replace

import numpy as np
import pytest
from scipy.special import bdtr

from companion import clicks
from companion.clicks import bounds

MARKET = clicks.Market([0.5], 50_000, clicks.Quadratic(5))


@pytest.mark.parametrize("distance", [0.1, 0.4])
def test_a_deviator_gets_somewhat_fewer_clicks_than_the_bound(distance):
    clicked = clicks.Game(MARKET, clicks.UCBS(fallback="nothing")).payoffs(MARKET.targets + distance, rng=0).mean[0]
    assert clicked < bounds.clicks_before_caught(MARKET, distance) < 5 * clicked


def test_bayes_regret_by_hand_and_in_the_limit():
    assert bounds.two_arm_bayes_regret(0.2, 3) == pytest.approx(0.2 * (0.5 + 0.4 + 0.4))
    assert bounds.two_arm_bayes_regret(1.247 / 100, 10_000) == pytest.approx(26.5, abs=0.1)
    assert bounds.two_arm_bayes_regret(1.247 / 100, 10_000) > bounds.fixed_rates_lower_bound(2, 10_000)


@pytest.mark.parametrize("gap", [0, 0.002, 0.08, 0.9, 1])
def test_bayes_regret_adds_up_the_binomial_chances_of_a_wrong_majority(gap):
    for horizon in (1, 2, 7, 200, 20_001):
        seen, right = np.arange(1, horizon), (1 + gap) / 2
        misled = (bdtr(seen // 2, seen, right) + bdtr((seen - 1) // 2, seen, right)) / 2  # a tied vote counts half
        assert bounds.two_arm_bayes_regret(gap, horizon) == pytest.approx(gap * (0.5 + misled.sum()), rel=1e-9)


def test_the_scales_are_the_posters():
    market = clicks.Market([0.75, 0.7, 0.5], 100, clicks.Quadratic(5))
    assert bounds.regret_scale(market) == pytest.approx(np.sqrt(300 * np.log(100)))
    assert bounds.exaggeration_scale(clicks.Market([0.75, 0.5], 10**4, clicks.Quadratic(5))) == pytest.approx(
        [0.04292, 0.25], abs=1e-5
    )
    assert clicks.UCBS(bounds.false_removal(market)).log_odds(100) == pytest.approx(clicks.UCBS().log_odds(100))


def test_bounds_refuse_markets_outside_their_hypotheses():
    assert bounds.claim_regret(3, 10_000) == 4 * 42 * 2 + 1
    for bound, arguments in [(bounds.claim_regret, (3, 100)), (bounds.two_arm_lower_bound, (3,))]:
        with pytest.raises(ValueError, match="horizon"):
            bound(*arguments)


VIDEOS = clicks.Market([0.75, 0.725, 0.7, 0.675], 50_000, clicks.Quadratic(5))
FLOORED = clicks.UCBS(floor=0.3)


@pytest.mark.parametrize("kind", [clicks.UCBS, clicks.LikelihoodScreening])
@pytest.mark.parametrize(("fallback", "margin"), [("uniform", 1 - 1 / 2.97), ("nothing", 1)])
def test_the_screening_theorem_by_hand(kind, fallback, margin):
    game, root = clicks.Game(VIDEOS, kind(fallback=fallback, floor=0.3)), np.sqrt(200_000 * np.log(50_000))
    constant = 60 * np.sqrt(833 / margin) / 0.7425
    assert bounds.sharpness(game) == pytest.approx(833)
    assert bounds.exaggeration_bound(game) / constant == pytest.approx([root / 50_000, root / 50_000, 0.05, 0.075])
    assert bounds.strong_regret_bound(game) == pytest.approx(14.1 * 11 * constant * root / 0.7425**2)


def test_a_curve_with_its_own_floor_needs_no_other():
    game = clicks.Game(clicks.Market([0.6, 0.5], 100, np.multiply, target=np.ones_like), clicks.UCBS())
    assert bounds.sharpness(game) == 17
    assert bounds.strong_regret_bound(game, lipschitz=1) == pytest.approx(780 * np.sqrt(34 * 200 * np.log(100)))
    with pytest.raises(ValueError, match="lipschitz"):
        bounds.strong_regret_bound(game)


@pytest.mark.parametrize("utility", [clicks.Quadratic(0.1), clicks.Quadratic(5), clicks.Kinked(0.8), clicks.Kinked(3)])
def test_the_built_in_lipschitz_constants_cover_the_unit_square(utility):
    grid = np.linspace(0, 1, 201)
    heights = utility(grid[:, None], grid)
    least = max(np.abs(heights).max(), *(200 * np.abs(np.diff(heights, axis=axis)).max() for axis in (0, 1)))
    game = clicks.Game(clicks.Market([0.3], 100, utility), clicks.UCBS(fallback="nothing", floor=0.1))
    assert 1 - 1e-9 <= bounds.strong_regret_bound(game) / bounds.strong_regret_bound(game, least) < 1.1


@pytest.mark.parametrize(
    ("market", "mechanism", "message"),
    [
        (VIDEOS, clicks.UCB(), "UCBS or LikelihoodScreening"),
        (VIDEOS, clicks.UCBS(), "floor must be positive"),
        (VIDEOS, clicks.UCBS(floor=0.75), "at most the lowest target"),
        (VIDEOS, replace(FLOORED, false_removal=0.01), "false_removal"),
        (VIDEOS, replace(FLOORED, false_removal=1e-20), "false_removal"),
        (replace(VIDEOS, horizon=3), FLOORED, "horizon"),
        (replace(VIDEOS, values=[0.75, 0.4]), FLOORED, "fallback"),
        (replace(VIDEOS, rewards=lambda value, size, rng: np.full(size, value)), FLOORED, "rewards"),
    ],
)
def test_the_screening_theorem_refuses_games_outside_its_hypotheses(market, mechanism, message):
    for bound in (bounds.exaggeration_bound, bounds.strong_regret_bound):
        with pytest.raises(ValueError, match=message):
            bound(clicks.Game(market, mechanism))


def test_no_floor_lies_under_a_target_of_zero():
    game = clicks.Game(clicks.Market([0.5, 0], 100, clicks.Quadratic(5)), clicks.UCBS(fallback="nothing", floor=1e-13))
    with pytest.raises(ValueError, match="floor"):
        bounds.exaggeration_bound(game)


def test_regret_is_bounded_only_against_the_arm_of_highest_value():
    market = clicks.Market([1, 0.5], 100, clicks.Kinked(2))  # the first arm's ideal rate, 2, is out of reach
    with pytest.raises(ValueError, match="highest value"):
        bounds.strong_regret_bound(clicks.Game(market, FLOORED))


def test_the_floor_may_equal_the_lowest_target():
    assert bounds.sharpness(clicks.Game(VIDEOS, clicks.UCBS(floor=0.7425))) < 833
