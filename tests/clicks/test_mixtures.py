"""Mechanisms with no pure equilibrium."""

import numpy as np
import pytest

from companion import budgets, clicks, nash

MARKET = clicks.Market([0.5, 0.5], 10, clicks.Quadratic(5))


def shares(rates):
    lowest = rates == rates.min()
    return 0.25 + 0.5 * lowest / lowest.sum()


class Modest(clicks.Mechanism):
    """Shows the arm with the lower rate in half of the rounds, and any arm in the rest: Varian's model of sales.

    Rate 1 earns T / 4. So does rate s if s (1/4 + (1 - F(s)) / 2) = 1/4, which gives F(s) = (3 - 1/s) / 2 on [1/3, 1].
    """

    def start(self, market):
        return self.start_knowing(market, market.targets)

    def start_knowing(self, market, rates):
        return (shares(rates),)

    @staticmethod
    def choose(state, round, draw):
        return int(draw >= state[0][0])


class KnownModest(Modest):
    def shortcuts(self, market):
        return clicks.Shortcuts(expect=lambda rates: market.horizon * shares(rates), symmetric=True, tested=True)


class QuickModest(Modest):
    """Simulated, with all of a run's rounds drawn at once."""

    def shortcuts(self, market):
        def play(rates, values, keys, movers, moves):
            rng = np.random.default_rng(keys.ravel()[:4].astype(np.uint64))
            picks, luck = rng.random((2, len(rates), 1, market.horizon))
            moved = np.where(np.arange(2) == movers[:, None], moves[:, None], rates[:, None])
            every = np.concatenate([rates[:, None], moved], axis=1)
            second = picks >= 0.5 + 0.25 * np.sign(every[..., 1:] - every[..., :1])
            shown = np.stack([~second, second], axis=2)
            clicked = (shown & (luck[:, None] < every[..., None])).sum(axis=-1)
            return shown[:, 0].sum(axis=-1), clicked[:, 0], 0 * rates, clicked[:, 1 + np.arange(len(moves)), movers]

        return clicks.Shortcuts(play=play, symmetric=True, tested=True)


def true_gain(profile):
    """Just below each of the rival's rates, or at 1, is the best that an arm can do."""
    rates, chances = profile.strategies[0], profile.probabilities[0]
    best = max(0.25, *(rate * (0.25 + 0.5 * chances[rates >= rate].sum()) for rate in rates))
    return MARKET.horizon * (best - sum(chance * pure[0] * shares(pure)[0] for chance, pure in profile.outcomes()))


def test_an_exact_mixture_matches_the_closed_form():
    game = clicks.Game(MARKET, KnownModest())
    found = game.solve(tolerance=0.1)
    rates, chances = found.profile.strategies[0], found.profile.probabilities[0]
    for level in (0.4, 0.5, 0.7, 0.9):
        assert chances[rates <= level].sum() == pytest.approx((3 - 1 / level) / 2, abs=0.05)
    assert game.payoffs(found.profile).mean == pytest.approx([2.5, 2.5], abs=0.1)
    assert found.check.gain == pytest.approx(true_gain(found.profile), abs=1e-4)
    assert game.regret(found).exact
    assert "MixedProfile" in repr(found)


def test_a_simulated_mixture_is_an_equilibrium_of_the_exact_game():
    game = clicks.Game(MARKET, QuickModest())
    span = game.regret_range(starts=1, runs=200, tolerance=0.3, rng=0)
    (found,) = span.equilibria
    assert found.check.evidence == "statistical"
    assert not found.replicates
    assert not span.edges
    assert true_gain(found.profile) <= 0.3
    exact = clicks.Game(MARKET, KnownModest()).regret(found.profile).mean
    assert span.weak.mean == pytest.approx(exact, abs=5 * span.weak.stderr)
    assert "1 of 1 starts" in repr(span)


@pytest.mark.parametrize("mechanism", [KnownModest(), QuickModest()])
def test_a_check_finds_the_hair_that_beats_a_coarse_mixture(mechanism):
    rates = 1 / (3 - 2 * (np.arange(5) + 0.5) / 5)  # the closed form's quantiles
    coarse = nash.MixedProfile([rates] * 2, [[0.2] * 5] * 2)
    check = clicks.Game(MARKET, mechanism).check(coarse, runs=4000, rng=0)
    assert not check.holds
    assert check.gain == pytest.approx(true_gain(coarse), abs=check.margin + 1e-4)


def test_near_copies_get_no_more_tolerance_than_a_pure_profile():
    copies = nash.MixedProfile([[0.5, 0.5 + 1e-9]] * 2, [[0.5, 0.5]] * 2)
    assert clicks.Game(MARKET, KnownModest()).check(copies).tolerance == pytest.approx(1e-5)


def test_a_search_that_runs_out_of_work_reports_its_closest_mixture(monkeypatch):
    monkeypatch.setattr(budgets, "ARMS_MIXING_SECONDS", 0.1)
    with pytest.raises(nash.NoEquilibriumFound) as failure:
        clicks.Game(MARKET, KnownModest()).solve()
    assert failure.value.check.gain == pytest.approx(true_gain(failure.value.candidate), abs=1e-4)
