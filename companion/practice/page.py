"""What the Run and Check buttons of an exercise do. The page calls `run` through `companion.calling`."""

import ast
import io
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from companion.practice.exercise import Exercise, Names

FILE = "your code"
MOST_PRINTED = 10_000  # characters, so that printing in an endless loop cannot swamp the page
CUT_SHORT = "\n[The rest of the output is left out.]\n"
ONLY_NUMPY = "The page has only NumPy, the package and Python's own modules. For others, use the chapter's notebook."


class Printer(io.TextIOBase):
    """Passes on text as it is printed, so that the reader sees it even if they must press Stop."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self.report, self.room = report, MOST_PRINTED

    def write(self, text: str) -> int:
        if text and self.room >= 0:
            self.report(text if len(text) <= self.room else text[: self.room] + CUT_SHORT)
            self.room -= len(text)
        return len(text)


def run(request: dict[str, Any], report: Callable[[str], None]) -> dict[str, str]:
    """Run the set-up and the reader's code among fresh variables, and then the checks if there are any.

    The request holds `setup` and `code`, and to be checked also `answers` and `checks`, as `Exercise` takes them.
    The reply holds a `status` ("ran", "error", or a `Verdict`'s) and the `details` to show beneath it.
    """
    names: Names = {"__name__": "__main__"}
    printer = Printer(report)
    with redirect_stdout(printer), redirect_stderr(printer):
        exec(compile(request["setup"], "<set-up>", "exec"), names)
        try:
            value = _run_as_a_cell(request["code"], names)
            if "checks" not in request:
                if value is not None:
                    print(repr(value))
                return {"status": "ran", "details": ""}
        except BaseException as error:  # even exit() must leave Python running
            return {"status": "error", "details": _own_traceback(error)}
        if missing := [name for name in request["answers"] if name not in names]:
            return {"status": "not attempted", "details": f"Your code must define {' and '.join(missing)}."}
        verdict = Exercise(request["setup"], request["answers"], request["checks"]).check(names)
    if verdict.status == "wrong" and verdict.error:
        return {"status": "error", "details": _own_traceback(verdict.error)}
    return {"status": verdict.status, "details": verdict.reason}


def _run_as_a_cell(code: str, names: Names) -> Any:
    """Run code, and return the value of its last line if that is an expression, as a notebook does."""
    linecache.cache[FILE] = len(code), None, code.splitlines(keepends=True), FILE  # for tracebacks to quote
    statements = ast.parse(code, FILE).body
    ending = statements[-1].value if statements and isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements[:-1] if ending else statements, []), FILE, "exec"), names)
    return eval(compile(ast.Expression(ending), FILE, "eval"), names) if ending else None


def _own_traceback(error: BaseException) -> str:
    """Python's usual traceback, with only the reader's lines."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if frame.filename == FILE]
    if isinstance(error, ModuleNotFoundError):
        summary.__notes__ = [ONLY_NUMPY]  # in place of Pyodide's advice to install it, which would fail
    return "".join(summary.format(chain=False)).rstrip()
