"""Where a student's files are, and the facts about them that nbgrader's gradebook has no column for."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory

COLLECTED = "collected"


@dataclass(frozen=True)
class Places:
    """One student's folders for one assignment."""

    course: CourseDirectory
    assignment: str
    student: str

    def folder(self, step: str) -> Path:
        return Path(self.course.format_path(step, self.student, self.assignment))

    @property
    def submitted(self) -> Path:
        return self.folder(self.course.submitted_directory)

    @property
    def autograded(self) -> Path:
        return self.folder(self.course.autograded_directory)

    def read(self, record: str) -> dict[str, Any]:
        """A record: `COLLECTED`, or a notebook's file name for its marking. It is empty if there is none yet."""
        path = self.folder("records") / f"{record}.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    def write(self, record: str, facts: dict[str, Any]) -> None:
        self.folder("records").mkdir(parents=True, exist_ok=True)
        draft = self.folder("records") / "draft"  # so that an interruption leaves no half of a record
        draft.write_text(json.dumps(facts, indent=1), encoding="utf-8")
        draft.replace(draft.with_name(f"{record}.json"))

    def fingerprint(self) -> str:
        """Changes when any submitted file does."""
        return digest(path.read_bytes() for path in sorted(self.submitted.glob("[!.]*")) if path.is_file())

    def is_marked(self) -> bool:
        """Whether the files now in the submitted folder are the ones that were marked."""
        marked = [self.read(path.name).get("submission") for path in self.autograded.glob("*.ipynb")]
        return self.fingerprint() in marked


def handed_out(course: CourseDirectory, assignment: str) -> Path:
    """The folder with the notebook as the students got it."""
    return Path(course.format_path(course.release_directory, ".", assignment))


def digest(contents: Iterable[bytes]) -> str:
    """A short text that differs whenever the contents do."""
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in contents)).hexdigest()


def set_aside(path: Path, folder: Path) -> Path:
    """Move a file or folder that is about to be replaced into `folder`, under a new number, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    return path.rename(numbered(path.name, folder))


def numbered(name: str, folder: Path) -> Path:
    """The first of `1-name`, `2-name` and so on that is free in `folder`."""
    return next(path for number in count(1) if not (path := folder / f"{number}-{name}").exists())
