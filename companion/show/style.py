"""The one plot style. It is set on each figure, so Matplotlib's global settings stay as they were."""

from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoLocator
from numpy.typing import ArrayLike

from companion import require
from companion.estimate import Estimate

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#666666")
BLUE, ORANGE, GREEN, PINK, SKY, YELLOW, GREY = COLOURS
COLOUR_NAMES = dict(zip(COLOURS, ["blue", "orange", "green", "pink", "sky", "yellow", "grey"], strict=True))
# In inches. At this width 10-point type is still 11 px tall on a phone, and it fits a column of a paper.
WIDTH = 4.2
DPI = 180


class _Figure(Figure):
    """A figure that a notebook displays although pyplot does not know of it."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        buffer = BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue(), {"width": round(120 * self.get_figwidth())}


def figure(rows: int = 1, columns: int = 1, *, height: float | None = None, **options: Any) -> tuple[Figure, Any]:
    """A styled figure and its axes, like `plt.subplots`.


    Args:
        rows: How many panels from top to bottom, at most 20.
        columns: How many side by side, at most 20. Prefer rows, since columns are cramped on a phone.
        height: In inches; by default it grows with the rows. The width is fixed.
        **options: Passed to Matplotlib's `subplots`, such as `sharex`.

    Returns:
        The figure, and its axes: one object for one panel, and otherwise an array of them.

    Example:
        >>> from companion import show
        >>> fig, (top, bottom) = show.figure(rows=2, sharex=True)
    """
    rows, columns = require.count("rows", rows, high=20), require.count("columns", columns, high=20)
    height = 1.1 + 1.7 * rows if height is None else require.number("height", height, 0, 50, ends="(]")
    fig = _Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained", facecolor="white")
    FigureCanvasAgg(fig)
    panels = fig.subplots(rows, columns, **options)
    for ax in fig.axes:
        ax.set_prop_cycle(color=COLOURS)
        for name, spine in ax.spines.items():
            spine.set(color=GREY, visible=name not in ("top", "right"))
        ax.tick_params(color=GREY, labelsize=9)
        for axis in (ax.xaxis, ax.yaxis):
            if isinstance(locator := axis.get_major_locator(), AutoLocator):
                locator.set_params(nbins=5, steps=[1, 2, 5, 10])
    return fig, panels


def legend(fig: Figure, columns: int = 2) -> None:
    """One legend for all panels, under them, where it hides no data and never moves.

    Args:
        fig: A figure whose lines have labels. A label that several share is listed once.
        columns: How many entries stand side by side.

    Example:
        >>> from companion import show
        >>> fig, ax = show.figure()
        >>> lines = ax.plot([1, 2, 3], label="effort")
        >>> show.legend(fig)
    """
    entries = {label: line for ax in fig.axes for line, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    fig.legend(
        entries.values(),
        entries.keys(),
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=9,
        columnspacing=1.2,
        handletextpad=0.5,
        borderpad=0,
    )


def band(ax: Axes, x: ArrayLike, estimate: Estimate, **style: Any) -> Line2D:
    """Plot an estimate's mean against `x`, shaded two standard errors to each side unless it is exact.

    Args:
        ax: The axes to draw on.
        x: Positions, shaped (points,).
        estimate: An `Estimate` shaped (points,).
        **style: Passed to Matplotlib's `plot`, such as `color` or `label`.

    Returns:
        The line of the mean.

    Example:
        >>> from companion import show
        >>> from companion.estimate import Estimate
        >>> fig, ax = show.figure()
        >>> line = show.band(ax, [1, 2], Estimate.of([[0.1, 0.4], [0.3, 0.6]]), label="welfare")
    """
    (line,) = ax.plot(x, estimate.mean, **style)
    if not estimate.exact:
        low, high = estimate.mean - 2 * estimate.stderr, estimate.mean + 2 * estimate.stderr
        ax.fill_between(np.asarray(x), low, high, color=line.get_color(), alpha=0.22, linewidth=0)
    return line
