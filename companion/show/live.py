"""A widget in Jupyter: ipywidgets, with a kernel that draws each setting when it is first chosen."""

from functools import cache
from html import escape
from typing import Any

import ipywidgets

from companion.show import markup
from companion.show.controls import Slider
from companion.show.widget import Setting, Widget


class Live:
    """The controls and the screen of one widget. Display its `box`."""

    def __init__(self, widget: Widget) -> None:
        self.widget = widget
        self.frame = cache(widget.frame)
        self.pinned: Setting | None = None
        self.handles = [_handle(*pair) for pair in zip(widget.controls, widget.labels, strict=True)]
        self.screen = ipywidgets.HTML(layout={"flex": "1 1 22em", "max_width": "34em"})
        self.note = ipywidgets.HTML()

        main = self.handles[widget.main]
        self.play = ipywidgets.Play(main.index, max=len(main.options) - 1, interval=widget.step_milliseconds)
        ipywidgets.jslink((self.play, "value"), (main, "index"))
        self.reset = ipywidgets.Button(description="Reset", layout={"width": "auto"})
        self.reset.on_click(self._reset)
        self.pin = ipywidgets.ToggleButton(description="Pin", tooltip=markup.PIN_HINT, layout={"width": "auto"})
        self.pin.observe(self._pin, "value")
        self._redraw()
        for handle in self.handles:
            handle.observe(self._redraw, "index")

        tools = ipywidgets.HBox([self.play, self.reset, self.pin])
        caption = ipywidgets.HTML(f"{markup.styles()}<p>{escape(widget.caption)}</p>")
        side = ipywidgets.VBox([*self.handles, tools, self.note, caption], layout={"flex": "1 1 20em"})
        self.box = ipywidgets.VBox([self.screen, side], layout={"flex_flow": "row wrap", "align_items": "center"})
        self.box.add_class("companion-live")

    @property
    def setting(self) -> Setting:
        return tuple(handle.index for handle in self.handles)

    def move_to(self, setting: Setting) -> None:
        """Set every control, and draw only the result."""
        for handle, index in zip(self.handles, setting, strict=True):
            handle.unobserve(self._redraw, "index")
            handle.index = index
            handle.observe(self._redraw, "index")
        self._redraw()

    def _reset(self, _: object) -> None:
        self.play.playing = self.pin.value = False
        self.move_to(self.widget.opening)

    def _pin(self, _: object) -> None:
        self.pinned = self.setting if self.pin.value else None
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        try:
            frame, ghost = self.frame(self.setting), self.frame(self.pinned) if self.pinned else None
        except Exception as error:
            # Jupyter hides a callback's error, and the old picture would pass for the new one.
            self.screen.value = f"<pre>{escape(repr(error))}</pre>"
            raise
        self.screen.value = markup.stage(frame, self.widget.describe(self.setting), ghost)
        self.note.value = ""
        if self.pinned and ghost:
            lead = markup.PINNED if ghost.scales == frame.scales else markup.PINNED_ELSEWHERE
            self.note.value = escape(lead + self.widget.in_words(self.pinned))


def _handle(control: Slider, label: str) -> Any:
    options = [(text, at) for at, text in enumerate(control.texts)]
    shared = {"options": options, "index": control.opening, "description": label}
    if control.buttons:
        return ipywidgets.ToggleButtons(**shared, style={"description_width": "initial", "button_width": "auto"})
    return ipywidgets.SelectionSlider(**shared, style={"description_width": "initial"}, layout={"width": "95%"})
