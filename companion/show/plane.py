"""Users, criteria and who serves whom, for markets in two dimensions."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from companion import require
from companion.content.criteria import favourites
from companion.content.market import Market
from companion.show.style import COLOURS, GREY

PRODUCER_COLOURS = [colour for colour in COLOURS if colour != GREY]


def plane(ax: Axes, market: Market, vectors: ArrayLike) -> None:
    """Draw each criterion as an arrow, and each user as a dot on the unit circle whose area shows its weight.

    A dot and the sector of tastes around it take the colour of the producer who serves them; a tied user is grey.

    Args:
        ax: The axes to draw on.
        market: A `content.Market` in two dimensions.
        vectors: One criterion a producer, shaped (producers, 2).

    Example:
        >>> from companion import content, show
        >>> market = content.Market([[1, 0], [0, 1]], producers=2, horizon=10, discount=0.9, cost_exponent=4)
        >>> fig, ax = show.figure()
        >>> show.plane(ax, market, content.optimal_criteria(market).vectors)
    """
    require.instance("market", market, Market)
    if market.dimensions != 2:
        require.refuse("the market's dimensions", market.dimensions, "2 to be drawn in the plane")
    vectors = require.array("vectors", vectors, (market.producers, 2), "(producers, dimensions)")
    colours = np.resize(PRODUCER_COLOURS, market.producers)

    angles = np.linspace(0, np.pi / 2, 361)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    winners = (arc @ vectors.T).argmax(axis=1)
    ax.plot(*arc.T, color=GREY, linewidth=0.6)
    for producer in np.flatnonzero(vectors.any(axis=1)):
        sector = np.vstack([[0, 0], arc[winners == producer]])
        ax.fill(*sector.T, color=colours[producer], alpha=0.13, linewidth=0)
        tip = vectors[producer]
        ax.quiver(0, 0, *tip, color=colours[producer], angles="xy", scale_units="xy", scale=1, width=0.011, zorder=4)

    shares = favourites(market.users, vectors)
    ax.scatter(
        market.users[:, 0],
        market.users[:, 1],
        s=8 + 300 * market.weights,
        c=np.where(shares.max(axis=1) == 1, colours[shares.argmax(axis=1)], GREY),
        edgecolors="white",
        linewidths=0.6,
        zorder=3,
    )
    limits, ticks = (-0.06, 1.1), [0, 0.5, 1]
    ax.set(xlim=limits, ylim=limits, xticks=ticks, yticks=ticks, aspect="equal", xlabel="topic 1", ylabel="topic 2")
