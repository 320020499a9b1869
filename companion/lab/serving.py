"""Who serves whom: how each user's attention divides among the kinds of plan in use."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion import content, nash
from companion.content.play.rounds import Mask
from companion.lab.model import degrees

LEANING = 10  # degrees from the mean user, beyond which a plan leans to a topic
IDLE = 0.05  # a plan is idle if it works less than this share of what the hardest-working group expects to


def kinds_of_plan(market: content.Market, profile: nash.MixedProfile, producer: int) -> NDArray[np.str_]:
    """For each of a producer's plans: "idle", a "blend", or leaning to the "first" or the "second" topic."""
    totals = profile.strategies[producer].sum(axis=1)
    most = np.linalg.norm(profile.mean.sum(axis=1), axis=-1).max()
    lean = degrees(totals) - degrees(market.mean_user)
    idle = np.linalg.norm(totals, axis=-1) <= IDLE * most
    return np.select([idle, lean < -LEANING, lean > LEANING], ["idle", "first", "second"], "blend")


def roles(game: content.Game, profile: nash.MixedProfile, group: list[int]) -> list[dict[str, Any]]:
    """For each kind of plan that a group draws: its chance, and what part of each user's attention it wins in all."""
    market, first = game.market, group[0]
    kinds, found = kinds_of_plan(market, profile, first), []
    audiences = [
        content.Game(replace(market, users=user[None], weights=np.ones(1)), game.algorithm) for user in market.users
    ]
    for kind in "first", "blend", "second", "idle":
        if (chosen := kinds == kind).any():
            chance, given = _given(profile, first, chosen)
            # A rule scores each user apart, so one user's attention is the share in a market of that user alone.
            shares = [audience.shares(given).mean[first].mean() for audience in audiences]
            found.append(
                {"kind": kind, "chance": chance, "attention": [len(group) * chance * float(s) for s in shares]}
            )
    return found


def _given(profile: nash.MixedProfile, producer: int, chosen: Mask) -> tuple[float, nash.MixedProfile]:
    """The chance that a producer draws one of the chosen plans, and the profile given that they do."""
    plans, chances = list(profile.strategies), list(profile.probabilities)
    chance = float(chances[producer][chosen].sum())
    plans[producer], chances[producer] = plans[producer][chosen], chances[producer][chosen] / chance
    return chance, nash.MixedProfile(plans, chances)
