"""Compiles plain NumPy functions with Numba, which no other file imports, and this one only when first needed.

Without Numba every function stays plain Python: the results are the same, and come slowly.
"""

import warnings
from collections.abc import Callable
from functools import cache, wraps
from threading import RLock
from typing import Any, cast

_unregistered: list[tuple[Callable[..., Any], Callable[..., Any]]] = []
_making = RLock()


def jittable[Function: Callable[..., Any]](
    function: Function, compiled_as: Callable[..., Any] | None = None
) -> Function:
    """A decorator that lets compiled rules call `function`, which stays plain Python for everyone else.

    Args:
        function: A function of numbers, arrays and tuples, in the part of NumPy that Numba supports.
        compiled_as: Another body for compiled code to use, where Numba cannot compile that of `function`.

    Returns:
        `function` itself.

    Example:
        >>> from companion.compiling import jittable
        >>> @jittable
        ... def mean_reward(total, clicks):
        ...     return total / max(clicks, 1)
        >>> mean_reward(3, 4)
        0.75
    """
    _unregistered.append((function, compiled_as or function))
    return function


def once[Function: Callable[..., Any]](make: Function) -> Function:
    """Like `functools.cache`, but threads that ask at the same time get one result, so nothing is compiled twice."""
    remembered = cache(make)

    @wraps(make)
    def in_turn(*arguments: Any, **keywords: Any) -> Any:
        with _making:
            return remembered(*arguments, **keywords)

    return cast(Function, in_turn)


@cache
def has_numba() -> bool:
    """Whether Numba can be imported."""
    try:
        import numba  # noqa: F401
    except ImportError:
        return False
    return True


@once
def compiled[Function: Callable[..., Any]](
    function: Function, fastmath: tuple[str, ...] = (), **options: Any
) -> Function:
    """`function` compiled for this process. Numba's disk cache would miss changes to the functions it calls."""
    if not has_numba():
        return function
    from numba import njit
    from numba.extending import overload

    while _unregistered:
        plain, body = _unregistered.pop()
        ours = str(body.__module__).startswith("companion.")  # tested, and too hot to check each index
        checks: Any = {"error_model": "numpy", "boundscheck": not ours}
        overload(plain, strict=False, jit_options=checks)(_always(body))
    return cast(Function, njit(function, error_model="numpy", nogil=True, fastmath=set(fastmath), **options))


@once
def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """A self-contained `function`, compiled once and kept on disk if there is anywhere to write."""
    try:
        return compiled(function, cache=True, **options)
    except RuntimeError:  # Numba found no folder for its cache
        return compiled(function, **options)


@once
def typed_kernel(function: Callable[..., Any], signature: str) -> Any:
    """A `kernel` with one signature, in Numba's notation. It can take another as an argument, and stay on disk."""
    fast: Any = kernel(function)
    if has_numba() and not fast.signatures:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "First-class function type feature is experimental")
            fast.compile(signature)
        fast.disable_compile()
    return fast


@cache
def borrower() -> Any:
    """A function for compiled code: it returns its tuple with arrays whose references Numba no longer counts.

    Counting makes a round of UCB about ten times slower. Python must hold the originals while these are in use.
    This rests on Numba's private layout of an array, whose first field is its owner.
    """
    from numba import types
    from numba.extending import intrinsic

    def disown(builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return builder.insert_value(value, value.type.elements[0](None), 0)
        if isinstance(kind, types.BaseTuple):
            for place, member in enumerate(cast(Any, kind)):
                value = builder.insert_value(value, disown(builder, member, builder.extract_value(value, place)), place)
        return value

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = disown(builder, signature.return_type, arguments[0])
        context.nrt.incref(builder, signature.return_type, value)  # for members that are not arrays
        return value

    return intrinsic(lambda typing_context, kind: (kind(kind), generate))


def _always(body: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, **keywords: body
