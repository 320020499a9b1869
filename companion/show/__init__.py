"""Plots and widgets, in one style that reads on a phone and in a paper."""

from companion.show.images import picture
from companion.show.plane import plane
from companion.show.profiles import effort, posts, regret, welfare
from companion.show.style import BLUE, COLOURS, GREEN, GREY, ORANGE, PINK, SKY, YELLOW, band, figure, legend
from companion.show.text import prose, source, table
from companion.show.widgets import Slider, explore

__all__ = [
    "BLUE",
    "COLOURS",
    "GREEN",
    "GREY",
    "ORANGE",
    "PINK",
    "SKY",
    "YELLOW",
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
    "regret",
    "source",
    "table",
    "welfare",
]
