"""An exercise's checks, run on a reader's answer and kept apart from the reader's variables."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal
from unittest.mock import patch

from companion.practice.watch import Watch, shown

Names = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a check found. It is true only for a right answer, and a notebook displays it in words.

    Attributes:
        status: "right", "not attempted" or "wrong".
        reason: What is missing, or what was expected and what came.
        error: What the reader's own code raised, if it did.

    Example:
        >>> from companion import practice
        >>> verdict = practice.Exercise("x = 4", ["double"], "assert double() == 2 * x").check({})
        >>> bool(verdict), verdict.status
        (False, 'not attempted')
    """

    status: Literal["right", "not attempted", "wrong"]
    reason: str
    error: BaseException | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.reason}"


@dataclass(frozen=True)
class Exercise:
    """A coding exercise without its solution. Each of the book's notebooks makes its own, in folded cells.

    Args:
        setup: The code that gives the exercise its numbers and imports.
        answers: The names that the reader must define.
        checks: Code that raises an error unless the answers are right. It sees the set-up's names and the answers.

    Example:
        >>> from companion import practice
        >>> doubling = practice.Exercise("x = 4", ["double"], "assert double() == 2 * x")
        >>> doubling.check({"double": lambda: 8})
        Right. Every check passes.
    """

    setup: str
    answers: Sequence[str]
    checks: str = field(repr=False)

    def check(self, names: Names) -> Verdict:
        """Check a reader's answers.

        While the checks run, the answers see the set-up's own values, even if another cell has since reused a name.
        An error in an answer is reported, not raised.

        Args:
            names: The reader's variables, which in a notebook are `globals()`. Afterwards they are as they were.

        Returns:
            A `Verdict`.
        """
        if missing := [name for name in self.answers if name not in names]:
            return Verdict("not attempted", f"Run a cell that defines {' and '.join(missing)}, then check again.")
        watch = Watch(self.checks, {name: names[name] for name in self.answers})
        # The set-up runs twice, so that an answer that alters one of its arrays cannot alter what is expected.
        for_checks, for_answers = self._run_setup(), self._run_setup()
        note = _changed_numbers(for_checks, names)
        try:
            with patch.dict(names, for_answers):  # which puts the reader's own values back afterwards
                watch.run(for_checks)
        except (Exception, SystemExit) as error:
            return _explain(error, watch, names, note)
        return Verdict("right", "Every check passes.")

    def _run_setup(self) -> Names:
        """What a fresh run of the set-up defines."""
        names: Names = {}
        exec(compile(self.setup, "<set-up>", "exec"), names)
        return {name: value for name, value in names.items() if name not in ("__builtins__", *self.answers)}


def _explain(error: BaseException, watch: Watch, names: Names, note: str) -> Verdict:
    """Blame the reader's own line if the error came through one, and otherwise the check that failed."""
    stack = list(traceback.walk_tb(error.__traceback__))
    own = [(frame, line) for frame, line in stack if frame.f_globals is names]
    if not own:
        return Verdict("wrong", watch.report(error) + note)
    (place,) = traceback.StackSummary.extract(iter(own[-1:]))
    if isinstance(error, NotImplementedError) and own[-1] == stack[-1]:
        return Verdict("not attempted", f"Replace `raise NotImplementedError` in {place.name} with your code.")
    where = f"In {place.name}, line {place.lineno}" + (f": {place.line}" if place.line else "")
    return Verdict("wrong", f"Your code raised {type(error).__name__}: {error}\n{where}{note}", error)


def _changed_numbers(given: Names, names: Names) -> str:
    """A line on the set-up's numbers that the reader now has other values for, if there are any."""
    numbers = {name: value for name, value in given.items() if isinstance(value, Real)}
    changed = [name for name, value in numbers.items() if shown(names.get(name, value)) != shown(value)]
    listed = ", ".join(f"{name} = {shown(numbers[name])} (now {shown(names[name])})" for name in changed)
    return f"\nThe check used the book's set-up, which you have since changed: {listed}." if changed else ""
