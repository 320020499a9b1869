"""The `companion` command. A subcommand is a module with `add_arguments(parser)` and `run(options)`."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

# Each subcommand's module, the extra that it needs, and what it does. Heavy imports wait until `run`.
COMMANDS = {
    "criteria": ("companion.data.command", "data", "compare the book's platforms on a file of ratings"),
    "assign": ("companion.course.command", "course", "make assignments from the book's exercises"),
    "grade": ("companion.course.grade_command", "course", "mark a class's submissions to an assignment"),
}


class Parser(argparse.ArgumentParser):
    """A parser whose complaints take one line."""

    def error(self, message: str) -> NoReturn:
        _say("error", f"{message} (see `{self.prog} --help`)")
        self.exit(2)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand and return its exit status. Bad input raises ValueError or OSError, shown as one line."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = Parser(prog="companion", description="Tools that go with Creators and the Algorithm.")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (module, _, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in arguments[:1]:
            import_module(module).add_arguments(subparser)
    options = parser.parse_args(arguments)
    module, extra, _ = COMMANDS[options.command]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            import_module(module).run(options)
    except ModuleNotFoundError as error:
        remedy = f'run `pip install ".[{extra}]"` in a copy of the book\'s repository'
        _say("error", f"{error}; `companion {options.command}` needs the [{extra}] extra: {remedy}")
    except OSError as error:
        _say("error", f"{error.filename}: {error.strerror}" if error.filename else error)
    except ValueError as error:
        _say("error", error)
    except MemoryError:
        _say("error", "not enough memory")
    except KeyboardInterrupt:
        _say("error", "interrupted")
        return 130
    else:
        return 0
    return 1


def _say(kind: str, message: object) -> None:
    print(f"companion: {kind}:", *str(message).splitlines(), file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
