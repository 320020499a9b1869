import json
from itertools import product

import pytest
from bs4 import BeautifulSoup

from companion import show
from companion.show import showing
from companion.show.camera import Camera
from companion.show.live import Live
from companion.show.widget import Widget


def draw_bar(height=1, colour=show.BLUE, top=3):
    fig, ax = show.figure(height=1)
    ax.bar([0], [height], color=colour)
    ax.set_ylim(0, top)
    return fig


def live(draw=draw_bar, **controls):
    return Live(Widget(draw, "A bar.", "Its height.", controls))


def ghost(widget):
    return BeautifulSoup(widget.screen.value, "html.parser").select(".figure-ghost path")


@pytest.fixture
def page(monkeypatch, displayed):
    """Call it for the latest figure as a page would hold it, and its data."""
    monkeypatch.setenv("COMPANION_WIDGETS", "frames")

    def parsed():
        figure = BeautifulSoup(displayed[-1]["text/html"], "html.parser").figure
        return figure, json.loads(figure.script.string)

    return parsed


def test_frames_are_the_pictures_of_each_setting_in_order(page):
    colours = {"blue": show.BLUE, "orange": show.ORANGE}
    show.explore(draw_bar, "A bar.", height=show.Slider([1, 2, 3], start=2), colour=colours)
    figure, data = page()
    assert figure.select_one("[role=img]")["aria-label"] == "A bar. (height: 2, colour: blue)"
    assert data["name"] == "bar"
    for (frame,), setting in zip(data["frames"], product([1, 2, 3], colours.values()), strict=True):
        afresh = Camera().shoot(draw_bar(*setting))
        assert [data["lines"][line] for line in frame["marks"] + frame["labels"]] == afresh.marks + afresh.labels
    assert len(set(data["lines"])) == len(data["lines"])


def test_words_and_choices_are_buttons_and_play_moves_the_slider(page):
    controls = {"colour": show.Slider(["red", "blue", "green"]), "top": show.Choice([3, 4]), "height": [1, 2]}
    show.explore(draw_bar, "A bar.", **controls)
    figure, data = page()
    assert [each["type"] for each in figure.select("input")] == ["radio"] * 5 + ["range"]
    assert data["main"] == 2


def test_a_caption_is_the_alt_text_unless_it_is_given(page):
    show.picture(draw_bar(), "A bar.")
    assert page()[0].figcaption.text == "A bar."
    show.explore(draw_bar, "A bar.", caption="Its height.", height=[1, 2])
    assert page()[0].figcaption.text == "Its height."


def test_a_tall_figure_has_its_panels_side_by_side_for_a_lecture_and_is_left_as_it_was(page):
    fig, (top, bottom) = show.figure(2, sharex=True)
    bottom.set_xlabel("round")
    show.picture(fig, "Two panels.")
    data = page()[1]
    (tall, wide), lines = data["frames"][0], data["lines"]
    assert [sum(">round<" in lines[line] for line in shape["labels"]) for shape in (tall, wide)] == [1, 2]
    assert (tall["view"], wide["view"]) == ("0 0 3024 3240", "0 0 4608 2052")
    assert (fig.get_figheight(), top.get_xlabel()) == (4.5, "")


def test_text_stays_text(page):
    text = "\"'></script><!--<script><b>&amp;"

    def draw(height, top):
        fig = draw_bar(height, top=top)
        fig.axes[0].text(0, 0, text, in_layout=False)
        return fig

    show.explore(draw, text, height=show.Choice({text: 1, "two": 2}, text), top=show.Slider([3, 4], text))
    figure, data = page()
    assert [bold.text for bold in figure.select("b")] == ["3"]
    assert figure.span.text == figure.label.text == figure.figcaption.text == data["alt"] == text
    assert text in [each.text for each in figure.select("text")]
    assert figure.select_one("[type=range]")["aria-label"] == text
    assert "<!" not in figure.script.string


def test_the_live_form_redraws_and_shows_an_error():
    widget = live(lambda bar_width: draw_bar(1 / bar_width), bar_width=show.Slider([1, 2, 0]))
    widget.handles[0].index = 1
    assert Camera().shoot(draw_bar(1 / 2)).svg() in widget.screen.value
    assert "bar width: 2" in widget.screen.value
    with pytest.raises(ZeroDivisionError):
        widget.handles[0].index = 2
    assert "ZeroDivisionError" in widget.screen.value


def test_the_live_form_pins_a_ghost_on_its_own_axes_and_resets():
    widget = live(height=show.Slider([1, 2]), top=show.Choice([3, 4]))
    assert [type(handle).__name__ for handle in widget.handles] == ["SelectionSlider", "ToggleButtons"]
    opening = widget.screen.value
    widget.pin.value = True
    pinned = ghost(widget)
    widget.move_to((1, 0))
    assert ghost(widget) == pinned != []
    assert widget.note.value == "Ghost of height: 1, top: 3"
    widget.move_to((1, 1))
    assert ghost(widget) == []
    assert "the axes differ" in widget.note.value
    widget.reset.click()
    assert (widget.screen.value, widget.note.value, widget.pin.value) == (opening, "", False)


@pytest.mark.usefixtures("displayed")
def test_the_test_form_visits_every_corner(monkeypatch):
    monkeypatch.setenv("COMPANION_WIDGETS", "test")
    visited = set()
    show.explore(lambda a, b: visited.add((a, b)) or draw_bar(), "A bar.", a=[1, 2, 3], b=["x", "y"])
    assert visited == {(1, "x"), (1, "y"), (3, "x"), (3, "y")}


def test_stops_are_round_and_each_is_shown_differently():
    assert show.steps(-0.1, 0.3, 0.1, also=[0.1 + 0.2]) == [-0.1, 0, 0.1, 0.2, 0.1 + 0.2]
    assert show.steps(0, 1, 0.4) == [0, 0.4, 0.8]
    assert show.ratios(0.003, 0.02) == [0.003, 0.005, 0.007, 0.01, 0.015, 0.02]
    assert show.Slider(show.ratios(500, 2000, 3)).texts == ["500", "1,000", "2,000"]
    assert all(type(stop) is int for stop in show.ratios(100, 1000))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: show.explore(draw_bar, "A bar."), "at least one control"),
        (lambda: show.explore(draw_bar, "A bar.", height=3), "list of at least two"),
        (lambda: show.explore(draw_bar, "A bar.", height="abc"), "list of at least two"),
        (lambda: show.explore(draw_bar, " ", height=[1, 2]), "alt must be"),
        (lambda: show.picture(draw_bar(), "A bar.", caption=""), "caption must be"),
        (lambda: show.explore(draw_bar, "A bar.", height=range(showing.MOST_FRAMES + 1)), "number of frames"),
        (lambda: show.explore(lambda height: None, "A bar.", height=[1, 2]), "Matplotlib Figure"),
        (lambda: show.Slider([1, 2], start=3), "start must be one of 1, 2"),
        (lambda: show.steps(0, 1, 0), "step must be"),
        (lambda: show.steps(1, 0, 0.1), "high must be"),
        (lambda: show.ratios(0, 1), "low must be"),
        (lambda: show.ratios(1, 10, 4), "3, 6 or 10"),
    ],
)
def test_bad_input_is_named(monkeypatch, call, message):
    monkeypatch.setenv("COMPANION_WIDGETS", "frames")
    with pytest.raises(ValueError, match=message):
        call()
