"""Exact shares and welfare under bandit feedback, by following every history."""

from copy import deepcopy

import numpy as np

from companion.content.algorithm import Algorithm
from companion.content.market import Market
from companion.content.play.loop import require_chances, store
from companion.estimate import Array


def histories(market: Market, rounds: int) -> float:
    """How many sequences of users and recommendations `rounds` rounds can have."""
    return float(np.exp(min(rounds * np.log(len(market.users) * market.producers), 100)))


def enumerate_histories(market: Market, algorithm: Algorithm, content: Array) -> tuple[Array, Array]:
    """Shares (horizon, producers) and welfare (horizon,) for content shaped (horizon, producers, dimensions)."""
    shares, welfare = np.zeros(content.shape[:2]), np.zeros(market.horizon)
    branches = [(1.0, algorithm.start(market))]
    for round, made in enumerate(content):
        rewards, parents, branches = market.users @ made.T, branches, []
        for reach, state in parents:
            for user, weight in enumerate(market.weights):
                chances = np.empty(market.producers)
                store(algorithm.choose(state, round, user), chances)
                require_chances(chances)
                shares[round] += reach * weight * chances
                welfare[round] += reach * weight * chances @ rewards[user]
                for producer, chance in enumerate([*chances, 1 - chances.sum()]):
                    if chance > 1e-15 and round + 1 < market.horizon:
                        child = deepcopy(state)
                        if producer < market.producers:
                            algorithm.update(child, round, user, producer, chance, rewards[user, producer])
                        algorithm.observe(child, round, made)
                        branches.append((reach * weight * chance, child))
    return shares, welfare
