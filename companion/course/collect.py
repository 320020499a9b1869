"""Puts each student's files where nbgrader looks for them, and loses nothing that was there.

nbgrader's `zip_collect` does not serve: it keeps a renamed notebook's name, which `autograde` then skips, and it stops
for the whole class when one student has two files of one name.
"""

from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from companion.course.archive import Bundle, Upload, bundles
from companion.course.records import COLLECTED, Places, digest, handed_out, numbered, set_aside
from companion.course.submission import Piece, read_pieces
from companion.progress import progress

OUTDATED = "an export held an earlier version, which was left out"


def collect(export: Path, course: CourseDirectory, assignment: str) -> None:
    """Unpack a Canvas or Moodle export into the course's folder of submissions."""
    given = read_pieces((handed_out(course, assignment) / f"{assignment}.ipynb").read_bytes())
    for bundle in progress(bundles(export), "collecting"):
        _file(bundle, Places(course, assignment, bundle.student), given)


def _file(bundle: Bundle, places: Places, given: list[Piece]) -> None:
    record = places.read(COLLECTED) if places.submitted.exists() else {}
    versions, notes = record.get("versions", []), list(bundle.notes)
    version = digest(sorted(b"%d %b" % (upload.number, upload.data) for upload in bundle.uploads))
    number = max((upload.number for upload in bundle.uploads), default=0)
    if version in versions[-1:]:
        return  # which also keeps any repair that the marker has made to the files
    if version in versions or 0 < number < record.get("number", 0):
        places.write(COLLECTED, record | {"notes": list(dict.fromkeys([*record["notes"], OUTDATED]))})
        return
    if places.submitted.exists():
        kept = set_aside(places.submitted, places.folder("replaced").parent)
        notes.append(f"resubmitted, and the earlier files are in {kept.relative_to(places.course.root)}")
    notebooks = sorted(filter(_is_notebook, bundle.uploads), key=lambda upload: _merit(upload, given))
    if len(notebooks) > 1:
        notes.append(f"{len(notebooks)} notebooks were handed in, and {notebooks[-1].name} was marked")
    if others := [upload for upload in bundle.uploads if upload not in notebooks]:
        notes.append(f"handed in {', '.join(upload.name for upload in others)}")
    # The best notebook takes the assignment's name. The rest lie beside it, where it can import them.
    marked = [upload._replace(name=f"{places.assignment}.ipynb") for upload in notebooks[-1:]]
    _write(marked + notebooks[:-1] + others, places.submitted)
    places.write(COLLECTED, {"versions": [*versions, version], "number": number, "notes": notes})


def _write(uploads: list[Upload], folder: Path) -> None:
    """Number a file whose name is taken, or that nbgrader would take for the time of handing in."""
    folder.mkdir(parents=True)
    for upload in uploads:
        taken = (folder / upload.name).exists() or upload.name.lower() == "timestamp.txt"
        (numbered(upload.name, folder) if taken else folder / upload.name).write_bytes(upload.data)


def _pieces(upload: Upload) -> list[Piece]:
    try:
        return read_pieces(upload.data)
    except ValueError:
        return []


def _is_notebook(upload: Upload) -> bool:
    """Some browsers save a notebook as .txt or .json."""
    return upload.name.lower().endswith(".ipynb") or bool(_pieces(upload))


def _merit(upload: Upload, given: list[Piece]) -> tuple[object, ...]:
    """Prefer a notebook with work in it, then one of this assignment, then the latest."""
    texts, ours = {piece.source for piece in _pieces(upload)}, {piece.source for piece in given}
    return bool(texts - ours), bool(texts & ours), upload.number, upload.date
