"""The producers' game's theorems as functions.

Formulas are quoted for a `cost_scale` of 1. With a common scale k, efforts and welfare are in units of k^(-1/c).
Where costs differ, each function says whose cost it takes, or refuses. For a bound on one producer's effort, pass
`market.as_producer(producer)`, except to `exp3_effort`, which depends on the rivals' costs too.
"""

from companion.content.bounds import effort, partial, punishment, welfare
from companion.content.bounds.effort import *  # noqa: F403
from companion.content.bounds.partial import *  # noqa: F403
from companion.content.bounds.punishment import *  # noqa: F403
from companion.content.bounds.welfare import *  # noqa: F403

__all__ = []
__all__ += effort.__all__
__all__ += partial.__all__
__all__ += punishment.__all__
__all__ += welfare.__all__
