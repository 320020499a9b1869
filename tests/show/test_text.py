import pytest

from companion import learning, show
from companion.estimate import Estimate


def test_source_is_the_function_itself(displayed):
    show.source(learning.exponential_weights)
    assert displayed[0]["text/markdown"].startswith("````python\n@jittable\ndef exponential_weights(")


def test_a_table_formats_each_kind_of_cell(displayed):
    show.table({"$|p|$": [1000, "a\nb"], "gain": [1 / 3, Estimate(0.5, 0.125)]}, {"gain": ".2f"})
    lines = displayed[0]["text/markdown"].splitlines()
    assert lines == [r"| $\|p\|$ | gain |", "| --- | --- |", "| 1000 | 0.33 |", "| a b | 0.50 ± 0.12 |"]


def test_ragged_columns_are_refused():
    with pytest.raises(ValueError, match=r"lengths \[1, 2\]"):
        show.table({"a": [1], "b": [1, 2]})


class Documented:
    """Kept, over
    two lines.

    Cut.
    """

    note = """Not a docstring.

    Kept too."""

    def long(self):
        r"""Kept, with its "quotes"

        Args:
            self: Cut.
        """
        return 1  # kept

    def short(self):
        """Kept."""

        return 2


SHORTENED = '''class Documented:
    """Kept, over
    two lines."""

    note = """Not a docstring.

    Kept too."""

    def long(self):
        r"""Kept, with its "quotes" """
        return 1  # kept

    def short(self):
        """Kept."""

        return 2
'''


def test_source_keeps_only_the_first_paragraph_of_each_docstring(displayed):
    show.source(Documented)
    show.source(Documented.long)
    whole, method = (item["text/plain"] for item in displayed)
    assert whole == SHORTENED
    assert method == 'def long(self):\n    r"""Kept, with its "quotes" """\n    return 1  # kept\n'


def test_source_shows_a_lambda_that_is_part_of_a_statement(displayed):
    rules = {
        "double": lambda x: 2 * x,
    }
    show.source(rules["double"])
    assert displayed[0]["text/plain"] == '"double": lambda x: 2 * x,\n'


def test_a_script_gets_plain_text_and_a_notebook_every_form(capsys, monkeypatch):
    show.prose("It is ", 2)
    assert capsys.readouterr().out == "It is 2\n"
    handed = []
    monkeypatch.setattr("companion.show.output.get_ipython", object)
    monkeypatch.setattr("IPython.display.display", lambda forms, raw: handed.append((forms, raw)))
    show.prose("It is ", 2)
    assert handed == [({"text/markdown": "It is 2", "text/plain": "It is 2"}, True)]
