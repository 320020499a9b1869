"""`companion grade`: from the zip that Canvas or Moodle exports to one table of marks."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder that `companion assign` wrote")
    parser.add_argument("export", type=Path, nargs="?", metavar="ZIP", help="without it, mark what is in DIR/submitted")
    parser.add_argument("--force", action="store_true", help="run unchanged submissions again; your own marks stay")


def run(options: argparse.Namespace) -> None:
    from companion.course import marking

    rows = marking.mark(options.folder, options.export, options.force)
    kept = marking.save(rows, options.folder)
    for row in rows:
        if row["needs_a_look"]:
            print(f"{row['student_id']}  {row['score']:g}/{row['max_score']:g}  {row['needs_a_look']}")
    waiting = sum(row["needs_manual_grade"] for row in rows)
    print(f"Final        {len(rows) - waiting} of {len(rows)} scores")
    print(f"Table        {options.folder / marking.TABLE}")
    if kept:
        print(f"Last table   {kept}")
    if waiting:
        print(f"Next         run `jupyter lab` in {options.folder}, mark the rest in Formgrader, and grade again")
