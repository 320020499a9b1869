"""Plays a user's mechanism for a few made-up rounds, so that a slip in it is an error and not a wrong number."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from companion import budgets, require, slips
from companion.clicks.market import Market
from companion.clicks.mechanism import NOBODY, Mechanism, Shortcuts, fresh_state
from companion.clicks.play.loop import checked_arm
from companion.clicks.play.sampling import Simulator
from companion.clicks.rules.screened import Screened
from companion.estimate import Array, Estimate
from companion.inspecting import changed, declared_shortcuts, snapshot

SCENES = 12  # a mechanism that ignores this many sets of rates and rewards is taken to ignore all
STANDARD_ERRORS = 5  # a true shortcut is all but never refused
UNSEEN_RUNS = 4  # an event that should have happened in so many runs may still have happened in none


def rehearse(market: Market, mechanism: Mechanism) -> None:
    """Raise ValueError on a slip, and warn if the mechanism never reacts."""
    if isinstance(mechanism, Screened):  # the screen has tests of its own
        mechanism = mechanism.learner
        if declared_shortcuts(mechanism, market, Shortcuts()).tested:
            return
    slips.require_known_arguments(mechanism)
    slips.require_sound(mechanism, next(_scenes(market, mechanism)))
    if market.arms > 1 and market.horizon > 1:
        slips.warn_unless_it_reacts(mechanism, _scenes(market, mechanism), market.horizon)


def require_true_expectation(market: Market, mechanism: Mechanism, expect: Callable[[Array], Any]) -> None:
    """Raise ValueError unless a declared `expect` agrees with played runs, at made-up rates."""
    plain, rng = Simulator(market, mechanism, Shortcuts()), np.random.default_rng(0)
    runs, first = budgets.ARMS_COMPARISON.allows(plain.run_seconds), np.arange(market.arms) == 0
    # Extreme rates leave little to chance, so a small error shows there.
    for rates in (rng.uniform(0.3, 0.9, market.arms), np.where(first, 1, 0.5), np.where(first, 0.0, 1)):
        declared = require.array("expect(rates)", expect(rates), market.shape, "(arms,)")
        pulls = plain.sample(rates, runs, rng).pulls
        played = Estimate.of(np.column_stack([pulls, pulls.sum(axis=1)]))  # the total is mostly known exactly
        slack = STANDARD_ERRORS * played.stderr + UNSEEN_RUNS * market.horizon / runs
        if (np.abs([*declared, declared.sum()] - played.mean) > slack).any():
            raise ValueError(
                f"{type(mechanism).__name__}.shortcuts declares `expect`, but it disagrees with the mechanism at rates "
                f"{rates.round(3)}: got {declared.round(3)} pulls, where playing the rounds gives {played[:-1]:.4g}"
            )


def _scenes(market: Market, mechanism: Mechanism) -> Iterator[slips.Scene]:
    rng, ones = np.random.default_rng(0), np.ones(market.arms)
    cases = [(rng.uniform(0.3, 0.9, market.arms), market.values), (market.targets, market.values), (ones, 0 * ones)]
    cases += [(rng.random(market.arms), rng.random(market.arms)) for _ in range(SCENES - len(cases))]
    for rates, values in cases:
        yield slips.Scene(
            partial(fresh_state, market, mechanism, rates), partial(_play, market, mechanism, rates, values)
        )


def _play(market: Market, mechanism: Mechanism, rates: Array, values: Array, state: Any, watch: bool) -> Iterator[int]:
    luck = np.random.default_rng(1)
    for round in range(market.horizon):
        draw, click_draw, reward_draw = luck.random(3).tolist()
        choose = partial(_choose_twice, mechanism) if watch else mechanism.choose
        arm = checked_arm(choose(state, round, draw), market.arms)
        if arm != NOBODY:
            clicked = click_draw < rates[arm]
            returned = mechanism.update(state, round, arm, clicked, float(clicked and reward_draw < values[arm]))
            slips.require_in_place(mechanism, "update", returned, state)
        yield arm


def _choose_twice(mechanism: Mechanism, state: Any, round: int, draw: float) -> int:
    """Noting a decision is harmless. Counting or learning in `choose` is not, and shows when it is asked again."""
    with slips.rewinding(state):
        arm = mechanism.choose(state, round, draw)
        once = snapshot(state)
    mechanism.choose(state, round, draw)
    if changed(once, state):
        raise ValueError(
            f"{type(mechanism).__name__}.choose changes the state each time it is asked; "
            "count and learn in update, or work from `round`"
        )
    return arm
