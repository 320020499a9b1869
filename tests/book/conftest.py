import os
import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "book/_ext"))  # as Sphinx does

SITE = Path(__file__).parents[2] / "_build/html"


@pytest.fixture
def unpublished(monkeypatch):
    """A build that knows no address for the book."""
    for variable in "BOOK_REPO_URL", "BOOK_SITE_URL", "GITHUB_REPOSITORY":
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(scope="session")
def lacking():
    """Call with what is missing: that skips a test on a contributor's machine and fails it in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="module")
def browser(lacking):
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("no Playwright: install the package's [browser] extra")
    names = [os.environ.get("BOOK_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        lacking("no Chromium on PATH: install it, or name one in BOOK_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address(lacking):
    if not (SITE / "index.html").exists():
        lacking("no built site: run `make book` first")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def tab(address, browser):
    """A tab that must meet no script error, missing file or outside request."""
    tab = browser.new_page(viewport={"width": 360, "height": 740})
    tab.set_default_timeout(90_000)
    problems = []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    tab.route(lambda url: not url.startswith(address), refuse)
    tab.on("pageerror", lambda error: problems.append(f"script error: {error}"))
    tab.on("response", lambda response: response.status >= 400 and problems.append(f"missing: {response.url}"))
    yield tab
    tab.close()
    assert problems == []


@pytest.fixture(scope="session")
def axe(lacking):
    """Call with a tab, and perhaps a selector: it gives each fault of accessibility as (impact, rule, markup)."""
    try:
        from axe_playwright_python.sync_playwright import Axe
    except ImportError:
        lacking("no axe-core: install the package's [browser] extra")

    def faults(tab, within=None):
        # Its preloading looks for imported style sheets at the wrong address.
        report = Axe().run(tab, context=within, options={"preload": False, "resultTypes": ["violations"]}).response
        places = ((fault["id"], place) for fault in report["violations"] for place in fault["nodes"])
        return [(place["impact"], rule, place["html"][:120]) for rule, place in places]

    return faults
