"""A picture that answers to sliders, with or without a kernel behind it."""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import product
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure
from PIL.Image import Image

from companion import require
from companion.show.images import Camera, address, publish, require_alt, tag

MOST_FRAMES = 200

# Runs on each input event. Frames are listed with the last slider changing fastest.
_SWITCH = """
let index = 0, settings = [];
for (const slider of this.querySelectorAll('input')) {
  const text = JSON.parse(slider.dataset.texts)[slider.value];
  index = index * (+slider.max + 1) + +slider.value;
  slider.nextElementSibling.textContent = slider.ariaValueText = text;
  settings.push(slider.ariaLabel + ': ' + text);
}
const image = this.querySelector('img');
this.frames ??= JSON.parse(this.querySelector('script').textContent);
image.src = this.frames[index];
image.alt = this.dataset.alt + ' (' + settings.join(', ') + ')';
"""


class Slider:
    """A control of `explore`, for when a plain list of values is not enough.

    Args:
        values: Numbers or words, or a mapping from the words shown to the values passed.
        label: Plain text; by default the keyword's name.
        start: The opening value (for a mapping, its key); by default the first.

    Example:
        >>> from companion import show
        >>> slider = show.Slider({"slow": 0.1, "fast": 1.0}, "learning", start="fast")
        >>> slider.values[slider.opening]
        1.0
    """

    def __init__(self, values: Iterable[Any] | Mapping[str, Any], label: str = "", *, start: Any = None) -> None:
        keys = [] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)
        if len(keys) < 2:
            require.refuse(label or "a control", values, "a list of at least two values")
        self.values = list(values.values()) if isinstance(values, Mapping) else keys
        self.texts = [_text(key) for key in keys]
        self.label = label
        if start is not None and _text(start) not in self.texts:
            require.refuse("start", start, f"one of {', '.join(self.texts)}")
        self.opening = 0 if start is None else self.texts.index(_text(start))


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return str(value)


def explore(draw: Callable[..., Figure], alt: str, /, **controls: Slider | Iterable[Any]) -> None:
    """Display a figure under sliders that redraw it.

    The environment variable COMPANION_WIDGETS picks the form: "live" (the default) is ipywidgets, "frames" draws
    every setting beforehand for a page with no kernel, and "test" drives the live form to every corner.


    Args:
        draw: `draw(**values)` returns a figure. It gets one keyword a control.
        alt: A sentence that says what the figure shows, for those who cannot see it.
        **controls: For each keyword of `draw`, a list of values or a `Slider`. As frames, they may have at most 200
            combinations.

    Example:
        >>> from companion import learning, show
        >>> def draw(scale):
        ...     fig, ax = show.figure()
        ...     ax.plot(learning.decaying_rates(20, scale))
        ...     return fig
        >>> show.explore(draw, "The rate falls.", scale=[0.5, 1, 2])  # doctest: +ELLIPSIS
        VBox(...)
    """
    form = os.environ.get("COMPANION_WIDGETS", "live")
    require.one_of("COMPANION_WIDGETS", form, ("live", "frames", "test"))
    if not controls:
        raise ValueError("explore needs at least one control, such as rate=[0.1, 0.2]; for none, use picture")
    sliders = {name: given if isinstance(given, Slider) else Slider(given) for name, given in controls.items()}
    widget = _Widget(draw, alt, sliders)
    if form == "frames":
        widget.frames()
        return
    box, handles = widget.live()
    if form == "test":
        for corner in product(*[(0, len(handle.options) - 1) for handle in handles]):
            for handle, index in zip(handles, corner, strict=True):
                handle.index = index
    display(box)


class _Widget:
    """What the forms share. A setting is one position a slider."""

    def __init__(self, draw: Callable[..., Figure], alt: str, sliders: dict[str, Slider]) -> None:
        self.draw, self.alt, self.names, self.sliders = draw, require_alt(alt), list(sliders), list(sliders.values())
        self.labels = [slider.label or name.replace("_", " ") for name, slider in sliders.items()]
        self.opening = tuple(slider.opening for slider in self.sliders)
        self.camera = Camera()

    def image(self, setting: Sequence[int]) -> Image:
        values = {name: slider.values[at] for name, slider, at in zip(self.names, self.sliders, setting, strict=True)}
        return self.camera.shoot(self.draw(**values))

    def describe(self, setting: Sequence[int]) -> str:
        rows = zip(self.labels, self.sliders, setting, strict=True)
        return f"{self.alt} ({', '.join(f'{label}: {slider.texts[at]}' for label, slider, at in rows)})"

    def live(self) -> tuple[Any, list[Any]]:
        import ipywidgets

        handles = [
            ipywidgets.SelectionSlider(
                options=[(text, at) for at, text in enumerate(slider.texts)],
                index=slider.opening,
                description=label,
                continuous_update=False,
                style={"description_width": "initial"},
                layout={"width": "32em", "max_width": "95%"},
            )
            for label, slider in zip(self.labels, self.sliders, strict=True)
        ]
        screen = ipywidgets.HTML()
        drawn: dict[tuple[int, ...], str] = {}

        def redraw(_: object = None) -> None:
            setting = tuple(handle.index for handle in handles)
            try:
                if setting not in drawn:
                    drawn[setting] = tag(self.image(setting), self.describe(setting))
            except Exception as error:
                # Jupyter hides a callback's error, and the old picture would pass for the new one.
                screen.value = f"<pre>{escape(repr(error))}</pre>"
                raise
            screen.value = drawn[setting]

        redraw()
        for handle in handles:
            handle.observe(redraw, "index")
        return ipywidgets.VBox([*handles, screen]), handles

    def frames(self) -> None:
        sizes = [len(slider.values) for slider in self.sliders]
        require.count("the number of frames (the product of the controls' lengths)", math.prod(sizes), high=MOST_FRAMES)
        first = self.image(self.opening)
        settings = product(*map(range, sizes))
        frames = [address(first if setting == self.opening else self.image(setting)) for setting in settings]
        rows = "".join(
            f'<label><span>{escape(label)}</span><input type="range" min="0" max="{len(slider.texts) - 1}" '
            f'value="{slider.opening}" autocomplete="off" aria-label="{escape(label)}" '
            f'aria-valuetext="{escape(slider.texts[slider.opening])}" data-texts="{escape(json.dumps(slider.texts))}">'
            f"<output>{escape(slider.texts[slider.opening])}</output></label>"
            for label, slider in zip(self.labels, self.sliders, strict=True)
        )
        alt = self.describe(self.opening)
        html = (
            f'<div class="companion-explore" data-alt="{escape(self.alt)}" oninput="{escape(_SWITCH)}">{rows}'
            f"<noscript>The sliders need JavaScript.</noscript>{tag(first, alt)}"
            f'<script type="application/json">{json.dumps(frames)}</script></div>'
        )
        publish(html, first, alt)
