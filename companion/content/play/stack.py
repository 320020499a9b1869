"""Exact shares in many pure profiles at once, which is what a mixture needs."""

import numpy as np

from companion import budgets, slips
from companion.content.play.evaluator import Evaluator
from companion.content.play.loop import loops, require_chances
from companion.content.play.rounds import BATCH_ENTRIES
from companion.estimate import Array


def stacked_shares(evaluator: Evaluator, profiles: Array, first: int = 0) -> Array:
    """The shares from round `first` on, shaped (profiles, rounds, producers)."""
    if not (together := _at_once(evaluator)):
        return np.array([evaluator.expected_shares(profile)[first:] for profile in profiles])
    if len(profiles) <= together:
        return _tabulated(evaluator, profiles, first)
    parts = (profiles[begin : begin + together] for begin in range(0, len(profiles), together))
    return np.concatenate([_tabulated(evaluator, part, first) for part in parts])


def stacked_seconds(evaluator: Evaluator) -> float:
    """The nominal time of each profile in a stack."""
    saves = evaluator.algorithm.compiled and _at_once(evaluator)
    return evaluator.seconds / (budgets.STACKING_SAVES if saves else 1)


def _at_once(evaluator: Evaluator) -> int:
    """How many profiles' tables of chances fit in memory; 0 if shares do not come from such tables."""
    market = evaluator.market
    if evaluator.shortcuts.expect or evaluator.algorithm.bandit:
        return 0
    return BATCH_ENTRIES // (market.horizon * market.producers * max(len(market.users), market.dimensions))


def _tabulated(evaluator: Evaluator, profiles: Array, first: int) -> Array:
    market, algorithm = evaluator.market, evaluator.algorithm
    tabulate = loops(type(algorithm), algorithm.compiled).tabulate
    contents = profiles.transpose(0, 2, 1, 3).copy()
    contents.flags.writeable = False
    tables = np.empty((len(profiles), market.horizon - first, len(market.users), market.producers))
    nobody = np.empty((first, 0, market.producers))  # the earlier rounds are observed, but no user is asked about
    with slips.naming_bad_indices(algorithm):
        for content, table in zip(contents, tables, strict=True):
            state = algorithm.start(market)
            if first:
                tabulate(state, content, 0, nobody)
            tabulate(state, content, first, table)
    require_chances(tables)
    return market.weights @ tables
