import pytest


@pytest.fixture
def displayed(monkeypatch):
    """What a notebook would have been handed."""
    shown = []
    for module in ("companion.show.showing", "companion.show.text", "IPython.display"):
        monkeypatch.setattr(f"{module}.display", lambda item, **_: shown.append(item))
    return shown
