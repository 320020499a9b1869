"""Display a figure, alone or with controls, in the form that suits where it is read."""

import math
import os
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import IPython.display
from matplotlib.figure import Figure

from companion import require
from companion.show import markup
from companion.show.camera import Camera, png
from companion.show.controls import Slider
from companion.show.output import display
from companion.show.widget import Widget

MOST_FRAMES = 200


def picture(fig: Figure, alt: str, *, caption: str | None = None) -> None:
    """Display a figure in a notebook, the site or the PDF. A script prints `alt`: save the figure there with `savefig`.

    Args:
        fig: A Matplotlib figure, such as the first result of `figure`.
        alt: A sentence that says what it shows, for those who cannot see it.
        caption: Plain text to stand under it; by default `alt`.

    Example:
        >>> from companion import show
        >>> fig, ax = show.figure()
        >>> lines = ax.plot([1, 2, 3], [1, 4, 9])
        >>> show.picture(fig, "The squares rise ever faster.", caption="The first three squares.")
        The squares rise ever faster.
    """
    caption, camera = _caption(alt, caption), Camera()
    frame = camera.shoot(fig)
    if _form() == "frames":
        html = markup.picture((frame, camera.shoot_for_lecture(fig)), alt, caption)
    else:
        html = markup.still(frame, alt, caption)
    display({"text/html": html, "image/png": png(fig), "text/plain": alt})


def explore(
    draw: Callable[..., Figure], alt: str, /, *, caption: str | None = None, **controls: Slider | Iterable[Any]
) -> None:
    """Display a figure with controls that redraw it, and buttons to play, to reset and to pin a setting as a ghost.

    The environment variable COMPANION_WIDGETS picks the form: "live" (the default) is ipywidgets, "frames" draws
    every setting beforehand for a page with no kernel, and "test" drives the live form to every corner.

    Args:
        draw: `draw(**values)` returns a new figure. It gets one keyword a control. On a page its name, without any
            `draw_`, stands for the widget in the address.
        alt: A sentence that says what the figure shows, for those who cannot see it.
        caption: Plain text to stand by it; by default `alt`.
        **controls: For each keyword of `draw`, a list of values, a `Slider` or a `Choice`. As frames, they may have
            at most 200 combinations.

    Example:
        >>> from companion import learning, show
        >>> def draw(scale):
        ...     fig, ax = show.figure()
        ...     ax.plot(learning.decaying_rates(20, scale))
        ...     return fig
        >>> show.explore(draw, "The rate falls.", scale=show.steps(0.1, 2, 0.1))  # doctest: +ELLIPSIS
        VBox(...)
    """
    form = _form()
    if not controls:
        raise ValueError("explore needs at least one control, such as rate=[0.1, 0.2]; for none, use picture")
    sliders = {name: given if isinstance(given, Slider) else Slider(given) for name, given in controls.items()}
    widget = Widget(draw, alt, _caption(alt, caption), sliders)
    if form == "frames":
        _display_frames(widget)
        return
    from companion.show.live import Live  # ipywidgets is slow to import

    live = Live(widget)
    if form == "test":
        for corner in product(*[(0, len(control.values) - 1) for control in widget.controls]):
            live.move_to(corner)
    IPython.display.display(live.box)


def _display_frames(widget: Widget) -> None:
    sizes = [len(control.values) for control in widget.controls]
    require.count("the number of frames (the product of the controls' lengths)", math.prod(sizes), high=MOST_FRAMES)
    frames, bitmap = {}, ""
    # The opening setting goes first, since its layout serves the others.
    for setting in sorted(product(*map(range, sizes)), key=lambda setting: setting != widget.opening):
        fig = widget.figure(setting)
        frame = widget.camera.shoot(fig)
        bitmap = bitmap or png(fig)
        frames[setting] = frame, widget.camera.shoot_for_lecture(fig)
    html = markup.explorer(widget, frames[widget.opening][0], [frames[setting] for setting in sorted(frames)])
    display({"text/html": html, "image/png": bitmap, "text/plain": widget.describe(widget.opening)})


def _form() -> str:
    return require.one_of("COMPANION_WIDGETS", os.environ.get("COMPANION_WIDGETS", "live"), ("live", "frames", "test"))


def _caption(alt: str, caption: str | None) -> str:
    """The words under a figure. Neither they nor the alt text may be blank."""
    caption = alt if caption is None else caption
    for name, words in ("alt", alt), ("caption", caption):
        if not isinstance(words, str) or not words.strip():
            require.refuse(name, words, "a sentence that says what the figure shows")
    return caption
