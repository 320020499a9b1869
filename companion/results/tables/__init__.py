"""One module a table, beside the JSON file that it makes.

A module defines `POINTS`, a list of keyword dictionaries; `game(**point)`; and
`measure(game, profile, rng)`, which returns named Estimates. It may define `solve(game, rng, **point)`, and
`measure_solved(game, equilibrium, rng)` for Estimates whose errors include the solver's noise. With
`KEEPS_PROFILES = False`, only the measures are saved.
"""
