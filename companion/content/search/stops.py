"""Best responses under punishment: comply as cheaply as possible for some rounds, then give up."""

import numpy as np

from companion.content.market import Market
from companion.content.search.problem import Deviation, Findings, Problem
from companion.estimate import Array


def best_stops(problem: Problem, cheapest: Array) -> Findings:
    """The exact best response when doing more than the least that complies never pays."""
    market = problem.market
    compliant = np.tile(cheapest, (market.horizon, 1))
    cost, shares = float(market.cost(cheapest)), problem.shares(compliant).tolist()
    values, worth_staying = [0.0] * (market.horizon + 1), np.zeros(market.horizon, bool)
    for round in reversed(range(market.horizon)):
        staying = market.discount * values[round + 1] - cost
        values[round], worth_staying[round] = shares[round] + max(staying, 0), staying > 0

    def plan(first: int) -> Deviation:
        last = first + worth_staying[first:].argmin()
        return Deviation(first, compliant * (np.arange(market.horizon) < last)[:, None])

    # A producer who is out has no share, and can at best make nothing.
    still_in = np.array([problem.shares(own) > 0 for own in problem.support])
    shortfalls = still_in * values[:-1] - [problem.values(own) for own in problem.support]
    worst = int(shortfalls.max(axis=0).argmax())
    deviations = [plan(0), plan(worst), Deviation(worst, np.zeros_like(compliant))]
    return Findings(deviations, "proof", values[0], shortfalls)


def staying(market: Market, content: Array) -> Array:
    """The profile that makes `content` until the last round, in which nothing is left to earn."""
    return content * (np.arange(market.horizon) < market.horizon - 1)[:, None]
