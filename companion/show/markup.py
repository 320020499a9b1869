"""Figures as HTML. static/figures.js brings them to life, and static/figures.css lays them out."""

import json
import os
from collections.abc import Hashable
from html import escape
from pathlib import Path
from typing import Any

from companion.show.camera import Frame
from companion.show.controls import Slider
from companion.show.widget import Widget

STATIC = Path(__file__).with_name("static")
PIN_HINT = "Keep this setting in the picture, as a ghost"
PINNED, PINNED_ELSEWHERE = "Ghost of ", "No ghost, because the axes differ from those of "
FULL_SCREEN = '<button type="button" data-tool="lecture" aria-pressed="false">Full screen</button>'
WIDGET_TOOLS = (
    '<button type="button" data-tool="play">Play</button><button type="button" data-tool="reset">Reset</button>'
    f'<button type="button" data-tool="pin" aria-pressed="false" title="{PIN_HINT}">Pin</button>'
)

Shapes = tuple[Frame, Frame | None]  # on the page, and in a lecture if that differs


def styles() -> str:
    return f"<style>{(STATIC / 'figures.css').read_text(encoding='utf-8')}</style>"


def stage(frame: Frame, alt: str, pinned: Frame | None = None) -> str:
    return f'<div class="figure-stage" role="img" aria-label="{escape(alt)}">{frame.svg(pinned)}</div>'


def still(frame: Frame, alt: str, caption: str) -> str:
    """A picture for a notebook, which runs no script."""
    return _figure("companion-picture", stage(frame, alt), caption) + styles()


def picture(shapes: Shapes, alt: str, caption: str) -> str:
    """A picture for a page."""
    body = stage(shapes[0], alt) + _tools(FULL_SCREEN) + _data([shapes], alt=alt, controls=[])
    return _figure("companion-picture", body, caption) + _assets()


def explorer(widget: Widget, opening: Frame, frames: list[Shapes]) -> str:
    """A widget for a page. `frames` has every setting, with the last control changing fastest."""
    rows = list(zip(widget.keywords, widget.labels, widget.controls, strict=True))
    form = "".join(_control(f"control-{at}", label, control) for at, (_, label, control) in enumerate(rows))
    data = _data(
        frames,
        name=getattr(widget.draw, "__name__", "figure").removeprefix("draw_").strip("<>"),
        alt=widget.alt,
        controls=[
            {"keyword": keyword, "label": label, "texts": control.texts, "opening": control.opening}
            for keyword, label, control in rows
        ],
        main=widget.main,
        stepMilliseconds=widget.step_milliseconds,
        notes=[PINNED, PINNED_ELSEWHERE],
    )
    body = (
        f'{stage(opening, widget.describe(widget.opening))}<form class="figure-controls" autocomplete="off">{form}'
        f"<noscript>The controls need JavaScript.</noscript></form>{_tools(WIDGET_TOOLS + FULL_SCREEN)}"
        f'<p class="figure-note" role="status"></p>{data}'
    )
    return _figure("companion-explore", body, widget.caption) + _assets()


def _figure(kind: str, body: str, caption: str) -> str:
    return f'<figure class="companion-figure {kind}">{body}<figcaption>{escape(caption)}</figcaption></figure>'


def _tools(buttons: str) -> str:
    return f'<div class="figure-tools" hidden>{buttons}</div>'  # until the script is there to serve them


def _control(name: str, label: str, control: Slider) -> str:
    label, texts = escape(label), [escape(text) for text in control.texts]
    if control.buttons:
        buttons = "".join(
            f'<label><input type="radio" name="{name}" value="{at}"{" checked" * (at == control.opening)}>'
            f"{text}</label>"
            for at, text in enumerate(texts)
        )
        return f'<div role="radiogroup" aria-label="{label}"><span>{label}</span><div>{buttons}</div></div>'
    return (
        f'<div><span>{label} <b>{texts[control.opening]}</b></span><input type="range" name="{name}" min="0" '
        f'max="{len(texts) - 1}" value="{control.opening}" aria-label="{label}"></div>'
    )


def _data(frames: list[Shapes], **facts: Any) -> str:
    """The frames and other facts as JSON. Each line of SVG is stored once, and a frame lists its lines by number."""
    lines: dict[str, int] = {}
    scales: dict[Hashable, int] = {}

    def packed(frame: Frame) -> dict[str, Any]:
        return {
            "view": frame.view,
            "marks": [lines.setdefault(line, len(lines)) for line in frame.marks],
            "labels": [lines.setdefault(line, len(lines)) for line in frame.labels],
            "scales": scales.setdefault(frame.scales, len(scales)),
        }

    facts["frames"] = [[packed(frame) for frame in shapes if frame] for shapes in frames]
    text = json.dumps(facts | {"lines": list(lines)}, separators=(",", ":"))
    # Either would let the text end the element, or stop it from ending.
    text = text.replace("</", r"<\/").replace("<!", r"\u003c!")
    return f'<script type="application/json">{text}</script>'


def _assets() -> str:
    """The script and the styles, unless the page links to them, as the site does."""
    if os.environ.get("COMPANION_ASSETS") == "linked":
        return ""
    return f"{styles()}<script>{(STATIC / 'figures.js').read_text(encoding='utf-8')}</script>"
