"""Writes an assignment's folder: the students' copy, the solutions, and an nbgrader course ready to grade."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from companion import require
from companion.course import notebooks
from companion.course.exercise import Exercise

CONFIG = '''\
"""nbgrader's settings for this assignment. Run nbgrader from this folder."""

from companion.course.grading import configure

c = get_config()  # noqa: F821

# Repairs each submission, runs it within the limits below, and flags each doubtful 0.
configure(c)

c.CourseDirectory.course_id = "creators"

# Seconds before a cell is interrupted, how many times as long a hidden check gets, and a submission's memory.
c.Execute.timeout = 30
c.RestartingExecute.hidden_time_factor = 5
c.RestartingExecute.memory_gigabytes = 4

# The starter is the stub.
c.ClearSolutions.code_stub = {"python": ""}
'''


def write_assignment(exercises: Sequence[Exercise], seed: int, out: Path, name: str, force: bool = False) -> None:
    """Write everything or, if a file is in the way and `force` is false, nothing."""
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        require.refuse("name", name, "up to 60 letters, digits, hyphens and underscores")
    if seed < 0:
        require.refuse("seed", seed, "a whole number of at least 0")
    if out.exists() and not out.is_dir():
        require.refuse("out", str(out), "a folder, not a file")
    if any(out.glob("submitted/*")) or any(out.glob("autograded/*")):
        raise ValueError(f"{out} holds submissions, whose marks a new assignment would spoil: choose another folder")
    exercises = [exercise.seeded(seed) for exercise in exercises]
    texts = {
        "nbgrader_config.py": CONFIG,
        f"source/{name}/{name}.ipynb": nbformat.writes(notebooks.source_notebook(name, exercises)),
        f"solutions/{name}.ipynb": nbformat.writes(notebooks.solutions_notebook(name, exercises)),
        "solutions/rubric.md": notebooks.rubric(name, exercises, seed),
    }
    files = [f"student/{name}.ipynb", f"release/{name}/{name}.ipynb", "gradebook.db", *texts]
    if not force and (taken := [file for file in files if (out / file).exists()]):
        raise ValueError(f"{out / taken[0]} exists: choose another folder, or replace the assignment with --force")
    with TemporaryDirectory() as temporary:
        draft = Path(temporary)
        for file, text in texts.items():
            (draft / file).parent.mkdir(parents=True, exist_ok=True)
            (draft / file).write_text(text, encoding="utf-8")
        _release(draft, name)
        for folder in [(out / file).parent for file in files] + [out / "submitted"]:
            folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            shutil.copyfile(draft / file, out / file)


def _release(folder: Path, name: str) -> None:
    """Have nbgrader make the students' copy, so that its checksums are the ones in the gradebook."""
    version("nbgrader")  # raises ModuleNotFoundError here, in place of a traceback from the subprocess
    command = [sys.executable, "-B", "-m", "nbgrader", "generate_assignment", f"--assignment={name}"]
    # It runs alembic by name, which is not on the path unless this environment has been activated.
    environment = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])}
    outcome = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if outcome.returncode:
        raise OSError(f"nbgrader could not make the students' copy: {outcome.stderr[-500:]}")
    shutil.copytree(folder / "release" / name, folder / "student")
