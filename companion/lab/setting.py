"""What a reader of the laboratory can set, and within what limits. The page builds its controls from these tables."""

import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from companion import require

Setting = dict[str, Any]  # one market and one platform: a number for each dial, or for a user's dial one a user

MOST_USERS = 6  # more cannot be told apart under a finger
SECOND = "b."  # in a link, this prefix marks the dials of a second platform


class Dial(NamedTuple):
    """One number. A link that leaves it out means `usual`, so changing that would change what old links show."""

    usual: float
    low: float
    high: float
    whole: bool = False


USERS = {
    "tastes": Dial(0, 0, 90),  # in degrees from the first topic
    "weights": Dial(1, 0.2, 1),
}
MARKET = {
    "producers": Dial(2, 2, 10, whole=True),
    "patience": Dial(0.9, 0.3, 0.99),
    "cost": Dial(1, 0.25, 4),
    "exponent": Dial(2, 1.5, 6),  # nearer to a linear cost, a mixture needs hundreds of steps
    "amateurs": Dial(0, 0, 9, whole=True),
    "gap": Dial(2, 1, 4),  # an amateur's cost, as a multiple of the others'
    "rounds": Dial(5, 2, 200, whole=True),
    "exploration": Dial(0.1, 0, 0.5),
    "falling": Dial(0, 0, 1, whole=True),  # 1 divides round t's learning rate by √t
}
PLATFORM = {
    "rate": Dial(1, 0.1, 16),
    "memory": Dial(1, 0, 1),
    "places": Dial(1, 1, 3, whole=True),
    "falloff": Dial(0.5, 0.05, 1),  # a place's attention, as a share of the one above
    "threshold": Dial(0, 0, 1.5),  # 0 is none
    "turn": Dial(0, -90, 90),  # degrees from the mean user to the topic that a threshold prescribes
}


def checked(given: Mapping[str, Any]) -> Setting:
    """A whole setting, with the usual value for each dial that is left out. Anything else is a ValueError."""
    dials = MARKET | PLATFORM
    for name in given:
        if name not in USERS | dials:
            raise ValueError(f"there is no dial {reprlib.repr(name)}, only {', '.join(USERS | dials)}")
    setting: Setting = {name: _within(name, given.get(name, dial.usual), dial) for name, dial in dials.items()}
    setting["tastes"] = _for_each_user("tastes", given.get("tastes", [USERS["tastes"].usual]))
    users = len(setting["tastes"])
    setting["weights"] = _for_each_user("weights", given.get("weights", [USERS["weights"].usual] * users))
    if len(setting["weights"]) != users:
        raise ValueError("there must be as many weights as tastes")
    if setting["amateurs"] >= setting["producers"]:
        raise ValueError("there must be fewer amateurs than producers")
    if setting["places"] > setting["producers"]:
        raise ValueError("there must be no more places than producers")
    if setting["threshold"] and (setting["memory"] != 1 or setting["places"] != 1):
        raise ValueError("a platform with a threshold must have memory 1 and one place")
    return setting


def from_link(texts: Mapping[str, str]) -> list[Setting]:
    """One setting for each platform that a link names. The second is like the first, except where the link says."""
    first: Setting = {}
    second: Setting = {}
    for key, text in texts.items():
        name = key.removeprefix(SECOND)
        if name != key and name not in PLATFORM:
            raise ValueError(f"a second platform has no dial {name!r}, only {', '.join(PLATFORM)}")
        try:
            value = [float(part) for part in text.split(",")] if name in USERS else float(text)
        except ValueError:
            require.refuse(key, text, "a number")
        (first if name == key else second)[name] = value
    return [checked(first), checked(first | second)] if second else [checked(first)]


def _within(name: str, value: object, dial: Dial) -> float:
    if dial.whole:
        return require.count(name, value, int(dial.low), int(dial.high))
    number = require.number(name, value, dial.low, dial.high)
    return int(number) if number.is_integer() else number  # so that it is written without ".0"


def _for_each_user(name: str, values: object) -> list[float]:
    if not isinstance(values, list) or not 1 <= len(values) <= MOST_USERS:
        require.refuse(name, values, f"a list of 1 to {MOST_USERS} numbers")
    return [_within(name, value, USERS[name]) for value in values]
