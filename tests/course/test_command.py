import pytest

pytest.importorskip("nbgrader")

import nbformat
from classroom import contents
from nbclient import NotebookClient

from companion import cli


def assign(*arguments):
    return cli.main(["assign", *map(str, arguments)])


def cells(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


@pytest.fixture(scope="module")
def course(sample_book, tmp_path_factory):
    out = tmp_path_factory.mktemp("course") / "Année 1"
    assert assign("ch-samples", "--seed", 1, "--out", out) == 0
    return out


def test_students_get_the_starters_and_no_secret(course):
    ((path, data),) = contents(course / "student").items()
    for trace in [b"SECRET", b"SOLUTION", b"HIDDEN", b"hidden", b"% mark", b"% answer", b"seed", b"{ref}", b"```"]:
        assert trace not in data
    sources = [source.strip() for source in cells(course / "student" / path)]
    assert 'def answer():\n    """The sum."""\n    raise NotImplementedError' in sources
    assert "# Check\nassert 1 < answer() < horizon" in sources


def test_the_solutions_run_with_the_students_numbers(course):
    solutions = course / "solutions" / "problems.ipynb"
    setups = [source for source in cells(course / "student" / "problems.ipynb") if "%reset" in source]
    assert len(setups) == 2
    assert set(setups) <= set(cells(solutions))
    NotebookClient(nbformat.read(solutions, 4)).execute()
    assert "**1.5**: the formula" in (course / "solutions" / "rubric.md").read_text(encoding="utf-8")


def test_nothing_is_overwritten_unasked(course, capsys):
    before = contents(course)
    assert assign("sample-limit", "--seed", 2, "--out", course) == 1
    assert "--force" in capsys.readouterr().err
    assert contents(course) == before


def test_force_replaces_an_assignment_until_there_are_submissions(course, tmp_path, capsys):
    (tmp_path / "student").mkdir()
    for name in "problems.ipynb", "mine.txt":
        (tmp_path / "student" / name).write_text("old")
    assert assign("sample-clicks", "--seed", 1, "--out", tmp_path, "--force") == 0
    assert (tmp_path / "student" / "mine.txt").read_text() == "old"
    # An exercise's numbers do not depend on its company.
    assert cells(tmp_path / "student" / "problems.ipynb")[-3:] == cells(course / "student" / "problems.ipynb")[-3:]

    (tmp_path / "submitted" / "ada").mkdir()
    before = contents(tmp_path)
    assert assign("sample-clicks", "--seed", 2, "--out", tmp_path, "--force") == 1
    assert "submissions" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("labels", [[], ["ch-samples"], ["samples"], ["sample"], ["start/sample", "sample-limit"]])
def test_the_list_has_one_exercise_a_line(sample_book, capsys, labels):
    assert assign("--list", *labels) == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert listed == ["sample-series", "sample-limit", "sample-clicks"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample-serise", "--seed", 1], "'sample-serise' (near matches: sample-series"),
        (["Limit", "--seed", 1], "near matches: sample-limit"),
        (["zzz", "--seed", 1], "--list"),
        (["sample-limit"], "--seed"),
        (["--seed", 1], "labels"),
        (["sample-limit", "--seed", -1], "seed must be"),
        (["sample-limit", "--seed", 1, "--name", "../up"], "name must be"),
    ],
)
def test_bad_arguments_get_one_line_and_write_nothing(sample_book, tmp_path, capsys, arguments, message):
    assert assign(*arguments, "--out", tmp_path / "out") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not any(tmp_path.iterdir())
