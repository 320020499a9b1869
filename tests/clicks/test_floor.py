"""A screen's floor: the loop, the block shortcut and a trace must all test against max(floor, s*)."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import clicks
from companion.clicks import bounds

SCREENS = [clicks.UCBS, clicks.LikelihoodScreening]
MARKET = clicks.Market([0.6, 0.5, 0.4], 600, clicks.Quadratic(5))
WAVY = replace(MARKET, target=lambda value: 0.5 + 0.5 * np.sin(12 * value))


@given(st.sampled_from([MARKET, WAVY]), st.floats(0, 1))
def test_the_screens_curve_is_the_greater_of_floor_and_target(market, floor):
    curve, values = clicks.UCBS(floor=floor).start(market).curve, np.linspace(0, 1, 2001)
    assert (np.diff(curve[0]) > 0).all()
    np.testing.assert_allclose(np.interp(values, *curve), np.maximum(floor, market.desired_rate(values)), atol=1e-12)


@pytest.mark.parametrize("kind", SCREENS)
@settings(max_examples=20)
@given(st.floats(0.2, 1), st.lists(st.sampled_from([0, 0.02, 0.1, 0.5, 1]), min_size=3, max_size=3), st.integers(0, 99))
def test_the_shortcut_the_loop_and_the_trace_agree(kind, floor, rates, seed):
    game = clicks.Game(MARKET, kind(fallback="nothing", floor=floor))
    played = game.simulate(rates, rng=seed)
    shown = played.arms[0] == np.arange(3)[:, None]
    assert game.payoffs(rates, runs=1, rng=seed).mean.tolist() == (shown * played.clicks[0]).sum(axis=1).tolist()
    assert game.regret(rates, runs=1, rng=seed).mean == pytest.approx(played.regret.sum())
    traces = [game.trace(played, arm) for arm in range(3)]
    assert [len(trace.pulls) for trace in traces] == shown.sum(axis=1).tolist()
    if played.arms[0, -1] == clicks.NOBODY:
        assert all(trace.removal is not None for trace in traces)


@pytest.mark.parametrize(
    ("kind", "too_dull"),
    [
        (clicks.UCBS, lambda n: np.sqrt(2 * np.log(600) / n) < 0.3),
        (clicks.LikelihoodScreening, lambda n: -n * np.log(0.7) > np.log(4 * 600**2 * np.sqrt(n))),
    ],
)
def test_only_a_floor_removes_an_arm_that_is_never_clicked(kind, too_dull):
    pulls, dull = np.arange(1, 600), [*MARKET.targets[:2], 0]
    floored, bare = clicks.Game(MARKET, kind(floor=0.3)), clicks.Game(MARKET, kind())
    played = floored.simulate(dull, rng=0)
    trace = floored.trace(played, arm=2)
    assert (played.arms == 2).sum() == len(trace.pulls) == pulls[too_dull(pulls)][0]
    assert trace.removal == trace.rounds[-1]
    assert bare.trace(bare.simulate(dull, rng=0), arm=2).removal is None


def test_the_floor_changes_no_verdict_of_the_box_on_rates_above_it():
    for rates in (MARKET.targets, [1, 0.9, 0.4], [0.4, 0.4, 1]):
        floored, bare = (clicks.Game(MARKET, clicks.UCBS(floor=floor)) for floor in (0.4, 0))
        assert (floored.payoffs(rates, runs=50, rng=0).mean == bare.payoffs(rates, runs=50, rng=0).mean).all()


@pytest.mark.parametrize("kind", SCREENS)
@pytest.mark.parametrize("rate", [0, 0.02, 0.3, 1])
def test_a_floored_screen_is_sharp(kind, rate):
    alone = clicks.Market([0.6], 50_000, clicks.Quadratic(5))
    game = clicks.Game(alone, kind(fallback="nothing", floor=0.6))
    allowed = bounds.sharpness(game) * np.log(alone.horizon) / (rate - 0.66) ** 2
    assert (game.simulate([rate], runs=5, rng=0).arms == 0).sum(axis=1).max() <= allowed < alone.horizon / 2


@pytest.mark.parametrize("floor", [-0.1, 1.5, np.nan, None, "0.3"])
def test_a_floor_must_be_a_rate(floor):
    with pytest.raises(ValueError, match="floor must be a number in"):
        clicks.LikelihoodScreening(floor=floor)
