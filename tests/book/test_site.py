"""Every built page, in a real browser the width of a small phone."""

import gzip
import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import urljoin, urlparse

import public
import pytest
import targets
from bs4 import BeautifulSoup
from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build/html"
PAGES = list(parse_toc_yaml(ROOT / "_toc.yml"))
TALLEST_API_PAGE = 9000  # pixels on a desktop: about 8,000, with room for other fonts

HEAVIEST_PAGE = 1_000_000  # bytes, gzipped, with all that it loads

READY = "book.settled"
UNFOLD = "document.querySelectorAll('article details').forEach(fold => fold.open = true)"
FINDING_FAULTS = Path(__file__).with_name("finding.js").read_text(encoding="utf-8").rstrip(";\n")
TOO_WIDE = """[...document.querySelectorAll('html, .bd-article-container, .bd-article')]
  .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className || box.tagName)"""
# A formula in running text can neither break nor scroll.
CUT_OFF = """[...document.querySelectorAll('span.math mjx-math')]
  .filter(formula => formula.getBoundingClientRect().width > formula.closest('p, li, dt, dd')?.clientWidth + 1)
  .map(formula => formula.parentElement.textContent)"""
# MathJax marks bad syntax as an error, sets an unknown command in red, and leaves alone what it cannot delimit.
BAD_FORMULAS = "mjx-merror, mjx-mtext[style*='red'], .math:not(:has(mjx-container))"


@cache
def article_of(file):
    return BeautifulSoup((SITE / file).read_text(encoding="utf-8"), "html.parser").article


@cache
def gzipped(path):
    return len(gzip.compress((SITE / path.lstrip("/")).read_bytes(), 6))


@pytest.mark.parametrize("page", PAGES)
def test_page(page, address, tab):
    assert (SITE / f"{page}.html").stat().st_size < 3_000_000
    loaded = set()
    tab.on("request", lambda request: loaded.add(urlparse(request.url).path))
    tab.goto(f"{address}{page}.html")
    tab.evaluate(READY)
    assert sum(map(gzipped, loaded)) < HEAVIEST_PAGE
    tab.evaluate(UNFOLD)
    assert tab.locator(BAD_FORMULAS).all_text_contents() == []
    assert tab.evaluate(TOO_WIDE) == []
    assert tab.evaluate(CUT_OFF) == []
    assert tab.locator("article .cell_output img:not(.companion-picture)").count() == 0, "use show.picture"
    assert "np.float64(" not in "".join(tab.locator("article p").all_text_contents()), "format each {eval}"
    assert tab.evaluate(FINDING_FAULTS) == []
    if (ROOT / f"{page}.md").read_text(encoding="utf-8").startswith("---"):
        download = tab.locator("a[href$='.ipynb'].btn-download-notebook-button").evaluate("link => link.href")
        assert any(cell["cell_type"] == "code" for cell in json.loads(tab.request.get(download).body())["cells"])


# Axe takes seconds a page, so these stand for the rest: between them they hold our kinds of markup.
@pytest.mark.parametrize(
    "page", ["index", "effort/one-post", "guides/sweeps", "reference/api/estimate", "reference/bibliography"]
)
@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_serious_fault(page, theme, width, address, tab, axe):
    tab.set_viewport_size({"width": width, "height": 740})
    tab.emulate_media(color_scheme=theme)
    tab.goto(f"{address}book/{page}.html")
    # Otherwise axe measures colours as they fade in.
    tab.add_style_tag(content="* { transition: none !important; animation: none !important }")
    tab.evaluate(READY)
    tab.evaluate(UNFOLD)
    assert tab.locator("html").get_attribute("data-theme") == theme
    assert [fault for fault in axe(tab) if fault[0] in ("serious", "critical")] == []


@pytest.mark.usefixtures("address")
@pytest.mark.parametrize("page", PAGES)
def test_notebooks_have_the_anchors_and_equation_numbers_of_the_site(page):
    article = article_of(f"{page}.html")
    here = [target for target in targets.targets().values() if target.page == targets.ROOT / f"{page}.md"]
    assert [target.anchor for target in here if not article.find(id=target.anchor)] == []
    numbers = [re.search(r"\((.*)\)", number.text)[1] for number in article.select(".eqno")]
    assert numbers == [target.title for target in here if target.anchor.startswith("equation-")]


def entry_behind(link, page):
    """The id of the API entry that a link on `page` leads to, if it leads to one."""
    file, _, anchor = urljoin(f"{page}.html", link["href"]).partition("#")
    file = file or f"{page}.html"
    return anchor if file.startswith(public.OVERVIEW) and article_of(file).find(id=anchor) else None


@pytest.mark.usefixtures("address")
def test_every_code_name_in_the_index_of_results_links_to_its_entry():
    page = "book/reference/results"
    names = article_of(f"{page}.html").select("code")
    assert len(names) > 50
    for name in names:
        assert (link := name.find_parent("a")), f"{name.text} is no link: it names no entry, or several"
        assert (entry_behind(link, page) or "").endswith("." + name.text.split(".")[-1]), name.text


@pytest.mark.usefixtures("address")
def test_a_guide_links_to_the_entries():
    page = "book/guides/algorithm"
    entries = {entry_behind(code.parent, page) for code in article_of(f"{page}.html").select("a > code")}
    assert {"companion.content.Algorithm", "companion.clicks.Mechanism"} <= entries


@pytest.mark.parametrize("page", public.pages())
def test_an_api_page_sums_up_its_entries_and_is_short(page, address, tab):
    module, names = public.pages()[page]
    rows = article_of(f"{page}.html").select("table.autosummary tr")
    assert [entry_behind(row.a, page) for row in rows] == [f"{module}.{name}" for name in names]
    assert all(row.select("td")[1].text.strip() for row in rows)
    tab.set_viewport_size({"width": 1280, "height": 740})
    tab.goto(f"{address}{page}.html")
    assert tab.evaluate("document.documentElement.scrollHeight") < TALLEST_API_PAGE, "split the page"


@pytest.mark.parametrize("name", ["content.Game", "clicks.Game.solve", "content.bounds.hedge_effort", "sweep"])
def test_an_anchor_on_the_overview_leads_to_the_entry(name, address, tab):
    tab.goto(f"{address}{public.OVERVIEW}.html#companion.{name}", wait_until="commit")
    tab.wait_for_url(f"{address}{public.OVERVIEW}/*")
    assert tab.locator("dt:target .sig-name").text_content() == name.split(".")[-1]


@pytest.mark.usefixtures("address")
@pytest.mark.parametrize("game", ["content", "clicks"])
def test_a_games_entry_shows_or_links_the_common_calls(game):
    entry = article_of(f"{public.OVERVIEW}/{game}-game.html").find(id=f"companion.{game}.Game").parent
    shown = {name.text for name in entry.select(".sig-name, a > code")}
    assert {"payoffs", "check", "solve", "best_response", "best_responses"} <= shown


def test_the_root_leads_to_the_front_page(address, tab):
    tab.goto(address)
    tab.wait_for_url(f"{address}{PAGES[0]}.html")
