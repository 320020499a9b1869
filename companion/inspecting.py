"""Looks inside a user's rule: what its state holds, which numbers it mentions, and what it declares or asks for."""

import dis
import inspect
import random
import sys
from annotationlib import Format
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from numbers import Number
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

DEEPEST = 6  # levels of nesting; rules are flat, and whole libraries must stay out
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
Place = tuple[Any, ...]


def leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """The arrays, numbers, texts and random generators in `value`, each with the keys that lead to it."""
    if isinstance(value, (np.ndarray, np.generic, Number, str, *GENERATORS)):
        yield place, value
    elif len(place) < DEEPEST:
        for key, member in _members(value):
            yield from leaves(member, (*place, key))


def _members(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, tuple):
        return list(enumerate(value))
    if isinstance(value, list | deque | set | frozenset):
        return [*enumerate(value), ("length", len(value))]
    if isinstance(value, type | ModuleType | FunctionType) or _is_market(value):
        return []
    if is_dataclass(value) and not hasattr(value, "__dict__"):
        return [(field.name, getattr(value, field.name, None)) for field in fields(value)]
    return list(getattr(value, "__dict__", {}).items())


def _is_market(value: Any) -> bool:
    """A market cannot change, and its numbers are not the rule's."""
    return any(kind.__module__.startswith("companion.") and kind.__name__ == "Market" for kind in type(value).__mro__)


def snapshot(value: Any) -> dict[Place, Any]:
    """A record of what `value` holds now, to give to `changed` later."""
    return {place: _frozen(leaf) for place, leaf in leaves(value)}


def snapshot_without_generators(value: Any) -> dict[Place, Any]:
    """A `snapshot` that drawing random numbers leaves unchanged."""
    return {place: _frozen(leaf) for place, leaf in leaves(value) if not isinstance(leaf, GENERATORS)}


def _frozen(leaf: Any) -> Any:
    if isinstance(leaf, np.ndarray):
        if leaf.dtype == object:
            return repr(leaf.tolist())
        return leaf.tobytes() if leaf.flags.writeable else None
    if isinstance(leaf, np.random.Generator):
        return repr(leaf.bit_generator.state)
    if isinstance(leaf, np.random.RandomState):
        _, key, *position = leaf.get_state()
        return np.asarray(key).tobytes(), position
    return leaf.getstate() if isinstance(leaf, random.Random) else repr(leaf)


def changed(before: dict[Place, Any], value: Any) -> bool:
    """Whether anything recorded in `before` differs in `value`. A new key is taken for a cache, and ignored."""
    now = snapshot(value)
    return any(now.get(place) != was for place, was in before.items())


def mentioned(rule: object) -> list[Any]:
    """Everything that a rule can reach without its state: its settings, and the constants and variables in its code."""
    found: list[Any] = list(vars(rule).values()) if hasattr(rule, "__dict__") else [rule]
    for kind in (kind for kind in type(rule).__mro__ if not kind.__module__.startswith("companion.")):
        found += [value for name, value in vars(kind).items() if not name.startswith(("__", "_abc"))]
    if hasattr(type(inner := getattr(rule, "learner", None)), "choose"):  # a rule that wraps another
        found += mentioned(inner)
    read: set[FunctionType] = set()
    for value in found:  # the list grows as functions are read
        function = getattr(value, "__func__", value)
        function = getattr(function, "py_func", function)  # what Numba compiled
        if isinstance(function, FunctionType) and _is_users(function) and function not in read:
            read.add(function)
            found += [*(function.__defaults__ or ()), *(cell.cell_contents for cell in function.__closure__ or ())]
            found += _loaded(function.__code__, function.__globals__)
    return found


def _is_users(function: FunctionType) -> bool:
    package = str(function.__module__).partition(".")[0]
    return package not in sys.stdlib_module_names and package not in ("companion", "numba", "numpy", "scipy")


def _loaded(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    for constant in code.co_consts:
        yield from _loaded(constant, namespace) if isinstance(constant, CodeType) else [constant]
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_SMALL_INT":  # these are not among the constants
            yield step.argval
        elif step.opname == "LOAD_GLOBAL" and step.argval in namespace:
            yield namespace[step.argval]


def mentioned_arrays(rule: object, state: Any) -> Iterator[np.ndarray]:
    """The numbers in a rule and its fresh state, alone and in the rows and tables in which they stand."""
    values = [*mentioned(rule), state]
    rows = [value for value in [*values, *(member for _, member in _members(state))] if isinstance(value, list | tuple)]
    for value in [*(leaf for _, leaf in leaves(values)), *rows]:
        try:
            numbers = np.asarray(value)
        except ValueError:  # a ragged list
            continue
        if numbers.dtype.kind in "iuf":
            yield numbers.astype(float, copy=False)


def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """A user's function's parameters by name. Its annotations are not evaluated, since they may name anything."""
    return inspect.signature(function, annotation_format=Format.STRING).parameters


def takes_rng(start: Callable[..., Any]) -> bool:
    """Whether a rule's `start` asks for random numbers."""
    return "rng" in _parameter_names(getattr(start, "__func__", start))


@cache
def _parameter_names(function: Callable[..., Any]) -> frozenset[str]:
    """Remembered, since reading a signature takes longer than a short run."""
    return frozenset(parameters(function))


def started(start: Callable[..., Any], *arguments: Any, seed: Any) -> Any:
    """The fresh state from a rule's `start`, which gets a new generator if it asks for one."""
    if takes_rng(start):
        return start(*arguments, rng=np.random.default_rng(seed))
    return start(*arguments)


def declared_shortcuts[Declared](rule: Any, market: Any, none: Declared) -> Declared:
    """What the rule's own class declares in `shortcuts`, or else `none`. A subclass may have broken its parent's."""
    if "shortcuts" not in vars(type(rule)):
        return none
    shortcuts = rule.shortcuts(market)
    if not isinstance(shortcuts, type(none)):
        raise ValueError(f"{type(rule).__name__}.shortcuts must return a Shortcuts, got {shortcuts!r}")
    return shortcuts
