"""Checks a reader's answer to an exercise. It needs only the standard library and NumPy."""

from companion.practice.exercise import Exercise, Verdict

__all__ = ["Exercise", "Verdict"]
