"""Lets a caller follow a slow solve, where a progress bar will not do. A watcher may end the solve by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple


class News(NamedTuple):
    """What the solver is doing."""

    stage: Literal["mixing", "checking"]
    excess: float | None = None  # while mixing: the best gain found, as a multiple of its tolerance


_watcher: ContextVar[Callable[[News], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Callable[[News], None]) -> Iterator[None]:
    """Within the block, `watcher` hears of each step of the mixed solver, and of each producer's check."""
    with _watcher.set(watcher):
        yield


def tell(news: News) -> None:
    """Pass the news on, if anyone is watching."""
    if watcher := _watcher.get():
        watcher(news)
