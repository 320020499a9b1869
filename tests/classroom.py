"""What students and instructors do, for the tests of grading. The exercises are those of course/sample.md."""

import csv
import subprocess
import sys
from zipfile import ZipFile

import nbformat
from nbgrader.api import Gradebook

from companion import cli

SERIES = "def answer():\n    return (1 - discount**horizon) / (1 - discount)"
CLICKS = "def answer():\n    return (np.random.default_rng(0).random((runs, 2)) < rate).all(axis=1).mean()"
RIGHT = {"sample-series-answer": SERIES, "sample-clicks-answer": CLICKS}
WRONG_SERIES = {"sample-series-answer": "def answer():\n    return (1 - discount ** (horizon + 1)) / (1 - discount)"}
WORDS = {"sample-limit-written": "$1/(1-β)$"}


def answered(course, edits):
    """The students' copy, with new text in the cells named."""
    notebook = nbformat.read(course / "release" / "problems" / "problems.ipynb", 4)
    for name, source in edits.items():
        notebook.cells[place(notebook.cells, name)].source = source
    return notebook


def place(cells, name):
    return [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells].index(name)


def submit(course, student, notebook, file="problems.ipynb"):
    (folder := course / "submitted" / student / "problems").mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(notebook if isinstance(notebook, str) else nbformat.writes(notebook), encoding="utf-8")


def zipped(path, files):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else nbformat.writes(content))
    return path


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def nbgrader(course, *arguments):
    outcome = subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr


def read_table(path, encoding):
    with path.open(encoding=encoding, newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def exported(course):
    nbgrader(course, "export")
    return read_table(course / "grades.csv", "utf-8")


def graded(course, *arguments):
    assert cli.main(["grade", str(course), *map(str, arguments)]) == 0
    return read_table(course / "marks.csv", "utf-8-sig")


def scores(rows):
    return {student: float(row["score"]) for student, row in rows.items()}


def mark_by_hand(course, student, name, score):
    """Change the gradebook as Formgrader does."""
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        grade = gradebook.find_grade(name, "problems", "problems", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.db.commit()
