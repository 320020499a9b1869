"""Searches for best responses and equilibria. They know no particular algorithm."""
