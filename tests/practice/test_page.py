"""What an exercise's buttons do, without the browser."""

import json

import pytest

from companion import calling
from companion.practice import page

CHECKING = {"answers": ["double"], "checks": "# Twice x.\nassert double() == 2 * x"}


def run(code, **checking):
    printed = []
    reply = page.run({"setup": "x = 4", "code": code, **checking}, printed.append)
    return reply["status"], reply["details"], "".join(printed)


@pytest.mark.parametrize(
    ("code", "printed"), [("print(x)\n'a' * x", "4\n'aaaa'\n"), ("", ""), ("y = x", ""), ("None", ""), ("0", "0\n")]
)
def test_a_run_shows_what_a_notebook_would(code, printed):
    assert run(code) == ("ran", "", printed)


def test_a_run_forgets_the_one_before():
    run("def double(): return 8")
    assert run("", **CHECKING)[:2] == ("not attempted", "Your code must define double.")


def test_a_check_says_what_was_expected_and_what_came():
    assert run("def double(): return 8", **CHECKING)[0] == "right"
    status, details, _ = run("def double(): return 9", **CHECKING)
    assert status == "wrong"
    assert all(words in details for words in ("# Twice x.", "double() = 9", "2 * x = 8"))


def test_changing_the_set_up_does_not_change_the_question():
    assert run("x = 0\ndef double(): return 0", **CHECKING)[0] == "wrong"


@pytest.mark.parametrize("checking", [{}, CHECKING])
def test_a_traceback_has_the_readers_lines_and_no_others(checking):
    code = "import statistics\ndef middle(): return statistics.median([])\ndef double(): return middle()\n"
    status, details, _ = run(code if checking else code + "double()", **checking)
    assert status == "error"
    assert 'File "your code", line 3, in double\n    def double(): return middle()' in details
    assert 'File "your code", line 2, in middle' in details
    assert details.count("File ") == details.count('File "your code"')
    assert details.endswith("StatisticsError: no median for empty data")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1\ndef f(:", 'File "your code", line 2'),
        ("return 1", "'return' outside function"),
        ("raise SystemExit", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("def f(): f()\nf()", "Previous line repeated"),
        ("pritn(x)", "Did you mean: 'print'?"),
        ("import absent_library", page.ONLY_NUMPY),
    ],
)
def test_a_slip_is_explained(code, words):
    status, details, _ = run(code)
    assert status == "error"
    assert words in details


def test_endless_printing_is_cut_short():
    printed = run("for _ in range(10**5): print('ab')")[2]
    assert printed == ("ab\n" * 10**5)[: page.MOST_PRINTED] + page.CUT_SHORT


def test_a_call_sends_its_reports_and_then_its_result_or_error():
    sent = []
    request = json.dumps({"setup": "", "code": "print(end='é')"})
    for argument in request, "{}":
        calling.call("companion.practice.page.run", argument, lambda *message: sent.append(message))
    assert [kind for kind, _ in sent] == ["started", "report", "result", "started", "error"]
    assert [json.loads(value) for _, value in sent[1:3]] == ["é", {"status": "ran", "details": ""}]
