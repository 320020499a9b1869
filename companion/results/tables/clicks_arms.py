"""The click-bandit's equilibrium regret against the number of arms, at horizon 200,000."""

from companion.results.tables.clicks_horizon import MECHANISMS, UTILITIES, game, measure, measure_solved

__all__ = ["POINTS", "game", "measure", "measure_solved"]

# Tied arms all play alike, so many of them are cheap to solve.
ARMS = {"tied": (2, 3, 4, 8, 16, 32), "spread": (2, 4, 8)}

POINTS = [
    {"values": values, "utility": utility, "mechanism": mechanism, "horizon": 200_000, "arms": arms}
    for values in ARMS
    for utility in UTILITIES
    for mechanism in MECHANISMS
    if mechanism != "LikelihoodScreening"
    for arms in ARMS[values]
]
