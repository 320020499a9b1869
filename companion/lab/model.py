"""A setting as the package's own game, and as the short program that builds and solves the same game."""

from typing import Any

import numpy as np

from companion import content, learning
from companion.estimate import Array
from companion.lab.setting import Setting

DIGITS = 6  # of a number that is worked out from the dials, so that the program can spell it out

PROGRAM = """\
import numpy as np

from companion import {modules}

tastes = np.radians({tastes})
market = content.Market(
    users=np.column_stack([np.cos(tastes), np.sin(tastes)]),
{market}
)
platform = content.{rule}(
{platform}
)
game = content.Game(market, platform)
found = game.solve()

print(found.check)
print("welfare", game.average_welfare(found.profile).mean)
print("ceiling", content.bounds.welfare_ceiling(market))
print("payoffs", game.payoffs(found.profile).mean)
"""


def game_of(setting: Setting) -> content.Game:
    """The game that a checked setting describes."""
    rule, arguments = _platform(setting)
    if setting["falling"]:
        arguments["learning_rate"] = learning.decaying_rates(setting["rounds"], setting["rate"])
    return content.Game(_market(setting), rule(**arguments))


def program(setting: Setting) -> str:
    """Python that solves `game_of(setting)` with the public API alone."""
    rule, arguments = _platform(setting)
    if setting["falling"]:
        arguments["learning_rate"] = f"learning.decaying_rates({setting['rounds']}, {setting['rate']})"
    return PROGRAM.format(
        modules="content, learning" if setting["falling"] else "content",
        tastes=setting["tastes"],
        market=_spelled_out(_market_arguments(setting)),
        rule=rule.__name__,
        platform=_spelled_out(arguments),
    )


def degrees(vectors: Array) -> Array:
    """The angle of each vector from the first topic."""
    return np.degrees(np.arctan2(vectors[..., 1], vectors[..., 0]))


def prescribed_topic(setting: Setting) -> list[float]:
    """The direction that a threshold asks of every post. It turns no further than either axis."""
    angle = np.clip(degrees(_market(setting).mean_user) + setting["turn"], 0, 90)
    return _directions([angle])[0].round(DIGITS).tolist()


def _directions(angles: list[float]) -> Array:
    radians = np.radians(angles)
    return np.column_stack([np.cos(radians), np.sin(radians)])


def _market(setting: Setting) -> content.Market:
    return content.Market(_directions(setting["tastes"]), **_market_arguments(setting))


def _market_arguments(setting: Setting) -> dict[str, Any]:
    cost, amateurs = setting["cost"], setting["amateurs"]
    costs = [cost] * (setting["producers"] - amateurs) + [round(cost * setting["gap"], DIGITS)] * amateurs
    return {
        "weights": setting["weights"],
        "producers": setting["producers"],
        "horizon": setting["rounds"],
        "discount": setting["patience"],
        "cost_exponent": setting["exponent"],
        "cost_scale": costs if amateurs else cost,
    }


def _platform(setting: Setting) -> tuple[type[content.Algorithm], dict[str, Any]]:
    """The plainest rule that has these dials, and its arguments."""
    hedge = {"learning_rate": setting["rate"], "exploration": setting["exploration"]}
    if setting["threshold"]:
        standard = {"threshold": setting["threshold"], "direction": prescribed_topic(setting)}
        return content.PunishLinDirectionHedge, standard | hedge
    if setting["memory"] == 1 and setting["places"] == 1:
        return content.LinHedge, hedge
    return content.Ranking, hedge | {"memory": setting["memory"], "slots": _slots(setting)}


def _slots(setting: Setting) -> list[float]:
    """One unit of attention, divided among the places. Rounding down keeps the sum from passing 1."""
    attention = setting["falloff"] ** np.arange(setting["places"])
    return (np.floor(attention / attention.sum() * 10**DIGITS) / 10**DIGITS).tolist()


def _spelled_out(arguments: dict[str, Any]) -> str:
    return "\n".join(f"    {name}={value}," for name, value in arguments.items())
