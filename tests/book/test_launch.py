import addresses
import launch
import pytest

pytestmark = pytest.mark.usefixtures("unpublished")


def test_no_address_is_guessed():
    assert addresses.repository() is addresses.site() is None


@pytest.mark.parametrize(
    ("variable", "value", "source"),
    [
        ("GITHUB_REPOSITORY", "owner/book", "gh/owner/book"),
        ("BOOK_REPO_URL", "https://github.com/owner/book.git", "gh/owner/book"),
        ("BOOK_REPO_URL", "https://example.org/book/", "git/https%3A%2F%2Fexample.org%2Fbook"),
    ],
)
def test_binder_opens_the_page_as_a_notebook(monkeypatch, variable, value, source):
    monkeypatch.setenv(variable, value)
    link = launch.binder_link(addresses.repository(), "book/effort/game")
    assert link == f"https://mybinder.org/v2/{source}/HEAD?urlpath=lab/tree/book/effort/game.ipynb"


@pytest.mark.parametrize(
    ("variable", "value", "site"),
    [
        ("GITHUB_REPOSITORY", "Owner/Book", "https://owner.github.io/Book"),
        ("GITHUB_REPOSITORY", "Owner/owner.github.io", "https://owner.github.io"),
        ("BOOK_REPO_URL", "https://example.org/owner/book", None),
        ("BOOK_SITE_URL", "https://example.org/book/", "https://example.org/book"),
    ],
)
def test_the_site_is_known_if_given_or_on_github(monkeypatch, variable, value, site):
    monkeypatch.setenv(variable, value)
    assert addresses.site() == site
