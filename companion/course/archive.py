"""Reads the zip of submissions that Canvas or Moodle exports, and says whose each file is. It writes nothing."""

import io
import re
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

# Either may lie in a folder, if the export was unpacked and zipped again.
FOLDERS = r"(?:[^/]*/)*?"
# `Zoë Núñez_123_assignsubmission_file/set1.ipynb`. Older versions end the folder with `_`, and folders are optional.
MOODLE = re.compile(FOLDERS + r"(?P<student>[^/]+?)_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.+)", re.DOTALL)
# `núñezzoë_LATE_123_4567_set1-1.ipynb`: the student's number, then the upload's. Typed text has no upload number.
CANVAS = re.compile(
    FOLDERS + r"(?:(?P<name>[^/]*?)_)??(?P<late>LATE_|late_)?(?P<number>\d+|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>[^/]+)"
)
CLUTTER = {"__MACOSX", ".DS_Store", ".ipynb_checkpoints", "__pycache__", "site-packages", "Thumbs.db"}
MOST_MEGABYTES = 100  # for one student, unpacked; nbgrader's own limit on a submission
LONGEST_NAME = 60  # characters, of up to four bytes each, where file systems allow 255 bytes


class Upload(NamedTuple):
    """A file, with Canvas's number for it and the zip's date for it, which say which of two is the later."""

    name: str
    data: bytes
    number: int
    date: tuple[int, ...]


@dataclass
class Bundle:
    """All that one student handed in, and what the marker should know about it."""

    student: str
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Entry(NamedTuple):
    info: ZipInfo
    student: str
    file: str
    number: int = 0
    note: str = ""


def bundles(path: Path) -> Iterator[Bundle]:
    """Each student's files. A file that is nobody's comes as a student of its own, so that none is lost."""
    try:
        archive = _open(path)
    except (BadZipFile, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not a zip as Canvas or Moodle exports it ({error}): download it again") from None
    with archive:
        students: dict[str, list[Entry]] = {}
        for entry in map(_entry, _files(archive)):
            students.setdefault(entry.student, []).append(entry)
        if not students:
            raise ValueError(f"{path} holds no files")
        for student, entries in students.items():
            bundle = Bundle(student, notes=list(dict.fromkeys(entry.note for entry in entries if entry.note)))
            for entry in entries:
                _unpack(archive, entry, bundle)
            yield bundle


def _open(path: Path) -> ZipFile:
    """An export need not say that its names are UTF-8. One that Windows zipped again has the format's old encoding."""
    try:
        return ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(path)


def _files(archive: ZipFile) -> list[ZipInfo]:
    """Notebooks come first, so that a large file of data cannot crowd one out."""
    files = [info for info in archive.infolist() if info.filename and not info.is_dir()]
    files.sort(key=lambda info: ".ipynb" not in info.filename)
    return [info for info in files if CLUTTER.isdisjoint(PureWindowsPath(info.filename).parts)]


def _beside_a_notebook(files: list[ZipInfo]) -> list[ZipInfo]:
    """A student's zip may hold a whole Python environment, which can stay packed."""
    folders = {PureWindowsPath(info.filename).parent for info in files if ".ipynb" in info.filename}
    return [info for info in files if PureWindowsPath(info.filename).parent in folders]


def _entry(info: ZipInfo) -> Entry:
    path = unicodedata.normalize("NFC", info.filename).replace("\\", "/")
    if moodle := MOODLE.fullmatch(path):
        return Entry(info, _safe(moodle["student"]), moodle["file"])
    if canvas := CANVAS.fullmatch(path):
        student = _safe("_".join(filter(None, [canvas["name"], canvas["number"]])))
        return Entry(info, student, canvas["file"], int(canvas["upload"] or 0), "late" if canvas["late"] else "")
    return Entry(info, _safe(path), path, note="the file's name does not say whose it is")


def _unpack(archive: ZipFile, entry: Entry, bundle: Bundle, nested: bool = False) -> None:
    """Add a file to the bundle, or a note of why not. A student's own zip is opened too."""
    name, path = _safe(PurePosixPath(entry.file).name), PureWindowsPath(entry.info.filename)
    size = entry.info.file_size + sum(len(upload.data) for upload in bundle.uploads)
    if path.root or ".." in path.parts:
        bundle.notes.append(f"{name} was left out, since its path leaves the folder")
    elif size > MOST_MEGABYTES * 10**6:
        bundle.notes.append(f"{name} was left out, since the submission is over {MOST_MEGABYTES} MB")
    else:
        try:
            with archive.open(entry.info) as file:
                data = file.read(entry.info.file_size + 1)
            bundle.uploads.append(Upload(name, data, entry.number, entry.info.date_time))
            if name.lower().endswith(".zip") and not nested:
                with ZipFile(io.BytesIO(data)) as inner:
                    for info in _beside_a_notebook(_files(inner)):
                        _unpack(inner, entry._replace(info=info, file=info.filename), bundle, nested=True)
        except Exception:  # each decompressor has errors of its own, and no file may stop the rest of the class
            bundle.notes.append(f"{name} could not be unpacked")


def _safe(name: str) -> str:
    """A name that every file system takes as one plain, visible file or folder."""
    safe = re.sub(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^[. ]|[. ]$', "_", name) or "_"
    if len(safe) <= LONGEST_NAME:
        return safe
    return f"{safe[: LONGEST_NAME // 2]}~{zlib.crc32(name.encode()):08x}~{safe[-LONGEST_NAME // 3 :]}"
