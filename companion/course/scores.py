"""Saves a submission's scores, and leaves to a person each 0 that a right answer could have got."""

import re
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.api import Grade, Gradebook
from nbgrader.preprocessors import SaveAutoGrades
from nbgrader.utils import is_grade, is_solution

from companion.course.layout import grade_id, sections
from companion.course.records import Places, digest

LIMITS = {
    "CellTimeoutError": "ran out of time",
    "MemoryError": "ran out of memory",
    "DeadKernelError": "the kernel died, perhaps for lack of memory",
}
CHANGED = "the answer changed after you marked it, and your mark still stands"


class SaveScores(SaveAutoGrades):
    """nbgrader's step, which also flags doubtful zeros, and asks again for a manual mark only if the work changed."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        names = resources["nbgrader"]
        places = Places(self.parent.parent.coursedir, names["assignment"], names["student"])
        record = f"{names['notebook']}.ipynb"
        earlier, work, reasons = places.read(record), {}, {}
        for section in sections(nb.cells):
            for index, cell in enumerate(section):
                if is_grade(cell):
                    work[grade_id(cell)] = digest([cell.metadata.work.encode()])
                    reasons[grade_id(cell)] = doubt(cell, section[:index])
        with Gradebook(names["db_url"], places.course.course_id) as gradebook:
            submitted = gradebook.find_submission_notebook(names["notebook"], places.assignment, places.student)
            # nbgrader has just cleared every flag if no file has the notebook's name.
            cleared = not (places.submitted / record).exists()
            flagged = {grade.name for grade in submitted.grades if grade.needs_manual_grade or cleared}
            changed = {name for name in flagged if earlier.get("reasons", {}).get(name) == CHANGED}
            changed |= {name for name, text in earlier.get("work", {}).items() if text != work.get(name)}
            gradebook.db.commit()  # lets nbgrader's own connection write
            nb, resources = super().preprocess(nb, resources)
            for grade in submitted.grades:
                if grade.name in work:
                    reasons[grade.name] = _flag(grade, reasons[grade.name], grade.name in changed)
            gradebook.db.commit()
        places.write(record, {"submission": places.fingerprint(), "work": work, "reasons": reasons})
        nb.cells = [shown for cell in nb.cells for shown in (*_notice(reasons.get(grade_id(cell))), cell)]
        return nb, resources


def doubt(cell: NotebookNode, above: list[NotebookNode]) -> str:
    """Why a person should look at a cell with marks, given the exercise's cells above it. Empty if nobody need.

    A 0 is final only for a blank answer, or for one that an `assert` rejected after everything else went smoothly.
    """
    if is_solution(cell):
        return "" if cell.metadata.work else cell.metadata.doubt
    failure = _errors([cell])
    if not failure:
        return ""
    earlier = _errors(above)
    if limit := next((LIMITS[name] for name in earlier + failure if name in LIMITS), None):
        return limit
    if cell.metadata.doubt:
        return cell.metadata.doubt
    if earlier:
        return f"a cell above the check stopped with {earlier[0]}"
    if cell.metadata.work and failure != ["AssertionError"]:
        return f"the check stopped with {failure[0]}"
    return ""


def _errors(cells: list[NotebookNode]) -> list[str]:
    outputs = [output for cell in cells for output in cell.get("outputs", []) if output.output_type == "error"]
    return [re.sub(r"\W", "", output.ename) for output in outputs]  # a student names their own errors


def _flag(grade: Grade, reason: str, changed: bool) -> str:
    """Decide whether the grade needs a person, and return the reason to give them."""
    if grade.manual_score is not None:
        grade.needs_manual_grade = changed
        return CHANGED if changed else ""
    if reason:
        grade.auto_score, grade.needs_manual_grade = None, True
    return reason


def _notice(reason: str | None) -> list[NotebookNode]:
    """What Formgrader shows above the box for the mark."""
    return [v4.new_markdown_cell(f"> **Left to the marker:** {reason}.")] if reason else []
