"""The laboratory's page in a real browser, and the role that links to it."""

from pathlib import Path
from urllib.parse import parse_qsl, urlparse

import lab
import numpy as np
import pytest
from myst_blocks import blocks
from plain import Translator

from companion import budgets, nash
from companion.lab import model, setting, solve

SITE = Path(__file__).parents[2] / "_build/html"
PAGE = f"{lab.PAGE}.html"
MARKETS = {
    "pure": "tastes=5,50,85&weights=1,0.4,0.7&producers=4&patience=0.8&rate=0.7&falling=1",
    "mixed": "tastes=0,90&producers=3&exponent=4&rounds=3&rate=5",
    "unequal costs": "tastes=20,70&producers=4&amateurs=2&gap=3&cost=1.5&rate=0.9",
    "slate with memory": "tastes=10,60&producers=4&rate=1.5&memory=0.6&places=3&falloff=0.4",
    "threshold": "tastes=10,80&producers=5&rounds=6&rate=0.3&threshold=0.5&turn=10",
}
SLOW = "tastes=0,20,40,60,75,90&producers=10&amateurs=5&gap=1.1&exponent=5&rounds=40&rate=16"  # it takes minutes
STALE, FRESH = ".lab-panel.lab-stale:visible", ".lab-panel:not(.lab-stale):visible"

# The page shows three digits, so the whole of each answer is noted on its way from the worker.
NOTE_ANSWERS = """() => {
  const { call } = book.Python.prototype;
  book.Python.prototype.call = async function (...given) { return (window.answer = await call.apply(this, given)); };
}"""
GO = "query => { history.pushState(null, '', `?${query}`); dispatchEvent(new PopStateEvent('popstate')); }"


@pytest.fixture
def visit(address, tab):
    def visit(query=""):
        tab.goto(f"{address}{PAGE}?{query}#{lab.ANCHOR}")
        tab.wait_for_selector(".lab-dock")
        tab.evaluate("book.settled")
        return tab

    return visit


@pytest.fixture
def runtime(address, lacking):
    if not (SITE / "_static/runtime").exists():
        lacking("the site was built without npm, and has no Python")


def settings_in(address):
    return setting.from_link(dict(parse_qsl(urlparse(address).query)))


def shown_welfares(tab):
    return tab.locator(f"{FRESH} .lab-welfare").all_inner_texts()


def press(tab, name):
    tab.get_by_role("button", name=name).first.click()


def assert_equals_native(answer, chosen):
    """Natively, the page's profile is an equilibrium with the page's numbers, and `solve` finds the same one."""
    game, shown, native = model.game_of(chosen), answer["equilibrium"], solve({"setting": chosen})
    own = [
        next(group for group in shown["groups"] if each in group["producers"]) for each in range(chosen["producers"])
    ]
    profile = nash.MixedProfile([group["plans"] for group in own], [group["chances"] for group in own])
    assert game.check(profile).holds
    assert shown["welfare"] == pytest.approx(game.average_welfare(profile).mean, abs=1e-10)
    assert [group["payoff"] for group in own] == pytest.approx(game.payoffs(profile).mean, abs=1e-10)
    assert answer["ceiling"] == pytest.approx(native["ceiling"], abs=1e-10)
    assert (answer["program"], answer["check"]["evidence"]) == (native["program"], native["check"]["evidence"])
    assert shown["welfare"] == pytest.approx(native["equilibrium"]["welfare"], abs=1e-6)
    for ours, theirs in zip(shown["groups"], native["equilibrium"]["groups"], strict=True):
        np.testing.assert_allclose(ours["plans"], theirs["plans"], atol=1e-6)
        np.testing.assert_allclose(
            *([role["attention"] for role in each["roles"]] for each in (ours, theirs)), atol=1e-6
        )


@pytest.mark.usefixtures("runtime")
def test_the_page_solves_five_markets_as_the_package_does_and_a_slow_one_can_be_stopped(visit):
    tab = visit()
    tab.evaluate(NOTE_ANSWERS)
    press(tab, "Load Python")
    for name, query in MARKETS.items():
        tab.evaluate(GO, query)
        tab.wait_for_selector(FRESH)
        answer = tab.evaluate("answer")
        assert answer["equilibrium"]["mixed"] == (name == "mixed")
        assert shown_welfares(tab) == [f"{answer['equilibrium']['welfare']:.3f}"]
        assert_equals_native(answer, *settings_in(tab.url))

    # An answer that comes after the reader has moved on is not drawn: only the last setting's ever is.
    tab.evaluate("""() => new MutationObserver(() => (window.drawn ??= new Set()).add(
      document.querySelector('.lab-welfare').textContent
    )).observe(document.querySelector('.lab-area-welfare'), { childList: true, subtree: true })""")
    tab.evaluate(f"['rate=0.3', 'rate=0.6'].forEach({GO})")
    tab.wait_for_selector(FRESH)
    assert tab.evaluate("[...drawn]") == [f"{solve({'setting': {'rate': 0.6}})['equilibrium']['welfare']:.3f}"]

    tab.evaluate(GO, SLOW)
    tab.wait_for_selector(".lab-status progress[value]")
    press(tab, "Stop")
    tab.get_by_text("Stopped.").wait_for()
    assert tab.locator(STALE).count() == 1
    tab.evaluate(GO, "rate=0.5")  # Python starts again by itself
    tab.wait_for_selector(FRESH)


@pytest.mark.usefixtures("runtime")
def test_when_no_equilibrium_is_found_none_is_drawn(visit, monkeypatch):
    tab = visit(MARKETS["mixed"])
    monkeypatch.setattr(budgets, "CONTEST_STEPS", 1)
    failure = solve({"setting": settings_in(tab.url)[0]})
    tab.evaluate(
        "answer => { book.Python.prototype.call = function () { this.isReady = true; return answer; }; }", failure
    )
    press(tab, "Solve (")
    tab.locator(FRESH).get_by_text("No equilibrium was found").wait_for()
    assert tab.locator(".lab-post, .lab-panel polyline, .lab-bar, .lab-welfare").count() == 0


def test_it_opens_solved_with_no_download_and_a_change_is_stale_at_once(visit, tab):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    visit()
    [opening] = setting.from_link(lab.OPENING)
    welfare = [f"{solve({'setting': opening})['equilibrium']['welfare']:.3f}"]
    assert shown_welfares(tab) == welfare
    tab.get_by_role("slider", name="memory").press("ArrowLeft")
    assert tab.locator(STALE).get_by_text("Out of date").is_visible()
    assert tab.get_by_role("button", name="Copy the Python").is_disabled()
    tab.wait_for_url("**memory=0.99*")
    tab.go_back()
    tab.wait_for_selector(FRESH)
    assert shown_welfares(tab) == welfare
    press(tab, "Copy the Python")
    assert tab.locator(".lab-panel pre:visible").text_content() == model.program(opening)
    for link in tab.locator("a.lab-link").all():
        link.click()
        assert len(shown_welfares(tab)) == 2
    assert [address for address in asked if "/runtime/" in address] == []


def test_from_a_file_it_shows_the_opening_and_says_why_it_cannot_solve(address, browser):
    with browser.new_page() as tab:
        tab.goto((SITE / PAGE).as_uri())
        tab.wait_for_selector(f"{FRESH} polyline", state="attached")
        tab.get_by_role("slider", name="memory").press("ArrowLeft")
        assert tab.evaluate("book.Python.obstacle") in tab.locator(".lab-status").inner_text()


def test_the_address_holds_both_platforms_and_a_threshold_says_what_it_switches_off(visit):
    tab = visit(MARKETS["slate with memory"])
    [first] = settings_in(tab.url)
    press(tab, "Compare two")
    tab.get_by_role("slider", name="threshold").fill("0.4")
    tab.wait_for_url("**b.threshold=0.4*")
    assert settings_in(tab.url) == [first, first | {"threshold": 0.4, "memory": 1, "places": 1}]
    assert tab.get_by_role("slider", name="memory").is_disabled()
    assert tab.get_by_text("A threshold switches memory and slate off").is_visible()
    titles = tab.locator(".lab-area-head").all_inner_texts()
    tab.reload()
    tab.wait_for_selector(".lab-dock")
    assert tab.locator(".lab-area-head").all_inner_texts() == titles


def test_a_mangled_address_is_explained(visit):
    tab = visit()
    for query, complaint in {
        "rounds=1e9": "rounds must be a whole number from 2 to 200",
        "rate=<img src=x>": "not “<img src=x>”",
        "tastes=1,,2": "tastes must be a number",
        "tastes=" + "1," * 500 + "1": "at most 6 tastes",
        "memory=0.5&b.threshold=0.2": "a threshold needs memory 1",
        "__proto__=1": "“__proto__”, which is no control",
    }.items():
        tab.evaluate(GO, query)
        assert complaint in tab.locator(".lab-complaint").inner_text()
        assert tab.locator(FRESH).count() == 1


def test_users_move_by_keyboard_and_by_touch(visit):
    tab = visit("tastes=30,90&weights=0.5,1")
    user = tab.get_by_role("slider", name="User A")
    for key in "Shift+ArrowLeft", "ArrowRight", "ArrowUp":
        user.press(key)
    tab.wait_for_url("**tastes=39,90&weights=0.52,1*")

    start, plane = user.bounding_box(), tab.locator(".lab-ground:visible").bounding_box()
    end = {"x": plane["x"] + 0.8 * plane["width"], "y": plane["y"] + 0.4 * plane["height"]}  # the point (0.8, 0.6)
    touches, steps = tab.context.new_cdp_session(tab), tab.evaluate("history.length")
    for kind, points in [
        ("touchStart", [{"x": start["x"] + start["width"] / 2, "y": start["y"] + start["height"] / 2}]),
        ("touchMove", [end | {"y": end["y"] + 50}]),
        ("touchMove", [end]),
        ("touchEnd", []),
    ]:
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    tab.wait_for_url("**tastes=37,90*")
    assert settings_in(tab.url)[0]["weights"] == pytest.approx([1, 1], abs=0.02)
    assert tab.evaluate("history.length") == steps + 1

    press(tab, "Users")
    press(tab, "Remove user A")
    press(tab, "Add a user")
    tab.wait_for_url("**tastes=90,0*")


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_fault(theme, width, visit, tab, axe):
    tab.set_viewport_size({"width": width, "height": 1400})
    tab.emulate_media(color_scheme=theme)
    visit()
    tab.add_style_tag(content="* { transition: none !important }")
    tab.locator("a.lab-link").first.click()
    press(tab, "Copy the Python")
    tab.get_by_role("slider", name="memory").press("ArrowLeft")  # one platform is now stale, and one is not
    assert axe(tab, "#laboratory") == []


@pytest.mark.usefixtures("unpublished")
def test_a_notebook_links_to_the_site_if_it_knows_where_that_is(monkeypatch):
    [block] = blocks("{lab}`Open it <tastes=0,90;\nrate=2>`.")
    assert Translator(Path("page.md")).block(block) == "Open it *(on the site)*."
    monkeypatch.setenv("BOOK_SITE_URL", "https://example.org/book")
    link = "https://example.org/book/book/start/lab.html?tastes=0,90&rate=2#laboratory"
    assert Translator(Path("page.md")).block(block) == f"[Open it]({link})."
