"""Reads the exercises out of a chapter. Every complaint names the file, the line and the remedy."""

import math
import re
from ast import literal_eval
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt

from companion.course import markdown
from companion.course.exercise import (
    CHECK,
    CODE,
    HIDDEN_CHECK,
    SETUP,
    SOLUTION,
    STARTER,
    TEXT,
    Answer,
    Cell,
    Exercise,
    Mark,
    Range,
    assignment,
)

GATES = ("exercise-start", "exercise-end", "solution-start", "solution-end")
FOLDED = {"hide-input", "hide-cell", "remove-input", "remove-cell"}
DIRECTIVE = re.compile(r"\{(code-cell|(?:exercise|solution)(?:-start|-end)?)\}\s*(.*)")
HEADER = re.compile(r"\*(Pencil|Code) · (easy|medium|hard) · (\d+) min\*(?:\n|$)")
MARK = re.compile(r"% mark (\d+(?:\.\d+)?): (\S.*)")
ANSWER = re.compile(r"% answer (?P<value>[^:±]+)(?:±(?P<tolerance>[^:±]+))?: (?P<asked>\S.*)")
MOST_ANSWERS = 4  # more boxes would not fit a phone's screen
RELATIVE_TOLERANCE = 0.01  # three significant figures are always enough


class Block(NamedTuple):
    """A code cell, one of the four gates, or the text between them. A gate's role is its directive's name."""

    role: str
    argument: str
    options: dict[str, Any]
    body: str
    line: int


class Fault(Exception):
    """A line number and what to do about it."""


def read_chapter(path: Path) -> list[Exercise]:
    """The exercises of one chapter, in order."""
    text = path.read_text(encoding="utf-8")
    try:
        groups = list(_groups(_blocks(text)))
        chapter = re.search(r"^\((ch-[a-z0-9-]+)\)=$", text, re.MULTILINE)
        if not chapter:
            raise Fault(1, "put the chapter's label above its title, as `(ch-name)=`")
        return [_exercise(chapter[1], *group) for group in groups]
    except Fault as fault:
        raise ValueError("{}:{}: {}".format(path, *fault.args)) from None


def _blocks(text: str) -> Iterator[Block]:
    lines, done = text.split("\n"), 0
    for token in MarkdownIt().disable("inline").parse(text):
        if token.type == "fence" and token.map and (directive := DIRECTIVE.fullmatch(token.info.strip())):
            start, end = token.map
            if token.level:
                raise Fault(start + 1, f"move this {{{directive[1]}}} out of the list or quotation that holds it")
            prose = "\n".join(lines[done:start])
            if prose.strip():
                blank = len(prose) - len(prose.lstrip("\n"))
                yield Block(TEXT, "", {}, prose.strip("\n"), done + blank + 1)
            options, body = _options(token.content, start + 1)
            role = _role(options, start + 1) if directive[1] == "code-cell" else directive[1]
            yield Block(role, directive[2], options, body, start + 1)
            done = end


def _options(content: str, line: int) -> tuple[dict[str, Any], str]:
    """A directive's options, in either of MyST's two forms, and its body."""
    if fenced := re.match(r"---\n(.*?)^---\n", content, re.DOTALL | re.MULTILINE):
        header, body = fenced[1], content[fenced.end() :]
    else:
        body = re.sub(r"\A(:.*\n)*", "", content)
        header = re.sub(r"(?m)^:", "", content.removesuffix(body))
    try:
        return dict(yaml.safe_load(header) or {}), body.strip("\n")
    except yaml.YAMLError, TypeError, ValueError:
        raise Fault(line, "write this directive's options as YAML, one `name: value` a line") from None


def _role(options: dict[str, Any], line: int) -> str:
    """What a code cell is for."""
    tags = options.get("tags", [])
    if not isinstance(tags, list):
        raise Fault(line, f"write the tags as a list: `[{tags}]`")
    return next((tag for tag in tags if str(tag).startswith("exercise-")), CODE)


def _groups(blocks: Iterator[Block]) -> Iterator[tuple[Block, list[Block], list[Block]]]:
    """Each exercise's opening gate, statement and solution."""
    gates: list[Block] = []
    parts: list[list[Block]] = []
    for block in blocks:
        if block.role not in (*GATES, "exercise", "solution"):
            if len(gates) % 2:
                parts[-1].append(block)
            elif block.role not in (TEXT, CODE):
                raise Fault(block.line, f"move this {block.role} cell inside an exercise or its solution")
            continue
        if block.role != GATES[len(gates)]:
            raise Fault(block.line, f"expected {{{GATES[len(gates)]}}} here, found {{{block.role}}}")
        if block.role == "solution-start" and block.argument != gates[0].options.get("label"):
            raise Fault(block.line, "give the solution the same label as the `:label:` of the exercise above it")
        gates.append(block)
        parts.append([])
        if len(gates) == len(GATES):
            yield gates[0], parts[0], parts[2]
            gates, parts = [], []
    if gates:
        raise Fault(gates[-1].line, f"add the {{{GATES[len(gates)]}}} that must follow this")


def _exercise(chapter: str, start: Block, statement: list[Block], solution: list[Block]) -> Exercise:
    label = str(start.options["label"])
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", label) or not start.argument:
        raise Fault(start.line, "give the exercise a title, and a `:label:` of lower-case words joined by hyphens")
    if not (header := HEADER.match(statement[0].body) if statement else None):
        raise Fault(start.line, "begin the statement with a line like `*Pencil · easy · 5 min*` or `*Code · ...*`")
    kind, difficulty, minutes = header[1].lower(), header[2], int(header[3])
    statement[0] = statement[0]._replace(body="\n" + statement[0].body[header.end() :])
    if kind == "code":
        _require_roles(start, statement, "a coding statement", needed=(SETUP, STARTER), optional=(TEXT,))
        _require_roles(start, solution, "a coding solution", (SOLUTION, CHECK, HIDDEN_CHECK), optional=(TEXT, CODE))
        if [block.role for block in statement if block.role != TEXT] != [SETUP, STARTER]:
            raise Fault(start.line, f"give the statement one {SETUP} cell, then one {STARTER} cell")
    else:
        _require_roles(start, statement, "a pencil statement", needed=(), optional=(TEXT,))
        _require_roles(start, solution, "a pencil solution", needed=(TEXT,), optional=(CODE,))
    for number, line in _lines(statement):
        if found := markdown.MYST.search(line):
            raise Fault(number, f"a statement must read in plain Jupyter: put `{found[0].strip()}` into words")
    marks = tuple(_marks(solution))
    if kind == "pencil" and not marks:
        raise Fault(start.line, "add lines `% mark POINTS: what earns them` to the solution")
    answers = _answers(solution, kind)
    ranges = tuple(span for block in statement + solution for span in _ranges(block))
    cells = tuple(_cells(statement)), tuple(_cells(solution))
    return Exercise(label, start.argument, chapter, kind, difficulty, minutes, *cells, marks, ranges, answers)


def _require_roles(
    start: Block, blocks: list[Block], where: str, needed: tuple[str, ...], optional: tuple[str, ...]
) -> None:
    for block in blocks:
        if block.role not in needed + optional:
            raise Fault(block.line, f"{where} holds only {', '.join(needed + optional)} cells, not {block.role}")
    for role in needed:
        if all(block.role != role for block in blocks):
            raise Fault(start.line, f"add the {role} cell that {where} needs")


def _lines(blocks: list[Block]) -> Iterator[tuple[int, str]]:
    for block in blocks:
        if block.role == TEXT:
            yield from enumerate(block.body.split("\n"), block.line)


def _marks(solution: list[Block]) -> Iterator[Mark]:
    for number, line in _lines(solution):
        if re.search(r"(?i)%\s*marks?\b", line):
            if not (mark := MARK.fullmatch(line.strip())) or not float(mark[1]):
                raise Fault(number, "write a marking comment on a line of its own: `% mark POINTS: what earns them`")
            yield Mark(float(mark[1]), markdown.plain(mark[2]))


def _answers(solution: list[Block], kind: str) -> tuple[Answer, ...]:
    answers: list[Answer] = []
    for number, line in _lines(solution):
        if not re.search(r"(?i)(?<!\d)%\s*answers?\b", line):  # "half, or 50% answer" is prose
            continue
        if kind != "pencil":
            raise Fault(number, "remove this answer: a coding exercise is marked by its checks")
        answer = _answer(line.strip(), number)
        if any(answer.asked == earlier.asked for earlier in answers):
            raise Fault(number, "give each answer of an exercise words of its own")
        if len(answers) == MOST_ANSWERS:
            raise Fault(number, f"ask for at most {MOST_ANSWERS} numbers")
        answers.append(answer)
    return tuple(answers)


def _answer(comment: str, line: int) -> Answer:
    if not (found := ANSWER.fullmatch(comment)):
        raise Fault(line, "write an answer on a line of its own: `% answer VALUE: what is asked`, or `VALUE ± ERROR`")
    if re.search(r"[$`\\]", found["asked"]):
        raise Fault(line, "say what is asked in plain words, with no maths or code")
    value = _number(found["value"], line)
    if not found["tolerance"]:
        return Answer(value, 0 if isinstance(value, int) else RELATIVE_TOLERANCE * abs(value), found["asked"])
    if (tolerance := _number(found["tolerance"], line)) < 0:
        raise Fault(line, "give an error of at least 0 after the ±")
    return Answer(value, tolerance, found["asked"])


def _number(expression: str, line: int) -> float:
    """The value of a chapter's own expression, which is trusted as its code cells are."""
    if "^" in expression:  # Python would take 2^3 for 1
        raise Fault(line, "write a power with `**`, not `^`")
    remedy = f"write `{expression.strip()}` as a finite number, or an expression for one in the names of `math`"
    try:
        value = eval(expression.strip(), {"__builtins__": {}, **vars(math)})
        if type(value) in (int, float) and math.isfinite(value):
            return value
    except (ArithmeticError, AttributeError, NameError, SyntaxError, TypeError, ValueError) as error:
        raise Fault(line, f"{remedy} ({error})") from None
    raise Fault(line, remedy)


def _ranges(block: Block) -> Iterator[Range]:
    vary = block.options.get("vary", {})
    if vary and (block.role != SETUP or not isinstance(vary, dict)):
        raise Fault(block.line, f"`vary` belongs to the {SETUP} cell, as `vary: {{name: [low, high]}}`")
    for name, ends in vary.items():
        match ends, assignment(name).findall(block.body):
            case [int() | float() as low, int() | float() as high], [value] if low < high:
                yield Range(name, literal_eval(value), low, high)
            case _, [_]:
                raise Fault(block.line, f"give `{name}` a range [low, high] of plain decimals, not {ends}")
            case _:
                raise Fault(block.line, f"`{name}` varies, so assign it once, on a line `{name} = NUMBER`")


def _cells(blocks: list[Block]) -> Iterator[Cell]:
    """Untagged code that the page folds away tests the book, may use the chapter's names, and stays behind."""
    for block in blocks:
        source = markdown.plain(block.body) if block.role == TEXT else block.body
        if source and not (block.role == CODE and FOLDED.intersection(block.options.get("tags", []))):
            yield Cell(block.role, source, block.line)
