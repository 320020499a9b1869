"""How any search for an equilibrium among arms begins, whether payoffs are exact or simulated."""

from collections.abc import Iterator

from companion import require
from companion.clicks.play.sampling import Simulator
from companion.estimate import Array
from companion.nash import MixedProfile, Profile

MOST_STRATEGIC_ARMS = 200


def search_runs(simulator: Simulator) -> int:
    """The default runs of a search, which is refused among too many arms."""
    require.count("the number of arms in a search for deviations", simulator.market.arms, high=MOST_STRATEGIC_ARMS)
    return simulator.search_runs


def declared_candidates(simulator: Simulator, start: Profile | None) -> Iterator[Profile]:
    """The mechanism's own candidate, and the caller's if it is a mixture."""
    if candidate := simulator.shortcuts.candidate:
        yield require.array("the candidate", candidate(), simulator.market.shape, "(arms,)", 0, 1).copy()
    if isinstance(start, MixedProfile) and not start.pure:
        yield start


def first_rates(simulator: Simulator, start: Profile | None) -> Array:
    """Where the search for a pure profile starts."""
    return simulator.market.targets if start is None else MixedProfile.of(start).mean
