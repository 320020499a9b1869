import os
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import content
from companion.estimate import Estimate
from companion.sweep import sweep

GRID = {"size": [10, 200_000, -1], "shift": [0.0, 1.5]}


@pytest.fixture
def noisy():
    # A local function travels to the workers whole, as one typed into a notebook does.
    def noisy(size, shift, rng):
        draws = rng.normal(shift, size=size)
        return {"mean": Estimate.of(draws), "squares": draws @ draws}

    return noisy


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=3), st.lists(st.integers(-9, 9), min_size=1, max_size=3))
def test_a_grid_is_two_nested_loops(firsts, seconds):
    table = sweep(lambda a, b: 10 * a - b, {"a": firsts, "b": seconds})
    assert table.to_numpy().tolist() == [[a, b, 10 * a - b, None] for a in firsts for b in seconds]
    assert list(table) == ["a", "b", "value", "error"]


def test_points_may_be_listed_and_repeated():
    table = sweep(lambda a, rng: a + rng.random(), [{"a": 0}, {"a": 5}], repeats=2)
    assert table[["a", "repeat"]].to_numpy().tolist() == [[0, 0], [0, 1], [5, 0], [5, 1]]
    assert table["value"].tolist() == [row.a + np.random.default_rng(row.seed).random() for row in table.itertuples()]
    assert table["seed"].is_unique


def test_the_seed_changes_the_draws(noisy):
    assert not set(sweep(noisy, GRID, rng=0)["seed"]) & set(sweep(noisy, GRID, rng=1)["seed"])


def test_a_failing_point_loses_no_other(noisy):
    table = sweep(noisy, GRID)
    assert list(table) == ["size", "shift", "seed", "mean", "mean_stderr", "squares", "error"]
    assert table["error"].notna().tolist() == table["mean"].isna().tolist() == [False] * 4 + [True] * 2
    assert table["error"][4].startswith("ValueError: negative")
    assert table["mean_stderr"][2] == pytest.approx(200_000**-0.5, rel=0.01)


def test_exiting_and_clashing_names_are_failures_of_the_point():
    table = sweep(lambda a: [lambda: sys.exit(3), lambda: {"a": 7}, lambda: {"b": 1}][a](), {"a": range(3)})
    assert table["a"].tolist() == [0, 1, 2]
    assert table["error"][0] == "SystemExit: 3"
    assert "'a'" in table["error"][1]
    assert table["b"][2] == 1


def test_two_workers_give_the_same_table(noisy):
    pd.testing.assert_frame_equal(sweep(noisy, GRID, workers=2), sweep(noisy, GRID, workers=1), check_exact=True)
    assert os.getpid() not in set(sweep(lambda a: os.getpid(), {"a": range(4)}, workers=2)["value"])


def test_a_dask_cluster_gives_the_same_table(noisy):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        pytest.importorskip("dask").config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(**options) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = set(client.run(os.getpid).values())
        with joblib.parallel_config(backend="dask"):
            table = sweep(noisy, GRID)
            processes = set(sweep(lambda a: os.getpid(), {"a": range(4)})["value"])
            killed = sweep(lambda a: os._exit(1) if a == 1 else a * a, {"a": range(3)})
    assert processes <= workers
    assert killed["value"].dropna().to_dict() == {0: 0, 2: 4}
    assert killed["error"][1].startswith("KilledWorker")
    pd.testing.assert_frame_equal(table, sweep(noisy, GRID), check_exact=True)


def test_a_point_that_kills_its_worker_loses_no_other():
    table = sweep(lambda a: os._exit(1) if a == 1 else a * a, {"a": range(5)}, workers=2)
    assert table["value"].dropna().to_dict() == {0: 0, 2: 4, 3: 9, 4: 16}
    assert table["error"].dropna().index.tolist() == [1]


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        ({"a": 3}, {}, r"grid\['a'\] must be a list"),
        ({"a": "abc"}, {}, r"grid\['a'\] must be a list"),
        ({"a": []}, {}, "grid must be"),
        ([1, 2], {}, "grid must be"),
        ({"a": range(2000), "b": range(2000)}, {}, "at most 1,000,000"),
        ({"error": [1]}, {}, "'error'"),
        ({"a": [1]}, {"workers": 0}, "workers"),
        ({"a": [1]}, {"repeats": 0}, "repeats"),
    ],
)
def test_bad_arguments(grid, options, message):
    with pytest.raises(ValueError, match=message):
        sweep(lambda **_: 0, grid, **options)


def stopping_at(stop, calls):
    def function(a, kind, rng):
        if a == stop:
            raise KeyboardInterrupt
        calls.append(a)
        return {"big": 10**17 + a, "draw": rng.random(), "odd": a % 2 == 1}

    return function


@pytest.mark.parametrize("stop", [0, 3])
def test_an_interrupted_sweep_keeps_its_rows_and_resumes(stop):
    grid, calls = {"a": range(5), "kind": [None]}, []
    with pytest.warns(UserWarning, match=f"{stop} of 5 rows finished"):
        partial = sweep(stopping_at(stop, calls), grid)
    assert partial["error"].isna().tolist() == [a < stop for a in range(5)]
    resumed = sweep(stopping_at(None, calls), grid, resume=partial, rng=None)
    assert calls == list(range(5))
    pd.testing.assert_frame_equal(resumed, sweep(stopping_at(None, []), grid), check_exact=True)


def test_a_sweep_resumes_from_a_file_and_retries_its_failures(tmp_path):
    grid = {"a": [0.1, 0, 1 / 3], "name": ["x"], "function": [lambda: 0]}
    sweep(lambda a, name, function: 1 / a, grid).to_csv(tmp_path / "table.csv", index=False)
    table = sweep(lambda a, name, function: -1, grid, resume=pd.read_csv(tmp_path / "table.csv"))
    assert table["value"].tolist() == [10, -1, 3]
    assert table["error"].isna().all()


@pytest.mark.parametrize(("grid", "message"), [({"a": [1, 3]}, "row 1 has a = 2, not 3"), ({"a": [1]}, "whole table")])
def test_a_table_of_another_grid_is_not_resumed(grid, message):
    with pytest.raises(ValueError, match=message):
        sweep(lambda a: a, grid, resume=sweep(lambda a: a, {"a": [1, 2]}))


def test_a_dropped_parameter_does_not_keep_its_results():
    def scaled(a, factor=1):
        return a * factor

    with pytest.raises(ValueError, match="row 0 has factor = 5, not 1"):
        sweep(scaled, {"a": [1, 2]}, resume=sweep(scaled, {"a": [1, 2], "factor": [5]}))
    ragged = [{"a": 1}, {"a": 2, "factor": 5}]
    assert sweep(scaled, ragged, resume=sweep(scaled, ragged))["value"].tolist() == [1, 10]


def test_a_result_may_bear_the_name_of_an_argument_and_still_resume():
    def counted(a, rng, runs=None, rounds=3, seed=0):
        return {"runs": runs or 100, "rounds": rounds}

    assert sweep(counted, {"a": [1]}, resume=sweep(counted, {"a": [1]}))["runs"].tolist() == [100]


@pytest.mark.parametrize(
    "make",
    [
        lambda entry: np.insert(np.full(2000, np.nan), 1000, entry),
        lambda entry: content.Market([[1, 0], [entry, 1]], producers=2, horizon=3, discount=0.9, cost_exponent=2),
    ],
)
def test_values_that_print_alike_are_told_apart(make):
    table = sweep(lambda a: 1, {"a": [make(0)]})
    assert sweep(lambda a: 2, {"a": [make(0)]}, resume=table)["value"].tolist() == [1]
    with pytest.raises(ValueError, match="another grid"):
        sweep(lambda a: 2, {"a": [make(1)]}, resume=table)


def test_an_interrupt_stops_the_outermost_sweep():
    def outer(stop):
        return len(sweep(stopping_at(stop, []), {"a": range(2), "kind": [0]}))

    with pytest.warns(UserWarning, match="1 of 3 rows"):
        assert sweep(outer, {"stop": [9, 1, 9]})["error"].isna().tolist() == [True, False, False]


@pytest.mark.parametrize("backend", ["multiprocessing", "threading", "sequential"])
def test_every_joblib_back_end_gives_the_same_table(backend):
    with joblib.parallel_config(backend=backend, n_jobs=2):
        table = sweep(lambda a: {"double": 2 * a, "here": os.getpid()}, {"a": range(3)})
    assert table["double"].tolist() == [0, 2, 4]
    assert (os.getpid() in set(table["here"])) == (backend != "multiprocessing")
