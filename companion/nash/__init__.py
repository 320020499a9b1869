"""Equilibria, their checks, and the solvers that know no particular game."""

from companion.nash.budget import Budget
from companion.nash.check import Check, Equilibrium, Evidence, NoEquilibriumFound, Profile, combined, first_equilibrium
from companion.nash.dynamics import Path, adapt, best_response_path, gradient_path, settle, take_turns
from companion.nash.game import Game
from companion.nash.job import Job
from companion.nash.mixed import MixedProfile
from companion.nash.paired import paired_test
from companion.nash.solver import Solver
from companion.nash.zero_sum import Minimax, double_oracle, solve_zero_sum

__all__ = [
    "Budget",
    "Check",
    "Equilibrium",
    "Evidence",
    "Game",
    "Job",
    "Minimax",
    "MixedProfile",
    "NoEquilibriumFound",
    "Path",
    "Profile",
    "Solver",
    "adapt",
    "best_response_path",
    "combined",
    "double_oracle",
    "first_equilibrium",
    "gradient_path",
    "paired_test",
    "settle",
    "solve_zero_sum",
    "take_turns",
]
