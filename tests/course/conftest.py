import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

pytest.importorskip("nbformat")

from companion import cli
from companion.course import book

SAMPLE = Path(__file__).with_name("sample.md")
RELEASED = Path(__file__).with_name("version-0.1.0")


@contextmanager
def sample_in_place_of_the_book(root):
    (root / "book" / "start").mkdir(parents=True)
    (root / "_toc.yml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(book, "ROOT", root)
        yield shutil.copyfile(SAMPLE, root / "book" / "start" / "sample.md")


@pytest.fixture(scope="module")
def sample_book(tmp_path_factory):
    """Puts a book of one small chapter in place of the real one, and returns that chapter's path."""
    with sample_in_place_of_the_book(tmp_path_factory.mktemp("book")) as chapter:
        yield chapter


@pytest.fixture(scope="session")
def assigned(tmp_path_factory):
    """The sample chapter as an assignment, which no test may change."""
    out = tmp_path_factory.mktemp("assigned")
    with sample_in_place_of_the_book(tmp_path_factory.mktemp("book")):
        assert cli.main(["assign", "ch-samples", "--seed", "1", "--out", str(out)]) == 0
    return out


@pytest.fixture
def course(assigned, tmp_path):
    """A copy to work in, under a name that reads as a pattern."""
    return shutil.copytree(assigned, tmp_path / "Année [1]")


@pytest.fixture
def released_course(tmp_path):
    """The same assignment as version 0.1.0 wrote it. Its gradebook is stored as text."""
    out = shutil.copytree(RELEASED, tmp_path / "released")
    with closing(sqlite3.connect(out / "gradebook.db")) as gradebook:
        gradebook.executescript((out / "gradebook.sql").read_text(encoding="utf-8"))
    return out
