import numpy as np
import pytest
from markets import THREE_USERS, market

from companion import content, nash

HEDGE = content.LinHedge(0.1, 0.1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"users": [[1, -1]]}, r"users\[0, 1\].*at least 0, got -1"),
        ({"users": [[1, np.nan]]}, r"users\[0, 1\].*nan"),
        ({"users": [[1, 0], [0, 0]]}, r"users\[1\] is all zero"),
        ({"users": [1, 0]}, "users must have shape"),
        ({"users": [[1, 0], [1]]}, "users must be an array"),
        ({"weights": [1, 1]}, "weights must have shape"),
        ({"weights": [0]}, "weights are all zero"),
        ({"discount": 1}, r"discount must be a number in \(0, 1\), got 1"),
        ({"discount": "0.9"}, "discount"),
        ({"cost_exponent": 0.5}, "cost_exponent.*at least 1, got 0.5"),
        ({"producers": 0}, "producers"),
        ({"horizon": 2.5}, "horizon must be a whole number"),
        ({"horizon": np.nan}, "horizon must be a whole number"),
        ({"horizon": 10**12}, "fit in memory"),
    ],
)
def test_a_bad_market_names_the_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        market(**changes)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: content.LinHedge(-1, 0.1), "learning_rate"),
        (lambda: content.LinHedge([0.1, np.inf], 0.1), r"learning_rate\[1\]"),
        (lambda: content.LinHedge([0.1, 0.1], 0.1), "one a round, 10 in all, got 2"),
        (lambda: content.LinHedge(0.1, 1.5), "exploration"),
        (lambda: content.LinEXP3(0.1, 0), "exploration"),
        (lambda: content.LinEXP3(0.1, 0.1, "table"), "'linear' or 'tabular'"),
        (lambda: content.PunishHedge(0, 0.1, 0.1), "threshold"),
        (lambda: content.PunishHedge(0.5, 0.1, 0.1), "use PunishLinDirectionHedge"),
        (lambda: content.PunishLinDirectionHedge(0.5, [0, 0], 0.1, 0.1), "direction"),
        (lambda: content.PunishLinDirectionHedge(0.5, [1, 1, 1], 0.1, 0.1), "direction must have shape"),
        (lambda: content.PunishUserUtility([[1, 0]]), "criteria must have shape"),
        (lambda: content.LinHedge, "an instance"),
    ],
)
def test_a_bad_algorithm_names_the_cause(build, cause):
    with pytest.raises(ValueError, match=cause):
        content.Game(market(**THREE_USERS), build())


@pytest.mark.parametrize("call", ["simulate", "payoffs", "welfare", "average_welfare", "check", "solve"])
@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        (np.zeros((2, 10)), r"\(2, 10, 1\), got shape \(2, 10\)"),
        (-np.ones((2, 10, 1)), r"(profile|start)\[0, 0, 0\]"),
        (nash.MixedProfile([np.zeros((1, 9, 1))] * 2, [[1]] * 2), r"strategies\[0\] must have shape"),
    ],
)
def test_a_bad_profile_names_the_cause(call, profile, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(content.Game(market(), HEDGE), call)(profile)


def test_a_history_too_large_for_memory_is_refused():
    with pytest.raises(ValueError, match="runs"):
        content.Game(market(), HEDGE).simulate(np.zeros((2, 10, 1)), runs=10**9)


def test_users_are_directions_at_any_scale_and_the_callers_array_is_untouched():
    users = np.array([[3e200, 4e200], [0, 1e-200]])
    scaled = market(users, [1e308, 1e308])
    assert scaled.users == pytest.approx(np.array([[0.6, 0.8], [0, 1]]))
    assert scaled.weights.tolist() == [0.5, 0.5]
    assert users[0, 0] == 3e200
