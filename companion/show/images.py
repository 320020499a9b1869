"""Figures as compact images with alt text."""

from base64 import b64encode
from collections.abc import Hashable
from functools import lru_cache
from html import escape
from io import BytesIO
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from companion import require
from companion.show.output import display
from companion.show.style import DPI

PIXELS_AN_INCH = 124  # on the page; the image has more, for sharp screens


def picture(fig: Figure, alt: str) -> None:
    """Display a figure in a notebook, the site or the PDF. A script prints `alt`: save the figure there with `savefig`.


    Args:
        fig: A Matplotlib figure, such as the first result of `figure`.
        alt: A sentence that says what it shows, for those who cannot see it.

    Example:
        >>> from companion import show
        >>> fig, ax = show.figure()
        >>> lines = ax.plot([1, 2, 3], [1, 4, 9])
        >>> show.picture(fig, "The squares rise ever faster.")
        The squares rise ever faster.
    """
    image = Camera().shoot(fig)
    publish(tag(image, alt), image, alt)


class Camera:
    """Turns figures into 64-colour images. Figures with the same axes share one layout, which halves the work."""

    def __init__(self) -> None:
        self._layouts: dict[Hashable, list[Any]] = {}
        self._renderer = lru_cache(4)(RendererAgg)  # a renderer remembers the text and formulas that it has set

    def shoot(self, fig: Figure) -> Image.Image:
        """Render `fig`, and release it if it came from pyplot."""
        if not isinstance(fig, Figure):
            require.refuse("the figure", fig, "a Matplotlib Figure, such as the first result of show.figure()")
        if fig.canvas.manager is not None:
            from matplotlib import pyplot

            pyplot.close(fig)
        key = _layout_key(fig)
        if key in self._layouts:
            fig.set_layout_engine("none")
            for ax, position in zip(fig.axes, self._layouts[key], strict=True):
                ax.set_position(position)
        fig.set_dpi(DPI)
        size = FigureCanvasAgg(fig).get_width_height()
        renderer = self._renderer(*size, DPI)
        renderer.clear()
        fig.draw(renderer)
        self._layouts[key] = [ax.get_position(original=True) for ax in fig.axes]
        image = Image.frombuffer("RGBA", size, bytes(renderer.buffer_rgba())).convert("RGB")
        image = image.quantize(64, method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        image.putpalette([255 if level > 250 else level for level in image.getpalette() or []])  # white stays white
        return image


def _layout_key(fig: Figure) -> Hashable:
    """What decides a figure's layout."""
    titles = [[ax.get_title(side) for side in ("left", "center", "right")] for ax in fig.axes]
    return (
        tuple(fig.get_size_inches()),
        tuple((ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel()) for ax in fig.axes),
        tuple(len(title.splitlines()) for panel in titles for title in panel),
        tuple(len(legend.texts) for legend in fig.legends),
        len(fig.get_suptitle().splitlines()),
    )


def address(image: Image.Image) -> str:
    """The image as a data address."""
    return "data:image/webp;base64," + _encode(image, format="webp", lossless=True, method=1, quality=40)


def require_alt(alt: str) -> str:
    """Alt text that is not blank."""
    if not isinstance(alt, str) or not alt.strip():
        require.refuse("alt", alt, "a sentence that says what the figure shows")
    return alt


def tag(image: Image.Image, alt: str) -> str:
    """The image as an HTML element that shrinks to fit a phone."""
    width, height = (round(pixels * PIXELS_AN_INCH / DPI) for pixels in image.size)
    return (
        f'<img class="companion-picture" src="{address(image)}" alt="{escape(require_alt(alt))}" '
        f'width="{width}" height="{height}" style="max-width:100%;height:auto">'
    )


def publish(html: str, image: Image.Image, alt: str) -> None:
    """Display `html`, with `image` for the formats that cannot, such as LaTeX."""
    png = _encode(image, format="png", dpi=(DPI, DPI))
    display({"text/html": html, "image/png": png, "text/plain": alt})


def _encode(image: Image.Image, **options: Any) -> str:
    buffer = BytesIO()
    image.save(buffer, **options)
    return b64encode(buffer.getvalue()).decode()
