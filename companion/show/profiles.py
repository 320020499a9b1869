"""Plots of a profile, round by round, under any algorithm or mechanism."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from companion import clicks, require
from companion.content import Game
from companion.estimate import Estimate, Seed
from companion.nash import MixedProfile, Profile
from companion.show.style import COLOURS, band, figure, legend


@require.takes(Game)
def effort(game: Game, profile: Profile, *, ax: Axes | None = None, **style: Any) -> Figure:
    """Plot expected effort by round. Producers who work alike share a line.


    Args:
        game: A `content.Game`.
        profile: An array shaped (producers, horizon, dimensions), or a `nash.MixedProfile`.
        ax: The axes to draw on; by default those of a new figure.
        **style: Passed to Matplotlib's `plot`, such as `color` or `label`.

    Returns:
        The figure.

    Example:
        >>> from companion import content, show
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> fig = show.effort(game, game.solve().profile, color=show.GREEN)
    """
    market = game.market
    if isinstance(profile, MixedProfile):
        mixtures = zip(profile.probabilities, profile.strategies, strict=True)
        efforts = np.array([chances @ np.linalg.norm(strategies, axis=-1) for chances, strategies in mixtures])
        require.array("the profile's efforts", efforts, market.shape[:2], "(producers, horizon)")
    else:
        content = require.array("profile", profile, market.shape, "(producers, horizon, dimensions)")
        efforts = np.linalg.norm(content, axis=-1)
    _, firsts, counts = np.unique(efforts.round(9), axis=0, return_index=True, return_counts=True)
    fig, panel = _panel(ax, "effort")
    for order, (first, count) in enumerate(sorted(zip(firsts, counts, strict=True))):
        label = f"producer {first}" + (f" and {count - 1} more" if count > 1 else "")
        options: dict[str, Any] = {"label": label, "marker": _marker(game)} | style
        if order and "label" in style:
            options["label"] = None
        panel.plot(np.arange(1, market.horizon + 1), efforts[first], **options)
    if ax is None:
        panel.set_ylim(bottom=0)
        if 1 < len(firsts) <= len(COLOURS):
            legend(fig)
    return fig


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


def _marker(game: Game) -> str:
    return "." if game.market.horizon <= 20 else ""


def _panel(ax: Axes | None, quantity: str) -> tuple[Any, Axes]:
    panel = figure()[1] if ax is None else ax
    panel.set(xlabel="round", ylabel=quantity)
    if panel.get_xscale() == "linear":
        panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    return panel.figure, panel
