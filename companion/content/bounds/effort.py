"""How much one post can change, and how little effort that leaves. Arrays have one entry a round."""

import numpy as np
from numpy.typing import ArrayLike

from companion import require
from companion.content.game import Game
from companion.content.market import Market
from companion.content.play.rounds import earlier_totals
from companion.content.rules import hedge_proof
from companion.content.rules.exp3 import LinEXP3
from companion.content.rules.hedge import ExponentialWeights, LinHedge
from companion.content.rules.punishment import PunishHedge, PunishLinDirectionHedge
from companion.content.unequal import cheapest_cost, require_equal_costs
from companion.estimate import Array
from companion.learning import exponential_weights

__all__ = [
    "any_effort",
    "certified",
    "exp3_effort",
    "exp3_influence",
    "first_order_rate",
    "hedge_effort",
    "hedge_influence",
    "rates_ahead",
    "sharp_hedge_effort",
    "sharp_softmax_change",
    "softmax_change",
    "symmetric_candidate",
    "zero_effort_rate",
]


@require.takes(Market)
def any_effort(market: Market) -> float:
    """Lemma 15: the most effort that a best response spends in any round, under any algorithm.

    Args:
        market: Only its discount β and its cost matter. If costs differ the cheapest counts, so the bound covers all.

    Returns:
        The effort whose cost is β / (1 - β), which is all that later rounds can pay.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> round(content.bounds.any_effort(market), 3)
        3.0
    """
    return cheapest_cost(market).effort_worth(market.discount / (1 - market.discount))


def softmax_change(first: ArrayLike, second: ArrayLike, producer: int = 0) -> float:
    """Lemma 13: by how much a producer's softmax weight at scores `first` can exceed that at `second`.

    Args:
        first: One score a producer, none negative, shaped (producers,).
        second: Other scores, of the same kind and shape.
        producer: Whose weight is compared, counted from 0.

    Returns:
        An upper bound on the first weight less the second.

    Example:
        >>> from companion import content
        >>> round(content.bounds.softmax_change([0.2, 0], [0, 0]), 3)
        0.2
    """
    own, lead, rivals_then = _softmax_terms(first, second, producer, low=0)
    return min(abs(lead), own + rivals_then)


def sharp_softmax_change(first: ArrayLike, second: ArrayLike, producer: int = 0) -> float:
    """Lemma 13 with the best constant, ¼, and for scores of any sign. Not in the paper.

    Args:
        first: One score a producer, shaped (producers,).
        second: Other scores, of the same shape.
        producer: Whose weight is compared, counted from 0.

    Returns:
        An upper bound on the weight at `first` less the weight at `second`.

    Example:
        >>> from companion import content
        >>> round(content.bounds.sharp_softmax_change([0.2, 0], [0, 0]), 3)
        0.05
    """
    return max(_softmax_terms(first, second, producer, low=-np.inf)[1], 0) / 4


@require.takes(Game)
def hedge_influence(game: Game, strategy: ArrayLike, other: ArrayLike) -> Array:
    """Lemma 3(1), and Lemma 16 while the producer is in: how much more share `strategy` can win than `other`.

    Args:
        game: A game under `LinHedge`, `PunishHedge` or `PunishLinDirectionHedge`.
        strategy: One producer's posts, shaped (horizon, dimensions).
        other: The posts to compare them with, of the same shape.

    Returns:
        One bound a round, shaped (horizon,).

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> content.bounds.hedge_influence(game, [[1], [0], [0]], [[0], [0], [0]]).round(3)
        array([0.  , 0.09, 0.09])
    """
    rates, exploration = _settings(game, LinHedge, PunishHedge, PunishLinDirectionHedge)
    distances = np.linalg.norm(_strategy(game, "strategy", strategy) - _strategy(game, "other", other), axis=1)
    return (1 - exploration) * rates * earlier_totals(distances)


@require.takes(Game)
def exp3_influence(game: Game, profile: ArrayLike, producer: int, other: ArrayLike) -> Array:
    """Lemma 3(2): how much more share a producer wins in `profile` than with strategy `other`.

    It holds for estimates that are never negative, as the tabular ones are. The linear ones can break it.

    Args:
        game: A game under `LinEXP3`.
        profile: Everyone's posts, shaped (producers, horizon, dimensions).
        producer: Whose share is compared, counted from 0.
        other: That producer's other posts, shaped (horizon, dimensions).

    Returns:
        One bound a round, shaped (horizon,).

    Example:
        >>> import numpy as np
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinEXP3(0.1, exploration=0.1))
        >>> content.bounds.exp3_influence(game, np.ones(market.shape), 0, [[0], [1], [1]]).round(3)
        array([0.  , 0.18, 0.36])
    """
    rates, exploration = _settings(game, LinEXP3)
    content = require.array("profile", profile, game.market.shape, "(producers, horizon, dimensions)")
    own = content[require.count("producer", producer, 0, len(content) - 1)]
    parted = np.logical_or.accumulate((own != _strategy(game, "other", other)).any(axis=1))
    return (1 - exploration) * rates * earlier_totals(parted * np.linalg.norm(content, axis=2).sum(axis=0))


@require.takes(Game)
def rates_ahead(game: Game) -> Array:
    """H_s: the discounted sum of the learning rates after each round.

    Args:
        game: A game under `LinHedge`, `LinEXP3`, `PunishHedge` or `PunishLinDirectionHedge`.

    Returns:
        One sum a round, shaped (horizon,). The last is 0.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> content.bounds.rates_ahead(game).round(3)
        array([0.171, 0.09 , 0.   ])
    """
    return game.market.later_values(_settings(game, LinHedge, LinEXP3, PunishHedge, PunishLinDirectionHedge)[0])


@require.takes(Game)
def hedge_effort(game: Game) -> Array:
    """Theorem 1: the most effort that any equilibrium under LinHedge spends.

    Args:
        game: A game under `LinHedge`, with rates that never rise. If costs differ the cheapest counts.

    Returns:
        One bound a round, shaped (horizon,).

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> content.bounds.hedge_effort(game).round(3)
        array([0.154, 0.081, 0.   ])
    """
    market, (rates, exploration) = game.market, _settings(game, LinHedge)
    rounds_left = np.arange(market.horizon)[::-1]
    with np.errstate(under="ignore"):
        annuity = market.discount * (1 - market.discount**rounds_left) / (1 - market.discount)
    benefit = _next_rates(rates) * (1 - exploration) * annuity
    # The effort whose average cost equals the benefit. Its marginal cost is c times that.
    return cheapest_cost(market).effort_at_slope(market.cost_exponent * benefit)


@require.takes(Game)
def sharp_hedge_effort(game: Game) -> Array:
    """Theorem 1 with the best constant, which two producers attain; for any schedule. Not in the paper.

    Args:
        game: A game under `LinHedge`. If costs differ the cheapest counts.

    Returns:
        One bound on effort a round, shaped (horizon,).

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> content.bounds.sharp_hedge_effort(game).round(3)
        array([0.019, 0.01 , 0.   ])
    """
    market, (_, exploration) = game.market, _settings(game, LinHedge)
    return cheapest_cost(market).effort_at_slope((1 - exploration) * market.agreement * rates_ahead(game) / 4)


@require.takes(Game)
def exp3_effort(game: Game) -> Array:
    """Theorem 2: the most effort that any equilibrium under LinEXP3 spends.

    With the linear estimator and users who span r > 4 dimensions, the rate counts √r / 2 times.

    Args:
        game: A game under `LinEXP3`, with rates that never rise. If costs differ the cheapest counts.

    Returns:
        One bound a round, shaped (horizon,).

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinEXP3(0.1, exploration=0.1))
        >>> content.bounds.exp3_effort(game).round(3)
        array([1.167, 0.697, 0.   ])
    """
    market, (rates, exploration) = game.market, _settings(game, LinEXP3)
    assert isinstance(game.algorithm, LinEXP3)
    rank = np.linalg.matrix_rank(market.second_moment) if game.algorithm.estimator == "linear" else 1
    # The theorem's long fraction is the sum of k β^k over the rounds left, which is accurate for β near 1 too.
    waits = np.cumsum(np.arange(market.horizon) * market.discounts)[::-1]
    cost = max(np.sqrt(rank) / 2, 1) * _next_rates(rates) * market.producers * (1 - exploration) * waits
    return cheapest_cost(market).effort_worth(cost * any_effort(market))


@require.takes(Game)
def symmetric_candidate(game: Game) -> Array:
    """The only profile that can be a symmetric pure equilibrium under LinHedge. It need not be one.

    Args:
        game: A game under `LinHedge`, with equal costs.

    Returns:
        A profile in which all producers post alike, shaped (producers, horizon, dimensions).

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> content.bounds.symmetric_candidate(game)[0, :, 0].round(3)
        array([0.019, 0.01 , 0.   ])
    """
    require_equal_costs(game.market, "the symmetric candidate")
    return hedge_proof.candidate(game.market, *_settings(game, LinHedge))


@require.takes(Game)
def certified(game: Game) -> bool:
    """Whether a sufficient condition proves `symmetric_candidate` an equilibrium. False proves nothing.

    Args:
        game: A game under `LinHedge`, with equal costs.

    Returns:
        True if the candidate is proved to be an equilibrium.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
        >>> game = content.Game(market, content.LinHedge(0.1, exploration=0.1))
        >>> bool(content.bounds.certified(game))
        True
    """
    require_equal_costs(game.market, "the certificate")
    return hedge_proof.certifies(game.market, *_settings(game, LinHedge))


@require.takes(Market)
def first_order_rate(market: Market, exploration: float) -> float:
    """Proposition 23's threshold: with linear cost, the constant rate above which a little effort pays.

    Args:
        market: Its cost is taken to be linear, whatever its `cost_exponent`. If costs differ the cheapest counts.
        exploration: LinHedge's chance of a uniform recommendation, in [0, 1].

    Returns:
        A learning rate. It is infinite if effort pays at no rate.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=3, horizon=10, discount=0.9, cost_exponent=1)
        >>> round(content.bounds.first_order_rate(market, exploration=0.1), 3)
        0.907
    """
    return _rate_at_slope(market, exploration, (market.producers - 1) / market.producers**2)


@require.takes(Market)
def zero_effort_rate(market: Market, exploration: float) -> float:
    """With linear cost, the constant rate up to which zero effort is an equilibrium; sharp in one dimension.

    Args:
        market: Its cost is taken to be linear, whatever its `cost_exponent`. If costs differ the cheapest counts.
        exploration: LinHedge's chance of a uniform recommendation, in [0, 1].

    Returns:
        A learning rate, at most `first_order_rate`. It is infinite if effort pays at no rate.

    Example:
        >>> from companion import content
        >>> market = content.Market([[1]], producers=3, horizon=10, discount=0.9, cost_exponent=1)
        >>> round(content.bounds.zero_effort_rate(market, exploration=0.1), 3)
        0.83
    """
    return _rate_at_slope(market, exploration, hedge_proof.steepest_chord(market.producers))


def _rate_at_slope(market: Market, exploration: float, slope: float) -> float:
    unit_rate = Game(market, LinHedge(1.0, exploration))
    benefit = (1 - exploration) * slope * market.agreement * rates_ahead(unit_rate)[0]
    return float(cheapest_cost(market).common_scale / benefit) if benefit else np.inf


def _settings(game: Game, *kinds: type) -> tuple[Array, float]:
    algorithm = game.algorithm
    require.built_in("the game's algorithm", algorithm, kinds)
    assert isinstance(algorithm, ExponentialWeights)
    return algorithm.rates(game.market.horizon), algorithm.exploration


def _next_rates(rates: Array) -> Array:
    if (np.diff(rates) > 0).any():
        require.refuse("learning_rate", rates.tolist(), "non-increasing for this theorem")
    return np.append(rates[1:], 0)


def _strategy(game: Game, name: str, strategy: ArrayLike) -> Array:
    return require.array(name, strategy, game.market.shape[1:], "(horizon, dimensions)")


def _softmax_terms(first: ArrayLike, second: ArrayLike, producer: int, low: float) -> tuple[float, float, float]:
    """The producer's first score, their change of lead, and the rivals' mean second score."""
    ones = require.array("first", first, (None,), "(producers,)", low)
    twos = require.array("second", second, ones.shape, "(producers,)", low)
    rivals = np.arange(len(ones)) != require.count("producer", producer, 0, len(ones) - 1)
    weights = exponential_weights(twos[rivals], 1.0) if rivals.any() else np.zeros(0)
    lead = ones[producer] - twos[producer] - weights @ (ones - twos)[rivals]
    return float(ones[producer]), float(lead), float(weights @ twos[rivals])
