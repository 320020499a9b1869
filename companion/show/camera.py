"""Figures as frames of SVG, in the shape of a page or of a lecture's screen."""

from base64 import b64encode
from collections.abc import Hashable
from contextlib import ExitStack
from io import BytesIO
from typing import NamedTuple

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.transforms import Bbox

from companion import require
from companion.show.style import DPI, WIDTH
from companion.show.svg import UNITS_A_PIXEL, NeedsPixels, Renderer

# In inches. On a screen of 1280 x 720, with room for the controls, 9-point type is 24 px tall in either shape.
LECTURE_HEIGHT = 3.6  # of a figure that keeps its width
LECTURE_ROW = 6.4, 2.85  # of one whose panels are moved side by side


class Frame(NamedTuple):
    """One drawing of a figure. Frames with equal `scales` put a value in the same place, and can be overlaid."""

    view: str
    marks: list[str]
    labels: list[str]
    scales: Hashable

    def svg(self, pinned: Frame | None = None) -> str:
        """The frame, with the marks of `pinned` as a ghost. `paint` in figures.js does the same on the site."""
        ghost = "".join(pinned.marks) if pinned and pinned.scales == self.scales else ""
        return (
            f'<svg viewBox="{self.view}" fill="none" stroke-linejoin="round" aria-hidden="true">'
            f'{"".join(self.marks)}<g class="figure-ghost">{ghost}</g>{"".join(self.labels)}</svg>'
        )


class Camera:
    """Turns figures into frames. Figures with the same axes share one layout, which is the dearest step."""

    def __init__(self) -> None:
        self._layouts: dict[Hashable, list[Bbox]] = {}
        self._renderer = Renderer()  # Matplotlib remembers the size of each text that a renderer has set

    def shoot(self, fig: Figure) -> Frame:
        """Render `fig`, and release it if it came from pyplot."""
        if not isinstance(fig, Figure):
            require.refuse("the figure", fig, "a Matplotlib Figure, such as the first result of show.figure()")
        if fig.canvas.manager is not None:
            from matplotlib import pyplot

            pyplot.close(fig)
        FigureCanvasAgg(fig)
        fig.set_dpi(DPI)
        layout = _layout_key(fig)
        engine = fig.get_layout_engine()
        if layout in self._layouts:
            fig.set_layout_engine("none")
            for ax, position in zip(fig.axes, self._layouts[layout], strict=True):
                ax.set_position(position)
                ax.set_in_layout(True)  # `set_position` takes it out, and the figure may yet change its shape
        width, height = (round(UNITS_A_PIXEL * pixels) for pixels in fig.bbox.size)
        self._renderer.start(*fig.bbox.size)
        try:
            fig.draw(self._renderer)
            marks, labels = self._renderer.marks, self._renderer.labels
        except NeedsPixels:
            marks, labels = [], [f'<image width="{width}" height="{height}" href="data:image/png;base64,{png(fig)}"/>']
        fig.set_layout_engine(engine or "none")
        self._layouts[layout] = [ax.get_position(original=True) for ax in fig.axes]
        return Frame(f"0 0 {width} {height}", marks, labels, layout)

    def shoot_for_lecture(self, fig: Figure) -> Frame | None:
        """Render in another shape a figure that is too tall for a screen. For any other the result is None."""
        if fig.get_figheight() <= LECTURE_HEIGHT:
            return None
        with ExitStack() as undo:  # the caller may go on to save the figure
            undo.callback(fig.set_size_inches, *fig.get_size_inches())
            if {place.get_geometry()[:2] for ax in fig.axes if (place := ax.get_subplotspec())} == {(2, 1)}:
                fig.set_size_inches(LECTURE_ROW)
                _move_side_by_side(fig, undo)
            else:
                fig.set_size_inches(WIDTH, LECTURE_HEIGHT)
            return self.shoot(fig)


def _move_side_by_side(fig: Figure, undo: ExitStack) -> None:
    row = GridSpec(1, 2, figure=fig)
    for ax in fig.axes:
        if place := ax.get_subplotspec():
            undo.callback(ax.set_subplotspec, place)
            ax.set_subplotspec(row[place.rowspan.start : place.rowspan.stop])
        # An upper panel has left the numbers and the name of a shared axis to the lower one.
        names = [other.get_xlabel() for other in ax.get_shared_x_axes().get_siblings(ax)]
        if place and not place.is_last_row() and len(names) > 1 and not ax.get_xlabel():
            undo.callback(ax.set_xlabel, "")
            undo.callback(ax.tick_params, labelbottom=False)
            ax.set_xlabel("".join(names))
            ax.tick_params(labelbottom=True)


def _layout_key(fig: Figure) -> Hashable:
    """What decides a figure's layout and scales."""
    titles = [[ax.get_title(side) for side in ("left", "center", "right")] for ax in fig.axes]
    return (
        tuple(fig.get_size_inches()),
        tuple((ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel()) for ax in fig.axes),
        tuple((ax.get_xscale(), ax.get_yscale()) for ax in fig.axes),
        tuple(len(title.splitlines()) for panel in titles for title in panel),
        tuple(len(legend.texts) for legend in fig.legends),
        len(fig.get_suptitle().splitlines()),
    )


def png(fig: Figure) -> str:
    """The figure as a bitmap in base 64, for the formats that cannot show SVG, such as LaTeX."""
    buffer = BytesIO()
    fig.savefig(buffer, format="png", dpi=DPI)
    return b64encode(buffer.getvalue()).decode()
