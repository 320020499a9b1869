"""Catches the usual slips in a user's rule, by playing a few rounds of it in plain Python and watching."""

import random
import reprlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from companion.inspecting import (
    GENERATORS,
    changed,
    leaves,
    mentioned,
    parameters,
    snapshot,
    snapshot_without_generators,
)

WATCHED_ROUNDS = 100  # watching costs a copy of the state for each call
PROBED_ROUNDS = 5000  # how long a rule may take to react at all
PROBING_BUDGET = 30_000  # rounds in all: about a second, and only for a rule that seems not to react
HOW_TO_ASK = "for random numbers, write `def start(self, market, rng)`, keep `rng` in the state, and draw only from it"


class Scene(NamedTuple):
    """One made-up run."""

    start: Callable[[int], Any]  # a fresh state, given the seed of any `rng` that the rule asks for
    play: Callable[[Any, bool], Iterator[Any]]  # yields each round's decision, and looks for slips if told to watch


def require_known_arguments(rule: Any) -> None:
    """Raise ValueError if `start` needs more than a market and an `rng`."""
    for other in list(parameters(rule.start).values())[1:]:
        needed = other.default is other.empty and other.kind not in (other.VAR_POSITIONAL, other.VAR_KEYWORD)
        if needed and other.name != "rng":
            raise ValueError(f"{type(rule).__name__}.start takes `{other.name}`, which nothing supplies; {HOW_TO_ASK}")


def require_sound(rule: Any, scene: Scene) -> None:
    """Raise ValueError unless the rule's runs start afresh and depend on nothing but the scene and the seed."""
    name, surroundings = type(rule).__name__, mentioned(rule)
    # The modules' own functions are methods of their global generators.
    dice = [np.random.random.__self__, random.random.__self__, *_generators(surroundings)]  # type: ignore[attr-defined]
    unrolled = snapshot(dice)
    reseeded, state, bystander = scene.start(1), scene.start(0), scene.start(0)
    if rule.compiled:
        _require_compilable(name, state)
    fresh, own_dice = snapshot(bystander), _deaf_to_the_seed(state, reseeded)
    starts_differ, own_unrolled = changed(fresh, state), snapshot(own_dice)
    try:
        first = _decisions(scene, state, watch=True)
    finally:  # random numbers explain any other symptom, so they are named first
        if changed(unrolled, dice) or changed(own_unrolled, own_dice):
            raise ValueError(
                f"{name} draws random numbers of its own, so no two strategies could be compared on the same luck; "
                f"{HOW_TO_ASK}"
            )
    if changed(fresh, bystander):
        raise ValueError(
            f"{name} shares its state between runs, so one run learns from another; make new arrays in start"
        )
    if starts_differ or not np.array_equal(first, _decisions(scene, scene.start(0), watch=False), equal_nan=True):
        raise ValueError(
            f"two identical runs of {name} differ: it draws random numbers of its own, or shares state between runs "
            f"through a variable outside the state; {HOW_TO_ASK}"
        )


def _generators(value: Any) -> list[Any]:
    return [leaf for _, leaf in leaves(value) if isinstance(leaf, GENERATORS)]


def _deaf_to_the_seed(state: Any, reseeded: Any) -> list[Any]:
    """The generators in `state`, except `rng` and its offspring: the NumPy Generators that another seed changes."""
    one, other = snapshot(state), snapshot(reseeded)
    return [
        leaf
        for place, leaf in leaves(state)
        if isinstance(leaf, GENERATORS)
        and (one[place] == other.get(place) or not isinstance(leaf, np.random.Generator))
    ]


@contextmanager
def rewinding(state: Any) -> Iterator[None]:
    """Afterwards the state's NumPy Generators give the same numbers again."""
    sources = [each.bit_generator for each in _generators(state) if isinstance(each, np.random.Generator)]
    positions = [source.state for source in sources]
    yield
    for source, position in zip(sources, positions, strict=True):
        source.state = position


def _decisions(scene: Scene, state: Any, watch: bool) -> np.ndarray:
    with np.errstate(all="ignore"):  # the made-up content may be far from what the rule is meant for
        return np.array(list(islice(scene.play(state, watch), WATCHED_ROUNDS)), dtype=float)


def _require_compilable(name: str, state: Any) -> None:
    if isinstance(state, tuple):
        for member in state:
            _require_compilable(name, member)
    elif not (state is None or isinstance(state, np.ndarray | np.generic | Number | str | np.random.Generator)):
        raise ValueError(
            f"{name} is compiled, so its start must return a tuple of arrays, numbers and perhaps `rng`, "
            f"but the state holds a {type(state).__name__}"
        )


def require_in_place(rule: Any, method: str, returned: Any, state: Any) -> None:
    """Raise ValueError if a method that should change the state has returned a new one, which would be lost."""
    if returned is None or returned is state:
        return
    held = [leaf for _, leaf in leaves(state)]
    if not all(any(leaf is old for old in held) for _, leaf in leaves(returned)):
        raise ValueError(
            f"{type(rule).__name__}.{method} returned {reprlib.repr(returned)}, but a new state is ignored; "
            "change the state's arrays in place, as in `totals += posts`, and return nothing"
        )


def warn_unless_it_reacts(rule: Any, scenes: Iterator[Scene], horizon: int) -> None:
    """Warn if the rule decides alike in all of `scenes`, which differ only in what the players do."""
    rounds, usual = min(horizon, PROBED_ROUNDS), next(scenes)
    for seed, other in enumerate(islice(scenes, max(PROBING_BUDGET // rounds, 3))):
        fresh = snapshot_without_generators(state := other.start(seed))
        pairs = zip(usual.play(usual.start(seed), False), other.play(state, False), strict=True)
        with np.errstate(all="ignore"):
            if not all(np.array_equal(one, two) for one, two in islice(pairs, rounds)):
                return
        if rounds < horizon and changed(fresh, state):  # it is learning, and may act later
            return
    warnings.warn(
        f"{type(rule).__name__} never reacted to anything that the players did in a trial. If that is not meant, see "
        "that it changes its state in place: `totals += posts` does, and `totals = totals + posts` does not",
        stacklevel=5,  # the line that made the Game
    )


@contextmanager
def naming_bad_indices(rule: Any) -> Iterator[None]:
    """Numba's IndexError says neither where nor whose, so say so. It can also disguise Ctrl-C."""
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise
    except IndexError as error:
        if not rule.compiled:
            raise
        raise IndexError(
            f"{type(rule).__name__} used an index that is out of range; set `compiled = False` to see the line"
        ) from error
