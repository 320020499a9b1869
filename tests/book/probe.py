"""Loaded into a notebook's kernel by test_chapters.py, to watch what the page shows."""

import inspect
import sys
import zlib
from pathlib import Path

from companion import show
from companion.show import showing, text
from companion.show.camera import Camera
from companion.show.widget import Widget

FRAMES_REDRAWN = 2  # the opening setting and one corner; all the corners would double a page's time
STEPS = "start", "choose", "observe", "update"  # what must run when a whole rule is displayed


class Probe:
    def __init__(self, names):
        self.names = names
        self.shown = []  # a checksum for each picture, table and computed paragraph
        self.paragraphs = []
        self.frames = {}  # for each widget, the checksum of each setting drawn, in order
        self.before_exercises = dict(names)
        self.unrun = set()  # the code of each function that has been displayed, and has not run since
        _watch(show, "source", lambda _, code: self._note_source(code))
        _watch(showing, "display", lambda _, bundle: self.shown.append(_checksum(bundle["text/html"])))
        _watch(text, "display", lambda _, bundle: self.shown.append(_checksum(bundle["text/plain"])))
        _watch(show, "prose", lambda _, *parts: self.paragraphs.append(parts))
        _watch(Widget, "frame", self._note_frame)

    def _note_frame(self, frame, widget, setting):
        self.frames.setdefault(widget, {})[setting] = _checksum(frame.svg())

    def _note_source(self, code):
        functions = [getattr(code, step) for step in STEPS if step in vars(code)] if inspect.isclass(code) else [code]
        assert functions, f"{code.__name__} defines none of {STEPS}, so display its methods one by one"
        self.unrun.update(inspect.unwrap(function).__code__ for function in functions)
        sys.setprofile(self._note_call)

    def _note_call(self, frame, event, _):
        # Compiled code makes no frame, so it does not count: it may come from a cache, or from another body.
        if event == "call":
            self.unrun.discard(frame.f_code)
            if not self.unrun:
                sys.setprofile(None)  # it slows every call

    def displayed_source_has_run(self):
        sys.setprofile(None)
        names = ", ".join(sorted(code.co_qualname for code in self.unrun))
        assert not names, f"displayed, and then never run as plain Python: {names}"

    def save(self, path):
        openings = [frames[widget.opening] for widget, frames in self.frames.items()]
        Path(path).write_text(" ".join(map(str, self.shown + openings)))

    def reach_exercises(self):
        self.before_exercises = dict(self.names)

    def return_to_exercises(self):
        self.names.update(self.before_exercises)

    def widgets_draw_what_they_drew(self):
        # A cached solution would hide a name that has changed under the function that computes it.
        for value in [*self.before_exercises.values(), *self.names.values()]:
            if hasattr(value, "cache_clear"):
                value.cache_clear()
        for widget, frames in self.frames.items():
            widget.camera = Camera()  # a camera reuses layouts, so start it afresh and keep the order
            for setting, before in list(frames.items())[:FRAMES_REDRAWN]:
                after = _checksum(widget.frame(setting).svg())
                assert after == before, f"a later cell changed: {widget.describe(setting)}"

    def paragraphs_were_repeated(self):
        half = len(self.paragraphs) // 2
        for before, after in zip(self.paragraphs[:half], self.paragraphs[half:], strict=True):
            assert before == after, f"a later cell changed {before[1::2]} to {after[1::2]} in: {before[0]}"

    def fits_binder(self):
        if sys.platform == "linux":
            status = Path("/proc/self/status").read_text().splitlines()
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
            assert peak < 2**20, f"the page peaks at {peak:,} kB, and Binder gives 1 GB"


def _checksum(words):
    return zlib.crc32(words.encode())


def _watch(owner, name, note):
    """Call `note(result, *arguments)` after each call of a function."""
    original = getattr(owner, name)

    def watched(*arguments, **options):
        result = original(*arguments, **options)
        note(result, *arguments)
        return result

    setattr(owner, name, watched)
