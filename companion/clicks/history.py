"""What happened in simulated runs, and how it looked to a screen."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from companion import slips
from companion.clicks.market import Market
from companion.clicks.mechanism import NOBODY, Mechanism, Screen
from companion.clicks.play import loop
from companion.clicks.play.sampling import draw_rates
from companion.estimate import Array
from companion.learning import confidence_width
from companion.nash import MixedProfile
from companion.progress import progress


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Runs, round by round. All but `rates` are shaped (runs, horizon).

    Attributes:
        rates: The click rates played, shaped (runs, arms).
        arms: The arm shown, or `NOBODY`.
        clicks: Whether it was clicked.
        rewards: The reward that followed; 0 without a click.
        regret: The round's regret, u(s*, μ*) − u(sᵢ, μᵢ). Showing nothing has utility 0.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.75, 0.7], 1000, clicks.Quadratic(5))
        >>> played = clicks.Game(market, clicks.ValueOracle()).simulate([1, 1], runs=2, rng=0)
        >>> played.clicks.sum(axis=1)
        array([1000, 1000])
    """

    rates: Array
    arms: Any
    clicks: Any
    rewards: Array
    regret: Array

    def __repr__(self) -> str:
        return f"History(runs={len(self.arms)}, horizon={self.arms.shape[1]})"


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """One arm's record in one run, with one entry after each pull up to its removal.

    Attributes:
        rounds: When each pull happened, counted from 0.
        clicks: The clicks so far.
        rate: The share of pulls clicked.
        value: The mean reward, NaN before the first click.
        rate_interval: The height of the confidence box, shaped (2, pulls). Likelihood screening has no box of its
            own, and gets UCB-S's at the default setting.
        value_interval: Its width, likewise, within [0, 1].
        statistic: What the screen compares with `limit`. For the box it is how far `rate` lies outside the desired
            rates of the values in the interval, and is negative inside them.
        limit: The arm is removed once `statistic` exceeds this; infinite under UCB.
        removal: The round of its removal, counted from 0, or None.

    Example:
        >>> from companion import clicks
        >>> market = clicks.Market([0.3, 0.2], 1000, clicks.Quadratic(5))
        >>> game = clicks.Game(market, clicks.UCBS())
        >>> trace = game.trace(game.simulate([1, 0.22], rng=0), arm=0)
        >>> bool(trace.statistic[-1] > trace.limit[-1]), bool(trace.rounds[-1] == trace.removal)
        (True, True)
    """

    rounds: Any
    clicks: Array
    rate: Array
    value: Array
    rate_interval: Array
    value_interval: Array
    statistic: Array
    limit: Array
    removal: int | None

    @property
    def pulls(self) -> Any:
        """1, 2, 3 and so on."""
        return np.arange(1, len(self.rounds) + 1)

    def __repr__(self) -> str:
        return f"Trace(pulls={len(self.rounds)}, removal={self.removal})"


def simulate(
    market: Market, mechanism: Mechanism, profile: MixedProfile, runs: int, rng: np.random.Generator
) -> History:
    """Play the loop and keep everything."""
    rates, keys = draw_rates(profile, runs, rng), loop.stream_keys(market, runs, rng)
    shape = runs, market.horizon
    history = History(rates, np.full(shape, NOBODY), np.zeros(shape, bool), np.zeros(shape), np.empty(shape))
    for run in progress(range(runs), "runs"):
        log = history.arms[run], history.clicks[run], history.rewards[run]
        with slips.naming_bad_indices(mechanism):
            loop.run(market, mechanism, rates[run], keys[run], log)
        regrets = market.best_utility - np.append(market.utilities(rates[run]), 0)  # the last is NOBODY's
        regrets.take(history.arms[run], out=history.regret[run], mode="wrap")
    return history


def trace(screen: Screen, history: History, arm: int, run: int) -> Trace:
    """Put an arm's record through a screen's test after every pull."""
    rounds = np.flatnonzero(history.arms[run] == arm)
    pulls = np.arange(1.0, len(rounds) + 1)
    records = np.column_stack([pulls, history.clicks[run, rounds].cumsum(), history.rewards[run, rounds].cumsum()])
    statistic, limit, box_odds = screen(records)
    failed = np.flatnonzero(statistic > limit)
    kept = slice(failed[0] + 1 if len(failed) else None)
    pulls, clicks, rewards = records[kept].T
    value, sides = rewards / np.maximum(clicks, 1), np.array([[-1], [1]])
    value_width = np.where(clicks > 0, confidence_width(np.maximum(clicks, 1), box_odds), 1)
    return Trace(
        rounds=rounds[kept],
        clicks=clicks,
        rate=clicks / pulls,
        value=np.where(clicks > 0, value, np.nan),
        rate_interval=clicks / pulls + sides * confidence_width(pulls, box_odds),
        value_interval=np.clip(value + sides * value_width, 0, 1),
        statistic=statistic[kept],
        limit=limit[kept],
        removal=int(rounds[failed[0]]) if len(failed) else None,
    )
