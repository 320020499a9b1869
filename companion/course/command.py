"""`companion assign`: an assignment from the book's exercises."""

import argparse
import shlex
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", nargs="*", metavar="LABEL", help="an exercise, or a chapter such as ch-linhedge")
    parser.add_argument("--list", action="store_true", help="print the exercises named, or all, and write nothing")
    parser.add_argument("--seed", type=int, metavar="N", help="picks the numbers; use a new one each year")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to write; hand out only DIR/student")
    parser.add_argument("--name", default="problems", help="the notebook's name (default: %(default)s)")
    parser.add_argument("--force", action="store_true", help="replace an assignment that has no submissions yet")


def run(options: argparse.Namespace) -> None:
    from companion.course import book

    exercises = book.select(options.labels) if options.labels or not options.list else book.exercises()
    if options.list:
        label = max((len(each.label) for each in exercises), default=0)
        chapter = max((len(each.chapter) for each in exercises), default=0)
        for each in exercises:
            facts = f"{each.kind:6}  {each.difficulty:6}  {each.minutes:2} min  {'varies' if each.ranges else '':6}"
            print(f"{each.label:{label}}  {each.chapter:{chapter}}  {facts}  {each.title}")
        return
    if not exercises or options.seed is None or options.out is None:
        raise ValueError("give one or more labels, --seed N and --out DIR; or --list to see the labels")

    from companion.course import folder, notebooks

    out, name = options.out, options.name
    folder.write_assignment(exercises, options.seed, out, name, options.force)
    varied = sum(bool(each.ranges) for each in exercises)
    print(f"{notebooks.summary(exercises)}; the seed changed the numbers in {varied or 'none'}.")
    print(f"Hand out     {out / 'student' / name}.ipynb")
    print(f"Keep back    everything else; the answers and the rubric are in {out / 'solutions'}")
    print(f"Collect as   a zip from Canvas or Moodle, or as {out / 'submitted' / 'STUDENT' / name / name}.ipynb")
    print(f"Grade with   companion grade {shlex.quote(str(out))} [ZIP]")
    if extras := sorted({extra for each in exercises for extra in each.extras}):
        print(f"Install      {' and '.join(extras)} before grading; students need the same")
