"""Python in the page: elapsed time in Chromium to start it, and to check each coding exercise's solution.

Each exercise gets a Python that has just started, so its time includes importing the package.
"""

import json
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from threading import Thread

from benchmarks.timing import heading, row
from companion.course import book
from companion.course.exercise import SOLUTION

SITE = Path(__file__).parent.parent / "_build/html"
TIME_A_CHECK = """async (request) => {
  const python = new book.Python(), asked = performance.now();
  let started;
  const { status } = await python.call("companion.practice.page.run", request, {
    onStart: () => (started = performance.now()),
  });
  const done = performance.now();
  python.stop();
  return [status, (started - asked) / 1000, (done - started) / 1000];
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served_tab():
    from playwright.sync_api import sync_playwright

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server, sync_playwright() as driver:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(base_url=f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()


def tasks():
    """What the site gives each exercise's editor."""
    from bs4 import BeautifulSoup, SoupStrainer

    for page in book.chapters():
        text = (SITE / page.relative_to(book.ROOT).with_suffix(".html")).read_text(encoding="utf-8")
        for place in BeautifulSoup(text, "html.parser", parse_only=SoupStrainer(class_="workbench")).children:
            yield json.loads(place["data-task"])


def main():
    if not ((SITE / "_static/runtime").exists() and shutil.which("chromium") and find_spec("playwright")):
        print("Skipped: this needs `make book` with npm, the `browser` extra and `chromium` on PATH.")
        return
    solutions = {exercise.label: exercise.source(SOLUTION) for exercise in book.exercises()}
    starts, checks = [], {}
    with served_tab() as tab:
        tab.goto("book/effort/one-post.html")
        for task in tasks():
            code = f"{task['starter']}\n\n{solutions[task['label']]}"
            status, start, checks[task["label"]] = tab.evaluate(TIME_A_CHECK, task | {"code": code})
            assert status == "right", task["label"]
            starts.append(start)
    heading("step", "times", "median (s)", "slowest (s)")
    row("start Python", len(starts), median(starts), max(starts))
    row("check an exercise", len(checks), median(checks.values()), max(checks.values()))
    slowest = sorted(checks, key=checks.get, reverse=True)[:3]
    print("\nSlowest:", ", ".join(f"{label} ({checks[label]:.1f} s)" for label in slowest))


if __name__ == "__main__":
    main()
