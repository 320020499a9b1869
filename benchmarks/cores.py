"""Seconds on the clock for the same simulation on one core and on all, in both games. It needs an idle machine."""

import os
from time import perf_counter

import numpy as np

from benchmarks import inputs
from benchmarks.timing import heading, row
from companion import clicks, content, cores


class CompiledEXP3(content.LinEXP3):
    """A subclass gets no shortcut, so it takes the loop that runs users' algorithms."""


class PlainEXP3(content.LinEXP3):
    compiled = False


def jobs():
    arms = clicks.Market([0.8, 0.7, 0.65, 0.5], 20_000, clicks.Quadratic(4))
    producers = content.Market([[1, 0], [0.6, 0.8]], producers=5, horizon=500, discount=0.9, cost_exponent=2)
    posts = np.full(producers.shape, 0.2)

    def clicked(mechanism, runs):
        return lambda: clicks.Game(arms, mechanism).payoffs(arms.targets, runs=runs, rng=0).mean

    def shown(algorithm, runs):
        return lambda: content.Game(producers, algorithm(0.1, 0.1)).payoffs(posts, runs=runs, rng=0).mean

    return {
        "arms, shortcut": clicked(clicks.LikelihoodScreening(), 10_000),
        "arms, compiled": clicked(inputs.CompiledFined(), 5000),
        "arms, plain": clicked(inputs.Fined(), 32),
        "arms, a solve": lambda: clicks.Game(arms, clicks.UCBS()).solve(rng=0).profile,
        "arms, your own solve": lambda: (
            clicks.Game(inputs.clicks_market(4, 50_000), inputs.CompiledFined()).solve(rng=0).profile
        ),
        "producers, shortcut": shown(content.LinEXP3, 100_000),
        "producers, compiled": shown(CompiledEXP3, 10_000),
        "producers, plain": shown(PlainEXP3, 512),
    }


def timed(job):
    """The better of two calls, which leaves out compiling and starting processes; and the result."""
    seconds = []
    for _ in range(2):
        began = perf_counter()
        result = job()
        seconds.append(perf_counter() - began)
    return min(seconds), result


def main():
    os.environ.pop("OMP_NUM_THREADS", None)  # the other benchmarks keep to one core
    heading("seconds", "one core", f"{cores.available()} cores", "ratio")
    for name, job in jobs().items():
        with cores.at_most(1):
            alone, expected = timed(job)
        together, found = timed(job)
        np.testing.assert_array_equal(found, expected)
        row(name, alone, together, alone / together)


if __name__ == "__main__":
    main()
