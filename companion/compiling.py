"""Compiles plain NumPy functions with Numba, which is imported only when something first needs it."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_unregistered: list[tuple[Callable[..., Any], Callable[..., Any]]] = []


def jittable(function: Function, compiled_as: Callable[..., Any] | None = None) -> Function:
    """Let compiled rules call `function`, which stays plain Python for everyone else."""
    _unregistered.append((function, compiled_as or function))
    return function


@cache
def compiled(function: Function, fastmath: tuple[str, ...] = (), **options: Any) -> Function:
    """`function` compiled for this process. Numba's disk cache would miss changes to the functions it calls."""
    from numba import njit
    from numba.extending import overload

    while _unregistered:
        plain, body = _unregistered.pop()
        ours = str(body.__module__).startswith("companion.")  # tested, and too hot to check each index
        checks: Any = {"error_model": "numpy", "boundscheck": not ours}
        overload(plain, strict=False, jit_options=checks)(_always(body))
    return cast(Function, njit(function, error_model="numpy", fastmath=set(fastmath), **options))


@cache
def kernel(function: Function, **options: Any) -> Function:
    """A self-contained `function`, compiled once and kept on disk if there is anywhere to write."""
    try:
        return compiled(function, cache=True, **options)
    except RuntimeError:  # Numba found no folder for its cache
        return compiled(function, **options)


def _always(body: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, **keywords: body
