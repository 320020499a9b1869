"""The notebook that was handed out, and which of its cells each cell of a submission is."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from companion.course.submission import Piece


def grade_id(cell: NotebookNode) -> str:
    """nbgrader's name for a cell, if it has one."""
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def sections(cells: Sequence[NotebookNode]) -> list[list[NotebookNode]]:
    """The cells before the first exercise, and then those of each exercise."""
    parts: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if grade_id(cell).endswith("-title"):
            parts.append([])
        parts[-1].append(cell)
    return parts


@dataclass(frozen=True, eq=False)
class Slot:
    """A cell as it was handed out, and the number of its exercise."""

    cell: NotebookNode
    exercise: int

    @cached_property
    def piece(self) -> Piece:
        return Piece(self.cell.cell_type, self.cell.source, grade_id(self.cell), self.cell.get("id", ""))

    @property
    def is_answer(self) -> bool:
        return is_solution(self.cell)

    @property
    def is_check(self) -> bool:
        return is_grade(self.cell) and not self.is_answer

    def reads_as(self, piece: Piece) -> bool:
        return _lines(piece) == _lines(self.piece)


class Found(NamedTuple):
    """A cell of a submission, the slot that it came from if any, and the exercise among whose cells it lies."""

    piece: Piece
    slot: Slot | None
    exercise: int

    @property
    def is_work(self) -> bool:
        """Whether the student wrote it."""
        return self.slot is None or (self.slot.is_answer and not self.slot.reads_as(self.piece))


def locate(pieces: Iterable[Piece], slots: Sequence[Slot]) -> Iterator[Found]:
    """Each piece with its origin. What a student typed into a cell that was not theirs follows it as a new piece."""
    exercise = 0
    seen: set[Slot] = set()
    for piece in pieces:
        slot = _origin(piece, slots, exercise)
        if slot and slot not in seen and not slot.is_answer and not slot.is_check:
            exercise = slot.exercise
            seen.add(slot)
        yield Found(replace(piece, kind=slot.piece.kind) if slot and slot.is_answer else piece, slot, exercise)
        if slot and not slot.is_answer and not slot.reads_as(piece):
            yield from (Found(edit, None, exercise) for edit in _edits(piece, slot.piece))


def _origin(piece: Piece, slots: Sequence[Slot], exercise: int) -> Slot | None:
    """Tools strip or rewrite tags, so go by nbgrader's tag, else by the text, else by Jupyter's tag."""
    if piece.grade_id:
        return next((slot for slot in slots if slot.piece.grade_id == piece.grade_id), None)
    alike = [slot for slot in slots if slot.piece.kind == piece.kind]
    # Two exercises can share a set-up or a blank answer, so begin with this exercise.
    alike.sort(key=lambda slot: slot.exercise < exercise)
    by_text = [slot for slot in alike if slot.reads_as(piece)]
    return next(iter(by_text + [slot for slot in alike if slot.piece.cell_id == piece.cell_id]), None)


def _edits(piece: Piece, given: Piece) -> Iterator[Piece]:
    """Added lines count as the student's own cell. Changes to the given lines or numbers are shown, but not run."""
    lines = piece.source.splitlines()
    steps = difflib.SequenceMatcher(None, given.source.splitlines(), lines, autojunk=False).get_opcodes()
    added = [line for step, _, _, start, end in steps if step == "insert" for line in lines[start:end]]
    own = Piece(piece.kind, "\n".join(added), attachments=piece.attachments)
    if own.source.strip():
        yield replace(own, kind="raw") if own.names & given.names else own
    if any(step == "replace" for step, *_ in steps):
        yield Piece("raw", piece.source)


def _lines(piece: Piece) -> list[str]:
    return [line.rstrip() for line in piece.source.splitlines() if line.strip()]
