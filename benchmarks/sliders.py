"""How soon a built page's sliders answer: elapsed time in Chromium from a move to the frame that shows its picture.

`python -m benchmarks.sliders PAGE.html` times another page.
"""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.timing import heading, row

PAGE = Path(__file__).parent.parent / "_build/html/book/effort/linhedge.html"
MOVE_EVERY_SLIDER = """async () => {
  await window.MathJax?.startup?.promise;
  const times = [], frame = () => new Promise(requestAnimationFrame);
  for (const slider of document.querySelectorAll('.companion-explore [type=range]')) {
    slider.closest('.companion-explore').scrollIntoView({behavior: 'instant'});
    for (let position = 0; position <= slider.max; position++) {
      await frame();
      const began = performance.now();
      slider.value = position;
      slider.dispatchEvent(new Event('input', {bubbles: true}));
      await frame();
      times.push(performance.now() - began);
    }
  }
  return times;
}"""


def main(page=PAGE):
    page, chromium = Path(page).resolve(), shutil.which("chromium")
    if not (page.exists() and chromium and find_spec("playwright")):
        print("Skipped: this needs `make book`, the `browser` extra and `chromium` on PATH.")
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        tab.goto(page.as_uri())
        times = tab.evaluate(MOVE_EVERY_SLIDER)
    heading("page", "moves", "median (ms)", "slowest (ms)")
    row(page.stem, len(times), float(median(times)), float(max(times)))


if __name__ == "__main__":
    main(*sys.argv[1:])
