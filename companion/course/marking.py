"""Takes a course folder through nbgrader, one student at a time, to its table of marks."""

import logging
import re
import warnings
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, LoggingConfigurable, PyFileConfigLoader

from companion.course import table
from companion.course.collect import collect
from companion.course.grading import configure
from companion.course.records import Places, handed_out, set_aside
from companion.progress import progress

TABLE = "marks.csv"
# A spreadsheet drops a student number's leading zeros, and rounds one of 12 digits, unless an apostrophe makes it text.
MANGLED_NUMBER = re.compile(r"^(?:0\d+|\d{12,})$")


def mark(folder: Path, export: Path | None = None, force: bool = False) -> list[table.Row]:
    """Collect `export` if there is one, mark what is new (or, with `force`, everything), and return the table's rows.

    For example, `mark(Path("set1"), Path("submissions.zip"))[0]["score"]` is the first student's score.
    """
    settings = _settings(folder)
    course = CourseDirectory(parent=settings, root=str(folder.resolve()))
    assignment = _assignment(course)
    if export:
        collect(export, course, assignment)
    everyone = [Places(course, assignment, student) for student in table.submitters(course)]
    if not everyone:
        raise ValueError(f"{folder} has no submissions: give the zip from Canvas or Moodle after the folder")
    waiting = [places for places in everyone if places.submitted.is_dir() and (force or not places.is_marked())]
    for places in progress(waiting, "marking"):
        _autograde(places, settings)
    with Gradebook(course.db_url, course.course_id) as gradebook:
        return table.rows(gradebook, course)


def save(rows: list[table.Row], folder: Path) -> Path | None:
    """Write the table. Marks may have been typed into the last one, so keep that too, and return where."""
    rows = [row | {"student_id": MANGLED_NUMBER.sub(r"'\g<0>", row["student_id"])} for row in rows]
    data = table.as_csv(rows).encode("utf-8-sig")  # without the signature, Excel garbles accents
    path = folder / TABLE
    kept = set_aside(path, folder / "replaced") if path.exists() and path.read_bytes() != data else None
    path.write_bytes(data)
    return kept


def _settings(folder: Path) -> LoggingConfigurable:
    """The folder's own settings, such as its limits, with our steps. nbgrader's log of every step is silenced."""
    if not (folder / "nbgrader_config.py").is_file():
        raise ValueError(f"{folder} has no nbgrader_config.py: give a folder that `companion assign` made")
    config: Config = PyFileConfigLoader("nbgrader_config.py", str(folder)).load_config()
    if "exporter_class" not in config.Autograde:
        configure(config)
    return LoggingConfigurable(config=config, log=logging.Logger("nbgrader", logging.CRITICAL))


def _assignment(course: CourseDirectory) -> str:
    if course.db_url.startswith("sqlite:///") and not Path(course.db_url.removeprefix("sqlite:///")).exists():
        raise ValueError(f"{course.root} has lost its gradebook.db, which holds the checks and the marks")
    with Gradebook(course.db_url, course.course_id) as gradebook:
        names = [assignment.name for assignment in gradebook.assignments]
    if len(names) != 1:
        raise ValueError(f"{course.root} holds {len(names)} assignments, not one: mark each with `nbgrader autograde`")
    if not (handed_out(course, names[0]) / f"{names[0]}.ipynb").exists():
        raise ValueError(f"{course.root} has lost the students' copy: run `nbgrader generate_assignment {names[0]}`")
    return names[0]


def _autograde(places: Places, settings: LoggingConfigurable) -> None:
    places.course.assignment_id, places.course.student_id = places.assignment, places.student
    try:
        with warnings.catch_warnings(action="ignore"):
            Autograde(coursedir=places.course, parent=settings, force=True).start()
    except NbGraderException:
        warnings.warn(f"nbgrader could not mark {places.student}", stacklevel=1)
