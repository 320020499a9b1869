"""A page must run the source that it displays. test_chapters.py holds each page to that; here it is seen to fail."""

import re

import nbformat
import pytest
import targets
from book.test_chapters import name, nbval, run_all

SET_UP = """
import numpy as np
from companion import compiling, content, learning, show

class Plain(content.LinHedge):
    compiled = False

def play(rule):
    market = content.Market([[1]], producers=2, horizon=3, discount=0.9, cost_exponent=2)
    content.Game(market, rule(1, 0.1)).payoffs(np.ones(market.shape))
"""
DISPLAY = "show.source(content.LinHedge.observe)"
EXERCISE = nbformat.v4.new_markdown_cell("### Exercise: Play it")
COMPILED = "compiling.compiled(learning.confidence_width)(4.0, 2.0)"


def complaint(cells, folder):
    cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in [SET_UP, *cells]]
    return nbval(run_all(nbformat.v4.new_notebook(cells=cells), solutions=[]), folder)


@pytest.mark.parametrize(
    ("cells", "unrun"),
    [
        ([DISPLAY, "play(content.LinHedge)"], "LinHedge.observe"),
        (["show.source(content.LinHedge)", "Plain(1, 0.1)"], "LinHedge.choose, LinHedge.observe, LinHedge.start"),
        (["show.source(learning.confidence_width)", COMPILED], "confidence_width"),
        ([DISPLAY, EXERCISE, "play(Plain)"], "LinHedge.observe"),
    ],
    ids=["only the shortcut runs", "a rule is only made", "only compiled code runs", "only an exercise runs it"],
)
def test_source_that_never_runs_fails_the_page(cells, unrun, tmp_path):
    assert f"never run as plain Python: {unrun}\n" in complaint(cells, tmp_path)


def test_source_that_a_later_cell_runs_passes(tmp_path):
    assert not complaint(["show.source(content.LinHedge)", "play(Plain)"], tmp_path)


def test_pages_display_source_only_where_the_probe_sees_it():
    other_ways = re.compile(r"getsource|literalinclude|%psource|\w\?\?$|import .*\bsource\b|text\.source", re.MULTILINE)
    assert not [name(page) for page in targets.pages() if other_ways.search(page.read_text(encoding="utf-8"))]
