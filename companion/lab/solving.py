"""Solves one setting, and describes its equilibrium in plain lists and numbers for the page to draw."""

from collections.abc import Callable
from math import inf, isfinite
from time import monotonic
from typing import Any

from companion import content, nash, require
from companion.content.contest.watching import News, watched_by
from companion.lab import model
from companion.lab.serving import kinds_of_plan, roles
from companion.lab.setting import Setting, checked
from companion.nash.mixed import named

Answer = dict[str, Any]


class OutOfTime(Exception):
    """The page wanted an answer only if it was quick."""


def solve(request: dict[str, Any], report: Callable[[Any], None] = lambda news: None) -> Answer | None:
    """Solve a market under one platform.

    Args:
        request: Its "setting" gives the dials of `setting.py`. With "seconds", a solve that takes longer is given up.
        report: Called with news of each step of a slow solve.

    Returns:
        The "check", the "ceiling", the "program" that does the same, and the "equilibrium", which is None if none
        was found. The check is then that of the closest candidate. If the time ran out, None.

    Example:
        >>> from companion import lab
        >>> answer = lab.solve({"setting": {"rounds": 2}})
        >>> answer["check"]["evidence"], round(answer["equilibrium"]["welfare"], 5)
        ('proof', 0.10125)
    """
    setting = checked(request["setting"])
    deadline = monotonic() + (require.number("seconds", request["seconds"], 0) if "seconds" in request else inf)

    def watch(news: News) -> None:
        if monotonic() >= deadline:
            raise OutOfTime
        report(news._asdict())

    game = model.game_of(setting)
    try:
        with watched_by(watch):
            found = game.solve()
    except OutOfTime:
        return None
    except nash.NoEquilibriumFound as failure:
        check, equilibrium = failure.check, None
    else:
        check, equilibrium = found.check, _equilibrium(setting, game, found.mixed)
    return {
        "equilibrium": equilibrium,
        "check": _evidence(check),
        "ceiling": float(content.bounds.welfare_ceiling(game.market)),  # exact, since the users are few
        "topic": model.prescribed_topic(setting) if setting["threshold"] else None,
        "program": model.program(setting),
    }


def _equilibrium(setting: Setting, game: content.Game, profile: nash.MixedProfile) -> dict[str, Any]:
    """Producers who have the same cost and the same mixture are described once, as a group."""
    payoffs = game.payoffs(profile).mean
    groups = [
        {
            "name": named(_kind_of_producer(setting, group[0]), group),
            "amateur": _kind_of_producer(setting, group[0]) == "amateur",
            "producers": group,
            "plans": profile.strategies[group[0]].tolist(),
            "chances": profile.probabilities[group[0]].tolist(),
            "kinds": kinds_of_plan(game.market, profile, group[0]).tolist(),
            "payoff": float(payoffs[group[0]]),
            "roles": roles(game, profile, group),
        }
        for group in profile.groups(game.market.cost_scales.tolist())
    ]
    return {"mixed": not profile.pure, "welfare": float(game.average_welfare(profile).mean), "groups": groups}


def _kind_of_producer(setting: Setting, producer: int) -> str:
    if not setting["amateurs"] or setting["gap"] == 1:
        return "producer"
    return "incumbent" if producer < setting["producers"] - setting["amateurs"] else "amateur"


def _evidence(check: nash.Check) -> dict[str, Any]:
    return {
        "holds": check.holds,
        "evidence": check.evidence,
        "gain": check.gain,
        "bound": check.bound if isfinite(check.bound) else None,
        "tolerance": float(check.tolerance),
        "tried": check.tried,
        "text": repr(check),
    }
