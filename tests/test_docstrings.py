"""Every example in the package runs, and every public name can be used from its docstring alone."""

import doctest
import inspect
import re
import sys
from importlib import import_module
from pathlib import Path

import pytest

import companion

sys.path.insert(0, str(Path(__file__).parents[1] / "book/_ext"))  # as Sphinx does
import public

PACKAGE = Path(companion.__file__).parent


def examples():
    """Only files that hold one are imported, since others may need an extra."""
    for path in sorted(PACKAGE.rglob("*.py")):
        if ">>> " in path.read_text(encoding="utf-8"):
            name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
            # With no globals, an example must import what it uses.
            yield from (test for test in doctest.DocTestFinder().find(import_module(name), globs={}) if test.examples)


def members():
    """Each public method and property by its full name, with its class. An override may leave the words to its base."""
    for name, cls in public.objects().items():
        if inspect.isclass(cls):
            for member, item in public.own_members(cls).items():
                if member not in public.inherited(cls):
                    yield f"{name}.{member}", (item, cls)


MEMBERS = dict(members())
PROPERTIES = {name: found for name, found in MEMBERS.items() if not inspect.isfunction(found[0])}
CALLS = {name: (item, None) for name, item in public.objects().items()}
CALLS |= {name: found for name, found in MEMBERS.items() if name not in PROPERTIES}


def section(item, *headings):
    """The indented lines under these headings of a docstring."""
    pattern = rf"^(?:{'|'.join(headings)}):\n((?: .*\n|\n)*)"
    return "".join(re.findall(pattern, inspect.cleandoc(item.__doc__ or "") + "\n", re.MULTILINE))


def explained(item, *headings):
    return re.findall(r"^ {4}\*{0,2}(\w+): +\S", section(item, *headings), re.MULTILINE)


def example_code(item):
    return "".join(example.source for example in doctest.DocTestParser().get_examples(section(item, "Example")))


def faults(item, owner=None):
    """What the docstring of a class, a function or a method of `owner` lacks."""
    arguments = public.arguments(item)
    known = explained(item, "Args")
    if inspect.isclass(item):  # a record's entry links to its public base, which explains the inherited fields
        bases = [base for base in item.__mro__ if base is item or base in public.objects().values()]
        known += [name for base in bases for name in explained(base, "Attributes")]
    found = [f"explain `{name}` under Args:" for name in arguments if name not in known]
    found += [f"`{name}` under Args: is no argument" for name in explained(item, "Args") if name not in arguments]
    if inspect.isclass(item):
        return found if example_code(item) else [*found, "add an Example: with >>>"]
    returns_nothing = inspect.signature(item).return_annotation in (None, "None")
    if not returns_nothing and not section(item, "Returns", "Yields").strip():
        found.append("describe the result under Returns: or Yields:")
    code = example_code(item) + (example_code(owner) if owner else "")
    if not re.search(rf"\b{item.__name__}\(|@[\w.]*\b{item.__name__}\b", code):
        found.append(f"add an Example: with >>> that calls `{item.__name__}`")
    return found


@pytest.mark.parametrize("example", list(examples()), ids=lambda example: example.name)
def test_the_example_prints_what_it_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COMPANION_WIDGETS", raising=False)
    example.globs["__name__"] = "__main__"
    report = []
    if doctest.DocTestRunner(verbose=False).run(example, out=report.append).failed:
        pytest.fail("".join(report), pytrace=False)


@pytest.mark.parametrize("name", CALLS)
def test_the_call_is_explained(name):
    if found := faults(*CALLS[name]):
        pytest.fail(f"in the docstring of {name}: {'; '.join(found)}", pytrace=False)


@pytest.mark.parametrize("name", PROPERTIES)
def test_the_property_is_explained(name):
    item, owner = PROPERTIES[name]
    assert item.__doc__ or name.rpartition(".")[2] in explained(owner, "Attributes"), f"{name} needs a docstring"


def test_each_exported_name_is_on_one_page():
    listed = [f"{module}.{name}" for module, names in public.pages().values() for name in names]
    assert len(listed) == len(set(listed))
    for module in {page.module for page in public.pages().values()}:
        if hasattr(import_module(module), "__all__"):
            assert {f"{module}.{name}" for name in public.exported(module)} <= set(listed)


def test_a_poor_docstring_is_noticed():
    def halve(number, *, exactly=True) -> float:
        """Half of `number`, `exactly` or not.

        Args:
            number: What to halve.
            rounded: Whether to round.

        Example:
            >>> 1 / 2
            0.5
        """

    assert faults(halve) == [
        "explain `exactly` under Args:",
        "`rounded` under Args: is no argument",
        "describe the result under Returns: or Yields:",
        "add an Example: with >>> that calls `halve`",
    ]
