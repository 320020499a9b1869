"""A user's mechanism may declare shortcuts, and each one that it leaves out takes the general path."""

import numpy as np
import pytest

from companion import clicks, nash

MARKET = clicks.Market([0.6, 0.6], 100, clicks.Quadratic(5))


class Capped(clicks.Mechanism):
    """Shows the arms in turn, but skips the turn of one whose rate exceeds a cap."""

    cap = 0.7123

    def __init__(self, **declared):
        self.declared = declared

    def start(self, market):
        return self.start_knowing(market, market.targets)

    def start_knowing(self, market, rates):
        return (rates <= self.cap,)

    @staticmethod
    def choose(state, round, draw):
        return round % 2 if state[0][round % 2] else clicks.NOBODY

    def shortcuts(self, market):
        return clicks.Shortcuts(**{"expect": lambda rates: 50 * (rates <= self.cap), "tested": True} | self.declared)


def test_expected_pulls_alone_make_every_call_exact():
    game, looped = clicks.Game(MARKET, Capped()), clicks.Game(MARKET, Capped(expect=None))
    for call in (clicks.Game.payoffs, clicks.Game.regret):
        exact, simulated = call(game, [0.5, 0.9]), call(looped, [0.5, 0.9], runs=200, rng=0)
        assert (exact.exact, simulated.exact) == (True, False)
        assert np.all(np.abs(exact.mean - simulated.mean) <= 5 * simulated.stderr + 1e-9)
    found = game.solve()
    assert found.profile.tolist() == [Capped.cap, Capped.cap]
    assert found.check.evidence == "search"


def test_only_declared_responses_make_a_proof():
    assert clicks.Game(MARKET, Capped(proves=True)).check([0.5, 0.5]).evidence == "search"
    check = clicks.Game(MARKET, Capped(proves=True, responses=lambda profile, arm: [Capped.cap])).check([0.7, 0.5])
    assert (check.evidence, check.player) == ("proof", 1)
    assert check.gain == check.bound == pytest.approx(50 * (Capped.cap - 0.5))


def test_a_wrong_candidate_is_not_returned():
    game = clicks.Game(MARKET, Capped(candidate=lambda: [1, 1], responses=lambda profile, arm: [Capped.cap]))
    assert game.solve().profile.tolist() == [Capped.cap, Capped.cap]


def test_shortcuts_are_not_inherited():
    subclass = type("Subclass", (clicks.UtilityOracle,), {"compiled": False})
    assert not clicks.Game(MARKET, subclass()).payoffs([0.7, 0.7], runs=5, rng=0).exact


def test_arms_are_skipped_only_if_the_mechanism_is_symmetric():
    tried = [clicks.Game(MARKET, Capped(symmetric=alike)).check([0.5, 0.5]).tried for alike in (True, False)]
    assert 2 * tried[0] == tried[1]


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"expect": lambda rates: 50}, r"expect\(rates\) must have shape"),
        ({"responses": lambda profile, arm: [2]}, "the responses"),
        ({"candidate": lambda: [1]}, "the candidate"),
    ],
)
def test_a_malformed_shortcut_is_named(declared, message):
    with pytest.raises(ValueError, match=message):
        clicks.Game(MARKET, Capped(**declared)).solve()


@pytest.mark.parametrize("mechanism", [clicks.UCB(), clicks.ValueOracle()], ids=repr)
def test_a_search_among_too_many_arms_is_refused(mechanism):
    game = clicks.Game(clicks.Market([0.5] * 201, 10, clicks.Quadratic(5)), mechanism)
    with pytest.raises(ValueError, match="the number of arms in a search"):
        game.check(nash.MixedProfile.certain(np.ones(201)), runs=10)


def test_expected_pulls_that_the_rounds_do_not_give_are_refused():
    clicks.Game(MARKET, Capped(tested=False))
    with pytest.raises(ValueError, match="declares `expect`"):
        clicks.Game(MARKET, Capped(tested=False, expect=lambda rates: 49 * (rates <= Capped.cap)))


class KeepsItsTurn(clicks.Mechanism):
    """An arm is shown until it is ignored."""

    def __init__(self, skipped=0, missing=0):
        self.skipped, self.missing = skipped, missing

    def start(self, market):
        return (np.zeros(1, int),)

    @staticmethod
    def choose(state, round, draw):
        return state[0][0]

    @staticmethod
    def update(state, round, arm, clicked, reward):
        state[0][0] = arm if clicked else 1 - arm

    def shortcuts(self, market):
        def expect(rates):
            step = np.array([[rates[0], 1 - rates[0]], [1 - rates[1], rates[1]]])
            rounds = range(self.skipped, self.skipped + market.horizon - self.missing)
            return sum(np.linalg.matrix_power(step, round)[0] for round in rounds)

        return clicks.Shortcuts(expect=expect)


@pytest.mark.parametrize("slip", [{"skipped": 1}, {"missing": 1}], ids=str)
def test_expected_pulls_that_are_off_by_one_round_are_refused(slip):
    clicks.Game(MARKET, KeepsItsTurn())
    with pytest.raises(ValueError, match="declares `expect`"):
        clicks.Game(MARKET, KeepsItsTurn(**slip))
