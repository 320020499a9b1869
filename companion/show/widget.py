"""What every form of a widget shares: its `draw`, its words and its controls."""

from collections.abc import Callable

from matplotlib.figure import Figure

from companion.show.camera import Camera, Frame
from companion.show.controls import Slider

Setting = tuple[int, ...]  # one position a control
PLAY_MILLISECONDS = 4000  # from one end of the main control to the other
SLOWEST_STEP = 1200  # milliseconds


class Widget:
    """A figure for each setting of some controls."""

    def __init__(self, draw: Callable[..., Figure], alt: str, caption: str, controls: dict[str, Slider]) -> None:
        self.draw, self.alt, self.caption = draw, alt, caption
        self.keywords, self.controls = list(controls), list(controls.values())
        self.labels = [control.label or keyword.replace("_", " ") for keyword, control in controls.items()]
        self.opening = tuple(control.opening for control in self.controls)
        # Play moves the longest slider, or if there is none the longest row of buttons.
        ranks = [(not control.buttons, len(control.values)) for control in self.controls]
        self.main = ranks.index(max(ranks))
        self.step_milliseconds = min(PLAY_MILLISECONDS // len(self.controls[self.main].values), SLOWEST_STEP)
        self.camera = Camera()

    def figure(self, setting: Setting) -> Figure:
        rows = zip(self.keywords, self.controls, setting, strict=True)
        return self.draw(**{keyword: control.values[at] for keyword, control, at in rows})

    def frame(self, setting: Setting) -> Frame:
        return self.camera.shoot(self.figure(setting))

    def in_words(self, setting: Setting) -> str:
        rows = zip(self.labels, self.controls, setting, strict=True)
        return ", ".join(f"{label}: {control.texts[at]}" for label, control, at in rows)

    def describe(self, setting: Setting) -> str:
        return f"{self.alt} ({self.in_words(setting)})"
