"""What a mechanism may declare about its own game, to make it exact or fast."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.estimate import Array
from companion.nash import MixedProfile

Screen = Callable[[Array], tuple[Array, Array, float]]


@dataclass(frozen=True, kw_only=True)
class Shortcuts:
    """What a mechanism knows about its game in one market."""

    pulls: Callable[[Array], Array] | None = None
    responses: Callable[[MixedProfile, int], Array] | None = None
    proves: bool = False
    candidate: Callable[[], Array] | None = None
    symmetric: bool = False
    smooth: bool = False
    play: Callable[..., tuple[Array, ...]] | None = None
    screen: Screen | None = None
    tested: bool = False
