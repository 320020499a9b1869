"""Good partitions of many users, by local search."""

from collections.abc import Iterator

import numpy as np

from companion.content.criteria.groups import LIMIT, Audience, Labels, Score
from companion.content.criteria.shares import user_batches
from companion.estimate import Array
from companion.progress import progress

MOST_GROUPS = 1000
SAMPLE = 5000  # users; a larger audience is searched through a sample
MOST_STARTS = 30
WORK = 200_000  # users × groups, summed over the starts


def good_partitions(audience: Audience, score: Score, groups: int, rng: np.random.Generator) -> list[Labels]:
    """Distinct local optima, the best first; just one if the audience had to be sampled."""
    groups = min(groups, MOST_GROUPS, len(audience.users))
    sample = _sample(audience, max(SAMPLE, 20 * groups), rng)
    starts = int(np.clip(WORK // (len(sample.users) * groups), 1, MOST_STARTS))
    found: dict[float, Labels] = {}
    for _ in progress(range(starts), "starts"):
        labels = choose(sample.users, _seeds(sample, groups, rng))
        for partition in _improve_and_merge(sample, score, labels, thorough=starts > 1):
            found[round(score.total(*sample.groups(partition)), 12)] = partition
    ranked = [found[worth] for worth in sorted(found, reverse=True)]
    if sample is audience:
        return ranked
    return [choose(audience.users, score.vectors(*sample.groups(ranked[0])))]


def choose(users: Array, vectors: Array) -> Labels:
    """Each user's favourite vector."""
    columns = vectors.T.astype(users.dtype)
    batches = user_batches(len(users), len(vectors))
    return np.concatenate([(users[batch] @ columns).argmax(axis=1) for batch in batches])


def lloyd(audience: Audience, score: Score, labels: Labels, steps: int) -> Labels:
    """Lloyd's iteration: each group gets its best content, then each user joins the group whose content it prefers."""
    for _ in range(steps):
        before, labels = labels, choose(audience.users, score.vectors(*audience.groups(labels)))
        if np.array_equal(before, labels):
            break
    return _renumbered(labels)


def _renumbered(labels: Labels) -> Labels:
    """The same groups, numbered without gaps."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def _sample(audience: Audience, size: int, rng: np.random.Generator) -> Audience:
    if len(audience.users) <= size:
        return audience
    drawn, times = np.unique(rng.choice(len(audience.users), size, p=audience.weights), return_counts=True)
    return Audience(audience.users[drawn].astype(np.float32), times / size)


def _seeds(audience: Audience, groups: int, rng: np.random.Generator) -> Array:
    """Greedy k-means++: of a few users drawn by their distance from the seeds so far, keep the most useful."""
    users, weights = audience
    seeds: list[int] = []
    distance = np.ones(len(users))
    while len(seeds) < groups and (far := weights * distance).any():
        drawn = rng.choice(len(users), 4 if seeds else 1, p=far / far.sum())
        distances = np.clip(1 - users[drawn] @ users.T, 0, distance)
        best = np.argmin(distances @ weights)
        seeds.append(drawn[best])
        distance = distances[best]
    return users[seeds]


def _improve_and_merge(audience: Audience, score: Score, labels: Labels, thorough: bool) -> Iterator[Labels]:
    """Improve a partition, merge the groups that lose least by it, and repeat down to one group."""
    labels = lloyd(audience, LIMIT, labels, steps=5)
    while True:
        labels = _move_users(audience, score, labels) if thorough else lloyd(audience, score, labels, steps=4)
        yield labels
        if score == LIMIT or not labels.any():  # with effort free, a merge never helps
            return
        for _ in range(1 + labels.max() // 10):
            labels = _merge(audience, score, labels)


def _merge(audience: Audience, score: Score, labels: Labels) -> Labels:
    """Join the two groups that lose least by it."""
    mass, moments = audience.groups(labels)
    products = moments @ moments.T
    squares = products.diagonal()
    own = score(mass, squares)
    fractions = score.matched_fractions(mass, moments)
    joined = score(mass + mass[:, None], squares + squares[:, None] + 2 * products)
    gains = np.maximum(fractions, fractions[:, None]) * joined - own * fractions - (own * fractions)[:, None]
    np.fill_diagonal(gains, -np.inf)
    kept, lost = np.unravel_index(gains.argmax(), gains.shape)
    return _renumbered(np.where(labels == lost, kept, labels))


def _move_users(audience: Audience, score: Score, labels: Labels, steps: int = 50) -> Labels:
    """Move users while the worth rises: all who would gain alone, else the better half of them, and so on."""
    users, weights = audience
    everyone, weight = np.arange(len(users)), weights[:, None]
    mass, moments = audience.groups(labels)
    for _ in range(steps):
        squares, products = np.square(moments).sum(axis=1), 2 * weight * (users @ moments.T)
        own, fractions = score(mass, squares), score.matched_fractions(mass, moments)
        left = score(mass[labels] - weights, squares[labels] - products[everyone, labels] + weights**2) - own[labels]
        joined = score(mass + weight, squares + products + weight**2) - own
        gains = fractions * joined + (fractions[labels] * left)[:, None]
        gains[everyone, labels] = 0
        targets, gain = gains.argmax(axis=1), gains.max(axis=1)
        movers = np.argsort(-gain)[: np.sum(gain > 1e-12)]
        while len(movers):
            trial = labels.copy()
            trial[movers] = targets[movers]
            mass, moments = audience.groups(trial)
            if score.total(mass, moments) > (fractions * own).sum():
                labels = trial
                break
            movers = movers[: len(movers) // 2]
        if not len(movers):
            break
    return _renumbered(labels)
