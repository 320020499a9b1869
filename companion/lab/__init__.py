"""The Python behind the book's laboratory. It serves that page, and is no part of the public API."""

from companion.lab.solving import solve

__all__ = ["solve"]
