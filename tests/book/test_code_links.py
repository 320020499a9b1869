"""Which entry a piece of inline code is taken to name."""

import pytest
from code_links import entry_for

OWN = ["content.Market", "clicks.Market", "content.Game.welfare", "clicks.Game.regret_range", "nash.Game.solve"]
OWN += ["content.bounds", "content.bounds.hedge_effort", "clicks.bounds.false_removal", "data", "sweep"]
INHERITED = {"content.Game.solve": "nash.Game.solve", "clicks.Game.solve": "nash.Game.solve"}
KNOWN = {f"companion.{name}": f"companion.{INHERITED.get(name, name)}" for name in [*OWN, *INHERITED]}


@pytest.mark.parametrize(
    ("code", "entry"),
    [
        ("hedge_effort", "content.bounds.hedge_effort"),
        ("bounds.hedge_effort(game)", "content.bounds.hedge_effort"),
        ("companion.content.bounds", "content.bounds"),
        ("game.regret_range()", "clicks.Game.regret_range"),
        ("Game.solve", "nash.Game.solve"),
        ("solve(start=profile)", "nash.Game.solve"),
        ("sweep", "sweep"),
    ],
)
def test_code_that_names_one_entry_leads_to_it(code, entry):
    assert entry_for(code, KNOWN) == f"companion.{entry}"


@pytest.mark.parametrize("code", ["Market", "welfare", "data", "false_removal", "effort", "welfare.csv", "make sweep"])
def test_code_that_may_mean_something_else_leads_nowhere(code):
    assert entry_for(code, KNOWN) is None


def test_on_a_modules_page_a_class_is_its_own():
    assert entry_for("Market", KNOWN, "companion.clicks") == "companion.clicks.Market"
