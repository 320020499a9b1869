"""Milliseconds for `simulate`, `payoffs`, `check` and `solve` under every rule, at default settings and once compiled.

`check` is timed at what `solve` found. A star marks a `solve` that found no equilibrium.
"""

from contextlib import suppress
from functools import partial

import numpy as np

from benchmarks import inputs
from benchmarks.timing import best_seconds, figure, heading, row, usual_seconds
from companion import clicks, content, nash


def measure(name, game, profile):
    outcomes = []

    def solve():
        try:
            outcomes.append((game.solve(rng=0).profile, ""))
        except nash.NoEquilibriumFound as failure:
            outcomes.append((failure.candidate, "*"))

    simulate = best_seconds(partial(game.simulate, profile, rng=0), repeats=2)
    game.payoffs(profile, runs=2, rng=0)
    payoffs = usual_seconds(partial(game.payoffs, profile, rng=0))
    solving = usual_seconds(solve)
    found, mark = outcomes[0]
    check = usual_seconds(partial(game.check, found, rng=1))
    row(name, 1000 * simulate, 1000 * payoffs, 1000 * check, figure(1000 * solving) + mark)


def content_games(producers, horizon, users, dimensions):
    market = inputs.content_market(producers, horizon, users, dimensions)
    line, rate = inputs.content_market(producers, horizon), 0.7 / np.sqrt(horizon)
    threshold = 0.8 * content.bounds.break_even_threshold(line)
    yield "LinHedge", market, content.LinHedge(rate, 0.15)
    yield "LinEXP3", market, content.LinEXP3(rate / 3, 0.15)
    yield "PunishHedge", line, content.PunishHedge(threshold, rate, 0.15)
    yield "PunishLinDirectionHedge", market, content.PunishLinDirectionHedge(threshold, market.mean_user, rate, 0.15)
    yield "PunishUserUtility", market, content.PunishUserUtility(content.optimal_criteria(market).scaled(0.02))
    yield "SpotCheck", line, content.SpotCheck(threshold / 2, 0.08)
    yield "EvidenceScreen", line, content.EvidenceScreen(threshold, 0.08, 0.1)


def own_content_games(horizon, plain):
    market = inputs.content_market(2, horizon, users=3, dimensions=2)
    if plain:
        yield "full, plain", market, inputs.Forgetful()
        yield "bandit, plain", market, inputs.Popular()
    yield "full, compiled", market, inputs.CompiledForgetful()
    yield "bandit, compiled", market, inputs.CompiledPopular()


def clicks_games(arms, horizon):
    market = inputs.clicks_market(arms, horizon)
    yield "UCB", market, clicks.UCB()
    yield "UCBS", market, clicks.UCBS()
    yield "LikelihoodScreening", market, clicks.LikelihoodScreening()
    yield "UtilityOracle", market, clicks.UtilityOracle()
    yield "ValueOracle", market, clicks.ValueOracle()
    yield "own, compiled", market, inputs.CompiledFined()
    if horizon <= 2000:  # longer games take many minutes in plain Python
        yield "own, plain", market, inputs.Fined()


def compile_solvers():
    for _, market, algorithm in content_games(2, 9, 2, 2):
        with suppress(nash.NoEquilibriumFound):
            content.Game(market, algorithm).solve(runs=20, rng=0)


def main():
    compile_solvers()
    tables = {
        "P = 2, T = 12": content_games(2, 12, users=3, dimensions=2),
        "P = 5, T = 200": content_games(5, 200, users=30, dimensions=3),
        "own, T = 12": own_content_games(12, plain=True),
        "own, T = 60": own_content_games(60, plain=False),
        "K = 2, T = 700": clicks_games(2, 700),
        "K = 4, T = 50,000": clicks_games(4, 50_000),
    }
    for title, games in tables.items():
        heading(title, "simulate", "payoffs", "check", "solve")
        for name, market, rule in games:
            if isinstance(market, content.Market):
                measure(name, content.Game(market, rule), inputs.any_profile(market))
            else:
                measure(name, clicks.Game(market, rule), market.targets)


if __name__ == "__main__":
    main()
