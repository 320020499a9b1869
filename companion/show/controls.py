"""The controls of a widget, and round numbers for their stops."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from companion import require

ROUND_NUMBERS = {3: (1, 2, 5), 6: (1, 1.5, 2, 3, 5, 7), 10: (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8)}  # by count a decade
DIGITS = 12  # that a stop keeps, so that three steps of 0.1 are the 0.3 that a reader types
MOST_STOPS = 10_000


class Slider:
    """A control of `explore` for a quantity. If all that it shows are words, it appears as a `Choice` does.

    Args:
        values: Numbers or words, or a mapping from the words shown to the values passed.
        label: Plain text; by default the keyword's name.
        start: The opening value (for a mapping, its key); by default the first.

    Example:
        >>> from companion import show
        >>> slider = show.Slider(show.steps(0, 1, 0.05), "discount", start=0.9)
        >>> slider.values[slider.opening]
        0.9
    """

    def __init__(self, values: Iterable[Any] | Mapping[str, Any], label: str = "", *, start: Any = None) -> None:
        keys = [] if isinstance(values, str) or not isinstance(values, Iterable) else list(values)
        if len(keys) < 2:
            require.refuse(label or "a control", values, "a list of at least two values")
        self.values = list(values.values()) if isinstance(values, Mapping) else keys
        self.texts = [_text(key) for key in keys]
        self.label = label
        if start is not None and _text(start) not in self.texts:
            require.refuse("start", start, f"one of {', '.join(self.texts)}")
        self.opening = 0 if start is None else self.texts.index(_text(start))
        self.buttons = isinstance(self, Choice) or all(isinstance(key, str) for key in keys)


class Choice(Slider):
    """A control of `explore` that is a row of buttons, for named things or a few numbers.

    Args:
        values: Numbers or words, or a mapping from the words shown to the values passed.
        label: Plain text; by default the keyword's name.
        start: The opening value (for a mapping, its key); by default the first.

    Example:
        >>> from companion import show
        >>> choice = show.Choice({"slow": 0.1, "fast": 1.0}, "learning", start="fast")
        >>> choice.values[choice.opening]
        1.0
    """


def _text(value: Any) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):,.0f}" if abs(float(value)) >= 1000 else f"{float(value):.4g}"
    return str(value)


def steps(low: float, high: float, step: float, *, also: Iterable[float] = ()) -> list[float]:
    """Evenly spaced stops for a `Slider`.

    Args:
        low: The first stop.
        high: No stop is above this.
        step: The distance between stops.
        also: More stops, such as the value in a market that a reader may change.

    Returns:
        The stops in rising order, each once. Whole numbers are integers.

    Example:
        >>> from companion import show
        >>> show.steps(0, 0.4, 0.1, also=[0.25])
        [0, 0.1, 0.2, 0.25, 0.3, 0.4]
    """
    low = require.number("low", low)
    span = require.number("high", high, low) - low
    count = round(span / require.number("step", step, span / MOST_STOPS, ends="(]"), DIGITS // 2)
    return _stops([*(round(low + step * at, DIGITS) for at in range(math.floor(count) + 1)), *also])


def ratios(low: float, high: float, per_decade: int = 6, *, also: Iterable[float] = ()) -> list[float]:
    """Round stops for a `Slider` that spans powers of ten. Each is about the same multiple of the one before.

    Args:
        low: No stop is below this. It must be positive.
        high: No stop is above this.
        per_decade: How many stops lead from 1 to 10: 3, 6 or 10.
        also: More stops, such as the value in a market that a reader may change.

    Returns:
        The stops in rising order, each once. Whole numbers are integers.

    Example:
        >>> from companion import show
        >>> show.ratios(0.5, 20, 3)
        [0.5, 1, 2, 5, 10, 20]
    """
    low = require.number("low", low, 0, ends="(]")
    high = require.number("high", high, low)
    if per_decade not in ROUND_NUMBERS:
        require.refuse("per_decade", per_decade, "3, 6 or 10")
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    numbers = (float(f"{number}e{power}") for power in powers for number in ROUND_NUMBERS[per_decade])
    return _stops([*(number for number in numbers if low <= number <= high), *also])


def _stops(numbers: list[float]) -> list[float]:
    """Of two numbers that would be shown alike, the later is kept."""
    by_text = {_text(float(number)): float(number) for number in numbers}
    return sorted(int(number) if number.is_integer() else number for number in by_text.values())
