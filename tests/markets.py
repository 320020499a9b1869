"""Markets, Hypothesis strategies and hand-written algorithms that several test files share."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from companion import content, nash

THREE_USERS = {"users": [[1, 0], [0.6, 0.8], [0, 1]], "weights": [0.5, 0.2, 0.3]}


def market(users=((1.0,),), weights=None, **changes):
    settings = {"producers": 2, "horizon": 10, "discount": 0.9, "cost_exponent": 2} | changes
    return content.Market(users, weights, **settings)


seeds = st.integers(0, 2**32 - 1)


@st.composite
def markets(draw, dimensions=(1, 3), producers=(1, 4), horizon=(1, 8), exponents=(1, 1.5, 2, 3)):
    rng = np.random.default_rng(draw(seeds))
    width = draw(st.integers(*dimensions))
    kinds = 1 if width == 1 else draw(st.integers(1, 3))
    return market(
        rng.random((kinds, width)) ** 3 + 1e-3,
        rng.random(kinds) + 0.1,
        producers=draw(st.integers(*producers)),
        horizon=draw(st.integers(*horizon)),
        discount=draw(st.sampled_from([0.5, 0.8, 0.9, 0.97])),
        cost_exponent=draw(st.sampled_from(exponents)),
    )


def random_profile(market, seed):
    return np.random.default_rng(seed).random(market.shape) * 0.8


@st.composite
def contests(draw, rates=(0, 0.5, 3, 12, 500), **sizes):
    """Ranking with any memory and slate, or a punishing Hedge. The costs may differ."""
    setting, rng = draw(markets(**{"horizon": (1, 5)} | sizes)), np.random.default_rng(draw(seeds))
    setting = replace(setting, cost_scale=rng.choice(draw(st.sampled_from([[1], [0.5], [0.7, 2]])), setting.producers))
    rate, exploration = draw(st.sampled_from(rates)), draw(st.sampled_from([0, 0.1]))
    if draw(st.integers(0, 3)) == 0:
        direction = rng.random(setting.dimensions) + 0.1
        return content.Game(
            setting, content.PunishLinDirectionHedge(rng.uniform(0.1, 0.5), direction, rate, exploration)
        )
    memory = draw(st.sampled_from([1, 0.6, 0, [1, 1], [0, 1, 0.5]]))
    slots = draw(st.sampled_from([[1], [0.8], [0.6, 0.4], [0.3, 0.3, 0.3]]))
    return content.Game(setting, content.Ranking(rate, exploration, memory, slots))


def random_mixture(game, seed, most=3):
    """The first and last producers may play alike. Under a standard, most posts meet it."""
    rng, (producers, horizon, dimensions) = np.random.default_rng(seed), game.market.shape
    line = getattr(game.algorithm, "direction", None)
    counts = rng.integers(1, most + 1, producers)
    plans = [
        rng.random((n, horizon, dimensions)) if line is None else rng.random((n, horizon, 1)) * line for n in counts
    ]
    chances = [rng.dirichlet(np.ones(count)) for count in counts]
    if rng.random() < 0.5:
        plans[0], chances[0] = plans[-1], chances[-1]
    return nash.MixedProfile(plans, chances)


def gain_of(game, profile, player, deviation, **sampling):
    """A deviation's gain by the plain method: two calls of `payoffs`."""
    changed = np.array(profile)
    changed[player] = deviation
    return (game.payoffs(changed, **sampling).mean - game.payoffs(profile, **sampling).mean)[player]


def problem_of(game, profile, player, runs, seed=0):
    return game.solver().problem(nash.MixedProfile.of(profile), player, nash.Job(runs, np.random.default_rng(seed)))


def general(algorithm, compiled=False):
    """The same algorithm as a subclass, which gets no shortcut."""
    copy = object.__new__(_subclass(type(algorithm), compiled))
    vars(copy).update(vars(algorithm))
    return copy


_subclasses = {}


def _subclass(kind, compiled):
    return _subclasses.setdefault((kind, compiled), type(f"Plain{kind.__name__}", (kind,), {"compiled": compiled}))


class MyHedge(content.Algorithm):
    def __init__(self, rate, exploration):
        self.rate, self.exploration = rate, exploration

    def start(self, market):
        return market.users, np.zeros((len(market.users), market.producers)), self.rate, self.exploration

    @staticmethod
    def choose(state, round, user):
        _, scores, rate, exploration = state
        weights = np.exp(rate * (scores[user] - scores[user].max()))
        return (1 - exploration) * weights / weights.sum() + exploration / len(weights)

    @staticmethod
    def observe(state, round, content):
        users, scores, _, _ = state
        scores += users @ content.T


class EpsilonGreedy(content.Algorithm):
    def __init__(self, epsilon):
        self.epsilon = epsilon

    def start(self, market):
        return np.zeros(market.producers), np.zeros(market.producers), self.epsilon

    @staticmethod
    def choose(state, round, user):
        totals, counts, epsilon = state
        means = totals / np.maximum(counts, 1)
        best = means == means.max()
        return (1 - epsilon) * best / best.sum() + epsilon / len(best)

    @staticmethod
    def update(state, round, user, producer, chance, reward):
        totals, counts, _ = state
        totals[producer] += reward
        counts[producer] += 1


class CompiledEpsilonGreedy(EpsilonGreedy):
    compiled = True
