"""The largest gain that counts as none, unless the caller says otherwise."""

import numpy as np

from companion.clicks.play.sampling import Simulator
from companion.estimate import Array

STAKE = 0.02  # the share of its own clicks that an arm may leave on the table
LEAST_TOLERANCE = 0.05  # clicks; it decides only for an arm that is hardly ever clicked
EXACT_TOLERANCE = 1e-6  # clicks a round, where payoffs are exact: it allows only for rounding


def default_tolerances(simulator: Simulator, clicks: Array) -> Array:
    """What arms with these clicks may gain: 2% of them, up to √T / 10, and more if runs are too dear to resolve it."""
    most = np.sqrt(simulator.market.horizon) / 10
    return np.clip(STAKE * clicks, LEAST_TOLERANCE, most) / np.sqrt(simulator.effort)
