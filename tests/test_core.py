import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from companion import learning, progress
from companion.compiling import compiled, kernel
from companion.estimate import Estimate

scores = st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=6).map(np.array)


def test_an_estimate_is_the_mean_with_its_standard_error():
    estimate = Estimate.of([[1, 5], [3, 5]])
    assert estimate.mean.tolist() == [2, 5]
    assert estimate.stderr.tolist() == [1, 0]
    assert f"{estimate[0]:.1f}" == "2.0 ± 1.0"
    assert repr(estimate[1]) == "Estimate(5 ± 0)"
    assert repr(Estimate.exactly([4, 5])[1]) == "Estimate(5, exact)"


def test_one_sample_is_not_exact():
    assert Estimate.of([3.0]).stderr == np.inf


@given(scores, st.floats(0, 50), st.floats(0, 1))
def test_exponential_weights_are_a_softmax_mixed_with_uniform(scores, rate, exploration):
    expected = (1 - exploration) * softmax(rate * (scores - scores.max())) + exploration / len(scores)
    assert learning.exponential_weights(scores, rate, exploration) == pytest.approx(expected, abs=1e-12)
    assert compiled(learning.exponential_weights)(scores, rate, exploration) == pytest.approx(expected, abs=1e-12)


def test_no_rate_overflows():
    with np.errstate(all="raise"):
        assert learning.exponential_weights(np.array([1e9, 0]), 1e300, 0.2) == pytest.approx([0.9, 0.1])


def test_slow_work_gets_a_bar_and_loses_no_item(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    assert list(progress.progress(range(3), "quick")) == [0, 1, 2]
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", -1)
    assert list(progress.progress(range(3), "logged")) == [0, 1, 2]
    assert not capsys.readouterr().err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(progress.progress(range(3), "slow")) == [0, 1, 2]
    shown = capsys.readouterr().err
    assert "slow" in shown
    assert "quick" not in shown


def test_a_kernel_compiles_where_numba_cannot_keep_a_cache():
    namespace = {}
    exec("def double(x): return 2 * x", namespace)  # it has no file, so no folder for a cache either
    assert kernel(namespace["double"])(21) == 42
    asking = [path.name for path in Path(learning.__file__).parent.rglob("*.py") if b"cache=True" in path.read_bytes()]
    assert asking == ["compiling.py"]
