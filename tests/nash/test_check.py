import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion import nash


def check(gain, bound, evidence):
    return nash.Check(gain=gain, player=1, deviation=None, bound=bound, evidence=evidence, tolerance=0.1)


@pytest.mark.parametrize(
    ("gain", "bound", "evidence", "holds"),
    [(0, 0.05, "bracket", True), (0, 0.2, "statistical", False), (0, np.inf, "search", True), (1, 9, "search", False)],
)
def test_holds_needs_the_bound_unless_the_evidence_is_a_search(gain, bound, evidence, holds):
    assert check(gain, bound, evidence).holds is holds


def test_failure_carries_the_closest_candidate():
    with pytest.raises(nash.NoEquilibriumFound, match="player 1 gains 2") as failure:
        nash.first_equilibrium([3, 2, 4], lambda gain: check(gain, gain, "proof"))
    assert pickle.loads(pickle.dumps(failure.value)).candidate == 2


def test_a_mixture_lists_its_outcomes():
    mixed = nash.MixedProfile([[0, 1, 7], [2, 4]], [[0.25, 0.75, 0], [0.5, 0.5]])
    assert mixed.mean.tolist() == [0.75, 3]
    assert [(chance, profile.tolist()) for chance, profile in mixed.replacing(1, 5).outcomes()] == [
        (0.25, [0, 5]),
        (0.75, [1, 5]),
    ]


@pytest.mark.parametrize("probabilities", [[[0.5, 0.6]], [[1]], [[-1, 2]], []])
def test_a_mixture_needs_probabilities(probabilities):
    with pytest.raises(ValueError, match="probabilities"):
        nash.MixedProfile([[0, 1]], probabilities)


def test_a_wide_bound_is_not_reported_as_a_failure():
    assert repr(check(0.05, 0.2, "statistical")).startswith("Check(undecided by simulation")
    assert repr(check(0.15, 0.2, "statistical")).startswith("Check(fails by simulation")


def test_a_check_is_true_only_if_it_holds():
    assert check(0.05, 0.08, "bracket")
    assert not check(0.05, 0.2, "statistical")
    assert not check(1, 1, "proof")


@given(st.lists(st.tuples(*[st.floats(0.01, 1)] * 3), min_size=1, max_size=4))
def test_each_player_is_held_to_their_own_tolerance(players):
    checks = [
        nash.Check(
            gain=gain, player=player, deviation=0, bound=gain + margin, evidence="bracket", tolerance=2 * allowed
        )
        for player, (gain, margin, allowed) in enumerate(players)
    ]
    whole = nash.check.combined(checks)
    assert whole.holds == all(checks)
    assert whole.undecided == (not all(checks) and all(each.gain <= each.tolerance for each in checks))
    assert whole.holds or not checks[whole.player]


@given(st.lists(st.tuples(st.sampled_from([0.0, -0.0, 0.5]), st.sampled_from([0.25, 0.5])), min_size=1, max_size=8))
def test_players_are_grouped_exactly_when_their_mixtures_are_equal(players):
    mixed = nash.MixedProfile([[low, 1] for low, _ in players], [[chance, 1 - chance] for _, chance in players])
    equals = [[other for other, theirs in enumerate(players) if theirs == own] for own in dict.fromkeys(players)]
    assert mixed.groups() == equals


@pytest.mark.parametrize(
    ("strategies", "chances", "printed"),
    [
        ([1, 0.8], [0.75, 0.25], "0.8 with chance 0.25, 1 with chance 0.75"),
        ([0, 1, 2, 3, 4], [0.6, 0.1, 0.1, 0.1, 0.1], "5 strategies from 0 to 4, mean 1"),
        (np.zeros((1, 10, 2)), [1], "1 strategy of shape (10, 2)"),
        (np.zeros((2, 10, 2)), [0.5, 0.5], "2 strategies of shape (10, 2)"),
        (np.zeros((3, 10, 2)), [0.001, 0.5, 0.499], "3 strategies of shape (10, 2), 99% on 2 of them"),
    ],
)
def test_a_shared_mixture_is_printed_once(strategies, chances, printed):
    assert repr(nash.MixedProfile([strategies] * 30, [chances] * 30)) == f"MixedProfile(players 0–29: {printed})"


def test_many_different_players_print_in_a_few_aligned_lines():
    mixed = nash.MixedProfile.certain(np.array([0.5, 0.5, 0.25, 0.5, *range(26)]))
    assert repr(nash.Equilibrium(mixed, check(0, 0, "proof"))).splitlines() == [
        "Equilibrium(MixedProfile(players 0–1, 3: 0.5;",
        "                         player 2: 0.25;",
        "                         player 4: 0;",
        "                         player 5: 1;",
        "                         and 24 more players),",
        "            Check(holds by proof: no gain found, bound 0; tolerance 0.1))",
    ]
