"""Shares simulated runs among the machine's cores. A run's random numbers are fixed first, so no result changes.

Compiled code runs in threads. Plain Python cannot, so it goes to other processes, once it is worth starting them.
"""

import atexit
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache
from types import ModuleType
from typing import Any

from companion import require
from companion.inspecting import snapshot

# Seconds are nominal, as in `budgets`.
SHORTEST_STRETCH = 5e-5  # in compiled code; threads that come back to Python more often only queue for it
THREAD_PART, PROCESS_PART = 2e-4, 0.05  # the least work that repays handing it over
PROCESS_START = 0.5  # less work than this is done before new processes would be ready
PARTS_EACH = 8  # so that the cores finish at about the same time
WAITING_EACH = 2  # batches handed over and not yet collected; more would only fill the memory
LIBRARIES = {"cloudpickle", "companion", "joblib", "numba", "numpy", "scipy"}  # another process imports these itself
IDLE_SECONDS = 60  # after which an unused process ends

_most: ContextVar[int | None] = ContextVar("most_cores", default=None)


def available() -> int:
    """How many cores a simulation may use: all of them, unless `at_most` or the variable OMP_NUM_THREADS says fewer.

    Returns:
        A whole number, at least 1.

    Example:
        >>> from companion import cores
        >>> cores.available() >= 1
        True
    """
    asked = os.environ.get("OMP_NUM_THREADS", "")
    limits = [_most.get(), int(asked) if asked.isdecimal() else None, os.cpu_count()]
    return 1 if 1 in limits else min(filter(None, [*limits, _machine_cores()]))


@contextmanager
def at_most(count: int) -> Iterator[None]:
    """Within a `with` block, let simulations use no more than this many cores. Their results stay the same.

    Args:
        count: The most cores, at least 1.

    Yields:
        Nothing.

    Example:
        >>> from companion import cores
        >>> with cores.at_most(1):
        ...     cores.available()
        1
    """
    count = require.count("count", count)
    before = _most.set(min(count, _most.get() or count))
    try:
        yield
    finally:
        _most.reset(before)


@cache
def _machine_cores() -> int:
    from joblib import cpu_count  # it knows of a container's quota

    return int(cpu_count())


class Plan:
    """How to share out `seconds` of work that stays in compiled code for `stretch` at a time, or 0 if it is plain."""

    def __init__(self, seconds: float, stretch: float) -> None:
        self.threads = stretch > 0
        worth_sharing = stretch >= SHORTEST_STRETCH if self.threads else seconds >= PROCESS_START
        most_parts = int(seconds / (THREAD_PART if self.threads else PROCESS_PART))
        self.workers = available() if worth_sharing and most_parts > 1 else 1
        self.parts = min(most_parts, PARTS_EACH * self.workers) if self.workers > 1 else 1

    def results[Batch, Result](self, work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """`work(batch)` for each batch, in their order."""
        if self.workers == 1:
            yield from map(work, batches)
        elif self.threads:
            pool = ThreadPoolExecutor(self.workers)
            try:
                handed = self._handed(batches, lambda batch: pool.submit(copy_context().run, work, batch))
                yield from (future.result() for _, future in handed)
            finally:  # after Ctrl-C, only the batches that have begun are waited for
                pool.shutdown(cancel_futures=True)
        else:
            yield from self._from_processes(work, iter(batches))

    def _from_processes[Batch, Result](
        self, work: Callable[[Batch], Result], batches: Iterator[Batch]
    ) -> Iterator[Result]:
        """The first batch is also played here. If the two disagree, or a process fails, the work stays here."""
        try:
            pool, parcel, trusted = _processes(self.workers, os.getpid()), _packed(work), None
        except Exception:  # it holds something that cannot be sent, such as an open file
            yield from map(work, batches)
            return

        def submit(batch: Batch) -> Future[Result]:
            if trusted is False:
                return Future()  # nobody will ask for it
            with suppress(Exception):
                return pool.submit(_unpacked, parcel, batch)
            _processes.cache_clear()
            failed: Future[Result] = Future()
            failed.set_exception(RuntimeError("no process could be started"))
            return failed

        for batch, future in self._handed(batches, submit):
            if trusted and not future.exception():
                yield future.result()
                continue
            own = work(batch)
            if trusted is None:
                trusted = not future.exception() and snapshot(future.result()) == snapshot(own)
            yield own

    def _handed[Batch](
        self, batches: Iterable[Batch], submit: Callable[[Batch], Any]
    ) -> Iterator[tuple[Batch, Future[Any]]]:
        """Each batch with its future, handed over a little ahead of need."""
        waiting: deque[tuple[Batch, Future[Any]]] = deque()
        try:
            for batch in batches:
                waiting.append((batch, submit(batch)))
                if len(waiting) > WAITING_EACH * self.workers:
                    yield waiting.popleft()
            while waiting:
                yield waiting.popleft()
        finally:
            for _, future in waiting:
                future.cancel()


def _packed(work: Callable[..., Any]) -> bytes:
    """The work with a copy of the user's code and settings. An import would miss any that have changed since."""
    import cloudpickle

    left_alone = LIBRARIES | sys.stdlib_module_names | cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as undo:
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] not in left_alone and isinstance(module, ModuleType) and module.__name__ == name:
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(work))


def _unpacked(parcel: bytes, batch: Any) -> Any:
    return pickle.loads(parcel)(batch)


@cache
def _processes(count: int, owner: int) -> Executor:
    """They are kept between calls. A forked copy of this process has another `owner`, and gets its own."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(count, timeout=IDLE_SECONDS, env={"OMP_NUM_THREADS": "1"})
    atexit.register(pool.shutdown)
    return pool
