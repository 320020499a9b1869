"""Fits our steps into nbgrader. An assignment's nbgrader_config.py names what is here, so these names must stay."""

import glob
import os
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader import preprocessors
from nbgrader.converters import Autograde, BaseConverter, GenerateFeedback, NbGraderException
from traitlets.config import Config

from companion.course.execute import RestartingExecute
from companion.course.records import Places, handed_out
from companion.course.restore import restore
from companion.course.scores import SaveScores
from companion.course.submission import Piece, read_pieces
from companion.course.table import MarksExport

__all__ = ["MarksExport", "RestartingExecute", "configure"]


def configure(config: Config) -> None:
    """Make nbgrader repair each submission, run it within limits, and flag each doubtful 0.

    `config` is changed in place. In an nbgrader_config.py, write `configure(get_config())`.
    """
    config.Autograde.exporter_class = RestoringExporter
    config.Autograde.autograde_preprocessors = [
        RestartingExecute,
        preprocessors.IgnorePattern,
        preprocessors.LimitOutput,
        SaveScores,
        preprocessors.AssignLatePenalties,
        preprocessors.CheckCellMetadata,
    ]
    # nbgrader would otherwise fail a right answer that prints a warning or a progress bar.
    config.IgnorePattern.enabled = True
    config.IgnorePattern.pattern = "^"
    config.ExportApp.plugin_class = MarksExport
    # nbgrader has no setting for how it finds submissions, so its method is replaced.
    Autograde.init_notebooks = GenerateFeedback.init_notebooks = _find_notebooks


class RestoringExporter(NotebookExporter):
    """Repairs a submission as nbgrader opens it. One that cannot be read becomes a blank one, to mark by hand."""

    parent: Autograde

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> tuple[Any, Any]:
        course, names, path = self.parent.coursedir, resources["nbgrader"], Path(filename)
        if path.parent != Places(course, names["assignment"], names["student"]).submitted:
            return super().from_filename(filename, resources, **options)  # nbgrader is opening the repaired copy
        try:
            pieces, fault = _read(path), ""
        except (ValueError, OSError) as error:
            pieces, fault = [], getattr(error, "strerror", None) or str(error)
        notebook = nbformat.read(handed_out(course, names["assignment"]) / path.name, 4)
        notebook.cells = restore(notebook.cells, pieces, fault)
        return self.from_notebook_node(notebook, resources, **options)


def _read(expected: Path) -> list[Piece]:
    """The notebook, under its own name or as the only one in its folder."""
    paths = [expected] if expected.exists() else list(expected.parent.glob("[!.]*.ipynb"))
    if len(paths) != 1:
        raise ValueError(f"no notebook is called {expected.name}" if paths else "no notebook was handed in")
    return read_pieces(paths[0].read_bytes())


def _find_notebooks(converter: BaseConverter) -> None:
    """nbgrader reads a folder's name as a pattern, and so skips `Lee [Sam]`. It also skips a renamed notebook."""
    course = converter.coursedir
    wanted = converter._format_source(course.assignment_id, course.student_id)
    pattern = wanted.replace(course.root, glob.escape(course.root), 1)
    folders = [wanted] if os.path.isdir(wanted) else glob.glob(pattern)
    converter.assignments = {}
    for folder in folders:
        given = handed_out(course, Path(folder).name).glob(f"{course.notebook_id}.ipynb")
        converter.assignments[folder] = [os.path.join(folder, path.name) for path in given]
    if not folders:
        converter.log.error("No submissions were matched by '%s'", wanted)
        raise NbGraderException(wanted)
