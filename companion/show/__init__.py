"""Plots and widgets, in one style that reads on a phone and in a paper."""

from companion.show.controls import Choice, Slider, ratios, steps
from companion.show.plane import plane
from companion.show.profiles import effort, posts, regret, welfare
from companion.show.showing import explore, picture
from companion.show.style import BLUE, COLOURS, GREEN, GREY, ORANGE, PINK, SKY, YELLOW, band, figure, legend
from companion.show.text import prose, source, table

__all__ = [
    "BLUE",
    "COLOURS",
    "GREEN",
    "GREY",
    "ORANGE",
    "PINK",
    "SKY",
    "YELLOW",
    "Choice",
    "Slider",
    "band",
    "effort",
    "explore",
    "figure",
    "legend",
    "picture",
    "plane",
    "posts",
    "prose",
    "ratios",
    "regret",
    "source",
    "steps",
    "table",
    "welfare",
]
