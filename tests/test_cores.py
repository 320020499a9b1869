"""Sharing runs among cores changes no result, and never asks for more cores than there are."""

import os
import sys
import threading
import time

import numpy as np
import pytest
from joblib import parallel_config

from companion import clicks, content, cores, sweep

ARMS = clicks.Market([0.7, 0.6, 0.5], 6000, clicks.Quadratic(5))
PRODUCERS = content.Market([[1, 0], [0.6, 0.8]], producers=3, horizon=100, discount=0.9, cost_exponent=2)
POSTS = np.full(PRODUCERS.shape, 0.2)
EXPLORES = """
import numpy as np
from companion import clicks

CHANCE = 0.1

class Explores(clicks.Mechanism):
    def start(self, market):
        return (np.zeros(1, int),)

    @staticmethod
    def choose(state, round, draw):
        return 2 if draw < CHANCE else state[0][0]

    @staticmethod
    def update(state, round, arm, clicked, reward):
        state[0][0] = int(clicked)
"""


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr(cores, "_machine_cores", lambda: 3)


class Looped(clicks.UCB):
    pass


class PlainUCB(clicks.UCB):
    compiled = False


class PlainEXP3(content.LinEXP3):
    compiled = False


def checked(check):
    return check.gain, check.bound, check.player


EXP3 = content.Game(PRODUCERS, content.LinEXP3(0.1, 0.1))
CALLS = {
    "shortcut": lambda: checked(clicks.Game(ARMS, clicks.UCBS()).check(ARMS.targets, runs=200, rng=0)),
    "compiled": lambda: clicks.Game(ARMS, Looped()).payoffs(ARMS.targets, runs=101, rng=0).mean,
    "plain": lambda: clicks.Game(ARMS, PlainUCB()).payoffs(ARMS.targets, runs=23, rng=0).mean,
    "producers": lambda: EXP3.payoffs(POSTS, runs=1000, rng=0).mean,
    "their history": lambda: EXP3.simulate(POSTS, runs=1000, rng=0).recommended,
    "their check": lambda: checked(EXP3.check(POSTS, runs=600, rng=0)),
    "plain producers": lambda: content.Game(PRODUCERS, PlainEXP3(0.1, 0.1)).payoffs(POSTS, runs=260, rng=0).mean,
}


@pytest.mark.parametrize("name", CALLS)
def test_one_seed_gives_one_result(name, monkeypatch):
    with cores.at_most(1):
        alone = CALLS[name]()
    workers, results = [], cores.Plan.results
    monkeypatch.setattr(cores.Plan, "results", lambda plan, *rest: workers.append(plan.workers) or results(plan, *rest))
    np.testing.assert_array_equal(CALLS[name](), alone)
    assert max(workers) == 3


def test_threads_and_processes_really_do_the_work():
    here = os.getpid(), threading.get_ident()
    assert here[1] not in cores.Plan(1, stretch=1).results(lambda _: threading.get_ident(), range(9))
    places = list(cores.Plan(1, stretch=0).results(lambda batch: batch and os.getpid(), range(9)))
    assert here[0] not in places


def test_a_setting_changed_after_import_is_not_lost(tmp_path, monkeypatch):
    (tmp_path / "explores.py").write_text(EXPLORES)
    monkeypatch.syspath_prepend(tmp_path)
    cores._processes.cache_clear()  # new processes can import the module, and find 0.1 there
    import explores

    monkeypatch.setitem(sys.modules, "explores", explores)
    explores.CHANCE = 0.5
    earned = clicks.Game(ARMS, explores.Explores()).payoffs([1, 1, 1], runs=24, rng=0).mean
    assert earned[2] == pytest.approx(3000, rel=0.02)


def test_nor_is_one_that_matters_only_in_a_later_batch(tmp_path, monkeypatch):
    (tmp_path / "limits.py").write_text("LIMIT = 100")
    (tmp_path / "capped.py").write_text(
        "import limits, os\ndef work(n): return min(n, limits.LIMIT), n and os.getpid()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    cores._processes.cache_clear()
    import capped

    capped.limits.LIMIT = 5
    found, places = zip(*cores.Plan(1, stretch=0).results(capped.work, range(9)), strict=True)
    assert found == (0, 1, 2, 3, 4, 5, 5, 5, 5)
    assert os.getpid() not in places


def test_an_interrupt_drops_the_batches_that_have_not_begun():
    begun = []

    def work(batch):
        begun.append(batch)
        if batch == 0:
            raise KeyboardInterrupt
        time.sleep(0.3)

    with pytest.raises(KeyboardInterrupt):
        list(cores.Plan(1, stretch=1).results(work, range(50)))
    assert len(begun) <= 4  # one a thread, and the one that took the first's place


def test_work_that_cannot_be_sent_stays_here():
    lock = threading.Lock()
    assert list(cores.Plan(1, stretch=0).results(lambda batch: batch + lock.locked(), range(9))) == list(range(9))


@pytest.mark.parametrize("stretch", [0, 1])
def test_an_error_reaches_the_caller(stretch):
    with pytest.raises(ZeroDivisionError):
        list(cores.Plan(1, stretch).results(lambda batch: 1 / (5 - batch), range(9)))


def test_limits_nest_and_follow_the_environment(monkeypatch):
    with cores.at_most(2), cores.at_most(8):
        assert cores.available() == 2
    assert cores.available() == 3
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert cores.available() == 2
    with pytest.raises(ValueError, match="count"), cores.at_most(0):
        pass


@pytest.mark.parametrize(("workers", "each"), [(1, 3), (2, 1), (5, 1)])
def test_a_sweeps_workers_divide_the_cores(workers, each):
    with parallel_config("threading"):
        assert set(sweep(lambda a: cores.available(), {"a": range(4)}, workers=workers)["value"]) == {each}
