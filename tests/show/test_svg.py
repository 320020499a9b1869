"""What the renderer writes. tests/book/test_figures.py compares its pictures with Matplotlib's own."""

import numpy as np
import pytest
from bs4 import BeautifulSoup

from companion import show
from companion.show.camera import Camera
from companion.show.svg import UNITS_A_POINT


def rendered(draw):
    fig, ax = show.figure()
    ax.set_axis_off()
    draw(ax)
    return BeautifulSoup(Camera().shoot(fig).svg(), "html.parser")


@pytest.mark.parametrize(
    ("colour", "written"),
    [
        ("black", "currentColor"),
        ("white", "var(--figure-paper,#fff)"),
        ("#bfbfbf", "color-mix(in srgb,currentColor 25%,var(--figure-paper,#fff))"),
        (show.SKY, "var(--figure-sky,#56b4e9)"),
        ("#123456", "#123456"),
    ],
)
def test_a_colour_follows_the_theme_if_it_can(colour, written):
    (line,) = rendered(lambda ax: ax.plot([0, 1], color=colour)).select("path")  # and there is no background
    assert line["stroke"] == written


def test_a_simple_formula_is_text_and_a_fraction_is_outlines():
    runs = rendered(lambda ax: ax.set_title("cost $c^2$")).select("tspan")
    assert [(run.text, run.get("font-style"), int(run["dy"]) < -UNITS_A_POINT) for run in runs] == [
        ("cost ", None, False),
        ("c", "italic", False),
        ("2", None, True),
    ]
    fraction = rendered(lambda ax: ax.set_title(r"$\frac{1}{2}$"))
    assert (len(fraction.select("text")), len(fraction.select("path"))) == (0, 1)


def test_missing_points_are_left_out():
    heights = [1, np.nan, 2, 3]
    assert len(rendered(lambda ax: ax.plot(heights, "o")).select("circle")) == 3
    assert len(rendered(lambda ax: ax.scatter(range(4), heights, linewidths=0)).select("circle")) == 3
    assert rendered(lambda ax: ax.plot(heights)).path["d"].count("l") == 1


@pytest.mark.parametrize("draw", [lambda ax: ax.imshow([[0, 1]]), lambda ax: ax.bar([0], [1], hatch="/")])
def test_what_needs_pixels_gets_them(draw):
    assert rendered(draw).image["href"].startswith("data:image/png;base64,")
