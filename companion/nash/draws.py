"""What a player's rivals may draw from their mixtures, and a few draws that can stand in for all."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from companion.estimate import Array
from companion.nash.mixed import MixedProfile

Picks = NDArray[np.intp]  # one row a draw, and in it the place of each player's strategy in their mixture
FAINT = 1e-5  # a pattern this much weaker than the strongest may be rounding, and is not magnified further


def rival_draws(profile: MixedProfile, player: int, places: Sequence[int]) -> tuple[Array, Picks]:
    """The chance and the picks of each draw. The player's own pick is 0.

    Rivals with equal `places` are interchangeable and share a mixture, so draws that only swap them are merged.
    """
    chances = [np.ones(1) if each == player else own for each, own in enumerate(profile.probabilities)]
    picks = np.indices([len(own) for own in chances]).reshape(len(chances), -1).T
    together = np.prod([own[pick] for own, pick in zip(chances, picks.T, strict=True)], axis=0)
    apart = [-1 if each == player else place for each, place in enumerate(places)]
    distinct, copies = np.unique(in_order(picks, apart), axis=0, return_inverse=True)
    return np.bincount(copies.ravel(), together).astype(float), distinct


def in_order(picks: Picks, places: Sequence[int]) -> Picks:
    """The same draws, with the picks of players who share a place sorted."""
    ordered = picks.copy()
    for place in set(places):
        members = np.equal(places, place)
        ordered[:, members] = np.sort(picks[:, members], axis=1)
    return ordered


def picked(lists: Sequence[Array], picks: Picks) -> Array:
    """The pure profiles, stacked, given one list of strategies a player."""
    return np.stack([strategies[pick] for strategies, pick in zip(lists, picks.T, strict=True)], axis=1)


def stand_ins(chances: Array, known: Array, most: int) -> Array:
    """New chances, at most `most` of them above 0, under which each row of `known` keeps about its mean.

    A row holds some quantity in every draw, such as one strategy's payoff. Strategies near those that are known then
    keep their payoffs too, far more closely than under a random sample of as many draws.
    """
    from scipy.optimize import nnls

    if len(chances) <= most:
        return chances
    centred = known - (known @ chances)[:, None]
    patterns, strengths, _ = np.linalg.svd(centred * np.sqrt(chances), full_matrices=False)
    scales = np.maximum(strengths[: most - 1, None], FAINT * strengths[0] or 1)
    # The old chances meet these `most` equations. So do some with no more entries (Carathéodory), which NNLS finds.
    equations = np.vstack([patterns[:, : most - 1].T @ centred / scales, np.ones(len(chances))]) * chances
    weights = chances * nnls(equations, equations.sum(axis=1), maxiter=100 * len(chances))[0]
    return weights / weights.sum()
