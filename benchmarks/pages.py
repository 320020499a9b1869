"""Each page as a reader runs it: its cells in a fresh process, and its widgets' slowest redraw at a corner.

`python -m benchmarks.pages PAGE.md ...` times only those pages.
"""

import json
import os
import sys
from contextlib import redirect_stdout
from functools import partial
from itertools import product
from pathlib import Path

import jupytext

from benchmarks.timing import figure, fresh_python, heading, row, seconds

BOOK = Path(__file__).parent.parent / "book"


def code_cells(page):
    return [cell.source for cell in jupytext.read(page).cells if cell.cell_type == "code"]


def run_page(page):
    """Run the cells, and print the times of the redraws, one list a widget."""
    from companion import show
    from companion.show.camera import Camera

    widgets = []

    def explore(draw, alt, /, *, caption=None, **controls):
        sliders = [given if isinstance(given, show.Slider) else show.Slider(given) for given in controls.values()]
        camera = Camera()

        def redraw(values):
            camera.shoot(draw(**dict(zip(controls, values, strict=True)))).svg()

        redraw([slider.values[slider.opening] for slider in sliders])
        corners = product(*[(slider.values[0], slider.values[-1]) for slider in sliders])
        widgets.append([seconds(partial(redraw, corner)) for corner in corners])

    show.explore, namespace = explore, {"__name__": "__main__"}
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        for source in code_cells(page):
            exec(source, namespace)
    print(json.dumps(widgets))


def main(pages):
    heading("page", "cells (s)", "GB", "redraws (s)")
    for page in pages or sorted(page for page in BOOK.glob("*/*.md") if "kernelspec" in page.read_text()[:200]):
        process = fresh_python("-c", f"from benchmarks.pages import run_page; run_page({str(page)!r})")
        widgets = json.loads(process.output)
        slowest = ", ".join(figure(max(times)) for times in widgets)
        row(page.stem, process.seconds - sum(map(sum, widgets)), process.gigabytes, slowest)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
