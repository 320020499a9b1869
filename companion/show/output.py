"""Where everything that `show` displays goes: to the notebook, or as plain text to a script's output."""

import IPython.display
from IPython import get_ipython


def display(forms: dict[str, str]) -> None:
    """Display one item, given in several forms by media type. One of them must be "text/plain"."""
    if get_ipython() is None:
        print(forms["text/plain"])
    else:
        IPython.display.display(forms, raw=True)
