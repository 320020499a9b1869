"""The table of marks, with the reason why each submission that needs a look does."""

import csv
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook, Student, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin

from companion.course.records import COLLECTED, Places

Row = dict[str, Any]
TO_MARK = "written answers to mark"


class MarksExport(ExportPlugin):
    """Has `nbgrader export` write this table."""

    def export(self, gradebook: Gradebook) -> None:
        wanted = rows(gradebook, self.parent.coursedir)
        if self.assignment:
            wanted = [row for row in wanted if row["assignment"] in map(str, self.assignment)]
        if self.student:
            wanted = [row for row in wanted if row["student_id"] in map(str, self.student)]
        if not wanted:
            sys.exit("There are no marks to export: run `nbgrader autograde` first.")
        path = self.to or "grades.csv"
        self.log.info("Exporting grades to %s", path)
        Path(path).write_bytes(as_csv(wanted).encode())


def rows(gradebook: Gradebook, course: CourseDirectory) -> list[Row]:
    """A row for each assignment and student, including anyone who handed something in that was never marked."""
    students = {name: Student(id=name) for name in submitters(course)} | {each.id: each for each in gradebook.students}
    return [_row(course, each, students[name]) for each in gradebook.assignments for name in sorted(students)]


def submitters(course: CourseDirectory) -> list[str]:
    """The names in the folder of submissions."""
    paths = Path(course.root, course.submitted_directory).glob("*")
    return sorted(path.name for path in paths if path.is_dir() or not path.name.startswith("."))


def as_csv(table: list[Row]) -> str:
    """The rows as a file's text, in which a name can neither move a column nor run as a formula."""
    text = io.StringIO(newline="")
    writer = csv.DictWriter(text, table[0], quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({column: _inert(value) for column, value in row.items()} for row in table)
    return text.getvalue()


def _row(course: CourseDirectory, assignment: Assignment, student: Student) -> Row:
    places = Places(course, assignment.name, student.id)
    work = next((work for work in student.submissions if work.assignment_id == assignment.id), None)
    score, penalty = (work.score, work.late_submission_penalty) if work else (0.0, 0.0)
    unfinished = list(_unfinished(places, work))
    return {
        "assignment": assignment.name,
        "duedate": assignment.duedate,
        "timestamp": work and work.timestamp,
        "student_id": student.id,
        "last_name": student.last_name,
        "first_name": student.first_name,
        "email": student.email,
        "raw_score": score,
        "late_submission_penalty": penalty,
        "score": max(0.0, score - penalty),
        "max_score": assignment.max_score,
        "needs_manual_grade": bool(unfinished),
        "needs_a_look": "; ".join(_notes(places, assignment) + unfinished),
    }


def _notes(places: Places, assignment: Assignment) -> list[str]:
    """What collecting the files found. Those that were put in place by hand may hold a notebook too many."""
    if collected := places.read(COLLECTED):
        return collected["notes"]
    count = len(list(places.submitted.glob("[!.]*.ipynb")))
    note = f"{count} notebooks were handed in, and only one called {assignment.name}.ipynb counts"
    return [note] if count > len(assignment.notebooks) else []


def _unfinished(places: Places, work: SubmittedAssignment | None) -> Iterator[str]:
    """Why the score is not yet final."""
    if places.submitted.is_dir() and not (work and places.autograded.is_dir()):
        yield "not marked: `nbgrader autograde` shows why"
        return
    if not work:
        if places.submitted.parent.exists():
            yield f"not marked: the notebook belongs in {places.submitted.relative_to(places.course.root)}"
        return
    for notebook in work.notebooks:
        record = places.read(f"{notebook.name}.ipynb")
        if record and places.submitted.is_dir() and not places.is_marked():
            yield "the files have changed since they were marked"
        exercises: dict[str, list[str]] = {}
        for grade in sorted(notebook.grades, key=lambda grade: grade.name):
            if grade.needs_manual_grade:
                reason = record.get("reasons", {}).get(grade.name) or TO_MARK
                exercises.setdefault(reason, []).append(grade.name.rpartition("-")[0] or grade.name)
        yield from (f"{reason} ({', '.join(dict.fromkeys(labels))})" for reason, labels in exercises.items())


def _inert(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
