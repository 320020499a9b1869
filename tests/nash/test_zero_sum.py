import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import seeds

from companion import nash


@st.composite
def matrices(draw):
    rng = np.random.default_rng(draw(seeds))
    shape = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    if draw(st.booleans()):
        return rng.integers(-1000, 1000, shape)
    degenerate = rng.integers(0, 2, shape)
    return degenerate[rng.integers(shape[0], size=shape[0])]  # ties and repeated rows


@given(matrices(), st.sampled_from([1e-9, 1, 1e9]))
def test_neither_player_gains_by_deviating(matrix, scale):
    rows, columns, value = nash.solve_zero_sum(matrix * scale)
    assert (rows @ matrix).min() >= value / scale - 1e-7
    assert (matrix @ columns).max() <= value / scale + 1e-7


@pytest.mark.slow  # to install
def test_the_value_is_gambits():
    gambit = __import__("pygambit") if os.environ.get("CI") else pytest.importorskip("pygambit")

    @given(matrices())
    def agrees(matrix):
        game = gambit.Game.from_arrays(matrix, -matrix)
        exact = gambit.nash.lp_solve(game, rational=True).equilibria[0]
        assert nash.solve_zero_sum(matrix).value == pytest.approx(float(exact.payoff(next(iter(game.players)))))

    agrees()


def test_the_double_oracle_finds_the_uniform_bids_of_an_all_pay_auction():
    bids = np.linspace(0, 1, 41)

    def gains(bid, others):
        return np.sign(others - bid) / 2 - others + bid

    def respond(strategies, chances, precision):
        return bids[np.argmax(chances @ [gains(bid, bids) for bid in strategies])]

    strategies, chances = next(nash.double_oracle(np.array(0.0), gains, respond, [1e-9], 500))
    assert chances @ strategies == pytest.approx(0.5, abs=0.03)
    assert chances.max() <= 0.051


@given(matrices(), seeds, st.sampled_from([1e6, 1e10, 1e13]), st.sampled_from([-1, 1]))
def test_one_huge_entry_gives_an_equilibrium(matrix, seed, size, sign):
    matrix = matrix.astype(float)
    matrix.flat[seed % matrix.size] = sign * size
    rows, columns, value = nash.solve_zero_sum(matrix)
    slack = 1e-4 + 1e-12 * abs(value)
    assert (rows @ matrix).min() >= value - slack
    assert (matrix @ columns).max() <= value + slack


@pytest.mark.parametrize("penalty", [1e8, 1e10, 1e30, 1e300])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_forbidden_row_changes_nothing(penalty, offset):
    found = nash.solve_zero_sum(offset + np.array([[3, -1], [-2, 1], [-penalty, -penalty]]))
    assert found.rows == pytest.approx([3 / 7, 4 / 7, 0])
    assert found.value - offset == pytest.approx(1 / 7)


def test_an_answer_that_fails_its_test_is_not_returned(monkeypatch):
    monkeypatch.setattr(nash.zero_sum, "_minimax_in_units", lambda *_: None)
    with pytest.raises(RuntimeError, match="differ too much in size"):
        nash.solve_zero_sum([[3, -1], [-2, 1], [-1e12, -1e12]])
