"""Plots of a profile, round by round, under any algorithm or mechanism."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from companion import clicks, require
from companion.content import Game
from companion.estimate import Array, Estimate, Seed
from companion.nash import MixedProfile, Profile
from companion.nash.mixed import named
from companion.show.cloud import Group, draw_cloud
from companion.show.fan import draw_fan
from companion.show.style import COLOURS, band, figure, legend

DECIMALS = 9  # producers who agree to this many are drawn as one
SQUARE_HEIGHT = 3.9  # inches, at which a square panel and its legend fill the width
LONG_LABEL = 22  # characters; two longer ones do not fit side by side


@require.takes(Game)
def effort(game: Game, profile: Profile, *, fan: bool = True, ax: Axes | None = None, **style: Any) -> Figure:
    """Plot effort by round, as a fan where producers mix. Producers who work alike share a colour.

    Where they mix, the dashed line is their mean effort, which may be no plan's. Each plan is a thin line, bolder if it
    is likelier. Two bands hold the middle 50% and 90% of each round's chance, unless the plans fall into camps and
    would leave the bands mostly empty. With over seven groups the colours repeat, so there is no fan or legend.

    Args:
        game: A `content.Game`.
        profile: An array shaped (producers, horizon, dimensions), or a `nash.MixedProfile`.
        fan: False draws the means alone, which suits many mixtures on one panel.
        ax: The axes to draw on; by default those of a new figure. With your own, call `legend` yourself.
        **style: Passed to Matplotlib's `plot`, such as `color` or `label`.

    Returns:
        The figure.

    Example:
        >>> from companion import content, nash, show
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> fig = show.effort(game, game.solve().profile, color=show.GREEN)
        >>> work_or_rest = [[[0.8], [0.4], [0]], [[0], [0], [0]]]
        >>> fig = show.effort(game, nash.MixedProfile([work_or_rest] * 2, [[0.7, 0.3]] * 2))
    """
    mixed = game._mixed(profile)
    groups = _groups([np.linalg.norm(plans, axis=-1) for plans in mixed.strategies], mixed.probabilities, style)
    rounds = np.arange(1, game.market.horizon + 1)
    fig, panel = _panel(ax, "effort")
    fan = fan and len(groups) <= len(COLOURS)
    for efforts, chances, options in groups:
        fanned = fan and len(chances) > 1
        look: dict[str, Any] = {"linestyle": "--"} if fanned else {"marker": _marker(game)}
        (mean,) = panel.plot(rounds, chances @ efforts, **look | normalize_kwargs(options, Line2D))
        if fanned:
            draw_fan(panel, rounds, efforts, chances, mean.get_color())
    if ax is None:
        panel.set_ylim(
            bottom=0 if mixed.pure else -0.03 * panel.get_ylim()[1]
        )  # the axis would hide a plan of no effort
        if len(groups) > 1:
            _key(fig, groups)
    return fig


@require.takes(Game)
def posts(
    game: Game,
    profile: Profile,
    *,
    rounds: ArrayLike | None = None,
    topics: tuple[int, int] | None = None,
    ax: Axes | None = None,
    **style: Any,
) -> Figure:
    """Plot posts as a cloud in the plane of tastes. Producers who post alike share a colour.

    A dot's area is in proportion to the chance that one such producer makes that post, in a round picked at random from
    `rounds`. Pale specks are larger than their chance, so as to be seen. The rarest plans, with 0.1% of the chance in
    all, are left out. Each grey ray is a user's direction, bolder if they arrive more often. With over seven groups
    the colours repeat, so there is no legend.

    Args:
        game: A `content.Game` in two dimensions or more.
        profile: An array shaped (producers, horizon, dimensions), or a `nash.MixedProfile`.
        rounds: One round or several, counted from 1 as on the other plots; by default all.
        topics: The two topics to draw, counted from 1; needed in more than two dimensions. The others are left out
            of posts and users alike, so a post on those alone is drawn at the origin.
        ax: The axes to draw on; by default those of a new figure. With your own, call `legend` yourself.
        **style: Passed to Matplotlib's `scatter`, such as `color` or `label`.

    Returns:
        The figure.

    Example:
        >>> from companion import content, nash, show
        >>> market = content.Market([[1, 0], [1, 2]], producers=3, horizon=2, discount=0.9, cost_exponent=4)
        >>> game = content.Game(market, content.LinHedge(4, exploration=0.1))
        >>> either_taste = [[[0.8, 0.1], [0, 0]], [[0.4, 0.7], [0, 0]]]
        >>> fig = show.posts(game, nash.MixedProfile([either_taste] * 3, [[0.6, 0.4]] * 3), rounds=1)
    """
    market, mixed = game.market, game._mixed(profile)
    columns = _two_topics(topics, market.dimensions)
    rows = np.arange(market.horizon) if rounds is None else np.unique(_places("rounds", rounds, market.horizon))
    groups = _groups([plans[:, rows][..., columns] for plans in mixed.strategies], mixed.probabilities, style)
    panel: Any = figure(height=SQUARE_HEIGHT)[1] if ax is None else ax
    draw_cloud(panel, market.distinct.users[:, columns], market.distinct.weights, groups)
    panel.set(xlabel=f"topic {columns[0] + 1}", ylabel=f"topic {columns[1] + 1}")
    if ax is None:
        _key(panel.figure, groups)
    return panel.figure


@require.takes(Game)
def welfare(
    game: Game, profile: Profile, *, runs: int | None = None, rng: Seed = None, ax: Axes | None = None, **style: Any
) -> Figure:
    """Plot the users' welfare by round, with a `band` where it is simulated.


    Args:
        game: A `content.Game`.
        profile: An array shaped (producers, horizon, dimensions), or a `nash.MixedProfile`.
        runs: How many runs to simulate, where welfare is not exact.
        rng: A seed or a Generator.
        ax: The axes to draw on; by default those of a new figure.
        **style: Passed to Matplotlib's `plot`, such as `color` or `label`.

    Returns:
        The figure.

    Example:
        >>> from companion import content, show
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> fig = show.welfare(game, game.solve().profile)
    """
    estimate = game.welfare(profile, runs=runs, rng=rng)
    fig, panel = _panel(ax, "welfare")
    band(panel, np.arange(1, game.market.horizon + 1), estimate, **{"marker": _marker(game)} | style)
    if ax is None:
        panel.set_ylim(bottom=0)
    return fig


@require.takes(clicks.Game)
def regret(
    game: clicks.Game, profile: Profile, *, runs: int = 20, rng: Seed = None, ax: Axes | None = None, **style: Any
) -> Figure:
    """Plot the click-bandit's regret so far against the round, with a `band`.


    Args:
        game: A `clicks.Game`.
        profile: One click rate an arm, shaped (arms,), or a `nash.MixedProfile`.
        runs: How many runs to simulate; at least 2.
        rng: A seed or a Generator.
        ax: The axes to draw on; by default those of a new figure.
        **style: Passed to Matplotlib's `plot`, such as `color` or `label`.

    Returns:
        The figure.

    Example:
        >>> from companion import clicks, show
        >>> market = clicks.Market([0.75, 0.7], 100, clicks.Quadratic(5))
        >>> fig = show.regret(clicks.Game(market, clicks.ValueOracle()), [1, 1], runs=5, rng=0)
    """
    so_far = game.simulate(profile, runs=require.count("runs", runs, 2), rng=rng).regret.cumsum(axis=1)
    rounds = np.unique(np.linspace(1, game.market.horizon, 500).astype(int))
    fig, panel = _panel(ax, "regret so far")
    band(panel, rounds, Estimate.of(so_far[:, rounds - 1]), **style)
    return fig


def _groups(plans: list[Array], chances: list[Array], style: dict[str, Any]) -> list[Group]:
    """The plans, chances and labelled style of each group of producers who would be drawn alike."""
    drawn = MixedProfile([each.round(DECIMALS) for each in plans], chances).merged()
    # Chances that were added up in another order differ in their last digits.
    alike = MixedProfile(drawn.strategies, [each.round(DECIMALS) for each in drawn.probabilities])
    groups = []
    for order, group in enumerate(alike.groups()):
        options = {"label": named("producer", group)} | style
        if order and "label" in style:
            options["label"] = None
        groups.append(Group(alike.strategies[group[0]], alike.probabilities[group[0]], options))
    return groups


def _key(fig: Figure, groups: list[Group]) -> None:
    """A legend, if each group has a colour of its own."""
    if len(groups) <= len(COLOURS):
        legend(fig, columns=1 if any(len(str(group.style["label"])) > LONG_LABEL for group in groups) else 2)


def _two_topics(topics: tuple[int, int] | None, dimensions: int) -> list[int]:
    if dimensions < 2:
        require.refuse("the market's dimensions", dimensions, "at least 2 to be drawn in the plane")
    if topics is None and dimensions > 2:
        require.refuse("topics", topics, f"the two of the market's {dimensions} to draw, such as (1, 2)")
    columns = [0, 1] if topics is None else _places("topics", topics, dimensions)
    if len(columns) != 2 or columns[0] == columns[1]:
        require.refuse("topics", topics, "two different topics")
    return columns


def _places(name: str, numbers: ArrayLike, most: int) -> list[int]:
    """Indices, from one or more numbers that are counted from 1."""
    if not np.size(numbers):
        require.refuse(name, numbers, f"one or more whole numbers from 1 to {most:,}")
    return [require.count(f"each of {name}", number, high=most) - 1 for number in np.ravel(numbers)]


def _marker(game: Game) -> str:
    return "." if game.market.horizon <= 20 else ""


def _panel(ax: Axes | None, quantity: str) -> tuple[Any, Axes]:
    panel = figure()[1] if ax is None else ax
    panel.set(xlabel="round", ylabel=quantity)
    if panel.get_xscale() == "linear":
        panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    return panel.figure, panel
