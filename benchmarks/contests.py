"""How many random contests `solve` solves at default settings, and in how many seconds. Then some large ones."""

import time
from collections import Counter

import numpy as np

from benchmarks import contest_markets
from benchmarks.timing import heading, row
from companion import content, nash

GAMES = 200  # of each family
COLUMNS = "rule", "solved", "mixed", "median", "worst", "evidence"


def solved(game):
    """The equilibrium, or None, and the seconds taken."""
    began = time.process_time()
    try:
        found = game.solve()
    except nash.NoEquilibriumFound:
        found = None
    return found, time.process_time() - began


def family(name, place, draw, games):
    results = [solved(draw(np.random.default_rng([contest_markets.MEASURED, place, each]))) for each in range(games)]
    passed, times = [found for found, _ in results if found], [seconds for _, seconds in results]
    assert all(found.check.excess <= 1e-3 for found in passed)
    evidence = ", ".join(f"{count} {kind}" for kind, count in Counter(f.check.evidence for f in passed).most_common())
    mixed = sum(not found.mixed.pure for found in passed)
    row(name, f"{len(passed)} of {games}", mixed, float(np.median(times)), max(times), evidence)


def large_games():
    def market(users, **sizes):
        return content.Market(users, discount=0.9, cost_exponent=2, **sizes)

    yield (
        "one taste, 10 producers, 50 rounds, rate 4",
        market([[1]], producers=10, horizon=50),
        content.LinHedge(4, 0.1),
    )
    audience = np.random.default_rng(contest_markets.MEASURED).random((200, 5)) ** 3
    costs = {"one cost": 1, "two costs": [1] * 5 + [3] * 15, "20 costs": np.linspace(1, 3, 20)}
    for places, slots in {"one place": [1], "three places": [0.5, 0.3, 0.2]}.items():
        for levels, scale in costs.items():
            setting = market(audience, producers=20, horizon=200, cost_scale=scale)
            yield f"200 users, {places}, {levels}", setting, content.Ranking(0.1, 0.1, memory=0.8, slots=slots)


def main():
    heading(*COLUMNS)
    family("LinHedge", 0, contest_markets.linhedge, GAMES)
    family("Ranking", 1, contest_markets.ranking, GAMES)
    family("punishing Hedges", 2, contest_markets.punishing, GAMES)
    heading("game", "seconds", "evidence")
    for name, market, rule in large_games():
        found, seconds = solved(content.Game(market, rule))
        row(name, seconds, found.check.evidence if found else "not solved")


if __name__ == "__main__":
    main()
