"""Rules with jumps and flat regions, each with a false equilibrium and a plan that beats it.

Every function in `FRESH` returns `(game, profile, player, plan)`. No small step from the profile pays, but `player`
gains by switching to `plan`.
"""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from companion import content, learning


def shares(weights):
    """Chances in proportion to the weights, or nobody if all are zero."""
    total = weights.sum()
    return weights / total if total > 0 else np.zeros(len(weights))


def steady(market, post):
    """Everyone makes the same post in every round but the last."""
    profile = np.zeros(market.shape)
    profile[:, :-1] = post
    return profile


@dataclass(frozen=True)
class StreakBadge(content.Algorithm):
    """Acceptable posts share the feed, and four strong ones in a row triple a producer's weight for eight rounds."""

    acceptable: float = 0.3
    strong: float = 0.63
    length: int = 4
    lasts: int = 8

    def start(self, market):
        return self, *np.zeros((3, market.producers))

    @staticmethod
    def choose(state, round, user):
        rule, last, _, expires = state
        return shares((last >= rule.acceptable) * np.where(round < expires, 3.0, 1.0))

    @staticmethod
    def observe(state, round, posts):
        rule, last, streak, expires = state
        last[:] = posts[:, 0]
        streak[:] = (streak + 1) * (last >= rule.strong)
        expires[streak >= rule.length] = round + 1 + rule.lasts


def streak_badge():
    market = content.Market([[1]], producers=3, horizon=14, discount=0.92, cost_exponent=2)
    profile = steady(market, 0.3)
    plan = profile[1].copy()
    plan[:4] = 0.63
    return content.Game(market, StreakBadge()), profile, 1, plan


class Certification(content.Algorithm):
    """A softmax feed, with 30% of traffic reserved for those who pass all three scheduled audits."""

    def start(self, market):
        return {"last": np.zeros(market.producers), "passed": np.zeros(market.producers)}

    @staticmethod
    def choose(state, round, user):
        return 0.7 * learning.exponential_weights(state["last"], 2.0) + 0.3 * shares(state["passed"] == 3)

    @staticmethod
    def observe(state, round, posts):
        state["last"][:] = posts[:, 0]
        if round in (2, 6, 11):
            state["passed"] += posts[:, 0] >= 0.84


def certification():
    market = content.Market([[1]], producers=2, horizon=20, discount=0.95, cost_exponent=2)
    profile = steady(market, market.effort_for(0.95 * 0.7 * 2 / 4))
    plan = profile[0].copy()
    plan[[2, 6, 11]] = 0.84
    return content.Game(market, Certification()), profile, 0, plan


class HouseStyle(content.Algorithm):
    """A shelf for producers whose last three posts were all good, but not so catchy as to count as clickbait."""

    def __init__(self, floor, target, slack):
        self.floor, self.target, self.slack = floor, target, slack

    def start(self, market):
        return np.zeros((3, market.producers)), market.mean_direction, self.floor, self.target, self.slack

    @staticmethod
    def choose(state, round, user):
        recent, _, floor, target, slack = state
        on_style = (np.abs(recent - target) <= slack).all(axis=0)
        return 0.6 * shares(recent[(round - 1) % 3] >= floor) + 0.4 * shares(on_style)

    @staticmethod
    def observe(state, round, posts):
        state[0][round % 3] = posts @ state[1]


def house_style():
    market = content.Market([[3, 4]], producers=4, horizon=8, discount=0.9, cost_exponent=3)
    profile = steady(market, (0.35 + 1e-10) * market.mean_direction)
    plan = steady(market, 0.6401 * market.mean_direction)[3]
    return content.Game(market, HouseStyle(0.35, 0.66, 0.02)), profile, 3, plan


@dataclass(frozen=True)
class PartnerProgramme(content.Algorithm):
    """Those whose running total meets a quota by mid-season get four times the weight in the second half."""

    quota_per_round: float

    def start(self, market):
        deadline = market.horizon // 2
        return np.zeros(market.producers), deadline, self.quota_per_round * deadline

    @staticmethod
    def choose(state, round, user):
        totals, deadline, quota = state
        return shares(1.0 + 3.0 * (round >= deadline) * (totals >= quota))

    @staticmethod
    def observe(state, round, posts):
        totals, deadline, _ = state
        if round < deadline:
            totals += posts[:, 0]


def partner_programme():
    market = content.Market([[1]], producers=2, horizon=24, discount=0.9, cost_exponent=2)
    plan = np.zeros((24, 1))
    plan[:12, 0] = 3.661 * shares(1 / market.discounts[:12])
    return content.Game(market, PartnerProgramme(0.305)), np.zeros(market.shape), 0, plan


class Campaign(NamedTuple):
    relevance: np.ndarray
    delivered: np.ndarray
    audience: np.ndarray
    brief: np.ndarray


@dataclass(frozen=True)
class SponsoredBrief(content.Algorithm):
    """A sponsor's slot goes to those who post close to its brief in both rounds of the campaign."""

    brief: tuple

    def start(self, market):
        brief = np.array(self.brief) / np.linalg.norm(self.brief)
        return Campaign(np.zeros(market.producers), np.zeros(market.producers), market.mean_direction, brief)

    @staticmethod
    def choose(state, round, user):
        return 0.75 * shares(state.relevance >= 0.3) + 0.25 * shares(state.delivered == 2)

    @staticmethod
    def observe(state, round, posts):
        state.relevance[:] = posts @ state.audience
        if 3 <= round <= 4:
            size = np.linalg.norm(posts, axis=1)
            state.delivered[(size >= 0.73) & (posts @ state.brief >= 0.98 * size)] += 1


def sponsored_brief():
    market = content.Market([[2, 1, 0, 0], [1, 2, 1, 0]], producers=3, horizon=15, discount=0.9, cost_exponent=2)
    profile = steady(market, (0.3 + 1e-10) * market.mean_direction)
    plan = profile[2].copy()
    plan[3:5] = 0.731 * np.array([0, 1, 2, 3]) / np.sqrt(14)
    return content.Game(market, SponsoredBrief((0, 1, 2, 3))), profile, 2, plan


class AllRounder(content.Algorithm):
    """Users see those who last suited them, and suiting every taste twice running multiplies one's weight."""

    bar = 0.45
    boost = 3.5

    def start(self, market):
        suited = np.zeros((2, market.producers, len(market.users)), dtype=bool)
        return SimpleNamespace(suited=suited, users=market.users, bar=self.bar, boost=self.boost)

    @staticmethod
    def choose(state, round, user):
        return shares(state.suited[0, :, user] * np.where(state.suited.all(axis=(0, 2)), state.boost, 1.0))

    @staticmethod
    def observe(state, round, posts):
        state.suited[1] = state.suited[0]
        state.suited[0] = posts @ state.users.T >= state.bar


def all_rounder():
    market = content.Market(np.eye(3), producers=3, horizon=5, discount=0.9, cost_exponent=2)
    profile = steady(market, 0.45 * np.eye(3)[:, None, :])
    return content.Game(market, AllRounder()), profile, 1, steady(market, 0.45)[1]


@dataclass(frozen=True)
class TitleHolder(content.Algorithm):
    """The top slot changes hands only when a challenger beats every rival by a margin three rounds running."""

    margin: float

    def start(self, market):
        return np.zeros(market.producers), np.zeros(market.producers), np.zeros(1, dtype=int), self.margin

    @staticmethod
    def choose(state, round, user):
        last, _, holder, _ = state
        slots = np.full(len(last), 0.45 / (len(last) - 1))
        slots[holder[0]] = 0.55
        return slots * (last >= 0.25)

    @staticmethod
    def observe(state, round, posts):
        last, wins, holder, margin = state
        last[:] = posts[:, 0]
        for producer in range(len(last)):
            ahead = last[producer] - np.delete(last, producer).max() >= margin
            wins[producer] = wins[producer] + 1 if ahead else 0
            if wins[producer] >= 3:
                holder[0] = producer


def title_holder():
    market = content.Market([[1]], producers=3, horizon=16, discount=0.9, cost_exponent=1.5)
    profile = steady(market, 0.25)
    plan = profile[2].copy()
    plan[:3] = 0.831
    return content.Game(market, TitleHolder(0.58)), profile, 2, plan


class StickyTiers(content.Algorithm):
    """Bronze, silver and gold by a moving average, where gold is harder to reach than to keep."""

    def start(self, market):
        return np.full(market.producers, 0.4), np.zeros(market.producers, dtype=bool)

    @staticmethod
    def choose(state, round, user):
        rating, gold = state
        return np.where(gold, 1.0, np.where(rating >= 0.4, 0.6, 0.1)) / len(rating)

    @staticmethod
    def observe(state, round, posts):
        rating, gold = state
        rating += 0.3 * (posts[:, 0] - rating)
        gold[:] = rating >= np.where(gold, 0.5, 0.7)


def sticky_tiers():
    market = content.Market([[1]], producers=2, horizon=25, discount=0.95, cost_exponent=2)
    plan = steady(market, 0.501)[0]
    climb = (0.7 * 0.95) ** np.arange(2, -1, -1)
    plan[:3, 0] = climb * (0.701 - 0.4 * 0.7**3) / (0.3 * climb @ 0.7 ** np.arange(2, -1, -1))
    plan[3] = 0.035
    return content.Game(market, StickyTiers()), steady(market, 0.4), 0, plan


@dataclass(frozen=True)
class Redemption(content.Algorithm):
    """Each weak post is a strike that cuts reach, the third bans, and a standout post clears an unbanned record."""

    weak: float
    standout: float

    def start(self, market):
        return np.zeros(market.producers, dtype=int), np.array([1, 0.8, 0.6, 0]), (self.weak, self.standout)

    @staticmethod
    def choose(state, round, user):
        strikes, reach, _ = state
        return reach[strikes] / len(strikes)

    @staticmethod
    def observe(state, round, posts):
        strikes, _, (weak, standout) = state
        for producer, quality in enumerate(posts[:, 0]):
            if strikes[producer] == 3:
                continue
            if quality < weak:
                strikes[producer] += 1
            elif quality >= standout:
                strikes[producer] = 0


def redemption():
    market = content.Market([[1]], producers=2, horizon=12, discount=0.95, cost_exponent=2)
    profile = np.zeros(market.shape)
    profile[:, :9] = 0.5
    plan = np.zeros((12, 1))
    plan[[2, 5, 8]] = 0.68
    return content.Game(market, Redemption(weak=0.5, standout=0.68)), profile, 1, plan


@dataclass(frozen=True)
class Comeback(content.Algorithm):
    """A big post after two quiet rounds is pushed to users for a round, and then the push cools down."""

    quiet: float = 0.05
    big: float = 0.76
    cool_down: int = 5

    def start(self, market):
        last, silence = np.zeros((2, market.producers))
        return last, silence, np.full(market.producers, -np.inf), self

    @staticmethod
    def choose(state, round, user):
        last, _, pushed, _ = state
        return 0.6 * learning.exponential_weights(last, 3.0) + 0.4 * shares(pushed == round - 1)

    @staticmethod
    def observe(state, round, posts):
        last, silence, pushed, rule = state
        last[:] = posts[:, 0]
        pushed[(last >= rule.big) & (silence >= 2) & (round - pushed >= rule.cool_down)] = round
        silence[:] = np.where(last <= rule.quiet, silence + 1, 0)


def comeback():
    market = content.Market([[1]], producers=3, horizon=19, discount=0.93, cost_exponent=2)
    profile = steady(market, market.effort_for(0.93 * 0.6 * 3 * 2 / 9))
    plan = profile[0].copy()
    for first in (0, 5, 10, 15):
        plan[first : first + 3, 0] = 0.05, 0.05, 0.76
    return content.Game(market, Comeback()), profile, 0, plan


class FullCatalogue(content.Algorithm):
    """A focused post is filed under its topic, and a catalogue that covers every topic gets nine times the weight."""

    def start(self, market):
        return (np.zeros((market.producers, market.dimensions), dtype=bool),)

    @staticmethod
    def choose(state, round, user):
        return shares(1.0 + 8.0 * state[0].all(axis=1))

    @staticmethod
    def observe(state, round, posts):
        state[0][(posts >= 0.4) & (posts >= 0.8 * posts.sum(axis=1, keepdims=True))] = True


def full_catalogue():
    market = content.Market(np.eye(5), producers=2, horizon=12, discount=0.95, cost_exponent=1)
    return content.Game(market, FullCatalogue()), np.zeros(market.shape), 1, 0.4 * np.eye(12, 5)


@dataclass(frozen=True)
class SomethingDifferent(content.Algorithm):
    """A discovery slot for relevant posts that are unlike every rival's."""

    relevant: float
    similar: float

    def start(self, market):
        return np.zeros((market.producers, market.dimensions)), market.users, self.relevant, self.similar

    @staticmethod
    def choose(state, round, user):
        latest, users, relevant, similar = state
        eligible = latest @ users[user] >= relevant
        unit = latest / np.maximum(np.linalg.norm(latest, axis=1, keepdims=True), 1e-12)
        cosines = unit @ unit.T
        np.fill_diagonal(cosines, 0)
        return 0.6 * shares(eligible) + 0.4 * shares(eligible & (cosines.max(axis=1) <= similar))

    @staticmethod
    def observe(state, round, posts):
        state[0][:] = posts


def something_different():
    market = content.Market([[3, 2, 1]], producers=4, horizon=3, discount=0.9, cost_exponent=2.5)
    profile = steady(market, (0.3 + 1e-10) * market.mean_direction)
    angle = np.array([0, 0.4, 1])
    plan = steady(market, 0.301 * angle / (angle @ market.mean_direction))[0]
    return content.Game(market, SomethingDifferent(relevant=0.3, similar=0.45)), profile, 0, plan


class RisingStar(content.Algorithm):
    """Improving clearly on one's previous post four times in a row earns a lasting boost."""

    STEP = 0.12

    def start(self, market):
        return np.zeros(market.producers), np.zeros(market.producers), np.ones(market.producers)

    @staticmethod
    def choose(state, round, user):
        last, _, weight = state
        return shares(weight * (last >= 0.2))

    @staticmethod
    def observe(state, round, posts):
        last, rises, weight = state
        if round > 0:
            rises[:] = np.where(posts[:, 0] - last >= RisingStar.STEP, rises + 1, 0)
        weight[rises >= 4] = 6
        last[:] = posts[:, 0]


def rising_star():
    market = content.Market([[1]], producers=2, horizon=10, discount=0.85, cost_exponent=2)
    profile = steady(market, 0.2)
    plan = profile[0].copy()
    plan[:5, 0] += 0.1201 * np.arange(5)
    return content.Game(market, RisingStar()), profile, 0, plan


@dataclass(frozen=True)
class Probation(content.Algorithm):
    """Bandit: after taking turns, those who delighted on all three trials are favoured, and one bad reward bans."""

    bad: float = 0.25
    delight: float = 0.82

    def start(self, market):
        return np.ones(market.producers), np.zeros(market.producers), self.bad, self.delight

    @staticmethod
    def choose(state, round, user):
        allowed, delights, _, _ = state
        if round < 3 * len(allowed):
            return allowed * (np.arange(len(allowed)) == round % len(allowed))
        return shares(allowed * np.where(delights == 3, 5.0, 1.0))

    @staticmethod
    def update(state, round, user, producer, chance, reward):
        allowed, delights, bad, delight = state
        if reward < bad:
            allowed[producer] = 0
        elif reward >= delight and round < 3 * len(allowed):
            delights[producer] += 1


def probation():
    market = content.Market([[1]], producers=2, horizon=14, discount=0.95, cost_exponent=2)
    profile = steady(market, 0.25)
    profile[0, 1:6:2] = profile[1, 0:6:2] = 0
    plan = profile[1].copy()
    plan[1:6:2] = 0.821
    return content.Game(market, Probation()), profile, 1, plan


class Crossover(content.Algorithm):
    """Bandit: a noisy hit with each of two audiences during the launch makes a producer featured after it."""

    noise = 0.04

    def start(self, market):
        return np.zeros((market.producers, len(market.users)), dtype=bool), market.horizon // 3

    @staticmethod
    def choose(state, round, user):
        hits, launch = state
        return shares(1.0 + 19.0 * (round >= launch) * hits.all(axis=1))

    @staticmethod
    def update(state, round, user, producer, chance, reward):
        hits, launch = state
        if round < launch and reward > 0.52:
            hits[producer, user] = True


def crossover():
    market = content.Market([[1, 0.2], [0.2, 1]], producers=2, horizon=18, discount=0.97, cost_exponent=3)
    plan = np.zeros((18, 2))
    plan[:6] = 0.71 * market.mean_direction
    return content.Game(market, Crossover()), np.zeros(market.shape), 0, plan


class Badge(content.Algorithm):
    """A softmax on fading scores, with some traffic reserved for those whose posts so far have `earned` a badge."""

    def __init__(self, rate, reserved, earned):
        self.rate, self.reserved, self.earned = rate, reserved, earned

    def start(self, market):
        return self, market.users, np.zeros(market.shape), np.zeros(market.producers)

    @staticmethod
    def choose(state, round, user):
        rule, users, posts, badges = state
        scores = posts[:, :round] @ users[user] @ 0.5 ** np.arange(round)[::-1]
        return (1 - rule.reserved) * learning.exponential_weights(scores, rule.rate) + rule.reserved * shares(badges)

    @staticmethod
    def observe(state, round, made):
        rule, _, posts, badges = state
        posts[:, round] = made
        badges[rule.earned(posts[:, : round + 1])] = 1


def without_badges(market, rule):
    """The symmetric profile that meets the softmax's first-order conditions."""
    slope = (1 - rule.reserved) * rule.rate * (market.producers - 1) / market.producers**2 * market.agreement
    ahead = [market.discount * ((market.discount / 2) ** np.arange(left)).sum() for left in range(market.horizon)]
    plan = market.effort_for(slope * np.array(ahead[::-1]))[:, None] * market.mean_direction
    return np.tile(plan, (market.producers, 1, 1))


def ramp_from_nothing():
    market = content.Market([[1]], producers=3, horizon=9, discount=0.85, cost_exponent=1.5)
    rule = Badge(1.5, 0.1, lambda posts: (np.diff(posts[:, -4:, 0]) >= 0.15).sum(axis=1) == 3)
    profile = without_badges(market, rule)
    plan = profile[0].copy()
    plan[:4, 0] = 0.1501 * np.arange(4)
    return content.Game(market, rule), profile, 0, plan


def two_panels():
    market = content.Market(np.eye(2), producers=2, horizon=11, discount=0.95, cost_exponent=2.5)
    rule = Badge(1.0, 0.15, lambda posts: posts.shape[1] > 4 and np.minimum(posts[:, 1, 0], posts[:, 4, 1]) >= 0.7)
    profile = without_badges(market, rule)
    plan = profile[1].copy()
    plan[1], plan[4] = [0.7, 0.08], [0.08, 0.7]
    return content.Game(market, rule), profile, 1, plan


class Subscribers(content.Algorithm):
    """Each taste subscribes when a moving average reaches 0.6, and leaves when it falls below 0.25."""

    def start(self, market):
        shape = len(market.users), market.producers
        return np.zeros(shape), np.zeros(shape, bool), market.users

    @staticmethod
    def choose(state, round, user):
        return state[1][user] / state[1].shape[1]

    @staticmethod
    def observe(state, round, posts):
        average, subscribed, users = state
        average += 0.5 * (users @ posts.T - average)
        subscribed[:] = average >= np.where(subscribed, 0.25, 0.6)


def subscribers():
    market = content.Market(np.eye(2), [3, 1], producers=3, horizon=12, discount=0.9, cost_exponent=2)
    plan = np.zeros((12, 2))
    plan[:, 0] = [0.51, 0.9452, 0, 0.2001, *[0.2501] * 7, 0]
    return content.Game(market, Subscribers()), np.zeros(market.shape), 0, plan


FRESH = {
    "streak badge": streak_badge,
    "certification": certification,
    "house style": house_style,
    "partner programme": partner_programme,
    "sponsored brief": sponsored_brief,
    "all-rounder": all_rounder,
    "title holder": title_holder,
    "sticky tiers": sticky_tiers,
    "redemption": redemption,
    "comeback": comeback,
    "full catalogue": full_catalogue,
    "something different": something_different,
    "rising star": rising_star,
    "probation": probation,
    "crossover": crossover,
    "ramp from nothing": ramp_from_nothing,
    "two panels": two_panels,
    "subscribers": subscribers,
}
