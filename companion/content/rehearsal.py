"""Plays a user's algorithm for a few made-up rounds, so that a slip in it is an error and not a wrong number."""

import reprlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from companion import slips
from companion.content.algorithm import Algorithm
from companion.content.market import Market
from companion.content.play.rounds import by_round
from companion.content.search.plans import Catalogue
from companion.estimate import Array
from companion.inspecting import changed, snapshot_without_generators, started

ASKED_USERS = 4  # in each round, taking turns


def rehearse(market: Market, algorithm: Algorithm) -> None:
    """Raise ValueError on a slip, and warn if the algorithm never reacts."""

    def scene(content: Array) -> slips.Scene:
        return slips.Scene(
            lambda seed: started(algorithm.start, market, seed=seed), partial(_play, market, algorithm, content)
        )

    slips.require_known_arguments(algorithm)
    shape = market.producers, min(market.horizon, slips.PROBED_ROUNDS), market.dimensions
    usual = by_round(np.random.default_rng(0).uniform(0.05, 0.8, shape) / np.sqrt(market.dimensions))
    tied = np.broadcast_to(usual[:, :1], usual.shape)  # for what happens only in a tie
    for content in (usual, tied):
        slips.require_sound(algorithm, scene(content))
    if market.producers > 1 and market.horizon > 1:
        slips.warn_unless_it_reacts(algorithm, map(scene, _varied(market, algorithm, usual)), market.horizon)


def _varied(market: Market, algorithm: Algorithm, usual: Array) -> Iterator[Array]:
    """Content that a rule may tell apart from the usual: much more or less of it, then what a search would try."""
    yield usual
    for first, others in [(10, 0.1), (0.01, 10), (0, 1), (0, 0)]:
        yield usual * np.where(np.arange(market.producers) == 0, first, others)[:, None]
    catalogue = Catalogue(market.as_producer(0), algorithm, 0)
    # Under bandit feedback everyone follows the plan, since luck decides who is seen.
    following = (np.arange(market.producers) == 0) | (not algorithm.sees_content)
    for plans, count in [
        (catalogue.steady(), 1),
        (catalogue.timed(), 1),
        (catalogue.steady(), 60),
        (catalogue.mixtures(), 2),
    ]:
        for plan in plans:
            for scale in catalogue.scales(plan, count):
                yield np.where(following[:, None], scale * plan[: len(usual), None], usual)


def _play(market: Market, algorithm: Algorithm, content: Array, state: Any, watch: bool) -> Iterator[Array]:
    luck, kinds = np.random.default_rng(1), len(market.users)
    noise = np.random.default_rng(int(1e6 * content[0].sum()))  # the same for the same content, and else not
    for round, posts in enumerate(content):
        users = (round * ASKED_USERS + np.arange(min(kinds, ASKED_USERS))) % kinds
        before = snapshot_without_generators(state) if watch else {}
        answers = np.array([_ask(algorithm, state, round, user, market.producers) for user in users.tolist()])
        if watch and changed(before, state):
            raise ValueError(
                f"{type(algorithm).__name__}.choose changed the state, but it is asked about users who never arrive; "
                "learn in observe or update, and copy an array before changing it in choose"
            )
        asked, pick = luck.integers(len(users)), luck.random()
        user, producer = int(users[asked]), int(np.searchsorted(answers[asked].cumsum(), pick, side="right"))
        if producer < market.producers:
            reward = float(market.users[user] @ posts[producer]) + 2 * algorithm.noise * noise.normal()
            returned = algorithm.update(state, round, user, producer, answers[asked, producer], reward)
            slips.require_in_place(algorithm, "update", returned, state)
        slips.require_in_place(algorithm, "observe", algorithm.observe(state, round, posts), state)
        yield answers


def _ask(algorithm: Algorithm, state: Any, round: int, user: int, producers: int) -> Array:
    answer = algorithm.choose(state, round, user)
    chances = np.array(answer, dtype=None if isinstance(answer, np.ndarray | list | tuple) else object)
    if chances.shape != (producers,) or chances.dtype.kind not in "biuf":
        raise ValueError(
            f"{type(algorithm).__name__}.choose must return one chance a producer, as an array shaped ({producers},), "
            f"got {reprlib.repr(answer)}"
        )
    return chances.astype(float)
