"""Rebuilds a submission as the notebook that was handed out, with the student's work in its places.

nbgrader needs each of its cells once, and in order. Students copy, split, move and delete cells, and their tools strip
tags. Where a repair may have misplaced an answer, the cell with the marks says so, in case it then scores 0.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy

from nbformat import NotebookNode
from nbgrader.utils import is_grade

from companion.course.layout import Found, Slot, locate, sections
from companion.course.submission import Piece, rejoined


def restore(given: Sequence[NotebookNode], pieces: Sequence[Piece], fault: str = "") -> list[NotebookNode]:
    """The cells to mark, from those handed out and those handed in. `fault` says why the latter could not be read.

    A cell that carries marks gains the metadata `work`, the student's text for it, and `doubt`, which may be empty.
    """
    slots = [Slot(cell, number) for number, section in enumerate(sections(given)) for cell in section]
    found = list(locate(rejoined(pieces), slots))
    if not fault and not any(each.slot and each.slot.exercise for each in found):  # all introductions are alike
        fault = "the notebook has none of this assignment's cells"
    exercises = [Answers(number, slots, found) for number in sorted({slot.exercise for slot in slots})]
    moved = {each.piece for answers in exercises for each in answers.strays if each.slot in answers.slots}
    cells = [cell for answers in exercises for cell in answers.cells(moved, fault)]
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    return cells


class Answers:
    """What a submission holds for one exercise."""

    def __init__(self, number: int, slots: list[Slot], found: list[Found]) -> None:
        self.number, self.found = number, found
        self.slots = [slot for slot in slots if slot.exercise == number]
        answers = [slot for slot in self.slots if slot.is_answer]
        self.starter = next((slot for slot in answers if slot.piece.kind == "code"), None)
        self.written = [slot for slot in answers if slot is not self.starter]
        self.asked = self.starter.piece.names if self.starter else set()
        self.here = [each for each in found if each.is_work and each.exercise == number]
        self.strays = [each for each in found if each.is_work and each.exercise != number and self._lacks(each)]

    def _lacks(self, stray: Found) -> bool:
        """Whether a cell that lies in another exercise is this one's missing answer, and not a copy for reuse."""
        if stray.slot in self.written:
            return not any(each.slot is stray.slot for each in self.here)
        if stray.slot in self.slots:
            return not self._complete([each for each in self.here if each.slot in (None, self.starter)])
        if not stray.piece.names & self.asked or (stray.slot and stray.slot.exercise == stray.exercise):
            return False
        return not self._complete(self.here + [each for each in self.found if each.is_work and each.slot in self.slots])

    def _complete(self, work: list[Found]) -> bool:
        return bool(work) and self.asked <= {name for each in work for name in each.piece.names}

    def cells(self, moved: set[Piece], fault: str) -> Iterator[NotebookNode]:
        """The exercise's cells, without the pieces that have `moved` back to other exercises."""
        work = [each for each in self.found if each in self.strays or (each in self.here and each.piece not in moved)]
        prose = {slot: self._prose(slot, work) for slot in self.written}
        rest = [each for each in work if not any(each in parts for parts in prose.values())]
        before = self._before_the_check(rest)
        for slot in self.slots:
            cells = list(self._code(slot, before)) if slot is self.starter else [_filled(slot, prose.get(slot, []))]
            for cell in filter(is_grade, cells):
                cell.metadata.work = "\n".join(each.piece.source for each in prose.get(slot, before))
                cell.metadata.doubt = fault or self._doubt(slot, work)
            yield from cells
        yield from (each.piece.cell() for each in rest if each not in before)

    def _prose(self, slot: Slot, work: list[Found]) -> list[Found]:
        """The cell's own text, or else any that the student wrote beside it."""
        beside = [each for each in work if each.piece.kind == "markdown" and each.slot not in self.written]
        return [each for each in work if each.slot is slot] or (beside if slot is self.written[0] else [])

    def _before_the_check(self, work: list[Found]) -> list[Found]:
        """Experiments below the check must not spoil an answer above it. An answer below it must still count."""
        if not self.starter:
            return []
        checks = [index for index, each in enumerate(self.found) if each.slot in self.slots and each.slot.is_check]
        above = [each for each in self.found[: max(checks, default=None)] if each in work]
        return above if self._complete(above) else work

    def _code(self, starter: Slot, work: list[Found]) -> Iterator[NotebookNode]:
        """The student's cells, one of them tagged as the answer. An untouched starter goes first, to undo nothing."""
        answer = next((each for each in work if each.slot is starter or each.piece.names & self.asked), None)
        if not answer:
            yield _filled(starter, [])
        elif any(each.slot is starter and not each.is_work for each in self.found):
            yield starter.piece.cell()
        yield from (_filled(starter, [each]) if each is answer else each.piece.cell() for each in work)

    def _doubt(self, slot: Slot, work: list[Found]) -> str:
        """Why a 0 in this slot might be undeserved."""
        ours = [each for each in self.found if each.slot in self.slots]
        order = [each.slot for each in ours]
        if (slot if slot.is_answer else self.starter) not in order:
            return "the answer cell was deleted or replaced"
        added = [each for each in self.found if each.is_work and not each.slot]
        if slot.is_answer:
            elsewhere = work or any(each.piece.kind != "code" for each in added)
            return "the answer cell is blank, but the answer may be in another cell" if elsewhere else ""
        if not work:
            return ""
        if order != [each for each in self.slots if each in order] or self.strays:
            return "cells were copied, split or moved"
        if any(each.slot and not each.slot.is_answer and not each.slot.reads_as(each.piece) for each in ours):
            return "a cell that was not the student's to edit has been put back"
        attempts = [each for each in self.found if (each in work or each in added) and each.piece.names & self.asked]
        if len(attempts) > 1 or any(each.slot and each.slot not in self.slots for each in self.here):
            return "more than one cell could be the answer"
        given = {name for each in self.slots if not each.is_answer for name in each.piece.names}
        if shared := sorted(given & {name for each in work for name in each.piece.names | each.piece.altered}):
            return f"the student sets {', '.join(shared)}, which the set-up or the check sets too"
        return ""


def _filled(slot: Slot, parts: list[Found]) -> NotebookNode:
    """The slot's cell, holding these parts if there are any."""
    cell = deepcopy(slot.cell)
    if parts:
        cell.source = "\n\n".join(part.piece.source for part in parts)
    pictures = {name: picture for part in parts for name, picture in part.piece.attachments.items()}
    if pictures and cell.cell_type != "code":
        cell.attachments = pictures
    return cell
