"""The interface of every mechanism, built in or a user's own."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from companion.clicks.market import Market
from companion.compiling import jittable
from companion.estimate import Array
from companion.nash import MixedProfile

NOBODY = -1  # what `choose` returns to recommend nothing
Screen = Callable[[Array], tuple[Array, Array, float]]


@dataclass(frozen=True, kw_only=True)
class Shortcuts:
    """What a mechanism knows about its game in one market."""

    pulls: Callable[[Array], ArrayLike] | None = None
    responses: Callable[[MixedProfile, int], ArrayLike] | None = None
    proves: bool = False
    candidate: Callable[[], ArrayLike] | None = None
    symmetric: bool = False
    smooth: bool = False
    play: Callable[..., tuple[Array, ...]] | None = None
    screen: Screen | None = None
    tested: bool = False


class Mechanism(ABC):
    """A rule for showing arms. Subclass it with `start`, `choose` and `update`, in plain NumPy.

    Add the line `compiled = True` to have Numba compile `choose` and `update`; the results stay the same.
    They may then call only NumPy and functions marked `companion.compiling.jittable`.
    """

    compiled: ClassVar[bool] = False

    @abstractmethod
    def start(self, market: Market) -> Any:
        """A fresh state for one run: a tuple or NamedTuple of arrays and numbers."""

    def start_knowing(self, market: Market, rates: Array) -> Any:
        """What the loop calls. Only an oracle, which is told the click rates, overrides it."""
        return self.start(market)

    @staticmethod
    @abstractmethod
    def choose(state: Any, round: int, draw: float) -> int:
        """The arm to show, or `NOBODY`. Rounds count from 0; `draw`, uniform on [0, 1), is the only randomness."""

    @staticmethod  # noqa: B027
    def update(state: Any, round: int, arm: int, clicked: bool, reward: float) -> None:
        """Change the state's arrays in place after `arm` was shown. Without a click the reward is 0."""

    def shortcuts(self, market: Market) -> Shortcuts:
        """What this class knows about its own game. It is never inherited."""
        return Shortcuts()


@jittable
def best_arm(scores: Array, draw: float) -> int:
    """The arm with the highest score; `draw` picks uniformly among ties."""
    best, top, tied = 0, scores[0], 1
    for arm in range(1, len(scores)):
        score = scores[arm]
        tied = 1 if score > top else tied + (score == top)
        best = arm if score > top else best
        top = score if score > top else top
    skip = int(draw * tied) if tied > 1 else 0
    while skip > 0:
        best += 1
        skip -= int(scores[best] == top)
    return best
