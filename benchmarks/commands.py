"""Imports, first calls and commands, each in a fresh process whose start is included."""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks import inputs
from benchmarks.timing import fresh_python, heading, row

PRODUCERS = """
from benchmarks.inputs import *
market = content_market(2, 12, users=3, dimensions=2)
content.Game(market, {}).payoffs(any_profile(market), runs=10, rng=0)
"""
ARMS = """
from benchmarks.inputs import *
market = clicks_market(2, 700)
clicks.Game(market, {}).{}(market.targets, runs=10, rng=0)
"""
FIRST_CALLS = {
    "import both games": "from companion import clicks, content",
    "import show": "from companion import show",
    "LinHedge payoffs": PRODUCERS.format("content.LinHedge(0.1, 0.1)"),
    "LinEXP3 payoffs": PRODUCERS.format("content.LinEXP3(0.1, 0.1)"),
    "own algorithm, full": PRODUCERS.format("CompiledForgetful()"),
    "own algorithm, bandit": PRODUCERS.format("CompiledPopular()"),
    "UCBS payoffs": ARMS.format("clicks.UCBS()", "payoffs"),
    "UCBS simulate": ARMS.format("clicks.UCBS()", "simulate"),
    "own mechanism": ARMS.format("CompiledFined()", "payoffs"),
}


def first_calls(folder):
    heading("first call (s)", "empty cache", "afterwards")
    for number, (name, code) in enumerate(FIRST_CALLS.items()):
        code = f"import os; os.environ['NUMBA_CACHE_DIR'] = {str(folder / str(number))!r}\n{code}"
        row(name, fresh_python("-c", code).seconds, fresh_python("-c", code).seconds)


def class_export(course, students):
    """A zip as Canvas exports it, in which every student hands in the model answers."""
    with ZipFile(path := course / "submissions.zip", "w") as export:
        for number in range(students):
            export.write(course / "source/problems/problems.ipynb", f"student_{number}_{number}_problems.ipynb")
    return path


def commands(folder):
    def measure(name, *arguments):
        process = fresh_python("-m", "companion.cli", *arguments)
        row(name, process.seconds, process.gigabytes)

    heading("command", "seconds", "GB")
    measure("assign --list", "assign", "--list")
    chapters = ["ch-linhedge", "ch-linexp3", "ch-punish-hedge", "ch-cheap", "ch-oracle", "ch-screening"]
    for name, labels in (("one chapter", chapters[:1]), ("six chapters", chapters)):
        measure(f"assign, {name}", "assign", *labels, "--seed", 7, "--out", folder / name)
    export = class_export(folder / "one chapter", students=20)
    for name in "grade, 20 students", "grade again, nothing new":
        measure(name, "grade", export.parent, export)
    # Last, because making the ratings raises this process's peak memory, which its children inherit.
    for ratings, users in ((10_000, 300), (1_000_000, 20_000)):
        path = inputs.write_ratings(folder / f"{ratings}.csv", ratings, users)
        options = "--producers", 7, "--cost-exponent", 5, "--out", path.with_suffix("")
        measure(f"criteria, {ratings:,} ratings", "criteria", path, *options)


def main():
    with TemporaryDirectory() as folder:
        first_calls(Path(folder))
        commands(Path(folder))


if __name__ == "__main__":
    main()
