"""Python in the page: elapsed time in Chromium to start it, to check each exercise, and to solve a market.

Each exercise gets a Python that has just started, so its time includes importing the package.
"""

import json
import math
import random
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

TIME_A_SOLVE = """async ([setting, limit]) => {
  const python = (window.python ??= new book.Python());
  if (!python.isReady) await python.call("companion.lab.solve", { setting: {} });
  const timer = setTimeout(() => python.stop(), 1000 * limit), asked = performance.now();
  const answer = await python.call("companion.lab.solve", { setting }).catch(() => null);
  clearTimeout(timer);
  const found = answer?.equilibrium;
  return [found ? (found.mixed ? "mixed" : "pure") : "unsolved", (performance.now() - asked) / 1000];
}"""
SETTINGS, LONGEST_SOLVE = 60, 20  # seconds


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


def random_setting(rng):
    """A setting of the laboratory's main dials. The rate is even on its slider, which is logarithmic."""
    producers, users = rng.randint(2, 6), rng.randint(1, 6)
    market = {
        "tastes": [rng.uniform(0, 90) for _ in range(users)],
        "weights": [rng.uniform(0.2, 1) for _ in range(users)],
        "producers": producers,
        "amateurs": rng.choice([0, rng.randrange(producers)]),
        "patience": rng.uniform(0.6, 0.99),
        "exponent": rng.uniform(1.5, 6),
        "rounds": rng.randint(2, 12),
        "rate": math.exp(rng.uniform(math.log(0.1), math.log(16))),
    }
    platforms = {}, {"memory": rng.random(), "places": rng.randint(1, 2)}, {"threshold": rng.uniform(0.1, 1)}
    return market | rng.choice(platforms)


def time_the_laboratory(tab):
    rng = random.Random(2027)
    solves = [tab.evaluate(TIME_A_SOLVE, [random_setting(rng), LONGEST_SOLVE]) for _ in range(SETTINGS)]
    heading("laboratory", "settings", "within 1 s", "median (s)", "slowest (s)")
    for kind in "all", "pure", "mixed", "unsolved":
        if times := [time for found, time in solves if kind in ("all", found)]:
            row(kind, len(times), sum(time < 1 for time in times), median(times), max(times))


def main():
    if not ((SITE / "_static/runtime").exists() and shutil.which("chromium") and find_spec("playwright")):
        print("Skipped: this needs `make book` with npm, the `browser` extra and `chromium` on PATH.")
        return
    solutions = {exercise.label: exercise.source(SOLUTION) for exercise in book.exercises()}
    starts, checks = [], {}
    with served_tab() as tab:
        tab.goto("book/effort/one-post.html")
        time_the_laboratory(tab)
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
