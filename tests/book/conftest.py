import os
import shutil
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "book/_ext"))  # as Sphinx does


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
