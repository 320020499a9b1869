"""Runs a function over a grid of parameters and collects a tidy table."""

from __future__ import annotations

import itertools
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from companion import cores, require
from companion.estimate import Estimate, Seed
from companion.inspecting import parameters
from companion.progress import progress

if TYPE_CHECKING:
    import pandas as pd

MOST_POINTS = 1_000_000
INTERRUPTED = "KeyboardInterrupt: the sweep was stopped before this point had finished"
Row = dict[str, Any]

_inside_a_point = ContextVar("inside_a_point", default=False)


def sweep(
    function: Callable[..., Any],
    grid: Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]],
    *,
    repeats: int = 1,
    workers: int | None = None,
    rng: Seed = 0,
    resume: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Call `function(**point)` at every point: one row each, with its parameters, its results and any `error`.

    Args:
        function: Returns a dictionary of results, or one `value`. An Estimate fills `name` and `name_stderr`.
            If it has an argument `rng`, it gets `np.random.default_rng(seed)`, with the `seed` of its row.
        grid: The values of each parameter, of which every combination is run; or a list of points.
        repeats: How often to run each point, with a fresh seed each time.
        workers: How many processes; -1 is one a core. By default 1, or what `joblib.parallel_config` has set. They
            divide the cores between them, so a lone worker's simulations use them all.
        rng: Where the rows' seeds come from. They depend on a row's position, never on the workers.
        resume: A table from an earlier sweep of the same grid. Its seeds and its finished rows are kept, and only
            the rows with an `error` are run.

    Returns:
        A pandas table. Ctrl-C ends the sweep and still returns it, with an `error` in each unfinished row.

    Example:
        >>> from companion import sweep
        >>> sweep(lambda a, b: a * b, {"a": [1, 2], "b": [10]})["value"].tolist()
        [10, 20]
    """
    import pandas as pd

    if not callable(function):
        require.refuse("function", function, "callable")
    if workers not in (None, -1):
        workers = require.count("workers", workers, high=100_000)
    repeats = require.count("repeats", repeats, high=MOST_POINTS)
    points = _points(grid, MOST_POINTS // repeats)
    labels: list[Row] = [{"repeat": repeat} if repeats > 1 else {} for _ in points for repeat in range(repeats)]
    points = [point for point in points for _ in range(repeats)]
    names = {name for point in points for name in point}
    arguments = parameters(function)
    if "rng" in arguments and "rng" not in names:
        # Fifteen digits survive a float or a spreadsheet.
        for label, seed in zip(labels, np.random.default_rng(rng).integers(10**15, size=len(labels)), strict=True):
            label["seed"] = int(seed)
    if taken := names & {"error", *labels[0]}:
        raise ValueError(f"grid must not name a parameter {min(taken)!r}, which is a column that the sweep adds")

    outcomes = {} if resume is None else _resumed(resume, points, labels, arguments)
    unfinished = (index for index in range(len(points)) if index not in outcomes)
    calls = {index: partial(_evaluate, function, index, points[index], labels[index]) for index in unfinished}
    try:
        for index, outcome in progress(_run(calls, workers), "sweep", len(calls)):
            outcomes[index] = outcome
    except KeyboardInterrupt:
        if _inside_a_point.get():  # half of an inner sweep must not pass for a finished point of the outer one
            raise
        warnings.warn(
            f"the sweep was stopped with {len(outcomes):,} of {len(points):,} rows finished; "
            "pass the table that it returned as `resume` to run the rest",
            stacklevel=2,
        )
    rows = [points[index] | labels[index] | outcomes.get(index, {"error": INTERRUPTED}) for index in range(len(points))]
    table = pd.DataFrame(rows)
    table["error"] = table.pop("error")
    if len(outcomes) < len(points):
        for name in table.select_dtypes(float):  # gaps turn whole numbers into floats, which drops digits
            if all(isinstance(row[name], int | np.integer) for row in rows if name in row):
                table[name] = pd.array([row.get(name) for row in rows], dtype="Int64")
    return table


def _resumed(table: pd.DataFrame, points: list[Row], labels: list[Row], arguments: Mapping[str, Any]) -> dict[int, Row]:
    """The outcomes of an earlier table's finished rows, by position. Its seeds replace those in `labels`."""
    import pandas as pd

    names = {name for point in points for name in point} | labels[0].keys()
    if not isinstance(table, pd.DataFrame) or len(table) != len(points) or not {"error", *names} <= set(table):
        require.refuse("resume", table, f"the whole table of an earlier sweep of this grid, with {len(points):,} rows")
    # An argument that is now left to its default must not have had another value. A default of None is passed over,
    # as a function often works such a value out and returns it under the same name.
    shown = (arguments.keys() & set(table)) - {"error", *labels[0]}
    defaults = {name: arguments[name].default for name in shown if arguments[name].default is not None}
    outcomes = {}
    for index, row in enumerate(table.to_dict("records")):
        filled = {name: value for name, value in defaults.items() if pd.isna(row[name]) is not True}
        for name, value in (filled | points[index]).items():
            if not _same(row[name], value):
                raise ValueError(f"resume is from another grid: its row {index} has {name} = {row[name]}, not {value}")
        if "seed" in labels[index]:
            labels[index]["seed"] = int(row["seed"])
        if pd.isna(row["error"]):
            outcomes[index] = {name: value for name, value in row.items() if name not in names} | {"error": None}
    return outcomes


def _same(saved: Any, value: Any) -> bool:
    """Whether a table's entry stands for this value, even after a trip through a file."""
    if isinstance(saved, Real) and value is None:
        return math.isnan(saved)
    if isinstance(saved, Real) and isinstance(value, Real) and math.isclose(saved, value, rel_tol=1e-12):
        return True
    # The text of a long array, or of a market, leaves out most of what sets it apart.
    if isinstance(saved, np.ndarray):
        return np.array_equal(saved, value, equal_nan=saved.dtype == float)
    if is_dataclass(saved) and type(saved) is type(value):
        return all(_same(getattr(saved, field.name), getattr(value, field.name)) for field in fields(saved))
    address = re.compile(r" at 0x\w+")  # a function's differs from one process to the next
    return address.sub("", str(saved)) == address.sub("", str(value))


def _points(grid: Any, most: int) -> list[Row]:
    points = grid
    if isinstance(grid, Mapping):
        for name, values in grid.items():
            if isinstance(values, str | set | frozenset) or not np.iterable(values):
                require.refuse(f"grid[{name!r}]", values, "a list of values")
        axes = [list(itertools.islice(values, most + 1)) for values in grid.values()]
        if math.prod(map(len, axes)) > most:
            raise ValueError(f"grid must have at most {most:,} points, got {' × '.join(str(len(a)) for a in axes)}")
        points = (dict(zip(grid, values, strict=True)) for values in itertools.product(*axes))
    points = list(itertools.islice(points, most + 1)) if np.iterable(points) else []
    if not 0 < len(points) <= most or not all(isinstance(point, Mapping) for point in points):
        require.refuse("grid", grid, f"a dictionary of lists or a list of dictionaries, with 1 to {most:,} points")
    return [dict(point) for point in points]


def _run(pending: dict[int, partial[Any]], workers: int | None) -> Iterator[tuple[int, Row]]:
    """Each point's position and outcome, in the order in which they finish. It empties `pending` as it goes."""
    one_at_a_time = False
    while pending:
        batch = list(itertools.islice(pending, 1 if one_at_a_time else None))
        try:
            for index, outcome in _finished([pending[index] for index in batch], workers):
                del pending[index]
                yield index, outcome
            one_at_a_time = False
        except Exception as error:
            # A worker that dies takes its neighbours' points with it, so a point is blamed only if it fails alone.
            if one_at_a_time:
                del pending[batch[0]]
                yield batch[0], _failure(error)
            one_at_a_time = not one_at_a_time


def _finished(calls: Iterable[Callable[[int], Any]], workers: int | None) -> Iterator[Any]:
    from joblib.parallel import Parallel, delayed, get_active_backend

    backend, configured_workers = get_active_backend()
    if (client := getattr(backend, "client", None)) is None:
        # Some back ends, multiprocessing among them, report no point until all are done. Loky stands in for them.
        stand_in = None if backend.supports_return_generator else "loky"
        workers = backend.effective_n_jobs(workers or configured_workers or 1)
        parallel = Parallel(workers, stand_in, return_as="generator_unordered", batch_size=1)
        share = max(cores.available() // workers, 1)
        yield from parallel(delayed(call)(share) for call in calls)
        return
    # joblib waits for ever when a Dask worker dies, so its cluster is asked directly.
    from distributed import as_completed

    futures = [client.submit(call, 1, pure=False) for call in calls]
    try:
        yield from (future.result() for future in as_completed(futures, loop=client.loop))
    finally:
        client.cancel(futures)


def _evaluate(function: Callable[..., Any], index: int, point: Row, label: Row, share: int) -> tuple[int, Row]:
    from threadpoolctl import threadpool_limits

    random = {"rng": np.random.default_rng(label["seed"])} if "seed" in label else {}
    outside = _inside_a_point.set(True)
    try:
        with cores.at_most(share), threadpool_limits(1):  # a sum split between threads rounds differently
            columns = _columns(function(**point, **random))
        if taken := columns.keys() & {"error", *point, *label}:
            raise ValueError(f"a result must not be named {min(taken)!r}, which is already a column")
        return index, columns | {"error": None}
    except (Exception, SystemExit) as error:
        return index, _failure(error)
    finally:
        _inside_a_point.reset(outside)


def _columns(result: Any) -> Row:
    columns: Row = {}
    for name, value in result.items() if isinstance(result, Mapping) else [("value", result)]:
        columns |= {name: value.mean, f"{name}_stderr": value.stderr} if isinstance(value, Estimate) else {name: value}
    return columns


def _failure(error: BaseException) -> Row:
    return {"error": " ".join(f"{type(error).__name__}: {error}".split())}
