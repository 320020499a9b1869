"""LinEXP3 for a batch of runs at once, and its gradient. Runs are the innermost axis, so the processor vectorises.

Self-contained, so that Numba's disk cache is safe.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from companion.compiling import kernel
from companion.estimate import Array

vectorised = partial(kernel, fastmath=("contract", "reassoc", "nsz"))

TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


@partial(kernel, fastmath=("contract",))
def _exp(x: float) -> float:
    """e^x for x <= 0, floored at e^-200. Unlike the C library's, it vectorises."""
    x = max(x, -200.0)
    doublings = np.floor(x * 1.4426950408889634 + 0.5)
    rest, power = x - doublings * 0.6931471805599453, 0.0
    for coefficient in TAYLOR:
        power = power * rest + coefficient
    return power * np.int64((np.int64(doublings) + 1023) << 52).view(np.float64)


@vectorised
def forward(
    state: Any,
    content: Array,
    users: Array,
    edges: Array,
    discounts: Array,
    draws: Array,
    forced: bool,
    player: int,
    record: Any,
    tape: Array,
) -> None:
    """Fill `record`, and `tape` with each round's softmax weights. If `forced`, replay the choices in `record`."""
    columns, reads, writes, rates, exploration, template = state
    arrivals, recommended, rewards, own_shares, earnings, shares = record
    horizon, producers, dimensions = content.shape
    runs, terms = len(arrivals), columns.shape[1]
    totals = np.zeros((producers, template.shape[1], runs))
    read, user, chosen = np.empty((terms, runs)), np.zeros(runs, np.int64), np.zeros(runs, np.int64)
    pick, top, scale = np.zeros(runs), np.empty(runs), np.empty(runs)
    floor = exploration / producers
    for t in range(horizon):
        weights, rate, discount = tape[t % len(tape)], rates[t], discounts[t]
        if forced:
            for r in range(runs):
                user[r] = arrivals[r, t]
        else:
            for r in range(runs):
                pick[r], user[r] = draws[r, t], 0
            span = len(users)
            while span > 1:  # a binary search without branches
                half = span // 2
                for r in range(runs):
                    user[r] += half * (edges[np.uint64(user[r] + half)] <= pick[r])
                span -= half
        for r in range(runs):
            u = np.uint64(user[r])
            pick[r] = (pick[r] - edges[u]) / (edges[u + np.uint64(1)] - edges[u])
            top[r], scale[r], chosen[r] = -np.inf, 0.0, 0
        for k in range(terms):
            for r in range(runs):
                read[k, r] = reads[np.uint64(user[r]), k]

        for j in range(producers):
            score = weights[j]
            if terms < totals.shape[1]:
                for r in range(runs):
                    score[r] = totals[j, np.uint64(user[r]), r]
            else:
                for r in range(runs):
                    score[r] = read[0, r] * totals[j, 0, r]
                for k in range(1, terms):
                    for r in range(runs):
                        score[r] += read[k, r] * totals[j, k, r]
            for r in range(runs):
                top[r] = max(top[r], score[r])
        for j in range(producers):
            for r in range(runs):
                weights[j, r] = _exp(rate * (weights[j, r] - top[r]))
                scale[r] += weights[j, r]
        for r in range(runs):
            scale[r] = 1 / scale[r]
        for j in range(producers):
            total = squares = 0.0
            for r in range(runs):
                weights[j, r] *= scale[r]
                chance = (1 - exploration) * weights[j, r] + floor
                pick[r] -= chance
                chosen[r] += pick[r] >= 0
                earnings[j, r] += discount * chance
                total += chance
                squares += chance * chance
            shares[0, t, j], shares[1, t, j] = total, squares

        for r in range(runs):
            u, a = np.uint64(user[r]), np.uint64(recommended[r, t] if forced else min(chosen[r], producers - 1))
            reward = 0.0
            for d in range(dimensions):
                reward += users[u, d] * content[t, a, d]
            weighted = reward / ((1 - exploration) * weights[a, r] + floor)
            for k in range(terms):
                totals[a, np.uint64(columns[u, k]), r] += writes[u, k] * weighted
            arrivals[r, t], recommended[r, t], rewards[r, t] = u, a, reward
            own_shares[r, t] = (1 - exploration) * weights[player, r] + floor


@vectorised
def backward(state: Any, users: Array, discount: float, player: int, record: Any, tape: Array, mass: Array) -> Array:
    """One producer's marginal benefit in each round's own money, summed over runs with weights `mass`.

    Content moves later shares directly, and through the chance of the history. The second part is a
    likelihood-ratio term, from which the value of keeping today's share for ever is subtracted to cut noise.
    """
    columns, reads, writes, rates, exploration, template = state
    arrivals, recommended, rewards = record[0], record[1], record[2]
    horizon, producers, runs = tape.shape
    benefits = np.zeros((horizon, users.shape[1]))
    adjoint = np.zeros((runs, template.shape[1], producers))  # kept divided by `fade`, to spare a pass a round
    future, annuity, fade = np.zeros(runs), 0.0, 1.0
    floor = exploration / producers
    for t in range(horizon - 1, -1, -1):
        weights = tape[t]
        fade *= discount
        if fade < 1e-30:
            adjoint *= fade
            fade = 1.0
        slope = (1 - exploration) * rates[t] / fade
        for r in range(runs):
            u, a = np.uint64(arrivals[r, t]), np.uint64(recommended[r, t])
            chance = (1 - exploration) * weights[a, r] + floor
            share = (1 - exploration) * weights[player, r] + floor
            worth = 0.0
            for k in range(columns.shape[1]):
                worth += adjoint[r, np.uint64(columns[u, k]), a] * writes[u, k]
            worth *= fade / chance
            for d in range(users.shape[1]):
                benefits[t, d] += (recommended[r, t] == player) * mass[r] * worth * users[u, d]
            own = slope * weights[player, r]
            drawn = slope * weights[a, r] * (future[r] - annuity * share - worth * rewards[r, t]) / chance
            for k in range(columns.shape[1]):
                column, read = np.uint64(columns[u, k]), reads[u, k]
                for j in range(producers):
                    adjoint[r, column, j] -= (own + drawn) * read * weights[j, r]
                adjoint[r, column, player] += own * read
                adjoint[r, column, a] += drawn * read
            future[r] = discount * (share + future[r])
        annuity = discount * (1 + annuity)
    return benefits
