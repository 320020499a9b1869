"""Coding exercises, run by Pyodide in a real browser that may ask for nothing outside the site."""

import json
import runpy
import string
from pathlib import Path

import pytest
import targets
from bs4 import BeautifulSoup, SoupStrainer

from companion.course import book
from companion.course.exercise import CHECK, HIDDEN_CHECK, SOLUTION, STARTER
from companion.course.parse import read_chapter

SITE = targets.ROOT / "_build/html"
PAGE, LABEL = "book/effort/one-post.html", "one-post-price"
BENCH = f"#{LABEL} .workbench"
CODING = {each.label: (page, each) for page in book.chapters() for each in read_chapter(page) if each.kind == "code"}
# Starting Python takes seconds, so every chapter's exercises are moved into one page, which starts it once.
ADD_BENCH = """([markup, after]) => {
  document.querySelector(after).insertAdjacentHTML("afterend", markup);
  new book.Workbench(document.querySelector(after).nextElementSibling);
}"""


@pytest.fixture
def site(address, lacking):
    if not (SITE / "_static/runtime").exists():
        lacking("the site was built without npm")
    return address


def built(page):
    return SITE / page.relative_to(targets.ROOT).with_suffix(".html")


def in_site(label):
    exercise = SoupStrainer(id=label)
    return BeautifulSoup(built(CODING[label][0]).read_text(encoding="utf-8"), "html.parser", parse_only=exercise)


def open_bench(tab, site):
    tab.goto(f"{site}{PAGE}#{LABEL}")
    tab.locator(f"{BENCH} .cm-content").wait_for()
    return tab.locator(BENCH)


def write(bench, code):
    bench.locator(".cm-content").press("Control+a")
    bench.page.keyboard.insert_text(code)


def press(bench, name):
    bench.get_by_role("button", name=name).click()


def outcome(bench, button):
    press(bench, button)
    result = bench.locator(".workbench-result:not([data-status='busy'])")
    result.wait_for()
    return result.get_attribute("data-status"), result.inner_text()


def test_every_exercise_offered_passes_its_solution_and_fails_its_starter(site, tab, subtests):
    open_bench(tab, site)
    offered = {label: place for label in CODING if (place := in_site(label).select_one(".workbench"))}
    assert len(offered) >= 0.75 * len(CODING)
    for label, place in offered.items():
        with subtests.test(label):
            exercise = CODING[label][1]
            checks = json.loads(place["data-task"])["checks"]
            assert all(exercise.source(role) in checks for role in (CHECK, HIDDEN_CHECK))
            tab.evaluate(ADD_BENCH, [str(place), BENCH])
            bench = tab.locator(BENCH).nth(1)
            status, words = outcome(bench, "Check")
            assert status in ("not attempted", "wrong"), words
            assert not tab.evaluate("label => book.kept.get(`finished ${label}`)", label)
            write(bench, f"{exercise.source(STARTER)}\n\n{exercise.source(SOLUTION)}")
            status, words = outcome(bench, "Check")
            assert status == "right", words
            assert tab.evaluate("label => book.kept.get(`finished ${label}`)", label)


@pytest.mark.usefixtures("site")
def test_the_others_say_why_and_link_to_their_notebook():
    for label, (page, _) in CODING.items():
        if not (exercise := in_site(label)).select(".workbench"):
            note = exercise.select_one(".needs-notebook")
            assert any(reason in note.text for reason in ("SciPy", "pandas", "Numba", "simulat")), note.text
            assert (built(page).parent / note.a["href"]).exists()


def test_a_reader_slips_loops_for_ever_and_recovers(site, tab, axe):
    requests = []
    tab.context.on("request", lambda request: requests.append(request))
    bench = open_bench(tab, site)
    assert "MB" in bench.inner_text()
    assert not [request for request in requests if "pyodide" in request.url], "Python loads only when asked for"

    write(bench, "print('<b>going</b>')\nwhile True:\n    pass")
    press(bench, "Run")
    assert bench.get_by_role("progressbar").is_visible()
    bench.locator(".workbench-printed").get_by_text("<b>going</b>").wait_for()
    assert outcome(bench, "Stop") == ("stopped", "Stopped.\n\n<b>going</b>\n")

    write(bench, "import scipy")
    assert "only NumPy" in outcome(bench, "Run")[1]
    write(bench, "def f():\n    return 1 / 0\nf()")
    assert bench.locator(".is-old").count() == 1
    status, words = outcome(bench, "Run")
    assert status == "error"
    assert 'File "your code", line 2, in f\n    return 1 / 0' in words
    tab.add_style_tag(content="* { transition: none !important }")  # or axe measures colours as they fade
    for theme in "dark", "light":
        tab.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert axe(tab, BENCH) == []
    write(bench, "input()")
    assert outcome(bench, "Run")[0] == "error"
    assert {request.method for request in requests} == {"GET"}
    assert not [request.url for request in requests if "going" in request.url]


def test_a_stopped_workers_last_error_does_not_end_the_next(site, tab):
    tab.goto(f"{site}{PAGE}")
    answer = tab.evaluate("""() => {
      const workers = [], python = new book.Python();
      window.Worker = class { constructor() { workers.push(this); } postMessage() {} terminate() {} };
      python.call("first", 0).catch(() => {});
      python.stop();
      const second = python.call("second", 0);
      workers[0].onerror();
      workers[1].onmessage({ data: { kind: "result", number: 1, value: "7" } });
      return second;
    }""")
    assert answer == 7


def test_a_failed_download_is_reported_and_can_be_tried_again(site, browser):
    with browser.new_context() as context:
        context.route("**/pyodide.asm.wasm*", lambda route: route.abort())
        bench = open_bench(context.new_page(), site)
        status, words = outcome(bench, "Run")
        assert status == "failed"
        assert "could not be loaded" in words
        assert bench.get_by_role("button", name="Run").is_enabled()


def test_work_survives_a_reload_and_downloads_as_a_program(site, tab):
    bench = open_bench(tab, site)
    write(bench, "mine = 'é #1 100%'")
    tab.reload()
    bench.locator(".cm-content").get_by_text("é #1 100%").wait_for()
    with tab.expect_download() as download:
        press(bench, "Download")
    assert runpy.run_path(download.value.path())["mine"] == "é #1 100%"

    tab.once("dialog", lambda dialog: dialog.dismiss())
    press(bench, "Start over")
    assert "mine" in bench.locator(".cm-content").inner_text()
    tab.once("dialog", lambda dialog: dialog.accept())
    press(bench, "Start over")
    assert "raise NotImplementedError" in bench.locator(".cm-content").inner_text()


def test_two_tabs_keep_one_answer(site, browser):
    with browser.new_context() as context:
        first, second = (open_bench(context.new_page(), site) for _ in range(2))
        write(second, "later = 1")
        first.locator(".cm-content").get_by_text("later").wait_for()


def test_every_key_reaches_the_editor(site, tab):
    editor = open_bench(tab, site).locator(".cm-content")
    editor.press("Control+a")
    tab.keyboard.type(string.punctuation)
    assert editor.inner_text() == string.punctuation


def test_the_keyboard_can_leave_the_editor(site, tab):
    open_bench(tab, site).locator(".cm-content").press("Escape")
    tab.keyboard.press("Tab")
    assert tab.locator(":focus").inner_text() == "Run"


@pytest.mark.usefixtures("site")
def test_a_page_opened_as_a_file_says_to_serve_it(browser):
    with browser.new_page() as tab:
        tab.goto(Path(SITE, PAGE).as_uri())
        assert "make serve" in tab.locator(BENCH).inner_text()
        assert tab.locator(f"#{LABEL} .tag_exercise-starter").is_visible()


def test_a_site_without_the_runtime_says_so(site, tab):
    page = (SITE / PAGE).read_text(encoding="utf-8").replace('id="python-runtime"', "")
    tab.route(f"{site}{PAGE}", lambda route: route.fulfill(body=page, content_type="text/html"))
    tab.goto(f"{site}{PAGE}")
    assert "built without npm" in tab.locator(BENCH).inner_text()


@pytest.mark.usefixtures("site")
def test_the_site_credits_what_it_hosts():
    licences = (SITE / "_static/runtime/licences.txt").read_text(encoding="utf-8")
    assert all(name in licences for name in ("Mozilla Public License", "PSF", "NumPy Developers", "@codemirror/view"))
