"""The random games on which the mixed solver is measured. It is tuned on other seeds than `MEASURED`."""

from dataclasses import replace

import numpy as np

from companion import content

MEASURED = 20_270_104


def draw_market(
    rng: np.random.Generator, most_producers: int = 30, most_rounds: int = 12, most_tastes: int = 5
) -> content.Market:
    """2 to 30 producers, evenly on a log scale; 1 to 5 tastes; 2 to 12 rounds."""
    tastes = int(rng.integers(1, most_tastes + 1))
    dimensions = 1 if tastes == 1 else int(rng.integers(2, tastes + 1))
    return content.Market(
        rng.random((tastes, dimensions)) ** 3 + 1e-3,
        rng.random(tastes) + 0.2,
        producers=int(np.exp(rng.uniform(np.log(2), np.log(most_producers + 1)))),
        horizon=int(rng.integers(2, most_rounds + 1)),
        discount=round(rng.uniform(0.7, 0.95), 2),
        cost_exponent=rng.choice([1, 1.5, 2, 2, 2, 3]),
    )


def draw_rates(rng: np.random.Generator) -> tuple[float, float]:
    """A learning rate from 1 to 12, evenly on a log scale, and a chance of exploring."""
    return round(12 ** rng.random(), 2), rng.choice([0, 0.05, 0.1, 0.2])


def linhedge(rng: np.random.Generator) -> content.Game:
    return content.Game(draw_market(rng), content.LinHedge(*draw_rates(rng)))


def ranking(rng: np.random.Generator) -> content.Game:
    """Two or three levels of cost, or in one market of four a level for each producer; up to three places."""
    market = draw_market(rng)
    levels = market.producers if rng.random() < 0.25 else int(rng.integers(2, 4))
    scales = np.resize(4 ** rng.random(levels), market.producers).round(3)
    attention = np.sort(rng.random(int(rng.integers(1, 4))) + 0.2)[::-1]
    memory = [1, 1, round(rng.uniform(0.3, 0.95), 2), [1.0] * int(rng.integers(1, 5))][rng.integers(4)]
    rule = content.Ranking(*draw_rates(rng), memory=memory, slots=attention / attention.sum())
    return content.Game(replace(market, cost_scale=scales), rule)


def punishing(rng: np.random.Generator) -> content.Game:
    """The threshold is 0.2 to 1.3 times the effort at which all producers break even."""
    market = draw_market(rng, most_tastes=1 if rng.random() < 0.5 else 5)
    threshold = rng.uniform(0.2, 1.3) * content.bounds.break_even_threshold(market)
    if market.dimensions == 1:
        return content.Game(market, content.PunishHedge(threshold, *draw_rates(rng)))
    return content.Game(market, content.PunishLinDirectionHedge(threshold, market.mean_user, *draw_rates(rng)))
