"""Compares the shortcuts that a user's algorithm declares with the general path, so that a wrong one is an error."""

import reprlib
from typing import Any

import numpy as np

from companion.content.play.evaluator import Evaluator
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array, Estimate
from companion.nash import Job, MixedProfile

COMPARED_RUNS, STANDARD_ERRORS = 200, 6  # where shortcuts can only be compared with a simulation
NUDGE, PRECISION, ROUNDING = 1e-5, 1e-4, 1e-8  # of a central difference


def require_true_shortcuts(declared: Evaluator) -> None:
    """Raise ValueError unless they agree on one made-up profile."""
    market, shortcuts, rng = declared.market, declared.shortcuts, np.random.default_rng(0)
    if not (shortcuts.symmetric or shortcuts.expect or shortcuts.gradient):
        return
    plain, player = Evaluator(market, declared.algorithm, Shortcuts()), market.producers - 1
    # The producers stay close, since far apart most rules have no slope left to compare.
    profile = rng.uniform(0.3, 0.7, market.shape[1:]) + rng.uniform(0, 0.4 / market.horizon**0.5, market.shape)

    def compare(name: str, part: str, got: Any, wanted: Array, slack: Any) -> None:
        if np.shape(got) != wanted.shape:
            fault = f"have shape {np.shape(got)} and not {wanted.shape}"
        elif (off := ~(np.abs(got - wanted) <= slack)).any():
            place = tuple(np.argwhere(off)[0].tolist())
            fault = f"at {place} are {np.asarray(got)[place]:.6g}, where playing the rounds gives {wanted[place]:.6g}"
        else:
            return
        raise ValueError(
            f"{type(declared.algorithm).__name__} declares `{name}`, but for a made-up profile {part} {fault}"
        )

    def pair(name: str, returned: Any) -> Any:
        if not isinstance(returned, tuple) or len(returned) != 2:
            raise ValueError(
                f"the shortcut `{name}` must return two arrays, shares first, got {reprlib.repr(returned)}"
            )
        return returned

    def played(pure: Array) -> tuple[Estimate, Estimate]:
        outcome = plain.outcome(MixedProfile.certain(pure), Job(COMPARED_RUNS, rng))
        return outcome.shares, outcome.welfare

    def slack(*estimates: Estimate) -> Any:
        rare = 0 if plain.exact else STANDARD_ERRORS / COMPARED_RUNS  # what the runs may never have met
        return STANDARD_ERRORS * sum(each.stderr for each in estimates) + rare + ROUNDING

    shares, welfare = played(profile)
    if shortcuts.symmetric:
        tied = np.broadcast_to(profile[0], market.shape)
        for pure, before in [(profile, shares), (tied, played(tied)[0])]:
            moved = played(np.roll(pure, 1, axis=0))[0][:, np.roll(np.arange(market.producers), -1)]
            compare(
                "symmetric",
                "the shares with the producers in another order",
                moved.mean,
                before.mean,
                slack(moved, before),
            )
    if shortcuts.expect:
        got_shares, got_welfare = pair("expect", shortcuts.expect(profile))
        compare("expect", "its shares", got_shares, shares.mean, slack(shares))
        compare("expect", "its welfare's entries", got_welfare, welfare.mean, slack(welfare))
    if shortcuts.gradient:
        if not declared.exact:
            raise ValueError(f"{type(declared.algorithm).__name__} is simulated, so its `gradient` needs an `expect`")
        own_shares, benefits = pair("gradient", shortcuts.gradient(profile, player))
        compare("gradient", f"producer {player}'s shares", own_shares, shares.mean[:, player], slack(shares[:, player]))
        slopes, allowed = np.zeros(market.shape[1:]), np.full(market.shape[1:], np.inf)
        for round in {0, market.horizon // 2, max(market.horizon - 2, 0), market.horizon - 1}:  # all would be slow
            slopes[round] = _differences(declared, profile, player, round)
            allowed[round] = PRECISION * np.abs(slopes[round]) + ROUNDING
        compare("gradient", f"producer {player}'s benefits", benefits, slopes, allowed)


def _differences(evaluator: Evaluator, profile: Array, player: int, round: int) -> Array:
    """One round's marginal benefits, by central differences."""
    market, benefits = evaluator.market, []
    for dimension in range(market.dimensions):
        step = np.zeros(market.shape)
        step[player, round, dimension] = NUDGE
        change = evaluator.expected_shares(profile + step) - evaluator.expected_shares(profile - step)
        benefits.append(market.discounts[: market.horizon - round] @ change[round:, player] / (2 * NUDGE))
    return np.array(benefits)
