"""Argument checks. Each error names the argument, its value and what is allowed."""

import reprlib
from collections.abc import Callable, Collection
from functools import wraps
from inspect import getattr_static, signature
from numbers import Real
from typing import Any, NoReturn, cast

import numpy as np
from numpy.typing import ArrayLike

from companion.estimate import Array


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    """Raise the ValueError that every check shares."""
    shown = value.item() if isinstance(value, np.generic) else value
    raise ValueError(f"{name} must be {allowed}, got {reprlib.repr(shown)}")


def number(name: str, value: object, low: float = -np.inf, high: float = np.inf, *, ends: str = "[]") -> float:
    """A finite number in an interval; `ends` is "[]", "()", "(]" or "[)"."""
    if isinstance(value, Real) and not isinstance(value, bool) and np.isfinite(real := float(value)):
        above = real >= low if ends[0] == "[" else real > low
        below = real <= high if ends[1] == "]" else real < high
        if above and below:
            return real
    if high == np.inf:
        refuse(name, value, f"a finite number {'of at least' if ends[0] == '[' else 'above'} {low:g}")
    refuse(name, value, f"a number in {ends[0]}{low:g}, {high:g}{ends[1]}")


def count(name: str, value: object, low: int = 1, high: int = 10**9) -> int:
    """A whole number from `low` to `high`; 1e5 counts as one."""
    if isinstance(value, Real) and not isinstance(value, bool) and not value < low and value <= high and value % 1 == 0:
        return int(float(value))
    refuse(name, value, f"a whole number from {low:,} to {high:,}")


def one_of(name: str, value: str, options: Collection[str]) -> str:
    """One of a few words."""
    if not isinstance(value, str) or value not in options:
        refuse(name, value, " or ".join(map(repr, options)))
    return value


def instance(name: str, value: object, kind: type) -> None:
    """An object of one of the package's classes, such as a game where a market is easily passed."""
    if not isinstance(value, kind):
        got = f"a {_public_name(type(value))}" if type(value).__module__.startswith("companion.") else None
        raise ValueError(f"{name} must be a {_public_name(kind)}, got {got or reprlib.repr(value)}")


def _public_name(kind: type) -> str:
    return f"{kind.__module__.split('.')[1]}.{kind.__name__}"


def takes[Function: Callable[..., Any]](kind: type) -> Callable[[Function], Function]:
    """A decorator: the function's first argument must be an `instance` of `kind`."""

    def decorate(function: Function) -> Function:
        name = next(iter(signature(function).parameters))

        @wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            if arguments or name in keywords:
                instance(name, arguments[0] if arguments else keywords[name], kind)
            return function(*arguments, **keywords)

        return cast(Function, checked)

    return decorate


def built_in(name: str, rule: object, kinds: Collection[type]) -> None:
    """Exactly one of the rules that a result was proved for. A subclass may behave in any way."""
    if type(rule) not in kinds:
        allowed = " or ".join(kind.__name__ for kind in kinds)
        subclass = ", a subclass for which this is not proved" if isinstance(rule, tuple(kinds)) else ""
        raise ValueError(f"{name} must be {allowed}, got {type(rule).__name__}{subclass}")


def not_overridden(subclass: type, base: type, names: Collection[str]) -> None:
    """Raise TypeError if `subclass` redefines a part of `base` that the solvers and the proofs rest on."""
    for name in names:
        ours, theirs = getattr_static(base, name, None), getattr_static(subclass, name, None)
        if theirs is not ours and (hasattr(ours, "__get__") or hasattr(theirs, "__get__")):  # not a field's default
            raise TypeError(
                f"{subclass.__name__} must not override {base.__name__}.{name}: the solvers, checks and bounds "
                f"assume the built-in one. Vary the {base.__name__}'s arguments, or write a rule of your own"
            )


def model_parts(kind: type) -> list[str]:
    """The names that define a dataclass's behaviour: its fields, its public members and its checks."""
    return [*(name for name in [*vars(kind), *kind.__annotations__] if not name.startswith("_")), "__post_init__"]


def static_methods(name: str, rule: object, methods: Collection[str]) -> None:
    """A rule's methods take a state in place of `self`, which is what lets them be compiled."""
    for method in methods:
        if not isinstance(found := getattr_static(rule, method), staticmethod):
            refuse(f"the {name}'s {method}", found, "a @staticmethod")


def array(
    name: str, value: ArrayLike, shape: tuple[int | None, ...], axes: str, low: float = 0.0, high: float = np.inf
) -> Array:
    """A read-only copy with finite entries in [low, high]. None in `shape` is any length; `axes` words the shape."""
    try:
        values = np.array(value, dtype=float, order="C")
    except TypeError, ValueError:
        refuse(name, value, f"an array of numbers with shape {axes}")
    fits = values.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, values.shape, strict=True))
    if not fits or values.size == 0:
        sizes = "" if None in shape else f" = {shape}"
        raise ValueError(f"{name} must have shape {axes}{sizes}, got shape {values.shape}")
    bad = ~(np.isfinite(values) & (values >= low) & (values <= high))
    if bad.any():
        where = np.unravel_index(bad.argmax(), bad.shape)
        number(f"{name}[{', '.join(map(str, where))}]", values[where], low, high)
    values.flags.writeable = False
    return values
