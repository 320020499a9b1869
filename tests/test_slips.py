"""Slips in a user's rule or call get an error that names the cause, and what is merely unusual gets none."""

import inspect
import random
from dataclasses import dataclass, replace

import numpy as np
import pytest
from markets import general, market

from companion import clicks, content, inspecting, learning, show
from companion.compiling import jittable

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PRODUCERS, ARMS = market(horizon=6), clicks.Market([0.6, 0.5], 300, clicks.Quadratic(5))
OUTSIDE, DICE = np.zeros(2), np.random.default_rng(0)


class Hedge(content.Algorithm):
    def start(self, market):
        return np.zeros(2), np.zeros(2)

    @staticmethod
    def choose(state, round, user):
        return learning.exponential_weights(state[0], 1.0)

    @staticmethod
    def observe(state, round, posts):
        state[0][:] += posts[:, 0]


class Greedy(clicks.Mechanism):
    def start(self, market):
        return np.zeros(2), np.zeros(2)

    @staticmethod
    def choose(state, round, draw):
        return clicks.best_arm(state[0], draw)

    @staticmethod
    def update(state, round, arm, clicked, reward):
        state[0][arm] += reward - 0.5


def game_with(base, start=None, choose=None, learn=None, compiled=False):
    """A game under `base` with some methods replaced. `learn` stands for observe or update."""
    methods = {"choose": choose, "observe" if base is Hedge else "update": learn}
    members = {name: staticmethod(method) for name, method in methods.items() if method}
    rule = type("Mine", (base,), members | ({"start": start} if start else {}) | {"compiled": compiled})()
    return content.Game(PRODUCERS, rule) if base is Hedge else clicks.Game(ARMS, rule)


def learning_of(base):
    return base.observe if base is Hedge else base.update


both_games = pytest.mark.parametrize("base", [Hedge, Greedy])


@both_games
@pytest.mark.parametrize("resets", [False, True])
def test_state_shared_between_runs(base, resets):
    scores = np.zeros(2)

    def start(self, market):
        scores[:] *= not resets
        return (scores,)

    with pytest.raises(ValueError, match="shares its state between runs"):
        game_with(base, start=start)


@both_games
def test_state_kept_in_a_global(base):
    with pytest.raises(ValueError, match="shares state between runs"):
        game_with(
            base,
            choose=lambda state, *rest: base.choose((OUTSIDE,), *rest),
            learn=lambda state, *rest: learning_of(base)((OUTSIDE,), *rest),
        )


@both_games
def test_state_changed_in_choose(base):
    def choose(state, *rest):
        state[1][0] += 1
        return base.choose(state, *rest)

    with pytest.raises(ValueError, match=r"choose change[sd] the state"):
        game_with(base, choose=choose)


@both_games
@pytest.mark.parametrize("new", [lambda state: (state[0] + 1, state[1]), lambda state: state[0] + 1])
def test_a_new_state_returned(base, new):
    with pytest.raises(ValueError, match="a new state is ignored"):
        game_with(base, learn=lambda state, *rest: new(state))


@both_games
@pytest.mark.parametrize("draw", [np.random.random, random.random, lambda: DICE.random()])
def test_random_numbers_that_hardly_ever_matter(base, draw):
    def choose(state, *rest):
        return base.choose(state if draw() > 1e-9 else (np.zeros(2),), *rest)

    with pytest.raises(ValueError, match="random numbers of its own"):
        game_with(base, choose=choose)


@both_games
@pytest.mark.parametrize(
    "slip",
    [
        {"start": lambda self, market: (np.random.default_rng().random(2),)},
        {
            "start": lambda self, market: (np.zeros(2), np.random.default_rng(0)),
            "learn": lambda state, *rest: state[0].fill(state[1].random()),
        },
        {"learn": lambda state, *rest: np.copyto(state[0], np.random.default_rng().random(2))},
    ],
)
def test_a_generator_of_its_own(base, slip):
    with pytest.raises(ValueError, match="random numbers of its own"):
        game_with(base, **slip)


@pytest.mark.parametrize(
    ("base", "answer"),
    [(Hedge, answer) for answer in (0, None, np.full((2, 1), 0.5), np.ones(1), {0: 0.5, 1: 0.5}, ["a", "b"])]
    + [(Greedy, answer) for answer in (0.0, None, np.array([0.5, 0.5]), np.zeros(1, int), True, "0", -2)],
)
@pytest.mark.parametrize("compiled", [False, True])
def test_a_wrong_return_type(base, answer, compiled):
    with pytest.raises(ValueError, match="choose must return"):
        game_with(base, choose=lambda *arguments: answer, compiled=compiled)


@both_games
def test_a_state_that_cannot_be_compiled(base):
    with pytest.raises(ValueError, match="holds a dict"):
        game_with(base, start=lambda self, market: {0: np.zeros(2)}, compiled=True)


@jittable
def note(log, round):
    log[round] = 1


@pytest.mark.parametrize("through_a_helper", [False, True])
def test_an_index_out_of_range_long_after_the_start_when_compiled(through_a_helper):
    def update(state, round, arm, clicked, reward):
        state[0][arm] += reward - 0.5
        if through_a_helper:
            note(state[1], round)
        else:
            state[1][round] = 1

    game = game_with(Greedy, lambda self, market: (np.zeros(2), np.zeros(250)), learn=update, compiled=True)
    for call in (game.payoffs, game.simulate):
        with pytest.raises(IndexError, match="Mine used an index that is out of range"):
            call([1, 1], rng=0)


def test_the_same_in_the_producers_game():
    def observe(state, round, posts):
        state[0][:] += posts[:, 0]
        if posts[0, 0] > 50:
            note(state[1], 1000)

    game = game_with(Hedge, learn=observe, compiled=True)
    for call in (game.payoffs, game.simulate):
        with pytest.raises(IndexError, match="Mine used an index that is out of range"):
            call(np.full(PRODUCERS.shape, 99.0))


@both_games
@pytest.mark.parametrize("learn", [lambda *arguments: None, lambda state, *rest: state[1].fill(rest[0])])
def test_a_rule_that_never_reacts_gets_a_warning(base, learn):
    with pytest.warns(UserWarning, match="Mine never reacted") as caught:
        game_with(base, learn=learn)
    assert caught[0].filename == __file__


@both_games
def test_harmless_habits_are_left_alone(base):
    calls = []

    def learn(state, *rest):
        calls.append(rest)
        learning_of(base)(state, *rest)
        return state

    game_with(base, lambda self, market: (np.random.default_rng(0).random(2) / 9, self), learn=learn)
    assert calls


def test_a_mechanism_may_note_its_decision():
    def choose(state, round, draw):
        state[1][0] = arm = Greedy.choose(state, round, draw)
        return arm

    noting, plain = game_with(Greedy, choose=choose), game_with(Greedy)
    assert np.array_equal(noting.simulate([1, 1], rng=0).arms, plain.simulate([1, 1], rng=0).arms)


def test_no_bound_or_trace_is_given_for_a_subclass():
    strategy, profile = np.zeros(PRODUCERS.shape[1:]), np.zeros(PRODUCERS.shape)
    arguments = {"strategy": strategy, "other": strategy, "profile": profile, "producer": 0}
    rules = [content.LinHedge(0.1, 0.1), content.LinEXP3(0.1, 0.1), content.PunishHedge(0.3, 0.1, 0.1)]
    for bound in (getattr(content.bounds, name) for name in content.bounds.__all__):
        first, *rest = inspect.signature(bound).parameters
        for rule in rules if first == "game" else ():
            with pytest.raises(ValueError, match="algorithm must be"):
                bound(content.Game(PRODUCERS, general(rule)), *(arguments[name] for name in rest))
    game = clicks.Game(ARMS, type("Mine", (clicks.UCBS,), {"compiled": False})())
    with pytest.raises(ValueError, match="a subclass for which this is not proved"):
        game.trace(game.simulate([1, 1], rng=0), 0)


@pytest.mark.parametrize(
    ("base", "name"),
    [(content.Market, name) for name in ("cost", "discounts", "mean_user", "discount", "__post_init__")]
    + [(clicks.Market, name) for name in ("utilities", "desired_rate", "draw_rewards", "best_utility")]
    + [(content.Game, "payoffs"), (clicks.Game, "payoffs")],
)
def test_a_subclass_may_not_change_the_model_behind_the_solvers_back(base, name):
    with pytest.raises(TypeError, match=f"must not override {base.__name__}.{name}"):
        type("Mine", (base,), {name: property(lambda self: 0)})
    with pytest.raises(TypeError, match="must not override"):
        type("Mine", (type("Mixin", (), {name: lambda self: 0}), base), {})


def test_a_subclass_of_a_market_may_add_to_it():
    @dataclass(frozen=True, eq=False, kw_only=True)
    class Named(content.Market):
        name: str
        discount: float = 0.9

    named = Named([[1]], name="mine", producers=2, horizon=6, cost_exponent=2)
    assert content.Game(named, content.LinHedge(0.1, 0.1)).solve().check.evidence == "proof"


@pytest.mark.parametrize("module", [content, content.bounds, clicks.bounds, show], ids=lambda module: module.__name__)
def test_a_market_for_a_game_or_the_reverse_is_named(module):
    wrong = {"game": PRODUCERS, "market": content.Game(PRODUCERS, content.LinHedge(0.1, 0.1))}
    tried = 0
    for name, function in inspect.getmembers(module, inspect.isfunction):
        parameters = inspect.signature(function).parameters
        first = next(iter(parameters), None)
        if first in wrong and name[0] != "_" and name != "highest_rates":
            needed = [1 for parameter in parameters.values() if parameter.default is parameter.empty][1:]
            with pytest.raises(ValueError, match=rf"{first} must be a \w+\.{first.title()}, got a content\."):
                function(wrong[first], *needed[: function.__wrapped__.__code__.co_argcount - 1])
            tried += 1
    assert tried >= 2


@pytest.mark.parametrize(
    "rule",
    [
        content.LinHedge(0.1, 0.1),
        content.LinEXP3(0.1, 0.1),
        content.PunishHedge(0.3, 0.1, 0.1),
        content.PunishLinDirectionHedge(0.3, [1], 0.1, 0.1),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_replace_makes_a_variation_of_a_rule(rule):
    varied = replace(rule, exploration=0.2)
    assert (type(varied), varied.exploration, varied.learning_rate) == (type(rule), 0.2, 0.1)


def test_a_small_whole_number_in_a_rules_code_is_mentioned():
    class Rule:
        @staticmethod
        def choose(state, round, draw):
            return 0 if state[0] < 17 else 43

    assert {17, 43} <= {value for value in inspecting.mentioned(Rule()) if isinstance(value, int)}


def test_annotations_that_only_a_type_checker_knows_are_left_alone():
    class Annotated(clicks.UCB):
        def start(self, market: OnlyForTypeCheckers):  # noqa: F821
            return super().start(market)

    market = clicks.Market([0.5], 10, clicks.Quadratic(5))
    assert clicks.Game(market, Annotated()).payoffs([1], runs=2, rng=0).mean[0] == 10
