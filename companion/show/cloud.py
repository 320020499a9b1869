"""Posts as dots in the plane of tastes, among the users' directions."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from companion.estimate import Array
from companion.nash.mixed import likeliest
from companion.show.fan import VISIBLE
from companion.show.style import GREY

CELLS = 100  # along an axis. Posts in one cell would hide each other, so they become one dot
TOTAL_AREA = 2500  # of one colour's dots, in square points
LARGEST_AREA = 200  # all dots shrink together until none is larger
SPECK_AREA = 1.2  # the least that a phone shows. Among many producers, the posts that win are rare ones
OPACITY, SPECK_OPACITY = 0.6, 0.25  # a dot that is enlarged to a speck fades to make up for it, as far as can be seen
KEY_AREA = 40  # of a dot in the legend
RAY_LENGTH = 100  # times the cloud's reach, so that rays still cross axes whose limits are widened


class Group(NamedTuple):
    """The mixture of some producers who are drawn alike, and their Matplotlib style."""

    plans: Array
    chances: Array
    style: dict[str, Any]


def draw_cloud(ax: Axes, users: Array, weights: Array, groups: list[Group]) -> None:
    """Draw a ray a user, and the posts of each group, whose plans are shaped (plans, rounds, 2)."""
    clouds = [_posts(plans, chances) for plans, chances, _ in groups]
    reach = max(points.max() for points, _ in clouds) or 1.0
    clouds = [_gathered(points, chances, reach / CELLS) for points, chances in clouds]
    area = min(TOTAL_AREA, LARGEST_AREA / max(chances.max() for _, chances in clouds))
    for (points, chances), (*_, style) in zip(clouds, groups, strict=True):
        areas = np.maximum(area * chances, SPECK_AREA)
        opacities = np.maximum(OPACITY * area * chances / areas, SPECK_OPACITY)
        look: dict[str, Any] = {"s": areas, "alpha": opacities, "linewidths": 0}
        look |= style | {"label": None}  # the legend gets a dot of its own, of one size for all
        dots = ax.scatter(points[:, 0], points[:, 1], **look)
        ax.scatter([], [], s=KEY_AREA, color=dots.get_facecolor()[0], alpha=OPACITY, linewidths=0, label=style["label"])
    _draw_rays(ax, users, weights, RAY_LENGTH * reach)
    ax.update_datalim([(0, 0), (reach, reach)])
    ax.margins(0.07)  # room for the largest dot
    ax.set_aspect("equal")


def _posts(plans: Array, chances: Array) -> tuple[Array, Array]:
    """Each post of the plans that can be seen, and its chance in a round picked at random."""
    shown, rounds = likeliest(chances, VISIBLE), plans.shape[1]
    return plans[shown].reshape(-1, 2), np.repeat(chances[shown] / rounds, rounds)


def _gathered(points: Array, chances: Array, cell: float) -> tuple[Array, Array]:
    """The mean point and the total chance of each cell that holds any."""
    cells = np.unique((points / cell).round(), axis=0, return_inverse=True)[1].ravel()
    totals = np.bincount(cells, chances).astype(float)
    return np.column_stack([np.bincount(cells, chances * along) / totals for along in points.T]), totals


def _draw_rays(ax: Axes, users: Array, weights: Array, length: float) -> None:
    seen = users.any(axis=1)  # a user may care for neither topic
    if not seen.any():
        return
    tips = length * users[seen] / np.linalg.norm(users[seen], axis=1, keepdims=True)
    opacities = np.sqrt(weights[seen])  # the root keeps each of hundreds of users visible
    rays = LineCollection([[(0, 0), tip] for tip in tips], colors=GREY, alpha=opacities, linewidths=0.8, zorder=0.5)
    ax.add_collection(rays, autolim=False)
    ax.plot([], [], color=GREY, linewidth=0.8, label="users' directions")  # the rays may be too faint for a legend
