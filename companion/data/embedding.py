"""Turns ratings into non-negative tastes, by non-negative matrix factorisation."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from companion import require
from companion.data.ratings import RatingsWarning
from companion.estimate import Array, Seed
from companion.progress import progress

if TYPE_CHECKING:
    import pandas as pd

MOST_DIMENSIONS = 256
PASSES, SWEEPS = 50, 10  # the fit takes at most so many passes of so many sweeps
SETTLED = 1e-4  # a pass that improves the fit by a smaller fraction is the last
FAINT = 1e-6  # a shorter taste is the fit's rounding error, and its direction means nothing


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """Users and items over the same topics, the most popular topic first.

    Attributes:
        users: A table shaped (users, topics) and indexed by id. Rows have unit length, ready for `content.Market`.
        items: A table shaped (items, topics) and indexed by id. Columns have unit length.
        explained: The share of the sum of squared ratings that the topics reproduce, every user counting equally.

    Example:
        >>> import pandas as pd
        >>> from companion import content, data
        >>> ratings = pd.DataFrame({"user": ["Ann", "Bo", "Cy"], "item": ["jazz", "jazz", "folk"], "rating": [5, 4, 3]})
        >>> embedding = data.embed(ratings, dimensions=2)
        >>> content.Market(embedding.users, producers=2, horizon=10, discount=0.9, cost_exponent=4).shape
        (2, 10, 2)
    """

    users: pd.DataFrame
    items: pd.DataFrame
    explained: float

    def __repr__(self) -> str:
        sizes = f"{len(self.users):,} users, {len(self.items):,} items, {self.users.shape[1]} topics"
        return f"Embedding({sizes}, explained={self.explained:.3f})"


def embed(ratings: pd.DataFrame, dimensions: int = 8, rng: Seed = 0) -> Embedding:
    """Write each user's ratings as a non-negative mix of `dimensions` topics. An unrated item counts as 0.

    Users whom no topic describes, such as those who gave only zeros, are left out with a `RatingsWarning`.

    Args:
        ratings: A table with the columns `user`, `item` and `rating`, as from `read_ratings`. No rating is negative,
            and no user rates an item twice.
        dimensions: How many topics: at most 256, and no more than there are users or items.
        rng: A seed or a Generator, for the fit's starting point.

    Returns:
        An `Embedding`.

    Example:
        >>> import pandas as pd
        >>> from companion import data
        >>> ratings = pd.DataFrame({"user": ["Ann", "Bo", "Cy"], "item": ["jazz", "jazz", "folk"], "rating": [5, 4, 3]})
        >>> data.embed(ratings, dimensions=2).users.to_numpy().round(2)
        array([[1., 0.],
               [1., 0.],
               [0., 1.]])
    """
    import pandas as pd

    matrix, users, items = _matrix(ratings)
    dimensions = require.count("dimensions", dimensions, high=min(*matrix.shape, MOST_DIMENSIONS))
    tastes, topics, explained = _factorise(matrix, dimensions, int(np.random.default_rng(rng).integers(2**32)))
    # The product leaves each topic's scale free, but the angles between users depend on it: fix it at 1.
    scales = np.linalg.norm(topics, axis=1)
    tastes, topics = tastes * scales, topics / np.where(scales > 0, scales, 1)[:, None]
    lengths = np.linalg.norm(tastes, axis=1)
    if not (placed := lengths > FAINT).all():
        warnings.warn(
            f"users with only zero ratings or outside every topic: {(~placed).sum():,} left out; "
            f"the first is {users[~placed].tolist()[0]!r:.40}",
            RatingsWarning,
            stacklevel=2,
        )
    tastes = tastes[placed] / lengths[placed, None]
    order = np.argsort(-tastes.sum(axis=0), kind="stable")
    columns = pd.RangeIndex(dimensions, name="topic")
    return Embedding(
        pd.DataFrame(tastes[:, order], users[placed].rename("user"), columns),
        pd.DataFrame(topics[order].T, items.rename("item"), columns),
        explained,
    )


def _matrix(ratings: pd.DataFrame) -> tuple[Any, pd.Index, pd.Index]:
    """Users by items, sparse. Rows have unit length, so that the busiest users do not choose the topics."""
    import pandas as pd
    from scipy.sparse import csr_array
    from sklearn.preprocessing import normalize

    if not isinstance(ratings, pd.DataFrame) or not {"user", "item", "rating"} <= set(ratings):
        require.refuse("ratings", getattr(ratings, "columns", ratings), "a table with columns user, item and rating")
    values = require.array("ratings", ratings["rating"], (None,), "(ratings,)")
    if not values.any():
        raise ValueError("the ratings are all zero, so no user has a taste")
    # Sorted ids make the result independent of the order of the rows.
    (rows, users), (columns, items) = (pd.factorize(ratings[name], sort=True) for name in ("user", "item"))
    if (missing := (rows < 0) | (columns < 0)).any():
        raise ValueError(
            f"ratings must have a user and an item; {missing.sum():,} lack one, first row {missing.argmax()}"
        )
    matrix = csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))))
    if matrix.nnz < len(values):
        first = ratings.loc[ratings.duplicated(["user", "item"]), ["user", "item"]].to_numpy()[0].tolist()
        raise ValueError(f"ratings must hold a user and item once; {len(values) - matrix.nnz:,} repeat, first {first}")
    return normalize(normalize(matrix, "max"), copy=False), users, items


def _factorise(matrix: Any, dimensions: int, seed: int) -> tuple[Array, Array, float]:
    """Coordinate descent from the singular vectors, a few sweeps at a time so that progress shows."""
    from sklearn.decomposition import non_negative_factorization

    tastes, topics, start, explained = None, None, "nndsvda", 0.0
    for _ in progress(range(PASSES), "embedding"):
        tastes, topics, _ = non_negative_factorization(
            matrix, tastes, topics, dimensions, init=start, max_iter=SWEEPS, tol=0, random_state=seed
        )
        fit = 2 * np.vdot(matrix @ topics.T, tastes) - np.vdot(tastes.T @ tastes, topics @ topics.T)
        start, before, explained = "custom", explained, float(fit / (matrix.data @ matrix.data))
        if explained - before <= SETTLED * explained:
            break
    return np.asarray(tastes), np.asarray(topics), explained
