"""The spread of a mixture's plans over the rounds."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from companion.estimate import Array
from companion.nash.mixed import BULK, likeliest

VISIBLE = 0.999  # of the chance. The rest is too faint to see, and must not stretch the axes
PERCENTS = range(5, 100, 5)
BANDS = (5, 95), (25, 75)  # in per cent
BAND_OPACITY = 0.11
MOST_EMPTY = 0.5  # of the outer band's area. A band with a wider gap would suggest efforts that nobody makes
INK = 5  # a plan of chance 1% can just be seen, and one of 50% is nearly solid
TYPICAL_INK = 0.06  # at least, for the median plan in use, so that hundreds of rare plans do not vanish


def draw_fan(ax: Axes, rounds: ArrayLike, efforts: Array, chances: Array, colour: Any) -> None:
    """Draw plans, shaped (plans, rounds), as lines as bold as they are likely, over bands between their quantiles."""
    quantiles = np.quantile(efforts, np.divide(PERCENTS, 100), axis=0, weights=chances, method="inverted_cdf")
    if not _in_camps(quantiles):
        for low, high in BANDS:
            edges = quantiles[PERCENTS.index(low)], quantiles[PERCENTS.index(high)]
            ax.fill_between(rounds, *edges, color=colour, alpha=BAND_OPACITY, linewidth=0)
    shown = likeliest(chances, VISIBLE)
    ink = max(INK, TYPICAL_INK / float(np.median(chances[likeliest(chances, BULK)])))
    # Opacity of this form adds up: two plans that coincide are as dark as one with the chance of both.
    opacities = 1 - np.exp(-ink * chances[shown])
    widths = 0.7 + 1.3 * chances[shown]  # opacity alone cannot tell likely plans apart
    paths = [np.column_stack([rounds, plan]) for plan in efforts[shown]]
    ax.add_collection(LineCollection(paths, colors=colour, alpha=opacities, linewidths=widths, zorder=1.5))
    ax.autoscale_view()


def _in_camps(quantiles: Array) -> bool:
    """Whether each round's widest step between quantiles takes up most of the band."""
    steps = np.diff(quantiles, axis=0)
    return bool(steps.max(axis=0).sum() >= MOST_EMPTY * steps.sum())
