"""Runs checks while noting the values that they compare, so that a bare `assert` can say what went wrong.

The values are noted as they pass. Working them out afterwards would rerun the answer, which may be slow or random.
"""

import ast
import inspect
import traceback
from collections import defaultdict
from collections.abc import Iterator
from functools import wraps
from numbers import Real
from textwrap import dedent, indent, shorten
from typing import Any

import numpy as np

FILE = "<checks>"
# Calls whose arguments say more than their result does.
COMPARING = {"abs", "all", "any", "allclose", "isclose", "array_equal", "assert_allclose", "assert_array_equal"}
DIGITS = 10  # finer than any check's tolerance
MOST_ENTRIES, MOST_CHARACTERS = 12, 300  # of one value


def shown(value: Any) -> str:
    """A value on one short line."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return f"{value:.{DIGITS}g}"
    with np.printoptions(threshold=MOST_ENTRIES, edgeitems=2, legacy="1.25"):  # 0.5, not np.float64(0.5)
        return shorten(repr(value), MOST_CHARACTERS, placeholder=" ...")


class Watch:
    """One run of `checks` on `answers`."""

    def __init__(self, checks: str, answers: dict[str, Any]) -> None:
        self.checks, self.answers = checks, answers
        self.values: dict[int, dict[str, Any]] = defaultdict(dict)  # by a statement's first line, then by expression
        self.last_calls: dict[str, tuple[tuple[Any, ...], Any]] = {}  # each answer's arguments and result

    def run(self, given: dict[str, Any]) -> None:
        """Run the checks among the names `given`. The first that fails raises its error."""
        tree = ast.fix_missing_locations(_Noting().visit(ast.parse(self.checks)))
        answers = {name: self._recorded(name, answer) for name, answer in self.answers.items()}
        # optimize=0 keeps the asserts even under `python -O`.
        exec(compile(tree, FILE, "exec", optimize=0), given | answers | {"__watch__": self})

    def begin(self, line: int) -> None:
        """Forget what a statement saw in an earlier turn of its loop."""
        self.values[line].clear()

    def note(self, line: int, expression: str, value: Any) -> Any:
        self.values[line][expression] = value
        return value

    def _recorded(self, name: str, answer: Any) -> Any:
        if inspect.isclass(answer) or not callable(answer):
            return answer

        @wraps(answer)
        def recording(*arguments: Any, **options: Any) -> Any:
            result = answer(*arguments, **options)
            self.last_calls[name] = (*arguments, *options.values()), result
            return result

        return recording

    def report(self, error: BaseException) -> str:
        """The statement that `error` came from, and the values that it saw."""
        stack = traceback.walk_tb(error.__traceback__)
        frame, line = [(frame, line) for frame, line in stack if frame.f_code.co_filename == FILE][-1]
        # The walk goes from the outside in, so the last statement to cover the line is the innermost.
        statements = (node for node in ast.walk(ast.parse(self.checks)) if isinstance(node, ast.stmt))
        failed = [node for node in statements if node.lineno <= line <= (node.end_lineno or line)][-1]

        seen = {
            f"{name}({', '.join(map(_argument, arguments))})": result
            for name, (arguments, result) in self.last_calls.items()
        }
        seen |= self.values[failed.lineno]
        in_scope = frame.f_globals | dict(frame.f_locals)
        mentioned = (node.id for node in ast.walk(failed) if isinstance(node, ast.Name))
        seen |= {name: in_scope[name] for name in mentioned if isinstance(in_scope.get(name), Real)}
        facts = [f"{expression} = {shown(value)}" for expression, value in seen.items()]
        if not isinstance(error, AssertionError):
            facts.append(f"{type(error).__name__}: {error}")
        elif message := str(error).strip():
            # After its first line, a message from `np.testing` repeats the values.
            facts.append(message.splitlines()[0] if isinstance(failed, ast.Expr) else message)
        expected, got = indent(self._source(failed), "    "), indent("\n".join(facts), "    ")
        return f"A check failed.\nExpected:\n{expected}\nGot:\n{got}"

    def _source(self, statement: ast.stmt) -> str:
        """A statement, with the comment above it that may say what it is for."""
        lines, first = self.checks.splitlines(), statement.lineno - 1
        while first > 0 and lines[first - 1].lstrip().startswith("#"):
            first -= 1
        return dedent("\n".join(lines[first : statement.end_lineno]))


def _argument(value: Any) -> str:
    large = isinstance(value, np.ndarray) and value.size > MOST_ENTRIES
    return f"<array of shape {value.shape}>" if large else shown(value)


class _Noting(ast.NodeTransformer):
    """Turns `assert a < b` into `begin(); assert note(a) < note(b)`, and likewise a call such as `assert_allclose`."""

    def __init__(self) -> None:
        self.line = 0
        self.wanted: set[ast.AST] = set()

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Assert | ast.Expr):
            self.line = node.lineno
            self.wanted = set(_compared(node.test if isinstance(node, ast.Assert) else node.value))
            return [ast.copy_location(ast.Expr(self._call("begin")), node), self.generic_visit(node)]
        if node in self.wanted:
            return self._call("note", ast.Constant(ast.unparse(node)), self.generic_visit(node))
        return self.generic_visit(node)

    def _call(self, method: str, *arguments: Any) -> ast.Call:
        function = ast.Attribute(ast.Name("__watch__", ast.Load()), method, ast.Load())
        return ast.Call(function, [ast.Constant(self.line), *arguments], [])


def _compared(test: ast.expr) -> Iterator[ast.expr]:
    """The parts of a test that are worth showing: in `abs(f(x) - y) < 1` they are `f(x)`, `y` and the `abs`."""
    parts: list[ast.expr]
    match test:
        case ast.BoolOp(values=parts):
            pass
        case ast.UnaryOp(operand=operand):
            parts = [operand]
        case ast.Compare(left=left, comparators=others):
            parts = [left, *others]
        case ast.Call(func=ast.Name(id="abs"), args=[ast.BinOp(left=left, right=right)]):
            yield test
            parts = [left, right]
        case ast.Call(func=ast.Attribute(value=tested, attr="all" | "any"), args=[]):
            parts = [tested]
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=parts) if name in COMPARING:
            pass
        case ast.Constant() | ast.Starred():
            return
        case _:
            yield test
            return
    for part in parts:
        yield from _compared(part)
