"""Rules whose payoffs jump, each with a profile and a planted plan that beats it. `check` must refute every one.

A rule here is a test of a producer's posts so far. Those who pass share the user, and nobody else is shown.
"""

from typing import NamedTuple

import numpy as np
from markets import market

from companion import content

ONE, TWO, THREE = [[1]], np.eye(2), np.eye(3)
OBLIQUE = [[1, 0, 0], [0.6, 0.8, 0], [0, 0.6, 0.8]]


class Gate(content.Algorithm):
    """`passes(posts, taste)` judges one producer's earlier posts, shaped (rounds so far, dimensions)."""

    def __init__(self, passes):
        self.passes = passes

    def start(self, market):
        return np.zeros(market.shape), market.users, self.passes

    @staticmethod
    def choose(state, round, user):
        posts, users, passes = state
        weights = np.array([float(passes(own[:round], users[user])) if round else 0.0 for own in posts])
        return weights / max(weights.sum(), 1)

    @staticmethod
    def observe(state, round, posts):
        state[0][:, round] = posts


class SeenGate(content.Algorithm):
    """Bandit feedback: turns are drawn evenly, and `passes(rewards)` judges a producer's looks so far."""

    def __init__(self, passes, noise=0.0):
        self.passes, self.noise = passes, noise

    def start(self, market):
        return [[] for _ in range(market.producers)], self.passes

    @staticmethod
    def choose(state, round, user):
        looks, passes = state
        return np.array([1.0 if seen and passes(seen) else 0.3 for seen in looks]) / len(looks)

    @staticmethod
    def update(state, round, user, producer, chance, reward):
        state[0][producer].append(reward)


class Planted(NamedTuple):
    game: content.Game
    profile: np.ndarray
    plan: np.ndarray  # for producer 0


def during(rounds, post, horizon):
    plan = np.zeros((horizon, np.size(post)))
    plan[rounds] = post
    return plan


def case(passes, users, plan, *, weights=None, now=None, rule=Gate, **settings):
    """By default nobody makes anything. `now` is a plan that everyone follows instead."""
    setting = market(users, weights, horizon=len(plan), **settings)
    profile = np.zeros(setting.shape) + (0 if now is None else now)
    return Planted(content.Game(setting, rule(passes)), profile, np.asarray(plan, float))


def listed(efforts, horizon):
    return np.pad(efforts, (0, horizon - len(efforts)))[:, None]


def steady(post, horizon):
    return during(slice(horizon - 1), post, horizon)


def longest_run(flags):
    return max(map(len, "".join("x" if flag else " " for flag in flags).split(" ")))


def cosine(post, direction):
    return post @ direction / (np.linalg.norm(post) * np.linalg.norm(direction) + 1e-300)


def faded(scores, memory):
    return scores @ memory ** np.arange(len(scores))[::-1]


norm = np.linalg.norm
# Some levels are worked out and never written down, so that reading the rule's numbers cannot find them.
BANK = {
    "bar": lambda: case(lambda p, u: p[-1] @ u >= 0.9, ONE, steady(0.9, 6)),
    "bar that barely pays": lambda: case(lambda p, u: p[-1, 0] ** 2 >= 0.8995, ONE, steady(0.8995**0.5 + 1e-9, 5)),
    "bar for two tastes of three": lambda: case(
        lambda p, u: p[-1] @ u >= 0.4, THREE, steady([0.4, 0.4, 0], 3), weights=[3, 2, 1], now=steady([0.4, 0, 0], 3)
    ),
    "bar for the commonest of six": lambda: case(
        lambda p, u: p[-1] @ u >= 0.5, np.eye(6), steady([0.5, 0, 0, 0, 0, 0], 3), weights=[3, 2, 1, 1, 1, 1]
    ),
    "bar for oblique tastes": lambda: case(
        lambda p, u: (p[-1] @ u) ** 2 >= 0.42, OBLIQUE, steady([0.649, 0.5, 0.436], 4)
    ),
    "a bar for each taste": lambda: case(
        lambda p, u: p[-1] @ u >= 0.2 + 0.5 * u[0] + 0.33 * u[1],
        THREE,
        steady([0, 0.531, 0.201], 4),
        now=steady([0, 0, 0.2], 4),
        weights=[1, 6, 1],
    ),
    "bar cleared with waste": lambda: case(
        lambda p, u: p[-1, 0] ** 3 >= 0.1, ONE, steady(0.46416, 8), now=steady(0.4643, 8)
    ),
    "waste in one round": lambda: case(
        lambda p, u: p[-1] @ u >= 0.5, ONE, steady(0.5, 20), now=steady(0.5, 20) + during(13, 0.002, 20)
    ),
    "floor in every topic": lambda: case(lambda p, u: (p >= 0.5).all(), THREE, steady([0.5] * 3, 6), weights=[8, 1, 1]),
    "uneven floors": lambda: case(
        lambda p, u: (p**2 >= [0.6, 0.02, 0.2]).all(), THREE, steady([0.775, 0.1415, 0.4473], 6)
    ),
    "rising bar": lambda: case(
        lambda p, u: p[-1, 0] >= 0.1 + 0.15 * len(p), ONE, listed([0.251, 0.401, 0.551, 0.701], 8)
    ),
    "two tiers": lambda: case(
        lambda p, u: 0.2 * (p[-1, 0] >= 0.1) + 0.3 * (p[-1, 0] ** 2 >= 0.27),
        ONE,
        steady(0.51962, 6),
        now=steady(0.1, 6),
    ),
    "badge": lambda: case(lambda p, u: p.max() >= 2.2, ONE, during(0, 2.2, 12)),
    "badge for one topic": lambda: case(lambda p, u: p[:, 2].max() ** 2 >= 3.6, THREE, during(0, [0, 0, 1.9], 7)),
    "badge that expires": lambda: case(lambda p, u: p[-3:].max() >= 1.5, ONE, during([0, 3, 6], 1.5, 10)),
    "band": lambda: case(lambda p, u: 0.61 <= p[-1, 0] <= 0.612, ONE, steady(0.611, 6)),
    "unwritten band": lambda: case(lambda p, u: abs(p[-1, 0] ** 2 - 0.3) <= 0.04, ONE, steady(0.55, 6)),
    "band for each taste": lambda: case(lambda p, u: 0.3 <= p[-1] @ u <= 0.31, TWO, steady([0.3, 0.3], 5)),
    "band on the total": lambda: case(lambda p, u: 1.3 <= p.sum() <= 1.32, ONE, during([0, 1], 0.655, 9)),
    "streak": lambda: case(lambda p, u: longest_run(p[:, 0] >= 0.8) >= 4, ONE, during(slice(4), 0.8, 12)),
    "streak that must last": lambda: case(
        lambda p, u: len(p) >= 3 and (p[-3:] @ u >= 0.55).all(), TWO, steady([0.55, 0], 12), weights=[3, 1]
    ),
    "one audited round": lambda: case(lambda p, u: len(p) > 5 and p[5, 0] >= 1.6, ONE, during(5, 1.6, 10)),
    "audit of two topics": lambda: case(
        lambda p, u: len(p) > 3 and (p[3, ::2] ** 2 >= [1.9, 0.5]).all(),
        THREE,
        during(3, [1.379, 0, 0.708], 7),
        discount=0.97,
    ),
    "two audits": lambda: case(lambda p, u: len(p) > 6 and min(p[2, 0], p[6, 0]) >= 1, ONE, during([2, 6], 1, 11)),
    "audit in a band": lambda: case(lambda p, u: len(p) > 4 and 1.2 <= p[4, 0] <= 1.21, ONE, during(4, 1.2, 9)),
    "audit hidden by discounting": lambda: case(
        lambda p, u: len(p) > 47 and p[47, 0] ** 2 >= 1.1, ONE, during(47, 1.05, 60), discount=0.7
    ),
    "running total": lambda: case(lambda p, u: p.sum() >= 4, ONE, during(slice(6), 4 / 6 + 1e-9, 14)),
    "total by a deadline": lambda: case(
        lambda p, u: len(p) >= 4 and p[:4].sum() >= 3.3, ONE, listed([0.7, 0.778, 0.864, 0.96], 9)
    ),
    "total spread evenly": lambda: case(
        lambda p, u: len(p) >= 4 and p[:4].sum() >= 2,
        ONE,
        listed([0.424, 0.471, 0.524, 0.582], 10),
        now=during(slice(4), 0.5, 10),
    ),
    "running mean": lambda: case(lambda p, u: (p @ u).mean() >= 0.62, TWO, steady([0.621, 0.621], 7)),
    "fading total": lambda: case(lambda p, u: faded(p[:, 0], 0.6) >= 1.7, ONE, steady(0.681, 12) + during(0, 1.02, 12)),
    "required direction": lambda: case(
        lambda p, u: norm(p[-1]) >= 0.5 and cosine(p[-1], (1, 3, 2)) >= 1 - 1e-9, THREE, steady([0.14, 0.42, 0.28], 5)
    ),
    "unwritten cone": lambda: case(
        lambda p, u: norm(p[-1]) >= 0.6 and abs(np.arctan2(p[-1, 1], p[-1, 0]) - 1.15) <= 0.06,
        TWO,
        steady([0.2452, 0.548], 5),
    ),
    "one topic only": lambda: case(
        lambda p, u: p[-1, 1] >= 0.7 and not p[-1, ::2].any(), THREE, steady([0, 0.7, 0], 5), weights=[5, 1, 5]
    ),
    "a new topic each round": lambda: case(
        lambda p, u: len(p) > 1 and p[-1].argmax() != p[-2].argmax() and p[-1].max() >= 0.6,
        TWO,
        steady([1, 1], 8) * 0.6 * np.resize(TWO, (8, 2)),
    ),
    "always improving": lambda: case(
        lambda p, u: p[0, 0] >= 0.5 and (np.diff(p[:, 0]) > 0).all(),
        ONE,
        steady(1, 7) * (0.5 + 0.01 * np.arange(7))[:, None],
    ),
    "no spamming": lambda: case(
        lambda p, u: p[-2:].max() >= 1.1 and not (p[1:] * p[:-1]).any(), ONE, during(slice(0, 8, 2), 1.1, 9)
    ),
    "three strikes": lambda: case(
        lambda p, u: (p[:, 0] < 0.6).sum() < 3, ONE, during(slice(2, 9), 0.6, 10), now=steady(0.6, 10)
    ),
    "gate before a race": lambda: case(
        lambda p, u: (p[-1, 0] ** 2 >= 0.36) * np.exp(0.3 * p.sum()), ONE, steady(0.601, 8), producers=3
    ),
    "steep cost": lambda: case(lambda p, u: p[-1] @ u >= 0.68, TWO, steady([0.68, 0.68], 5), cost_exponent=8),
    "linear cost": lambda: case(lambda p, u: p.sum() >= 3, ONE, during(0, 3, 10), cost_exponent=1),
    "bandit bar": lambda: case(lambda seen: seen[-1] >= 0.35, ONE, during(slice(9), 0.35, 12), rule=SeenGate),
    "bandit badge": lambda: case(lambda seen: max(seen) >= 0.4, ONE, during(slice(3), 0.4, 14), rule=SeenGate),
    "bandit band": lambda: case(lambda seen: 0.25 <= seen[-1] <= 0.26, ONE, during(slice(9), 0.25, 12), rule=SeenGate),
}
