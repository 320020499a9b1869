"""An assignment's documents: nbgrader's source notebook, the worked solutions and the rubric."""

import symtable
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

from nbformat import NotebookNode, v4

from companion.course.exercise import CHECK, HIDDEN_CHECK, SETUP, SOLUTION, STARTER, TEXT, Cell, Exercise

INSTRUCTIONS = """\
The exercises come from *Creators and the Algorithm*, and need its package. To install that, run `pip install .` in \
a copy of the book's repository.

- **Code.** Run the set-up cell, complete the cell that follows it, and run the check. The check catches slips; the \
marks go to an answer that is right, by any method. A cell may run for 30 seconds.
- **Words.** Double-click the cell that says YOUR ANSWER HERE and type in it, with mathematics between dollar signs. \
A coding exercise that also asks a question has such a cell below its check.
- Each set-up cell clears all variables, so run it again when you go back to an exercise, and copy any code that you \
want to reuse.
- You may add cells, but do not delete or replace the ones given. Before you hand in, restart the kernel, run all \
cells and save. Hand in the notebook itself, and not a PDF."""

# Without this, a name left by one exercise could pass or fail the next.
FRESH_START = "# Set-up: clears all variables first.\n%reset -f\n"


def source_notebook(name: str, exercises: Sequence[Exercise]) -> NotebookNode:
    """The instructor's version, from which nbgrader strips the solutions and hidden checks."""
    cells = [v4.new_markdown_cell(f"# {name}\n\n{summary(exercises)}. {INSTRUCTIONS}")]
    for number, exercise in enumerate(exercises, 1):
        cells += _question(number, exercise)
    return _notebook(cells)


def solutions_notebook(name: str, exercises: Sequence[Exercise]) -> NotebookNode:
    """Each statement with its worked solution, its checks and its marks."""
    cells = [v4.new_markdown_cell(f"# {name}: solutions\n\n{summary(exercises)}.")]
    for number, exercise in enumerate(exercises, 1):
        cells.append(v4.new_markdown_cell(_heading(number, exercise)))
        cells += map(_cell, exercise.statement)
        cells.append(v4.new_markdown_cell("### Solution"))
        cells += map(_cell, exercise.solution)
        cells.append(v4.new_markdown_cell(f"### Marks\n\n{_scheme(exercise)}"))
    return _notebook(cells)


def rubric(name: str, exercises: Sequence[Exercise], seed: int) -> str:
    """What earns each mark, and the command that makes the same assignment again."""
    labels = " ".join(exercise.label for exercise in exercises)
    command = f"companion assign {labels} --seed {seed} --name {name} --out DIR"
    sections = [f"{_heading(number, exercise)}\n\n{_scheme(exercise)}" for number, exercise in enumerate(exercises, 1)]
    return "\n\n".join([f"# {name}: rubric", f"{summary(exercises)}. Made by", f"    {command}", *sections]) + "\n"


def summary(exercises: Sequence[Exercise]) -> str:
    """The assignment's size in words."""
    points, minutes = sum(exercise.points for exercise in exercises), sum(exercise.minutes for exercise in exercises)
    return f"{_count(len(exercises), 'exercise')}, {_count(points, 'mark')}, about {minutes} minutes"


def hidden_check(exercise: Exercise) -> str:
    """The hidden check with the assignment's own numbers, in a function so that its names cannot hit a student's."""
    given = _bound("\n".join(map(exercise.source, (SETUP, STARTER, CHECK))))
    body = exercise.source(HIDDEN_CHECK)
    if shared := sorted(given & _bound(body)):
        body = f"global {', '.join(shared)}\n{body}"
    numbers = "".join(f"{name} = {value!r}\n" for name, value in exercise.numbers().items())
    return f"{numbers}def _hidden_check():\n{indent(body, '    ')}\n_hidden_check()"


def _bound(source: str) -> set[str]:
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def _question(number: int, exercise: Exercise) -> Iterator[NotebookNode]:
    label = exercise.label
    yield v4.new_markdown_cell(_heading(number, exercise), metadata=_grading(f"{label}-title"))
    for index, cell in enumerate(exercise.statement):
        if cell.role == STARTER:
            answer = f"{cell.source}\n### BEGIN SOLUTION\n{exercise.source(SOLUTION)}\n### END SOLUTION"
            yield v4.new_code_cell(answer, metadata=_grading(f"{label}-answer", solution=True))
        else:
            yield _cell(cell, metadata=_grading(f"{label}-setup" if cell.role == SETUP else f"{label}-text-{index}"))
    if exercise.code_points:
        hidden = f"### BEGIN HIDDEN TESTS\n{hidden_check(exercise)}\n### END HIDDEN TESTS"
        checks = f"# Check\n{exercise.source(CHECK)}\n{hidden}"
        yield v4.new_code_cell(checks, metadata=_grading(f"{label}-check", points=exercise.code_points))
    if exercise.written_points:
        metadata = _grading(f"{label}-written", solution=True, points=exercise.written_points)
        prose = [cell.source for cell in exercise.solution if cell.role == TEXT]
        yield v4.new_markdown_cell("\n\n".join([*prose, _scheme(exercise)]), metadata=metadata)


def _cell(cell: Cell, **fields: Any) -> NotebookNode:
    new_cell = v4.new_markdown_cell if cell.role == TEXT else v4.new_code_cell
    return new_cell(FRESH_START + cell.source if cell.role == SETUP else cell.source, **fields)


def _grading(name: str, solution: bool = False, points: float = 0) -> dict[str, Any]:
    """nbgrader's cell metadata. It restores every cell that is not a student's to write in."""
    fields = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": not solution, "task": False}
    return {"nbgrader": fields | ({"grade": True, "points": points} if points else {"grade": False})}


def _heading(number: int, exercise: Exercise) -> str:
    facts = exercise.kind.capitalize(), exercise.difficulty, f"{exercise.minutes} min", _count(exercise.points, "mark")
    needs = f"\n\nFirst install {' and '.join(sorted(exercise.extras))}." if exercise.extras else ""
    return f"## {number}. {exercise.title}\n\n*{' · '.join(facts)}*{needs}"


def _scheme(exercise: Exercise) -> str:
    lines = [f"- **{mark.points:g}**: {mark.earned_by}" for mark in exercise.marks]
    if exercise.code_points:
        numbers = "".join(f", `{name} = {value!r}`" for name, value in exercise.numbers().items())
        lines.insert(0, f"- **{exercise.code_points:g}**: every check passes (marked by nbgrader{numbers})")
    return "\n".join(lines)


def _count(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # nbformat's own ids are random, and one seed must give one file
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel, "language_info": {"name": "python"}})
