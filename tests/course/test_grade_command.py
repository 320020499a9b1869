"""`companion grade`, from an export to the table, and run again."""

import io

import pytest

pytest.importorskip("nbgrader")

import nbformat
from classroom import (
    RIGHT,
    WORDS,
    WRONG_SERIES,
    answered,
    contents,
    graded,
    mark_by_hand,
    nbgrader,
    place,
    read_table,
    scores,
    submit,
    zipped,
)
from nbgrader.utils import is_grade

from companion import cli
from companion.course import marking
from companion.course.execute import RestartingExecute


def assert_table(rows, expected):
    assert scores(rows) == {student: score for student, (score, _) in expected.items()}
    for student, (_, reason) in expected.items():
        look = rows[student]["needs_a_look"]
        assert reason in look if reason else not look, student


def test_a_canvas_export_becomes_one_table(course, tmp_path, capsys):
    right, wrong = answered(course, RIGHT), answered(course, RIGHT | WRONG_SERIES)
    files = {
        "corrupt_1_10_problems.ipynb": nbformat.writes(right)[:900],
        "núñezzoë_LATE_2_11_my answers (final).ipynb": "\ufeff" + nbformat.writes(right),
        "twice_3_100_problems-1.ipynb": right,
        "twice_3_99_problems.ipynb": wrong,
        "twice_3_101_blank.ipynb": answered(course, {}),
        "printed_4_13_problems.pdf": b"%PDF-1.7 \xff",
        "packed_5_14_work.zip": zipped(io.BytesIO(), {"work/a.ipynb.txt": right, "timestamp.txt": "?"}).getvalue(),
        "../outside.ipynb": right,
    }
    rows = graded(course, zipped(tmp_path / "submissions.zip", files))
    expected = {
        "corrupt_1": (0, "the file is damaged"),
        "núñezzoë_2": (8, "late"),
        "twice_3": (8, "3 notebooks were handed in, and problems-1.ipynb was marked"),
        "printed_4": (0, "handed in problems.pdf; no notebook was handed in"),
        "packed_5": (8, "handed in work.zip"),
        "_._outside.ipynb": (0, "its path leaves the folder"),
    }
    assert_table(rows, expected)
    assert all(row["needs_manual_grade"] == str(row["score"] == "0.0") for row in rows.values())
    assert "núñezzoë_2  8/10  late\n" in capsys.readouterr().out
    assert not list(tmp_path.rglob("outside.ipynb"))
    # Formgrader draws a box for each cell with marks.
    assert sum(map(is_grade, nbformat.read(course / "autograded/printed_4/problems/problems.ipynb", 4).cells)) == 3


def test_a_moodle_export_keeps_namesakes_apart_and_names_as_text(course, tmp_path):
    files = {
        "Lee [Sam]_1_assignsubmission_file/Copy of problems.ipynb": answered(course, RIGHT),
        "Lee [Sam]_2_assignsubmission_file/problems.ipynb": answered(course, RIGHT | WRONG_SERIES),
        "=1+1, Zoë_3_assignsubmission_file/other.ipynb": nbformat.v4.new_notebook(),
    }
    rows = graded(course, zipped(tmp_path / "export.zip", files))
    assert_table(rows, {"Lee [Sam]_1": (8, ""), "Lee [Sam]_2": (5, ""), "'=1+1, Zoë_3": (0, "none of this")})
    assert (course / "marks.csv").read_text(encoding="utf-8").startswith("\ufeff")


def test_a_student_number_that_a_spreadsheet_would_alter_stays_text(tmp_path):
    marking.save([{"student_id": name} for name in ["0012", "123456789012", "1200", "007_1"]], tmp_path)
    assert list(read_table(tmp_path / "marks.csv", "utf-8-sig")) == ["'0012", "'123456789012", "1200", "007_1"]


def test_running_again_loses_nothing(course, tmp_path):
    first = zipped(tmp_path / "first.zip", {"ada_1_10_a.ipynb": answered(course, RIGHT | WRONG_SERIES | WORDS)})
    graded(course, first)
    mark_by_hand(course, "ada_1", "sample-limit-written", 1.5)
    mark_by_hand(course, "ada_1", "sample-series-check", 1)
    (course / "marks.csv").write_text("typed in a spreadsheet")
    marked = course / "autograded/ada_1/problems/problems.ipynb"
    written_at = marked.stat().st_mtime_ns
    assert_table(graded(course, first), {"ada_1": (7.5, "")})
    assert marked.stat().st_mtime_ns == written_at
    assert contents(course / "replaced") == {"1-marks.csv": b"typed in a spreadsheet"}
    assert_table(graded(course, "--force"), {"ada_1": (7.5, "")})

    handed_in = contents(course / "submitted/ada_1/problems")
    second = zipped(tmp_path / "second.zip", {"ada_LATE_1_20_a-1.ipynb": answered(course, RIGHT | WORDS)})
    changed = {"ada_1": (7.5, "changed after you marked it, and your mark still stands (sample-series)")}
    assert_table(graded(course, second), changed)
    assert contents(course / "replaced/ada_1/1-problems") == handed_in
    assert_table(graded(course, "--force"), changed)

    mark_by_hand(course, "ada_1", "sample-series-check", None)
    assert_table(graded(course, first), {"ada_1": (9.5, "an earlier version, which was left out")})


def test_a_repaired_file_is_marked_and_not_collected_again(course, tmp_path):
    export = zipped(tmp_path / "export.zip", {"ada_1_10_a.ipynb": "{"})
    assert_table(graded(course, export), {"ada_1": (0, "damaged")})
    submit(course, "ada_1", answered(course, RIGHT))
    assert_table(graded(course, export), {"ada_1": (8, "")})


def test_work_beside_a_blank_notebook_is_listed(course):
    submit(course, "ada", answered(course, {}))
    submit(course, "ada", answered(course, RIGHT), "problems (1).ipynb")
    assert_table(graded(course), {"ada": (0, "2 notebooks")})


def test_a_changed_answer_stays_listed_in_a_renamed_notebook(course):
    submit(course, "ada", answered(course, WORDS), "mine.ipynb")
    graded(course)
    mark_by_hand(course, "ada", "sample-limit-written", 1)
    submit(course, "ada", answered(course, {"sample-limit-written": "$1/(1-β)$, if $β < 1$"}), "mine.ipynb")
    for arguments in [], ["--force"]:
        assert_table(graded(course, *arguments), {"ada": (1, "changed after you marked it")})


def test_a_corrected_check_marks_again_and_keeps_the_markers_own(course):
    course = course.rename(course.with_name("plain"))  # `generate_assignment` reads square brackets as a pattern
    submit(course, "ada", answered(course, RIGHT | WRONG_SERIES | WORDS))
    graded(course)
    mark_by_hand(course, "ada", "sample-limit-written", 2)
    source = course / "source/problems/problems.ipynb"
    source.write_bytes(source.read_bytes().replace(b"np.arange(horizon)", b"np.arange(horizon + 1)"))
    nbgrader(course, "generate_assignment", "problems", "--force")
    assert_table(graded(course, "--force"), {"ada": (10, "")})


def test_a_failure_or_a_misplaced_file_is_listed_and_stops_nobody(course, monkeypatch):
    def start(self, **options):
        if "ada" in self.resources["nbgrader"]["student"]:
            raise RuntimeError("Kernel died before replying")
        working(self, **options)

    working = RestartingExecute.start_new_kernel
    monkeypatch.setattr(RestartingExecute, "start_new_kernel", start)
    for student in "ada", "bob":
        submit(course, student, answered(course, RIGHT))
    (course / "submitted" / "cy.ipynb").touch()
    assert_table(graded(course), {"ada": (0, "not marked"), "bob": (8, ""), "cy.ipynb": (0, "belongs in")})


def test_a_folder_from_version_0_1_0_gets_the_repairs_and_keeps_its_marks(released_course):
    course = released_course
    submit(course, "ada", answered(course, WORDS | {"sample-series-answer": "import not_installed_here"}))
    nbgrader(course, "autograde", "problems")
    mark_by_hand(course, "ada", "sample-limit-written", 2)
    notebook = answered(course, RIGHT)
    del notebook.cells[place(notebook.cells, "sample-series-check")]
    notebook.cells.append(notebook.cells[place(notebook.cells, "sample-clicks-answer")] | {"id": "copy"})
    submit(course, "Lee [Sam]", nbformat.from_dict(notebook), "renamed.ipynb")
    settings = (course / "nbgrader_config.py").read_bytes()
    assert_table(graded(course), {"ada": (2, "ModuleNotFoundError (sample-series)"), "Lee [Sam]": (8, "")})
    assert (course / "nbgrader_config.py").read_bytes() == settings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["student"], "a folder that `companion assign` made"),
        (["."], "no submissions"),
        ([".", "missing.zip"], "missing.zip: No such file"),
        ([".", "solutions/rubric.md"], "is not a zip"),
    ],
)
def test_bad_arguments_get_one_line_and_change_nothing(course, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(course)
    before = contents(course)
    assert cli.main(["grade", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert contents(course) == before
