"""A small class goes through nbgrader's own commands, from the students' copy to the table of marks."""

import sys

import pytest

pytest.importorskip("nbgrader")

from classroom import (
    RIGHT,
    SERIES,
    WORDS,
    WRONG_SERIES,
    answered,
    exported,
    mark_by_hand,
    nbgrader,
    place,
    scores,
    submit,
)


def series(code):
    return RIGHT | {"sample-series-answer": code}


def looping(body):
    return series(f"def answer():\n    while True:\n        {body}")


ANOTHER_WAY = {
    # A warning is no fault, and the hidden check has a `terms` of its own.
    "sample-series-answer": "import warnings\ndef terms():\n    warnings.warn(str(np.random.random()))\n"
    "    return [discount**t for t in range(horizon)]\ndef answer():\n    return sum(terms())",
    "sample-clicks-answer": "def answer():\n    return np.random.default_rng(9).binomial(runs, rate**2) / runs",
}
# The visible check's one call is within the limit of 4 seconds. With the hidden check's call, it is not.
SLOW = f"{SERIES}\nimport time\nquick = answer\nanswer = lambda: time.sleep(2.1) or quick()"
ONE_THREAD = "import threadpoolctl\nassert {pool['num_threads'] for pool in threadpoolctl.threadpool_info()} <= {1}"

# Each student's edits, their marks (3 for the series, 5 for the clicks), and why they need a look.
CLASS = {
    "Núñez, Zoë": (RIGHT | WORDS, 8, "written answers to mark (sample-limit)"),
    "Lee [Sam]": (ANOTHER_WAY, 8, ""),
    "slow": (series(SLOW), 8, ""),
    "threads": (series(f"{ONE_THREAD}\n{SERIES}"), 8, ""),
    "noisy": (series(f"for _ in range(9):\n    print('x' * 2_000_000, flush=True)\n{SERIES}"), 8, ""),
    "wrong": (WRONG_SERIES | {"sample-clicks-answer": "def answer():\n    return rate"}, 0, ""),
    "=blank": ({}, 0, ""),
    "endless": (looping("pass"), 5, "ran out of time (sample-series)"),
    "deaf": (looping("try:\n            while True: pass\n        except: pass"), 5, "ran out of time"),
    "crash": (looping("__import__('os')._exit(1)"), 5, "the kernel died"),
    "exit": (series("exit()"), 5, "the check stopped with NameError"),
    "uninstalled": (series(f"import not_installed_here\n{SERIES}"), 5, "stopped with ModuleNotFoundError"),
    "edited-check": (RIGHT | WRONG_SERIES | {"sample-series-check": "pass"}, 5, "has been put back"),
    # The first answer is the book's, with the book's numbers; `abs` is a name that the second check needs.
    "stale": (series("discount, horizon, abs = 0.9, 10, 0\nanswer = lambda: 6.513216"), 5, "sets discount, horizon"),
}
if sys.platform == "linux":
    CLASS["greedy"] = (series(f"kept = [np.empty(10**8) for _ in range(4)]\n{SERIES}"), 5, "ran out of memory")


def test_each_student_gets_the_right_mark_or_a_flag(course, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "64")
    for student, (edits, *_) in CLASS.items():
        notebook = answered(course, edits)
        if student == "edited-check":
            notebook.cells[place(notebook.cells, "sample-series-check")].metadata.tags = ["skip-execution"]
        submit(course, student, notebook)

    nbgrader(course, "autograde", "problems", "--Execute.timeout=4", "--RestartingExecute.memory_gigabytes=2")
    rows = exported(course)
    expected = {student.replace("=", "'="): facts for student, facts in CLASS.items()}
    assert scores(rows) == {student: marks for student, (_, marks, _) in expected.items()}
    assert {row["max_score"] for row in rows.values()} == {"10.0"}
    for student, (*_, reason) in expected.items():
        assert rows[student]["needs_manual_grade"] == str(bool(reason)), rows[student]
        assert reason in rows[student]["needs_a_look"], student
    assert (course / "autograded/noisy/problems/problems.ipynb").stat().st_size < 6_000_000

    mark_by_hand(course, "Núñez, Zoë", "sample-limit-written", 1.5)
    marked = exported(course)["Núñez, Zoë"]
    assert (marked["score"], marked["needs_manual_grade"], marked["needs_a_look"]) == ("9.5", "False", "")

    nbgrader(course, "generate_feedback", "problems", "--student", "Lee [Sam]")
    assert (course / "feedback/Lee [Sam]/problems/problems.html").exists()


def test_a_folder_from_version_0_1_0_still_grades(released_course):
    submit(released_course, "right", answered(released_course, RIGHT))
    submit(released_course, "wrong", answered(released_course, RIGHT | WRONG_SERIES))
    nbgrader(released_course, "autograde", "problems")
    assert scores(exported(released_course)) == {"right": 8, "wrong": 5}
