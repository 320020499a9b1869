import numpy as np
import pytest

from companion import clicks, content, nash, show

MARKET = content.Market([[1, 0], [0, 1]], producers=3, horizon=30, discount=0.9, cost_exponent=2)
GAME = content.Game(MARKET, content.LinHedge(0.1, 0.1))
PROFILE = np.array([[0.3, 0.4], [0, 1], [0.4, 0.3]])[:, None] * np.ones(MARKET.shape)


def test_producers_who_work_alike_share_a_line():
    lines = show.effort(GAME, PROFILE).axes[0].lines
    assert [line.get_label() for line in lines] == ["producers 0, 2", "producer 1"]
    assert [line.get_ydata()[0] for line in lines] == pytest.approx([0.5, 1])
    assert list(lines[0].get_xdata()) == list(range(1, 31))


def test_a_mixture_shows_its_mean_effort_and_not_the_effort_of_its_mean():
    either_taste = np.eye(2)[:, None] * np.ones((2, 30, 2))
    (line,) = show.effort(GAME, nash.MixedProfile([either_taste] * 3, [[0.5, 0.5]] * 3)).axes[0].lines
    assert line.get_ydata() == pytest.approx(1)


def test_welfare_has_a_band_only_where_it_is_simulated():
    fig, ax = show.figure()
    assert show.welfare(GAME, PROFILE, ax=ax) is fig
    assert ax.lines[0].get_ydata() == pytest.approx(GAME.welfare(PROFILE).mean)
    assert not ax.collections
    show.welfare(content.Game(MARKET, content.LinEXP3(0.1, 0.1)), PROFILE, runs=50, rng=0, ax=ax)
    assert len(ax.collections) == 1


def test_a_profile_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="profile must have shape"):
        show.effort(GAME, PROFILE[0])


def test_regret_so_far_ends_at_the_games_regret():
    game = clicks.Game(clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5)), clicks.ValueOracle())
    line = show.regret(game, [1, 1], runs=2, rng=0).axes[0].lines[0]
    assert line.get_xydata()[-1] == pytest.approx([1000, clicks.bounds.value_oracle_regret(game.market)])
