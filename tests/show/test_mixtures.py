import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex

from companion import content, nash, show


def game(users=((1, 0), (1, 1)), weights=None, producers=2):
    market = content.Market(users, weights, producers=producers, horizon=3, discount=0.9, cost_exponent=2)
    return content.Game(market, content.LinHedge(4, 0.1))


def steady(efforts):
    """Plans that spend the same on topic 1 in every round."""
    return np.multiply.outer(efforts, [[1, 0]] * 3)


def shared(plans, chances):
    return nash.MixedProfile([plans] * 2, [chances] * 2)


def drawn(fig, kind):
    return [each for each in fig.axes[0].collections if isinstance(each, kind) and len(each.get_offsets())]


def labels(fig):
    return [text.get_text() for text in fig.legends[0].texts]


def test_bands_hold_the_middle_of_the_chance_and_not_of_the_list():
    efforts = np.linspace(0, 1, 401)
    fig = show.effort(game(), shared(steady(efforts), efforts / efforts.sum()))  # the distribution function is x²
    edges = [np.unique(band.get_paths()[0].vertices[:, 1]) for band in drawn(fig, PolyCollection)]
    assert edges == pytest.approx(np.sqrt([[0.05, 0.95], [0.25, 0.75]]), abs=1 / 400)
    assert fig.axes[0].lines[0].get_ydata() == pytest.approx(2 / 3, abs=1 / 400)


@pytest.mark.parametrize("copies", [1, 100])
def test_no_band_covers_the_gap_between_two_camps(copies):
    efforts = np.add.outer([0, 1], np.linspace(0, 0.02, copies)).ravel()
    fig = show.effort(game(), shared(steady(efforts), np.repeat([0.3, 0.7], copies) / copies))
    assert not drawn(fig, PolyCollection)
    (plans,) = drawn(fig, LineCollection)
    heights = np.array([path[0, 1] for path in plans.get_segments()])
    assert np.sort(heights) == pytest.approx(efforts.round(show.profiles.DECIMALS))
    assert plans.get_alpha()[heights > 0.5].min() > plans.get_alpha()[heights < 0.5].max()
    assert fig.axes[0].get_ylim()[0] < 0


@pytest.mark.parametrize("plot", [show.effort, show.posts])
def test_a_negligible_plan_does_not_stretch_the_axes(plot):
    fig = plot(game(), shared(steady([0.2, 0.5, 5]), [0.5, 0.5 - 1e-6, 1e-6]))
    assert 0.5 < fig.axes[0].get_ylim()[1] < 0.6


def test_the_fan_can_be_left_out_and_takes_the_colour_of_its_mean():
    mixed = shared(steady(np.linspace(0, 1, 10)), [0.1] * 10)
    assert not show.effort(game(), mixed, fan=False).axes[0].collections
    fig = show.effort(game(), mixed, color=show.PINK, ls=":")
    assert [to_hex(each.get_edgecolor()[0]) for each in drawn(fig, LineCollection)] == [show.PINK]
    assert [to_hex(each.get_facecolor()[0]) for each in drawn(fig, PolyCollection)] == [show.PINK] * 2


def test_groups_follow_the_whole_mixture_and_not_its_mean_or_its_order():
    mixed = nash.MixedProfile([steady([0, 1]), steady([1, 0, 0]), steady([0.7])], [[0.3, 0.7], [0.7, 0.1, 0.2], [1]])
    assert labels(show.effort(game(producers=3), mixed)) == ["producers 0–1", "producer 2"]


@pytest.mark.parametrize("plot", [show.effort, show.posts])
def test_the_legend_of_scattered_groups_fits_the_figure(plot):
    fig = plot(game(producers=30), steady([0.2, 0.4] * 15))
    assert labels(fig)[:2] == ["producers 0, 2 and 13 more", "producers 1, 3 and 13 more"]
    assert fig.legends[0].get_window_extent().width < fig.bbox.width


@pytest.mark.parametrize("plot", [show.effort, show.posts])
def test_no_legend_names_colours_that_repeat(plot):
    assert not plot(game(producers=8), steady(np.linspace(0, 1, 8))).legends


def test_a_dot_has_the_chance_of_all_the_posts_under_it():
    plans = [[[1, 0], [0.5, 0.5], [0, 0]], [[0, 1], [0.5, 0.5], [0, 0]]]
    fig = show.posts(game(), shared(plans, [0.8, 0.2]), rounds=[1, 2])
    (dots,) = drawn(fig, PathCollection)
    assert dots.get_offsets().tolist() == [[0, 1], [0.5, 0.5], [1, 0]]
    assert dots.get_sizes() / dots.get_sizes().sum() == pytest.approx([0.1, 0.5, 0.4])
    assert labels(fig) == ["producers 0–1", "users' directions"]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 1000))
def test_the_cloud_balances_at_the_mean_post(seed):
    rng = np.random.default_rng(seed)
    weights = rng.uniform(1, 3, 40)
    mixed = shared(rng.random((40, 3, 2)) ** 3, weights / weights.sum())
    (dots,) = drawn(show.posts(game(), mixed), PathCollection)
    centre = np.average(dots.get_offsets().data, axis=0, weights=dots.get_sizes())
    assert centre == pytest.approx(mixed.mean[0].mean(axis=0))


def test_two_topics_of_many_are_drawn_for_posts_and_users_alike():
    _, ax = show.figure()
    three = game([[3, 9, 4], [0, 1, 0], [1, 0, 0]], [5, 3, 2])
    fig = show.posts(three, np.full((2, 3, 3), [0.1, 0.2, 0.3]), topics=(3, 1), ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel(), fig.legends) == ("topic 3", "topic 1", [])
    assert drawn(fig, PathCollection)[0].get_offsets().data == pytest.approx(np.array([[0.3, 0.1]]))
    (rays,) = drawn(fig, LineCollection)
    tips = np.array([tip / np.linalg.norm(tip) for _, tip in rays.get_segments()])
    assert tips == pytest.approx(np.array([[0.8, 0.6], [0, 1]]))
    assert rays.get_alpha()[0] > rays.get_alpha()[1]


@pytest.mark.parametrize(
    ("dimensions", "options", "message"),
    [
        (1, {}, "dimensions must be at least 2"),
        (3, {}, "topics must be the two of the market's 3"),
        (3, {"topics": (0, 1)}, "each of topics must be a whole number from 1 to 3"),
        (3, {"topics": (2, 2)}, "two different topics"),
        (3, {"topics": (1, 2, 3)}, "two different topics"),
        (2, {"rounds": 0}, "each of rounds must be a whole number from 1 to 3"),
        (2, {"rounds": [1, 2.5]}, "each of rounds"),
        (2, {"rounds": []}, "rounds must be one or more"),
    ],
)
def test_a_cloud_that_cannot_be_drawn_says_why(dimensions, options, message):
    with pytest.raises(ValueError, match=message):
        show.posts(game(np.eye(dimensions)), np.zeros((2, 3, dimensions)), **options)


@pytest.mark.parametrize("plot", [show.effort, show.posts])
def test_a_mixture_for_another_market_is_refused(plot):
    with pytest.raises(ValueError, match="number of players in profile must be 3"):
        plot(game(producers=3), shared(steady([0, 1]), [0.5, 0.5]))
