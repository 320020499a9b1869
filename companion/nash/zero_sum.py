"""Two-player zero-sum games: finite ones by linear programming, infinite symmetric ones by a double oracle."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.estimate import Array
from companion.progress import progress

PRECISE = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10, "presolve": False}
LARGEST_ENTRY = 1e14  # HiGHS refuses 1e15 and more
ACCURACY = 1e-8  # the gain that an answer may leave, as a share of the payoffs that make it up
ROUNDING = 1e-14  # of the value itself


class Minimax(NamedTuple):
    """An equilibrium of a zero-sum game, as `solve_zero_sum` returns it.

    Attributes:
        rows: The row player's chances, shaped (rows,).
        columns: The column player's chances, shaped (columns,).
        value: What the row player expects to win.

    Example:
        >>> from companion import nash
        >>> rows, columns, value = nash.solve_zero_sum([[3, -1], [-2, 1]])
        >>> columns.round(3), round(value, 3)
        (array([0.286, 0.714]), 0.143)
    """

    rows: Array
    columns: Array
    value: float


def solve_zero_sum(payoffs: ArrayLike) -> Minimax:
    """Solve the game in which the column player pays the row player `payoffs[row, column]`.


    Args:
        payoffs: Finite numbers, shaped (rows, columns).

    Returns:
        A `Minimax` with both players' chances and the value, once it is verified that neither gains by deviating.

    Raises:
        RuntimeError: If the entries differ so much in size that no answer passes that test.

    Example:
        >>> from companion import nash
        >>> nash.solve_zero_sum([[3, -1], [-2, 1]]).rows.round(3)
        array([0.429, 0.571])
    """
    matrix = require.array("payoffs", payoffs, (None, None), "(rows, columns)", low=-np.inf)
    found = _minimax(matrix)
    # A few huge entries drown the rest, so the game is solved again in the units of ever smaller entries.
    centred = matrix - np.median(matrix)
    for unit in [None, *np.unique(10 ** np.floor(np.log10(np.abs(centred[centred != 0]))))[::-1]]:
        if unit is not None:
            found = _minimax_in_units(matrix, centred, unit) or found
        if _is_equilibrium(matrix, found):
            return found
    raise RuntimeError(
        f"payoffs from {matrix.min():g} to {matrix.max():g} differ too much in size to solve accurately; "
        "use less extreme entries"
    )


def _minimax(matrix: Array) -> Minimax:
    """The linear programme's answer, accurate relative to the range of the entries."""
    from scipy.optimize import linprog

    # With payoffs moved into [1, 2], scaling the chances by the value leaves a programme with no equality.
    scaled = 1 + (matrix - matrix.min()) / (np.ptp(matrix) or 1)
    solution = linprog(np.ones(len(scaled)), A_ub=-scaled.T, b_ub=-np.ones(scaled.shape[1]), options=PRECISE)
    if not solution.success:
        raise RuntimeError(f"the linear programme failed: {solution.message}")
    return _from_weights(matrix, solution.x, -solution.ineqlin.marginals, negligible=1e-12)


def _minimax_in_units(matrix: Array, centred: Array, unit: float) -> Minimax | None:
    """The same programme with the value as an unknown, so that entries of about `unit` keep all their digits."""
    from scipy.optimize import linprog

    rows, columns = matrix.shape
    with np.errstate(over="ignore"):
        scaled = np.clip(centred / unit, -LARGEST_ENTRY, LARGEST_ENTRY)
    solution = linprog(
        np.append(np.zeros(rows), -1),
        A_ub=np.column_stack([-scaled.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[np.append(np.ones(rows), 0)],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        options=PRECISE,
    )
    return _from_weights(matrix, solution.x[:-1], -solution.ineqlin.marginals, 0) if solution.success else None


def _from_weights(matrix: Array, rows: Array, columns: Array, negligible: float) -> Minimax:
    rows, columns = (np.where(side > negligible, side, 0) for side in (rows, columns))
    rows, columns = rows / rows.sum(), columns / columns.sum()
    return Minimax(rows, columns, float(rows @ matrix @ columns))


def _is_equilibrium(matrix: Array, found: Minimax) -> bool:
    """Whether no row or column gains, beyond rounding in the entries that it meets."""
    surplus, rounding = matrix - found.value, ROUNDING * abs(found.value)
    row_gains = surplus @ found.columns - ACCURACY * np.abs(surplus) @ found.columns
    column_gains = -found.rows @ surplus - ACCURACY * found.rows @ np.abs(surplus)
    return bool(max(row_gains.max(), column_gains.max()) <= rounding)


def double_oracle(
    start: Array,
    gains: Callable[[Array, Array], Array],
    respond: Callable[[Array, Array, float], Array],
    targets: Iterable[float],
    steps: int,
) -> Iterator[tuple[Array, Array]]:
    """Mixtures for a symmetric zero-sum game: solve it on a few strategies, add a best response, and repeat.

    Args:
        start: The first strategy: an array of any shape.
        gains: `gains(strategy, others)` is what each of `others` wins against `strategy`.
        respond: `respond(strategies, chances, precision)` is a best response to a mixture, within `precision`.
        targets: Falling numbers. A mixture is yielded when no response wins more than the next of them.
        steps: How many responses may be added in all. The last mixture is yielded whatever it concedes.

    Yields:
        For each target, the strategies in use, stacked along the first axis, and their chances.

    Example:
        >>> import numpy as np
        >>> from companion import nash
        >>> wins = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])  # rock, paper, scissors
        >>> def gains(strategy, others):
        ...     return wins[others, strategy]
        >>> def respond(strategies, chances, precision):
        ...     return (wins[:, strategies] @ chances).argmax()
        >>> strategies, chances = next(nash.double_oracle(np.array(0), gains, respond, targets=[1e-6], steps=20))
        >>> sorted(strategies.tolist()), chances.round(3).tolist()
        ([0, 1, 2], [0.333, 0.333, 0.333])
    """
    payoffs: Array = np.zeros((1, 1))
    strategies, chances = start[None], np.ones(1)
    idle = np.zeros(1)  # for how many steps each strategy has gone unplayed
    clock, gap = progress(range(steps), "mixing", steps), np.inf
    for target in targets:
        for _ in clock:
            played = chances > 0
            precision = max(min(gap, 1) / 2, target / 2)
            response = respond(strategies[played], chances[played], precision)
            wins = -gains(response, strategies)
            gap = float(wins @ chances)
            if gap <= target and precision <= target:
                yield strategies[played], chances[played]
                break
            # Dropping long-unplayed strategies keeps the programme small.
            kept = idle <= max(int(played.sum()), 20)
            strategies, wins = np.concatenate([strategies[kept], response[None]]), wins[kept]
            payoffs = np.block([[payoffs[np.ix_(kept, kept)], -wins[:, None]], [wins, np.zeros(1)]])
            chances = _minimax(payoffs).rows  # the next response tests it
            idle = np.where(chances > 0, 0, np.append(idle[kept], 0) + 1)
        else:
            yield strategies[chances > 0], chances[chances > 0]
            return
