"""The one progress bar."""

import os
from collections.abc import Iterable, Iterator
from operator import length_hint
from time import monotonic

PATIENCE_SECONDS = 2


def progress[Item](items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a bar once they have taken two seconds: in a terminal or a notebook, never in a log.

    Set TQDM_DISABLE=1 to hide it.
    """
    total, remaining, began = total or length_hint(items) or None, iter(items), monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        # tqdm's own `delay` and TQDM_DISABLE still leave a widget behind in a notebook, so the bar is made late.
        if monotonic() - began > PATIENCE_SECONDS and not os.environ.get("TQDM_DISABLE"):
            from tqdm.auto import tqdm

            with tqdm(remaining, desc=label, total=total, initial=done, leave=False, disable=None) as bar:
                yield from bar
