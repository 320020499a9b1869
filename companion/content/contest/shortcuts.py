"""The shortcuts that every contest declares."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial

import numpy as np

from companion.content.contest import concavity
from companion.content.contest.candidates import candidates
from companion.content.contest.expect import expect, expect_mixed
from companion.content.contest.problems import problem
from companion.content.contest.rivals import rivals_in
from companion.content.contest.settings import Contest
from companion.content.search.equilibria import EquilibriumSearch
from companion.content.shortcuts import Shortcuts
from companion.estimate import Array
from companion.nash import MixedProfile, Profile

ROUNDING = 1e-12  # as a share of each entry


def contest_shortcuts(contest: Contest, certify: Callable[[], Array | None] = lambda: None) -> Shortcuts:
    """`certify()` returns a symmetric profile that the rule's own theorem proves an equilibrium, if there is one."""
    certified, latest_rivals = cache(certify), lru_cache(maxsize=1)(partial(rivals_in, contest))

    def proves(profile: MixedProfile) -> bool:
        known = certified()
        if known is not None and all(
            (np.abs(own - known[0]) <= ROUNDING * known[0]).all() for own in profile.strategies
        ):
            return True
        return profile.pure and not contest.standard and concavity.proves(contest, profile.mean)

    def propose(search: EquilibriumSearch, start: Array | None) -> Iterator[Profile]:
        if start is None and (known := certified()) is not None:
            yield known
        yield from candidates(contest, search, start)

    return Shortcuts(
        symmetric=True,
        expect=partial(expect, contest),
        expect_mixed=partial(expect_mixed, contest),
        proves=proves,
        problem=lambda profile, player, job: problem(latest_rivals(profile)(player), profile, player, job),
        candidates=propose,
        tested=True,
    )
