"""Search, meanings in place, links and Back, on the built site opened from files with no network."""

import json
import re
from urllib.parse import urljoin

import pytest
import targets
from myst_blocks import blocks
from sphinx_external_toc.parsing import parse_toc_yaml

SITE = targets.ROOT / "_build/html"
CONTENTS = parse_toc_yaml(targets.ROOT / "_toc.yml")
LAPTOP = {"viewport": {"width": 1280, "height": 600}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LONGEST_LABEL = 24  # characters that fit one line of the sidebar
# This chapter has every kind of thing, and is quick to load.
CHAPTER = "book/effort/one-post.html"
TOP = "element => element.getBoundingClientRect().top"


def built(page):
    return page.relative_to(targets.ROOT).with_suffix(".html").as_posix()


def data(name):
    return json.loads((SITE / f"_static/{name}.js").read_text(encoding="utf-8").partition("=")[2].rstrip(";\n"))


@pytest.fixture(scope="module")
def site(lacking):
    if not (SITE / "index.html").exists():
        lacking("no built site: run `make book` first")


@pytest.fixture
def visit(site, browser):
    """Opens a page in a tab that must meet no script error, and no request that fails."""
    contexts, problems = [], []

    def opened(address, device=LAPTOP):
        contexts.append(browser.new_context(offline=True, **device))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(60_000)
        tab.on("pageerror", lambda error: problems.append(str(error)))
        tab.on("requestfailed", lambda request: "ABORTED" in request.failure or problems.append(request.url))
        tab.goto(f"{SITE.as_uri()}/{address}")
        tab.evaluate("book.settled")
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert problems == []


def assert_landed(tab, address):
    """The tab is at `address`, with its target just under the bar at the top."""
    tab.wait_for_url(f"{SITE.as_uri()}/{address}")
    tab.evaluate("book.settled")
    bar = tab.locator(".bd-header-article").bounding_box()
    assert 0 <= tab.locator(":target").evaluate(TOP) - bar["height"] < 60


def card(tab):
    """The card's text, once it shows and its formulas are set."""
    tab.locator("#meaning:not(:has(.math:not(:has(mjx-container))))").wait_for()
    box = tab.locator("#meaning").bounding_box()
    assert 0 <= box["x"] <= tab.viewport_size["width"] - box["width"]
    assert 0 <= box["y"] <= tab.viewport_size["height"] - box["height"]
    return tab.locator("#meaning").inner_text()


def expected_first_hits():
    """Every result's title, every number and every term, read from the Markdown, with the page and title of its hit."""
    wanted = {}
    for target in targets.targets().values():
        if target.is_result:
            number = re.findall(r"\(Hu et al\., (.*)\)$", target.title)
            wanted |= {key: [built(target.page), target.title] for key in [target.title, *number]}
    for box in blocks((targets.ROOT / "book/reference/glossary.md").read_text(encoding="utf-8")):
        for entry in re.findall(r"(?:^\S.*\n)+", box.source, re.MULTILINE) if box.kind == "glossary" else []:
            terms = entry.splitlines()
            for term in terms:
                # A term that is also the whole title of a result leads to the result.
                if f"the {term}" not in map(str.lower, wanted):
                    wanted[re.sub(r" \(\D*\)", "", term)] = ["book/reference/glossary.html", terms[0]]
    return wanted


def test_a_name_a_number_or_a_term_is_the_first_hit(visit):
    wanted = expected_first_hits()
    assert len(wanted) > 150
    wanted |= {
        "theorem2": wanted["Theorem 2"],
        "lemma 3(1)": wanted["Lemma 3"],
        "welfare ceiling": wanted["No rule beats the welfare ceiling"],
        "Nash equilibria": wanted["equilibrium"],
        "sofmax": wanted["softmax"],
        "hedge_effort": ["book/reference/api/bounds-effort.html", "content.bounds.hedge_effort"],
    }
    tab = visit("search.html")
    first = "queries => Promise.all(queries.map(async query => (await book.search(query))[0]))"
    hits = [
        [hit["address"].partition("#")[0], hit["title"].replace("’", "'")] for hit in tab.evaluate(first, [*wanted])
    ]
    assert dict(zip(wanted, hits, strict=True)) == wanted
    assert "discount" in tab.evaluate("async () => (await book.search('β'))[0].text")


@pytest.mark.usefixtures("site")
def test_no_passage_holds_raw_latex_or_plotting_code():
    passages = data("passages")
    assert {passage["address"].partition(".html")[0] for passage in passages} == set(CONTENTS)
    for passage in passages:
        prose = re.sub(r"\\\(.*?\\\)", "", f"{passage['title']} {passage['text']}")
        assert not re.search(r"\\[a-z(\[]{2}|\bax\.(set|plot)|import numpy", prose), passage["address"]


@pytest.mark.parametrize("device", [LAPTOP, PHONE])
def test_a_search_shows_formulas_and_lands_on_its_first_hit(device, visit):
    tab = visit("book/reference/bibliography.html", device)  # it has no formula, so MathJax must come on demand
    tab.locator(".search-button__button:visible").first.click()
    tab.keyboard.insert_text("Lemma 3")
    tab.locator("#search-results mjx-container").first.wait_for()
    assert "\\" not in tab.locator("#search-results").inner_text()
    assert 0 <= tab.locator("#pst-search-dialog").bounding_box()["x"] < tab.viewport_size["width"] / 4
    tab.keyboard.press("Enter")
    assert_landed(tab, f"{CHAPTER}#lemma-3")


def test_the_search_page_follows_its_address_and_keeps_text_as_text(visit):
    tab = visit("search.html?q=certificate")
    tab.locator("#search-results a[href*='effort/linhedge']").first.wait_for()
    tab.locator("input[name=q]").fill("<b>zzzz</b>")
    tab.get_by_text("Nothing matches “<b>zzzz</b>”").wait_for()


@pytest.mark.usefixtures("site")
def test_every_link_has_its_target_and_everything_marked_has_its_card():
    cards = data("cards")
    pages = {f"{page}.html": (SITE / f"{page}.html").read_text(encoding="utf-8") for page in CONTENTS}
    places = {f"{page}#{anchor}" for page, html in pages.items() for anchor in re.findall(r' id="([^"]+)"', html)}
    assert {passage["address"] for passage in data("passages")} <= places
    for page, html in pages.items():
        for classes, link in re.findall(r'<a class="([^"]*reference internal[^"]*)" href="([^"#]*#[^"]+)"', html):
            assert urljoin(page, link) in (cards if "explained" in classes else places), page
        for row in re.findall(r" (symbol-\d+)", html):
            assert f"book/reference/notation.html#{row}" in cards
        if targets.ROOT / page.replace(".html", ".md") in targets.chapters():
            assert re.search(r'class="[^"]*explained[^"]*" href="[^"]*glossary', html), f"{page} explains no term"


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize(
    ("page", "formula", "meaning"),
    [
        ("effort/game", "u", "a user"),
        ("clickbait/oracle", "u", "utility"),
        ("clickbait/oracle", "K", "number of arms"),
        ("punishment/ceiling", "Y", "welfare"),
        ("effort/linhedge", r"\sigma", "softmax"),
        ("further/partial", r"\sigma", "noise"),
    ],
)
def test_a_letter_has_the_meaning_of_its_chapter(page, formula, meaning):
    html = (SITE / f"book/{page}.html").read_text(encoding="utf-8")
    [row] = set(re.findall(rf'(symbol-\d+)[^"]*">\\\({re.escape(formula)}\\\)', html))
    assert meaning in data("cards")[f"book/reference/notation.html#{row}"]


def test_a_meaning_shows_on_hover_and_on_focus(visit):
    tab = visit(CHAPTER)
    assert tab.evaluate("book.cards ?? book.passages") is None, "these load on demand"
    tab.locator("#lemma-3 div.math").first.hover()
    assert "learning rate" in card(tab)
    tab.locator("article a.explained[href$='#rate-must-fall']").hover()
    tab.locator("#meaning", has_text="no-regret only if").wait_for()
    tab.keyboard.press("Escape")
    assert tab.locator("#meaning").is_hidden()

    tab.mouse.move(0, 0)
    tab.locator("#pst-secondary-sidebar a[href='#from-scores-to-posts']").press("Enter")
    tab.keyboard.press("Tab")
    assert "exploration" in card(tab)
    term = tab.locator("article a[href$='#term-LinHedge']").first
    term.focus()
    tab.locator("#meaning", has_text="many tastes").wait_for()
    assert term.get_attribute("aria-describedby") == "meaning"


def test_one_tap_shows_a_meaning_and_a_second_follows_the_link(visit):
    tab = visit(CHAPTER, PHONE)
    tab.locator("#lemma-3 span.math.explained").first.tap()
    assert "learning rate" in card(tab)
    tab.locator("#lemma-3 > .admonition-title").evaluate("title => title.click()")
    assert tab.locator("#meaning").is_hidden()
    link = tab.locator("article a[href$='#term-LinHedge']").first
    link.tap()
    assert "many tastes" in card(tab)
    assert tab.url.endswith(CHAPTER)
    link.tap()
    assert_landed(tab, "book/reference/glossary.html#term-LinHedge")


def test_a_link_that_names_a_result_or_a_program_does_not_land_on_a_chapters_title():
    link = re.compile(r"\{ref\}`(?:Theorem|Lemma|Proposition|Corollary|program)\s+\(?\d[^`<]*<ch-[^`]*`")
    assert [found for page in targets.pages() for found in link.findall(page.read_text(encoding="utf-8"))] == []


def test_a_link_to_a_folded_proof_opens_it(visit):
    tab = visit(f"{CHAPTER}#fold-2", PHONE)
    assert_landed(tab, f"{CHAPTER}#fold-2")
    assert tab.locator("article details[open]").count() == tab.locator("#fold-2 > details[open]").count() == 1


@pytest.mark.parametrize("device", [LAPTOP, PHONE])
def test_back_returns_to_the_same_place_folds_and_setting(device, visit):
    tab = visit(f"{CHAPTER}#lemma-13", device)
    slider = tab.locator("article input[type=range]").first
    slider.press("End")
    for fold in ("details.hide", "#fold-1"):
        tab.locator(f"article {fold} summary").first.click()
    link = tab.locator("article a[href$='#ch-linhedge']").first
    link.scroll_into_view_if_needed()
    folds = "[...document.querySelectorAll('article details')].map(fold => fold.open)"
    before = tab.url, tab.evaluate(folds), slider.input_value(), pytest.approx(link.evaluate(TOP), abs=2)
    assert "?" in tab.url
    follow = "away => document.body.appendChild(Object.assign(document.createElement('a'), { href: away })).click()"
    for away in ("#fold-2", "../reference/results.html"):  # within the page, and beyond it
        tab.evaluate(follow, away)
        tab.wait_for_url(lambda address: address != before[0])
        tab.go_back()
        tab.wait_for_url(before[0])
        tab.evaluate("book.settled.then(() => new Promise(requestAnimationFrame))")
        assert (tab.url, tab.evaluate(folds), slider.input_value(), link.evaluate(TOP)) == before


def test_the_sidebar_has_short_labels_and_the_page_keeps_its_finding(visit):
    tab = visit(CHAPTER)
    labels = tab.locator(".bd-links li.toctree-l1 > a").all_inner_texts()
    too_long = [label for label in labels if len(label.lstrip("0123456789. ")) > LONGEST_LABEL]
    assert too_long == [], "give each a short `title` in _toc.yml"
    assert tab.locator(".bd-links a.current").inner_text().endswith("One post")
    assert "A slow learner pays little" in tab.locator("article h1").inner_text()
    fonts = tab.evaluate("[...document.fonts].filter(font => font.status === 'loaded').map(font => font.family)")
    assert {"Source Serif 4", "Source Sans 3"} <= set(fonts)
    assert tab.locator(".navbar-brand img").first.evaluate("mark => mark.naturalWidth") > 0
