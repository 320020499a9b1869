"""Rules that a researcher might write, and the random games on which their mixed equilibria are measured."""

from dataclasses import dataclass

import numpy as np

from benchmarks.contest_markets import draw_market, draw_rates
from companion import content
from companion.learning import exponential_weights


@dataclass(frozen=True)
class Scoring(content.Algorithm):
    """Keeps each producer's score with each user, of which `memory` survives a round."""

    rate: float
    exploration: float
    memory: float = 1.0

    def start(self, market):
        scores = np.zeros((len(market.users), market.producers))
        return scores, market.users, float(self.rate), float(self.exploration), float(self.memory)

    @staticmethod
    def observe(state, round, posts):
        scores, users, _, _, memory = state
        scores *= memory
        for user in range(len(users)):
            scores[user] += (posts * users[user]).sum(axis=1)


class Forgetful(Scoring):
    """Hedge with forgetting."""

    compiled = True

    @staticmethod
    def choose(state, round, user):
        scores, _, rate, exploration, _ = state
        return exponential_weights(scores[user], rate, exploration)


class Tullock(Scoring):
    """Shares in proportion to a power of the score. Everyone starts from a score of 1."""

    @staticmethod
    def choose(state, round, user):
        scores, _, rate, exploration, _ = state
        powers = (1 + scores[user]) ** rate
        return (1 - exploration) * powers / powers.sum() + exploration / len(powers)


class LastPost(Scoring):
    """A softmax of the latest post alone. It is the one rule here that declares anything."""

    @staticmethod
    def choose(state, round, user):
        scores, _, rate, exploration, _ = state
        return exponential_weights(scores[user], rate, exploration)

    @staticmethod
    def observe(state, round, posts):
        state[0][:] = state[1] @ posts.T

    def shortcuts(self, market):
        return content.Shortcuts(symmetric=True, smooth=True)


class Normalised(Scoring):
    """A softmax of the scores divided by their spread, plus 1."""

    @staticmethod
    def choose(state, round, user):
        scores, _, rate, exploration, _ = state
        return exponential_weights(scores[user] / np.sqrt(1 + scores[user].var()), rate, exploration)


class QualityBar(Forgetful):
    """Hedge in which a post counts only as far as it clears a soft bar, at a utility of 0.3."""

    @staticmethod
    def observe(state, round, posts):
        scores, users = state[0], state[1]
        for user in range(len(users)):
            utilities = (posts * users[user]).sum(axis=1)
            scores[user] += utilities / (1 + np.exp(-20 * (utilities - 0.3)))


class Incumbent(Scoring):
    """Hedge in which producer 0 starts ahead, by a score of 0.25."""

    @staticmethod
    def choose(state, round, user):
        scores, _, rate, exploration, _ = state
        return exponential_weights(scores[user] + 0.25 * (np.arange(scores.shape[1]) == 0), rate, exploration)


RULES = Forgetful, Tullock, LastPost, Normalised, QualityBar, Incumbent


def own_rule(rng: np.random.Generator) -> content.Game:
    """One of the rules, with 2 or 3 producers and 2 to 6 rounds."""
    market, rule = draw_market(rng, 3, 6), RULES[rng.integers(len(RULES))]
    memory = round(rng.uniform(0.3, 0.95), 2) if rule is Forgetful else 1.0
    return content.Game(market, rule(*draw_rates(rng), memory))
