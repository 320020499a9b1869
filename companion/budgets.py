"""How hard the package searches. Every number that trades time for thoroughness is here, with its reason.

Seconds are nominal: a formula in the size of the game, and never a clock, so one seed gives one result anywhere.
"""

from companion.nash import Budget  # noqa: F401

# ---- The producers' game


# ---- The click-bandit
