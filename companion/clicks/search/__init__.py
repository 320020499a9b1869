"""Searches by simulation, which know no particular mechanism."""
