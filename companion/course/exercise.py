"""An exercise, and the numbers that a seed gives it."""

import math
import re
import sys
import zlib
from ast import literal_eval
from dataclasses import dataclass, replace
from typing import NamedTuple

# What a cell is for: prose, untagged code, or one of the tags of a coding exercise.
TEXT, CODE = "text", "code"
SETUP, STARTER = "exercise-setup", "exercise-starter"
SOLUTION, CHECK, HIDDEN_CHECK = "exercise-solution", "exercise-check", "exercise-hidden-check"

CODE_MARKS = {"easy": 3, "medium": 5, "hard": 8}
INSTALLED = {"companion", "matplotlib", "numba", "numpy", "pandas", "scipy"}
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


class Cell(NamedTuple):
    role: str
    source: str
    line: int


class Mark(NamedTuple):
    points: float
    earned_by: str


class Answer(NamedTuple):
    """A number that a pencil exercise asks for, how far from it a reader may be, and the words that ask for it."""

    value: float
    tolerance: float
    asked: str


class Range(NamedTuple):
    """A variable of the set-up cell, its value in the book, and the ends between which a seed moves it."""

    name: str
    book: float
    low: float
    high: float

    def values(self) -> list[float]:
        """Whole numbers or three significant figures, but none within a twentieth of the range of the book's value."""
        whole = isinstance(self.low, int) and isinstance(self.high, int)
        places = 0 if whole else 3 - math.ceil(math.log10(max(abs(self.low), abs(self.high))))
        steps = range(round(self.low * 10**places), round(self.high * 10**places) + 1)
        grid = steps if whole else (round(step / 10**places, places) for step in steps)
        gap = (self.high - self.low) / 20
        return [value for value in grid if self.low <= value <= self.high and abs(value - self.book) > gap]

    def draw(self, label: str, seed: int) -> float:
        """Successive seeds land far apart, and use every value before they repeat one."""
        values = self.values()
        stride = round(len(values) * GOLDEN_SECTION)
        while math.gcd(stride, len(values)) > 1:
            stride += 1
        return values[(zlib.crc32(f"{label} {self.name}".encode()) + seed * stride) % len(values)]


@dataclass(frozen=True)
class Exercise:
    label: str
    title: str
    chapter: str
    kind: str
    difficulty: str
    minutes: int
    statement: tuple[Cell, ...]
    solution: tuple[Cell, ...]
    marks: tuple[Mark, ...]
    ranges: tuple[Range, ...]
    answers: tuple[Answer, ...] = ()

    @property
    def code_points(self) -> float:
        """The marks that the checks award, all or nothing."""
        return CODE_MARKS[self.difficulty] if self.kind == "code" else 0

    @property
    def written_points(self) -> float:
        """The marks that a person awards."""
        return sum(mark.points for mark in self.marks)

    @property
    def points(self) -> float:
        return self.code_points + self.written_points

    @property
    def extras(self) -> set[str]:
        """What the code imports that a plain install of the package lacks."""
        code = "\n".join(cell.source for cell in self.statement + self.solution if cell.role != TEXT)
        modules = set(re.findall(r"(?m)^ *(?:from|import) (\w+)", code)) - sys.stdlib_module_names - INSTALLED
        uses_data = re.search(r"companion\.data|from companion import .*\bdata\b", code)
        return modules | {"the package's [data] extra"} if uses_data else modules

    def source(self, role: str) -> str:
        """The cells that have one role, joined."""
        return "\n\n".join(cell.source for cell in self.statement + self.solution if cell.role == role)

    def numbers(self) -> dict[str, float]:
        """The varied variables as the set-up cell has them."""
        return {span.name: literal_eval(assignment(span.name).findall(self.source(SETUP))[0]) for span in self.ranges}

    def seeded(self, seed: int) -> Exercise:
        """The same exercise, with numbers in its set-up cell that depend on the seed and its label alone."""
        setup = self.source(SETUP)
        for span in self.ranges:
            setup = assignment(span.name).sub(repr(span.draw(self.label, seed)), setup)
        statement = tuple(cell._replace(source=setup) if cell.role == SETUP else cell for cell in self.statement)
        return replace(self, statement=statement)


def assignment(name: str) -> re.Pattern[str]:
    """Matches the number in a line `name = number`."""
    return re.compile(rf"(?<=^{re.escape(name)} = )-?\d[\d_]*\.?\d*(?:e-?\d+)?(?= *(?:#.*)?$)", re.MULTILINE)
