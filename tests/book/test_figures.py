"""Every figure of the built site, opened from a file with no network. figures.js has the checks that run in a page."""

import json
from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from urllib.parse import urlparse

import figures
import numpy as np
import plain
import pytest
import targets
from matplotlib.image import imread
from myst_blocks import blocks
from scipy.ndimage import maximum_filter, minimum_filter

from companion import show
from companion.show import showing

SITE = targets.ROOT / "_build/html"
PAGES = [
    page.relative_to(targets.ROOT).with_suffix("").as_posix()
    for page in filter(targets.is_executable, targets.pages())
    if any(call in page.read_text(encoding="utf-8") for call in ("show.picture(", "show.explore("))
]
LAPTOP, PHONE, PROJECTOR = (
    {"width": width, "height": height} for width, height in [(1280, 600), (360, 640), (1280, 720)]
)
FEWEST_STOPS = 15
# These show equilibria that take too long to find for every stop of a slider.
FEW_STOPS = {
    "book/clickbait/cost": ["horizons", "arms"],
    "book/effort/linexp3": ["efforts"],
    "book/further/dynamics": ["screened"],
    "book/further/feed": ["feed"],
    "book/further/partial": ["screen"],
}
READY = "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"


@pytest.fixture
def visit(browser, lacking):
    """Opens a page in a tab that must meet no script error, and ask for nothing but the site's files."""
    if not (SITE / "index.html").exists():
        lacking("no built site: run `make book` first")

    @contextmanager
    def opened(page, query="", **options):
        with browser.new_context(viewport=LAPTOP, offline=True, **options) as context:
            tab, requested, problems = context.new_page(), set(), []
            tab.set_default_timeout(90_000)
            tab.on("request", lambda request: requested.add(request.url))
            tab.on("pageerror", lambda error: problems.append(str(error)))
            tab.goto((SITE / f"{page}.html").as_uri() + query)
            yield tab
            assert problems + [address for address in requested if not address.startswith(SITE.as_uri())] == []

    return opened


@pytest.mark.parametrize("page", PAGES)
def test_every_figure(page, visit):
    with visit(page) as tab:
        tab.evaluate(READY)
        assert tab.locator(".companion-figure").count() > 0
        tab.add_script_tag(content=Path(__file__).with_name("figures.js").read_text(encoding="utf-8"))
        tab.add_style_tag(content="* { transition: none !important }")
        faults = tab.evaluate("checks(['look', 'laptop', 'controls', 'suggestions'])")
        tab.set_viewport_size(PROJECTOR)
        faults += tab.evaluate("checks(['lecture'])")
        tab.set_viewport_size(PHONE)
        tab.evaluate("document.documentElement.dataset.theme = 'dark'")
        faults += tab.evaluate("checks(['look', 'phone'])")
        assert not faults, "\n".join(faults)


@pytest.mark.usefixtures("visit")
@pytest.mark.parametrize("page", PAGES)
def test_each_main_slider_is_long_and_each_suggestion_is_a_link(page):
    html = (SITE / f"{page}.html").read_text(encoding="utf-8")
    widgets = [data for data in map(json.loads, figures.DATA.findall(html)) if data.get("controls")]
    short = [widget["name"] for widget in widgets if len(widget["controls"][widget["main"]]["texts"]) < FEWEST_STOPS]
    assert short == FEW_STOPS.get(page, [])
    assert html.count('class="figure-try') == (targets.ROOT / f"{page}.md").read_text(encoding="utf-8").count("{try}`")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("Go <speed=2>", "no control 'speed', only rate"), ("Go <rate=3>", "rate has no stop '3', only 1; 1/√T")],
)
def test_a_suggestion_must_name_a_real_setting(content, complaint):
    widget = {"name": "race", "controls": [{"keyword": "rate", "texts": ["1", "1/√T"]}]}
    assert figures.query(widget, figures.suggestion("If $a<b$\n<rate=1/√T>")[1]) == "?race.rate=1%2F%E2%88%9AT"
    with pytest.raises(ValueError, match=complaint):
        figures.query(widget, figures.suggestion(content)[1])


def test_a_notebook_spells_out_a_suggestion():
    (paragraph,) = blocks("{try}`Set $c=2$ <cost_exponent=2; rule=in\nturn>`, then {try}`go back <>`.")
    words = plain.Translator(targets.ROOT / "book/index.md").block(paragraph)
    assert words == "Set $c=2$ *(cost exponent: 2, rule: in turn)*, then go back *(Reset)*."


def setting(widget):
    return widget.get_by_role("img").get_attribute("aria-label").rpartition("(")[2].removesuffix(")")


def test_a_reader_plays_pins_and_resets(visit):
    with visit("book/start/creator") as tab:
        widget = tab.locator("#figure-effort")
        ghost, picture = widget.locator(".figure-ghost"), widget.locator(".figure-stage")
        opening = picture.inner_html()
        widget.get_by_role("button", name="Pin").click()
        pinned = ghost.inner_html()
        widget.get_by_role("slider").press("ArrowLeft")
        widget.get_by_role("radio", name="learner").press("ArrowRight")
        assert setting(widget) == "your effort: 0.55, platform: inspector"
        assert ghost.inner_html() == pinned != ""
        assert widget.get_by_role("status").text_content() == "Ghost of your effort: 0.6, platform: learner"

        tab.clock.install()
        tab.clock.pause_at(tab.evaluate("Date.now()") / 1000 + 60)
        widget.get_by_role("button", name="Play").click()
        assert setting(widget).startswith("your effort: 0,")
        tab.clock.run_for(2000)
        widget.get_by_role("button", name="Pause").click()
        tab.clock.run_for(2000)
        assert tab.url.endswith("?effort.effort=0.35&effort.platform=inspector")
        widget.get_by_role("button", name="Play").click()
        tab.clock.run_for(2000)
        assert setting(widget).startswith("your effort: 0.7,")
        assert widget.get_by_role("button", name="Play").is_visible()

        widget.get_by_role("button", name="Reset").click()
        assert (picture.inner_html(), urlparse(tab.url).query) == (opening, "")


def test_a_ghost_keeps_to_its_own_axes(visit):
    with visit("book/start/learning") as tab:
        widget = tab.locator("#figure-hedge")
        widget.get_by_role("button", name="Pin").click()
        widget.get_by_role("radio", name="5,000").check()
        assert widget.locator(".figure-ghost").inner_html() == ""
        assert "the axes differ" in widget.get_by_role("status").text_content()


def test_an_address_leads_to_its_setting_and_back_returns_to_it(visit):
    from playwright.sync_api import expect

    with visit("book/start/creator", "?title.rate=0.65&title.platform=nonsense&other=kept") as tab:
        title, rival = tab.locator("#figure-title"), tab.locator("#figure-rival")
        assert setting(title) == "your click rate: 0.65, platform: learner"
        expect(title).to_be_in_viewport(ratio=0.99)
        tab.get_by_role("link", name="Move the slider to 0.2").click()
        expect(rival).to_be_in_viewport(ratio=0.99)
        assert "other=kept&rival.rival=0.2" in tab.url
        tab.goto((SITE / "genindex.html").as_uri())
        tab.go_back()
        assert (setting(title), setting(rival)) == ("your click rate: 0.65, platform: learner", "rival's effort: 0.2")
        assert rival.get_by_role("slider").input_value() == "4"


def test_one_click_fills_the_screen_and_escape_leaves_it(visit):
    from playwright.sync_api import expect

    with visit("book/start/creator") as tab:
        widget = tab.locator("#figure-effort")
        widget.get_by_role("button", name="Full screen").click()
        tab.wait_for_function("document.fullscreenElement?.id === 'figure-effort'")
        tab.keyboard.press("Escape")
        tab.wait_for_function("!document.fullscreenElement && !document.querySelector('.figure-lecture')")
        expect(widget).to_be_in_viewport(ratio=0.99)


def test_a_widget_shows_its_opening_frame_without_script(visit):
    with visit("book/start/creator", java_script_enabled=False) as tab:
        assert tab.locator("#figure-effort text", has_text="You keep").is_visible()
        assert not tab.locator("#figure-effort button").first.is_visible()


@pytest.fixture
def exported(browser, monkeypatch):
    """A tab, and the outputs of `show` as they would be on a page that is not the site's."""
    monkeypatch.setenv("COMPANION_WIDGETS", "frames")
    monkeypatch.delenv("COMPANION_ASSETS", raising=False)
    outputs = []
    monkeypatch.setattr(showing, "display", outputs.append)
    with browser.new_context(offline=True) as context:
        yield context.new_page(), outputs


def draw_marks(shift=0):
    """One of each kind of mark that the book uses, and no text."""
    fig, ax = show.figure()
    ax.plot([0, 1, np.nan, 2, 3, 30], [0, 1, 1, 2, 0, 9], "o--", linewidth=4, markersize=12, markerfacecolor="white")
    ax.plot([0.5 + shift, 1.5], [2.5, 2.5], "*", markersize=25, color="black")
    ax.scatter([0.5, 1, 3.9], [1.5, 2, 1.5], s=[100, 400, 900], c=[show.PINK, show.SKY, "#888888"], linewidths=0)
    ax.scatter([2.5], [2.5], s=500, marker="s", color=show.GREEN, edgecolors=show.ORANGE, linewidths=4)
    ax.fill_between([1, 2, 3], 0.2, [0.4, 1, 0.5], color=show.YELLOW, alpha=0.5)
    ax.bar([3.5], [1], width=0.3, color=show.ORANGE)
    ax.quiver(2, 1, 1, 1, angles="xy", scale_units="xy", scale=1, width=0.02)
    ax.set(xlim=(0, 4), ylim=(0, 3), xticks=[], yticks=[])
    return fig


def test_the_browser_draws_what_matplotlib_draws(exported):
    tab, outputs = exported
    show.picture(draw_marks(), "Marks.")
    expected = imread(BytesIO(b64decode(outputs[0]["image/png"])))[..., :3]
    tab.set_content(outputs[0]["text/html"])
    size = f"width: {expected.shape[1]}px; height: {expected.shape[0]}px; max-height: none"
    look = f"position: fixed; inset: 0; background: #fff; {size}"
    tab.locator(".figure-stage > svg").evaluate("(svg, look) => svg.style = look", look)
    drawn = imread(BytesIO(tab.locator(".figure-stage > svg").screenshot()))[..., :3]
    # Matplotlib moves edges onto whole pixels, so a colour need only lie among those of its neighbours.
    low, high = (extreme(expected, size=(3, 3, 1)) for extreme in (minimum_filter, maximum_filter))
    assert ((drawn < low - 0.15) | (drawn > high + 0.15)).any(axis=2).mean() < 2e-4


def test_frames_work_on_a_page_of_their_own(exported):
    tab, outputs = exported
    show.explore(draw_marks, "Marks.", shift=show.Choice([0, 2]))
    tab.set_content(outputs[0]["text/html"])
    tab.get_by_role("radio", name="2").check()
    assert setting(tab.locator("figure")) == "shift: 2"
