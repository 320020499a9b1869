"""A screen around any learner. Around UCB it must give the built-in mechanisms, round for round."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import clicks

QUADRATIC = clicks.Quadratic(5)
MARKET = clicks.Market([0.5, 0.4, 0.3], 1500, QUADRATIC)
chances = st.sampled_from([0.05, 0.3, 0.33, 0.5, 0.55, 0.9, 1.0])


class PlainUCB(clicks.UCB):
    compiled = False


class Thompson(clicks.Mechanism):
    def start(self, market, rng):
        return np.ones(market.arms), np.ones(market.arms), rng

    @staticmethod
    def choose(state, round, draw):
        liked, disliked, rng = state
        return rng.beta(liked, disliked).argmax()

    @staticmethod
    def update(state, round, arm, clicked, reward):
        state[0][arm] += reward
        state[1][arm] += clicked - reward


class MostClicked(clicks.Mechanism):
    """It ignores rewards, so no bad reward could turn it away from a removed arm."""

    def start(self, market):
        return np.ones(market.arms), np.ones(market.arms)

    @staticmethod
    def choose(state, round, draw):
        return clicks.best_arm(state[0] / state[1], draw)

    @staticmethod
    def update(state, round, arm, clicked, reward):
        state[0][arm] += clicked
        state[1][arm] += 1


def shown(market, mechanism, rates, runs=2):
    return clicks.Game(market, mechanism).simulate(rates, runs=runs, rng=0).arms


@pytest.mark.parametrize("screen", [clicks.UCBS(0.1), clicks.LikelihoodScreening(fallback="nothing", floor=0.2)])
@given(st.lists(st.tuples(chances, chances), min_size=1, max_size=5))
def test_around_ucb_it_is_the_built_in_mechanism(screen, arms):
    values, rates = zip(*arms, strict=True)
    market = clicks.Market(values, 400, QUADRATIC)
    learner = clicks.UCB() if isinstance(screen, clicks.UCBS) else PlainUCB()
    np.testing.assert_array_equal(shown(market, clicks.screened(learner, screen), rates), shown(market, screen, rates))


def test_so_it_is_with_a_samplers_rewards_and_another_index():
    market = clicks.Market(MARKET.values, 5000, QUADRATIC, rewards=lambda value, size, rng: np.full(size, value))
    wrapped, built_in = clicks.screened(clicks.UCB(index="moss"), clicks.UCBS()), clicks.UCBS(index="moss")
    found = shown(market, wrapped, [0.9, 0.44, 0.33])
    np.testing.assert_array_equal(found, shown(market, built_in, [0.9, 0.44, 0.33]))
    assert (found[:, -1000:] > 0).all()


def test_it_changes_nothing_while_no_arm_is_removed():
    np.testing.assert_array_equal(
        *(shown(MARKET, rule, MARKET.targets) for rule in (Thompson(), clicks.screened(Thompson())))
    )


@pytest.mark.parametrize(
    "learner", [Thompson(), MostClicked(), clicks.ValueOracle()], ids=lambda rule: type(rule).__name__
)
def test_a_removed_arm_is_never_shown_again(learner):
    game = clicks.Game(MARKET, clicks.screened(learner))
    played = game.simulate([1, 0.44, 0.33], rng=0)
    removal = game.trace(played, arm=0).removal
    assert played.arms[0, removal] == 0
    assert (played.arms[0, removal + 1 :] > 0).all()


def test_a_learner_that_acts_in_one_round_still_meets_it():
    class ExploreThenCommit(clicks.Mechanism):
        def start(self, market):
            return np.zeros(market.arms), np.ones(market.arms), np.zeros(1, int)

        @staticmethod
        def choose(state, round, draw):
            return round % len(state[0]) if round < 100 * len(state[0]) else state[2][0]

        @staticmethod
        def update(state, round, arm, clicked, reward):
            state[0][arm] += reward
            state[1][arm] += clicked
            if round == 100 * len(state[0]) - 1:
                state[2][0] = np.argmax(state[0] / state[1])

    market = clicks.Market([0.2, 0.7, 0.5], 3000, QUADRATIC)  # the best arm exaggerates, and is removed
    assert (shown(market, clicks.screened(ExploreThenCommit()), [0.22, 1, 0.55])[:, -1] == 2).all()


def test_a_slip_in_the_learner_is_named():
    class Counting(MostClicked):
        @staticmethod
        def choose(state, round, draw):
            state[1][0] += 1
            return 0

    with pytest.raises(ValueError, match=r"Counting\.choose changes the state"):
        clicks.Game(MARKET, clicks.screened(Counting()))


def test_a_learner_that_ignores_the_smaller_market_is_stopped():
    class Three(MostClicked):
        def start(self, market):
            return np.arange(1.0, 4), np.ones(3)

    with pytest.raises(ValueError, match="among the arms of the market that `start` was given"):
        shown(MARKET, clicks.screened(Three()), [1, 1, 1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Thompson,), "learner must be an instance"),
        ((clicks.screened(Thompson()),), "has not wrapped yet"),
        ((Thompson(), clicks.UCB()), "screen must be UCBS or LikelihoodScreening"),
        ((Thompson(), clicks.UCBS(index="moss")), "no index and no fine"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        clicks.screened(*arguments)


def test_it_can_be_sent_to_another_process():
    wrapped = clicks.screened(clicks.UCB(), clicks.UCBS(floor=0.2))
    assert pickle.loads(pickle.dumps(wrapped)) == wrapped
