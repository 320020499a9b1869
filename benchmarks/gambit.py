"""`solve` against each of Gambit's methods on a grid of efforts, to the same checked gain, in seconds.

Gambit gets the coarsest grid whose equilibrium passes our check, and neither finding that grid nor filling its table
is timed. Our time includes the check.
"""

import multiprocessing
import time
from itertools import combinations_with_replacement, permutations, product

import numpy as np
import pygambit
from pygambit import nash as gambit

from benchmarks.timing import figure, heading, row, usual_seconds
from companion import content, nash

TOLERANCE = 1e-3
PATIENCE = 30  # seconds for one method on one grid
MOST_PROFILES = 400_000  # Gambit holds each entry as a fraction
GAMES = [(2, 2, 20), (3, 2, 20), (4, 2, 20), (5, 2, 20), (2, 3, 8), (3, 3, 8), (3, 10, 4)]  # producers, rounds, rate
REGRET = TOLERANCE / 10
METHODS = {
    "logit": lambda game: gambit.logit_solve(game, maxregret=REGRET),
    "IPA": gambit.ipa_solve,
    "GNM": gambit.gnm_solve,
    "Lyapunov": lambda game: gambit.liap_solve(game.mixed_strategy_profile(), maxregret=REGRET),
    "subdivision": lambda game: gambit.simpdiv_solve(game.mixed_strategy_profile(rational=True), maxregret=REGRET),
}
FOR_TWO = {"LCP": lambda game: gambit.lcp_solve(game, rational=False, stop_after=1)}


def grid_plans(game, points):
    """Every plan whose efforts are on an even grid up to the most that could pay."""
    efforts = [np.linspace(0, most, points) for most in game.market.affordable_effort[:-1]]
    return np.array([[*plan, 0] for plan in product(*efforts)])[..., None]


def table(game, plans):
    producers = game.market.producers
    payoffs = np.zeros((producers, *[len(plans)] * producers))
    for draw in combinations_with_replacement(range(len(plans)), producers):
        earned = game.payoffs(plans[list(draw)]).mean
        for order in permutations(range(producers)):
            payoffs[(slice(None), *np.take(draw, order))] = earned[list(order)]
    return pygambit.Game.from_arrays(*payoffs)


def attempt(method, finite, pipe):
    began = time.process_time()
    try:
        found = method(finite).equilibria
    except RuntimeError:
        found = []
    seconds = time.process_time() - began
    pipe.send(
        (seconds, [[[float(chance) for _, chance in each[player]] for player in finite.players] for each in found])
    )


def timed(method, finite, patience):
    """The seconds taken and the equilibria, or None if the method does not return in time."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=attempt, args=(method, finite, theirs))
    process.start()
    result = ours.recv() if ours.poll(patience) else None
    process.kill()
    process.join()
    return result


def passes(game, plans, chances):
    weights = np.maximum(chances, 0)
    mixed = nash.MixedProfile([plans] * len(weights), weights / weights.sum(axis=1, keepdims=True))
    return game.check(mixed, tolerance=TOLERANCE).holds


def best_of_gambit(game):
    """The least time, its method and the points of its grid; or None. A method that runs out of time is dropped."""
    market = game.market
    methods = METHODS | (FOR_TWO if market.producers == 2 else {})
    for points in np.unique(np.geomspace(4, 100, 30).astype(int)).tolist():
        if not methods or points ** ((market.horizon - 1) * market.producers) > MOST_PROFILES:
            return None
        plans, passed = grid_plans(game, points), []
        finite = table(game, plans)
        for name, method in list(methods.items()):
            if not (result := timed(method, finite, PATIENCE)):
                del methods[name]
            elif any(passes(game, plans, chances) for chances in result[1]):
                passed.append((result[0], name, points))
        if passed:
            return min(passed)
    return None


def main():
    heading("P, T, η", "ours", "Gambit", "method", "efforts", "ratio")
    for producers, horizon, rate in GAMES:
        market = content.Market([[1]], producers=producers, horizon=horizon, discount=0.9, cost_exponent=2)
        game = content.Game(market, content.LinHedge(rate, 0.1))
        ours, best = usual_seconds(lambda game=game: game.solve(tolerance=TOLERANCE)), best_of_gambit(game)
        theirs = (*best, figure(best[0] / ours)) if best else ("none passed", "", "", "")
        row(f"{producers}, {horizon}, {rate}", ours, *theirs)


if __name__ == "__main__":
    main()
