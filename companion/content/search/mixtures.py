"""Mixed candidates under any rule, for two or three producers and short games."""

from collections.abc import Iterator

import numpy as np

from companion import budgets
from companion.content.market import Market
from companion.content.play.evaluator import Evaluator
from companion.content.search.mixing_exact import ExactMixing
from companion.content.search.mixing_sampled import SampledMixing
from companion.content.search.openings import HARD, MODEST, working
from companion.estimate import Array
from companion.nash import Job, MixedProfile

FIRST_EFFORTS = (0, MODEST, 2 * MODEST, HARD)  # shares of the most that could pay


def mixed_candidates(evaluator: Evaluator, job: Job) -> Iterator[MixedProfile]:
    """They start from what `job` has rejected. There are none if the game is too large."""
    market = evaluator.market
    if 2 <= market.producers <= budgets.MOST_MIXERS and market.horizon <= budgets.MOST_MIXED_ROUNDS:
        search = ExactMixing(evaluator, job) if evaluator.exact else SampledMixing(evaluator, job)
        yield from search.candidates([_first_plans(market, job, first) for first in search.classes.firsts])


def _first_plans(market: Market, job: Job, player: int) -> Array:
    """A few levels of effort, what the producer played in the failed candidates, and what refuted them."""
    plans = [working(market.as_producer(player), share) for share in FIRST_EFFORTS]
    for candidate, check in job.failures:
        plans += [*MixedProfile.of(candidate).strategies[player], check.deviation]
    return np.unique(plans, axis=0)
