"""What an algorithm may declare about itself, to be solved faster or with better evidence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from companion.content.play.outcome import Record
from companion.content.play.rounds import Draws
from companion.content.search.equilibria import AnyProblem, EquilibriumSearch
from companion.estimate import Array
from companion.nash import Job, MixedProfile, Profile


@dataclass(frozen=True, kw_only=True)
class Shortcuts:
    """What `Algorithm.shortcuts` returns. Whatever is left out takes the general path.

    `Game` compares `symmetric`, `expect` and `gradient` with the general path on a made-up profile, and refuses them
    if they differ. `smooth` and `proves` are taken on trust. A profile is shaped (producers, horizon, dimensions).

    Args:
        symmetric: The rule treats all producers alike, so one check serves all who play alike.
        smooth: Payoffs have no jumps, so the slow search for them is left out.
        expect: `expect(profile)` returns the exact shares, shaped (horizon, producers), and welfare, (horizon,).
        gradient: `gradient(profile, player)` returns that producer's exact shares, shaped (horizon,), and marginal
            benefits, (horizon, dimensions). Row s of those is the derivative, in the post of round s, of the sum
            over later rounds t of `discount ** (t - s)` times the share in round t.
        proves: `proves(profile)` says whether a theorem makes this `MixedProfile` an equilibrium.
        seconds: The nominal time of `expect`, or without it of one run of `play`. It rations the searches.
        play: `play(profile, draws, player)` plays a batch of runs. This and the rest serve the built-in rules, and
            take the package's inner types.
        sampled_gradient: `sampled_gradient(profile, player, draws)` sums unbiased marginal benefits over a batch.
        expect_mixed: `expect_mixed(profile)` is `expect` for a `MixedProfile`, without listing its draws.
        batch: The most runs that `play` and `sampled_gradient` should be given at once.
        problem: `problem(profile, player, job)` builds one producer's problem, with a search of its own.
        candidates: `candidates(search, start)` yields the profiles for `solve` to check.
        plain_below: A compiled rule runs uncompiled on batches of fewer rounds than this.
        tested: The rule has tests of its own, so `Game` does not rehearse it.

    Example:
        >>> from companion import content
        >>> class Fair(content.LinHedge):
        ...     def shortcuts(self, market):
        ...         return content.Shortcuts(symmetric=True, smooth=True)
        >>> market = content.Market([[1]], producers=3, horizon=3, discount=0.9, cost_exponent=2)
        >>> Fair(0.1, exploration=0).shortcuts(market).smooth
        True
    """

    symmetric: bool = False
    smooth: bool = False
    expect: Callable[[Array], tuple[Array, Array]] | None = None
    gradient: Callable[[Array, int], tuple[Array, Array]] | None = None
    proves: Callable[[MixedProfile], bool] | None = None
    seconds: float | None = None
    play: Callable[[Array, Draws, int], Record] | None = None
    sampled_gradient: Callable[[Array, int, Draws], Array] | None = None
    expect_mixed: Callable[[MixedProfile], tuple[Array, Array]] | None = None
    batch: int | None = None
    problem: Callable[[MixedProfile, int, Job], AnyProblem] | None = None
    candidates: Callable[[EquilibriumSearch, Array | None], Iterator[Profile]] | None = None
    plain_below: int = 0
    tested: bool = False
