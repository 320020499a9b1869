"""The checking call in each of the book's notebooks, given answers that are no answers."""

import notebooks
import pytest
import targets

# Each replaces every `raise NotImplementedError` of a starter.
NONSENSE = ['return "banana"', "pass", "return 0", "return True", 'return float("nan")', "return []", "return 0.5, 0.5"]


def cases():
    for page in filter(targets.is_executable, targets.pages()):
        cells = [cell for cell in notebooks.notebook(page).cells if cell.cell_type == "code"]
        for at, cell in enumerate(cells):
            if "exercise-verdict" in cell.metadata.get("tags", []):
                yield pytest.param(*(cell.source for cell in cells[at - 3 : at + 1]), id=cell.source.partition(".")[0])


CASES = list(cases())


def test_every_coding_exercise_has_a_checking_call():
    chapters = filter(targets.is_executable, targets.pages())
    assert len(CASES) == sum(page.read_text(encoding="utf-8").count("*Code · ") for page in chapters) > 0


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("setup", "starter", "checks", "call"), CASES)
def test_nonsense_is_wrong(setup, starter, checks, call):
    names = {}
    exec(f"{setup}\n{checks}", names)
    for nonsense in NONSENSE:
        exec(starter.replace("raise NotImplementedError", nonsense), names)
        assert eval(call, names).status == "wrong", nonsense
