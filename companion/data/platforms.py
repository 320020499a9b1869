"""Welfare under each of the book's platforms on one market, with what each number rests on."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from companion import content, nash, require
from companion.content import bounds
from companion.estimate import Array, Seed
from companion.progress import progress

if TYPE_CHECKING:
    import pandas as pd

EXPLORATION = 0.1
STEPS = (1, 1 / 2, 1 / 3, 1 / 4)  # towards LinEXP3's best responses
BASES = {
    "proof": "equilibrium, proved",
    "bracket": "equilibrium, checked on a grid",
    "search": "equilibrium, by local search only",
    "statistical": "approximate equilibrium, by simulation",
}


def compare_platforms(
    criteria: content.Criteria, *, margin: float = 0.01, learning_rate: float | None = None, rng: Seed = 0
) -> pd.DataFrame:
    """Welfare under each of the book's platforms in one market, averaged over rounds 1 to T - 1.

    At a fast learning rate an equilibrium may be mixed, and its basis then says so.
    If costs differ, PunishLinDirectionHedge asks for what the dearest producer can afford.

    Args:
        criteria: From `content.optimal_criteria`. Their `market` is the one compared, and needs two rounds or more.
        margin: The ε by which both punishments ask for less than producers can afford.
        learning_rate: By default 1/√T. Exploration is 0.1.
        rng: A seed or a Generator, for the searches and for the simulations of LinEXP3.

    Returns:
        A pandas table with one row a platform. Its columns are `welfare`, its `stderr`, and the `basis` that the number
        rests on. The welfare is NaN where no equilibrium was found, and for the rotation if costs differ.

    Example:
        >>> from companion import content, data
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> table = data.compare_platforms(content.optimal_criteria(market))
        >>> table.loc[["LinHedge", "PunishUserUtility", "Ceiling"], "welfare"].round(2).tolist()
        [0.08, 0.94, 0.95]
    """
    import pandas as pd

    if not isinstance(criteria, content.Criteria):
        require.refuse("criteria", criteria, "the result of content.optimal_criteria(market)")
    market, generator, promises = criteria.market, np.random.default_rng(rng), criteria.scaled(margin)
    require.count("horizon", market.horizon, low=2)
    rate = market.horizon**-0.5 if learning_rate is None else learning_rate
    threshold = (1 - margin) * bounds.break_even_threshold(market)
    hedge = content.Game(market, content.LinHedge(rate, EXPLORATION))
    exp3 = content.Game(market, content.LinEXP3(rate, EXPLORATION))
    direction = content.PunishLinDirectionHedge(threshold, market.mean_direction, rate, EXPLORATION)
    punishments = [content.Game(market, algorithm) for algorithm in (direction, content.PunishUserUtility(promises))]

    # Only a few candidates are tried for LinEXP3, as each is slow to simulate on a large audience.
    responses = nash.adapt(_among_equals(hedge), lambda profile, _: exp3.best_responses(profile, rng=generator), STEPS)
    solvers: dict[content.Game, Callable[[], nash.Equilibrium]] = {
        hedge: partial(hedge.solve, rng=generator),
        exp3: lambda: nash.first_equilibrium(responses, lambda profile: exp3.check(profile, rng=generator)),
        **{game: partial(game.solve, rng=generator) for game in punishments},
    }
    rows = {
        type(game.algorithm).__name__: _row(game, solvers[game], generator) for game in progress(solvers, "solving")
    }
    if market.equal_costs:
        rows["Rotation"] = bounds.rotation_welfare(market), 0.0, "closed form, no margin; not checked"
    else:
        rows["Rotation"] = np.nan, np.nan, "needs equal costs"
    tightness = "exact" if bounds.ceiling_is_exact(market) else "loose"
    rows["Ceiling"] = bounds.welfare_ceiling(market), 0.0, f"upper bound for any platform, {tightness}"
    return pd.DataFrame(rows.values(), pd.Index(rows, name="platform"), ["welfare", "stderr", "basis"])


def _among_equals(game: content.Game) -> Array:
    """What each producer would post in LinHedge's symmetric candidate if all the rivals shared their cost."""
    _, firsts, places = np.unique(game.market.cost_scales, return_index=True, return_inverse=True)
    games = (content.Game(game.market.as_producer(first), game.algorithm) for first in firsts)
    return np.array([bounds.symmetric_candidate(each)[0] for each in games])[places]


def _row(game: content.Game, solve: Callable[[], nash.Equilibrium], rng: Seed) -> tuple[Any, Any, str]:
    try:
        found = solve()
    except nash.NoEquilibriumFound:
        return np.nan, np.nan, "no equilibrium found; one may exist"
    welfare = game.average_welfare(found.profile, rng=rng)
    kind = "" if nash.MixedProfile.of(found.profile).pure else "mixed "
    return welfare.mean, welfare.stderr, kind + BASES[found.check.evidence]
