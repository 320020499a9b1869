"""Answers a call from one of the book's pages. See book/_static/python/client.js for the other end."""

import json
import pkgutil
from collections.abc import Callable


def call(target: str, argument: str, send: Callable[[str, str], object]) -> None:
    """Run the function named `target` on an argument in JSON, and send back its reports, then its result or error."""

    def report(value: object) -> None:
        send("report", json.dumps(value, allow_nan=False))

    try:
        function = pkgutil.resolve_name(target)
        send("started", "")
        result = json.dumps(function(json.loads(argument), report), allow_nan=False)
    except Exception as error:
        send("error", str(error) or type(error).__name__)
    else:
        send("result", result)
