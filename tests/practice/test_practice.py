import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.practice import Exercise

SETUP = "import numpy as np\nrate = 0.5\nefforts = np.array([1.0, 2.0])"
CHECKS = """\
# Nothing comes of nothing.
assert scaled(0) == 0
def worth(x):
    return rate * x
for size in (1, 4):
    assert 0 < size and abs(scaled(size) - worth(size)) < 1e-9
np.testing.assert_allclose(scaled(efforts), [0.5, 1])
"""
EXERCISE = Exercise(SETUP, ["scaled"], CHECKS)
RIGHT = "def scaled(x):\n    return rate * x"


def after(*cells):
    names = {}
    for cell in SETUP, *cells:
        exec(cell, names)
    return names


def test_only_a_right_answer_is_true():
    assert repr(verdict := EXERCISE.check(after(RIGHT))) == "Right. Every check passes."
    assert verdict
    assert not EXERCISE.check(after())
    assert not EXERCISE.check(after("scaled = abs"))


@pytest.mark.parametrize("cell", ["", "def scaled(x):\n    raise NotImplementedError"])
def test_a_blank_is_not_attempted(cell):
    verdict = EXERCISE.check(after(cell))
    assert verdict.status == "not attempted"
    assert "scaled" in verdict.reason


def test_a_bare_assert_gives_its_comment_and_values():
    assert repr(EXERCISE.check(after("scaled = lambda x: 'banana'"))).splitlines() == [
        "Wrong. A check failed.",
        "Expected:",
        "    # Nothing comes of nothing.",
        "    assert scaled(0) == 0",
        "Got:",
        "    scaled(0) = 'banana'",
    ]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("scaled = lambda x: min(x, 0.5)", ["scaled(size) = 0.5", "worth(size) = 2", "size = 4", "= 1.5"]),
        ("scaled = lambda x: x / 2 if np.isscalar(x) else x", ["scaled(efforts) = array([1., 2.])", "Not equal to"]),
        ("scaled = lambda x: x and None", ["scaled(1) = None", "TypeError: unsupported operand"]),
        ("scaled = lambda: 0", ["assert scaled(0) == 0", "takes 0 positional arguments"]),
        ("scaled = 3", ["not callable"]),
        ("def scaled(x):\n    return 1 / x", ["Your code raised ZeroDivisionError", "In scaled, line 2"]),
        ("def scaled(x):\n    assert x, 'mine'", ["Your code raised AssertionError: mine"]),
        ("def scaled(x):\n    raise SystemExit", ["Your code raised SystemExit"]),
        ("import numbers\nscaled = lambda x: numbers.Real.__float__(x)", ["Your code raised NotImplementedError"]),
    ],
)
def test_a_wrong_answer_is_explained(answer, said):
    verdict = EXERCISE.check(after(answer))
    assert verdict.status == "wrong"
    assert [words for words in said if words not in verdict.reason] == []


def test_a_report_holds_no_value_from_an_earlier_turn_and_calls_the_answer_once():
    calls = []
    exercise = Exercise("", ["f"], "for x in (1, -1):\n    assert 0 < f(x) < x + 100")
    reason = exercise.check({"f": lambda x: calls.append(x) or x}).reason
    assert "f(x) = -1" in reason
    assert "101" not in reason
    assert calls == [1, -1]


@pytest.mark.parametrize("cell", ["rate = 7", "del rate", "abs = worth = size = np = None", "efforts[:] = 0"])
def test_other_cells_cannot_fail_a_right_answer_and_are_left_as_they_were(cell):
    names = after(RIGHT, cell)
    before = dict(names)
    assert EXERCISE.check(names)
    assert names.keys() == before.keys()
    assert all(names[name] is before[name] for name in names)


def test_an_answer_keeps_its_own_helper_although_a_check_has_one_of_that_name():
    assert EXERCISE.check(after("worth = lambda: rate\nscaled = lambda x: worth() * x"))


@pytest.mark.parametrize(
    "cell",
    [
        "rate = 1\nscaled = lambda x: x",
        "abs = lambda x: 0\nscaled = lambda x: x * (2 if np.isscalar(x) else 0.5)",
        "def scaled(x):\n    efforts[:] = [0.5, 1]\n    return x / 2 if np.isscalar(x) else x",
    ],
)
def test_other_cells_cannot_pass_a_wrong_answer(cell):
    names = after(cell)
    assert EXERCISE.check(names).status == "wrong"
    assert names["efforts"].tolist() == [1, 2]


def test_a_changed_number_is_pointed_out():
    assert "rate = 0.5 (now 0.8)" in EXERCISE.check(after("rate = 0.8\nscaled = lambda x: 0.8 * x")).reason


def test_an_interrupt_stops_the_check_and_restores_the_names():
    names = after("rate = 7\ndef scaled(x):\n    raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        EXERCISE.check(names)
    assert names["rate"] == 7


TESTS = st.recursive(
    st.sampled_from(["f()", "x", "1", "abs(f() - x)", "np.isclose(f(), x)", "max(*[f(), x])", "all(y for y in [f()])"]),
    lambda parts: st.builds("({} {} {})".format, parts, st.sampled_from(["<", "==", "and", "or", "and not"]), parts),
)


@given(TESTS, st.integers(-2, 2))
def test_watching_an_assert_never_changes_its_outcome(test, answer):
    names = {"f": lambda: answer}
    verdict = Exercise("import numpy as np\nx = 1", ["f"], f"assert {test}").check(names)
    assert bool(verdict) == bool(eval(test, names | {"np": np, "x": 1}))
