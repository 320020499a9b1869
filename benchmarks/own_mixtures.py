"""How many random games under users' own rules `solve` solves at default settings, and in how many seconds."""

from benchmarks.contests import COLUMNS, family
from benchmarks.own_rules import own_rule
from benchmarks.timing import heading

GAMES = 30  # a plain rule with three mixing producers takes minutes

if __name__ == "__main__":
    heading(*COLUMNS)
    family("own rules", 3, own_rule, GAMES)
